#include "support/project.h"

#include "commands/project.h"
#include "scene/layer.h"
#include "scene/scene.h"

enum { CLEAR = 0 };
#define RED 0xff0000ffu
#define BLUE 0x0000ffffu

static void solid(sinew_project *project, const char *name, const char *color, int x, int y,
                  int side) {
    CALL(project, "ae_create_layer",
         "{'kind':'solid','options':{'name':'%s','color':'%s','position':[%d,%d],'width':%d,'"
         "height':%d}}",
         name, color, x, y, side, side);
}

static uint32_t pixel(sinew_project *project, double time, int x, int y) {
    sn_image frame = test_render(project, time);
    return test_pixel(&frame, x, y);
}

static double area(sinew_project *project, double time) {
    sn_image frame = test_render(project, time);
    double sum = 0;
    for (int i = 0; i < frame.width * frame.height; i++)
        sum += frame.pixels[4 * i + 3] / 255.0;
    return sum;
}

TEST(all_four_mattes_cut_as_named_and_an_absent_matte_is_empty) {
    sinew_project *project = test_comp(100, 100);
    solid(project, "Paint", "#f00", 50, 50, 100);
    solid(project, "Matte", "#404040", 50, 50, 20);
    CALL(project, "ae_set_layer_props", "{'props':{'outPoint':1}}");
    static const struct {
        const char *type;
        int inside, outside;
    } cases[] = {{"alpha", 255, 0},
                 {"alpha_inverted", 0, 255},
                 {"luma", 64, 0},
                 {"luma_inverted", 191, 255}};
    for (size_t i = 0; i < SN_COUNT(cases); i++) {
        CALL(project, "ae_set_layer_props",
             "{'layer':'Paint','props':{'trackMatte':{'layer':'Matte','type':'%s'}}}",
             cases[i].type);
        CHECK_NEAR(pixel(project, 0, 50, 50) & 255, cases[i].inside, 1);
        CHECK_NEAR(pixel(project, 0, 10, 10) & 255, cases[i].outside, 0);
        CHECK_NEAR(pixel(project, 1, 50, 50) & 255, cases[i].outside, 0);
    }
}

TEST(solo_guide_and_draw_order_choose_what_shows) {
    sinew_project *project = test_comp(20, 20);
    solid(project, "Under", "#f00", 10, 10, 20);
    solid(project, "Over", "#00f", 10, 10, 20);
    static const char *const changes[][2] = {
        {"ae_set_layer_props", "{\"layer\":\"Under\",\"props\":{\"solo\":true}}"},
        {"ae_set_layer_props", "{\"layer\":\"Over\",\"props\":{\"guideLayer\":true}}"},
        {"ae_set_layer_props", "{\"layer\":\"Over\",\"props\":{\"inPoint\":\"1f\"}}"},
        {"ae_set_property", "{\"layer\":\"Under\",\"path\":[\"Draw Order\"],\"value\":1}"},
        {"ae_set_property", "{\"layer\":\"Over\",\"path\":[\"Draw Order\"],\"value\":-1}"}};
    for (size_t i = 0; i < SN_COUNT(changes); i++) {
        CHECK(pixel(project, 0, 5, 5) == BLUE);
        CALL(project, changes[i][0], "%s", changes[i][1]);
        CHECK_THAT(pixel(project, 0, 5, 5) == RED, "%s", changes[i][1]);
        CALL(project, "ae_undo", "{}");
    }
}

TEST(a_precomp_is_cropped_flattened_and_ends_with_its_duration) {
    sinew_project *project = test_comp(100, 100);
    CALL(project, "ae_create_comp",
         "{'name':'Inner','width':20,'height':20,'duration':1,'open':true}");
    solid(project, "A", "#f00", 10, 10, 60);
    solid(project, "B", "#00f", 10, 10, 60);
    CALL(project, "ae_goto", "{'comp':'Main'}");
    CALL(project, "ae_create_layer",
         "{'kind':'precomp','options':{'source':'Inner','opacity':50,'outPoint':5}}");
    CHECK(pixel(project, 0, 50, 50) >> 8 == BLUE >> 8);
    CHECK_NEAR(area(project, 0), 200, 2);
    CHECK(area(project, 1) == 0);
    CALL(project, "ae_set_layer_props", "{'props':{'collapseTransformation':true}}");
    CHECK_NEAR(area(project, 0), 1800, 10);
    CHECK_CONTAINS(CALL_FAILS(project, "ae_create_layer",
                              "{'comp':'Inner','kind':'precomp','options':{'source':'Main'}}"),
                   "inside itself");
}

TEST(masks_combine_expand_and_follow_the_layer) {
    sinew_project *project = test_comp(200, 200);
    solid(project, "A", "#f00", 100, 100, 80);
    CALL(project, "ae_masks",
         "{'action':'add','masks':[{'rect':[10,10,60,60]},{'ellipse':[30,30,20,20],'mode':'"
         "subtract'},"
         "{'vertices':[[0,0],[80,0],[80,80]],'closed':false}]}");
    CHECK_NEAR(area(project, 0), 3600 - 100 * SN_PI, 3);
    CALL(project, "ae_masks", "{'action':'update','mask':{'mask':2,'expansion':5}}");
    CALL(project, "ae_set_property", "{'path':['Scale'],'value':[200,200]}");
    CHECK_NEAR(area(project, 0), 4 * (3600 - 225 * SN_PI), 15);
}

TEST(shapes_cover_the_area_that_geometry_gives) {
    static const struct {
        const char *spec;
        double area;
    } cases[] = {
        {"\"size\":[60,40],\"roundness\":10,\"fill\":\"#f00\"", 2400 - (4 - SN_PI) * 100},
        {"\"size\":[60,40],\"roundCorners\":10,\"fill\":\"#f00\"", 2400 - (4 - SN_PI) * 100},
        {"\"shape\":\"polygon\",\"points\":4,\"outerRadius\":40,\"fill\":\"#f00\"", 3200},
        {"\"shape\":\"star\",\"points\":6,\"outerRadius\":60,\"innerRadius\":20,\"fill\":\"#f00\"",
         3600},
        {"\"shape\":\"ellipse\",\"size\":100,\"stroke\":{\"width\":4},\"trim\":{\"start\":80,"
         "\"end\":30,\"offset\":160}",
         200 * SN_PI},
        {"\"vertices\":[[0,0],[50,0]],\"closed\":false,\"stroke\":{\"width\":10,\"lineCap\":"
         "\"projecting\"}",
         600},
        {"\"size\":10,\"fill\":\"#f00\",\"repeater\":{\"copies\":3,\"position\":[30,0],"
         "\"endOpacity\":0}",
         150},
        {"\"size\":20,\"fill\":\"#f00\",\"stroke\":{\"width\":10},\"transform\":{\"scale\":[200,"
         "100],\"skew\":30,\"opacity\":50}",
         900}};
    for (size_t i = 0; i < SN_COUNT(cases); i++) {
        sinew_project *project = test_comp(200, 200);
        CALL(project, "ae_shape", "{%s}", cases[i].spec);
        double covered = area(project, 0);
        CHECK_THAT(fabs(covered / cases[i].area - 1) < 0.01, "%s covers %g", cases[i].spec,
                   covered);
    }
}

TEST(a_trim_starts_at_the_top_and_the_first_shape_is_in_front) {
    sinew_project *project = test_comp(100, 100);
    CALL(project, "ae_shape",
         "{'shapes':[{'shape':'ellipse','size':60,'stroke':{'color':'#00f','width':8},'trim':{'end'"
         ":25}},"
         "{'size':100,'fill':'#f00'}]}");
    CHECK(pixel(project, 0, 71, 29) == BLUE && pixel(project, 0, 29, 29) == RED &&
          pixel(project, 0, 71, 71) == RED);
}

TEST(motion_blur_spreads_a_layer_over_the_shutter) {
    sinew_project *project = test_comp(200, 40);
    solid(project, "A", "#f00", 0, 0, 20);
    CALL(project, "ae_set_expression",
         "{'path':['Position'],'expression':'[100 + time * 30 * 80, 20]'}");
    CALL(project, "ae_set_layer_props", "{'props':{'motionBlur':true}}");
    CHECK(pixel(project, 0, 100, 20) == RED);
    CALL(project, "ae_set_comp_settings", "{'settings':{'motionBlur':true}}");
    CHECK_NEAR(pixel(project, 0, 100, 20) & 255, 128, 2);
    CHECK(pixel(project, 0, 131, 20) == CLEAR && pixel(project, 0, 68, 20) == CLEAR);
    CHECK_NEAR(area(project, 0), 400, 4);
}

TEST(layers_in_3d_shrink_with_depth_and_sort_by_it) {
    sinew_project *project = test_comp(360, 200);
    solid(project, "Near", "#f00", 180, 100, 40);
    solid(project, "Far", "#00f", 180, 100, 200);
    CALL(project, "ae_set_layer_props", "{'layers':'all','props':{'threeDLayer':true}}");
    CALL(project, "ae_set_property", "{'layer':'Far','path':['Position'],'value':[180,100,500]}");
    CHECK(pixel(project, 0, 180, 100) == RED);
    CHECK_NEAR(area(project, 0), 100 * 100, 1);
    CALL(project, "ae_create_layer", "{'kind':'camera','options':{'position':[180,100,1000]}}");
    CHECK(pixel(project, 0, 180, 100) == BLUE);
    CHECK_NEAR(area(project, 0), 200 * 200, 1);
}

TEST(a_tilted_layer_lands_where_expressions_say) {
    sinew_project *project = test_comp(360, 200);
    solid(project, "A", "#f00", 180, 100, 120);
    CALL(project, "ae_set_layer_props", "{'props':{'threeDLayer':true}}");
    CALL(project, "ae_set_property", "{'path':['Y Rotation'],'value':60}");
    CALL(project, "ae_apply_effect", "{'effect':'Point Control'}");
    for (int inside = -3; inside <= 3; inside += 6) {
        json_t *corner =
            CALL(project, "ae_set_expression",
                 "{'path':['Effects',1,1],'expression':'toComp([120 - %d, 30])'}", 2 * inside);
        CHECK(pixel(project, 0, (int)test_number(corner, "value.0"),
                    (int)test_number(corner, "value.1")) == (inside > 0 ? RED : CLEAR));
    }
}

TEST(absurd_transforms_draw_without_failing) {
    sinew_project *project = test_comp(40, 40);
    solid(project, "A", "#f00", 20, 20, 10);
    CALL(project, "ae_shape", "{'size':10,'fill':'#00f','stroke':'#fff'}");
    static const char *const cases[] = {"[0,0]", "[1e300,1e300]", "[1e-300,100]", "[-1e15,1e15]"};
    for (size_t i = 0; i < SN_COUNT(cases); i++) {
        CALL(project, "ae_set_expression", "{'layers':'all','path':['Scale'],'expression':'%s'}",
             cases[i]);
        double covered = area(project, 0);
        CHECK_THAT(covered == 0 || covered == 1600, "%s covers %g", cases[i], covered);
    }
}

TEST(a_long_stack_is_the_same_on_any_threads_with_overrides_and_javascript) {
    sn_error err;
    sinew_project *project = test_comp(120, 80);
    for (int i = 0; i < 150; i++) {
        solid(project, test_format("L%d", i), test_format("%06x", i * 111111), i % 15 * 8,
              i / 15 * 8, 12);
        if (i > 0)
            CALL(project, "ae_set_expression", "{'path':['Rotation'],'expression':%s}",
                 test_quote(i % 20 ? "thisComp.layer(index + 1).rotation + time"
                                   : "[1].map(k => thisComp.layer(index + k).rotation)[0]"));
    }
    const sn_item *comp = sn_scene_active_comp(project->scene);
    sn_renderer renderer;
    sn_image frames[2];
    CHECK_OK(sn_project_renderer(project, &renderer, &err));
    for (int turn = 0; turn < 3; turn++) {
        sn_override override = {sn_layer_transform(comp->layers.items[0], SN_ROTATION),
                                SN_VALUE(20 * turn)};
        sn_eval_override(project->eval, &override, 1);
        for (int i = 0; i < 2; i++) {
            CHECK_OK(sn_image_create(&frames[i], 120, 80, &err));
            test_defer(free, frames[i].pixels);
            CHECK_OK(sn_render(&renderer, sn_project_pool(project, 1 + 2 * i, &err), comp, 0.5,
                               SN_AFFINE_IDENTITY, &frames[i], &err));
        }
        CHECK(test_max_difference(&frames[0], &frames[1]) == 0);
    }
}

TEST(a_large_frame_does_not_depend_on_the_frames_and_edits_before_it) {
    sinew_project *project = test_comp(120, 80);
    for (int i = 0; i < 400; i++) {
        solid(project, test_format("L%d", i), test_format("%06x", i * 41111), i % 25 * 5,
              i / 25 * 5, 6);
        CALL(project, "ae_set_expression", "{'path':['Rotation'],'expression':'index * time'}");
    }
    const sn_image first = test_render(project, 0.5);
    for (int round = 0; round < 4; round++) {
        for (int frame = 0; frame < 4; frame++)
            test_render(project, frame);
        CALL(project, "ae_delete_layer", "{'layers':{'match':'^L%d'}}", round + 1);
        test_render(project, 0.5);
        CALL(project, "ae_undo", "{}");
        if (round == 2)
            sn_eval_trim(project->eval);
        const sn_image again = test_render(project, 0.5);
        CHECK(test_max_difference(&first, &again) == 0);
    }
}
