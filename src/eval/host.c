/* The scene, as expressions see it. The context is an evaluator. */
#include "eval/evaluator.h"
#include "scene/layer.h"
#include "scene/media.h"
#include "scene/prop.h"
#include "scene/scene.h"

#include "base/text.h"

#include <string.h>

#define ITEM(handle) ((const sn_item *)(handle))
#define LAYER(handle) ((const sn_layer *)(handle))
#define PROP(handle) ((const sn_prop *)(handle))

sn_host_value sn_value_to_host(const sn_prop *prop, sn_value value) {
    static const sn_path no_path = {0};
    sn_host_value out = {{value.v[0], value.v[1], value.v[2], value.v[3]}, value.path};
    if (prop->def->type == SN_PATH && !out.path)
        out.path = &no_path;
    if (prop->def->type == SN_LAYER_REF) {
        const sn_layer *layer = sn_layer_with_id(prop->layer->comp, value.v[0]);
        out.v[0] = layer ? sn_layer_index(layer) : 0;
    }
    return out;
}

sn_value sn_value_from_host(const sn_prop *prop, sn_host_value value) {
    sn_value out = {.path = value.path && value.path->count ? value.path : NULL};
    memcpy(out.v, value.v, (size_t)sn_def_size(prop->def) * sizeof(double));
    if (prop->def->type == SN_LAYER_REF) {
        const sn_layer *layer = sn_layer_at(prop->layer->comp, (int)sn_clamp(out.v[0], 0, 1e9));
        out.v[0] = layer ? layer->id : 0;
    }
    sn_value_constrain(prop, &out);
    return out;
}

static const sn_host_item *item_named(void *context, const char *name, bool comp) {
    const sn_items *items = &((sn_eval *)context)->scene->items;
    for (size_t i = 0; i < items->count; i++) {
        const sn_item *item = items->items[i];
        if (item->kind != SN_FOLDER && (item->kind == SN_COMP) == comp &&
            sn_name_equal(item->name, name))
            return (const sn_host_item *)item;
    }
    return NULL;
}

static void item_info(void *context, const sn_host_item *handle, sn_host_item_info *info) {
    (void)context;
    const sn_item *item = ITEM(handle);
    info->name = item->name;
    info->is_comp = item->kind == SN_COMP;
    info->layer_count = (int)item->layers.count;
    info->width = item->width;
    info->height = item->height;
    info->duration = item->duration;
    info->frame_rate = item->frame_rate;
    info->pixel_aspect = item->pixel_aspect;
    info->display_start = item->display_start;
    info->shutter_angle = item->shutter_angle;
    info->shutter_phase = item->shutter_phase;
    memcpy(info->background, item->color, sizeof item->color);
}

static const sn_host_layer *layer_named(void *context, const sn_host_item *comp, const char *name) {
    (void)context;
    return (const sn_host_layer *)sn_layer_named(ITEM(comp), name);
}

static const sn_host_layer *layer_at(void *context, const sn_host_item *comp, int index) {
    (void)context;
    return (const sn_host_layer *)sn_layer_at(ITEM(comp), index);
}

static void layer_info(void *context, const sn_host_layer *handle, sn_host_layer_info *info) {
    (void)context;
    const sn_layer *layer = LAYER(handle);
    sn_rect box = sn_layer_box(layer);
    info->name = layer->name;
    info->id = layer->id;
    info->index = sn_layer_index(layer);
    info->comp = (const sn_host_item *)layer->comp;
    info->source = (const sn_host_item *)layer->source;
    info->parent = (const sn_host_layer *)layer->parent;
    info->root = (const sn_host_prop *)layer->root;
    info->three_d = layer->three_d;
    info->enabled = layer->enabled;
    info->is_camera = layer->kind == SN_LAYER_CAMERA;
    info->has_audio = layer->source && sn_item_sound(layer->source);
    info->has_video = !info->has_audio && !info->is_camera;
    info->in_point = layer->in_point;
    info->out_point = layer->out_point;
    info->start_time = layer->start;
    info->width = box.right - box.left;
    info->height = box.bottom - box.top;
}

static const sn_host_prop *child_named(void *context, const sn_host_prop *group, const char *name) {
    (void)context;
    return (const sn_host_prop *)sn_prop_find(PROP(group), name);
}

static const sn_host_prop *child_at(void *context, const sn_host_prop *group, int index) {
    (void)context;
    const sn_props *children = &PROP(group)->children;
    bool inside = index >= 1 && (size_t)index <= children->count;
    return inside ? (const sn_host_prop *)children->items[index - 1] : NULL;
}

static void prop_info(void *context, const sn_host_prop *handle, sn_host_prop_info *info) {
    static const sn_host_type types[] = {
        [SN_GROUP] = SN_HOST_GROUP,        [SN_LIST] = SN_HOST_GROUP,
        [SN_NUMBER] = SN_HOST_NUMBER,      [SN_VECTOR] = SN_HOST_VECTOR,
        [SN_POINT] = SN_HOST_VECTOR,       [SN_COLOR] = SN_HOST_COLOR,
        [SN_ORIENTATION] = SN_HOST_VECTOR, [SN_PATH] = SN_HOST_PATH,
        [SN_LAYER_REF] = SN_HOST_LAYER};
    (void)context;
    const sn_prop *prop = PROP(handle);
    bool flat = (prop->def->flags & SN_FLAT_IN_2D) && !prop->layer->three_d;
    info->name = sn_prop_name(prop);
    info->match_name = prop->def->match_name;
    info->type = types[prop->def->type];
    info->size = flat ? 2 : sn_def_size(prop->def);
    info->layer = (const sn_host_layer *)prop->layer;
    info->parent = (const sn_host_prop *)prop->parent;
    info->index = (int)sn_prop_place(prop) + 1;
    info->child_count = (int)prop->children.count;
    info->key_count = (int)prop->keys.count;
    info->enabled = prop->enabled;
    info->inverted = prop->data && sn_json_get_bool(prop->data, "inverted", false);
}

static int marker_count(void *context, const sn_host_item *comp, const sn_host_layer *layer) {
    (void)context;
    return (int)sn_markers_of(ITEM(comp), LAYER(layer))->count;
}

static void list_parameters(sn_eval *eval, json_t *parameters, sn_host_marker *out) {
    const char **texts = sn_eval_allocated(
        eval, sn_arena_new(&eval->arena, const char *, 2 * json_object_size(parameters)));
    const char *name;
    json_t *text;
    json_object_foreach(texts ? parameters : NULL, name, text) {
        texts[2 * out->parameter_count] = name;
        texts[2 * out->parameter_count++ + 1] = json_is_string(text) ? json_string_value(text) : "";
    }
    out->parameters = texts;
}

static void marker(void *context, const sn_host_item *comp, const sn_host_layer *handle, int index,
                   sn_host_marker *out) {
    const sn_layer *layer = LAYER(handle);
    const sn_markers *markers = sn_markers_of(ITEM(comp), layer);
    bool reversed = layer && layer->stretch < 0;
    const sn_marker *found = &markers->items[reversed ? (int)markers->count - index : index - 1];
    *out = (sn_host_marker){layer ? sn_layer_comp_time(layer, found->time) : found->time,
                            found->duration, sn_json_get_string(found->fields, "comment", ""),
                            sn_json_get_string(found->fields, "chapter", ""),
                            sn_json_get_string(found->fields, "url", "")};
    json_t *parameters = json_object_get(found->fields, "params");
    if (parameters)
        list_parameters(context, parameters, out);
}

/* While Position is in one piece, xPosition and its kin are its components. */
static int joined_axis(const sn_prop *prop) {
    for (int axis = 0; axis < 3; axis++)
        if (prop->def == sn_def_transform.children[SN_POSITION_X + axis])
            return prop->layer->separated ? -1 : axis;
    return -1;
}

static void value(void *context, const sn_host_prop *handle, double time, sn_host_value *out) {
    const sn_prop *prop = PROP(handle);
    int axis = joined_axis(prop);
    if (axis < 0 && prop->def->type <= SN_POINT && sn_eval_is_plain(context, prop)) {
        memcpy(out->v, prop->value.v, sizeof out->v);
        if ((prop->def->flags & SN_FLAT_IN_2D) && !prop->layer->three_d)
            out->v[2] = prop->def->initial[2];
        out->path = NULL;
        return;
    }
    if (axis >= 0)
        prop = sn_layer_transform(prop->layer, SN_POSITION);
    *out = sn_value_to_host(prop, sn_eval_value(context, prop, time));
    if (axis >= 0)
        *out = (sn_host_value){{out->v[axis]}};
}

/* Expressions count keys in order of comp time, which a reversed layer turns round. */
static void key(void *context, const sn_host_prop *handle, int index, double *time,
                sn_host_value *out) {
    (void)context;
    const sn_prop *prop = PROP(handle);
    int place = prop->layer->stretch < 0 ? (int)prop->keys.count - index : index - 1;
    sn_value held = prop->keys.items[place].value;
    sn_value_constrain(prop, &held);
    *time = sn_layer_comp_time(prop->layer, prop->keys.items[place].time);
    *out = sn_value_to_host(prop, held);
}

static void world(void *context, const sn_host_layer *layer, double time, sn_matrix *matrix) {
    *matrix = sn_eval_world(context, LAYER(layer), time);
}

static void camera(void *context, const sn_host_item *comp, double time, sn_host_camera *out) {
    *out = sn_eval_camera(context, ITEM(comp), time);
}

static double source_time(void *context, const sn_host_layer *layer, double time) {
    return sn_eval_source_time(context, LAYER(layer), time);
}

static sn_rect source_rect(void *context, const sn_host_layer *layer, double time, bool extents) {
    return sn_eval_source_rect(context, LAYER(layer), time, extents);
}

const sn_host sn_scene_host = {.item_named = item_named,
                               .item_info = item_info,
                               .layer_named = layer_named,
                               .layer_at = layer_at,
                               .layer_info = layer_info,
                               .child_named = child_named,
                               .child_at = child_at,
                               .prop_info = prop_info,
                               .marker_count = marker_count,
                               .marker = marker,
                               .value = value,
                               .key = key,
                               .world = world,
                               .camera = camera,
                               .source_time = source_time,
                               .source_rect = source_rect};
