/* Building a display list: what the draw_*.c files share. A failure is noted in the builder, and
 * the work goes on with less drawn, so these return only what they made. */
#pragma once

#include "eval/render.h"

#include <stdatomic.h>

typedef struct sn_builder {
    sn_eval *eval;
    sn_arena *arena;
    sn_pool *pool; /* NULL, or threads that may share a long stack of layers. */
    size_t layers_drawn;
    atomic_size_t *drawn_by_all; /* In a share of a frame: a rough count that the shares add to. */
    int drawn_in_batch, depth;
    bool too_much; /* Past the limit on layers in a frame, or on nesting. */
} sn_builder;

/* A comp being drawn. */
typedef struct sn_stage {
    const sn_item *comp;
    double time;
    sn_affine to_surface; /* From comp pixels. */
} sn_stage;

sn_draw *sn_builder_node(sn_builder *builder, sn_draw_kind kind);

/* A group of these nodes, or NULL if there are none. */
sn_draw *sn_builder_group(sn_builder *builder, sn_draw_list children);

static inline sn_draw_list sn_draw_alone(sn_draw *node) {
    return (sn_draw_list){node, node};
}

/* Appends the nodes of layers `from` up to `to` of some stack. */
typedef void sn_build_span_fn(sn_builder *builder, const void *stack, size_t from, size_t to,
                              sn_draw_list *list);

/* Builds `count` layers in order, on several threads if there are enough of both. */
void sn_build_shared(sn_builder *builder, sn_build_span_fn *build, const void *stack, size_t count,
                     sn_draw_list *list);

/* Appends the comp's visible layers. */
void sn_build_comp(sn_builder *builder, const sn_stage *stage, sn_draw_list *list);

/* The layer, whether or not it is switched on, with its matte, opacity and blend mode. */
sn_draw *sn_build_layer(sn_builder *builder, const sn_stage *stage, const sn_layer *layer);

/* The source with its masks and effects. `transform` leads from layer space to the surface. */
sn_draw *sn_build_content(sn_builder *builder, const sn_layer *layer, double time,
                          sn_affine transform);

/* The source alone. */
sn_draw *sn_build_source(sn_builder *builder, const sn_layer *layer, double time,
                         sn_affine transform);

/* Whether its styles blend in ways of their own, so that it is drawn as a pass-through group of
 * them, which takes the place of the layer's blend mode. */
bool sn_layer_has_passes(const sn_layer *layer);
sn_draw *sn_build_passes(sn_builder *builder, const sn_item *item, sn_affine transform);

/* For a comp that came from a group of the artwork: its background, and its styles around `node`.
 */
void sn_build_artboard(sn_builder *builder, const sn_stage *stage, sn_draw_list *list);
sn_draw *sn_build_styles(sn_builder *builder, const sn_item *comp, sn_draw *node);

/* `node`, which may be NULL, within the layer's masks. */
sn_draw *sn_build_masks(sn_builder *builder, const sn_layer *layer, double time,
                        sn_affine transform, sn_draw *node);
