/* Sources as pixels: to mesh them, and to use one layer as another's paint or pattern. */
#include "eval/deform/deformer.h"
#include "eval/evaluator.h"
#include "eval/joint_fill.h"
#include "scene/media.h"

#include <string.h>

enum { LARGEST_SNAPSHOT = 4096, LAYERS_TO_EXAMINE = 4096, BOX_STEP = 64, MESH_MAP_SIDE = 512 };

void sn_derived_free(void *data) {
    if (data)
        sn_arena_free(data);
    free(data);
}

const sn_layer *sn_referenced_layer(sn_eval *eval, const sn_prop *parameter, double time) {
    return sn_layer_with_id(parameter->layer->comp, sn_eval_value(eval, parameter, time).v[0]);
}

static void examine_prop(sn_eval *eval, const sn_prop *prop, sn_source_state *state) {
    state->still &= !sn_prop_is_animated(prop) && prop->def != &sn_effect_sway;
    state->stamp = sn_hash_add(state->stamp, prop->revision);
    const sn_override *override =
        eval->overrides.count ? sn_map_get(&eval->override_of, prop->slot) : NULL;
    if (override && state->still) {
        sn_value value = sn_eval_value(eval, prop, 0);
        state->stamp = override->value.path
                           ? sn_hash_add(state->stamp, sn_eval_state(eval))
                           : sn_stamp_numbers(state->stamp, value.v, SN_COUNT(value.v));
    }
    for (size_t i = 0; i < prop->children.count && state->still; i++)
        examine_prop(eval, sn_prop_child(prop, i), state);
}

static void examine_item(sn_eval *eval, const sn_item *item, int *budget, sn_source_state *state) {
    state->stamp = sn_hash_add(sn_hash_add(state->stamp, item->id), item->revision);
    state->still &= item->kind != SN_FOOTAGE || !item->art || !item->media->artwork->is_sequence;
    for (size_t i = 0; i < item->layers.count && state->still; i++) {
        const sn_layer *layer = item->layers.items[i];
        const sn_item *source = layer->source;
        state->stamp = sn_hash_add(state->stamp, layer->revision);
        state->still = --*budget > 0 && layer->in_point <= 0 && layer->out_point >= item->duration;
        if (source && source->duration > 0)
            state->still &= sn_layer_time(layer, 0) >= 0 && !layer->remapped &&
                            sn_layer_time(layer, item->duration) <= source->duration;
        examine_prop(eval, layer->root, state);
        if (source)
            examine_item(eval, source, budget, state);
    }
}

sn_source_state sn_source_state_of(sn_eval *eval, const sn_layer *layer, double time) {
    sn_source_state state = {true, layer->collapsed};
    if (layer->contents)
        examine_prop(eval, layer->contents, &state);
    else if (layer->source)
        examine_item(eval, layer->source, &(int){LAYERS_TO_EXAMINE}, &state);
    if (layer->kind == SN_LAYER_FOOTAGE)
        state.stamp = sn_stamp_joint_fills(eval, layer, time, state.stamp);
    if (!state.still)
        state.stamp = sn_stamp_numbers(sn_hash_add(state.stamp, sn_eval_state(eval)), &time, 1);
    return state;
}

/* A still precomp is taken at its start, so that the result holds even where the layer has ended.
 */
static sn_draw_list draw_source(sn_eval *eval, const sn_layer *layer, double time,
                                sn_affine transform) {
    sn_builder builder = {eval, sn_eval_arena(eval)};
    if (layer->kind == SN_LAYER_PRECOMP && sn_source_state_of(eval, layer, time).still) {
        sn_draw_list list = {0};
        sn_build_comp(&builder, &(sn_stage){layer->source, 0, transform}, &list);
        return list;
    }
    return sn_draw_alone(sn_build_source(&builder, layer, time, transform));
}

static sn_rect rounded_out(sn_rect r, double step) {
    r = sn_rect_intersect(r, (sn_rect){-1e6, -1e6, 1e6, 1e6});
    return (sn_rect){floor(r.left / step) * step, floor(r.top / step) * step,
                     ceil(r.right / step) * step, ceil(r.bottom / step) * step};
}

sn_rect sn_source_box(sn_eval *eval, const sn_layer *layer, double time) {
    if (layer->contents) {
        /* Coarse steps keep a moving shape from being meshed anew on every frame. */
        bool still = sn_source_state_of(eval, layer, time).still;
        return rounded_out(sn_eval_source_rect(eval, layer, time, true), still ? 1 : BOX_STEP);
    }
    sn_layer_picture picture = sn_eval_picture(eval, layer, time);
    if (layer->kind == SN_LAYER_FOOTAGE && !picture.image)
        return (sn_rect){0, 0, MESH_MAP_SIDE, MESH_MAP_SIDE};
    if (picture.image)
        return (sn_rect){picture.left, picture.top, picture.left + picture.image->width,
                         picture.top + picture.image->height};
    sn_rect box = sn_layer_box(layer);
    if (layer->kind != SN_LAYER_PRECOMP || !layer->collapsed)
        return box;
    sn_draw_list list = draw_source(eval, layer, time, SN_AFFINE_IDENTITY);
    sn_rect drawn = sn_draw_bounds(&list);
    bool spills = drawn.left < box.left - 2 || drawn.top < box.top - 2 ||
                  drawn.right > box.right + 2 || drawn.bottom > box.bottom + 2;
    return spills && !sn_rect_is_empty(drawn) ? sn_rect_union(box, rounded_out(drawn, BOX_STEP))
                                              : box;
}

static bool create_to_span(sn_image *image, sn_rect box) {
    double width = fmax(box.right - box.left, 1), height = fmax(box.bottom - box.top, 1);
    double scale = fmin(1, LARGEST_SNAPSHOT / fmax(width, height));
    return sn_image_create(image, (int)sn_clamp(round(width * scale), 1, LARGEST_SNAPSHOT),
                           (int)sn_clamp(round(height * scale), 1, LARGEST_SNAPSHOT), NULL);
}

bool sn_source_snapshot(sn_eval *eval, const sn_layer *layer, double time, sn_rect box,
                        sn_image *image) {
    if (!create_to_span(image, box))
        return false;
    double across = image->width / fmax(box.right - box.left, 1);
    double down = image->height / fmax(box.bottom - box.top, 1);
    sn_draw_list list = draw_source(
        eval, layer, time, (sn_affine){across, 0, -box.left * across, 0, down, -box.top * down});
    sn_raster *raster = sn_raster_create(NULL, NULL);
    bool ok = raster && sn_raster_draw(raster, NULL, &list, image, NULL);
    if (raster)
        sn_raster_free(raster);
    if (!ok)
        sn_image_free(image);
    return ok;
}

sn_map_picture *sn_map_picture_create(sn_image image) {
    sn_map_picture *picture = calloc(1, sizeof *picture);
    if (!picture) {
        sn_image_free(&image);
        return NULL;
    }
    picture->image = image;
    if ((picture->texture = sn_texture_create(&picture->image, NULL)))
        return picture;
    sn_map_picture_free(picture);
    return NULL;
}

void sn_map_picture_free(void *data) {
    sn_map_picture *picture = data;
    if (!picture)
        return;
    if (picture->texture)
        sn_texture_free(picture->texture);
    sn_image_free(&picture->image);
    free(picture);
}

typedef struct snapshot_request {
    const sn_layer *layer;
    double time;
    sn_rect box;
    sn_rect patterned; /* The box of the layer that it is a pattern for, or empty. */
} snapshot_request;

/* Strokes of one colour on a clear layer: only their alpha can hold a pattern. */
static bool varies_only_in_alpha(const sn_image *image) {
    const uint8_t *first = NULL;
    bool varies = false;
    for (int y = 0; image && y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            const uint8_t *pixel = sn_image_at(image, x, y);
            varies |= pixel[3] != image->pixels[3];
            if (pixel[3] && !first)
                first = pixel;
            if (pixel[3] && memcmp(pixel, first, 3) != 0)
                return false;
        }
    }
    return varies;
}

void sn_map_sample(const sn_image *image, sn_vec2 uv, float *rgb) {
    double x = sn_clamp(uv.x * image->width - 0.5, 0, image->width - 1);
    double y = sn_clamp(uv.y * image->height - 0.5, 0, image->height - 1);
    int left = (int)x, top = (int)y;
    int right = left + (left + 1 < image->width), bottom = top + (top + 1 < image->height);
    for (int c = 0; c < 3; c++) {
        double upper =
            sn_lerp(sn_image_at(image, left, top)[c], sn_image_at(image, right, top)[c], x - left);
        double lower = sn_lerp(sn_image_at(image, left, bottom)[c],
                               sn_image_at(image, right, bottom)[c], x - left);
        rgb[c] = (float)(sn_lerp(upper, lower, y - top) / 255);
    }
}

/* The compositor would fade a stretched pattern's edges, and so lose levels there. */
static bool enlarge(sn_image *image, sn_rect to) {
    if (to.right - to.left <= image->width && to.bottom - to.top <= image->height)
        return true;
    sn_image large = {0};
    bool ok = create_to_span(&large, to);
    for (int y = 0; ok && y < large.height; y++) {
        for (int x = 0; x < large.width; x++) {
            float rgba[4] = {[3] = 1};
            sn_map_sample(image, (sn_vec2){(x + 0.5) / large.width, (y + 0.5) / large.height},
                          rgba);
            for (int c = 0; c < 4; c++)
                sn_image_at(&large, x, y)[c] = (uint8_t)lroundf(rgba[c] * 255);
        }
    }
    sn_image_free(image);
    *image = large;
    return ok;
}

static void *build_map(sn_eval *eval, const void *context) {
    const snapshot_request *request = context;
    sn_image image;
    if (!sn_source_snapshot(eval, request->layer, request->time, request->box, &image))
        return NULL;
    bool grey = !sn_rect_is_empty(request->patterned) &&
                varies_only_in_alpha(sn_eval_picture(eval, request->layer, request->time).image);
    for (int y = 0; y < image.height; y++) {
        for (int x = 0; x < image.width; x++) {
            uint8_t *pixel = sn_image_at(&image, x, y);
            if (grey)
                memset(pixel, pixel[3], 3);
            pixel[3] = 255;
        }
    }
    return enlarge(&image, request->patterned) ? sn_map_picture_create(image) : NULL;
}

static bool from_one_file(const sn_layer *a, const sn_layer *b) {
    return a->source && b->source && a->source->art && b->source->art &&
           a->source->media == b->source->media;
}

static uint64_t stamp_request(sn_eval *eval, const snapshot_request *request) {
    const sn_rect boxes[] = {request->box, request->patterned};
    return sn_hash_bytes(sn_source_state_of(eval, request->layer, request->time).stamp, boxes,
                         sizeof boxes);
}

const sn_map_picture *sn_layer_map(sn_eval *eval, const sn_prop *owner, const sn_layer *map,
                                   double time, uint64_t *stamp) {
    static const sn_deriver deriver = {build_map, sn_map_picture_free};
    const sn_layer *layer = owner->layer;
    snapshot_request request = {map, time, sn_layer_box(map)};
    if (owner->def == &sn_effect_dissolve)
        request.patterned = sn_source_box(eval, layer, time);
    if (from_one_file(layer, map)) {
        sn_affine shift = sn_affine_translation(layer->source->origin_x - map->source->origin_x,
                                                layer->source->origin_y - map->source->origin_y);
        request.box = sn_affine_bounds(shift, sn_source_box(eval, layer, time));
    } else if (map->contents) {
        request.box = sn_source_box(eval, map, time);
    }
    *stamp = stamp_request(eval, &request);
    return sn_eval_derive(eval, &deriver, owner, *stamp, &request);
}

static void *build_straight(sn_eval *eval, const void *context) {
    const snapshot_request *request = context;
    sn_image image;
    if (!sn_source_snapshot(eval, request->layer, request->time, request->box, &image))
        return NULL;
    sn_image_unpremultiply(&image);
    return sn_map_picture_create(image);
}

const sn_image *sn_eval_source_image(sn_eval *eval, const sn_layer *layer, double time) {
    static const sn_deriver deriver = {build_straight, sn_map_picture_free};
    if (layer->kind == SN_LAYER_FOOTAGE)
        return sn_eval_picture(eval, layer, time).image;
    snapshot_request request = {layer, time, sn_source_box(eval, layer, time)};
    const sn_map_picture *picture =
        sn_eval_derive(eval, &deriver, layer->root, stamp_request(eval, &request), &request);
    return picture ? &picture->image : NULL;
}
