#include "scene/schema.h"

#include <string.h>

#define ENTRY(effect) extern const sn_prop_def effect; /* NOLINT(*-redundant-declaration) */
#include "effects.inc"
#undef ENTRY

static const sn_prop_def *const effects[] = {
#define ENTRY(effect) &(effect),
#include "effects.inc"
#undef ENTRY
    NULL};

const sn_prop_def sn_def_effects = {"Effects", "ADBE Effect Parade", SN_LIST, .children = effects};

const sn_prop_def sn_def_transform = {
    "Transform", "ADBE Transform Group", SN_GROUP,
    SN_CHILDREN(SN_DEF("Anchor Point", "ADBE Anchor Point", SN_POINT, 3, SN_FLAT_IN_2D),
                SN_DEF("Position", "ADBE Position", SN_POINT, 3, SN_FLAT_IN_2D),
                SN_DEF("X Position", "ADBE Position_0", SN_NUMBER),
                SN_DEF("Y Position", "ADBE Position_1", SN_NUMBER),
                SN_DEF("Z Position", "ADBE Position_2", SN_NUMBER, .flags = SN_ONLY_3D),
                SN_DEF("Scale", "ADBE Scale", SN_VECTOR, 3, SN_FLAT_IN_2D, {100, 100, 100}),
                SN_DEF("Orientation", "ADBE Orientation", SN_ORIENTATION, .flags = SN_ONLY_3D),
                SN_DEF("X Rotation", "ADBE Rotate X", SN_NUMBER, .flags = SN_ONLY_3D),
                SN_DEF("Y Rotation", "ADBE Rotate Y", SN_NUMBER, .flags = SN_ONLY_3D),
                SN_DEF("Rotation", "ADBE Rotate Z", SN_NUMBER),
                SN_DEF("Opacity", "ADBE Opacity", SN_NUMBER, SN_RANGE(0, 100), .initial = {100}))};

const sn_prop_def sn_def_mask = {
    "Mask", "ADBE Mask Atom", SN_GROUP, .flags = SN_NUMBERED,
    SN_CHILDREN(
        SN_DEF("Mask Path", "ADBE Mask Shape", SN_PATH),
        SN_DEF("Mask Feather", "ADBE Mask Feather", SN_VECTOR, 2, SN_RANGE(0, 32000)),
        SN_DEF("Mask Opacity", "ADBE Mask Opacity", SN_NUMBER, SN_RANGE(0, 100), .initial = {100}),
        SN_DEF("Mask Expansion", "ADBE Mask Offset", SN_NUMBER, SN_RANGE(-32000, 32000)))};

const sn_prop_def sn_def_masks = {"Masks", "ADBE Mask Parade", SN_LIST, SN_CHILDREN(&sn_def_mask)};

const sn_prop_def sn_def_time_remap = {"Time Remap", "ADBE Time Remapping", SN_NUMBER};

const sn_prop_def sn_def_draw_order = {"Draw Order", "SINEW Draw Order", SN_NUMBER};

const sn_prop_def sn_def_audio = {
    "Audio", "ADBE Audio Group", SN_GROUP,
    SN_CHILDREN(SN_DEF("Audio Levels", "ADBE Audio Levels", SN_VECTOR, 2, SN_RANGE(-192, 24)))};

const sn_prop_def sn_def_camera_options = {
    "Camera Options", "ADBE Camera Options Group", SN_GROUP,
    SN_CHILDREN(
        SN_DEF("Zoom", "ADBE Camera Zoom", SN_NUMBER, SN_RANGE(1e-3, 1e9), .initial = {1}))};

static bool is_camel_case_of(const char *display, const char *name) {
    if (*name != (*display >= 'A' && *display <= 'Z' ? *display + 'a' - 'A' : *display))
        return false;
    for (display++, name++; *display; display++)
        if (*display != ' ' && *display != *name++)
            return false;
    return *name == '\0';
}

bool sn_def_is_named(const sn_prop_def *def, const char *name) {
    enum { LOWER_CASE = 0x20 };
    if ((*name | LOWER_CASE) == (*def->name | LOWER_CASE) &&
        (strcmp(def->name, name) == 0 || is_camel_case_of(def->name, name)))
        return true;
    return *name == *def->match_name && strcmp(def->match_name, name) == 0;
}

const sn_prop_def *sn_def_addable(const sn_prop_def *list, const char *name) {
    for (const sn_prop_def *const *def = list->children; list->type == SN_LIST && *def; def++)
        if (sn_def_is_named(*def, name))
            return *def;
    return NULL;
}
