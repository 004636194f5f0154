/* A comp's layers: which are drawn, in what order, and clipped to which. */
#include "base/sort.h"
#include "eval/draw_models.h"
#include "eval/draw_order.h"
#include "eval/drawing.h"
#include "eval/evaluator.h"
#include "eval/model.h"
#include "eval/prefetch.h"
#include "raster/styles_clip.h"
#include "scene/layer.h"
#include "scene/media.h"

typedef struct entry {
    const sn_layer *layer;
    double rank;
    size_t tie;
} entry;

static int by_rank(const void *a, const void *b) {
    const entry *x = a, *y = b;
    if (x->rank != y->rank)
        return x->rank < y->rank ? -1 : 1;
    return (x->tie > y->tie) - (x->tie < y->tie);
}

static bool has_solo(const sn_item *comp) {
    for (size_t i = 0; i < comp->layers.count; i++) {
        const sn_layer *layer = comp->layers.items[i];
        if (layer->solo && layer->enabled && !(layer->source && sn_item_sound(layer->source)))
            return true;
    }
    return false;
}

static bool is_shown(const sn_layer *layer, bool soloed, double time) {
    return layer->enabled && layer->draw_order && !layer->guide && (layer->solo || !soloed) &&
           sn_layer_spans(layer, time);
}

static void sort(sn_eval *eval, void *items, size_t count, size_t size,
                 int (*compare)(const void *, const void *)) {
    if (!sn_sort(sn_eval_arena(eval), items, count, size, compare))
        sn_eval_allocated(eval, NULL);
}

static void sort_by_depth(sn_eval *eval, entry *run, size_t count, double time) {
    sn_host_camera camera = sn_eval_camera(eval, run->layer->comp, time);
    for (size_t i = 0; i < count; i++) {
        sn_vec3 seen = sn_matrix_point(&camera.view, sn_eval_pivot(eval, run[i].layer, time));
        /* Rounded, so that layers in one plane keep their order. */
        run[i].rank = -round(sn_clamp(seen.z, -1e15, 1e15) * 1e3);
        run[i].tie = i;
    }
    sort(eval, run, count, sizeof *run, by_rank);
}

/* Draw Order moves a layer that many places up the stack; neighbouring 3D layers then go by depth.
 * A clipped layer is left out, since it goes with its base. */
static size_t order_layers(sn_eval *eval, const sn_item *comp, bool soloed, double time,
                           entry *entries) {
    size_t count = 0;
    bool moved = false;
    for (size_t i = 0; i < comp->layers.count; i++) {
        const sn_layer *layer = comp->layers.items[i];
        sn_prefetch_for_order(layer);
        if (eval->trail.recording)
            sn_note_switches(eval, layer);
        if ((layer->clipped && i > 0) || !is_shown(layer, soloed, time))
            continue;
        double shift = sn_eval_value(eval, layer->draw_order, time).v[0];
        moved |= shift != 0;
        entries[count++] = (entry){layer, (double)i + shift * (1 + 1e-9), i};
    }
    if (moved)
        sort(eval, entries, count, sizeof *entries, by_rank);
    for (size_t start = 0, end; start < count; start = end + 1) {
        for (end = start; end < count && entries[end].layer->three_d;)
            end++;
        if (end - start > 1)
            sort_by_depth(eval, entries + start, end - start, time);
    }
    return count;
}

static sn_draw *add_clipped(sn_builder *builder, const sn_stage *stage, const sn_layer *base,
                            bool soloed, sn_draw *node) {
    const sn_layers *layers = &stage->comp->layers;
    sn_draw_list clipped = {0};
    for (size_t i = base->place + 1; i < layers->count && layers->items[i]->clipped; i++) {
        const sn_layer *layer = layers->items[i];
        sn_draw *paint =
            is_shown(layer, soloed, stage->time) ? sn_build_layer(builder, stage, layer) : NULL;
        if (paint)
            sn_draw_append(&clipped, paint);
    }
    if (!clipped.first)
        return node;
    bool apart = base->source && base->source->art && base->source->art->clips_apart;
    sn_draw *stack = sn_draw_clipped(builder->arena, node, clipped, apart);
    return sn_eval_allocated(builder->eval, stack) ? stack : node;
}

static int by_place(const void *a, const void *b) {
    size_t x = (*(const sn_layer *const *)a)->place, y = (*(const sn_layer *const *)b)->place;
    return (x > y) - (x < y);
}

/* Where a run of 3D layers holds a mesh, all that can share its depth buffer are drawn as one, in
 * the turn of the nearest mesh. Those are taken out of the run. */
static sn_draw *build_shared_depth(sn_builder *builder, const sn_stage *stage, entry *run,
                                   size_t count, size_t *turn) {
    *turn = SIZE_MAX;
    for (size_t i = 0; i < count; i++)
        if (sn_layer_is_model(run[i].layer) && sn_layer_can_share_depth(run[i].layer))
            *turn = i;
    if (*turn == SIZE_MAX)
        return NULL;
    const sn_layer **layers =
        sn_eval_allocated(builder->eval, sn_arena_new(builder->arena, const sn_layer *, count));
    size_t shared = 0;
    for (size_t i = 0; layers && i < count; i++) {
        if (sn_layer_can_share_depth(run[i].layer)) {
            layers[shared++] = run[i].layer;
            run[i].layer = NULL;
        }
    }
    if (!shared)
        return NULL;
    /* Within one plane, the stack decides. */
    sort(builder->eval, layers, shared, sizeof *layers, by_place);
    return sn_build_models(builder, stage, layers, shared);
}

/* Neighbours that are all 2D or all 3D. */
typedef struct layer_run {
    const sn_stage *stage;
    entry *entries;
    bool soloed;
} layer_run;

static void build_span(sn_builder *builder, const void *stack, size_t from, size_t to,
                       sn_draw_list *list) {
    const layer_run *r = stack;
    for (size_t i = from; i < to; i++) {
        const sn_layer *layer = r->entries[i].layer;
        if (!layer)
            continue;
        sn_prefetch_for_drawing(builder->eval, layer, r->stage->time);
        sn_draw *node = sn_build_layer(builder, r->stage, layer);
        if (node)
            sn_draw_append(list, add_clipped(builder, r->stage, layer, r->soloed, node));
    }
}

static void build_run(sn_builder *builder, const layer_run *r, size_t count, sn_draw_list *list) {
    size_t turn;
    sn_draw *models = r->entries->layer->three_d
                          ? build_shared_depth(builder, r->stage, r->entries, count, &turn)
                          : NULL;
    if (!models) {
        sn_build_shared(builder, build_span, r, count, list);
        return;
    }
    build_span(builder, r, 0, turn + 1, list);
    sn_draw_append(list, models);
    build_span(builder, r, turn + 1, count, list);
}

void sn_build_comp(sn_builder *builder, const sn_stage *stage, sn_draw_list *list) {
    const sn_item *comp = stage->comp;
    entry *entries = sn_eval_allocated(
        builder->eval, sn_arena_alloc(builder->arena, comp->layers.count, sizeof *entries));
    bool soloed = has_solo(comp);
    sn_build_artboard(builder, stage, list);
    size_t count = entries ? order_layers(builder->eval, comp, soloed, stage->time, entries) : 0;
    for (size_t start = 0, end; start < count; start = end) {
        for (end = start + 1;
             end < count && entries[end].layer->three_d == entries[start].layer->three_d;)
            end++;
        build_run(builder, &(layer_run){stage, entries + start, soloed}, end - start, list);
    }
}

bool sn_layer_is_switched_on(const sn_layer *layer) {
    return layer->enabled && !layer->guide && (layer->solo || !has_solo(layer->comp));
}

const sn_layer **sn_comp_order(sn_builder *builder, const sn_stage *stage, size_t *count) {
    size_t most = stage->comp->layers.count;
    entry *entries = sn_arena_new(builder->arena, entry, most);
    const sn_layer **order = sn_eval_allocated(
        builder->eval, entries ? sn_arena_new(builder->arena, const sn_layer *, most) : NULL);
    *count = order ? order_layers(builder->eval, stage->comp, has_solo(stage->comp), stage->time,
                                  entries)
                   : 0;
    for (size_t i = 0; i < *count; i++)
        order[i] = entries[i].layer;
    return order;
}

void sn_build_run(sn_builder *builder, const sn_stage *stage, const sn_layer *const *layers,
                  size_t count, sn_draw_list *list) {
    entry *run = sn_eval_allocated(builder->eval, sn_arena_new(builder->arena, entry, count));
    for (size_t i = 0; run && i < count; i++)
        run[i].layer = layers[i];
    if (run && count > 0)
        build_run(builder, &(layer_run){stage, run, has_solo(stage->comp)}, count, list);
}
