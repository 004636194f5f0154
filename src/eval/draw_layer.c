/* A layer in its comp: placed or projected, blurred by motion, matted and blended. */
#include "eval/draw_layer.h"

#include "base/limits.h"
#include "eval/draw_models.h"
#include "eval/evaluator.h"
#include "eval/model.h"
#include "eval/prefetch.h"
#include "scene/layer.h"

enum { LARGEST_CANVAS = 4096 };

/* A point lands at `transform` of it, divided by its depth. */
typedef struct projection {
    sn_affine transform;
    double depth[3];
} projection;

static projection project(sn_builder *builder, const sn_stage *stage, const sn_matrix *world,
                          double time) {
    sn_host_camera camera = sn_eval_camera(builder->eval, stage->comp, time);
    sn_matrix seen = sn_matrix_mul(&camera.view, world);
    projection p = {.depth = {seen.m[2][0], seen.m[2][1], seen.m[2][3]}};
    sn_affine lens = sn_affine_mul(stage->to_surface, (sn_affine){camera.zoom, 0, camera.centre.x,
                                                                  0, camera.zoom, camera.centre.y});
    sn_vec2 columns[3];
    for (int i = 0; i < 3; i++) {
        sn_vec3 column = sn_matrix_column(&seen, i == 2 ? 3 : i);
        columns[i] = sn_vec2_add(sn_affine_vector(lens, (sn_vec2){column.x, column.y}),
                                 sn_vec2_scale((sn_vec2){lens.tx, lens.ty}, column.z));
    }
    p.transform = (sn_affine){columns[0].x, columns[1].x, columns[2].x,
                              columns[0].y, columns[1].y, columns[2].y};
    return p;
}

/* `to_layer` leads from the image's texels to layer space. */
static sn_draw *tilt(sn_builder *builder, sn_draw *image, const projection *p, sn_affine to_layer) {
    double *depth = sn_eval_allocated(builder->eval, sn_arena_new(builder->arena, double, 3));
    if (!depth)
        return NULL;
    depth[0] = p->depth[0] * to_layer.xx + p->depth[1] * to_layer.yx;
    depth[1] = p->depth[0] * to_layer.xy + p->depth[1] * to_layer.yy;
    depth[2] = p->depth[0] * to_layer.tx + p->depth[1] * to_layer.ty + p->depth[2];
    image->transform = sn_affine_mul(p->transform, to_layer);
    image->perspective = depth;
    return image;
}

static sn_draw *in_perspective(sn_builder *builder, const sn_layer *layer, double time,
                               const projection *p) {
    sn_draw *flat = sn_build_content(builder, layer, time, SN_AFFINE_IDENTITY);
    if (!flat || (flat->kind == SN_DRAW_IMAGE && !flat->perspective))
        return flat ? tilt(builder, flat, p, flat->transform) : NULL;

    /* Anything else is drawn flat first, at the layer's own resolution where that fits. */
    sn_draw_list content = sn_draw_alone(flat);
    sn_rect box = sn_draw_bounds(&content);
    box = (sn_rect){floor(box.left), floor(box.top), ceil(box.right), ceil(box.bottom)};
    double scale = fmin(1, LARGEST_CANVAS / fmax(box.right - box.left, box.bottom - box.top));
    sn_draw_canvas *canvas =
        sn_eval_allocated(builder->eval, sn_arena_new(builder->arena, sn_draw_canvas, 1));
    sn_draw *image = sn_builder_node(builder, SN_DRAW_IMAGE);
    if (!canvas || !image || sn_rect_is_empty(box) || !(scale > 0))
        return NULL;
    sn_affine to_canvas = {scale, 0, -box.left * scale, 0, scale, -box.top * scale};
    *canvas = (sn_draw_canvas){sn_draw_alone(sn_build_content(builder, layer, time, to_canvas)),
                               (int)ceil((box.right - box.left) * scale),
                               (int)ceil((box.bottom - box.top) * scale)};
    image->canvas = canvas;
    return tilt(builder, image, p, (sn_affine){1 / scale, 0, box.left, 0, 1 / scale, box.top});
}

bool sn_builder_count_layer(sn_builder *builder) {
    enum { BATCH = 4096 };
    builder->too_much |= ++builder->layers_drawn > SN_MAX_LAYERS_IN_A_FRAME;
    if (builder->drawn_by_all && ++builder->drawn_in_batch == BATCH) {
        builder->drawn_in_batch = 0;
        builder->too_much |=
            atomic_fetch_add(builder->drawn_by_all, BATCH) > SN_MAX_LAYERS_IN_A_FRAME;
    }
    return !builder->too_much;
}

/* Under motion blur, `time` is a moment of the open shutter. */
static sn_draw *place(sn_builder *builder, const sn_stage *stage, const sn_layer *layer,
                      double time) {
    if (!sn_builder_count_layer(builder))
        return NULL;
    if (sn_layer_is_model(layer))
        return sn_build_model(builder, stage, layer, time);
    /* A precomp shows one moment, so that swapped drawings do not blend into each other. */
    double content_time = layer->kind == SN_LAYER_PRECOMP ? stage->time : time;
    sn_matrix world = sn_eval_world(builder->eval, layer, time);
    if (!layer->three_d)
        return sn_build_content(builder, layer, content_time,
                                sn_affine_mul(stage->to_surface, sn_matrix_to_affine(&world)));
    projection p = project(builder, stage, &world, time);
    if (fabs(p.depth[0]) + fabs(p.depth[1]) > 1e-12)
        return in_perspective(builder, layer, content_time, &p);
    if (!(p.depth[2] > 0))
        return NULL;
    sn_affine shrink = sn_affine_scaling(1 / p.depth[2], 1 / p.depth[2]);
    return sn_build_content(builder, layer, content_time, sn_affine_mul(shrink, p.transform));
}

double sn_blur_moment(const sn_stage *stage, int sample) {
    const sn_item *comp = stage->comp;
    double angle = comp->shutter_phase + comp->shutter_angle * (sample + 0.5) / SN_BLUR_SAMPLES;
    return stage->time + angle / 360 / comp->frame_rate;
}

sn_draw *sn_builder_average(sn_builder *builder, sn_draw *const samples[SN_BLUR_SAMPLES]) {
    sn_draw_list list = {0};
    for (int i = 0; i < SN_BLUR_SAMPLES; i++) {
        /* An empty moment still counts toward the mean. */
        sn_draw *sample = samples[i] ? samples[i] : sn_builder_node(builder, SN_DRAW_GROUP);
        if (sample)
            sn_draw_append(&list, sample);
    }
    sn_draw *node = sn_builder_group(builder, list);
    if (node)
        node->group->average = true;
    return node;
}

static sn_draw *place_blurred(sn_builder *builder, const sn_stage *stage, const sn_layer *layer) {
    sn_draw *samples[SN_BLUR_SAMPLES];
    for (int i = 0; i < SN_BLUR_SAMPLES; i++)
        samples[i] = place(builder, stage, layer, sn_blur_moment(stage, i));
    return sn_builder_average(builder, samples);
}

static sn_draw *apply_matte(sn_builder *builder, const sn_stage *stage, const sn_layer *layer,
                            sn_draw *node) {
    sn_draw *matte = sn_build_layer(builder, stage, layer->matte);
    if (!matte)
        return layer->matte_mode == SN_MATTE_ALPHA || layer->matte_mode == SN_MATTE_LUMA ? NULL
                                                                                         : node;
    sn_draw *matted = sn_builder_group(builder, sn_draw_alone(node));
    if (matted) {
        matte->blend = SN_BLEND_NORMAL;
        matted->group->matte_mode = layer->matte_mode;
        matted->group->matte = sn_draw_alone(matte);
    }
    return matted;
}

sn_draw *sn_build_layer(sn_builder *builder, const sn_stage *stage, const sn_layer *layer) {
    sn_trail_pass(&builder->eval->trail, layer);
    if (builder->eval->trail.recording)
        sn_note_layer(builder->eval, layer);
    builder->too_much |= builder->depth > 2 * SN_MAX_NESTING;
    if (builder->too_much || !layer->draw_order || !sn_layer_spans(layer, stage->time))
        return NULL;
    double opacity = sn_eval_number(builder->eval, layer->transform, SN_OPACITY, stage->time);
    if (opacity <= 0)
        return NULL;

    builder->depth++;
    sn_draw *node = sn_layer_is_blurred(layer) ? place_blurred(builder, stage, layer)
                                               : place(builder, stage, layer, stage->time);
    if (node && layer->matte)
        node = apply_matte(builder, stage, layer, node);
    builder->depth--;
    if (node) {
        node->opacity *= (float)(opacity / 100);
        bool in_passes =
            node->kind == SN_DRAW_GROUP && node->group->pass_through && sn_layer_has_passes(layer);
        node->blend = in_passes ? SN_BLEND_NORMAL : layer->blend;
        if (node->kind == SN_DRAW_GROUP && node->blend != SN_BLEND_NORMAL)
            node->group->pass_through = false;
    }
    return node;
}
