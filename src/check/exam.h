/* One comp under examination: what the doctor's checks share.
 *
 * The rig is understood by what it does. A control is whatever moves other things when it is
 * overridden; names and the recipes' records only settle doubts. Points are comp pixels. */
#pragma once

#include "check/doctor.h"
#include "raster/raster.h"
#include "scene/layer.h"
#include "scene/prop.h"
#include "solve/silhouette.h"

/* A layer in the rest pose. */
typedef struct sn_exam_part {
    sn_affine world;
    sn_vec2 pivot;
    sn_rect box; /* Of what it draws, shown or not. */
    bool shown;  /* Flat artwork that is switched on. */
    bool in_limb;
    double least_turn, most_turn; /* Degrees from rest that the animation reaches. */
    double least_at, most_at;     /* When. */
} sn_exam_part;

typedef struct sn_limb_frame {
    sn_vec2 root, middle, end, goal;
} sn_limb_frame;

/* A two-bone IK chain. */
typedef struct sn_exam_limb {
    const sn_layer *upper, *lower, *control;
    const sn_layer *end; /* `lower` itself where nothing hangs on it. */
    sn_vec2 end_point;   /* The wrist or ankle, in the layer space of `end`. */
    sn_limb_frame rest;
    bool by_recipe, is_leg;
    sn_limb_frame *frames; /* One for each frame of the span. */
} sn_exam_limb;

/* A control at one of its limits. */
typedef struct sn_extreme {
    sn_override override;
    const char *what;
    sn_severity weight; /* Of a failure there: a guessed limit counts for less. */
    bool is_aim;        /* It moves a null that something looks at. */
} sn_extreme;

typedef SN_ARRAY(const sn_prop *) sn_prop_list;

typedef struct sn_exam {
    sn_eval *eval;
    sn_raster *raster;
    const sn_item *comp;
    sn_frame_span span;
    double start; /* Seconds. */
    sn_findings *findings;
    sn_examined *examined;
    sn_silhouettes memory; /* Lasts for the exam. */
    sn_silhouettes shapes; /* A check may rewind it. */

    sn_exam_part *parts; /* By a layer's place. */
    sn_prop_list driven, selectors;
    SN_ARRAY(sn_override) rest, pose;
    SN_ARRAY(sn_exam_limb) limbs;
    SN_ARRAY(sn_extreme) extremes;
} sn_exam;

#define sn_exam_new(exam, type, count)                                                             \
    ((type *)sn_silhouettes_alloc(&(exam)->memory, count, sizeof(type)))
#define sn_exam_push(exam, array, ...) ((exam)->memory.failed |= !sn_array_push(array, __VA_ARGS__))
#define SN_SAY(exam, ...) sn_findings_text((exam)->findings, __VA_ARGS__)

/* ---- exam.c ---- */

/* Finds the rest pose, the parts and the driven properties. False if memory runs out. */
bool sn_exam_begin(sn_exam *exam);
void sn_exam_free(sn_exam *exam);

static inline sn_exam_part *sn_exam_part_of(const sn_exam *exam, const sn_layer *layer) {
    return &exam->parts[layer->place];
}

/* A pose starts as the animation or as the rest pose, and takes further overrides one by one. */
void sn_exam_animate(sn_exam *exam);
void sn_exam_rest(sn_exam *exam);
void sn_exam_set(sn_exam *exam, const sn_prop *prop, sn_value value, sn_override_mode mode);
/* Starts from the animation. */
void sn_exam_try(sn_exam *exam, const sn_extreme *extreme);
/* The override that puts a layer's anchor on `at`, in the present pose. */
sn_override sn_exam_placing(sn_exam *exam, const sn_layer *layer, sn_vec2 at, double time);
void sn_exam_place(sn_exam *exam, const sn_layer *layer, sn_vec2 at, double time);

sn_affine sn_exam_world(sn_exam *exam, const sn_layer *layer, double time);
sn_vec2 sn_exam_pivot(sn_exam *exam, const sn_layer *layer, double time);

/* Adds a finding, pictured in the present pose. Without a radius, its layer is ringed. */
sn_finding *sn_exam_report(sn_exam *exam, sn_finding finding);
/* The value as commands take it. */
json_t *sn_exam_value(const sn_prop *prop, sn_value value);

/* Layers drawn alone into a window of the comp, a pixel for each cell. */
typedef struct sn_exam_cover {
    sn_image image; /* Straight alpha. */
    int left, top;  /* Cells. */
    sn_silhouette shape;
} sn_exam_cover;

/* In the present pose at the span's start, whether shown or not. It lives in `shapes`. */
sn_exam_cover sn_exam_draw(sn_exam *exam, const sn_layer *layer, sn_rect window, double cell);
/* The cell size that puts about `cells` of them along the side of a square as large as the box. */
double sn_exam_cell(sn_rect box, double cells);

/* The nearest ancestor that is shown, or NULL. */
const sn_layer *sn_exam_drawn_parent(const sn_exam *exam, const sn_layer *layer);
/* Whether `layer` (which may be NULL) is `top` or one of its descendants. */
bool sn_hangs_from(const sn_layer *layer, const sn_layer *top);
/* Its topmost ancestor, or itself. */
const sn_layer *sn_top_of(const sn_layer *layer);
/* Whether a word of the name starts with one of `stems`, which are lower case between spaces. */
bool sn_name_hints(const char *name, const char *stems);
/* The largest difference in any component; for paths, in any vertex. */
double sn_value_distance(const sn_prop *prop, sn_value a, sn_value b);

/* ---- limbs.c ---- */

void sn_exam_find_limbs(sn_exam *exam);
sn_limb_frame sn_limb_frame_at(sn_exam *exam, const sn_exam_limb *limb, double time);
/* Degrees, clockwise. */
double sn_limb_frame_bend(const sn_limb_frame *frame);
static inline double sn_limb_frame_reach(const sn_limb_frame *frame) {
    return sn_vec2_distance(frame->root, frame->middle) +
           sn_vec2_distance(frame->middle, frame->end);
}
/* Whether a clip starts or ends between this frame of the span and the one before. */
bool sn_span_cuts_at(const sn_frame_span *span, int index);

/* ---- controls.c ---- */

/* Lists the extremes, and the sliders that pick drawings. It needs the limbs. */
void sn_exam_find_controls(sn_exam *exam);

/* ---- The checks ---- */

/* Plays the span once: reports failing expressions, and records the turns and the limbs' frames. */
bool sn_exam_play(sn_exam *exam, const sn_doctor_desc *desc);
void sn_check_joints(sn_exam *exam);
void sn_check_owners(sn_exam *exam);
void sn_check_hierarchy(sn_exam *exam);
void sn_check_limbs(sn_exam *exam);
void sn_check_feet(sn_exam *exam);
void sn_check_ghosts(sn_exam *exam);
void sn_check_eyes(sn_exam *exam);
void sn_check_mouths(sn_exam *exam);
void sn_check_loops(sn_exam *exam);
void sn_check_folds(sn_exam *exam);
