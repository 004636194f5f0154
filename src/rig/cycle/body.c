/* Measuring a character. */
#include "rig/cycle/body.h"

#include "rig/limb.h"
#include "rig/recipe.h"
#include "scene/effects/deformers.h"
#include "scene/layer.h"
#include "scene/prop.h"

#define UNLOCKED_KNEE 13.0 /* Degrees. Straighter than this, IK snaps. */

static sn_vec2 turned(sn_vec2 v, double degrees) {
    return sn_affine_vector(sn_affine_rotation(sn_radians(degrees)), v);
}

static double angle_between(sn_vec2 from, sn_vec2 to) {
    return sn_degrees(atan2(sn_vec2_cross(from, to), sn_vec2_dot(from, to)));
}

static double drawn_bend(const sn_character_limb *limb) {
    return angle_between(sn_vec2_sub(limb->middle, limb->root),
                         sn_vec2_sub(limb->wrist, limb->middle));
}

sn_vec2 sn_leg_hip(const sn_leg *leg, const double *pose) {
    return sn_vec2_add((sn_vec2){pose[SN_HIPS_X], pose[SN_HIPS_Y]},
                       turned(leg->socket, pose[SN_HIPS_TURN]));
}

sn_vec2 sn_leg_ankle(const sn_body *body, const sn_leg *leg, const double *pose) {
    const double *foot = pose + sn_limb_slot(leg->limb);
    const sn_vec2 pivot =
        turned(foot[SN_FOOT_ROLL] > 0 ? leg->lead : leg->lag, foot[SN_FOOT_TURN] - leg->flat);
    const sn_vec2 carried = sn_vec2_sub(pivot, turned(pivot, foot[SN_FOOT_ROLL] * body->facing));
    return sn_vec2_add((sn_vec2){foot[SN_FOOT_X], foot[SN_FOOT_Y]}, carried);
}

double sn_leg_shortfall(const sn_body *body, const sn_leg *leg, const double *pose, double reach) {
    const sn_vec2 way = sn_vec2_sub(sn_leg_ankle(body, leg, pose), sn_leg_hip(leg, pose));
    return way.y - sqrt(fmax(reach * reach - way.x * way.x, 0.04 * reach * reach));
}

bool sn_leg_is_down(const sn_leg *leg, const double *pose) {
    return pose[sn_limb_slot(leg->limb) + SN_FOOT_Y] > leg->floor - 1e-6;
}

sn_affine sn_body_space(sn_eval *eval, const sn_body *body, const sn_layer *layer) {
    sn_affine space = SN_AFFINE_IDENTITY;
    for (; layer && layer != body->root; layer = layer->parent) {
        const sn_matrix local = sn_eval_local(eval, layer, layer->comp->playhead);
        space = sn_affine_mul(sn_matrix_to_affine(&local), space);
    }
    return space;
}

static const sn_layer *layer_of(const sn_body *body, uint32_t id) {
    return sn_layer_with_id(body->root->comp, id);
}

static bool check_layers(const sn_body *body, sn_error *err) {
    const sn_character *c = &body->character;
    const sn_layer *hips = layer_of(body, c->hips);
    const char *broken = !hips || hips->parent != body->root ? "its hips control" : NULL;
    for (const sn_character_limb *l = c->limbs; !broken && l < c->limbs + c->limb_count; l++) {
        const sn_layer *control = layer_of(body, l->control), *upper = layer_of(body, l->upper);
        if (l->kind == SN_LIMB_TAIL)
            continue;
        if (!control || !upper || !layer_of(body, l->lower) || !layer_of(body, l->end))
            broken = l->kind == SN_LIMB_LEG ? "a layer of a leg" : "a layer of an arm";
        else if (l->kind == SN_LIMB_LEG &&
                 (control->parent != body->root || !sn_layer_is_under(upper, hips)))
            broken = "a leg or its control";
        else if (sn_vec2_distance(l->root, l->middle) * sn_vec2_distance(l->middle, l->wrist) <= 0)
            broken = "a joint of a limb";
    }
    return !broken ||
           sn_fail(err, SINEW_ERR_NOT_FOUND,
                   "the character \"%s\" cannot be animated, since %s was deleted or given another "
                   "parent; undo that, or import the artwork and run rig_auto again",
                   body->root->name, broken);
}

static void measure_sole(const sn_body *body, const sn_character_limb *limb, sn_leg *leg) {
    leg->reversed = (limb->toe.x < limb->heel.x) != (body->facing < 0);
    const sn_vec2 lead = sn_vec2_sub(leg->reversed ? limb->heel : limb->toe, limb->wrist);
    const sn_vec2 lag = sn_vec2_sub(leg->reversed ? limb->toe : limb->heel, limb->wrist);
    const sn_vec2 sole = sn_vec2_sub(lead, lag);
    const double tilt =
        sn_vec2_length(sole) > 0 ? angle_between(sole, (sn_vec2){body->facing, 0}) : 0;
    /* From the front, a slanting sole is perspective. */
    leg->flat = body->square || fabs(tilt) < 5 ? 0 : tilt;
    leg->lead = turned(lead, leg->flat);
    leg->lag = turned(lag, leg->flat);
    const double clearance = -fmax(limb->heel.y, limb->toe.y);
    const double depth = body->character.view == SN_VIEW_THREE_QUARTER ? 0.14 : 0.07;
    leg->grounded = leg->flat == 0 && clearance < depth * leg->length;
    leg->floor = leg->grounded ? limb->wrist.y : -fmax(leg->lead.y, leg->lag.y);
}

static double sole_length(const sn_leg *leg) {
    return sn_vec2_distance(leg->lead, leg->lag);
}

/* From the ankle to the toes, once the foot is laid flat. */
static sn_vec2 foot_axis(const sn_body *body, const sn_leg *leg) {
    const sn_character_limb *limb = &body->character.limbs[leg->limb];
    return turned(sn_vec2_sub(limb->tip, limb->wrist), leg->flat);
}

static void note_mended(sn_leg *leg) {
    leg->mended = true;
    leg->grounded = false;
    leg->floor = -leg->lag.y;
}

/* Toes are never above the ankle, unless the foot is drawn striking with its heel. */
static void mend_leading_sole(const sn_body *body, sn_leg *leg) {
    const sn_character_limb *limb = &body->character.limbs[leg->limb];
    const double tilt = angle_between(foot_axis(body, leg), (sn_vec2){body->facing, 0});
    if ((limb->wrist.x - limb->root.x) * body->facing < 0.2 * leg->length ||
        tilt * body->facing < 5 || tilt * body->facing > 45)
        return;
    leg->flat += tilt;
    leg->lag = turned(leg->lag, tilt);
    leg->lead = (sn_vec2){turned(leg->lead, tilt).x, leg->lag.y};
    note_mended(leg);
}

/* A foot that trails on its toes shows little sole, but is drawn like its twin. */
static void mend_trailing_sole(const sn_body *body, sn_leg *leg, const sn_leg *twin) {
    const sn_vec2 own = foot_axis(body, leg), other = foot_axis(body, twin);
    const double tilt = angle_between(own, other);
    if (sole_length(leg) >= 0.5 * sole_length(twin) || -tilt * body->facing < 20 ||
        fabs(sn_vec2_length(own) - sn_vec2_length(other)) > 0.35 * sn_vec2_length(other))
        return;
    /* The rig tells which way a foot rolls by which end is further right, so stop short of upright.
     */
    leg->flat = sn_clamp(leg->flat + tilt, -89, 89);
    leg->lead = twin->lead;
    leg->lag = twin->lag;
    leg->reversed = twin->reversed;
    note_mended(leg);
}

static void mend_soles(sn_body *body) {
    if (body->square || body->leg_count != 2)
        return;
    for (int i = 0; i < 2; i++)
        mend_leading_sole(body, &body->legs[i]);
    for (int i = 0; i < 2; i++)
        mend_trailing_sole(body, &body->legs[i], &body->legs[!i]);
}

bool sn_body_store_soles(const sn_body *body, sn_error *err) {
    for (const sn_leg *leg = body->legs; leg < body->legs + body->leg_count; leg++)
        for (int is_toe = 0; leg->mended && is_toe < 2; is_toe++) {
            sn_prop *knob =
                sn_control_find(layer_of(body, body->character.limbs[leg->limb].control),
                                is_toe ? SN_LIMB_TOE : SN_LIMB_HEEL);
            const sn_vec2 at = turned(is_toe != leg->reversed ? leg->lead : leg->lag, -leg->flat);
            if (knob && !sn_prop_set_value(knob, SN_VALUE(at.x, at.y), err))
                return false;
        }
    return true;
}

static void measure_leg(sn_eval *eval, sn_body *body, size_t index) {
    const sn_character_limb *limb = &body->character.limbs[index];
    const double a = sn_vec2_distance(limb->root, limb->middle);
    const double b = sn_vec2_distance(limb->middle, limb->wrist);
    sn_leg *leg = &body->legs[body->leg_count++];
    *leg = (sn_leg){index, .length = a + b, .drawn = sn_vec2_distance(limb->root, limb->wrist)};
    leg->slant = fmin(0.7, fabs(sn_vec2_unit(sn_vec2_sub(limb->wrist, limb->root)).x));
    const sn_layer *upper = layer_of(body, limb->upper);
    sn_affine into_hips = SN_AFFINE_IDENTITY;
    sn_affine_invert(sn_body_space(eval, body, layer_of(body, body->character.hips)), &into_hips);
    leg->socket = sn_affine_point(
        sn_affine_mul(into_hips, sn_body_space(eval, body, upper)),
        sn_value_vec2(sn_eval_child(eval, upper->transform, SN_ANCHOR, upper->comp->playhead)));
    body->pelvis = sn_vec2_sub(limb->root, leg->socket);
    /* A knee drawn a little the wrong way misses its control between that bend and twice it. From
     * the front it can stay below that; from the side it must stay above. */
    const double wrong = -drawn_bend(limb) * limb->bend;
    const bool stays_wrong = body->square && wrong > 3 && wrong <= 20;
    const double least = stays_wrong ? 0.7 * wrong
                                     : fmax(body->square ? 0.7 * UNLOCKED_KNEE : UNLOCKED_KNEE,
                                            wrong <= 20 ? 2 * wrong + 4 : 0);
    leg->reach = sqrt(a * a + b * b + 2 * a * b * cos(sn_radians(least)));
    leg->usual = stays_wrong ? leg->reach : fmin(leg->reach, leg->drawn);
    measure_sole(body, limb, leg);
}

/* 1 on the right of the screen, else -1. A stick figure's limbs all start on its middle. */
static int screen_side(const sn_character_limb *limb) {
    return limb->root.x + 0.2 * limb->middle.x > 0 ? 1 : -1;
}

/* Whether it is the later of its pair to land. */
static bool is_offbeat(const sn_body *body, size_t limb) {
    const sn_character_limb *l = &body->character.limbs[limb];
    return body->square ? screen_side(l) > 0 : l->far;
}

static bool is_drawn_standing(const sn_body *body) {
    for (const sn_leg *leg = body->legs; leg < body->legs + body->leg_count; leg++) {
        const sn_character_limb *limb = &body->character.limbs[leg->limb];
        if (!leg->grounded ||
            (!body->square && fabs(limb->wrist.x - limb->root.x) > 0.33 * leg->length))
            return false;
    }
    return true;
}

/* A far leg that is drawn shorter stands further back, or the near one would limp. */
static void set_back(const sn_body *body, sn_leg *leg, const sn_leg *twin) {
    const sn_character_limb *limbs = body->character.limbs;
    if (leg->grounded || !limbs[leg->limb].far || limbs[twin->limb].far)
        return;
    const double spare = twin->length - (twin->floor - limbs[twin->limb].root.y);
    const double own = leg->length - (leg->floor - limbs[leg->limb].root.y);
    leg->floor -= sn_clamp(spare - own, 0, 0.06 * leg->length);
}

static void place_legs(sn_body *body) {
    body->standing = is_drawn_standing(body);
    const sn_character_limb *limbs = body->character.limbs;
    double straightest = 0;
    for (size_t i = 0; i < body->leg_count; i++) {
        body->size += body->legs[i].length / (double)body->leg_count;
        straightest = fmax(straightest, body->legs[i].drawn / body->legs[i].length);
    }
    for (size_t i = 0; i < body->leg_count; i++) {
        sn_leg *leg = &body->legs[i];
        const sn_leg *twin = &body->legs[(i ^ 1) < body->leg_count ? i ^ 1 : i];
        const sn_character_limb *limb = &limbs[leg->limb], *other = &limbs[twin->limb];
        const size_t pair = i / 2;
        set_back(body, leg, twin);
        leg->beat = i % 2 ? fmod(twin->beat + 0.5, 1)
                          : fmod(0.5 * is_offbeat(body, leg->limb) + 0.25 * (double)pair, 1);
        /* A character drawn crouching keeps some of its crouch. */
        if (body->standing && straightest < 0.97)
            leg->reach = fmin(leg->reach, leg->length * sn_lerp(straightest, 1, 0.8));
        leg->flips = !body->square && body->leg_count == 2 && limb->bend != body->facing &&
                     other->bend == body->facing;
        const double under = limb->root.x, aside = limb->wrist.x - under;
        /* Feet come in under the hips, but not onto each other where those are narrow. */
        const double most = fmax(0.07 * leg->length, 0.14 * leg->length - fabs(under));
        if (body->square)
            leg->track =
                under + (aside * screen_side(limb) > 0
                             ? sn_clamp(aside, -most, most)
                             : 0.5 * sn_clamp(aside, -0.07 * leg->length, 0.07 * leg->length));
        else
            leg->track = sn_lerp(under, other->root.x, 0.12);
    }
}

static bool covers(sn_eval *eval, const sn_body *body, const sn_layer *layer, sn_vec2 point) {
    sn_affine into;
    if (!layer || layer->kind != SN_LAYER_FOOTAGE ||
        !sn_affine_invert(sn_body_space(eval, body, layer), &into))
        return false;
    const sn_layer_picture picture = sn_eval_picture(eval, layer, layer->comp->playhead);
    const sn_image *image = picture.image;
    const sn_vec2 p =
        sn_vec2_sub(sn_affine_point(into, point), (sn_vec2){picture.left, picture.top});
    return image && p.x >= 0 && p.y >= 0 && p.x < image->width && p.y < image->height &&
           image->pixels[(size_t)p.y * image->stride + 4 * (size_t)p.x + 3] > 127;
}

/* The least angle from the body at which a hanging arm is clear of it. */
static double clear_angle(sn_eval *eval, const sn_body *body, const sn_arm *arm) {
    const sn_character_limb *limb = &body->character.limbs[arm->limb];
    const sn_layer *torso = layer_of(body, body->character.torso);
    const double upper = sn_vec2_distance(limb->root, limb->middle);
    const double whole = upper + sn_vec2_distance(limb->middle, limb->wrist);
    const int margin = arm->behind && arm->raised ? 26 : 8;
    int angle = 12;
    for (; angle < 60; angle += 4) {
        const sn_vec2 way = turned((sn_vec2){0, 1}, -arm->outward * (angle - margin));
        if (!covers(eval, body, torso, sn_vec2_add(limb->root, sn_vec2_scale(way, upper))) &&
            !covers(eval, body, torso, sn_vec2_add(limb->root, sn_vec2_scale(way, whole))))
            break;
    }
    return angle;
}

static double wave_angle(sn_eval *eval, const sn_body *body, const sn_arm *arm) {
    const sn_character_limb *limb = &body->character.limbs[arm->limb];
    const sn_layer *head = layer_of(body, body->character.head);
    const sn_vec2 upper = {0, sn_vec2_distance(limb->root, limb->middle)};
    const sn_vec2 lower = {0, sn_vec2_distance(limb->middle, limb->tip)};
    int angle = 84;
    for (; angle > 56; angle -= 4) {
        const sn_vec2 elbow = sn_vec2_add(limb->root, turned(upper, -arm->outward * angle));
        if (!covers(eval, body, head,
                    sn_vec2_add(elbow, turned(lower, -arm->outward * (angle + 100)))))
            break;
    }
    return angle;
}

static bool is_laden(sn_eval *eval, const sn_body *body, const sn_character_limb *limb) {
    const sn_layers *stack = &body->root->comp->layers;
    const sn_layer *lower = layer_of(body, limb->lower);
    const double length =
        sn_vec2_distance(limb->root, limb->middle) + sn_vec2_distance(limb->middle, limb->tip);
    for (size_t i = 0; i < stack->count; i++) {
        const sn_layer *layer = stack->items[i];
        if (layer->kind != SN_LAYER_FOOTAGE || !layer->enabled || layer == lower ||
            layer->id == limb->end || !sn_layer_is_under(layer, lower) ||
            sn_layer_effect(layer, &sn_effect_skin))
            continue;
        const sn_image *image = sn_eval_picture(eval, layer, layer->comp->playhead).image;
        if (image && fmax(image->width, image->height) > 0.8 * length)
            return true;
    }
    return false;
}

static bool is_behind(const sn_body *body, const sn_character_limb *limb) {
    const sn_layer *torso = layer_of(body, body->character.torso);
    /* The hips count too, since that is where a hand passes. */
    if (torso && torso->parent && torso->parent->kind != SN_LAYER_NULL &&
        torso->parent->place > torso->place)
        torso = torso->parent;
    const sn_layer *upper = layer_of(body, limb->upper), *lower = layer_of(body, limb->lower);
    if (!torso || lower->kind != SN_LAYER_NULL)
        return torso && lower->place < torso->place;
    /* The bone is a null, and the arm is whatever is drawn on its chain. */
    const sn_layers *stack = &body->root->comp->layers;
    for (size_t i = torso->place; i < stack->count; i++)
        if (stack->items[i]->kind != SN_LAYER_NULL && sn_layer_is_under(stack->items[i], upper))
            return false;
    return true;
}

static void measure_arm(sn_eval *eval, sn_body *body, size_t index) {
    const sn_character_limb *limb = &body->character.limbs[index];
    const size_t place = body->arm_count++;
    sn_arm *arm = &body->arms[place];
    const bool side_on = body->character.view == SN_VIEW_SIDE;
    *arm = (sn_arm){.limb = index,
                    .beat = place % 2 ? 0.5 - arm[-1].beat : 0.5 * is_offbeat(body, index),
                    .side = limb->side,
                    .far = limb->far,
                    .outward = screen_side(limb),
                    .upper = angle_between((sn_vec2){0, 1}, sn_vec2_sub(limb->middle, limb->root)),
                    .elbow = drawn_bend(limb),
                    .behind = is_behind(body, limb),
                    .laden = is_laden(eval, body, limb)};
    if (!body->square)
        arm->outward = side_on || limb->far ? body->facing : -body->facing;
    /* An arm that leans in above the head comes down on its own side. */
    if (arm->upper * arm->outward > 135)
        arm->upper -= 360 * arm->outward;
    arm->wave = wave_angle(eval, body, arm);
    const double forearm = fabs(arm->upper + arm->elbow);
    arm->raised = fabs(arm->upper) > 50 || (!arm->laden && forearm > 110);
    const double drawn = -arm->outward * arm->upper;
    if (body->square)
        arm->hang = arm->raised ? clear_angle(eval, body, arm)
                                : fmin(drawn, sn_lerp(drawn, clear_angle(eval, body, arm), 0.7));
    else
        arm->hang = side_on ? 0 : arm->far ? 3 : arm->behind ? 13 : 6;
    arm->hang = arm->laden && !arm->raised ? arm->upper : -arm->outward * arm->hang;
}

/* From the front, two arms that are let down should mirror each other, though one is behind. */
static void match_arms(sn_body *body) {
    sn_arm *a = &body->arms[0], *b = &body->arms[1];
    if (!body->square || body->arm_count != 2 || !a->raised || !b->raised)
        return;
    const double wider = fmax(fabs(a->hang), fabs(b->hang));
    a->hang = -a->outward * wider;
    b->hang = -b->outward * wider;
}

bool sn_body_measure(sn_eval *eval, sn_layer *root, sn_body *body, sn_error *err) {
    *body = (sn_body){.root = root};
    const sn_character *c = &body->character;
    if (!sn_character_read(root->data, &body->character, err) || !check_layers(body, err))
        return false;
    body->square = c->view == SN_VIEW_FRONT || c->view == SN_VIEW_BACK;
    body->facing = c->facing;
    body->slot_count = sn_limb_slot(c->limb_count);
    body->pelvis = sn_value_vec2(sn_layer_transform(layer_of(body, c->hips), SN_POSITION)->value);
    for (size_t i = 0; i < c->limb_count; i++)
        if (c->limbs[i].kind == SN_LIMB_LEG)
            measure_leg(eval, body, i);
        else if (c->limbs[i].kind == SN_LIMB_ARM)
            measure_arm(eval, body, i);
    match_arms(body);
    mend_soles(body);
    place_legs(body);
    if (!body->leg_count)
        body->size = 0.4 * fmax(c->height, 1);
    return sn_body_bind(eval, body, err);
}
