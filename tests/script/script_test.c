#include "base/file.h"
#include "export/png/png.h"
#include "script/same.h"

#include <stdio.h>

static json_t *export(sinew_project *project) {
    return CALL(project, "rig_export", "{'output': %s, 'format': 'script'}",
                test_quote(test_temp("out/rebuild.txt")));
}

static sinew_project *check_round_trip(sinew_project *project) {
    CHECK_JSON(export(project), "approximated", "[]");
    sinew_project *rebuilt = test_script(test_temp("out/rebuild.txt"));
    check_same_structure(project, rebuilt);
    for (int i = 0; i < 2; i++) {
        sn_image wanted = test_render(project, 0.4 * i), got = test_render(rebuilt, 0.4 * i);
        assert_int_equal(test_max_difference(&wanted, &got), 0);
    }
    return rebuilt;
}

static sinew_project *imported(const char *path, const char *more) {
    sinew_project *project = test_project();
    CALL(project, "ae_import_file", "{'path': %s, 'importAs': 'comp_cropped'%s}", test_quote(path),
         more);
    return project;
}

TEST(random_projects_are_rebuilt_with_the_same_structure_and_pictures) {
    for (uint64_t seed = 1; seed <= 25; seed++) {
        sinew_project *project = test_random_project(seed, 250);
        CALL(project, "ae_item_action", "{'action': 'remove_unused'}");
        CALL(project, "ae_goto", "{'comp': %g}",
             test_number(CALL(project, "ae_project_info", "{}"), "comps.0.id"));
        check_round_trip(project);
    }
}

TEST(a_rebuilt_character_walks_the_same_and_takes_another_cycle) {
    sinew_project *project = imported("examples/pip/pip.psd", "");
    CALL(project, "rig_auto", "{}");
    CALL(project, "rig_cycle", "{'kind': 'walk'}");
    sinew_project *rebuilt = check_round_trip(project);
    CALL(project, "rig_cycle", "{'kind': 'run'}");
    CALL(rebuilt, "rig_cycle", "{'kind': 'run'}");
    sn_image wanted = test_render(project, 0.2), got = test_render(rebuilt, 0.2);
    assert_int_equal(test_max_difference(&wanted, &got), 0);
}

TEST(groups_with_repeated_names_are_rebuilt_flat_or_as_precomps) {
    const char *path = test_shared("corpus/psd/hidden-groups.psd");
    check_round_trip(imported(path, ", \"groups\": \"flatten\""));
    sinew_project *twice = imported(path, "");
    CALL(twice, "ae_import_file", "{'path': %s, 'importAs': 'comp'}", test_quote(path));
    CALL(twice, "rig_origin", "{'item': 'hidden-groups', 'origin': [-9, 4]}");
    CALL(twice, "ae_duplicate_comp", "{'open': true}");
    check_round_trip(twice);
}

TEST(deformers_and_skinned_models_are_rebuilt_and_named_as_beyond_after_effects) {
    static const char *const examples[][2] = {
        {"arm", "Skin"}, {"tail", "Puppet"}, {"flag", "Sway"}, {"dissolve", "Dissolve"}};
    for (size_t i = 0; i < SN_COUNT(examples); i++) {
        sinew_project *project =
            test_script(test_format("examples/deformers/%s.txt", examples[i][0]));
        check_round_trip(project);
        CHECK_CONTAINS(test_json(export(project), "sinew_only"), examples[i][1]);
    }
    check_round_trip(imported(test_shared("corpus/gltf/RiggedSimple.glb"), ""));
}

TEST(a_rig_of_what_after_effects_has_takes_only_the_bridge) {
    sinew_project *project = imported("examples/pip/pip.psd", "");
    CALL(project, "ae_create_layer", "{'kind': 'null', 'options': {'name': 'Ctrl'}}");
    CALL(project, "ae_add_keyframes",
         "{'path': ['Rotation'], 'keys': [{'time': 0, 'value': 0, 'interp': 'hold'}, "
         "{'time': 1, 'value': 9, 'ease': {'in': 70, 'inSpeed': 3}}]}");
    CALL(project, "ae_edit_keyframes", "{'path': ['Rotation'], 'keys': [1], 'ease': 'easy_in'}");
    CALL(project, "ae_set_layer_props", "{'layer': 'Head', 'props': {'parent': 'Ctrl'}}");
    CALL(project, "ae_add_keyframes",
         "{'layer': 'Ctrl', 'path': ['Position'], 'keys': [{'time': 0, 'value': [500, 500], "
         "'outTangent': [0, -90]}, {'time': 1, 'value': [600, 500], 'inInterp': 'bezier'}]}");
    CALL(project, "rig_clip", "{'name': 'Nod', 'duration': 1}");
    check_round_trip(project);
    CHECK_JSON(export(project), "sinew_only", "[]");

    /* What is left without the comments must draw the same frames. */
    char *text = test_defer(free, strdup(test_read(test_temp("out/rebuild.txt"))));
    for (char *at = text; (at = strstr(at, "\n#"));)
        memset(at + 1, ' ', strcspn(at + 1, "\n"));
    CHECK(!strstr(text, "\nrig_") && !strstr(text, "Interp") && !strstr(text, "Tangent"));
    CHECK_CONTAINS(text, "\"path\":\"../");
    sn_image wanted = test_render(project, 0.4);
    sn_image got = test_render(test_script(test_write("out/bridge.txt", text)), 0.4);
    assert_int_equal(test_max_difference(&wanted, &got), 0);
}

TEST(text_stays_text_and_a_broken_expression_is_kept) {
    sinew_project *project = test_comp(64, 64);
    const char *name = test_quote("x\"}\nae_delete_item {\"item\": \"Main\"} #sinew: rig_data {\\");
    CALL(project, "ae_create_layer", "{'kind': 'solid', 'options': {'name': %s}}", name);
    CALL(project, "rig_data", "{'layer': %s, 'set': {%s: [{'$layer': 1}, %s]}}", name, name, name);
    CALL(project, "ae_create_layer", "{'kind': 'null', 'options': {'name': 'Gone'}}");
    CALL(project, "ae_set_expression", "{'layer': 2, 'path': ['Rotation'], 'expression': %s}",
         test_quote("// #\nthisComp.layer('Gone').rotation"));
    CALL(project, "ae_delete_layer", "{'layer': 'Gone'}");
    check_round_trip(project);
}

static const char *write_picture(const char *name, int side) {
    sn_image image;
    sn_error err;
    CHECK_OK(sn_image_create(&image, side, side, &err));
    memset(image.pixels, 200, image.stride * (size_t)side);
    bool written = sn_png_write(test_temp(name), &image, (sn_png_options){0}, &err);
    sn_image_free(&image);
    CHECK_OK(written);
    return test_temp(name);
}

TEST(footage_keeps_its_layer_space_and_a_missing_file_is_reported) {
    sinew_project *project = test_comp(64, 64);
    CALL(project, "ae_import_file", "{'path': %s}", test_quote(write_picture("a b%.png", 20)));
    CALL(project, "ae_create_layer", "{'kind': 'footage', 'options': {'source': 'a b%%.png'}}");
    CALL(project, "rig_origin", "{'item': 'a b%%.png', 'origin': [15, 0]}");
    sn_image moved = test_render(project, 0);
    CHECK(test_pixel(&moved, 8, 32) != 0 && test_pixel(&moved, 30, 32) == 0);
    check_round_trip(project);

    CHECK(remove(test_temp("a b%.png")) == 0);
    CHECK_CONTAINS(test_json(export(project), "approximated"), "an empty comp stands in");
    CHECK_JSON(CALL(test_script(test_temp("out/rebuild.txt")), "ae_comp_tree", "{}"),
               "layers.0.name", "'a b%.png'");
}

TEST(rig_data_reads_sets_and_removes_and_only_notes_run_from_comments) {
    sinew_project *project = test_script(test_write(
        "notes.txt", "ae_create_comp {\"name\": \"A\"}\nae_create_layer {\"kind\": \"null\"}\n"
                     "#sinew: rig_data {\"set\": {\"a\": 1, \"b\": {\"$layer\": 1}}}\n"
                     "#sinew: ae_delete_item {\"item\": \"A\"}\n"
                     "# off #sinew: rig_data {\"set\": {\"c\": 1}}\n"));
    CHECK_JSON(CALL(project, "rig_data", "{'set': {'a': null}}"), "data", "{'b':{'id':2}}");
    CHECK_JSON(CALL(project, "rig_data", "{'layer': 1, 'path': ['Scale']}"), "data", "{}");
    CHECK_CONTAINS(CALL_FAILS(project, "rig_data", "{'set': {'c': 1, 'd': [{'$layer': 'No'}]}}"),
                   "no layer named");
}
