#include "player/players.h"

#include <pthread.h>

/* A red 10×10 Box whose X is its keys (10 to 50 over 1 s) plus the slider Face/Push. */
static sinew_project *pushed_box(void) {
    sinew_project *p = test_comp(100, 60);
    CALL(p, "ae_create_layer",
         "{'kind': 'solid', 'options': {'name': 'Box', 'width': 10, 'height': 10, 'color': "
         "'#f00'}}");
    CALL(p, "ae_add_keyframes",
         "{'layer': 'Box', 'path': ['Transform', 'Position'], 'keys': [{'time': 0, 'value': [10, "
         "30]}, {'time': 1, 'value': [50, 30]}]}");
    CALL(p, "ae_create_layer", "{'kind': 'null', 'options': {'name': 'Face'}}");
    CALL(p, "ae_apply_effect", "{'layer': 'Face', 'effect': 'Slider Control', 'name': 'Push'}");
    CALL(p, "ae_set_expression",
         "{'layer': 'Box', 'path': ['Transform', 'Position'], 'expression': %s}",
         test_quote("value + [thisComp.layer('Face').effect('Push')(1), 0]"));
    return p;
}

static sinew_layer_pose pose_of(sinew_player *player, const char *path) {
    sn_error err;
    sinew_layer_pose pose = {sizeof pose};
    CHECK_PLAYS(sinew_player_pose(player, test_layer(player, path), &pose, &err));
    return pose;
}

static sn_image drawn(sinew_player *player, sinew_surface surface) {
    sn_error err;
    CHECK_PLAYS(sinew_player_draw(player, &surface, &err));
    return (sn_image){surface.pixels, surface.width, surface.height, (size_t)surface.width * 4};
}

TEST(a_control_moves_values_poses_and_pixels_but_not_the_project) {
    sinew_project *project = pushed_box();
    uint64_t revision = sinew_project_revision(project);
    sinew_player *player = test_player(project);
    sinew_property_handle push = test_property(player, "Face/Push");
    sn_error err;
    CHECK_PLAYS(sinew_player_seek(player, 0.5, &err));
    CHECK_PLAYS(sinew_player_set_number(player, push, 40, &err));

    sinew_value value;
    CHECK_PLAYS(sinew_player_get(player, test_property(player, "Box/Position"), &value, &err));
    CHECK_NEAR(value.numbers[0], 70, 1e-6);
    sinew_layer_pose pose = pose_of(player, "Box");
    CHECK_NEAR(pose.pivot[0], 70, 1e-6);
    CHECK_NEAR(pose.world[0][3], 65, 1e-6);
    CHECK(pose.active && pose.opacity == 1);
    sn_image image = drawn(player, test_surface(100, 60));
    CHECK(test_pixel(&image, 70, 30) == 0xff0000ff && test_pixel(&image, 30, 30) == 0);
    CHECK(sinew_project_revision(project) == revision);

    CHECK_PLAYS(sinew_player_unset(player, push, &err));
    sn_image plain = drawn(player, test_surface(100, 60)), expected = test_render(project, 0.5);
    CHECK(test_pixel(&plain, 30, 30) == 0xff0000ff && test_max_difference(&plain, &expected) == 0);
}

TEST(each_mode_stands_in_for_its_own_part) {
    sinew_player *player = test_player(pushed_box());
    sinew_property_handle position = test_property(player, "Box/Transform/Position");
    sn_error err;
    CHECK_PLAYS(sinew_player_set_number(player, test_property(player, "Face/Push"), 5, &err));
    const double expected[] = {[SINEW_SET_REPLACE] = 2, [SINEW_SET_ADD] = 17, [SINEW_SET_KEYS] = 7};
    for (size_t mode = 0; mode < SN_COUNT(expected); mode++) {
        CHECK_PLAYS(sinew_player_set(player, position, (sinew_value){{2, 0}, 2}, mode, &err));
        CHECK_NEAR(pose_of(player, "Box").pivot[0], expected[mode], 1e-9);
    }
    CHECK_PLAYS(sinew_player_set_number(player, test_property(player, "Box/Opacity"), 250, &err));
    CHECK_NEAR(pose_of(player, "Box").opacity, 1, 0);
}

TEST(a_view_is_stretched_over_the_pixels) {
    sinew_surface surface = test_surface(40, 40);
    surface.view_left = 10;
    surface.view_top = 30;
    surface.view_width = surface.view_height = 10;
    sn_image image = drawn(test_player(pushed_box()), surface);
    CHECK(test_pixel(&image, 15, 15) == 0xff0000ff);
    CHECK(test_pixel(&image, 25, 15) == 0 && test_pixel(&image, 15, 25) == 0);
}

TEST(a_layer_in_a_precomp_follows_the_instance_that_its_path_names) {
    sinew_project *p = pushed_box();
    CALL(p, "ae_create_comp", "{'name': 'Shot', 'width': 400, 'height': 200, 'open': true}");
    CALL(p, "ae_create_layer",
         "{'kind': 'precomp', 'options': {'name': 'A', 'source': 'Main', 'position': [50, 30]}}");
    CALL(p, "ae_create_layer",
         "{'kind': 'precomp', 'options': {'name': 'B/late', 'source': 'Main', 'position': [250, "
         "130]}}");
    CALL(p, "ae_set_layer_props", "{'layer': 'B/late', 'props': {'startTime': 0.5}}");
    sinew_player *player = test_player(p);
    CHECK(pose_of(player, "A/Box").active && !pose_of(player, "B/late/Box").active);
    sn_error err;
    CHECK_PLAYS(sinew_player_seek(player, 1, &err));
    CHECK_NEAR(pose_of(player, "A/Box").pivot[0], 50, 1e-6);
    CHECK_NEAR(pose_of(player, "B/late/Box").pivot[0], 230, 1e-6);
    sn_image image = drawn(player, test_surface(400, 200));
    CHECK(test_pixel(&image, 230, 130) == 0xff0000ff);
}

TEST(layers_and_clips_can_be_listed) {
    sinew_project *p = pushed_box();
    CALL(p, "ae_set_layer_props", "{'layer': 'Box', 'props': {'parent': 'Face'}}");
    CALL(p, "rig_clip", "{'name': 'Slide', 'start': 1, 'duration': 2, 'loop': true}");
    sinew_player *player = test_player(p);
    sn_error err;
    sinew_layer_info info = {sizeof info};
    CHECK(sinew_player_layer_count(player) == 2 && !sinew_player_layer_at(player, 2).serial);
    CHECK_PLAYS(sinew_player_describe_layer(player, sinew_player_layer_at(player, 1), &info, &err));
    assert_string_equal(info.name, "Box");
    CHECK_PLAYS(sinew_player_describe_layer(player, info.parent, &info, &err));
    assert_string_equal(info.name, "Face");
    CHECK(!info.parent.serial);

    sinew_clip_info clip = {sizeof clip};
    CHECK_PLAYS(sinew_player_find_clip(player, "Slide", &clip, &err));
    CHECK(clip.start == 1 && clip.duration == 2 && clip.loop);
    CHECK(sinew_player_find_clip(player, "Run", &clip, &err) == SINEW_ERR_NOT_FOUND);
    sinew_comp_info comp = {0};
    CHECK(sinew_player_describe(player, &comp, NULL) == SINEW_ERR_ARGUMENT);
    comp.size = sizeof comp;
    CHECK(sinew_player_describe(player, &comp, NULL) == SINEW_OK);
    CHECK(comp.width == 100 && comp.frame_rate == 30);
}

TEST(a_handle_works_only_with_its_player_and_later_clones) {
    sinew_project *project = pushed_box();
    sinew_player *first = sinew_player_create(project, NULL, NULL);
    sinew_property_handle push = test_property(first, "Face/Push");
    sinew_layer_handle box = test_layer(first, "Box");
    CHECK(test_property(first, "Face/Effects/Push/Slider").index == push.index);
    CHECK(sinew_player_set_number(first, push, 3, NULL) == SINEW_OK);
    sinew_player *clone = test_keep_player(sinew_player_clone(first, NULL));
    sinew_property_handle later = test_property(first, "Box/Rotation");
    sinew_player_free(first);

    sinew_value value;
    CHECK(sinew_player_get(clone, push, &value, NULL) == SINEW_OK && value.numbers[0] == 3);
    CHECK(test_property(clone, "Box/Opacity").index == later.index);
    CHECK(sinew_player_get(clone, later, &value, NULL) == SINEW_ERR_NOT_FOUND);

    sinew_player *other = test_player(project);
    CHECK(test_property(other, "Face/Push").index == push.index);
    sinew_layer_pose pose = {sizeof pose};
    CHECK(sinew_player_set_number(other, push, 1, NULL) == SINEW_ERR_NOT_FOUND);
    CHECK(sinew_player_pose(other, box, &pose, NULL) == SINEW_ERR_NOT_FOUND);
    CHECK(sinew_player_pose(other, (sinew_layer_handle){0}, &pose, NULL) == SINEW_ERR_NOT_FOUND);
    CHECK(sinew_player_unset(clone, (sinew_property_handle){box.serial, box.index}, NULL));
}

TEST(bad_input_is_explained_and_changes_nothing) {
    sinew_project *project = pushed_box();
    sinew_player *player = test_player(project);
    sinew_property_handle position = test_property(player, "Box/Position"), missing;
    sn_error err;
    CHECK(sinew_player_find_property(player, "Boxx/Position", &missing, &err) ==
          SINEW_ERR_NOT_FOUND);
    CHECK_CONTAINS(err.message, "Face");
    const char *paths[] = {NULL, "", "/", "Box", "Box/", "Box/Transform", "Box/\xff"};
    for (size_t i = 0; i < SN_COUNT(paths); i++)
        CHECK(sinew_player_find_property(player, paths[i], &missing, NULL) && !missing.serial);
    CHECK(sinew_player_set_number(player, position, 1, &err) == SINEW_ERR_ARGUMENT);
    CHECK_CONTAINS(err.message, "count");
    CHECK(sinew_player_set(player, position, (sinew_value){{1, NAN}, 2}, SINEW_SET_ADD, NULL));
    CHECK(sinew_player_set(player, position, (sinew_value){{1, 1}, 2}, 3, NULL));
    CHECK(sinew_player_seek(player, INFINITY, NULL) == SINEW_ERR_ARGUMENT);
    sinew_surface surface = test_surface(8, 8);
    surface.view_width = NAN;
    CHECK(sinew_player_draw(player, &surface, NULL) && sinew_player_draw(player, NULL, NULL));
    CHECK(!sinew_player_create(project, &(sinew_player_desc){.comp = "Main"}, NULL));
    CHECK(
        !sinew_player_create(project, &(sinew_player_desc){sizeof(sinew_player_desc), "No"}, &err));
    CHECK(err.status == SINEW_ERR_NOT_FOUND);
    CHECK_NEAR(pose_of(player, "Box").pivot[0], 10, 1e-9);
}

TEST(an_expression_that_fails_is_reported_with_the_value_before_it) {
    sinew_project *p = pushed_box();
    CALL(p, "ae_set_expression",
         "{'layer': 'Box', 'path': ['Transform', 'Opacity'], 'expression': %s}",
         test_quote("time < 1 ? 50 : thisComp.layer('Gone').opacity"));
    sinew_player *player = test_player(p);
    sinew_value value;
    sn_error err;
    CHECK_PLAYS(sinew_player_seek(player, 2, &err));
    CHECK(sinew_player_get(player, test_property(player, "Box/Opacity"), &value, &err) ==
          SINEW_ERR_EXPRESSION);
    CHECK_CONTAINS(err.message, "Gone");
    CHECK(value.count == 1 && value.numbers[0] == 100);
}

TEST(a_result_is_filled_only_as_far_as_its_size) {
    sinew_player *player = test_player(pushed_box());
    sinew_layer_pose pose = {0};
    CHECK(sinew_player_pose(player, test_layer(player, "Box"), &pose, NULL) == SINEW_ERR_ARGUMENT);
    pose = (sinew_layer_pose){offsetof(sinew_layer_pose, opacity), .opacity = -7};
    CHECK(sinew_player_pose(player, test_layer(player, "Box"), &pose, NULL) == SINEW_OK);
    CHECK(pose.pivot[0] == 10 && pose.opacity == -7);
}

typedef struct performance {
    sinew_player *player;
    sinew_property_handle control;
    sinew_surface surface;
    double lift;
    uint64_t hash;
    int failures;
} performance;

static void *perform(void *context) {
    performance *p = context;
    p->hash = 0;
    for (int frame = 0; frame < 12; frame++) {
        sinew_value lift = {{0, p->lift * frame}, 2};
        p->failures += sinew_player_set(p->player, p->control, lift, SINEW_SET_ADD, NULL) ||
                       sinew_player_seek(p->player, frame / 12.0, NULL) ||
                       sinew_player_draw(p->player, &p->surface, NULL);
        for (int i = 0; i < p->surface.width * p->surface.height * 4; i++)
            p->hash = sn_hash_add(p->hash, p->surface.pixels[i]);
    }
    return NULL;
}

TEST(players_outlive_their_project_and_draw_the_same_on_many_threads) {
    sinew_project *project = sinew_project_create(NULL);
    CALL(project, "ae_import_file", "{'path': 'examples/pip/pip.psd', 'importAs': 'comp_cropped'}");
    CALL(project, "rig_auto", "{}");
    performance shows[4];
    for (int i = 0; i < 4; i++) {
        sinew_player_desc desc = {sizeof desc, .threads = i + 1};
        sinew_player *player =
            test_keep_player(i % 2 ? sinew_player_clone(shows[i - 1].player, NULL)
                                   : sinew_player_create(project, &desc, NULL));
        shows[i] = (performance){player, test_property(player, "Hand R Ctrl/Position"),
                                 test_surface(128, 128), i == 3 ? -5 : -9};
    }
    pthread_t threads[4];
    for (int i = 0; i < 4; i++)
        CHECK(pthread_create(&threads[i], NULL, perform, &shows[i]) == 0);
    sinew_project_close(project);
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
    CHECK(shows[0].hash == shows[1].hash && shows[0].hash == shows[2].hash);
    CHECK(shows[0].hash != shows[3].hash);
    for (int i = 0; i < 4; i++) {
        uint64_t together = shows[i].hash;
        perform(&shows[i]);
        CHECK(shows[i].hash == together && shows[i].failures == 0);
    }
}

/* What a player keeps from earlier values must not show. */
static void check_forgets(sinew_project *project, const char *const paths[3], double range) {
    sinew_player *player = test_player(project);
    sn_random random = {11};
    sn_image last = {0};
    int changes = 0;
    for (int step = 0; step < 12; step++) {
        sn_error err;
        sinew_property_handle control = test_property(player, paths[step % 3]);
        CHECK_PLAYS(
            sinew_player_set_number(player, control, sn_random_range(&random, 0, range), &err));
        CHECK_PLAYS(sinew_player_seek(player, 0.7, &err));
        sn_image image = drawn(player, test_surface(160, 160));
        sn_image fresh =
            drawn(test_keep_player(sinew_player_clone(player, NULL)), test_surface(160, 160));
        CHECK_THAT(test_max_difference(&image, &fresh) == 0, "step %d, %s", step, paths[step % 3]);
        changes += step > 0 && test_max_difference(&image, &last) > 0;
        last = image;
    }
    CHECK(changes >= 7);
}

TEST(a_spring_follows_the_controls_that_reach_it) {
    sinew_project *p = test_script("tests/player/spring.txt");
    CALL(p, "rig_follow", "{'layers': ['Tail'], 'kind': 'spring'}");
    check_forgets(p, (const char *[]){"Tail/Opacity", "Body/Bob", "Body/Rotation"}, 100);
}

TEST(a_mesh_follows_controls_inside_its_precomp) {
    check_forgets(
        test_script("examples/deformers/arm.txt"),
        (const char *[]){"Shoulder/Z Rotation", "Arm/Hand L/Rotation", "Arm/Forearm L/Opacity"},
        100);
}
