/* Files into the project, a look inside one, and a project with its files out. */
#include "edit/import.h"
#include "base/file.h"
#include "commands/project.h"
#include "edit/import_collect.h"

#include <string.h>

static bool read_folder(sn_call *call, sn_item **folder) {
    const json_t *json = sn_arg(call->args, "folder");
    *folder = json ? sn_arg_item(call, json) : NULL;
    if (!json || (*folder && (*folder)->kind == SN_FOLDER))
        return true;
    return *folder &&
           sn_fail(call->err, SINEW_ERR_ARGUMENT,
                   "\"%s\" is not a folder; make one with ae_item_action's create_folder",
                   (*folder)->name);
}

static json_t *run_import(sn_call *call) {
    sn_import request = {
        .path = sn_arg_file(call, sn_arg(call->args, "path")),
        .mode = (sn_import_mode)sn_arg_choice(call->args, "importAs", sn_import_mode_names,
                                              SN_IMPORT_FOOTAGE),
        .sequence = sn_json_get_bool(call->args, "sequence", false),
        .frame_rate = sn_json_get_number(call->args, "frameRate", 0),
        .flatten = strcmp(sn_json_get_string(call->args, "groups", ""), "flatten") == 0,
        .scale = sn_json_get_number(call->args, "scale", 0),
        .pixels_per_metre = sn_json_get_number(call->args, "pixelsPerMetre", 0),
        .name = sn_json_get_string(call->args, "name", NULL),
    };
    if (!request.path || !read_folder(call, &request.folder) || !(request.warnings = json_array()))
        return NULL;
    sn_item *item = sn_import_file(call->scene, &request, call->err);
    json_t *result = item ? sn_show_item(item) : NULL;
    if (item && item->clips)
        sn_json_put(&result, "clips", json_deep_copy(item->clips));
    if (item && json_object_get(item->data, "pixelsPerMetre"))
        sn_json_put(&result, "pixelsPerMetre",
                    sn_json_copy(json_object_get(item->data, "pixelsPerMetre")));
    sn_json_put(&result, "warnings", request.warnings);
    return result;
}

const sn_command sn_cmd_ae_import_file = {
    {"ae_import_file",
     "Import a PSD, PSB, OpenRaster, Illustrator or PDF file, a folder of PNGs, a picture, a "
     "sequence, a sound, a glTF model (always as a comp) or a project. For a rig use "
     "\"comp_cropped\"; that comp becomes active. "
     "`warnings` lists what is not drawn.",
     "{\"path\": \"hero.psd\", \"importAs\": \"comp_cropped\", \"name\": \"Character\"}"},
    .run = run_import,
    SN_PARAMS({"path", SN_ARG_FILE, "The file or folder.", SN_REQUIRED},
              {"importAs", SN_ARG_CHOICE,
               "\"footage\" (the default) merges layers. \"comp\" gives each the document's size, "
               "and \"comp_cropped\" its own.",
               .choices = sn_import_mode_names},
              {"groups", SN_ARG_CHOICE,
               "\"flatten\" puts layers in one comp, so that they can be parented across groups.",
               SN_CHOICES("precomps", "flatten")},
              {"scale", SN_ARG_NUMBER,
               "Pixels per point of an Illustrator or PDF file. Default: 1.", .min = 0.001,
               .max = 1000},
              {"pixelsPerMetre", SN_ARG_NUMBER, "The scale of a glTF model. Default: 100.",
               .min = 0.001, .max = 1e6},
              {"sequence", SN_ARG_BOOL, "The file is one of a run of numbered frames."},
              {"frameRate", SN_ARG_NUMBER, "Of a sequence. Default: 30.", .min = 0.01, .max = 999},
              {"name", SN_ARG_STRING, "What to call the item. Default: the file's name."},
              {"folder", SN_ARG_ITEM, "The project folder to put it in."})};

static json_t *show_layers(const sn_art_layers *layers);

static json_t *show_layer(const sn_art_layer *layer) {
    sn_box box = layer->bounds;
    json_t *json =
        json_pack("{s:s, s:s, s:[iiii], s:b, s:o, s:s}", "name", layer->name, "kind", layer->kind,
                  "bounds", box.left, box.top, box.right, box.bottom, "visible", layer->visible,
                  "opacity", sn_json_number(round(layer->opacity * 1000) / 10), "blendingMode",
                  layer->pass_through ? "pass through" : sn_blend_names[layer->blend]);
    if (layer->clipped)
        sn_json_put(&json, "clipped", json_true());
    if (layer->masked)
        sn_json_put(&json, "masked", json_true());
    if (layer->is_group)
        sn_json_put(&json, "layers", show_layers(&layer->children));
    return json;
}

static json_t *show_layers(const sn_art_layers *layers) {
    json_t *list = json_array();
    for (size_t i = layers->count; i-- > 0;)
        sn_json_push(&list, show_layer(layers->items[i]));
    return list;
}

static json_t *run_info(sn_call *call) {
    const char *path = sn_arg_file(call, sn_arg(call->args, "path"));
    sn_artwork *art = path ? sn_artwork_read(path, NULL, call->err) : NULL;
    if (!art)
        return NULL;
    json_t *result = json_pack("{s:o, s:s, s:i, s:i, s:o, s:[]}", "file", sn_json_string(path),
                               "format", art->format, "width", art->width, "height", art->height,
                               "layers", show_layers(&art->layers), "warnings");
    if (!sn_add_art_warnings(json_object_get(result, "warnings"), art, call->err)) {
        json_decref(result);
        result = NULL;
    }
    sn_artwork_free(art);
    return result;
}

const sn_command sn_cmd_rig_info = {
    {"rig_info",
     "Read an artwork file without importing it: its size, its layer tree from the top down with "
     "bounds as [left, top, right, bottom], and what would not be drawn.",
     "{\"path\": \"hero.psd\"}", .read_only = true},
    .run = run_info,
    SN_PARAMS({"path", SN_ARG_FILE, "The file, or a folder of PNGs.", SN_REQUIRED})};

static json_t *run_collect(sn_call *call) {
    const char *folder = sn_arg_file(call, sn_arg(call->args, "folder"));
    const char *own = call->project->path;
    const char *path = folder ? sn_arena_format(call->arena, "%s/%s", folder,
                                                own ? sn_file_name(own) : "project.sinew")
                              : NULL;
    if (!path)
        return NULL;
    if (own && strcmp(own, path) == 0)
        return sn_refuse(call, "the project itself is in %s; collect it into another folder",
                         folder);
    json_t *result =
        json_pack("{s:o, s:[], s:[]}", "project", sn_json_string(path), "files", "missing");
    if (result && sn_collect_project(call->scene, path, json_object_get(result, "files"),
                                     json_object_get(result, "missing"), call->err))
        return result;
    json_decref(result);
    return NULL;
}

const sn_command sn_cmd_rig_collect = {
    {"rig_collect",
     "Copy the project and every file behind it into one folder that can be moved or shared. The "
     "open project stays as it is.",
     "{\"folder\": \"portable\"}"},
    .run = run_collect,
    .flags = SN_NOT_IN_BATCH,
    SN_PARAMS({"folder", SN_ARG_FILE, "Where to put the copy. It is made if it is missing.",
               SN_REQUIRED})};
