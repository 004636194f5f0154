/* Settings that recipes and imports keep, and that no other command reaches. */
#include "commands/command.h"
#include "scene/layer.h"
#include "scene/prop.h"
#include "scene/scene.h"

/* A copy with each {"$layer": NAME} as the {"id": N} that is stored. */
static json_t *resolved(sn_call *call, json_t *json) {
    const json_t *named = json_object_size(json) == 1 ? json_object_get(json, "$layer") : NULL;
    if (named) {
        const sn_layer *layer = sn_arg_layer(call, named);
        return layer ? json_pack("{s:I}", "id", (json_int_t)layer->id) : NULL;
    }
    json_t *copy = json_is_array(json)    ? json_array()
                   : json_is_object(json) ? json_object()
                                          : sn_json_copy(json);
    const char *key;
    json_t *member;
    json_object_foreach(json, key, member) sn_json_put(&copy, key, resolved(call, member));
    for (size_t i = 0; copy && i < json_array_size(json); i++)
        sn_json_push(&copy, resolved(call, json_array_get(json, i)));
    return copy;
}

static json_t *run_data(sn_call *call) {
    const json_t *named = sn_arg(call->args, "layer"), *path = sn_arg(call->args, "path");
    sn_layer *layer = named || path ? sn_arg_layer(call, named) : NULL;
    sn_prop *prop = layer && json_array_size(path) ? sn_arg_prop(call, layer, path) : NULL;
    if (((named || path) && !layer) || (json_array_size(path) && !prop))
        return NULL;
    const char *key;
    json_t *member;
    json_object_foreach((json_t *)sn_arg(call->args, "set"), key, member) {
        json_t *value = resolved(call, member);
        if (!value || !(prop    ? sn_prop_set_data(prop, key, value, call->err)
                        : layer ? sn_layer_set_data(layer, key, value, call->err)
                                : sn_item_set_data(call->comp, key, value, call->err)))
            return NULL;
    }
    const json_t *data = prop ? prop->data : layer ? layer->data : call->comp->data;
    return json_pack("{s:o}", "data", data ? json_deep_copy(data) : json_object());
}

const sn_command sn_cmd_rig_data = {
    {"rig_data",
     "Read or set the data saved with a comp, layer or property: the notes of recipes, meshes, "
     "bindings or your own. It is not checked, so prefer the tool that wrote it.",
     "{\"layer\": \"Hand\", \"set\": {\"holds\": {\"$layer\": \"Torso\"}}}"},
    .run = run_data,
    SN_PARAMS(SN_COMP_PARAM, {"layer", SN_ARG_LAYER, "Default: the comp's own data."},
              {"path", SN_ARG_PATH, "A property of the layer."},
              {"set", SN_ARG_OBJECT,
               "Members to replace; null removes one. {\"$layer\": name or index} refers to a "
               "layer."})};

static json_t *run_origin(sn_call *call) {
    sn_item *item = sn_arg_item(call, sn_arg(call->args, "item"));
    if (!item)
        return NULL;
    if (!item->media)
        return sn_refuse(call, "\"%s\" was not imported; give footage, or a comp of artwork",
                         item->name);
    sn_vec3 to = sn_arg_point(call->args, "origin", (sn_vec3){item->origin_x, item->origin_y});
    if (fmax(fabs(to.x), fabs(to.y)) > 1e6 || to.x != floor(to.x) || to.y != floor(to.y))
        return sn_refuse(call, "\"origin\" takes whole pixels, up to a million either way");
    int x = (int)to.x, y = (int)to.y;
    /* The box of footage is around its art, and moves with it. A comp's stays. */
    bool ok = (item->kind == SN_COMP ||
               (sn_item_set(item, left, item->left + item->origin_x - x, call->err) &&
                sn_item_set(item, top, item->top + item->origin_y - y, call->err))) &&
              sn_item_set(item, origin_x, x, call->err) &&
              sn_item_set(item, origin_y, y, call->err);
    return ok ? json_pack("{s:s, s:[ii]}", "item", item->name, "origin", x, y) : NULL;
}

const sn_command sn_cmd_rig_origin = {
    {"rig_origin",
     "Read or set which point of its document is 0, 0 in footage or an imported comp. Exported "
     "scripts use it for artwork that was repainted to other bounds.",
     "{\"item\": \"Head/hero.psd\", \"origin\": [0, 0]}"},
    .run = run_origin,
    SN_PARAMS({"item", SN_ARG_ITEM, "Name or id.", SN_REQUIRED},
              {"origin", SN_ARG_POINT, "In the document's pixels."})};
