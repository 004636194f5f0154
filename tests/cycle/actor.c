#include "cycle/actor.h"

#include "anatomy/puppet.h"
#include "commands/project.h"
#include "rig/limb.h"
#include "rig/recipe.h"
#include "scene/layer.h"
#include "scene/scene.h"

sinew_project *actor_import(const char *path) {
    sinew_project *project = test_project();
    CALL(project, "ae_import_file", "{'path': %s, 'importAs': 'comp_cropped', 'groups': 'flatten'}",
         test_quote(path));
    return project;
}

actor actor_in(sinew_project *project, const char *comp, const char *name) {
    actor a = {project,
               comp ? sn_comp_named(project->scene, comp) : sn_scene_active_comp(project->scene),
               .name = name};
    sn_error err;
    CHECK(a.comp);
    CHECK_OK(sn_character_read(sn_layer_named(a.comp, "Root")->data, &a.character, &err));
    return a;
}

actor actor_rig(const char *path) {
    sinew_project *project = actor_import(path);
    CALL(project, "rig_auto", "{}");
    return actor_in(project, NULL, path);
}

actor actor_pip(void) {
    return actor_rig(test_defer(free, realpath("examples/pip/pip.psd", NULL)));
}

actor actor_figure(figure *f, const char *name) {
    const char *path = figure_write(f, name);
    figure_free(f);
    return actor_rig(path);
}

actor actor_puppet(uint64_t seed) {
    return actor_figure(puppet_draw(seed).figure, test_format("puppet%d.psd", (int)seed));
}

const sn_character_limb *actor_limb(const actor *a, sn_limb_kind kind, int nth) {
    for (size_t i = 0; i < a->character.limb_count; i++)
        if (a->character.limbs[i].kind == kind && nth-- == 0)
            return &a->character.limbs[i];
    return NULL;
}

static sn_vec2 point_of(const actor *a, uint32_t id, sn_vec2 point, double frame) {
    return sn_eval_to_comp(a->project->eval, sn_layer_with_id(a->comp, id),
                           (sn_vec3){point.x, point.y, 0}, frame / a->comp->frame_rate);
}

sn_vec2 actor_joint(const actor *a, uint32_t layer, double frame) {
    const sn_vec3 at = sn_eval_pivot(a->project->eval, sn_layer_with_id(a->comp, layer),
                                     frame / a->comp->frame_rate);
    return (sn_vec2){at.x, at.y};
}

double actor_bend(const actor *a, const sn_character_limb *limb, double frame) {
    const sn_vec2 middle = actor_joint(a, limb->lower, frame);
    const sn_vec2 u = sn_vec2_sub(middle, actor_joint(a, limb->upper, frame));
    const sn_vec2 v = sn_vec2_sub(actor_joint(a, limb->end, frame), middle);
    return sn_degrees(atan2(sn_vec2_cross(u, v), sn_vec2_dot(u, v)));
}

double actor_leg_length(const actor *a) {
    const sn_character_limb *leg = actor_limb(a, SN_LIMB_LEG, 0);
    return leg ? sn_vec2_distance(leg->root, leg->middle) +
                     sn_vec2_distance(leg->middle, leg->wrist)
               : 0.4 * a->character.height;
}

double actor_slide(const actor *a, const json_t *cycle) {
    const sn_vec2 ground = {test_number(cycle, "ground_velocity.0"),
                            test_number(cycle, "ground_velocity.1")};
    double most = 0;
    for (size_t i = 0; i < json_array_size(test_at(cycle, "contacts")); i++) {
        const json_t *contact = json_array_get(test_at(cycle, "contacts"), i);
        const sn_character_limb *leg = &a->character.limbs[(int)test_number(contact, "limb")];
        const int from = (int)test_number(contact, "from"), to = (int)test_number(contact, "to");
        CHECK(leg->kind == SN_LIMB_LEG && to > from);
        for (int frame = from; frame < to; frame++) {
            const sn_vec2 moved =
                sn_vec2_sub(actor_joint(a, leg->end, frame + 1), actor_joint(a, leg->end, frame));
            most = fmax(most, sn_vec2_distance(moved, ground));
        }
    }
    return most;
}

static sn_value knob(const actor *a, const sn_character_limb *leg, const char *name, double frame) {
    return sn_eval_value(a->project->eval,
                         sn_control_find(sn_layer_with_id(a->comp, leg->control), name),
                         frame / a->comp->frame_rate);
}

/* The heel or toe, carried by the solved foot. Feet are drawn unturned and unscaled. */
static sn_vec2 sole_end(const actor *a, const sn_character_limb *leg, sn_vec2 rest, double frame) {
    const sn_prop *anchor = sn_layer_transform(sn_layer_with_id(a->comp, leg->end), SN_ANCHOR);
    return point_of(a, leg->end,
                    sn_vec2_add(sn_value_vec2(anchor->value), sn_vec2_sub(rest, leg->wrist)),
                    frame);
}

double actor_skid(const actor *a, int from, int to) {
    const sn_character_limb *leg;
    double most = 0;
    for (int n = 0; (leg = actor_limb(a, SN_LIMB_LEG, n)); n++) {
        double lowest = -INFINITY;
        for (int frame = from; frame <= to; frame++)
            lowest = fmax(lowest, actor_joint(a, leg->control, frame).y);
        for (int frame = from; frame < to; frame++) {
            if (fmin(actor_joint(a, leg->control, frame).y,
                     actor_joint(a, leg->control, frame + 1).y) < lowest - 1e-3)
                continue;
            most = fmax(most, fmin(sn_vec2_distance(sole_end(a, leg, leg->heel, frame),
                                                    sole_end(a, leg, leg->heel, frame + 1)),
                                   sn_vec2_distance(sole_end(a, leg, leg->toe, frame),
                                                    sole_end(a, leg, leg->toe, frame + 1))));
        }
    }
    return most;
}

double actor_seam(const actor *a, int from, int period, sn_vec2 travel) {
    double most = 0;
    for (size_t i = 0; i < a->comp->layers.count; i++) {
        const uint32_t id = a->comp->layers.items[i]->id;
        if (!sn_layer_is_under(a->comp->layers.items[i],
                               sn_layer_with_id(a->comp, a->character.root)))
            continue;
        /* Just before the seam as well as on it, where a loop would hide a jump. */
        const sn_vec2 start = sn_vec2_add(actor_joint(a, id, from), travel);
        most = fmax(most, sn_vec2_distance(start, actor_joint(a, id, from + period - 1e-4)));
        most = fmax(most, sn_vec2_distance(sn_vec2_add(actor_joint(a, id, from + 3), travel),
                                           actor_joint(a, id, from + period + 3)));
    }
    return most;
}

double actor_jolt(const actor *a, int from, int to) {
    double most = 0;
    for (size_t i = 0; i < a->character.limb_count; i++) {
        const sn_character_limb *limb = &a->character.limbs[i];
        const uint32_t joints[] = {limb->upper, limb->lower, limb->end};
        for (size_t k = 0; limb->kind != SN_LIMB_TAIL && k < SN_COUNT(joints); k++)
            for (int frame = from + 1; frame < to; frame++) {
                const sn_vec2 even = sn_vec2_lerp(actor_joint(a, joints[k], frame - 1),
                                                  actor_joint(a, joints[k], frame + 1), 0.5);
                most = fmax(most, 2 * sn_vec2_distance(even, actor_joint(a, joints[k], frame)));
            }
    }
    return most / actor_leg_length(a);
}

double actor_miss(const actor *a, int from, int to) {
    const sn_character_limb *leg;
    double most = 0;
    for (int n = 0; (leg = actor_limb(a, SN_LIMB_LEG, n)); n++)
        for (int frame = from; frame <= to; frame++) {
            const double roll = knob(a, leg, SN_LIMB_ROLL, frame).v[0];
            const sn_vec2 heel = sn_value_vec2(knob(a, leg, SN_LIMB_HEEL, frame));
            const sn_vec2 toe = sn_value_vec2(knob(a, leg, SN_LIMB_TOE, frame));
            const sn_vec2 pivot = roll > 0 ? toe : heel;
            const sn_affine tilt = sn_affine_rotation(sn_radians(toe.x < heel.x ? -roll : roll));
            const sn_vec2 goal = sn_vec2_sub(pivot, sn_affine_vector(tilt, pivot));
            most = fmax(most, sn_vec2_distance(point_of(a, leg->control, goal, frame),
                                               actor_joint(a, leg->end, frame)));
        }
    return most;
}

static void check_inside_frame(const actor *a, int frames, const char *what) {
    for (int frame = 0; frame < frames; frame += 1 + frames / 6) {
        enum { SIDE = 160 };
        static uint32_t pixels[SIDE][SIDE];
        const sinew_frame_desc desc = {
            sizeof desc, a->comp->name, frame / a->comp->frame_rate, (uint8_t *)pixels, SIDE,
            SIDE,        .threads = 1};
        CHECK(sinew_render_frame(a->project, &desc, NULL) == SINEW_OK);
        for (int i = 0; i < SIDE; i++) {
            const uint32_t edges[] = {pixels[0][i], pixels[SIDE - 1][i], pixels[i][0],
                                      pixels[i][SIDE - 1]};
            for (size_t k = 0; k < SN_COUNT(edges); k++)
                CHECK_THAT(((const uint8_t *)&edges[k])[3] < 255, "%s is cut off at frame %d", what,
                           frame);
        }
    }
}

void actor_check_loop(const actor *a, const json_t *cycle) {
    const int frames = (int)test_number(cycle, "frames");
    const char *what = test_format("%s, %s of %d", a->name, test_string(cycle, "kind"), frames);
    const bool square = a->character.view == SN_VIEW_FRONT || a->character.view == SN_VIEW_BACK;
    const double slide = actor_slide(a, cycle), miss = actor_miss(a, 0, frames);
    const double seam = actor_seam(a, 0, frames, (sn_vec2){0, 0});
    CHECK_THAT(slide < 0.1, "%s slides %g px a frame", what, slide);
    CHECK_THAT(seam < 0.1, "%s has a seam of %g px", what, seam);
    /* A lifted leg that is foreshortened is solved a little inexactly. */
    CHECK_THAT(miss < (square ? 0.04 * actor_leg_length(a) : 0.01), "%s misses by %g px", what,
               miss);
    const sn_character_limb *leg;
    for (int n = 0; (leg = actor_limb(a, SN_LIMB_LEG, n)); n++) {
        bool planted = false;
        for (size_t i = 0; i < json_array_size(test_at(cycle, "contacts")); i++)
            planted |= test_number(cycle, test_format("contacts.%zu.limb", i)) ==
                       (double)(leg - a->character.limbs);
        CHECK_THAT(planted, "%s never plants leg %d", what, n);
    }
    CHECK_NEAR(a->comp->work_duration * a->comp->frame_rate, frames, 1e-6);
    check_inside_frame(a, frames, what);
}
