/* Joint Fills for the joints that would open a gap. */
#include "rig/auto.h"

#include "scene/effects/joint_fill.h"
#include "scene/prop.h"

static bool set(sn_auto_rig *rig, sn_prop *fill, size_t setting, sn_value value) {
    return sn_prop_set_value(sn_prop_child(fill, setting), value, rig->err);
}

static sn_prop *add_fill(sn_auto_rig *rig, int index, sn_vec2 joint, double radius,
                         double clearance) {
    sn_layer *layer = rig->layers[index];
    const sn_vec2 centre = sn_auto_into_layer(rig, layer, joint);
    const double scale = sqrt(fabs(sn_affine_determinant(rig->input.layers[index].place)));
    sn_prop *fill = sn_prop_add(layer->effects, &sn_effect_joint_fill, NULL, rig->err);
    const bool ok =
        fill && set(rig, fill, SN_JOINT_FILL_CENTER, SN_VALUE(centre.x, centre.y)) &&
        set(rig, fill, SN_JOINT_FILL_RADIUS, SN_VALUE(floor(10 * radius / scale) / 10)) &&
        set(rig, fill, SN_JOINT_FILL_CLEARANCE, SN_VALUE(ceil(10 * clearance / scale) / 10));
    return ok ? fill : NULL;
}

/* A Cover is footage that lies over the filled layer at the same scale, however it is turned. */
static bool find_cover_angle(const sn_auto_rig *rig, int lower, int upper, double *degrees) {
    sn_affine into;
    if (rig->layers[upper]->kind != SN_LAYER_FOOTAGE ||
        !sn_affine_invert(rig->input.layers[lower].place, &into))
        return false;
    const sn_affine m = sn_affine_mul(into, rig->input.layers[upper].place);
    *degrees = round(1e6 * sn_degrees(atan2(m.yx, m.xx))) / 1e6 + 0.0;
    return fabs(m.xx - m.yy) + fabs(m.xy + m.yx) + fabs(hypot(m.xx, m.yx) - 1) < 1e-3;
}

static bool add_covered_fill(sn_auto_rig *rig, const sn_part *part, int lower, int upper,
                             double angle) {
    const sn_vec2 there = sn_auto_into_layer(rig, rig->layers[upper], part->joint);
    sn_prop *fill = add_fill(rig, lower, part->joint, part->fill_reach, 0);
    return fill && set(rig, fill, SN_JOINT_FILL_COVER, SN_VALUE(rig->layers[upper]->id)) &&
           set(rig, fill, SN_JOINT_FILL_COVER_CENTER, SN_VALUE(there.x, there.y)) &&
           set(rig, fill, SN_JOINT_FILL_COVER_ANGLE, SN_VALUE(angle));
}

/* The lower of the two gets the fill, where the upper hides it until the joint turns. */
bool sn_auto_fill_joint(sn_auto_rig *rig, int child) {
    const sn_part *part = &rig->anatomy->parts[child];
    if (part->fill_radius <= 0 && part->fill_reach <= 0)
        return true;
    const int lower = child < part->parent ? child : part->parent,
              upper = child + part->parent - lower;
    const sn_anatomy_layer *cover = &rig->input.layers[upper];
    if (rig->layers[lower]->kind != SN_LAYER_FOOTAGE || cover->opacity < 1 ||
        cover->blend != SN_BLEND_NORMAL)
        return true;
    double angle;
    const bool covered = part->fill_reach > 0 && find_cover_angle(rig, lower, upper, &angle);
    if (covered && !add_covered_fill(rig, part, lower, upper, angle))
        return false;
    /* Behind a covered fill, a plain one closes as many of its cracks as the rest pose can bear. */
    return part->fill_radius <= 0 || (covered && part->fill_clearance > 0) ||
           add_fill(rig, lower, part->joint, part->fill_radius, part->fill_clearance);
}
