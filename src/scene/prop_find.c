/* Naming and finding properties. */
#include "base/text.h"
#include "scene/layer.h"
#include "scene/media.h"
#include "scene/prop.h"

#include <stdio.h>
#include <string.h>

static bool is_transform(const sn_prop *prop, sn_transform_part part) {
    return prop == sn_layer_transform(prop->layer, part);
}

const char *sn_prop_name(const sn_prop *prop) {
    if (prop->name)
        return prop->name;
    if (prop->layer->three_d && is_transform(prop, SN_ROTATION))
        return "Z Rotation";
    if (prop->layer->camera && is_transform(prop, SN_ANCHOR))
        return "Point of Interest";
    return prop->def->name;
}

size_t sn_prop_place(const sn_prop *prop) {
    size_t place = prop->parent ? prop->parent->children.count - 1 : 0;
    while (place > 0 && prop->parent->children.items[place] != prop)
        place--;
    return place;
}

const char *sn_prop_why_absent(const sn_prop *prop) {
    const sn_layer *layer = prop->layer;
    if ((prop->def->flags & SN_ONLY_3D) && !layer->three_d)
        return "it needs a 3D layer; set threeDLayer with ae_set_layer_props";
    if (prop == layer->time_remap && !layer->remapped)
        return "it is off; set timeRemapEnabled with ae_set_layer_props";
    if (prop == layer->audio && layer->source->kind != SN_COMP && !sn_item_sound(layer->source))
        return "the layer has no sound";
    if (prop->parent != layer->transform)
        return NULL;
    size_t part = sn_prop_place(prop);
    if (part >= SN_POSITION_X && part <= SN_POSITION_Z && !layer->separated)
        return "Position is not separated; set separateDimensions with ae_set_layer_props";
    if (layer->camera && (part == SN_SCALE || part == SN_OPACITY))
        return "a camera has none";
    return NULL;
}

/* Other names that After Effects answers to. */
static const char *usual_name(const char *name) {
    static const char *const aliases[][2] = {{"Z Rotation", "Rotation"},
                                             {"zRotation", "Rotation"},
                                             {"rotationZ", "Rotation"},
                                             {"rotationX", "X Rotation"},
                                             {"rotationY", "Y Rotation"},
                                             {"Point of Interest", "Anchor Point"},
                                             {"pointOfInterest", "Anchor Point"},
                                             {"Mask Shape", "Mask Path"},
                                             {"maskShape", "Mask Path"},
                                             {"cameraOption", "Camera Options"},
                                             {"effect", "Effects"},
                                             {"mask", "Masks"},
                                             {"content", "Contents"}};
    for (size_t i = 0; i < SN_COUNT(aliases); i++)
        if (strcmp(aliases[i][0], name) == 0)
            return aliases[i][1];
    return NULL;
}

static sn_prop *find_child(const sn_prop *group, const char *name) {
    const sn_props *children = &group->children;
    bool named = group->def->type == SN_LIST;
    for (size_t i = 0; i < children->count; i++) {
        sn_prop *child = children->items[i];
        if (named ? sn_name_equal(child->name, name) : sn_def_is_named(child->def, name))
            return child;
    }
    for (size_t i = 0; i < children->count; i++) {
        sn_prop *child = children->items[i], *found;
        if (named && strcmp(child->def->match_name, name) == 0)
            return child;
        bool see_through = (child->def->flags & (SN_HIDDEN | SN_SKIPPABLE)) ||
                           child == group->layer->transform || child == group->layer->audio ||
                           child == group->layer->camera;
        if (see_through && (found = find_child(child, name)))
            return found;
    }
    return NULL;
}

sn_prop *sn_prop_find(const sn_prop *group, const char *name) {
    /* What running expressions look up most, found without a visit to each child. */
    for (size_t i = 0; group == group->layer->root && sn_def_transform.children[i]; i++)
        if (sn_def_is_named(sn_def_transform.children[i], name))
            return sn_prop_child(group->layer->transform, i);
    sn_prop *found = find_child(group, name);
    const char *usual = found || group->def->type == SN_LIST ? NULL : usual_name(name);
    return usual ? find_child(group, usual) : found;
}

sn_prop *sn_prop_next(const sn_prop *prop, const sn_prop *top) {
    if (prop->children.count > 0)
        return prop->children.items[0];
    for (; prop != top; prop = prop->parent) {
        size_t next = sn_prop_place(prop) + 1;
        if (next < prop->parent->children.count)
            return prop->parent->children.items[next];
    }
    return NULL;
}

json_t *sn_prop_path(const sn_prop *prop) {
    json_t *path = json_array();
    for (; path && prop->parent; prop = prop->parent)
        if (json_array_insert_new(path, 0, json_string(sn_prop_name(prop))) != 0) {
            json_decref(path);
            path = NULL;
        }
    return path;
}

const char *sn_prop_describe(const sn_prop *prop, char text[SN_PLACE_BYTES]) {
    if (prop->parent) {
        size_t used = strlen(sn_prop_describe(prop->parent, text));
        snprintf(text + used, SN_PLACE_BYTES - used, " › %s", sn_prop_name(prop));
    } else {
        snprintf(text, SN_PLACE_BYTES, "%s", prop->layer->name);
    }
    sn_text_repair(text);
    return text;
}
