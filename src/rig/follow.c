#include "rig/follow.h"

#include "edit/edit.h"
#include "rig/coverage.h"
#include "rig/recipe.h"
#include "scene/effects/spring.h"
#include "scene/layer.h"
#include "scene/prop.h"

#define TITLE "Follow"
#define LOOP "Follow Loop"

enum { MAX_LINKS = 64 };

static sn_prop *set_slider(sn_layer *layer, const char *name, double value, sn_error *err) {
    sn_prop *slider = sn_slider(layer, name, value, err);
    return slider && sn_prop_set_value(slider, SN_VALUE(value), err) ? slider : NULL;
}

/* Rotations are added up the chain, since an angle measured in the comp would wrap, and would leap
 * when the character is mirrored. */
static bool add_delays(sn_eval *eval, const sn_follow_desc *desc, sn_error *err) {
    sn_layer *first = desc->layers[0];
    sn_prop *amount, *delay, *loop;
    if (!(amount = set_slider(first, "Follow Amount", desc->amount, err)) ||
        !(delay = set_slider(first, "Follow Delay", desc->delay, err)) ||
        !(loop = set_slider(first, LOOP, desc->loop * first->comp->frame_rate, err)))
        return false;
    for (size_t i = 0; i < desc->count; i++) {
        sn_step step =
            sn_step_begin(eval, sn_layer_transform(desc->layers[i], SN_ROTATION), TITLE, err);
        sn_step_line(&step,
                     "const frame = thisComp.frameDuration, loop = $C * frame;\n"
                     "let then = time - $C * frame;\n"
                     "if (loop > 0 && then < 0) then -= loop * Math.floor(then / loop);\n"
                     "// How far everything above has turned since then.\n"
                     "let turned = 0, sense = 1, above = thisLayer;\n"
                     "while (above.hasParent) {\n"
                     "  above = above.parent;\n"
                     "  const size = above.scale.value, angle = above.rotation;\n"
                     "  if (size[0] * size[1] < 0) sense = -sense;\n"
                     "  turned += sense * (angle.value - angle.valueAtTime(then));\n"
                     "}\n"
                     "// A loop may end whole turns from where it began.\n"
                     "turned -= 360 * Math.round(turned / 360);\n"
                     "value -= turned * $C / 100;",
                     loop, delay, amount);
        if (!sn_step_end(&step))
            return false;
    }
    return true;
}

/* The next link's joint; for the last link, its far end, or else as far again as the last bone. */
static bool find_tip(sn_eval *eval, const sn_follow_desc *desc, size_t i, sn_vec2 *tip,
                     sn_error *err) {
    const sn_layer *link = desc->layers[i];
    sn_vec2 pivot = *tip = sn_recipe_pivot(eval, link);
    if (desc->kind == SN_FOLLOW_BOUNCE)
        return true;
    if (i + 1 < desc->count)
        *tip = sn_recipe_pivot(eval, desc->layers[i + 1]);
    if (sn_vec2_distance(*tip, pivot) < 1 && !sn_far_end(eval, link, tip, err))
        return false;
    if (sn_vec2_distance(*tip, pivot) < 1 && link->parent)
        *tip = sn_vec2_lerp(sn_recipe_pivot(eval, link->parent), pivot, 2);
    return sn_vec2_distance(*tip, pivot) >= 1 ||
           sn_fail(err, SINEW_ERR_ARGUMENT,
                   "\"%s\" has no length to swing; put its anchor on its joint with rig_joint, or "
                   "use the kind \"bounce\"",
                   link->name);
}

static bool add_spring(sn_eval *eval, const sn_follow_desc *desc, size_t i, sn_error *err) {
    sn_layer *link = desc->layers[i];
    sn_vec2 tip;
    sn_affine into;
    if (!find_tip(eval, desc, i, &tip, err) || !sn_recipe_from_comp(eval, link, &into, err))
        return false;
    tip = sn_affine_point(into, tip);
    const sn_value settings[] = {
        [SN_SPRING_AMOUNT] = SN_VALUE(desc->amount),
        [SN_SPRING_MODE] =
            SN_VALUE(desc->kind == SN_FOLLOW_BOUNCE ? SN_SPRING_BOUNCE : SN_SPRING_SWING),
        [SN_SPRING_FREQUENCY] = SN_VALUE(desc->frequency),
        [SN_SPRING_DAMPING] = SN_VALUE(desc->damping),
        [SN_SPRING_TIP] = SN_VALUE(tip.x, tip.y),
        [SN_SPRING_LOOP] = SN_VALUE(desc->loop)};
    sn_prop *spring = sn_layer_effect(link, &sn_effect_spring);
    if (!spring && !(spring = sn_prop_add(link->effects, &sn_effect_spring, NULL, err)))
        return false;
    for (size_t k = 0; k < SN_COUNT(settings); k++)
        if (k != SN_SPRING_LIMIT && k != SN_SPRING_START &&
            !sn_prop_set_value(sn_prop_child(spring, k), settings[k], err))
            return false;
    return true;
}

bool sn_follow_rig(sn_eval *eval, const sn_follow_desc *desc, sn_error *err) {
    if (desc->count > MAX_LINKS)
        return sn_fail(err, SINEW_ERR_LIMIT, "a chain has at most %d links, not %zu; use fewer",
                       MAX_LINKS, desc->count);
    if (desc->kind != SN_FOLLOW_DELAY && desc->loop > SN_SPRING_MAX_SECONDS)
        return sn_fail(err, SINEW_ERR_LIMIT,
                       "a spring's \"loop\" is at most %d seconds, not %g; give the length of one "
                       "cycle",
                       SN_SPRING_MAX_SECONDS, desc->loop);
    for (size_t i = 0; i < desc->count; i++) {
        sn_layer *link = desc->layers[i];
        if (!sn_recipe_check_flat(link, err) ||
            (i > 0 && !sn_layer_is_under(link, desc->layers[i - 1]) &&
             !sn_set_parent(eval, link, desc->layers[i - 1], err)))
            return false;
    }
    if (desc->kind == SN_FOLLOW_DELAY && desc->count == 1 && !desc->layers[0]->parent)
        return sn_fail(err, SINEW_ERR_ARGUMENT,
                       "\"%s\" has no parent to trail; parent it to the part that it hangs on",
                       desc->layers[0]->name);
    if (desc->kind == SN_FOLLOW_DELAY)
        return desc->count == 0 || add_delays(eval, desc, err);
    /* From the tip in, so that no link is measured while one above it is already swinging. */
    for (size_t i = desc->count; i-- > 0;)
        if (!add_spring(eval, desc, i, err))
            return false;
    return true;
}

bool sn_follow_set_loop(const sn_layer *root, double seconds, sn_error *err) {
    const sn_item *comp = root->comp;
    for (size_t i = 0; i < comp->layers.count; i++) {
        const sn_layer *layer = comp->layers.items[i];
        if (!sn_layer_is_under(layer, root))
            continue;
        sn_prop *loop = sn_control_find(layer, LOOP);
        if (loop && !sn_prop_set_value(loop, SN_VALUE(seconds * comp->frame_rate), err))
            return false;
        for (size_t k = 0; k < layer->effects->children.count; k++) {
            const sn_prop *effect = sn_prop_child(layer->effects, k);
            if (effect->def == &sn_effect_spring &&
                !sn_prop_set_value(sn_prop_child(effect, SN_SPRING_LOOP), SN_VALUE(seconds), err))
                return false;
        }
    }
    return true;
}
