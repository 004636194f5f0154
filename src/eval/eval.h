/* Evaluation: a plan, a time and a list of overrides give values and transforms.
 *
 * An evaluator belongs to one thread. It remembers results only to save time, and notices edits by
 * itself. Times are comp seconds. Nothing here fails: a broken expression gives the value before
 * it, and a lack of memory is reported by sn_eval_ok. */
#pragma once

#include "eval/plan.h"
#include "import/artwork.h"

typedef struct sn_eval sn_eval;

sn_eval *sn_eval_create(sn_plan *plan, sn_error *err);
void sn_eval_free(sn_eval *eval);
sn_plan *sn_eval_plan(const sn_eval *eval);

/* Forgets results, and frees the paths and display lists that it handed out; so does the first use
 * after an edit. Call it between frames, or memory grows with the times sampled. */
void sn_eval_reset(sn_eval *eval);
/* Resets, and gives back the memory that held the results. Derived data stays. */
void sn_eval_trim(sn_eval *eval);
/* Memory that lasts until a reset. */
sn_arena *sn_eval_arena(sn_eval *eval);

/* False, once, if memory ran out since the last call: results since then may be wrong. */
bool sn_eval_ok(sn_eval *eval, sn_error *err);
/* Passes `pointer` through, noting NULL as memory having run out. */
void *sn_eval_allocated(sn_eval *eval, void *pointer);

typedef enum sn_override_mode {
    SN_OVERRIDE_KEYS,  /* In place of the keys; the expression still runs. */
    SN_OVERRIDE_FINAL, /* In place of the keys and the expression. */
    SN_OVERRIDE_ADD,   /* Added to the final value. */
} sn_override_mode;

typedef struct sn_override {
    const sn_prop *prop;
    sn_value value;
    sn_override_mode mode;
} sn_override;

/* Replaces the list with a copy of this one (paths are borrowed), and resets. Overrides hold at
 * every time. Of two for one property, the later wins. */
void sn_eval_override(sn_eval *eval, const sn_override *overrides, size_t count);

/* Changes with every edit and every change of the overrides. */
uint64_t sn_eval_state(sn_eval *eval);

/* ---- Values ---- */

/* After the expression. */
sn_value sn_eval_value(sn_eval *eval, const sn_prop *prop, double time);
/* Before it. */
sn_value sn_eval_keyed(sn_eval *eval, const sn_prop *prop, double time);

static inline sn_value sn_eval_child(sn_eval *eval, const sn_prop *group, size_t i, double time) {
    return sn_eval_value(eval, group->children.items[i], time);
}
static inline double sn_eval_number(sn_eval *eval, const sn_prop *group, size_t i, double time) {
    return sn_eval_child(eval, group, i, time).v[0];
}

typedef struct sn_expr_report {
    bool failed;
    bool cyclic; /* It reads itself through other properties, which see its value before it. */
    sn_expr_tier tier;
    sn_expr_error error;
} sn_expr_report;

/* Zeroed for a property that is not driven. */
sn_expr_report sn_eval_report(sn_eval *eval, const sn_prop *prop, double time);
/* False if its expression fails, with the layer, property, line and time in the error. */
bool sn_eval_check(sn_eval *eval, const sn_prop *prop, double time, sn_error *err);

/* ---- Transforms ---- */

/* Layer space to the parent's layer space, from the layer's own Transform. */
sn_matrix sn_eval_local(sn_eval *eval, const sn_layer *layer, double time);
/* The same after its constraints, such as a Spring: what an export must bake. */
sn_matrix sn_eval_posed(sn_eval *eval, const sn_layer *layer, double time);
/* Layer space to world space. For a 2D layer that is comp space, and sn_matrix_to_affine fits. */
sn_matrix sn_eval_world(sn_eval *eval, const sn_layer *layer, double time);
/* What `parent` (NULL for none) passes on to a child: a 2D child sees no depth in it. */
sn_matrix sn_eval_inherited(sn_eval *eval, const sn_layer *parent, bool child_is_3d, double time);
/* Where the anchor is in the world. */
sn_vec3 sn_eval_pivot(sn_eval *eval, const sn_layer *layer, double time);

/* The topmost active camera layer, or the default camera. */
sn_host_camera sn_eval_camera(sn_eval *eval, const sn_item *comp, double time);
/* Sees `comp` from elsewhere: `turn` is applied in its camera's space. NULL ends that. Resets. */
void sn_eval_turn_camera(sn_eval *eval, const sn_item *comp, sn_matrix turn);
/* A layer-space point in comp pixels; a 3D layer is seen through the camera. */
sn_vec2 sn_eval_to_comp(sn_eval *eval, const sn_layer *layer, sn_vec3 point, double time);

/* ---- Sources ---- */

/* The time in the layer's source, after stretch and Time Remap. */
double sn_eval_source_time(sn_eval *eval, const sn_layer *layer, double time);
/* In layer space. `extents` includes a shape's strokes. */
sn_rect sn_eval_source_rect(sn_eval *eval, const sn_layer *layer, double time, bool extents);

/* The pixels that a footage layer shows. */
typedef struct sn_layer_picture {
    const sn_image *image; /* Straight alpha. NULL if it shows none. */
    const sn_texture *texture;
    int left, top; /* In layer space. */
} sn_layer_picture;

sn_layer_picture sn_eval_picture(sn_eval *eval, const sn_layer *layer, double time);

/* ---- Derived data ---- */

typedef struct sn_deriver {
    void *(*build)(sn_eval *eval, const void *context); /* NULL if memory runs out. */
    void (*free)(void *data);
} sn_deriver;

/* Costly data, such as a mesh, that outlives resets. The evaluator keeps one for each `deriver` and
 * `owner`, and builds it again when `stamp` differs: hash into that all that it depends on, such as
 * revisions, settings or sn_eval_state. What is returned stays valid until the next reset. */
void *sn_eval_derive(sn_eval *eval, const sn_deriver *deriver, const sn_prop *owner, uint64_t stamp,
                     const void *context);
