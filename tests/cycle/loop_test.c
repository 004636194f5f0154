/* Loops in place, on Pip and on seeded characters of every view and build. */
#include "cycle/actor.h"
#include "scene/layer.h"
#include "scene/prop.h"

static const char *const kinds[] = {"walk", "run", "idle", "wave", "jump"};

static bool is_square(const actor *a) {
    return a->character.view == SN_VIEW_FRONT || a->character.view == SN_VIEW_BACK;
}

static void check_walks_like_a_person(const actor *a, const json_t *cycle) {
    const int frames = (int)test_number(cycle, "frames"), facing = a->character.facing;
    const double size = actor_leg_length(a), ground = test_number(cycle, "ground_velocity.0");
    CHECK_THAT(is_square(a) ? ground == 0 : -ground * facing * frames > size, "%s", a->name);
    CHECK_THAT(actor_jolt(a, 0, frames + 1) < 0.09, "%s jolts by %g", a->name,
               actor_jolt(a, 0, frames + 1));
    for (int n = 0; n < 2; n++) {
        const sn_character_limb *leg = actor_limb(a, SN_LIMB_LEG, n),
                                *arm = actor_limb(a, SN_LIMB_ARM, n);
        double least = INFINITY, most = 0, top = INFINITY, bottom = -INFINITY;
        for (int frame = 0; frame < frames; frame++) {
            least = fmin(least, facing * actor_bend(a, leg, frame));
            most = fmax(most, facing * actor_bend(a, leg, frame));
            top = fmin(top, actor_joint(a, leg->end, frame).y);
            bottom = fmax(bottom, actor_joint(a, leg->end, frame).y);
            CHECK_THAT(!arm ||
                           actor_joint(a, arm->end, frame).y > actor_joint(a, arm->upper, frame).y,
                       "%s has a hand above its shoulder", a->name);
        }
        CHECK_THAT(bottom - top > 0.05 * size, "%s drags its feet", a->name);
        CHECK_THAT(is_square(a) || (least > 5 && most > 40), "%s bends a knee from %g to %g",
                   a->name, least, most);
    }
}

TEST(seeded_characters_of_every_view_walk_and_do_one_thing_more) {
    unsigned views = 0;
    for (uint64_t seed = 0; seed < 24; seed++) {
        const actor a = actor_puppet(seed);
        views |= 1U << a.character.view;
        const json_t *walk = CALL(a.project, "rig_cycle", "{'kind': 'walk'}");
        actor_check_loop(&a, walk);
        check_walks_like_a_person(&a, walk);
        actor_check_loop(&a, CALL(a.project, "rig_cycle", "{'kind': '%s'}", kinds[1 + seed % 4]));
    }
    CHECK(views == 15);
}

TEST(any_length_and_the_extremes_of_every_setting_keep_the_feet_planted) {
    static const char *const settings[] = {"\"frames\": 6",   "\"frames\": 7",
                                           "\"frames\": 13",  "\"frames\": 61",
                                           "\"stride\": 0.1", "\"stride\": 2",
                                           "\"bounce\": 0",   "\"bounce\": 3, \"arm_swing\": 3",
                                           "\"speed\": 5",    "\"speed\": 0.5, \"arm_swing\": 0"};
    for (uint64_t seed = 30; seed < 33; seed++) {
        const actor a = actor_puppet(seed);
        for (size_t i = 0; i < SN_COUNT(settings); i++)
            for (size_t k = 0; k < SN_COUNT(kinds); k += k == 1 ? 3 : 1) {
                actor b = a;
                b.name = test_format("%s {%s}", a.name, settings[i]);
                actor_check_loop(
                    &b, CALL(a.project, "rig_cycle", "{'kind': '%s', %s}", kinds[k], settings[i]));
            }
    }
}

TEST(feet_drawn_in_mid_stride_are_laid_flat) {
    static const struct {
        const char *name;
        sn_vec2 from, to;
        double radius;
    } parts[] = {{"Thigh L", {400, 470}, {350, 590}, 22}, {"Shin L", {350, 590}, {240, 640}, 18},
                 {"Foot L", {240, 640}, {243, 702}, 14},  {"Torso", {400, 280}, {400, 450}, 48},
                 {"Head", {410, 170}, {412, 185}, 55},    {"Eye", {445, 165}, {445, 168}, 5},
                 {"Thigh R", {400, 470}, {480, 570}, 22}, {"Shin R", {480, 570}, {500, 705}, 18},
                 {"Foot R", {500, 705}, {560, 690}, 14}};
    figure *f = figure_create(800, 800);
    for (size_t i = 0; i < SN_COUNT(parts); i++)
        figure_add(f, parts[i].name, parts[i].from, parts[i].to, parts[i].radius, true);
    const actor a = actor_figure(f, "stride.psd");
    const json_t *walk = CALL(a.project, "rig_cycle", "{'kind': 'walk'}");
    actor_check_loop(&a, walk);
    for (size_t i = 0; i < 2; i++) {
        const json_t *contact = json_array_get(test_at(walk, "contacts"), i);
        const sn_character_limb *leg = &a.character.limbs[(int)test_number(contact, "limb")];
        const sn_vec2 drawn = sn_vec2_sub(leg->tip, leg->wrist);
        const json_t *turn = CALL(a.project, "rig_sample",
                                  "{'layer': {'id': %u}, 'path': ['Rotation'], 'times': ['%gf']}",
                                  leg->control, test_number(contact, "from"));
        CHECK_NEAR(sn_degrees(atan2(drawn.y, drawn.x)) + test_number(turn, "values.0"), 0, 8);
    }
}

static sn_vec2 swing_of(const actor *a, uint32_t end, uint32_t from, int frame) {
    return sn_vec2_sub(actor_joint(a, end, frame), actor_joint(a, from, frame));
}

TEST(a_walk_has_weight_and_arms_that_answer_the_legs) {
    const actor a = actor_pip();
    const json_t *walk = CALL(a.project, "rig_cycle", "{'kind': 'walk', 'frames': 32}");
    actor_check_loop(&a, walk);
    check_walks_like_a_person(&a, walk);
    const uint32_t hips = a.character.hips;
    const double contact = actor_joint(&a, hips, 0).y, down = actor_joint(&a, hips, 3).y;
    const double passing = actor_joint(&a, hips, 8).y, up = actor_joint(&a, hips, 11).y;
    CHECK(down > contact + 2 && contact > passing + 2 && passing > up + 1);
    for (int n = 0; n < 2; n++) {
        const sn_character_limb *leg = actor_limb(&a, SN_LIMB_LEG, n),
                                *arm = actor_limb(&a, SN_LIMB_ARM, n);
        CHECK(leg->side == arm->side);
        const double step = swing_of(&a, leg->end, hips, 0).x - swing_of(&a, leg->end, hips, 16).x;
        const double swing = swing_of(&a, arm->end, hips, 0).x - swing_of(&a, arm->end, hips, 16).x;
        CHECK(step * swing < 0 && fabs(swing) > 80);
    }
    const json_t *roll = CALL(a.project, "rig_sample",
                              "{'layer': 'Foot R Ctrl', 'path': ['Effects', 'Roll', 'Slider'], "
                              "'times': [0, '7f', '19f']}");
    CHECK(test_number(roll, "values.0") < -10 && test_number(roll, "values.2") > 15);
    CHECK_NEAR(test_number(roll, "values.1"), 0, 1e-9);
}

TEST(a_loop_is_a_few_keys_and_settings_scale_it) {
    const actor a = actor_pip();
    const json_t *plain = CALL(a.project, "rig_cycle", "{'kind': 'walk'}");
    size_t total = 0;
    for (size_t i = 0; i < a.comp->layers.count; i++) {
        const sn_prop *root = a.comp->layers.items[i]->root;
        for (const sn_prop *p = root; p; p = sn_prop_next(p, root)) {
            total += p->keys.count;
            CHECK_THAT(p->keys.count <= 12, "%s has %zu keys", SN_WHERE(p), p->keys.count);
            CHECK(p->keys.count < 2 || strstr(p->expression, "loopOut(\"cycle\")"));
        }
    }
    CHECK_NEAR(test_number(plain, "keys"), (double)total, 0);
    const json_t *other =
        CALL(a.project, "rig_cycle", "{'kind': 'walk', 'stride': 0.5, 'speed': 2}");
    CHECK_NEAR(test_number(other, "cycle_distance"), test_number(plain, "cycle_distance") / 2,
               1e-6);
    CHECK_NEAR(test_number(other, "frames"), test_number(plain, "frames") / 2, 1);
}

TEST(a_second_loop_leaves_nothing_of_the_first) {
    const actor a = actor_pip(), b = actor_pip();
    CALL(a.project, "rig_cycle", "{'kind': 'run', 'travel': true, 'grow': false}");
    CALL(a.project, "rig_cycle", "{'kind': 'wave', 'start': 1, 'duration': 1, 'grow': false}");
    CALL(a.project, "rig_cycle", "{'kind': 'idle'}");
    CALL(b.project, "rig_cycle", "{'kind': 'idle'}");
    const sn_image second = test_render(a.project, 1.5), only = test_render(b.project, 1.5);
    CHECK(test_psnr(&second, &only) > 60);
}

TEST(a_loop_of_one_arm_rides_on_the_loop_of_the_rest) {
    const actor a = actor_pip();
    const json_t *walk = CALL(a.project, "rig_cycle", "{'kind': 'walk'}");
    CALL(a.project, "rig_cycle", "{'kind': 'wave', 'part': 'right_arm'}");
    CHECK(actor_slide(&a, walk) < 0.1);
    const int frames = (int)lround(a.comp->work_duration * 30);
    CHECK(frames % (int)test_number(walk, "frames") == 0 && frames < 100);
    CHECK(actor_seam(&a, 0, frames, (sn_vec2){0, 0}) < 0.1);
    const sn_character_limb *right = actor_limb(&a, SN_LIMB_ARM, 0),
                            *left = actor_limb(&a, SN_LIMB_ARM, 1);
    CHECK(swing_of(&a, right->end, right->upper, 9).y < 0 &&
          swing_of(&a, left->end, left->upper, 9).y > 0);
}

TEST(a_mirrored_scaled_root_and_separated_positions_are_followed) {
    const actor a = actor_pip();
    CALL(a.project, "ae_set_property",
         "{'layer': 'Root', 'path': ['Scale'], 'value': [-250, 250]}");
    CALL(a.project, "ae_set_layer_props",
         "{'layers': ['Root', 'Hips Ctrl', 'Foot L Ctrl'], 'props': {'separateDimensions': true}}");
    CALL(a.project, "ae_set_comp_settings", "{'settings': {'frameRate': 23.976}}");
    const json_t *walk = CALL(a.project, "rig_cycle", "{'kind': 'walk'}");
    CHECK(test_number(walk, "ground_velocity.0") > 25);
    actor_check_loop(&a, walk);
    const double start = actor_joint(&a, a.character.root, 0).x;
    CALL(a.project, "rig_cycle", "{'kind': 'walk', 'distance': 2000, 'grow': false}");
    CHECK_NEAR(actor_joint(&a, a.character.root, 200).x, start - 2000, 0.01);
}

TEST(the_frame_grows_without_moving_the_character_where_its_comp_is_used) {
    const actor a = actor_pip();
    CALL(a.project, "ae_create_comp",
         "{'name': 'Stage', 'width': 1080, 'height': 1080, 'open': true}");
    CALL(a.project, "ae_create_layer",
         "{'kind': 'precomp', 'options': {'source': %s, 'scale': 50}}", test_quote(a.comp->name));
    const sn_image before = test_render(a.project, 0);
    const json_t *jump =
        CALL(a.project, "rig_cycle",
             "{'comp': %s, 'kind': 'jump', 'bounce': 3, 'start': 1, 'duration': 2}",
             test_quote(a.comp->name));
    CHECK(test_number(jump, "shift.1") > 200 && a.comp->height > 1280);
    const sn_image after = test_render(a.project, 0);
    CHECK(test_psnr(&before, &after) > 45);
    const sn_vec2 root = actor_joint(&a, a.character.root, 0);
    CALL(a.project, "rig_pose", "{'comp': %s, 'action': 'apply', 'name': 'Rest'}",
         test_quote(a.comp->name));
    CHECK_NEAR(sn_vec2_distance(actor_joint(&a, a.character.root, 0), root), 0, 1e-9);
}

TEST(the_work_area_is_the_speech_if_that_is_longer) {
    const actor a = actor_pip();
    CALL(a.project, "rig_lipsync", "{'audio': %s}",
         test_quote(test_defer(free, realpath("examples/pip/hello.wav", NULL))));
    CALL(a.project, "rig_cycle", "{'kind': 'walk'}");
    CHECK_NEAR(a.comp->work_duration, 2.8, 1e-9);
    CALL(a.project, "rig_cycle", "{'kind': 'idle', 'frames': 400}");
    CHECK_NEAR(a.comp->work_duration * 30, 400, 1e-9);
    CHECK(sn_layer_spans(sn_layer_named(a.comp, "Torso"), 13.3));
}

TEST(what_cannot_be_done_is_explained) {
    CHECK_CONTAINS(CALL_FAILS(test_comp(64, 64), "rig_cycle", "{'kind': 'walk'}"), "run rig_auto");
    sinew_project *p = actor_pip().project;
    static const char *const cases[][2] = {
        {"\"walk\", \"frames\": 20, \"speed\": 2", "give one of them"},
        {"\"idle\", \"travel\": true", "can travel"},
        {"\"walk\", \"blend_out\": 1", "needs an end"},
        {"\"walk\", \"start\": -1", "must be from 0"},
        {"\"walk\", \"frames\": 40, \"duration\": \"10f\"", "too few"},
        {"\"jump\", \"duration\": \"3f\"", "6 frames or more"},
        {"\"walk\", \"duration\": 2, \"distance\": 9000", "cover at most"},
        {"\"walk\", \"duration\": 3000", "past the limit"},
        {"\"walk\", \"distance\": 1000000", "limit"},
    };
    for (size_t i = 0; i < SN_COUNT(cases); i++)
        CHECK_CONTAINS(CALL_FAILS(p, "rig_cycle", "{'kind': %s}", cases[i][0]), cases[i][1]);
    CALL(p, "ae_set_layer_props", "{'layer': 'Foot L Ctrl', 'props': {'parent': null}}");
    CHECK_CONTAINS(CALL_FAILS(p, "rig_cycle", "{'kind': 'walk'}"), "a leg or its control");
}

TEST(a_stick_figure_seen_from_the_front_keeps_its_feet_apart_and_its_arms_alike) {
    figure *f = figure_create(400, 400);
    figure_add(f, "arm R", (sn_vec2){200, 150}, (sn_vec2){80, 150}, 5, true);
    figure_add(f, "torso", (sn_vec2){200, 110}, (sn_vec2){200, 260}, 5, true);
    figure_add(f, "arm L", (sn_vec2){200, 150}, (sn_vec2){320, 150}, 5, true);
    figure_add(f, "leg R", (sn_vec2){200, 260}, (sn_vec2){160, 380}, 5, true);
    figure_add(f, "leg L", (sn_vec2){200, 260}, (sn_vec2){240, 380}, 5, true);
    figure_add(f, "head", (sn_vec2){200, 70}, (sn_vec2){200, 70}, 45, true);
    const actor a = actor_figure(f, "stick.psd");
    CALL(a.project, "rig_cycle", "{'kind': 'walk', 'frames': 30}");
    const double middle = actor_joint(&a, a.character.root, 0).x;
    double reach[2] = {0};
    for (int frame = 0; frame < 30; frame++) {
        CHECK(actor_joint(&a, actor_limb(&a, SN_LIMB_LEG, 1)->end, frame).x >
              actor_joint(&a, actor_limb(&a, SN_LIMB_LEG, 0)->end, frame).x + 20);
        for (int i = 0; i < 2; i++)
            reach[i] +=
                (actor_joint(&a, actor_limb(&a, SN_LIMB_ARM, i)->lower, frame).x - middle) / 30;
    }
    CHECK(reach[0] < -10);
    CHECK_NEAR(reach[1], -reach[0], 2);
}

TEST(the_doctor_accepts_a_shoulder_in_a_sleeve) {
    figure *f = figure_create(400, 520);
    figure_add(f, "leg R", (sn_vec2){170, 240}, (sn_vec2){170, 478}, 22, true);
    figure_add(f, "leg L", (sn_vec2){230, 240}, (sn_vec2){230, 478}, 22, true);
    figure_add(f, "torso", (sn_vec2){200, 115}, (sn_vec2){200, 265}, 55, false);
    figure_add(f, "head", (sn_vec2){200, 75}, (sn_vec2){200, 75}, 48, true);
    figure_add(f, "upper arm R", (sn_vec2){128, 175}, (sn_vec2){112, 215}, 7, true);
    figure_add(f, "forearm R", (sn_vec2){112, 215}, (sn_vec2){100, 275}, 7, true);
    figure_add(f, "sleeve R", (sn_vec2){148, 126}, (sn_vec2){126, 180}, 13, true);
    const actor a = actor_figure(f, "sleeve.psd");
    CALL(a.project, "rig_cycle", "{'kind': 'wave'}");
    CHECK(actor_limb(&a, SN_LIMB_ARM, 0)->root.y < 140 - 500);
    const json_t *report = CALL(a.project, "rig_check", "{}");
    CHECK_THAT(!strstr(test_json(report, "findings"), "anchor-off-joint"), "%s",
               test_json(report, "findings"));
}
