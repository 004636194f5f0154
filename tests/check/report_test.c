/* Sound rigs, and what rig_check and rig_motion give back. */
#include "check/patient.h"

#include "base/process.h"
#include "import/artwork.h"

TEST(a_sound_rig_has_no_finding_at_any_size_and_is_not_changed) {
    static const double sizes[] = {0.3, 0.5, 1, 1.7, 3};
    for (size_t i = 0; i < SN_COUNT(sizes); i++) {
        sinew_project *project =
            patient((patient_desc){sizes[i], .still = i == 1, .has_pad = i == 3});
        const char *before = test_saved_text(project);
        sn_vec3 hand = test_where(project, HAND, 0.3);
        json_t *result = CALL(project, "rig_check", "{'fix':%s}", i % 2 ? "true" : "false");
        CHECK_JSON(result, "findings", "[]");
        CHECK_JSON(result, "examined.limbs", "3");
        CHECK(test_number(result, "examined.joints") >= 10);
        assert_string_equal(test_saved_text(project), before);
        CHECK(sn_vec3_distance(test_where(project, HAND, 0.3), hand) == 0);
    }
    expect_sound(patient((patient_desc){.no_rig = true}));
    CHECK_JSON(expect_sound(test_comp(64, 64)), "verdict", "'clean'");
}

TEST(the_example_is_sound_as_scripted) {
    CHECK_JSON(expect_sound(test_script("examples/pip/rig.txt")), "examined.limbs", "4");
}

TEST(the_example_is_sound_in_every_cycle) {
    sinew_project *project = test_project();
    CALL(project, "ae_import_file", "{'path':'examples/pip/pip.psd','importAs':'comp_cropped'}");
    CALL(project, "rig_auto", "{}");
    static const char *const cycles[][2] = {{"walk", ""},
                                            {"run", ""},
                                            {"wave", ""},
                                            {"jump", ""},
                                            {"walk", ",\"start\":1,\"duration\":4"},
                                            {"walk", ",\"travel\":true,\"duration\":4"}};
    for (size_t i = 0; i < SN_COUNT(cycles); i++) {
        CALL(project, "rig_cycle", "{'kind':'%s'%s}", cycles[i][0], cycles[i][1]);
        expect_sound(project);
        CALL(project, "ae_undo", "{}");
    }
}

TEST(every_limb_joint_of_the_scripted_robot_tears_until_it_is_filled) {
    test_shared("corpus/characters/robot.psb");
    sinew_project *project = test_script("tests/guide/robot.txt");
    static const char *const torn[] = {"ante brazo de",   "ante brazo iz",    "brazo derecho",
                                       "brazo izquierdo", "mano derecha",     "mano izquierda",
                                       "pierna derecha",  "pierna izquierda", "tobillo de",
                                       "tobillo iz",      "pie de",           "pie iz"};
    expect_only(project, "joint-gap", torn[0]);
    json_t *result = CALL(project, "rig_check", "{}");
    for (size_t i = 0; i < SN_COUNT(torn); i++)
        CHECK_THAT(finding_of(result, "joint-gap", torn[i]), "%s", torn[i]);
    CALL(project, "rig_check", "{'fix':true}");
    expect_sound(project);
}

TEST(a_rig_inside_a_precomp_is_examined_and_mended) {
    sinew_project *project = patient((patient_desc){0.5});
    set_value(project, FOREARM, "Scale", "[100,70]");
    CALL(project, "ae_create_comp", "{'name':'shot','open':true}");
    CALL(project, "ae_create_layer",
         "{'comp':'shot','kind':'precomp','options':{'source':'patient'}}");
    expect_only(project, "bone-scale", "patient › " FOREARM);
    expect_cure(project);
}

TEST(a_fix_that_would_do_harm_is_left_out) {
    sinew_project *project = patient((patient_desc){0.5});

    /* One switch serves both legs, and only one of them is wrong. */
    rewrite(project, FAR_THIGH, "? -1 : 1", "? 1 : -1");
    rewrite(project, FAR_SHIN, "? -1 : 1", "? 1 : -1");
    const char *before = test_saved_text(project);
    json_t *result = CALL(project, "rig_check", "{'fix':true}");
    CHECK_CONTAINS(test_string(result, "not_fixed.0.why"), "would cause ik-flip on " THIGH);
    assert_string_equal(test_saved_text(project), before);
}

static sn_image read_picture(const char *path) {
    sn_error err;
    sn_image image;
    CHECK_OK(sn_image_read(path, &image, &err));
    test_defer(free, image.pixels);
    return image;
}

TEST(the_sheet_shows_the_hole_and_the_page_keeps_names_as_text) {
    sinew_project *project = patient((patient_desc){.cut = FOREARM});
    CALL(project, "ae_set_layer_props",
         "{'layer':'" FOREARM "','props':{'name':'<img src=x onerror=1>&'}}");
    const char *sheet = test_temp("out/sheet.png"), *page = test_temp("out/report.html");
    CALL(project, "rig_check", "{'output':%s,'html':%s}", test_quote(sheet), test_quote(page));
    sn_image tile = read_picture(sheet);
    CHECK(tile.width == 300 && tile.height == 330);
    int hole = 0, skin = 0;
    for (int i = 0; i < 360; i++) {
        const uint8_t *pixel = sn_image_at(&tile, 150 + (int)(15 * cos(sn_radians(i))),
                                           187 + (int)(15 * sin(sn_radians(i))));
        hole += pixel[2] > pixel[0];
        skin += pixel[0] > pixel[2] + 60;
    }
    CHECK_THAT(hole > 40 && hole < 80 && skin > 260, "%d degrees of hole, %d of skin", hole, skin);
    const char *html = test_read(page);
    CHECK_CONTAINS(html, "&#60;img src=x onerror=1&#62;&#38;");
    CHECK_CONTAINS(html, "src=\"data:image/png;base64,iVBORw0KGgo");
    CHECK(!strstr(html, "<img src=x") && !strstr(html, "://"));
}

TEST(bad_arguments_say_what_is_wrong_and_change_nothing) {
    sinew_project *project = patient((patient_desc){0.5});
    set_value(project, FOREARM, "Scale", "[100,70]");
    CHECK_CONTAINS(CALL_FAILS(project, "rig_check", "{'start':99}"), "frames 0 to 299");
    CHECK_CONTAINS(CALL_FAILS(project, "rig_check", "{'duration':0}"), "above 0");
    CHECK_CONTAINS(CALL_FAILS(project, "rig_check", "{'html':'a.sinew'}"), ".html");
    CALL_FAILS(project, "rig_check", "{'fix':true,'output':%s}",
               test_quote(test_format("%s/a.png", test_write("file", ""))));
}

static bool run_check(const char *project, const char *flag) {
    sn_process process;
    sn_buffer out = {0};
    const char *words[] = {test_built("sinew"), "check", project, flag, NULL};
    bool ok = sn_process_start(&process, words, NULL) && sn_process_finish(&process, &out, NULL);
    sn_buffer_free(&out);
    return ok;
}

TEST(the_command_fails_on_an_error_and_saves_its_fixes) {
    sinew_project *project = patient((patient_desc){0.5});
    set_value(project, FOREARM, "Scale", "[100,70]");
    const char *path = test_temp("p.sinew");
    CHECK(sinew_project_save(project, path, NULL) == SINEW_OK);
    const char *before = test_read(path);
    CHECK(!run_check(path, NULL));
    assert_string_equal(test_read(path), before);
    CHECK(run_check(path, "--fix") && run_check(path, "--json"));
}

TEST(motion_is_measured_on_a_foot_that_only_expressions_move) {
    sinew_project *project = patient((patient_desc){0});
    const char *picture = test_temp("motion.png");
    json_t *result = CALL(project, "rig_motion",
                          "{'layers':['" FAR_FOOT "','" HEAD "'],'duration':'32f','output':%s}",
                          test_quote(picture));
    CHECK_JSON(result, "layers.0.range.x", "[142,238]");
    CHECK_JSON(result, "layers.0.range.y", "[466,500]");
    CHECK_JSON(result, "layers.0.contacts", "[{'from':16,'to':31,'speed':-6,'slide':0}]");
    CHECK_JSON(result, "layers.0.seam.jump", "0");
    CHECK_JSON(result, "layers.1.speed", "{'mean':1,'max':1,'max_at':1}");
    CHECK_CONTAINS(test_json(result, "layers.0.moved_by"),
                   FAR_THIGH " › Transform › Rotation: an expression");
    sn_image image = read_picture(picture);
    int red = 0;
    for (int y = image.height / 2; y < image.height; y++)
        for (int x = 0; x < image.width; x++)
            red += test_pixel(&image, x, y) == 0xd90d26ff;
    CHECK(red > 32 * 8);
    CHECK_JSON(CALL(project, "rig_motion", "{'layer':'" FOOT "','duration':'8f'}"),
               "layers.0.seam.jump", "48");
    CHECK_JSON(CALL(project, "rig_motion", "{'layer':'" FOOT "','duration':'1f','skins':0}"),
               "layers.0.distance", "0");
}

TEST(faults_planted_in_the_example_are_found_and_mended) {
    sinew_project *project = test_script("examples/pip/rig.txt");
    set_value(project, "Foot L Ctrl", KNOB("Flip"), "1");
    expect_only(project, "ik-flip", "Shin L");
    CALL(project, "rig_check", "{'fix':true}");
    CALL(project, "rig_joint", "{'layer':'Head','at':[560,340]}");
    expect_only(project, "anchor-off-joint", "Head");
    CALL(project, "rig_check", "{'fix':true}");
    expect_sound(project);
}

static void look_every_way(sinew_project *project) {
    const char *before = test_saved_text(project);
    CALL(project, "rig_check", "{'duration':'12f'}");
    CALL(project, "ae_proof", "{'duration':'12f','samples':3}");
    CALL(project, "rig_motion", "{'layers':[1,2],'duration':'12f','skins':1}");
    assert_string_equal(test_saved_text(project), before);
}

TEST(a_rig_with_absurd_values_is_still_examined) {
    static const char *const layers[] = {ROOT, HIPS,         TORSO, FOREARM,
                                         FOOT, FOOT_CONTROL, WHITE, PUPIL};
    static const char *const values[][2] = {{"Scale", "[0,0]"},
                                            {"Scale", "[1e7,1e7]"},
                                            {"Scale", "[1e-5,4000]"},
                                            {"Position", "[1e12,-1e12]"},
                                            {"Anchor Point", "[1e9,0]"}};
    sinew_project *project = patient((patient_desc){0.3, .still = true});
    for (size_t i = 0; i < SN_COUNT(layers) * SN_COUNT(values); i++) {
        set_value(project, layers[i % SN_COUNT(layers)], values[i % SN_COUNT(values)][0],
                  values[i % SN_COUNT(values)][1]);
        look_every_way(project);
        CALL(project, "ae_undo", "{}");
    }
}

TEST(fixing_a_random_project_never_makes_it_worse) {
    for (uint64_t seed = 1; seed <= 25; seed++) {
        sinew_project *project = test_random_project(seed, 200);
        const char *span =
            test_format("\"comp\":%g,\"start\":0,\"duration\":\"9f\"",
                        test_number(CALL(project, "ae_project_info", "{}"), "comps.0.id"));
        CALL(project, "ae_proof", "{%s}", span);
        json_t *before = CALL(project, "rig_check", "{%s}", span);
        json_t *after = CALL(project, "rig_check", "{%s,'fix':true}", span);
        CHECK(test_number(after, "counts.error") + test_number(after, "counts.warn") <=
              test_number(before, "counts.error") + test_number(before, "counts.warn"));
        CHECK_JSON(CALL(project, "rig_check", "{%s}", span), "counts", test_json(after, "counts"));
    }
}
