#include "commands/project.h"
#include "film.h"
#include "scene/scene.h"
#include "support/project.h"

#include <stdio.h>

/* 1 s at 30 fps, in which a red square 10 px wide goes right by 2 px a frame from x = 10. */
static sinew_project *moving_square(int width, int height) {
    sinew_project *project = test_project();
    CALL(
        project, "ae_create_comp",
        "{'name': 'Main', 'width': %d, 'height': %d, 'duration': 1, 'frameRate': 30, 'open': true}",
        width, height);
    CALL(project, "ae_create_layer",
         "{'kind': 'solid', 'options': {'name': 'Box', 'width': 10, 'height': 10, 'color': "
         "'#f00'}}");
    CALL(project, "ae_add_keyframes",
         "{'layer': 'Box', 'path': ['Position'], 'keys': [{'time': 0, 'value': [15, 20], "
         "'inInterp': 'linear', 'outInterp': 'linear'}, {'time': 1, 'value': [75, 20], "
         "'inInterp': 'linear', 'outInterp': 'linear'}]}");
    return project;
}

static const char *temp(const char *name) {
    return test_quote(test_temp(name));
}

static sn_box box_in(const char *name) {
    sn_image image = test_load_png(test_temp(name));
    sn_box box = sn_image_opaque_box(&image);
    sn_image_free(&image);
    return box;
}

static size_t count_images(sinew_project *project, const char *tool, const char *arguments) {
    sn_error err;
    sinew_result *result = sinew_call(project, tool, arguments, NULL, &err);
    CHECK_OK(result);
    size_t count = sinew_result_image_count(result);
    sinew_result_free(result);
    return count;
}

TEST(a_look_is_halved_by_default_and_true_size_at_downscale_1) {
    sinew_project *project = moving_square(2400, 60);
    CHECK_JSON(CALL(project, "ae_render_frame", "{}"), "returned_at", "'1024×26'");
    CHECK_JSON(CALL(project, "ae_render_frame", "{'downscale': 4.9}"), "returned_at", "'600×15'");
    CALL(project, "ae_render_frame", "{'time': '5f', 'downscale': 1, 'output': %s}", temp("a.png"));
    sn_image look = test_load_png(test_temp("a.png")), frame = test_render(project, 5 / 30.0);
    CHECK(look.width == 2400 && test_max_difference(&look, &frame) == 0);
    CHECK(test_pixel(&look, 20, 20) == 0xff0000ff && test_pixel(&look, 19, 20) == 0);
    sn_image_free(&look);
    json_t *sheet = CALL(project, "ae_render_frame", "{'frames': 4, 'downscale': 1}");
    CHECK_JSON(sheet, "returned_at", "'4804×124'");
    CHECK_CONTAINS(test_string(sheet, "layout"), "contact sheet");
}

TEST(times_come_before_time_frames_and_the_playhead_and_stay_within_the_comp) {
    sinew_project *project = moving_square(100, 40);
    CALL(project, "ae_goto", "{'time': 0.5}");
    static const char *const cases[][2] = {
        {"{\"times\": [-1, 9], \"time\": 0.1}",
         "[{'time':0,'frame':0},{'time':0.9667,'frame':29}]"},
        {"{\"time\": 0.1, \"frames\": 3}", "[{'time':0.1,'frame':3}]"},
        {"{\"frames\": 2, \"start\": 0.1, \"duration\": 0.2}",
         "[{'time':0.1,'frame':3},{'time':0.3,'frame':9}]"},
        {"{\"frames\": 1}", "[{'time':0.5,'frame':15}]"},
    };
    for (size_t i = 0; i < SN_COUNT(cases); i++)
        CHECK_JSON(CALL(project, "ae_render_frame", "%s", cases[i][0]), "frames", cases[i][1]);
    CHECK(count_images(project, "ae_render_frame", "{\"frames\": 3}") == 3);
    CHECK(count_images(project, "ae_render_frame", "{\"frames\": 4}") == 1);
    CHECK(count_images(project, "ae_render_frame", "{\"frames\": 2, \"sheet\": true}") == 1);
    CHECK(count_images(project, "ae_render_frame", "{\"frames\": 5, \"sheet\": false}") == 5);
}

static void add_clips(sinew_project *project) {
    sn_error err;
    sn_item *comp = sn_scene_active_comp(project->scene);
    json_t *clips =
        json_pack("[{ss sf sf sb} {ss sf sf sb}]", "name", "go", "start", 0.1, "duration", 0.2,
                  "loop", true, "name", "stop", "start", 0.9, "duration", 5.0, "loop", false);
    CHECK_OK(sn_item_set_json(comp, &comp->clips, clips, &err));
    sn_journal_commit(&project->scene->journal);
}

TEST(the_range_is_the_work_area_a_clip_or_frames) {
    sinew_project *project = moving_square(100, 40);
    add_clips(project);
    CHECK_JSON(CALL(project, "rig_render", "{'discard': true}"), "frames", "30");
    json_t *result = CALL(project, "rig_render", "{'clip': 'go', 'output': %s}", temp("%d.png"));
    CHECK(test_number(result, "first") == 3 && test_number(result, "last") == 8);
    CHECK(test_count_files(test_temp("")) == 6 && box_in("8.png").left == 26);
    CALL(project, "rig_render", "{'frames': 10, 'scale': 2, 'output': %s}", temp("a.png"));
    CHECK(box_in("a.png").left == 60 && box_in("a.png").right == 80);
    CHECK_JSON(CALL(project, "rig_render", "{'output': %s}", temp("b.png")), "format", "'png'");
    CHECK_JSON(CALL(project, "rig_render", "{'output': %s, 'frames': '1-2'}", temp("b.png")),
               "format", "'apng'");
    CHECK_JSON(CALL(project, "rig_render", "{'output': %s, 'sheet': true}", temp("b.png")), "width",
               "412");
}

TEST(wrong_arguments_say_what_to_write_instead) {
    sinew_project *project = moving_square(100, 40);
    add_clips(project);
    static const char *const cases[][2] = {
        {"\"frames\": \"5-2\"", "lower first"},
        {"\"frames\": \"-3\"", "not a range"},
        {"\"frames\": [1, 2]", "not a range"},
        {"\"frames\": \"0-99999999999\"", "not a range"},
        {"\"frames\": \"0-30\"", "0-29"},
        {"\"clip\": \"run\"", "\"go\", \"stop\""},
        {"\"clip\": \"go\", \"frames\": 1", "not both"},
        {"\"shard\": \"2\"", "I/N"},
        {"\"shard\": \"0/0\"", "I/N"},
        {"\"scale\": 0", "above 0"},
        {"\"scale\": 1e12", "30000"},
        {"\"output\": \"a.mp4\"", "either"},
        {"\"set\": [\"Box/Opacity\"]", "=100"},
        {"\"set\": [\"Bx/Opacity=1\"]", "Box"},
        {"\"set\": [\"Box/Opacty=1\"]", "Opacty"},
        {"\"set\": [\"Box/Transform=1\"]", "group"},
        {"\"set\": [\"Box/Opacity=lots\"]", "Opacity"},
    };
    for (size_t i = 0; i < SN_COUNT(cases); i++)
        CHECK_CONTAINS(CALL_FAILS(project, "rig_render", "{'discard': true, %s}", cases[i][0]),
                       cases[i][1]);
}

TEST(set_changes_one_render_and_not_the_project) {
    sinew_project *project = moving_square(100, 40);
    CALL(project, "ae_create_layer", "{'kind': 'null', 'options': {'name': 'L/R=x'}}");
    CALL(project, "ae_apply_effect",
         "{'layer': 'L/R=x', 'effect': 'Slider Control', 'name': 'Up/Down'}");
    CALL(project, "ae_set_expression", "{'layer': 'Box', 'path': ['Position'], 'expression': %s}",
         test_quote("value + [0, thisComp.layer('L/R=x').effect('Up/Down')(1)]"));
    CALL(project, "ae_create_comp", "{'name': 'Outer', 'width': 100, 'height': 40}");
    CALL(project, "ae_create_layer",
         "{'comp': 'Outer', 'kind': 'precomp', 'options': {'source': 'Main'}}");
    const char *before = test_saved_text(project);
    static const struct {
        const char *comp, *set;
        int left, top;
    } cases[] = {
        {"Main", "L/R=x/Effects/Up/Down/Slider=7", 10, 22},
        {"Main", "L/R=x/Up/Down=-3", 10, 12},
        {"Main", "Box/Transform/Position=[50, 30]", 45, 25},
        {"Outer", "Main/Box/Position=6,8", 1, 3},
        {"Main", "Box/Opacity=400", 10, 15},
    };
    for (size_t i = 0; i < SN_COUNT(cases); i++) {
        CALL(project, "rig_render", "{'comp': '%s', 'output': %s, 'set': ['%s']}", cases[i].comp,
             temp("a.png"), cases[i].set);
        sn_box box = box_in("a.png");
        CHECK_THAT(box.left == cases[i].left && box.top == cases[i].top, "%s", cases[i].set);
    }
    assert_string_equal(test_saved_text(project), before);
}

TEST(a_render_names_missing_footage_and_broken_expressions_and_spares_its_own_artwork) {
    sinew_project *project = moving_square(100, 40);
    CHECK(!json_object_get(CALL(project, "rig_render", "{'output': %s}", temp("art.png")),
                           "warnings"));
    CALL(project, "ae_import_file", "{'path': %s}", temp("art.png"));
    CALL(project, "ae_create_layer", "{'kind': 'footage', 'options': {'source': 'art.png'}}");
    CHECK_CONTAINS(CALL_FAILS(project, "rig_render", "{'output': %s}", temp("art.png")), "behind");
    CALL(project, "ae_set_expression",
         "{'layer': 'Box', 'path': ['Opacity'], 'expression': 'time > 0.9 ? nothing : 100'}");
    CHECK(sinew_project_save(project, test_temp("a.sinew"), NULL) == SINEW_OK);
    remove(test_temp("art.png"));
    json_t *result = CALL(test_open(test_temp("a.sinew")), "rig_render", "{'discard': true}");
    CHECK_CONTAINS(test_string(result, "warnings.0"), "art.png");
    CHECK_CONTAINS(test_string(result, "warnings.1"), "nothing");
}

TEST(joining_notices_a_shard_that_never_ran) {
    sinew_project *project = moving_square(100, 40);
    const char *frames = temp("f/%03d.png");
    const char *join = test_format("{\"input\": %s, \"output\": %s}", frames, temp("b.apng"));
    CALL(project, "rig_render", "{'output': %s, 'shard': '2/2'}", frames);
    CHECK_CONTAINS(CALL_FAILS(project, "rig_join", "%s", join), "from frame 1 to 29");
    CHECK_JSON(CALL(project, "rig_render", "{'output': %s, 'resume': true}", frames), "kept", "15");
    CALL(project, "rig_join", "%s", join);
    CALL(project, "rig_render", "{'output': %s}", temp("a.apng"));
    CHECK(test_same_files(test_temp("a.apng"), test_temp("b.apng")));
}

TEST(a_sheet_has_a_tag_for_each_clip) {
    sinew_project *project = moving_square(100, 40);
    add_clips(project);
    json_t *result =
        CALL(project, "rig_export", "{'output': %s, 'scale': 2, 'pivot': [5, 6]}", temp("s.png"));
    CHECK(test_number(result, "frames") == 9 && test_number(result, "sprites") == 1);
    CHECK_JSON(result, "pivot", "[10,12]");
    json_t *sheet = sn_json_read_file(test_string(result, "files.1"), NULL);
    CHECK_JSON(sheet, "animations.stop", "['stop_0000','stop_0001','stop_0002']");
    CHECK_JSON(sheet, "frames.go_0001.spriteSourceSize", "{'x':36,'y':30,'w':20,'h':20}");
    json_decref(sheet);
    CHECK_JSON(CALL(project, "rig_export", "{'output': %s, 'clip': 'go'}", temp("s.png")), "frames",
               "6");
    CHECK_CONTAINS(CALL_FAILS(project, "rig_export", "{'output': %s}", temp("s.mp4")),
                   "rig_render");
}

TEST(a_background_render_shows_the_project_as_it_was_when_it_started) {
    sinew_project *project = moving_square(100, 40);
    json_t *started = CALL(project, "ae_render_video",
                           "{'comp': 'Main', 'output': %s, 'startFrame': 2, 'endFrame': 20}",
                           temp("new/[##].png"));
    CALL(project, "ae_delete_layer", "{'layer': 'Box'}");
    CALL(project, "ae_render_video", "{'output': %s}",
         test_quote(test_format("%s/a.mp4", test_write("file", ""))));
    sinew_project_wait(project);
    json_t *job =
        CALL(project, "ae_render_cancel", "{'jobId': '%s'}", test_string(started, "jobId"));
    CHECK_JSON(job, "status", "'done'");
    CHECK_JSON(job, "exitCode", "0");
    CHECK(json_is_true(test_at(job, "outputExists")) && test_number(job, "outputBytes") > 1000);
    CHECK(test_count_files(test_temp("new")) == 19 && box_in("new/20.png").left == 50);
    json_t *all = CALL(project, "ae_render_status", "{}");
    CHECK_JSON(all, "jobs.1.status", "'failed'");
    CHECK_CONTAINS(test_string(all, "jobs.1.error"), "not a folder");
    CHECK_CONTAINS(CALL_FAILS(project, "ae_render_status", "{'jobId': 'x'}"), "no render job");
    CHECK_CONTAINS(CALL_FAILS(project, "ae_render_video", "{'output': 'a.mov', 'omTemplate': 'H'}"),
                   "not supported");
}

TEST(cancelling_or_closing_stops_a_background_render_and_keeps_the_old_file) {
    sinew_project *project = test_project();
    CALL(project, "ae_create_comp", "{'name': 'Long', 'duration': 3600}");
    const char *request = test_format("{\"output\": %s}", test_quote(test_write("a.mp4", "old")));
    CHECK_JSON(CALL(project, "ae_render_video", "%s", request), "status", "'running'");
    CHECK_CONTAINS(CALL_FAILS(project, "ae_render_video", "%s", request), "still writing");
    CHECK_JSON(CALL(project, "ae_render_cancel", "{'jobId': 'render-1'}"), "status", "'cancelled'");

    sinew_project *other = sinew_project_create(NULL);
    CALL(other, "ae_create_comp", "{'name': 'Long', 'duration': 3600}");
    CALL(other, "ae_render_video", "%s", request);
    sinew_project_close(other);
    assert_string_equal(test_read(test_temp("a.mp4")), "old");
    CHECK(test_count_files(test_temp("")) == 1);
}

TEST(a_review_gives_one_sheet_a_video_and_the_moves_in_words) {
    sinew_project *project = moving_square(100, 40);
    const char *old_path = test_format("%s", getenv("PATH"));
    json_t *review = CALL(project, "ae_review_motion",
                          "{'start': 0.1, 'duration': 0.4, 'frames': 3, 'note': 'too even'}");
    CHECK(remove(test_string(review, "video")) == 0);
    CHECK_JSON(review, "frames", "[3,9,15]");
    CHECK_CONTAINS(test_string(review, "tweak.motion.0.moves.0"),
                   "15,20 at frame 0, goes evenly to 75,20 at frame 30");
    setenv("PATH", test_temp(""), 1);
    size_t images = count_images(project, "ae_review_motion", "{}");
    review = CALL(project, "ae_review_motion", "{}");
    setenv("PATH", old_path, 1);
    CHECK(images == 1 && json_is_null(test_at(review, "video")));
    CHECK_CONTAINS(test_string(review, "video_note"), "ffmpeg");
}

TEST(only_the_last_hundred_background_renders_are_remembered) {
    sinew_project *project = test_comp(8, 8);
    for (int i = 0; i < 103; i++) {
        CALL(project, "ae_render_video", "{'output':%s,'endFrame':0,'threads':1}",
             test_quote(test_temp("%d.png")));
        sinew_project_wait(project);
    }
    const json_t *all = CALL(project, "ae_render_status", "{}");
    CHECK(json_array_size(test_at(all, "jobs")) == 100);
    CHECK_JSON(all, "jobs.0.jobId", "'render-4'");
    CHECK_JSON(all, "jobs.99.jobId", "'render-103'");
}
