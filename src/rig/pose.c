#include "rig/pose.h"

#include "base/text.h"
#include "rig/limb_parts.h"
#include "rig/recipe.h"
#include "scene/layer.h"
#include "scene/prop.h"
#include "scene/scene.h"

#include <string.h>

#define POSES "poses"

static bool is_listed(const sn_layers *layers, const sn_layer *layer) {
    for (size_t i = 0; layers && i < layers->count; i++)
        if (layers->items[i] == layer)
            return true;
    return !layers;
}

static bool is_knob(const sn_prop *effect) {
    return effect->def->category && strcmp(effect->def->category, "Expression Controls") == 0 &&
           effect->def != &sn_effect_layer &&
           !sn_name_equal(sn_prop_name(effect), SN_LIMB_SOLUTION);
}

static json_t *save_value(sn_eval *eval, const sn_prop *prop, double time) {
    sn_value value = sn_eval_keyed(eval, prop, time);
    int size = sn_def_size(prop->def);
    if ((prop->def->flags & SN_FLAT_IN_2D) && !prop->layer->three_d)
        size = 2;
    return size == 1 ? sn_json_number(value.v[0]) : sn_json_numbers(value.v, (size_t)size);
}

static json_t *save_layer(sn_eval *eval, const sn_layer *layer, double time) {
    static const sn_transform_part parts[] = {SN_POSITION, SN_SCALE,      SN_ROTATION,
                                              SN_ORIENT,   SN_ROTATION_X, SN_ROTATION_Y};
    json_t *saved = json_pack("{s:o}", "layer", sn_layer_reference(layer));
    for (size_t i = 0; i < (layer->three_d ? SN_COUNT(parts) : 3); i++) {
        const sn_prop *prop = sn_layer_transform(layer, parts[i]);
        sn_json_put(&saved, prop->def->name, save_value(eval, prop, time));
    }
    if (layer->draw_order)
        sn_json_put(&saved, layer->draw_order->def->name,
                    save_value(eval, layer->draw_order, time));
    /* Lists, since an object with a knob named "id" would read as a layer. */
    json_t *knobs = json_array();
    for (size_t i = 0; i < layer->effects->children.count; i++) {
        const sn_prop *effect = sn_prop_child(layer->effects, i);
        if (is_knob(effect))
            sn_json_push(&knobs, json_pack("[s, o]", sn_prop_name(effect),
                                           save_value(eval, sn_prop_child(effect, 0), time)));
    }
    if (!knobs || json_array_size(knobs))
        sn_json_put(&saved, "knobs", knobs);
    else
        json_decref(knobs);
    return saved;
}

/* Takes the reference to `pose`. */
static bool store(sn_item *comp, const char *name, json_t *pose, sn_error *err) {
    json_t *old = json_object_get(comp->data, POSES);
    json_t *poses = json_is_object(old) ? sn_json_copy(old) : json_object();
    if (json_is_null(pose))
        json_object_del(poses, name);
    else
        sn_json_put(&poses, name, pose);
    return sn_allocated(poses, err) && sn_item_set_data(comp, POSES, poses, err);
}

bool sn_pose_save(sn_eval *eval, sn_item *comp, const char *name, const sn_layers *layers,
                  double time, sn_error *err) {
    if (!*name)
        return sn_fail(err, SINEW_ERR_ARGUMENT, "a pose's name cannot be empty");
    json_t *pose = json_array();
    for (size_t i = comp->layers.count; i-- > 0;)
        if (is_listed(layers, comp->layers.items[i]))
            sn_json_push(&pose, save_layer(eval, comp->layers.items[i], time));
    return store(comp, name, pose, err);
}

json_t *sn_pose_names(const sn_item *comp) {
    json_t *names = json_array(), *pose;
    const char *name;
    json_object_foreach(json_object_get(comp->data, POSES), name, pose) {
        sn_json_push(&names, json_string(name));
    }
    return names;
}

static json_t *saved_pose(const sn_item *comp, const char *name, sn_error *err) {
    json_t *pose = json_object_get(json_object_get(comp->data, POSES), name);
    if (pose)
        return pose;
    json_t *names = sn_pose_names(comp);
    char *list = names ? sn_json_text(names) : NULL;
    sn_error_set(err, SINEW_ERR_NOT_FOUND,
                 "\"%s\" has no pose \"%s\"; save it first with the action \"save\". It has %s",
                 comp->name, name, json_array_size(names) && list ? list : "none");
    json_decref(names);
    free(list);
    return NULL;
}

bool sn_pose_delete(sn_item *comp, const char *name, sn_error *err) {
    return saved_pose(comp, name, err) && store(comp, name, json_null(), err);
}

/* What no longer exists or fits is passed over. False when memory runs out. */
static bool load_value(sn_pose *pose, sn_prop *prop, const json_t *json) {
    if (!prop || !sn_prop_is_leaf(prop) || sn_def_size(prop->def) == 0 ||
        ((prop->def->flags & SN_ONLY_3D) && !prop->layer->three_d))
        return true;
    sn_pose_entry entry = {prop, prop->value};
    if (json_is_number(json))
        entry.value.v[0] = json_number_value(json);
    else if (!sn_json_to_numbers(json, entry.value.v, 2, 4))
        return true;
    return sn_array_push(pose, entry);
}

static bool load_layer(sn_pose *pose, const sn_layer *layer, json_t *saved) {
    const json_t *knobs = json_object_get(saved, "knobs");
    const char *name;
    json_t *value;
    bool ok = true;
    json_object_foreach(saved, name, value) {
        ok = ok && load_value(pose, sn_prop_find(layer->root, name), value);
    }
    for (size_t i = 0; ok && i < json_array_size(knobs); i++) {
        const json_t *knob = json_array_get(knobs, i);
        name = json_string_value(json_array_get(knob, 0));
        ok = !name || load_value(pose, sn_control_find(layer, name), json_array_get(knob, 1));
    }
    return ok;
}

bool sn_pose_load(const sn_item *comp, const char *name, const sn_layers *layers, sn_pose *pose,
                  sn_error *err) {
    json_t *saved = saved_pose(comp, name, err);
    for (size_t i = 0; i < json_array_size(saved); i++) {
        json_t *entry = json_array_get(saved, i);
        const sn_layer *layer = sn_layer_referred(comp, json_object_get(entry, "layer"));
        if (layer && is_listed(layers, layer) && !load_layer(pose, layer, entry))
            return sn_fail_memory(err);
    }
    return saved != NULL;
}

void sn_pose_keep(sn_pose *pose, const sn_layers *layers) {
    size_t kept = 0;
    for (size_t i = 0; i < pose->count; i++)
        if (is_listed(layers, pose->items[i].prop->layer))
            pose->items[kept++] = pose->items[i];
    pose->count = kept;
}

const sn_value *sn_pose_find(const sn_pose *pose, const sn_prop *prop) {
    for (size_t i = 0; i < pose->count; i++)
        if (pose->items[i].prop == prop)
            return &pose->items[i].value;
    return NULL;
}

bool sn_pose_snaps(const sn_prop *prop) {
    const json_t *data = prop->parent->data;
    return (prop->def->flags & SN_WHOLE) || json_object_get(data, "drawings") ||
           json_object_get(data, "single");
}

static sn_value blend(const sn_prop *prop, sn_value now, const sn_pose *poses,
                      const double *weights, size_t count) {
    sn_value mean = now, heaviest = now;
    double total = 0, most = 0;
    for (size_t i = 0; i < count; i++)
        total += sn_pose_find(&poses[i], prop) ? weights[i] : 0;
    for (size_t i = 0; i < count; i++) {
        const sn_value *value = sn_pose_find(&poses[i], prop);
        double share = weights[i] / (count > 1 ? fmax(1, total) : 1);
        for (int k = 0; value && k < 4; k++) {
            double step = value->v[k] - now.v[k];
            mean.v[k] += share * (prop->def->type == SN_ORIENTATION ? remainder(step, 360) : step);
        }
        if (value && weights[i] > most && weights[i] >= 1 - total) {
            most = weights[i];
            heaviest = *value;
        }
    }
    return sn_pose_snaps(prop) || (most == 1 && total == 1) ? heaviest : mean;
}

static bool has_keys(const sn_prop *prop) {
    const sn_layer *layer = prop->layer;
    bool split = layer->separated && prop == sn_layer_transform(layer, SN_POSITION);
    return (split ? sn_layer_transform(layer, SN_POSITION_X) : prop)->keys.count > 0;
}

/* Keying a pose must also pin what it leaves alone but another pose moves. */
static bool load_all(const sn_item *comp, sn_pose *all, sn_error *err) {
    const char *name;
    json_t *pose;
    json_object_foreach(json_object_get(comp->data, POSES), name, pose) {
        if (!sn_pose_load(comp, name, NULL, all, err))
            return false;
    }
    return true;
}

static bool differs_somewhere(const sn_pose *all, const sn_prop *prop, const sn_value *value) {
    for (size_t i = 0; i < all->count; i++)
        if (all->items[i].prop == prop && !sn_value_equal(&all->items[i].value, value))
            return true;
    return false;
}

static bool in_earlier(const sn_pose *poses, size_t count, const sn_prop *prop) {
    for (size_t i = 0; i < count; i++)
        if (sn_pose_find(&poses[i], prop))
            return true;
    return false;
}

bool sn_pose_apply(sn_eval *eval, const sn_pose *poses, const double *weights, size_t count,
                   double time, bool keyed, size_t *changed, sn_error *err) {
    sn_pose all = {0};
    bool ok = true;
    *changed = 0;
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; ok && k < poses[i].count; k++) {
            sn_prop *prop = poses[i].items[k].prop;
            if (keyed && all.count == 0)
                ok = load_all(prop->layer->comp, &all, err);
            sn_value now = sn_eval_keyed(eval, prop, time);
            sn_value value = blend(prop, now, poses, weights, count);
            bool pinned = keyed && (has_keys(prop) || differs_somewhere(&all, prop, &now));
            if (!ok || in_earlier(poses, i, prop) || (sn_value_equal(&value, &now) && !pinned))
                continue;
            ok = sn_recipe_set(prop, value, time, keyed, sn_pose_snaps(prop) ? SN_HOLD : SN_BEZIER,
                               err);
            ++*changed;
        }
    sn_array_free(&all);
    return ok;
}
