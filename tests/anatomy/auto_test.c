/* rig_auto, through the public API. */
#include "anatomy/puppet.h"
#include "base/file.h"
#include "support/project.h"

static sinew_project *imported(const char *path, const char *more) {
    sinew_project *project = test_project();
    CALL(project, "ae_import_file", "{'path': %s, 'importAs': 'comp_cropped'%s}", test_quote(path),
         more);
    return project;
}

static const char *pip(void) {
    char *path = sn_file_absolute(NULL, "examples/pip/pip.psd");
    const char *kept = test_format("%s", path);
    free(path);
    return kept;
}

/* A member as JSON text, to pass on as an argument. */
static const char *argument(const json_t *json, const char *path) {
    char *text = sn_json_text(test_at(json, path));
    const char *kept = test_format("%s", text);
    free(text);
    return kept;
}

static sn_vec2 end_of(sinew_project *project, const json_t *limb) {
    const json_t *found = CALL(project, "rig_sample", "{'layer': %s, 'point': %s, 'times': [0]}",
                               argument(limb, "end.layer"), argument(limb, "end.point"));
    return (sn_vec2){test_number(found, "values.0.0"), test_number(found, "values.0.1")};
}

static void nudge(sinew_project *project, const char *layer, sn_vec2 by) {
    const json_t *now =
        CALL(project, "rig_sample",
             "{'layer': %s, 'path': ['Transform', 'Position'], 'times': [0]}", layer);
    CALL(project, "ae_set_property",
         "{'layer': %s, 'path': ['Transform', 'Position'], 'value': [%.17g, %.17g]}", layer,
         test_number(now, "values.0.0") + by.x, test_number(now, "values.0.1") + by.y);
}

/* Each wrist and ankle starts on its joint, and follows its control towards the body. */
static void check_limbs_follow(sinew_project *project, const json_t *result) {
    for (size_t i = 0; i < json_array_size(test_at(result, "limbs")); i++) {
        const json_t *limb = test_at(result, test_format("limbs.%zu", i));
        if (!strcmp(test_string(limb, "kind"), "tail"))
            continue;
        const sn_vec2 root = {test_number(limb, "joints.0.0"), test_number(limb, "joints.0.1")};
        const sn_vec2 wrist = {test_number(limb, "joints.2.0"), test_number(limb, "joints.2.1")};
        CHECK_NEAR(sn_vec2_distance(end_of(project, limb), wrist), 0, 1e-4);
        const sn_vec2 target = sn_vec2_lerp(wrist, root, 0.2);
        nudge(project, argument(limb, "control"), sn_vec2_sub(target, wrist));
        CHECK_NEAR(sn_vec2_distance(end_of(project, limb), target), 0, 1e-4);
    }
}

static void check_rigs_without_moving(const char *path) {
    sinew_project *project = imported(path, ", \"groups\": \"flatten\"");
    const json_t *result = CALL(project, "rig_auto", "{}");
    const sn_image rigged = test_render(project, 0), later = test_render(project, 3.7);
    CHECK_THAT(test_max_difference(&rigged, &later) == 0, "%s moves unasked", path);

    sinew_project *plain = imported(path, ", \"groups\": \"flatten\"");
    for (size_t i = 0; i < json_array_size(test_at(result, "hidden")); i++)
        CALL(plain, "ae_set_layer_props", "{'layer': {'id': %s}, 'props': {'enabled': false}}",
             argument(result, test_format("hidden.%zu", i)));
    const sn_image drawn = test_render(plain, 0);
    CHECK_THAT(test_psnr(&rigged, &drawn) > 40, "%s: the rest pose is at %.1f dB", path,
               test_psnr(&rigged, &drawn));
    CHECK_JSON(result, "unplaced", "[]");
    check_limbs_follow(project, result);
}

TEST(the_corpus_rests_as_drawn_and_its_limbs_follow_their_controls) {
    static const char *const files[] = {"joe.psb",      "knight.psb",  "lalotron.psb", "robot.psb",
                                        "skellina.psd", "spartan.psb", "walker-de.psb"};
    for (size_t i = 0; i < SN_COUNT(files); i++)
        check_rigs_without_moving(test_shared(test_format("corpus/characters/%s", files[i])));
}

TEST(puppets_rest_as_drawn_and_their_limbs_follow_their_controls) {
    for (uint64_t seed = 0; seed < 16; seed++) {
        figure *f = puppet_draw(seed).figure;
        for (size_t i = 0; seed % 4 == 3 && i < f->input.layer_count; i++)
            f->layers[i].name = "same \"name\"";
        const char *path = figure_write(f, test_format("%d.psd", (int)seed));
        figure_free(f);
        check_rigs_without_moving(path);
    }
}

TEST(groups_imported_as_precomps_are_rigged_across_and_survive_saving) {
    sinew_project *project = imported(pip(), "");
    const sn_image drawn = test_render(project, 0);
    const json_t *result =
        CALL(project, "rig_auto", "{'picture': %s}", test_quote(test_temp("work.png")));
    CHECK(json_array_size(test_at(result, "limbs")) == 5 && sn_file_exists(test_temp("work.png")));
    const sn_image rigged = test_render(project, 0);
    CHECK(test_psnr(&rigged, &drawn) > 40);

    CALL(project, "ae_set_property",
         "{'layer': 'Controls', 'path': ['Effects', 'Mouth', 'Slider'], 'value': 1}");
    const sn_image talking = test_render(project, 0);
    CHECK(test_pixel(&talking, 630, 455) != test_pixel(&rigged, 630, 455));
    CALL(project, "ae_set_property",
         "{'layer': 'Controls', 'path': ['Effects', 'Blink', 'Slider'], 'value': 100}");
    const sn_image posed = test_render(project, 0);
    CHECK(test_pixel(&posed, 548, 330) != test_pixel(&rigged, 548, 330));

    const sn_image reopened =
        test_render(test_open(test_write("pip.sinew", test_saved_text(project))), 0);
    CHECK(test_max_difference(&reopened, &posed) == 0);
    CHECK_CONTAINS(CALL_FAILS(project, "rig_auto", "{}"), "already rigged");
}

TEST(one_undo_takes_the_whole_rig_away) {
    sinew_project *project = imported(pip(), "");
    const sn_image before = test_render(project, 0);
    const size_t layers = json_array_size(test_at(CALL(project, "ae_comp_tree", "{}"), "layers"));
    CALL(project, "rig_auto", "{}");
    CALL(project, "ae_undo", "{}");
    const sn_image after = test_render(project, 0);
    CHECK(test_max_difference(&before, &after) == 0);
    CHECK(json_array_size(test_at(CALL(project, "ae_comp_tree", "{}"), "layers")) == layers);
}

TEST(a_result_replayed_as_overrides_from_a_file_gives_the_same_rig) {
    const json_t *first = CALL(imported(pip(), ""), "rig_auto", "{}");
    const char *path =
        test_write("overrides.json", test_format("{\"parts\": %s}", argument(first, "parts")));
    const json_t *second =
        CALL(imported(pip(), ""), "rig_auto", "{'overrides': %s}", test_quote(path));
    CHECK_JSON(second, "warnings", "[]");
    CHECK(json_equal(test_at(first, "limbs"), test_at(second, "limbs")));
    static const char *const fields[] = {"layer", "role", "side", "parent", "joint"};
    for (size_t i = 0; i < json_array_size(test_at(first, "parts")); i++)
        for (size_t k = 0; k < SN_COUNT(fields); k++) {
            const char *field = test_format("parts.%zu.%s", i, fields[k]);
            CHECK_THAT(json_equal(test_at(first, field), test_at(second, field)), "%s", field);
        }
}

TEST(a_cut_joint_stays_closed_when_it_bends_until_its_fill_is_off) {
    figure *f = figure_create(400, 300);
    figure_add(f, "torso", (sn_vec2){100, 80}, (sn_vec2){100, 280}, 50, false);
    figure_add(f, "head", (sn_vec2){100, 45}, (sn_vec2){100, 45}, 40, true);
    figure_add(f, "upper arm", (sn_vec2){130, 110}, (sn_vec2){240, 110}, 20, false);
    figure_add(f, "forearm", (sn_vec2){240, 110}, (sn_vec2){370, 110}, 20, false);
    sinew_project *project = imported(figure_write(f, "cut.psd"), "");
    figure_free(f);
    CALL(project, "rig_auto", "{}");
    CALL(project, "ae_set_property",
         "{'layer': 'forearm', 'path': ['Transform', 'Rotation'], 'value': 70}");
    const sn_image filled = test_render(project, 0);
    CHECK(test_pixel(&filled, 248, 100) == test_pixel(&filled, 200, 110));
    CALL(project, "ae_set_property",
         "{'layer': 'upper arm', 'path': ['Effects', 'Joint Fill', 'Radius'], 'value': 0}");
    const sn_image open = test_render(project, 0);
    CHECK((test_pixel(&open, 248, 100) & 0xff) == 0);
}

/* The arm is straight. A forearm that is drawn hanging is turned into line before rigging. */
static sinew_project *cracked_arm(bool hanging) {
    figure *f = figure_create(400, 300);
    figure_add(f, "torso", (sn_vec2){100, 80}, (sn_vec2){100, 280}, 50, false);
    figure_add(f, "head", (sn_vec2){100, 45}, (sn_vec2){100, 45}, 40, true);
    figure_add(f, "upper arm", (sn_vec2){130, 110}, (sn_vec2){240, 110}, 20, false);
    const sn_vec2 wrist = hanging ? (sn_vec2){240, 240} : (sn_vec2){370, 110};
    const sn_anatomy_layer *cover =
        &f->layers[figure_add(f, "forearm", (sn_vec2){240, 110}, wrist, 20, false)];
    for (int across = -6; across < 16; across++)
        sn_image_at(&cover->image, (hanging ? 239 - across : 245) - (int)cover->place.tx,
                    (hanging ? 115 : 110 + across) - (int)cover->place.ty)[3] = 0;
    sinew_project *project = imported(figure_write(f, hanging ? "hanging.psd" : "level.psd"), "");
    figure_free(f);
    CALL(project, "rig_joint", "{'layer': 'forearm', 'at': [240, 110]}");
    CALL(project, "ae_set_property", "{'layer': 'forearm', 'path': ['Rotation'], 'value': %d}",
         hanging ? -90 : 0);
    return project;
}

TEST(a_joint_under_a_crack_is_filled_to_its_rim_and_the_crack_stays_open) {
    for (int hanging = 0; hanging < 2; hanging++) {
        sinew_project *project = cracked_arm(hanging);
        const sn_image drawn = test_render(project, 0);
        CALL(project, "rig_auto", "{}");
        const sn_image rigged = test_render(project, 0);
        CHECK(test_psnr(&rigged, &drawn) > 40 && (test_pixel(&rigged, 245, 120) & 0xff) == 0);

        CALL(project, "ae_set_layer_props", "{'layer': 'forearm', 'props': {'enabled': false}}");
        const sn_image fill = test_render(project, 0);
        CHECK(test_pixel(&fill, 251, 99) == test_pixel(&fill, 200, 110));
        CHECK(test_pixel(&fill, 245, 99) == test_pixel(&fill, 200, 110));

        CALL(project, "ae_delete_layer", "{'layer': 'forearm'}");
        const sn_image uncovered = test_render(project, 0);
        CHECK(test_pixel(&uncovered, 245, 120) == test_pixel(&uncovered, 200, 110));
    }
}

TEST(two_legs_on_one_layer_are_parted_and_move_apart) {
    figure *f = figure_create(200, 300);
    const int legs = figure_add(f, "legs", (sn_vec2){100, 150}, (sn_vec2){100, 290}, 40, false);
    const sn_image *image = &f->layers[legs].image;
    for (int y = 0; y < image->height; y++)
        memset(sn_image_at(image, image->width / 2 - 10, y), 0, (size_t)20 * 4);
    figure_add(f, "torso", (sn_vec2){100, 70}, (sn_vec2){100, 170}, 45, false);
    figure_add(f, "head", (sn_vec2){100, 40}, (sn_vec2){100, 40}, 35, true);
    const char *path = figure_write(f, "pair.psd");
    figure_free(f);
    check_rigs_without_moving(path);

    sinew_project *project = imported(path, "");
    const json_t *result = CALL(project, "rig_auto", "{}");
    CHECK_JSON(result, "limbs.0.layers", "['legs']");
    CHECK_JSON(result, "limbs.1.layers", "['legs 2']");
    nudge(project, argument(result, "limbs.0.control"), (sn_vec2){0, -40});
    const sn_image lifted = test_render(project, 0);
    CHECK((test_pixel(&lifted, 75, 280) & 0xff) == 0 &&
          (test_pixel(&lifted, 125, 280) & 0xff) == 0xff);
}

static sn_vec2 carried(sinew_project *project, const char *layer, const sn_anatomy_layer *drawn,
                       sn_vec2 point) {
    const json_t *found = CALL(
        project, "rig_sample", "{'layer': %s, 'point': [%g, %g], 'deformed': true, 'times': [0]}",
        test_quote(layer), point.x - drawn->place.tx, point.y - drawn->place.ty);
    return (sn_vec2){test_number(found, "values.0.0"), test_number(found, "values.0.1")};
}

TEST(shading_bends_with_the_limb_that_it_lies_on) {
    figure *f = figure_create(400, 300);
    figure_add(f, "torso", (sn_vec2){100, 80}, (sn_vec2){100, 280}, 50, false);
    figure_add(f, "head", (sn_vec2){100, 45}, (sn_vec2){100, 45}, 40, true);
    const sn_anatomy_layer arm =
        f->layers[figure_add(f, "arm", (sn_vec2){130, 110}, (sn_vec2){370, 110}, 20, true)];
    const sn_anatomy_layer shade =
        f->layers[figure_add(f, "shading", (sn_vec2){170, 124}, (sn_vec2){340, 124}, 4, true)];
    sinew_project *project = imported(figure_write(f, "shaded.psd"), "");
    figure_free(f);
    nudge(project, argument(CALL(project, "rig_auto", "{}"), "limbs.0.control"),
          (sn_vec2){-70, -60});
    for (int x = 180; x <= 330; x += 10) {
        const sn_vec2 point = {x, 124}, moved = carried(project, "arm", &arm, point);
        CHECK(sn_vec2_distance(moved, point) > 1);
        CHECK_NEAR(sn_vec2_distance(moved, carried(project, "shading", &shade, point)), 0, 1);
    }
}

TEST(a_flat_picture_is_refused_and_nothing_changes) {
    figure *f = figure_create(100, 100);
    figure_add(f, "hero", (sn_vec2){50, 20}, (sn_vec2){50, 80}, 15, true);
    sinew_project *project = imported(figure_write(f, "flat.psd"), "");
    figure_free(f);
    CHECK_CONTAINS(CALL_FAILS(project, "rig_auto", "{}"), "needs layered artwork");
    CHECK_CONTAINS(CALL_FAILS(test_comp(100, 100), "rig_auto", "{}"), "no layer shows a figure");
}

TEST(a_hairline_between_the_parts_of_large_artwork_stays_open_at_rest) {
    for (int offset = 0; offset < 3; offset++) {
        figure *f = figure_create(1500, 1000);
        const double elbow = 900 + 3 * offset;
        figure_add(f, "torso", (sn_vec2){250, 300}, (sn_vec2){250, 950}, 150, false);
        figure_add(f, "head", (sn_vec2){250, 170}, (sn_vec2){250, 170}, 140, true);
        figure_add(f, "upper arm", (sn_vec2){350, 480}, (sn_vec2){elbow, 480}, 160, false);
        figure_add(f, "forearm", (sn_vec2){elbow + 3, 480}, (sn_vec2){1450, 480}, 160, false);
        const char *path = figure_write(f, test_format("large%d.psd", offset));
        figure_free(f);
        check_rigs_without_moving(path);
    }
}
