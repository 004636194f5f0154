/* One promise at a time, on a plain figure seen from the front. */
#include "anatomy/puppet.h"
#include "rig/anatomy/picture.h"
#include "rig/character.h"
#include "support/test.h"

enum { LEG_R, LEG_L, TORSO, HEAD, UPPER_R, FORE_R, HAND_R, ARM_L };

static int bar(figure *f, const char *path, double x0, double y0, double x1, double y1,
               double radius) {
    return figure_add(f, path, (sn_vec2){x0, y0}, (sn_vec2){x1, y1}, radius, true);
}

static int dot(figure *f, const char *path, double x, double y, double radius) {
    return bar(f, path, x, y, x, y, radius);
}

static figure *plain_figure(void) {
    figure *f = figure_create(400, 400);
    bar(f, "Leg R", 180, 230, 175, 370, 13);
    bar(f, "Leg L", 220, 230, 225, 370, 13);
    figure_add(f, "Torso", (sn_vec2){200, 115}, (sn_vec2){200, 245}, 40, false);
    dot(f, "Head", 200, 75, 48);
    bar(f, "Upper Arm R", 160, 135, 125, 180, 10);
    bar(f, "Forearm R", 125, 180, 110, 235, 10);
    dot(f, "Hand R", 107, 247, 14);
    bar(f, "Arm L", 240, 135, 295, 250, 10);
    return f;
}

static sn_anatomy *try_with(figure *f, const char *overrides, sn_error *err) {
    json_t *json = overrides ? sn_json_parse(overrides, strlen(overrides), 1, err) : NULL;
    CHECK(json || !overrides);
    f->input.overrides = json;
    sn_anatomy *a = sn_anatomy_find(&f->input, err);
    f->input.overrides = NULL;
    json_decref(json);
    return a;
}

static sn_anatomy *analyse(figure *f, const char *overrides) {
    sn_error err;
    sn_anatomy *a = try_with(f, overrides, &err);
    CHECK_OK(a);
    return a;
}

static void finish(figure *f, sn_anatomy *a) {
    sn_anatomy_free(a);
    figure_free(f);
}

TEST(shading_clothes_and_props_ride_on_the_part_that_carries_them) {
    figure *f = plain_figure();
    const int clipped = dot(f, "Layer 9", 250, 160, 60),
              shade = bar(f, "shadow", 183, 250, 180, 350, 5);
    const int sleeve = bar(f, "Layer 11", 160, 135, 148, 150, 13),
              hat = bar(f, "gorro", 170, 30, 230, 30, 16);
    const int sword = bar(f, "Schwert", 107, 260, 60, 120, 4),
              stray = dot(f, "signature", 380, 380, 8);
    f->layers[clipped].clipped = true;
    sn_anatomy *a = analyse(f, NULL);
    CHECK(a->limb_count == 4 && a->view == SN_VIEW_FRONT);
    CHECK(a->parts[clipped].parent == ARM_L && a->parts[clipped].role == SN_ROLE_DETAIL);
    CHECK(a->parts[shade].parent == LEG_R && a->parts[shade].limb == a->parts[LEG_R].limb);
    CHECK(a->parts[sleeve].parent == UPPER_R && a->parts[hat].parent == HEAD);
    CHECK(a->parts[sword].parent == HAND_R && a->parts[sword].role == SN_ROLE_PROP);
    CHECK(a->parts[stray].role == SN_ROLE_UNPLACED && !a->parts[stray].hide);
    CHECK_CONTAINS(a->warnings[0], "signature");
    finish(f, a);
}

TEST(a_shadow_on_the_ground_is_kept_but_is_not_the_ground) {
    figure *f = plain_figure();
    const int shadow = bar(f, "shadow", 140, 385, 260, 385, 12);
    sn_anatomy *a = analyse(f, NULL);
    CHECK(a->parts[shadow].parent == -1 && !a->parts[shadow].hide);
    CHECK_NEAR(a->ground, 383, 0.5);
    finish(f, a);
}

TEST(eyes_are_sorted_by_shape_whatever_their_names) {
    figure *f = plain_figure();
    const int white = dot(f, "pupil L", 218, 70, 12), pupil = dot(f, "eye L", 218, 70, 6);
    const int other = dot(f, "eye R", 182, 70, 12), brow = bar(f, "brow L", 210, 50, 226, 50, 2);
    const int shut = bar(f, "eyes closed", 172, 72, 228, 72, 2);
    sn_anatomy *a = analyse(f, NULL);
    CHECK(a->eye_count == 2);
    const sn_anatomy_eye *left = &a->eyes[a->eyes[0].white != white],
                         *right = &a->eyes[a->eyes[0].white == white];
    CHECK(left->white == white && left->pupil == pupil && left->brow == brow &&
          left->side == SN_SIDE_LEFT);
    CHECK(right->white == other && right->pupil == -1 && right->brow == -1);
    CHECK(left->closed == shut && right->closed == shut && a->parts[shut].hide);
    finish(f, a);
}

TEST(expressions_left_visible_become_a_set_with_the_plain_one_showing) {
    figure *f = plain_figure();
    const int eye = dot(f, "eye L", 218, 70, 12), pupil = dot(f, "pupil L", 218, 70, 5);
    const int angry = dot(f, "eye L angry", 218, 71, 13), sad = dot(f, "~eye L 2", 218, 71, 11);
    sn_anatomy *a = analyse(f, NULL);
    CHECK(a->eye_count == 1 && a->eyes[0].white == eye && a->eyes[0].pupil == pupil);
    CHECK(a->set_count == 1 && a->sets[0].count == 3 && a->parts[angry].hide &&
          a->parts[sad].set == 0);
    CHECK(a->parts[pupil].set == 0 && a->parts[pupil].drawing == a->sets[0].shown);
    finish(f, a);
}

TEST(a_second_pose_of_an_arm_is_hidden_and_a_hidden_hat_keeps_its_place) {
    figure *f = plain_figure();
    const int raised = bar(f, "Arm L alt", 240, 135, 340, 60, 10),
              hat = bar(f, "~hat", 170, 30, 230, 30, 16);
    sn_anatomy *a = analyse(f, NULL);
    CHECK(a->limb_count == 4 && a->parts[raised].hide && a->parts[ARM_L].role == SN_ROLE_ARM);
    CHECK(a->parts[hat].role == SN_ROLE_UNUSED && a->parts[hat].parent == HEAD &&
          !a->parts[hat].hide);
    finish(f, a);
}

TEST(an_unnamed_face_is_found_from_its_layout) {
    figure *f = plain_figure();
    dot(f, "Layer 1", 218, 70, 11);
    dot(f, "Layer 2", 182, 70, 11);
    const int pupil = dot(f, "Layer 3", 182, 70, 5),
              mouth = bar(f, "Layer 4", 188, 100, 212, 100, 4);
    sn_anatomy *a = analyse(f, NULL);
    CHECK(a->eye_count == 2 && a->parts[pupil].role == SN_ROLE_PUPIL && a->mouth == mouth);
    finish(f, a);
}

TEST(mouths_left_visible_become_one_set_with_the_closed_one_showing) {
    figure *f = plain_figure();
    const int closed = bar(f, "Mouth/rest", 188, 100, 212, 100, 2),
              open = bar(f, "Mouth/Ah/lips", 192, 100, 208, 100, 11);
    const int teeth = bar(f, "Mouth/Ah/teeth", 194, 94, 206, 94, 3),
              round = dot(f, "Mouth/~Oh", 200, 100, 8);
    sn_anatomy *a = analyse(f, NULL);
    const sn_drawing_set *set = &a->sets[a->mouth_set];
    CHECK(set->count == 3 && a->mouth == closed && a->parts[closed].parent == HEAD);
    CHECK(set->drawings[a->mouth_poses[1]].layer == open &&
          set->drawings[a->mouth_poses[3]].layer == round);
    CHECK(a->parts[open].hide && a->parts[teeth].hide && !a->parts[closed].hide &&
          !a->parts[round].hide);
    CHECK(a->parts[teeth].parent == open && a->parts[teeth].drawing == a->parts[open].drawing);
    finish(f, a);
}

TEST(numbered_mouths_get_their_poses_from_their_shapes) {
    figure *f = plain_figure();
    const int wide = bar(f, "mouth 1", 188, 100, 212, 100, 11),
              round = dot(f, "mouth 2", 200, 100, 8);
    const int flat = bar(f, "mouth 3", 188, 100, 212, 100, 2);
    sn_anatomy *a = analyse(f, NULL);
    const sn_drawing *drawings = a->sets[a->mouth_set].drawings;
    CHECK(drawings[a->mouth_poses[0]].layer == flat && drawings[a->mouth_poses[1]].layer == wide);
    CHECK(drawings[a->mouth_poses[3]].layer == round && a->mouth == flat);
    finish(f, a);
}

TEST(lips_and_teeth_are_one_mouth) {
    figure *f = plain_figure();
    const int lips = bar(f, "Mouth/lips", 190, 100, 210, 100, 9),
              teeth = bar(f, "Mouth/teeth", 194, 96, 206, 96, 3);
    sn_anatomy *a = analyse(f, NULL);
    CHECK(a->mouth == lips && a->mouth_set == -1 && a->parts[teeth].parent == lips &&
          !a->parts[teeth].hide);
    finish(f, a);
}

TEST(spare_hands_are_alternatives_and_a_glove_is_not) {
    figure *f = plain_figure();
    const int fist = dot(f, "~Hand R fist", 107, 246, 12),
              spare = dot(f, "Hand R alt", 108, 249, 15);
    const int glove = dot(f, "Glove R", 107, 247, 15);
    sn_anatomy *a = analyse(f, NULL);
    CHECK(a->set_count == 1 && a->sets[0].count == 3 &&
          a->sets[0].drawings[a->sets[0].shown].layer == HAND_R);
    CHECK(a->parts[fist].set == 0 && a->parts[spare].hide && !a->parts[glove].hide &&
          a->parts[glove].parent == HAND_R);
    finish(f, a);
}

TEST(floating_hands_and_feet_still_make_limbs) {
    figure *f = figure_create(300, 300);
    dot(f, "body", 150, 120, 60);
    dot(f, "hand L", 245, 150, 16);
    dot(f, "hand R", 55, 150, 16);
    bar(f, "foot L", 170, 230, 200, 230, 12);
    bar(f, "foot R", 110, 230, 140, 230, 12);
    sn_anatomy *a = analyse(f, NULL);
    CHECK(a->limb_count == 4);
    for (const sn_anatomy_limb *limb = a->limbs; limb < a->limbs + 4; limb++)
        CHECK(limb->upper == -1 && limb->end > 0 &&
              sn_vec2_distance(limb->root, (sn_vec2){150, 120}) < 70);
    finish(f, a);
}

TEST(a_foot_drawn_mid_stride_gets_its_slanted_sole) {
    figure *f = figure_create(400, 400);
    bar(f, "leg far", 200, 220, 110, 330, 12);
    const int foot = bar(f, "foot far", 104, 336, 144, 376, 10);
    bar(f, "leg near", 200, 220, 250, 366, 12);
    bar(f, "foot near", 250, 376, 305, 376, 10);
    figure_add(f, "torso", (sn_vec2){200, 100}, (sn_vec2){200, 235}, 32, false);
    dot(f, "head", 205, 65, 42);
    sn_anatomy *a = analyse(f, NULL);
    const sn_anatomy_limb *leg = &a->limbs[a->parts[foot].limb];
    CHECK(a->view == SN_VIEW_SIDE && a->facing == 1 && leg->far && leg->bend == 1);
    CHECK_NEAR(sn_degrees(atan2(leg->toe.y - leg->heel.y, leg->toe.x - leg->heel.x)), 45, 6);
    CHECK_NEAR(a->ground, 386, 0.5);
    sn_anatomy_free(a);

    f->layers[foot].visible = false;
    const int hanging = bar(f, "foot far", 106, 332, 110, 376, 9);
    a = analyse(f, NULL);
    leg = &a->limbs[a->parts[hanging].limb];
    CHECK_NEAR(sn_degrees(atan2(leg->toe.y - leg->heel.y, leg->toe.x - leg->heel.x)), 85, 8);
    finish(f, a);
}

TEST(a_square_cut_joint_asks_for_a_fill_and_a_round_one_does_not) {
    figure *f = plain_figure();
    f->layers[ARM_L].visible = false;
    figure_add(f, "Upper Arm L", (sn_vec2){235, 135}, (sn_vec2){300, 135}, 12, false);
    const int lower =
        figure_add(f, "Forearm L", (sn_vec2){300, 135}, (sn_vec2){370, 135}, 12, false);
    sn_anatomy *a = analyse(f, NULL);
    CHECK_NEAR(a->parts[lower].fill_radius, 11.5, 1);
    CHECK_NEAR(a->parts[FORE_R].fill_radius, 0, 0);
    finish(f, a);
}

TEST(overrides_correct_every_kind_of_decision) {
    figure *f = plain_figure();
    const int badge = dot(f, "Things/badge", 200, 160, 9), spare = dot(f, "~monocle", 215, 70, 9);
    sn_anatomy *a = analyse(
        f, "{\"view\":\"side\",\"facing\":\"left\",\"ground\":390,\"parts\":["
           "{\"layer\":\"Things/badge\",\"parent\":\"Head\",\"role\":\"prop\"},"
           "{\"layer\":\"monocle\",\"hidden\":false},{\"layer\":\"Hand R\",\"hidden\":true},"
           "{\"layer\":{\"id\":5},\"joint\":[126,178]},{\"layer\":\"Leg L\",\"role\":\"tail\"},"
           "{\"layer\":\"Arm L\",\"side\":\"right\",\"middle\":[270,190],\"end\":[290,240]}]}");
    CHECK(a->view == SN_VIEW_SIDE && a->facing == -1 && a->ground == 390);
    CHECK(a->parts[badge].parent == HEAD && a->parts[badge].role == SN_ROLE_PROP &&
          a->parts[badge].confidence == 1);
    CHECK(a->parts[spare].show && a->parts[spare].parent == HEAD && a->parts[HAND_R].hide);
    const sn_anatomy_limb *right = &a->limbs[a->parts[FORE_R].limb],
                          *left = &a->limbs[a->parts[ARM_L].limb];
    CHECK(right->end == FORE_R && right->middle.x == 126 && right->middle.y == 178);
    CHECK(left->side == SN_SIDE_RIGHT && left->middle.x == 270 && left->wrist.y == 240);
    CHECK(a->limbs[a->parts[LEG_L].limb].kind == SN_LIMB_TAIL);
    sn_anatomy_free(a);

    a = analyse(f, "{\"parts\":{\"Leg R\":{\"role\":\"arm\"},\"Head\":{\"role\":\"prop\"}}}");
    CHECK(a->parts[LEG_R].role == SN_ROLE_ARM && a->head == -1);
    finish(f, a);
}

TEST(wrong_overrides_say_what_and_where) {
    static const char *const cases[][2] = {
        {"[]", "must be an object"},
        {"{\"veiw\":\"side\"}", "unknown key \"veiw\"; use one of: parts, view"},
        {"{\"facing\":1}", "left, right"},
        {"{\"parts\":[{\"layer\":\"Haed\"}]}",
         "parts[0]: no layer is called \"Haed\"; did you mean \"Head\""},
        {"{\"parts\":{\"Head\":{\"role\":\"skull\"}}}", "unknown role \"skull\""},
        {"{\"parts\":{\"Head\":{\"joint\":[1e300,0]}}}", "[x, y]"},
        {"{\"parts\":{\"spot\":{\"hidden\":true}}}", "2 layers are called \"spot\""},
        {"{\"parts\":{\"Torso\":{\"parent\":\"Head\"}}}", "cannot hang from"},
    };
    figure *f = plain_figure();
    dot(f, "spot", 190, 160, 5);
    dot(f, "spot", 210, 190, 5);
    for (size_t i = 0; i < SN_COUNT(cases); i++) {
        sn_error err;
        CHECK(!try_with(f, cases[i][0], &err));
        CHECK_CONTAINS(err.message, cases[i][1]);
    }
    figure_free(f);
}

TEST(flat_and_shapeless_artwork_is_refused_with_what_it_needs) {
    sn_error err;
    figure *f = figure_create(200, 200);
    bar(f, "hero", 100, 40, 100, 160, 30);
    CHECK(!try_with(f, NULL, &err));
    CHECK_CONTAINS(err.message, "one flat picture");
    dot(f, "Layer 2", 20, 20, 10);
    dot(f, "Layer 3", 180, 30, 12);
    CHECK(!try_with(f, NULL, &err));
    CHECK_CONTAINS(err.message, "found no body");
    figure_free(f);
}

TEST(the_example_character_gets_the_joints_it_was_drawn_with) {
    static const struct {
        const char *name;
        sn_vec2 joint;
    } joints[] = {{"Upper Arm R", {500, 558}}, {"Forearm R", {468, 634}}, {"Hand L", {672, 689}},
                  {"Thigh L", {559, 705}},     {"Shin R", {509, 814}},    {"Foot R", {476, 920}},
                  {"Head", {545, 470}},        {"Tail 2", {408, 746}}};
    sn_error err;
    figure *f = figure_read("examples/pip/pip.psd", &err);
    CHECK_OK(f);
    sn_anatomy *a = analyse(f, NULL);
    size_t checked = 0;
    for (size_t i = 0; i < a->part_count; i++)
        for (size_t k = 0; k < SN_COUNT(joints); k++)
            if (!strcmp(f->layers[i].name, joints[k].name)) {
                CHECK_THAT(sn_vec2_distance(a->parts[i].joint, joints[k].joint) <
                               (a->parts[i].limb < 0 ? 9 : 6),
                           "%s", joints[k].name);
                checked++;
            }
    CHECK(checked == SN_COUNT(joints) && a->limb_count == 5 && a->eye_count == 2 &&
          a->sets[a->mouth_set].count == 7);
    CHECK(a->view == SN_VIEW_THREE_QUARTER && a->facing == 1 && !a->warning_count);
    CHECK_NEAR(a->ground, 980, 1);

    sn_image picture;
    CHECK_OK(sn_anatomy_picture(&f->input, a, 300, &picture, &err));
    int red = 0;
    for (int y = 0; y < picture.height; y++)
        for (int x = 0; x < picture.width; x++)
            red += !memcmp(sn_image_at(&picture, x, y), (uint8_t[]){255, 77, 77, 255}, 4);
    CHECK_THAT(red > 100, "the right limbs' bones cover %d pixels", red);
    sn_image_free(&picture);
    finish(f, a);
}

TEST(a_character_description_reads_back_and_names_what_is_wrong) {
    const sn_character written = {.view = SN_VIEW_SIDE,
                                  .facing = -1,
                                  .ground = 0.1,
                                  .height = 300,
                                  .root = 1,
                                  .controls = 2,
                                  .hips = 3,
                                  .torso = 4,
                                  .limb_count = 1,
                                  .limbs = {{.kind = SN_LIMB_LEG,
                                             .far = true,
                                             .upper = 5,
                                             .lower = 6,
                                             .end = 7,
                                             .control = 8,
                                             .toe = {-20.5, 0},
                                             .bend = -1}}};
    sn_character read;
    sn_error err;
    json_t *data = sn_character_write(&written);
    CHECK_OK(sn_character_read(data, &read, &err));
    json_t *again = sn_character_write(&read);
    CHECK(json_equal(data, again) && read.limbs[0].toe.x == -20.5 && read.limbs[0].far &&
          read.facing == -1);
    json_object_set_new(json_object_get(data, "character"), "hips", json_real(-1));
    CHECK(!sn_character_read(data, &read, &err));
    CHECK_CONTAINS(err.message, "\"hips\"");
    CHECK(!sn_character_is_described(NULL));
    json_decref(data);
    json_decref(again);
}

TEST(a_stick_figure_has_all_its_limbs_without_names) {
    figure *f = figure_create(200, 400);
    const int leg = bar(f, "1", 100, 270, 55, 380, 5),
              other_leg = bar(f, "2", 100, 270, 145, 380, 5);
    const int torso = bar(f, "3", 100, 110, 100, 270, 5);
    const int arm = bar(f, "4", 100, 160, 45, 235, 5),
              other_arm = bar(f, "5", 100, 160, 155, 235, 5);
    const int head = dot(f, "6", 100, 65, 50);
    sn_anatomy *a = analyse(f, NULL);
    CHECK(a->torso == torso && a->head == head && a->limb_count == 4);
    CHECK(a->parts[arm].role == SN_ROLE_ARM && a->parts[other_arm].role == SN_ROLE_ARM);
    CHECK(a->parts[leg].role == SN_ROLE_LEG && a->parts[other_leg].role == SN_ROLE_LEG);
    finish(f, a);
}

TEST(legs_that_kept_the_names_of_other_parts_are_still_legs) {
    figure *f = plain_figure();
    f->layers[LEG_R].name = "Hand R copy";
    f->layers[LEG_L].name = "under body";
    sn_anatomy *a = analyse(f, NULL);
    CHECK(a->parts[LEG_R].role == SN_ROLE_LEG && a->parts[LEG_L].role == SN_ROLE_LEG);
    CHECK(a->parts[HAND_R].role == SN_ROLE_HAND && a->torso == TORSO);
    CHECK_CONTAINS(a->warnings[0], "against its name");
    finish(f, a);
}

static figure *armless_figure(void) {
    figure *f = plain_figure();
    f->input.layer_count = UPPER_R;
    return f;
}

TEST(an_arm_drawn_from_the_hem_of_its_sleeve_turns_at_the_shoulder) {
    figure *f = armless_figure();
    const int arm = bar(f, "Upper Arm R", 142, 172, 124, 214, 7);
    bar(f, "Forearm R", 124, 214, 110, 265, 7);
    dot(f, "Hand R", 108, 274, 10);
    const int sleeve = bar(f, "Sleeve R", 162, 126, 140, 177, 13);
    sn_anatomy *a = analyse(f, NULL);
    CHECK(a->parts[sleeve].parent == arm && a->parts[sleeve].role == SN_ROLE_CLOTHING);
    CHECK(sn_vec2_distance(a->parts[arm].joint, (sn_vec2){162, 126}) < 8);
    finish(f, a);
}

/* The arm on the right of the screen lies behind the torso. */
static figure *stacked_figure(double far_hand_x) {
    figure *f = figure_create(400, 400);
    bar(f, "Arm L", 240, 135, far_hand_x, 250, 10);
    bar(f, "Leg R", 180, 230, 180, 370, 13);
    bar(f, "Leg L", 220, 230, 220, 370, 13);
    figure_add(f, "Torso", (sn_vec2){200, 115}, (sn_vec2){200, 245}, 40, false);
    dot(f, "Head", 200, 75, 48);
    bar(f, "Arm R", 160, 135, 125, 250, 10);
    return f;
}

TEST(one_arm_behind_the_body_is_a_turn_towards_it_unless_the_figure_mirrors_itself) {
    for (int mirrored = 0; mirrored < 2; mirrored++) {
        figure *f = stacked_figure(255);
        figure_scale(f, mirrored ? -1 : 1, 1);
        sn_anatomy *a = analyse(f, NULL);
        CHECK(a->view == SN_VIEW_THREE_QUARTER && a->facing == (mirrored ? -1 : 1));
        finish(f, a);
    }
    figure *f = stacked_figure(275);
    sn_anatomy *a = analyse(f, NULL);
    CHECK(a->view == SN_VIEW_FRONT);
    finish(f, a);
}

TEST(a_foot_with_no_leg_gets_no_fill_on_the_body) {
    figure *f = figure_create(300, 300);
    dot(f, "Body", 150, 130, 100);
    const int foot = figure_add(f, "Foot R", (sn_vec2){70, 235}, (sn_vec2){140, 235}, 22, false);
    figure_add(f, "Foot L", (sn_vec2){160, 235}, (sn_vec2){230, 235}, 22, false);
    sn_anatomy *a = analyse(f, NULL);
    CHECK(a->parts[foot].role == SN_ROLE_FOOT);
    CHECK(a->parts[foot].fill_radius == 0 && a->parts[foot].fill_reach == 0);
    finish(f, a);
}
