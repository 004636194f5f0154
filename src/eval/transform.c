/* Layer transforms, parenting and cameras. */
#include "eval/constraints.h"
#include "eval/constraints/order.h"
#include "eval/evaluator.h"
#include "eval/prefetch.h"
#include "scene/layer.h"
#include "scene/prop.h"
#include "scene/scene.h"

static sn_vec3 part(sn_eval *eval, const sn_layer *layer, sn_transform_part which, double time) {
    return sn_value_vec3(sn_eval_value(eval, sn_layer_transform(layer, which), time));
}

static inline sn_vec2 flat_part(sn_eval *eval, const sn_layer *layer, sn_transform_part which,
                                double time) {
    const sn_prop *prop = sn_layer_transform(layer, which);
    return sn_eval_is_plain(eval, prop) ? sn_value_vec2(prop->value)
                                        : sn_value_vec2(sn_eval_value(eval, prop, time));
}

/* The way the layer is moving; before its first key and after its last, the way it does there. */
static sn_vec3 heading(sn_eval *eval, const sn_layer *layer, double time) {
    const sn_prop *position = sn_layer_transform(layer, SN_POSITION);
    const sn_keys *keys = &position->keys;
    if (keys->count > 1 && !sn_prop_is_driven(position))
        time = sn_layer_comp_time(layer, sn_clamp(sn_layer_time(layer, time), keys->items[0].time,
                                                  keys->items[keys->count - 1].time));
    /* An eased key barely moves nearby, so the step grows until there is something to measure. */
    sn_vec3 moved = {0, 0, 0};
    for (int tries = 0; tries < 4 && sn_vec3_length(moved) < 1e-7; tries++) {
        double step = 1e-4 * pow(10, tries);
        moved = sn_vec3_sub(part(eval, layer, SN_POSITION, time + step),
                            part(eval, layer, SN_POSITION, time - step));
    }
    return moved;
}

static sn_affine flat_local(sn_eval *eval, const sn_layer *layer, double time) {
    sn_vec2 anchor = flat_part(eval, layer, SN_ANCHOR, time);
    sn_vec2 scale = flat_part(eval, layer, SN_SCALE, time);
    sn_vec2 position = flat_part(eval, layer, SN_POSITION, time);
    double angle = sn_radians(flat_part(eval, layer, SN_ROTATION, time).x);
    if (layer->auto_orient == SN_ORIENT_ALONG_PATH && !layer->three_d) {
        sn_vec3 way = heading(eval, layer, time);
        angle += atan2(way.y, way.x);
    }
    if (layer->camera)
        anchor = (sn_vec2){0, 0};
    double c = angle == 0 ? 1 : cos(angle), s = angle == 0 ? 0 : sin(angle);
    double x = scale.x / 100, y = scale.y / 100;
    sn_affine m = {c * x, -s * y, 0, s * x, c * y, 0};
    m.tx = position.x - (m.xx * anchor.x + m.xy * anchor.y);
    m.ty = position.y - (m.yx * anchor.x + m.yy * anchor.y);
    return m;
}

/* Turns +Z to the direction, keeping X level. */
static sn_quat looking_along(sn_vec3 way) {
    sn_quat pan = sn_quat_axis_angle((sn_vec3){0, 1, 0}, atan2(way.x, way.z));
    sn_quat tilt = sn_quat_axis_angle((sn_vec3){1, 0, 0}, atan2(-way.y, hypot(way.x, way.z)));
    return sn_quat_mul(pan, tilt);
}

/* From the camera to the layer, in the space of the layer's parent. */
static sn_vec3 away_from_camera(sn_eval *eval, const sn_layer *layer, sn_vec3 position,
                                double time) {
    /* A camera that hangs under this layer would ask for this again. */
    if (eval->facing_camera)
        return (sn_vec3){0, 0, 1};
    eval->facing_camera = true;
    sn_matrix view = sn_eval_camera(eval, layer->comp, time).view, camera_to_parent;
    eval->facing_camera = false;
    sn_matrix parent = sn_eval_inherited(eval, layer->parent, true, time);
    sn_matrix parent_to_camera = sn_matrix_mul(&view, &parent);
    if (!sn_matrix_invert(&parent_to_camera, &camera_to_parent))
        return (sn_vec3){0, 0, 1};
    return sn_vec3_sub(position, sn_matrix_column(&camera_to_parent, 3));
}

static sn_matrix deep_local(sn_eval *eval, const sn_layer *layer, double time) {
    sn_vec3 anchor = part(eval, layer, SN_ANCHOR, time);
    sn_vec3 orientation = part(eval, layer, SN_ORIENT, time);
    sn_vec3 rotation = {part(eval, layer, SN_ROTATION_X, time).x,
                        part(eval, layer, SN_ROTATION_Y, time).x,
                        part(eval, layer, SN_ROTATION, time).x};
    sn_trs trs = {part(eval, layer, SN_POSITION, time),
                  sn_quat_mul(sn_quat_from_euler(sn_vec3_scale(orientation, sn_radians(1))),
                              sn_quat_from_euler(sn_vec3_scale(rotation, sn_radians(1)))),
                  sn_vec3_scale(part(eval, layer, SN_SCALE, time), 0.01)};
    if (layer->auto_orient != SN_ORIENT_OFF) {
        sn_vec3 way = layer->auto_orient == SN_ORIENT_ALONG_PATH ? heading(eval, layer, time)
                      : layer->camera ? sn_vec3_sub(anchor, trs.translation)
                                      : away_from_camera(eval, layer, trs.translation, time);
        trs.rotation = sn_quat_mul(looking_along(way), trs.rotation);
    }
    sn_matrix m = sn_matrix_from_trs(&trs);
    if (!layer->camera) {
        sn_vec3 moved = sn_matrix_vector(&m, anchor);
        m.m[0][3] -= moved.x;
        m.m[1][3] -= moved.y;
        m.m[2][3] -= moved.z;
    }
    return m;
}

sn_matrix sn_eval_local(sn_eval *eval, const sn_layer *layer, double time) {
    return layer->three_d ? deep_local(eval, layer, time)
                          : sn_matrix_from_affine(flat_local(eval, layer, time));
}

/* A 3D layer has two world transforms: its own, and the flat one that 2D children inherit. */
static const void *cache_key(const sn_layer *layer, bool flat) {
    return flat ? (const void *)layer : &layer->three_d;
}

/* A running expression sees its own property without the expression, through transforms too, so a
 * remembered transform that holds that property's final value will not do. */
static bool holds_running_property(const sn_eval *eval, const sn_layer *layer, double time) {
    for (size_t i = 0; i < eval->frames.count; i++) {
        const sn_frame *frame = &eval->frames.items[i];
        if ((frame->time == time && !eval->saw_cycle) ||
            frame->prop->parent != frame->prop->layer->transform)
            continue;
        for (const sn_layer *above = layer; above; above = above->parent)
            if (above == frame->prop->layer)
                return true;
    }
    return false;
}

/* The same, for what reaches it through constraints. */
static bool follows_running_property(const sn_eval *eval, const sn_prop *from, double time) {
    for (size_t i = 0; eval->scene->has_had_constraints && i < eval->frames.count; i++) {
        const sn_frame *frame = &eval->frames.items[i];
        if ((frame->time != time || eval->saw_cycle) &&
            sn_constraints_lead_to(from, frame->prop->layer))
            return true;
    }
    return false;
}

const void *sn_constraint_recall(const sn_eval *eval, const sn_prop *effect, double time) {
    const void *known = sn_cache_find(eval, effect, time);
    return known && !follows_running_property(eval, effect, time) ? known : NULL;
}

static const sn_matrix *known_world(const sn_eval *eval, const sn_layer *layer, bool flat,
                                    double time) {
    const sn_matrix *known = sn_cache_find(eval, cache_key(layer, flat), time);
    if (!known || eval->frames.count == 0)
        return known;
    return holds_running_property(eval, layer, time) ||
                   follows_running_property(eval, layer->root, time)
               ? NULL
               : known;
}

static sn_matrix constrained_local(sn_eval *eval, const sn_matrix *parent, const sn_layer *layer,
                                   bool flat, double time) {
    sn_constrained pose = {layer, time, flat, *parent,
                           flat ? sn_matrix_from_affine(flat_local(eval, layer, time))
                                : deep_local(eval, layer, time)};
    sn_apply_constraints(eval, &pose, NULL);
    return flat ? sn_matrix_from_affine(sn_matrix_to_affine(&pose.local)) : pose.local;
}

sn_matrix sn_eval_posed(sn_eval *eval, const sn_layer *layer, double time) {
    if (!sn_layer_is_constrained(layer))
        return sn_eval_local(eval, layer, time);
    sn_matrix parent = sn_eval_inherited(eval, layer->parent, layer->three_d, time);
    return constrained_local(eval, &parent, layer, !layer->three_d, time);
}

static sn_matrix descend(sn_eval *eval, const sn_matrix *parent, const sn_layer *layer, bool flat,
                         double time) {
    if (layer->effects->children.count && sn_layer_is_constrained(layer)) {
        sn_matrix posed = constrained_local(eval, parent, layer, flat, time);
        return sn_matrix_mul(parent, &posed);
    }
    if (flat)
        return sn_matrix_from_affine(
            sn_affine_mul(sn_matrix_to_affine(parent), flat_local(eval, layer, time)));
    sn_matrix local = deep_local(eval, layer, time);
    return sn_matrix_mul(parent, &local);
}

/* Up to the first known ancestor, then down again: chains can be too long for recursion. */
sn_matrix sn_eval_inherited(sn_eval *eval, const sn_layer *parent, bool child_is_3d, double time) {
    sn_eval_sync(eval);
    sn_matrix world = SN_MATRIX_IDENTITY;
    size_t base = eval->chain.count, first_flat = child_is_3d ? SIZE_MAX : base;
    for (const sn_layer *layer = parent; layer; layer = layer->parent) {
        if (!layer->three_d && first_flat == SIZE_MAX)
            first_flat = eval->chain.count;
        const sn_matrix *known = known_world(eval, layer, first_flat != SIZE_MAX, time);
        if (known)
            world = *known;
        else if (!sn_array_push(&eval->chain, layer))
            eval->out_of_memory = true;
        if (known || eval->out_of_memory)
            break;
    }
    bool cacheable = true;
    for (; eval->chain.count > base; eval->chain.count--) {
        const sn_layer *layer = eval->chain.items[eval->chain.count - 1];
        bool flat = eval->chain.count > first_flat;
        if (eval->trail.recording)
            sn_note_layer(eval, layer);
        size_t before = sn_eval_begin_cacheable(eval);
        sn_expr_spend(eval->machine, 60);
        world = descend(eval, &world, layer, flat, time);
        cacheable &= sn_eval_end_cacheable(eval, before) && !eval->facing_camera;
        if (cacheable)
            sn_cache_store(eval, cache_key(layer, flat), time, &world, sizeof world);
    }
    return world;
}

sn_matrix sn_eval_world(sn_eval *eval, const sn_layer *layer, double time) {
    return sn_eval_inherited(eval, layer, true, time);
}

sn_vec3 sn_eval_pivot(sn_eval *eval, const sn_layer *layer, double time) {
    sn_matrix world = sn_eval_world(eval, layer, time);
    return layer->camera ? sn_matrix_column(&world, 3)
                         : sn_matrix_point(&world, part(eval, layer, SN_ANCHOR, time));
}

static const sn_layer *active_camera(sn_eval *eval, const sn_item *comp, double time) {
    const sn_layer *const *known = sn_cache_find(eval, comp, time), *camera = NULL;
    if (known)
        return *known;
    for (size_t i = comp->layers.count; !camera && i-- > 0;) {
        const sn_layer *layer = comp->layers.items[i];
        if (layer->camera && layer->enabled && sn_layer_spans(layer, time))
            camera = layer;
    }
    sn_cache_store(eval, comp, time, &camera, sizeof camera);
    return camera;
}

sn_host_camera sn_eval_camera(sn_eval *eval, const sn_item *comp, double time) {
    sn_eval_sync(eval);
    const sn_layer *layer = active_camera(eval, comp, time);
    sn_host_camera camera = {(const sn_host_layer *)layer,
                             SN_MATRIX_IDENTITY,
                             {comp->width / 2.0, comp->height / 2.0},
                             sn_comp_default_zoom(comp)};
    camera.view.m[0][3] = -camera.centre.x;
    camera.view.m[1][3] = -camera.centre.y;
    camera.view.m[2][3] = camera.zoom;
    if (layer) {
        sn_matrix world = sn_eval_world(eval, layer, time);
        if (sn_matrix_invert(&world, &camera.view))
            camera.zoom = sn_eval_number(eval, layer->camera, 0, time);
    }
    if (comp == eval->turned_comp)
        camera.view = sn_matrix_mul(&eval->camera_turn, &camera.view);
    return camera;
}

void sn_eval_turn_camera(sn_eval *eval, const sn_item *comp, sn_matrix turn) {
    eval->override_changes += comp || eval->turned_comp;
    eval->turned_comp = comp;
    eval->camera_turn = turn;
    sn_eval_reset(eval);
}

sn_vec2 sn_eval_to_comp(sn_eval *eval, const sn_layer *layer, sn_vec3 point, double time) {
    sn_matrix world = sn_eval_world(eval, layer, time);
    point = sn_matrix_point(&world, point);
    if (!layer->three_d)
        return (sn_vec2){point.x, point.y};
    sn_host_camera camera = sn_eval_camera(eval, layer->comp, time);
    point = sn_matrix_point(&camera.view, point);
    return sn_vec2_add(camera.centre,
                       sn_vec2_scale((sn_vec2){point.x, point.y}, camera.zoom / point.z));
}
