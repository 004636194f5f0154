/* The hierarchy: Root, the anchors, the parents and the filled joints. */
#include "rig/auto.h"

#include "edit/edit.h"
#include "rig/pose.h"
#include "scene/layer.h"
#include "scene/prop.h"

#include <stdarg.h>
#include <stdio.h>

bool sn_auto_warn(sn_auto_rig *rig, const char *format, ...) {
    char text[512];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    sn_json_push(&rig->warnings, sn_json_string(text));
    return sn_allocated(rig->warnings, rig->err);
}

sn_vec2 sn_auto_into_layer(sn_auto_rig *rig, const sn_layer *layer, sn_vec2 point) {
    const sn_matrix world = sn_eval_world(rig->eval, layer, rig->comp->playhead);
    sn_affine inverse;
    return sn_affine_invert(sn_matrix_to_affine(&world), &inverse) ? sn_affine_point(inverse, point)
                                                                   : point;
}

sn_layer *sn_auto_add_null(sn_auto_rig *rig, const char *name, sn_vec2 at, sn_layer *parent) {
    char *unused = sn_layer_unused_name(rig->comp, name, rig->err);
    sn_layer *null = unused ? sn_layer_add(rig->comp, SN_LAYER_NULL, unused, rig->err) : NULL;
    free(unused);
    return null &&
                   sn_prop_set_value(sn_layer_transform(null, SN_ANCHOR), SN_VALUE(0, 0),
                                     rig->err) &&
                   sn_prop_set_value(sn_layer_transform(null, SN_POSITION), SN_VALUE(at.x, at.y),
                                     rig->err) &&
                   sn_set_parent(rig->eval, null, parent, rig->err)
               ? null
               : NULL;
}

/* Hundredths of a pixel are past what the outlines can tell, and keep the project file tidy. */
static sn_vec2 rounded(sn_vec2 p) {
    return (sn_vec2){round(p.x * 100) / 100, round(p.y * 100) / 100};
}

static void round_points(sn_anatomy *a) {
    a->pelvis = rounded(a->pelvis);
    for (size_t i = 0; i < a->part_count; i++)
        a->parts[i].joint = rounded(a->parts[i].joint);
    for (sn_anatomy_limb *limb = a->limbs; limb < a->limbs + a->limb_count; limb++) {
        sn_vec2 *points[] = {&limb->root, &limb->middle, &limb->wrist,
                             &limb->tip,  &limb->heel,   &limb->toe};
        for (size_t i = 0; i < SN_COUNT(points); i++)
            *points[i] = rounded(*points[i]);
    }
}

/* Backgrounds, markers and empty layers are left as they are. */
static bool takes_part(const sn_auto_rig *rig, size_t index) {
    const sn_part *part = &rig->anatomy->parts[index];
    return part->role < SN_ROLE_BACKGROUND || part->parent >= 0;
}

/* Legs hang from the pelvis, so that the torso can lean without carrying them along. */
static sn_layer *parent_for(const sn_auto_rig *rig, int index) {
    const sn_anatomy *a = rig->anatomy;
    const sn_part *part = &a->parts[index];
    const bool leg = part->role >= SN_ROLE_LEG && part->role <= SN_ROLE_FOOT;
    if (part->parent < 0)
        return index == a->torso || index == a->hips || leg ? rig->hips : rig->root;
    return leg && part->parent == a->torso ? rig->hips : rig->layers[part->parent];
}

static bool build_hierarchy(sn_auto_rig *rig) {
    const sn_anatomy *a = rig->anatomy;
    for (size_t i = 0; i < a->part_count; i++) {
        sn_layer *layer = rig->layers[i];
        const sn_part *part = &a->parts[i];
        if ((part->hide || part->show) && !sn_layer_set(layer, enabled, part->show, rig->err))
            return false;
        if (!takes_part(rig, i))
            continue;
        if (!sn_set_parent(rig->eval, layer, NULL, rig->err))
            return false;
        if (part->marked && !sn_layer_set_data(layer, "jointMarked", json_true(), rig->err))
            return false;
        const sn_vec2 joint = sn_auto_into_layer(rig, layer, part->joint);
        if (!sn_move_anchor(rig->eval, layer, (sn_vec3){joint.x, joint.y, 0}, rig->err))
            return false;
    }
    for (size_t i = 0; i < a->part_count; i++)
        if (takes_part(rig, i) &&
            !sn_set_parent(rig->eval, rig->layers[i], parent_for(rig, (int)i), rig->err))
            return false;
    return true;
}

static uint32_t id_of(const sn_auto_rig *rig, int index) {
    return index < 0 ? 0 : rig->layers[index]->id;
}

static bool describe_character(sn_auto_rig *rig) {
    const sn_anatomy *a = rig->anatomy;
    sn_character *c = &rig->character;
    c->view = a->view;
    c->facing = a->facing;
    c->profile_feet = a->profile_feet;
    c->ground = a->ground;
    c->height = fmax(round(100 * (a->ground - a->bounds.top)) / 100, 1);
    c->bounds = (sn_rect){floor(a->bounds.left - a->pelvis.x), floor(a->bounds.top - a->ground),
                          ceil(a->bounds.right - a->pelvis.x), ceil(a->bounds.bottom - a->ground)};
    c->root = rig->root->id;
    c->controls = rig->controls->id;
    c->hips = rig->hips->id;
    c->torso = id_of(rig, a->torso);
    c->neck = id_of(rig, a->neck);
    c->head = id_of(rig, a->head);
    c->mouth = id_of(rig, a->mouth);
    json_t *data = sn_allocated(sn_character_write(c), rig->err);
    const bool ok =
        data && sn_layer_set_data(rig->root, "character",
                                  json_incref(json_object_get(data, "character")), rig->err);
    json_decref(data);
    return ok;
}

static bool add_nulls(sn_auto_rig *rig) {
    const sn_anatomy *a = rig->anatomy;
    const sn_vec2 base = {a->pelvis.x, a->ground};
    const sn_vec2 corner = rounded((sn_vec2){a->bounds.left, a->bounds.top});
    return (rig->root = sn_auto_add_null(rig, "Root", base, NULL)) &&
           (rig->controls = sn_auto_add_null(rig, "Controls", corner, rig->root)) &&
           (rig->hips = sn_auto_add_null(rig, "Hips Ctrl", a->pelvis, rig->root));
}

bool sn_auto_rig_run(sn_auto_rig *rig) {
    if (!sn_allocated(rig->warnings = json_array(), rig->err) || !sn_auto_gather(rig) ||
        !(rig->anatomy = sn_anatomy_find(&rig->input, rig->err)))
        return false;
    round_points(rig->anatomy);
    const sn_anatomy *a = rig->anatomy;
    for (size_t i = 0; i < a->warning_count; i++)
        if (!sn_auto_warn(rig, "%s", a->warnings[i]))
            return false;
    if (!add_nulls(rig) || !build_hierarchy(rig))
        return false;
    for (size_t i = 0; i < a->part_count; i++)
        if (!sn_auto_fill_joint(rig, (int)i))
            return false;
    return sn_auto_build_limbs(rig) && sn_auto_apply_recipes(rig) && describe_character(rig) &&
           sn_pose_save(rig->eval, rig->comp, SN_REST_POSE, NULL, rig->comp->playhead, rig->err) &&
           sn_layer_move(rig->controls, rig->comp->layers.count, rig->err) &&
           sn_layer_move(rig->root, rig->comp->layers.count, rig->err) &&
           sn_eval_ok(rig->eval, rig->err);
}

void sn_auto_rig_free(sn_auto_rig *rig) {
    sn_anatomy_free(rig->anatomy);
    json_decref(rig->warnings);
}
