/* What is not keyable: data, markers and clips. */
#include "base/text.h"
#include "export/script/writer.h"
#include "scene/clips.h"
#include "scene/layer.h"
#include "scene/prop.h"
#include "scene/scene.h"

#include <string.h>

/* A copy in which layers are named, since their ids will differ. */
static json_t *portable(sn_scribe *s, const sn_item *comp, json_t *json) {
    const json_t *id = json_object_size(json) == 1 ? json_object_get(json, "id") : NULL;
    if (json_is_integer(id)) {
        const sn_layer *layer = sn_layer_with_id(comp, json_number_value(id));
        const sn_layer *twin = layer ? SN_TWIN(s, layer) : NULL;
        return twin ? json_pack("{s:o}", "$layer", sn_scribe_layer(twin))
                    : json_pack("{s:i}", "id", 0);
    }
    json_t *copy = json_is_array(json)    ? json_array()
                   : json_is_object(json) ? json_object()
                                          : json_incref(json);
    const char *key;
    json_t *member;
    json_object_foreach(json, key, member) sn_json_put(&copy, key, portable(s, comp, member));
    for (size_t i = 0; i < json_array_size(json); i++)
        sn_json_push(&copy, portable(s, comp, json_array_get(json, i)));
    return copy;
}

/* The "set" argument of rig_data; NULL if nothing differs. */
static json_t *changes(sn_scribe *s, const sn_item *comp, json_t *wanted, json_t *present) {
    json_t *set = json_object(), *member;
    const char *key;
    json_object_foreach(present, key, member) {
        if (!json_object_get(wanted, key))
            sn_json_put(&set, key, json_null());
    }
    json_object_foreach(wanted, key, member) {
        if (!json_equal(member, json_object_get(present, key)))
            sn_json_put(&set, key, portable(s, comp, member));
    }
    if (sn_scribe_allocated(s, set) && json_object_size(set) > 0)
        return set;
    json_decref(set);
    return NULL;
}

static void write_data(sn_scribe *s, json_t *args, const char *drawn_feature) {
    if (drawn_feature)
        sn_scribe_sinew_only(s, drawn_feature);
    (drawn_feature ? sn_scribe_call : sn_scribe_aside)(s, "rig_data", args);
}

static void set_mask_fields(sn_scribe *s, const sn_prop *mask, const sn_prop *twin) {
    json_t *spec = json_pack("{s:I}", "mask", (json_int_t)sn_prop_place(twin) + 1);
    for (const char *const *name = (const char *[]){"mode", "inverted", "locked", "color", NULL};
         *name; name++)
        if (json_object_get(mask->data, *name))
            sn_json_put(&spec, *name, json_incref(json_object_get(mask->data, *name)));
    sn_scribe_call(
        s, "ae_masks",
        sn_scribe_on_layer(twin->layer, json_pack("{s:s, s:o}", "action", "update", "mask", spec)));
}

void sn_scribe_prop_data(sn_scribe *s, const sn_prop *prop, const sn_prop *twin) {
    if (!prop->data)
        return;
    if (prop->def == &sn_def_mask)
        set_mask_fields(s, prop, twin);
    json_t *set = changes(s, prop->layer->comp, prop->data, twin->data);
    bool is_control =
        prop->def->category && strcmp(prop->def->category, sn_effect_slider.category) == 0;
    bool is_note = sn_prop_is_leaf(prop) || (is_control && !json_object_get(prop->data, "morph"));
    if (set)
        write_data(s, sn_scribe_on_prop(twin, json_pack("{s:o}", "set", set)),
                   is_note ? NULL : prop->def->name);
}

static bool may_be_random(const sn_layer *layer) {
    for (const sn_prop *p = layer->root; p; p = sn_prop_next(p, layer->root))
        if (p->expression && (strstr(p->expression, "iggle") || strstr(p->expression, "andom")))
            return true;
    return false;
}

void sn_scribe_layer_data(sn_scribe *s, const sn_layer *layer) {
    const sn_layer *twin = SN_TWIN(s, layer);
    json_t *wanted = layer->data ? sn_json_copy(layer->data) : json_object();
    /* Random numbers follow the layer's id. */
    double offset = sn_json_get_number(wanted, "seedOffset", 0) + layer->id - twin->id;
    json_object_del(wanted, "seedOffset");
    if (offset != 0 && may_be_random(layer))
        sn_json_put(&wanted, "seedOffset", sn_json_number(offset));
    json_t *set = changes(s, layer->comp, sn_scribe_allocated(s, wanted), twin->data);
    bool meshed = json_object_get(set, "mesh") || json_object_get(set, "meshSettings");
    if (set)
        write_data(s, sn_scribe_on_layer(twin, json_pack("{s:o}", "set", set)),
                   meshed ? "meshes" : NULL);
    json_decref(wanted);
}

void sn_scribe_comp_data(sn_scribe *s, const sn_item *comp) {
    const sn_item *twin = SN_TWIN(s, comp);
    json_t *set = changes(s, comp, comp->data, twin->data);
    if (set)
        write_data(s, json_pack("{s:s, s:o}", "comp", twin->name, "set", set), NULL);
    for (size_t i = 0; i < sn_clip_count(comp); i++) {
        sn_clip clip = sn_clip_at(comp, i);
        sn_scribe_aside(s, "rig_clip",
                        json_pack("{s:s, s:s, s:f, s:f, s:b}", "comp", twin->name, "name",
                                  clip.name, "start", clip.start, "duration", clip.duration, "loop",
                                  clip.loop));
    }
}

void sn_scribe_markers(sn_scribe *s, const sn_item *comp, const sn_layer *layer) {
    const sn_markers *markers = sn_markers_of(comp, layer);
    if (markers->count == 0)
        return;
    json_t *list = json_array();
    for (size_t i = 0; i < markers->count; i++) {
        const sn_marker *marker = &markers->items[i];
        json_t *json = sn_json_copy(marker->fields);
        sn_json_put(&json, "time", sn_json_number(marker->time));
        if (marker->duration != 0)
            sn_json_put(&json, "duration", sn_json_number(marker->duration));
        sn_json_push(&list, json);
    }
    sn_scribe_call(s, "ae_markers",
                   json_pack("{s:s, s:o*, s:s, s:o}", "comp", SN_TWIN(s, comp)->name, "layer",
                             layer ? sn_scribe_layer(SN_TWIN(s, layer)) : NULL, "action", "add",
                             "markers", list));
}
