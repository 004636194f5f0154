/* The working state that the steps of sn_anatomy_find share. Running out of memory sets
 * `masks.failed`, which is checked between the steps. */
#pragma once

#include "rig/anatomy/names.h"
#include "solve/silhouette.h"

/* What the overrides say of one layer. */
typedef struct sn_wish {
    bool has_role, has_side, has_parent, has_joint, has_middle, has_wrist, has_hidden, has_pose;
    sn_role role;
    sn_side side;
    int parent, pose;
    sn_vec2 joint, middle, wrist;
    bool hidden, flip;
} sn_wish;

typedef struct sn_sheet {
    const sn_anatomy_layer *layer;
    sn_reading own, name; /* The second with what its groups add. */
    sn_reading *groups;
    sn_wish wish;
    sn_silhouette mask;
    bool visible;
    bool settled; /* Its role is decided, and it is no piece of the body. */
    int piece;    /* Or -1. */
} sn_sheet;

/* Visible layers that move as one. */
typedef struct sn_piece {
    int layer; /* The main one. */
    sn_reading name;
    sn_silhouette mask; /* Solid. */
    sn_medial_axis axis;
    sn_rect bounds;
    sn_vec2 centre;
    double area;
    double radius, thickest; /* The mean and the largest along the axis. */
    double length;           /* From tip to tip. */
    int islands;
    bool structural; /* It may be a part of the skeleton. */
    bool placed;
} sn_piece;

enum { SN_MAX_CHAINS = 16, SN_MAX_STRUCTURAL = 56 };

/* Pieces end to end, from the body out. */
typedef struct sn_chain {
    sn_limb_kind kind;
    int pieces[3];
    bool reversed[3]; /* The piece's axis runs towards the body. */
    int count;
    double score, length, area;
    double gap; /* From the trunk. */
    sn_vec2 root, tip;
    int twin; /* Or -1. */
} sn_chain;

/* One reading of the body, in pieces. */
typedef struct sn_skeleton {
    int torso, hips, neck, head;
    sn_silhouette trunk;
    sn_chain chains[SN_MAX_CHAINS];
    int chain_count;
    double score;
} sn_skeleton;

typedef struct sn_link {
    bool known;
    double overlap, gap;
} sn_link;

typedef struct sn_study {
    const sn_anatomy_input *input;
    sn_anatomy *out;
    sn_silhouettes masks;
    sn_map dictionary;
    sn_sheet *sheets;
    int sheet_count;
    sn_piece *pieces; /* Largest first. */
    int piece_count;
    int structural[SN_MAX_STRUCTURAL];
    int structural_count;
    sn_link links[SN_MAX_STRUCTURAL][SN_MAX_STRUCTURAL];
    double cell;
    sn_rect figure;
    double size;     /* The figure's height, or near it if it lies flat. */
    bool well_named; /* So that a name which is not understood is probably no limb. */
    bool has_view, has_facing, has_ground; /* From the overrides. */
    sn_skeleton skeleton;
} sn_study;

/* 0 at `from`, 1 at `to`, and level beyond them. */
static inline double sn_ramp(double x, double from, double to) {
    return sn_clamp((x - from) / (to - from), 0, 1);
}
/* The smaller over the larger. */
static inline double sn_likeness(double a, double b) {
    return a > 0 && b > 0 ? fmin(a, b) / fmax(a, b) : 0;
}
static inline double sn_rect_width(sn_rect r) {
    return r.right - r.left;
}
static inline double sn_rect_height(sn_rect r) {
    return r.bottom - r.top;
}
static inline double sn_rect_gap(sn_rect a, sn_rect b) {
    const sn_rect both = sn_rect_intersect(a, b);
    return hypot(fmax(-sn_rect_width(both), 0), fmax(-sn_rect_height(both), 0));
}
static inline sn_part *sn_piece_part(const sn_study *s, int piece) {
    return &s->out->parts[s->pieces[piece].layer];
}
static inline const sn_wish *sn_piece_wish(const sn_study *s, int piece) {
    return &s->sheets[s->pieces[piece].layer].wish;
}
static inline int sn_piece_layer(const sn_study *s, int piece) {
    return piece < 0 ? -1 : s->pieces[piece].layer;
}

/* anatomy.c */
const char *sn_study_text(sn_study *s, const char *format, ...) SN_PRINTF(2, 3);
void sn_study_warn(sn_study *s, const char *format, ...) SN_PRINTF(2, 3);
void *sn_study_result(sn_study *s, size_t count, size_t size);
void sn_study_decide(sn_study *s, int layer, sn_role role, int parent, double confidence,
                     const char *why);
const char *sn_study_name(const sn_study *s, int layer);
/* How many groups, from the outermost, hold both layers. */
size_t sn_study_shared_groups(const sn_study *s, int a, int b);
bool sn_study_siblings(const sn_study *s, int a, int b);

/* overrides.c */
bool sn_study_read_overrides(sn_study *s, sn_error *err);
bool sn_study_apply_overrides(sn_study *s, sn_error *err);

/* sift.c: names, masks, and the layers that are no part of the figure. */
void sn_study_sift(sn_study *s);
/* Hidden layers get theirs only when asked. */
const sn_silhouette *sn_study_mask(sn_study *s, int layer);

/* pieces.c */
void sn_study_make_pieces(sn_study *s);
bool sn_piece_is_round(const sn_piece *piece);
/* Between two places in `structural`. */
sn_link sn_study_link(sn_study *s, int a, int b);
/* The piece as it is drawn, on a finer grid. */
sn_silhouette sn_piece_close_up(sn_study *s, int piece, sn_rect window, double cell);

/* chains.c: the best limbs that the skeleton's trunk can have. Adds to its score. */
void sn_study_find_chains(sn_study *s, sn_skeleton *skeleton);
sn_medial_axis sn_chain_axis(const sn_study *s, const sn_chain *chain, int link);

/* skeleton.c */
void sn_study_find_skeleton(sn_study *s);
void sn_study_place_spine(sn_study *s);
bool sn_skeleton_has(const sn_skeleton *skeleton, int piece);
/* A structural piece's place in `structural`. */
int sn_study_place_of(const sn_study *s, int piece);

/* joints.c. These set the child's joint. `axis`, if given, starts at the end that it turns on. */
sn_joint_guess sn_study_join(sn_study *s, const sn_silhouette *onto, int parent, int child,
                             const sn_medial_axis *axis);
void sn_study_find_fills(sn_study *s);

/* limbs.c */
void sn_study_place_limbs(sn_study *s);
void sn_study_place_tails(sn_study *s);

/* riders.c */
void sn_study_place_riders(sn_study *s);
void sn_study_place_hidden(sn_study *s);

/* drawings.c: alternatives. Mouths are set aside before the body is read. */
void sn_study_gather_mouths(sn_study *s);
void sn_study_gather_alternatives(sn_study *s);
/* Whether the layer is another expression of that eye or brow. */
bool sn_study_is_expression(sn_study *s, int layer, int host);
void sn_study_gather_expressions(sn_study *s);

/* mouths.c. Fills `poses` with a drawing for each, or -1. */
void sn_mouth_poses(const sn_map *dictionary, const sn_drawing *drawings, size_t count,
                    int poses[SN_MOUTH_POSE_COUNT]);

/* face.c */
void sn_study_place_face(sn_study *s);

/* stance.c: view, facing, ground, sides and bends. */
void sn_study_find_stance(sn_study *s);
