/* Making comps and changing their settings. */
#include "commands/ae/items.h"
#include "edit/edit.h"
#include "scene/attributes.h"
#include "scene/copy.h"
#include "scene/keys.h"
#include "scene/layer.h"
#include "scene/scene.h"
#include "scene/values.h"

#include <string.h>

#define IS(word) (strcmp(name, word) == 0)

static bool open_if_asked(sn_call *call, sn_item *comp) {
    return !sn_json_get_bool(call->args, "open", false) || sn_scene_activate(comp, true, call->err);
}

static bool set_background(sn_item *comp, const json_t *json, sn_error *err) {
    double color[4];
    if (!sn_color_parse(json, color, err))
        return false;
    color[3] = 1;
    return sn_item_set_bytes(comp, comp->color, color, sizeof color, err);
}

static json_t *run_create_comp(sn_call *call) {
    const json_t *args = call->args;
    double rate = sn_json_get_number(args, "frameRate", 30), duration = 10;
    if (!sn_comp_check_timing(rate, duration, call->err) ||
        (sn_arg(args, "duration") &&
         !sn_parse_time(sn_arg(args, "duration"), rate, &duration, call->err)))
        return NULL;
    sn_item *comp = sn_comp_add(call->scene, sn_json_get_string(args, "name", ""),
                                sn_arg_int(args, "width", 1920), sn_arg_int(args, "height", 1080),
                                rate, duration, call->err);
    bool ok =
        comp &&
        sn_item_set(comp, pixel_aspect, sn_json_get_number(args, "pixelAspect", 1), call->err) &&
        (!sn_arg(args, "bgColor") || set_background(comp, sn_arg(args, "bgColor"), call->err)) &&
        sn_move_to_folder(call, comp, sn_arg(args, "folder")) && open_if_asked(call, comp);
    return ok ? sn_show_item(comp) : NULL;
}

const sn_command sn_cmd_ae_create_comp = {
    {"ae_create_comp", "Make an empty comp.",
     "{\"name\": \"Mouth Poses\", \"width\": 200, \"height\": 120, \"duration\": \"7f\"}"},
    .run = run_create_comp,
    SN_PARAMS(
        {"name", SN_ARG_STRING, "What to call it.", SN_REQUIRED},
        {"width", SN_ARG_INTEGER, "Default 1920."}, {"height", SN_ARG_INTEGER, "Default 1080."},
        {"frameRate", SN_ARG_NUMBER, "Default 30."}, {"duration", SN_ARG_TIME, "Default 10 s."},
        {"pixelAspect", SN_ARG_NUMBER,
         "Acts on motion paths and the camera; pixels are drawn square.", .min = 0.01, .max = 100},
        {"bgColor", SN_ARG_COLOR, "Behind video that has no alpha."}, {"folder", SN_ARG_ITEM},
        {"open", SN_ARG_BOOL, "Makes it the active comp."})};

static json_t *show_setting(const sn_item *comp, const char *name) {
    const sn_attribute *attribute = sn_attribute_named(sn_item_attributes, name);
    return attribute                ? sn_attribute_json(attribute, comp)
           : IS("name")             ? json_string(comp->name)
           : IS("bgColor")          ? sn_json_numbers(comp->color, 3)
           : IS("time")             ? sn_json_number(comp->playhead)
           : IS("resolutionFactor") ? json_pack("[i, i]", 1, 1)
                                    : json_false();
}

static json_t *show_settings(const sn_item *comp, const json_t *settings) {
    json_t *shown = json_object(), *value;
    const char *name;
    json_object_foreach((json_t *)settings, name, value)
        sn_json_put(&shown, name, show_setting(comp, name));
    return shown;
}

/* A work area that reached the comp's end goes on doing so. */
static bool set_duration(sn_item *comp, double duration, sn_error *err) {
    bool to_the_end = comp->work_start + comp->work_duration > comp->duration - SN_TIME_EPSILON;
    double start = comp->work_start < duration ? comp->work_start : 0;
    double length = to_the_end ? duration - start : fmin(comp->work_duration, duration - start);
    return sn_item_set(comp, duration, duration, err) &&
           sn_item_set(comp, work_start, start, err) &&
           sn_item_set(comp, work_duration, length, err) &&
           sn_comp_set_playhead(comp, comp->playhead, err);
}

static bool set_work_area(sn_item *comp, double start, double length, sn_error *err) {
    if (start < 0 || length <= 0 || start + length > comp->duration + 1e-4)
        return sn_fail(
            err, SINEW_ERR_ARGUMENT,
            "a work area from %g s to %g s does not fit in \"%s\", which lasts %g s; set "
            "\"duration\" first",
            start, start + length, comp->name, comp->duration);
    return sn_item_set(comp, work_start, start, err) &&
           sn_item_set(comp, work_duration, fmin(length, comp->duration - start), err);
}

static bool set_time_setting(sn_item *comp, const json_t *settings, const char *name, double time,
                             sn_error *err) {
    if (IS("time"))
        return sn_comp_set_playhead(comp, time, err);
    if (IS("duration"))
        return sn_comp_check_timing(comp->frame_rate, time, err) && set_duration(comp, time, err);
    if (IS("workAreaStart"))
        return set_work_area(comp, time, fmin(comp->work_duration, comp->duration - time), err);
    if (IS("workAreaDuration")) {
        double start;
        if (!sn_parse_time(sn_arg(settings, "workAreaStart"), comp->frame_rate, &start, NULL))
            start = comp->work_start;
        return set_work_area(comp, start, time, err);
    }
    return sn_item_set(comp, display_start, time, err);
}

static bool set_setting(sn_call *call, const json_t *settings, const char *name,
                        const json_t *json) {
    sn_item *comp = call->comp;
    const sn_attribute *attribute = sn_attribute_named(sn_item_attributes, name);
    double value, factors[2] = {json_number_value(json), json_number_value(json)};
    if (IS("name"))
        return sn_rename_item(call->eval, comp, json_string_value(json), call->err);
    if (IS("bgColor"))
        return set_background(comp, json, call->err);
    if (IS("resolutionFactor")) {
        sn_json_to_numbers(json, factors, 2, 2);
        return (factors[0] == 1 && factors[1] == 1) ||
               sn_fail(call->err, SINEW_ERR_UNSUPPORTED,
                       "a lower resolutionFactor is not supported; use \"downscale\" or \"scale\" "
                       "when rendering");
    }
    if (IS("time") || (attribute && attribute->type == SN_ATTRIBUTE_TIME))
        return set_time_setting(comp, settings, name, sn_arg_time(call, settings, name, 0),
                                call->err);
    return !attribute || (sn_attribute_parse(attribute, json, &value, call->err) &&
                          sn_item_set_attribute(comp, attribute, value, call->err) &&
                          sn_comp_check_size(comp->width, comp->height, call->err) &&
                          sn_comp_check_timing(comp->frame_rate, comp->duration, call->err));
}

static json_t *run_set_comp_settings(sn_call *call) {
    const json_t *settings = sn_arg(call->args, "settings");
    json_t *before = show_settings(call->comp, settings), *value;
    const char *name;
    json_object_foreach((json_t *)settings, name, value) {
        if (!json_is_null(value) && !set_setting(call, settings, name, value))
            return sn_result_if(false, before);
    }
    return json_pack("{s:s, s:o, s:o}", "comp", call->comp->name, "before", before, "after",
                     show_settings(call->comp, settings));
}

const sn_command sn_cmd_ae_set_comp_settings = {
    {"ae_set_comp_settings", "Change a comp's size, rate, length, work area or motion blur.",
     "{\"settings\": {\"workAreaStart\": 0, \"workAreaDuration\": \"32f\"}}"},
    .run = run_set_comp_settings,
    SN_PARAMS(SN_COMP_PARAM,
              {"settings", SN_ARG_OBJECT, "Applied in order.", SN_REQUIRED,
               SN_FIELDS({"name", SN_ARG_STRING}, {"width", SN_ARG_INTEGER},
                         {"height", SN_ARG_INTEGER}, {"frameRate", SN_ARG_NUMBER},
                         {"bgColor", SN_ARG_COLOR}, {"duration", SN_ARG_TIME},
                         {"workAreaStart", SN_ARG_TIME}, {"workAreaDuration", SN_ARG_TIME},
                         {"displayStartTime", SN_ARG_TIME}, {"time", SN_ARG_TIME, "The playhead."},
                         {"pixelAspect", SN_ARG_NUMBER}, {"motionBlur", SN_ARG_BOOL},
                         {"shutterAngle", SN_ARG_NUMBER}, {"shutterPhase", SN_ARG_NUMBER},
                         {"hideShyLayers", SN_ARG_BOOL}, {"preserveNestedFrameRate", SN_ARG_BOOL},
                         {"resolutionFactor", SN_ARG_ANY, "Only 1."},
                         {"frameBlending", SN_ARG_BOOL, "use motionBlur", SN_UNSUPPORTED},
                         {"draft3d", SN_ARG_BOOL, "there is one quality", SN_UNSUPPORTED},
                         {"renderer", SN_ARG_ANY, "there is one renderer", SN_UNSUPPORTED})})};

static bool recenter(sn_item *comp, sn_vec3 step, sn_error *err) {
    for (size_t i = 0; i < comp->layers.count; i++) {
        sn_layer *layer = comp->layers.items[i];
        sn_matrix shift = sn_matrix_from_affine(sn_affine_translation(step.x, step.y));
        if (!layer->parent &&
            !(sn_offset_position(layer, step, err) &&
              (!layer->camera ||
               sn_prop_transform_values(sn_layer_transform(layer, SN_ANCHOR), &shift, err))))
            return false;
    }
    return true;
}

static json_t *run_duplicate_comp(sn_call *call) {
    const sn_item *comp = call->comp;
    int width = sn_arg_int(call->args, "width", comp->width);
    int height = sn_arg_int(call->args, "height", comp->height);
    const char *name = sn_json_get_string(call->args, "name", NULL);
    for (int n = 2; !name || (!sn_arg(call->args, "name") && sn_item_named(call->scene, name)); n++)
        if (!(name = sn_arena_format(call->arena, "%s %d", comp->name, n)))
            return NULL;
    if (!sn_comp_check_size(width, height, call->err))
        return NULL;
    sn_item *copy = sn_comp_copy(comp, name, call->err);
    sn_vec3 step = {(width - comp->width) / 2.0, (height - comp->height) / 2.0, 0};
    bool ok =
        copy && sn_item_set(copy, width, width, call->err) &&
        sn_item_set(copy, height, height, call->err) &&
        (!sn_json_get_bool(call->args, "recenter", true) || recenter(copy, step, call->err)) &&
        open_if_asked(call, copy);
    return ok ? sn_show_item(copy) : NULL;
}

const sn_command sn_cmd_ae_duplicate_comp = {
    {"ae_duplicate_comp", "Copy a comp with its layers, optionally at another size.",
     "{\"name\": \"Square\", \"width\": 240}"},
    .run = run_duplicate_comp,
    SN_PARAMS(SN_COMP_PARAM, {"name", SN_ARG_STRING}, {"width", SN_ARG_INTEGER},
              {"height", SN_ARG_INTEGER},
              {"recenter", SN_ARG_BOOL, "Keeps the content in the middle. Default true."},
              {"open", SN_ARG_BOOL, "Makes it the active comp."})};
