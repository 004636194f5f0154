/* The form of a Lottie file. What it looks like is tested in players.test.js. */
#include "support/project.h"

static void release(void *json) {
    json_decref(json);
}

static json_t *export(sinew_project *project, const char *frames, json_t **result) {
    *result = CALL(project, "rig_export", "{'output': %s, 'frames': '%s'}",
                   test_quote(test_temp("a.json")), frames);
    sn_error err;
    json_t *json = sn_json_read_file(test_temp("a.json"), &err);
    CHECK_OK(json);
    return test_defer(release, json);
}

static sinew_project *with_solid(const char *name) {
    sinew_project *project = test_comp(96, 64);
    CALL(project, "ae_create_layer", "{'kind': 'solid', 'options': {'name': '%s'}}", name);
    return project;
}

TEST(parts_keep_their_names_and_parents_and_eased_keys_stay_few) {
    sinew_project *project = with_solid("Arm");
    CALL(project, "ae_add_keyframes",
         "{'path': ['Rotation'], 'keys': [{'time': 0, 'value': 0, 'ease': 'easy'}, "
         "{'time': 1, 'value': 90, 'ease': 'easy'}]}");
    CALL(project, "ae_create_layer",
         "{'kind': 'solid', 'options': {'name': 'Hand', 'parent': 'Arm'}}");
    json_t *result, *lottie = export(project, "0-30", &result);
    CHECK_JSON(result, "approximated", "[]");
    CHECK_JSON(lottie, "layers.0.nm", "'Hand'");
    CHECK(test_number(lottie, "layers.0.parent") == test_number(lottie, "layers.1.ind"));
    assert_int_equal(json_array_size(test_at(lottie, "layers.1.ks.r.k")), 2);
    CHECK_NEAR(test_number(lottie, "layers.1.ks.r.k.0.o.y"), 0, 1e-4);
    CHECK_NEAR(test_number(lottie, "layers.1.ks.r.k.0.i.y"), 1, 1e-4);
}

TEST(a_jump_is_held_and_frames_and_clips_count_from_the_first_exported) {
    sinew_project *project = with_solid("Lid");
    CALL(project, "ae_set_expression",
         "{'path': ['Rotation'], 'expression': 'time < 0.49 ? 0 : 40'}");
    CALL(project, "rig_clip", "{'name': 'Shut', 'start': '15f', 'duration': '5f'}");
    json_t *result, *lottie = export(project, "10-19", &result);
    CHECK_JSON(lottie, "layers.0.ks.r.k.0", "{'t':0,'s':[0],'h':1}");
    CHECK_JSON(lottie, "layers.0.ks.r.k.1.t", "5");
    CHECK_JSON(lottie, "op", "10");
    CHECK_JSON(lottie, "markers", "[{'cm':'Shut','tm':5,'dr':5}]");
}

TEST(what_lottie_lacks_is_listed_by_layer) {
    json_t *result;
    export(test_script("tests/lottie/scenes/sequences.txt"), "0-3", &result);
    const char *listed = test_json(result, "approximated");
    CHECK_CONTAINS(listed, "'Tail','how':'Lottie has no meshes, so it became an image sequence");
    CHECK_CONTAINS(listed, "'Ghost','how':'Lottie has no Dissolve");
    CHECK_CONTAINS(listed, "'Card','how':'Lottie has no 3D");
    sinew_project *project = with_solid("Glow");
    CALL(project, "ae_set_layer_props", "{'props': {'blendingMode': 'add', 'motionBlur': true}}");
    CALL(project, "ae_set_comp_settings", "{'settings': {'motionBlur': true}}");
    export(project, "0-0", &result);
    CHECK_CONTAINS(test_json(result, "approximated"), "screen");
    CHECK_CONTAINS(test_json(result, "approximated"), "motion blur is left out");
}

static bool has_member(const json_t *list, const char *key, const json_t *value) {
    for (size_t i = 0; i < json_array_size(list); i++)
        if (json_equal(json_object_get(json_array_get(list, i), key), value))
            return true;
    return false;
}

static void check_links(const json_t *lottie, const json_t *layers) {
    for (size_t i = 0; i < json_array_size(layers); i++) {
        const json_t *layer = json_array_get(layers, i), *next = json_array_get(layers, i + 1);
        const json_t *parent = json_object_get(layer, "parent"),
                     *source = json_object_get(layer, "refId");
        CHECK(!parent || has_member(layers, "ind", parent));
        CHECK(!source || has_member(test_at(lottie, "assets"), "id", source));
        CHECK(!json_object_get(layer, "td") == !json_object_get(next, "tt"));
        CHECK(!json_object_get(layer, "td") || !json_object_get(layer, "tt"));
        CHECK(json_object_size(test_at(layer, "ks")) == 5);
    }
}

TEST(random_projects_give_files_whose_links_all_hold) {
    for (uint64_t seed = 1; seed <= 30; seed++) {
        sinew_project *project = test_random_project(seed, 200);
        CALL(project, "ae_goto", "{'comp': %g}",
             test_number(CALL(project, "ae_project_info", "{}"), "comps.0.id"));
        json_t *result, *lottie = export(project, "0-4", &result),
                        *assets = test_at(lottie, "assets");
        check_links(lottie, test_at(lottie, "layers"));
        for (size_t i = 0; i < json_array_size(assets); i++)
            check_links(lottie, json_object_get(json_array_get(assets, i), "layers"));
        CHECK(!strstr(test_read(test_temp("a.json")), "null"));
    }
}
