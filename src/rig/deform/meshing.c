#include "rig/deform/meshing.h"

#include "eval/model.h"
#include "scene/effects/deformers.h"
#include "scene/layer.h"
#include "scene/media.h"

sn_prop *sn_find_effect(const sn_layer *layer, const sn_prop_def *effect) {
    for (size_t i = 0; layer->effects && i < layer->effects->children.count; i++)
        if (sn_prop_child(layer->effects, i)->def == effect)
            return sn_prop_child(layer->effects, i);
    return NULL;
}

const sn_geometry *sn_require_geometry(sn_eval *eval, const sn_layer *layer, sn_error *err) {
    const sn_geometry *geometry =
        sn_eval_rest_geometry(eval, layer, layer->comp->playhead, &(uint64_t){0});
    if (!sn_eval_ok(eval, err))
        return NULL;
    if (geometry && geometry->triangle_count && layer->effects)
        return geometry;
    const char *problem = layer->source ? sn_item_problem(layer->source) : NULL;
    if (!layer->source && !layer->contents)
        sn_fail(err, SINEW_ERR_ARGUMENT,
                "\"%s\" is a %s layer, with nothing to deform; choose an image, solid, shape, "
                "precomp or mesh",
                layer->name, sn_layer_kind_names[layer->kind]);
    else
        sn_fail(err, SINEW_ERR_ARGUMENT, "\"%s\" is empty, so no mesh can be made for it: %s",
                layer->name, problem ? problem : "choose a layer with visible pixels");
    return NULL;
}

bool sn_forget_weights(sn_prop *skin, sn_error *err) {
    return sn_prop_set_data(skin, "joints", json_null(), err) &&
           sn_prop_set_data(skin, "weights", json_null(), err);
}

static bool set_member(sn_layer *layer, const char *object, const char *key, json_t *value,
                       sn_error *err) {
    json_t *old = json_object_get(layer->data, object);
    json_t *changed = json_is_object(old) ? sn_json_copy(old) : json_object();
    sn_json_put(&changed, key, value);
    return sn_layer_set_data(layer, object, changed, err);
}

bool sn_set_mesh_member(sn_layer *layer, const char *key, json_t *value, sn_error *err) {
    return set_member(layer, "mesh", key, value, err);
}

static bool set_setting(sn_layer *layer, size_t part, const char *key, double value,
                        sn_error *err) {
    sn_prop *puppet = sn_find_effect(layer, &sn_effect_puppet);
    if (isnan(value))
        return true;
    return puppet ? sn_prop_set_value(sn_puppet_part(puppet, part), SN_VALUE(value), err)
                  : set_member(layer, "meshSettings", key, sn_json_number(value), err);
}

bool sn_set_mesh_settings(sn_layer *layer, double triangles, double expansion, sn_error *err) {
    if ((!isnan(triangles) || !isnan(expansion)) &&
        (sn_layer_stored_mesh(layer) || sn_layer_is_model(layer)))
        return sn_fail(err, SINEW_ERR_ARGUMENT,
                       "the mesh of \"%s\" is not made from its alpha, so those settings would do "
                       "nothing; rig_mesh with \"reset\": true drops a mesh set by hand",
                       layer->name);
    return set_setting(layer, SN_PUPPET_TRIANGLES, "triangles", triangles, err) &&
           set_setting(layer, SN_PUPPET_EXPANSION, "expansion", expansion, err);
}

bool sn_freeze_mesh(sn_eval *eval, sn_layer *layer, sn_error *err) {
    const sn_geometry *geometry = sn_require_geometry(eval, layer, err);
    if (!geometry || geometry->parts || sn_layer_stored_mesh(layer))
        return geometry;
    json_t *vertices = json_array(), *triangles = json_array();
    for (size_t v = 0; v < geometry->vertex_count; v++) {
        sn_json_push(&vertices, sn_json_number(geometry->positions[v].x));
        sn_json_push(&vertices, sn_json_number(geometry->positions[v].y));
        sn_json_push(&vertices, json_integer(0));
    }
    for (size_t i = 0; i < 3 * geometry->triangle_count; i++)
        sn_json_push(&triangles, json_integer(geometry->indices[i]));
    return sn_layer_set_data(layer, "mesh",
                             json_pack("{s:o, s:o, s:b, s:b}", "vertices", vertices, "triangles",
                                       triangles, "showColors", false, "flat", true),
                             err);
}
