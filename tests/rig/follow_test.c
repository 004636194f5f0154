#include "rig/parts.h"
#include "solve/spring.h"

#define ROTATION "'Transform', 'Rotation'"
#define POSITION "'Transform', 'Position'"

static sinew_project *tail(void) {
    sinew_project *project = test_comp(400, 400);
    add_null(project, "Root", XY(0, 0), NULL);
    add_null(project, "Body", XY(100, 100), "Root");
    add_bone(project, "A", XY(100, 100), XY(100, 150), "Body");
    add_bone(project, "B", XY(100, 150), XY(100, 200), NULL);
    add_bone(project, "C", XY(100, 200), XY(100, 250), NULL);
    return project;
}

static void drive(sinew_project *project, const char *property, const char *expression) {
    CALL(project, "ae_set_expression",
         "{'layer': 'Body', 'path': ['Transform', '%s'], 'expression': '%s'}", property,
         expression);
}

static double angle_of(sinew_project *project, const char *layer, double time) {
    sn_vec2 x = sn_vec2_sub(point_of(project, layer, XY(1, 0), time),
                            point_of(project, layer, XY(0, 0), time));
    return sn_degrees(atan2(x.y, x.x));
}

TEST(each_link_turns_as_the_body_did_a_delay_earlier) {
    sinew_project *project = tail();
    ramp(project, "Body", ROTATION, 0, "0", 2, "60");
    CALL(project, "rig_follow", "{'layers': ['A', 'B', 'C'], 'amount': 100}");
    CHECK_NEAR(angle_of(project, "A", 1), 27, 1e-9);
    CHECK_NEAR(angle_of(project, "C", 1), 21, 1e-9);
    set(project, "Root", "'Transform', 'Scale'", "[100, -100]");
    CHECK_NEAR(angle_of(project, "C", 1), -21, 1e-9);
    check_expressions(project, 1);
    set_knob(project, "A", "Follow Amount", 0);
    CHECK_NEAR(angle_of(project, "C", 1), -30, 1e-9);
}

TEST(delays_and_springs_loop_without_a_seam) {
    static const char *const kinds[] = {"delay", "spring", "bounce"};
    for (size_t i = 0; i < SN_COUNT(kinds); i++) {
        sinew_project *project = tail();
        /* Still before time 0, as keys with loopOut are. */
        drive(project, "Rotation", "20 * Math.sin(Math.max(time, 0) * 2 * Math.PI / 1.1)");
        drive(project, "Position",
              "value + [30 * Math.sin(Math.max(time, 0) * 2 * Math.PI / 1.1), 0]");
        sn_vec2 stiff[] = {point_of(project, "A", XY(8, 58), 0),
                           point_of(project, "A", XY(8, 58), 0.25)};
        CALL(project, "rig_follow", "{'layers': ['A', 'B', 'C'], 'kind': '%s', 'loop': '33f'}",
             kinds[i]);
        CHECK(sn_vec2_distance(point_of(project, "A", XY(8, 58), 0), stiff[0]) +
                  sn_vec2_distance(point_of(project, "A", XY(8, 58), 0.25), stiff[1]) >
              1);
        for (int frame = 0; frame < 12; frame++)
            CHECK_AT(point_of(project, "C", XY(8, 58), frame / 30.0),
                     point_of(project, "C", XY(8, 58), frame / 30.0 + 2.2), 1e-6);
        CHECK_AT(where(project, "C", 1.1 - 1e-6), where(project, "C", 0), 1e-2);
    }
}

TEST(a_looping_spring_matches_the_analytic_response_while_travelling) {
    sinew_project *project = tail();
    drive(project, "Position", "value + [Math.sin(2 * Math.PI * time) + 5 * time, 0]");
    CALL(project, "rig_follow",
         "{'layers': ['A'], 'kind': 'bounce', 'amount': 100, 'frequency': 2, 'damping': 20, "
         "'loop': 1}");
    double size = 1 / hypot(3, 0.8), phase = atan2(0.8, 3);
    for (int i = 0; i < 40; i++) {
        double t = i * 0.0731;
        CHECK_NEAR(where(project, "A", t).x - where(project, "Body", t).x,
                   size * sin(2 * SN_PI * t - phase), 5e-4 * size);
    }
}

TEST(a_spring_trails_overshoots_and_settles) {
    sinew_project *project = tail();
    ramp(project, "Body", POSITION, 1, "[100, 100]", 5, "[500, 100]");
    CALL(project, "rig_follow", "{'layers': ['A', 'B', 'C'], 'kind': 'spring'}");
    CHECK_NEAR(angle_of(project, "C", 1), 0, 0);
    CHECK(angle_of(project, "A", 1.1) > 3 && angle_of(project, "A", 5.1) < -3);
    CHECK_NEAR(angle_of(project, "C", 4.9), 0, 0.01);
    CHECK_NEAR(sn_vec2_distance(where(project, "B", 1.1), where(project, "C", 1.1)), 50, 1e-9);
    set(project, "A", "'Effects', 'Spring', 'Amount'", "0");
    CHECK_NEAR(angle_of(project, "A", 1.1), 0, 0);
}

TEST(springs_give_the_same_bits_in_any_order_even_when_they_feed_each_other) {
    sn_vec2 seen[2][3];
    for (int order = 0; order < 2; order++) {
        sinew_project *project = tail();
        add_null(project, "Toy", XY(300, 100), NULL);
        CALL(project, "rig_follow", "{'layers': ['A', 'B', 'C'], 'kind': 'spring'}");
        CALL(project, "rig_follow", "{'layers': ['Toy'], 'kind': 'bounce'}");
        drive(project, "Position",
              "value + [40 * Math.sin(9 * time), thisComp.layer(1).toComp([0, 0])[1] / 9]");
        CALL(project, "ae_set_expression",
             "{'layer': 'Toy', 'path': ['Position'], 'expression': 'value + [0, 30 * Math.sin(7 * "
             "time)]'}");
        CALL(project, "ae_set_expression",
             "{'layer': 'Toy', 'path': ['Rotation'], 'expression': 'thisComp.layer(2).toComp([0, "
             "0], time - 0.1)[0] / 50'}");
        for (int k = 0; k < 3; k++) {
            int i = order ? 2 - k : k;
            if (order)
                where(project, "Toy", 3 - i);
            seen[order][i] = where(project, "C", 0.377 + i);
        }
    }
    for (int i = 0; i < 3; i++)
        CHECK_AT(seen[0][i], seen[1][i], 0);
}

TEST(a_spring_loop_past_an_hour_is_refused_not_shortened) {
    sinew_project *project = tail();
    CHECK_CONTAINS(
        CALL_FAILS(project, "rig_follow", "{'layers': ['A'], 'kind': 'spring', 'loop': 3601}"),
        "at most 3600 seconds");
    CALL(project, "rig_follow", "{'layers': ['A'], 'kind': 'spring', 'loop': 3600}");
}

TEST(spring_steps_compose_at_any_damping) {
    static const double dampings[] = {0.01, 0.999999, 1, 1.000001, 4};
    for (size_t i = 0; i < SN_COUNT(dampings); i++) {
        sn_spring_step whole = sn_spring_step_over(3, dampings[i], 0.05);
        sn_spring_step parts = sn_spring_step_join(sn_spring_step_over(3, dampings[i], 0.02),
                                                   sn_spring_step_over(3, dampings[i], 0.03));
        for (int k = 0; k < 4; k++)
            CHECK_NEAR(parts.m[k / 2][k % 2], whole.m[k / 2][k % 2], 1e-10);
    }
}
