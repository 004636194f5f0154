/* Faults in the artwork and its anchors. */
#include "check/patient.h"

static const double sizes[] = {0.5, 1, 2.3};

TEST(square_ends_open_a_sixth_of_their_disc) {
    static const struct {
        const char *part;
        double radius;
    } joints[] = {{SHIN, 18}, {FOREARM, 15}, {HAND, 14}};
    for (size_t i = 0; i < SN_COUNT(joints); i++)
        for (int rigged = 0; rigged < 2; rigged++) {
            double size = sizes[(i + (size_t)rigged) % 3], radius = joints[i].radius * size - 1;
            sinew_project *project =
                patient((patient_desc){size, .cut = joints[i].part, .no_rig = !rigged});
            json_t *finding = expect_only(project, "joint-gap", joints[i].part);
            double wedge = SN_PI * radius * radius / 6;
            CHECK_NEAR(test_number(finding, "amount"), wedge, 0.3 * wedge);
            CHECK_CONTAINS(test_string(finding, "detail"), "60°");
            expect_cure(project);
        }
}

TEST(a_gap_is_an_error_only_once_the_animation_opens_it) {
    for (int still = 0; still < 2; still++)
        CHECK_JSON(
            expect_only(patient((patient_desc){.cut = SHIN, .still = still}), "joint-gap", SHIN),
            "severity", still ? "'warn'" : "'error'");
}

TEST(hidden_holes_and_parts_drawn_apart_are_notes) {
    json_t *hidden = expect_sound(patient((patient_desc){.cut = FOREARM, .has_pad = true}));
    CHECK(test_number(hidden, "counts.note") <= 1);
    json_t *apart = expect_sound(patient((patient_desc){.cut = FOREARM, .apart = 9}));
    CHECK_NEAR(test_number(finding_of(apart, "joint-gap", FOREARM), "amount"), 9, 1.5);
}

TEST(a_backdrop_hides_no_hole) {
    sinew_project *project = patient((patient_desc){.cut = FOREARM});
    CALL(project, "ae_create_layer", "{'kind':'solid','options':{'name':'sky'}}");
    CALL(project, "ae_set_layer_props", "{'layer':'sky','props':{'index':22}}");
    expect_only(project, "joint-gap", FOREARM);
}

TEST(an_anchor_off_its_joint_is_told_where_it_belongs) {
    static const struct {
        const char *part;
        sn_vec2 offset;
    } cases[] = {{FOREARM, {9, -3}},   {FOREARM, {40, -12}}, {SHIN, {0, 12}},  {SHIN, {-3, -20}},
                 {UPPER_ARM, {-8, 9}}, {THIGH, {3, 14}},     {HAND, {14, -4}}, {FOOT, {25, 0}}};
    for (size_t i = 0; i < SN_COUNT(cases); i++)
        for (int rigged = 0; rigged < 2; rigged++) {
            double size = sizes[(i + 1) % 3];
            sinew_project *project =
                patient((patient_desc){size, .misplaced = cases[i].part, .offset = cases[i].offset,
                                       .still = true, .no_rig = !rigged});
            json_t *finding = expect_only(project, "anchor-off-joint", cases[i].part);
            sn_vec2 joint = sn_vec2_scale(patient_joint(cases[i].part), size);
            CHECK_NEAR(test_number(finding, "amount"), size * sn_vec2_length(cases[i].offset),
                       1 + size);
            CHECK_NEAR(test_number(finding, "belongs.0"), joint.x, 1 + size);
            CHECK_NEAR(test_number(finding, "belongs.1"), joint.y, 1 + size);
            sn_image before = test_render(project, 0);
            CALL(project, "rig_check", "{'fix':true}");
            expect_sound(project);
            sn_image after = test_render(project, 0);
            CHECK_THAT(test_psnr(&before, &after) > 40, "case %zu moved the art", i);
        }
}

TEST(an_anchor_a_pixel_or_two_off_is_left_alone) {
    expect_sound(patient((patient_desc){.misplaced = FOREARM, .offset = {2, -1.5}}));
    expect_sound(patient((patient_desc){2.3, .misplaced = THIGH, .offset = {-3, 2}}));
}

TEST(a_feature_still_painted_on_the_head_is_a_ghost) {
    for (size_t i = 0; i < SN_COUNT(sizes); i++) {
        bool is_mouth = i != 1;
        const char *feature = is_mouth ? LIPS : WHITE;
        json_t *finding = expect_only(patient((patient_desc){sizes[i], .ghost = feature}),
                                      "ghost-feature", feature);
        double area = (is_mouth ? 230 + 25 * SN_PI : 324 * SN_PI) * sizes[i] * sizes[i];
        CHECK_CONTAINS(test_string(finding, "where"), HEAD);
        CHECK_NEAR(test_number(finding, "amount"), area, 0.2 * area);
    }
}

TEST(pins_that_cross_fold_the_puppet) {
    for (size_t i = 0; i < 2; i++) {
        double k = sizes[i];
        sinew_project *project = patient((patient_desc){k, .no_rig = true});
        json_t *pins =
            CALL(project, "rig_pins",
                 "{'layer':'" TORSO "','pins':[{'at':[%g,%g]},{'at':[%g,%g]},{'at':[%g,%g]}]}",
                 45 * k, 30 * k, 45 * k, 100 * k, 45 * k, 170 * k);
        const char *path = test_defer(free, sn_json_text(test_at(pins, "pins.1.path")));
        const char *keys =
            "{'layer':'" TORSO
            "','path':%s,'keys':[{'time':0,'value':[%g,%g]},{'time':1,'value':[%g,%g]}]}";
        CALL(project, "ae_add_keyframes", keys, path, 45 * k, 100 * k, 52 * k, 100 * k);
        expect_sound(project);
        CALL(project, "ae_add_keyframes", keys, path, 45 * k, 100 * k, 45 * k, 10 * k);
        CHECK_NEAR(test_number(expect_only(project, "puppet-fold", TORSO), "frame"), 30, 10);
    }
}

TEST(round_ends_are_found_wherever_they_fall_on_the_pixel_grid) {
    for (int i = 0; i < 8; i++) {
        double radius = 12 + 3.5 * i, x = 300 + 0.25 * i;
        sinew_project *project = test_comp(600, 400);
        for (int k = 0; k < 2; k++) {
            CALL(project, "ae_shape", "{'name':'%c','size':[%g,%g],'roundness':%g,'fill':'#f80'}",
                 'A' + k, 8 * radius, 2 * radius, radius);
            set_value(project, k ? "B" : "A", "Position",
                      test_format("[%g,200]", x + (k ? 3 : -3) * radius));
        }
        set_parent(project, "B", "A");
        CALL(project, "ae_set_comp_settings", "{'settings':{'workAreaDuration':'2f'}}");
        CALL(project, "rig_joint", "{'layer':'B','at':[%g,200]}", x);
        expect_sound(project);
        CALL(project, "rig_joint", "{'layer':'B','at':[%g,200]}",
             x + (i % 2 ? 0.6 : -0.6) * radius);
        CHECK_NEAR(test_number(expect_only(project, "anchor-off-joint", "B"), "belongs.0"), x, 2);
    }
}

TEST(a_sliver_of_overlap_is_not_the_joint_of_an_anchor_that_has_the_whole_girth_about_it) {
    sinew_project *project = test_comp(400, 400);
    CALL(project, "ae_shape", "{'name':'thigh','size':[48,160],'fill':'#f80'}");
    set_value(project, "thigh", "Position", "[200,120]");
    /* The shin's top slants up to one corner, the only place where the two overlap. */
    CALL(project, "ae_create_layer", "{'kind':'solid','options':{'name':'shin'}}");
    CALL(project, "ae_masks",
         "{'layer':'shin','action':'add','mask':{'vertices':"
         "[[176,201],[206,201],[212,188],[224,188],[224,360],[176,360]],'closed':true}}");
    set_parent(project, "shin", "thigh");
    CALL(project, "ae_set_comp_settings", "{'settings':{'workAreaDuration':'2f'}}");
    CALL(project, "rig_joint", "{'layer':'shin','at':[200,200]}");
    CHECK(!finding_of(CALL(project, "rig_check", "{}"), "anchor-off-joint", "shin"));
    CALL(project, "rig_joint", "{'layer':'shin','at':[200,260]}");
    CHECK(finding_of(CALL(project, "rig_check", "{}"), "anchor-off-joint", "shin"));
}
