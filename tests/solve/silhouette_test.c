#include "solve/silhouette.h"
#include "support/test.h"

enum { SIDE = 320 };
static const sn_vec2 middle = {160, 160};

static sn_vec2 toward(sn_vec2 from, double degrees, double length) {
    return sn_vec2_add(
        from, (sn_vec2){length * cos(sn_radians(degrees)), length * sin(sn_radians(degrees))});
}

/* A stroke from `a` to `b`, with round or square-cut ends. */
static sn_silhouette stroke(sn_silhouettes *all, sn_vec2 a, sn_vec2 b, double radius, bool round) {
    sn_silhouette s = sn_silhouette_blank(all, (sn_box){0, 0, SIDE, SIDE}, 1);
    const sn_vec2 along = sn_vec2_sub(b, a);
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) {
            const sn_vec2 p = {x + 0.5, y + 0.5};
            const double t = sn_vec2_dot(sn_vec2_sub(p, a), along) / sn_vec2_dot(along, along);
            s.cells[y * SIDE + x] =
                (round || (t >= 0 && t <= 1)) &&
                sn_vec2_distance(p, sn_vec2_lerp(a, b, sn_clamp(t, 0, 1))) <= radius;
        }
    sn_silhouette_trim(&s);
    return s;
}

static double slow_distance(const sn_silhouette *s, sn_box box, int x, int y, bool to_inside) {
    double least = INFINITY;
    for (int v = box.top - 1; v <= box.bottom; v++)
        for (int u = box.left - 1; u <= box.right; u++)
            if (sn_silhouette_has_cell(s, u, v) == to_inside)
                least = fmin(least, hypot(u - x, v - y));
    return least;
}

TEST(distances_equal_a_search_of_every_cell) {
    sn_random random = {1};
    for (int round = 0; round < 40; round++) {
        sn_silhouettes all = {0};
        const sn_box box = {-5, 3, -4 + (int)sn_random_below(&random, 20),
                            4 + (int)sn_random_below(&random, 20)};
        const int width = box.right - box.left, size = width * (box.bottom - box.top);
        sn_silhouette s = sn_silhouette_blank(&all, box, 1);
        for (int i = 0; i < size; i++)
            s.cells[i] = !i || sn_random_range(&random, 0, 1) < (round % 2 ? 0.95 : 0.05);
        sn_silhouette_trim(&s);
        for (int inside = 0; inside < 2; inside++) {
            const float *found = sn_silhouette_distances(&all, &s, box, inside);
            for (int i = 0; i < size; i++)
                CHECK_NEAR(
                    found[i],
                    slow_distance(&s, box, box.left + i % width, box.top + i / width, inside),
                    1e-4);
        }
        sn_silhouettes_free(&all);
    }
}

TEST(round_ends_give_their_centre_and_open_no_gap_however_they_are_bent) {
    sn_silhouettes all = {0};
    const sn_silhouette upper = stroke(&all, toward(middle, 180, 120), middle, 20, true);
    for (int bend = 0; bend <= 120; bend += 30) {
        const sn_silhouette lower = stroke(&all, middle, toward(middle, bend, 120), 20, true);
        const sn_joint_guess joint = sn_silhouette_joint(&all, &upper, &lower, NULL);
        CHECK_THAT(sn_vec2_distance(joint.disc.centre, middle) < 0.75, "at %d°: %g, %g", bend,
                   joint.disc.centre.x, joint.disc.centre.y);
        CHECK_NEAR(sn_silhouette_gap(&all, &upper, &lower, middle, SN_PI / 3, NULL).area, 0, 0);
    }
    sn_silhouettes_free(&all);
}

TEST(square_ends_meet_in_the_middle_of_their_gap_and_open_a_wedge) {
    sn_silhouettes all = {0};
    const sn_silhouette upper = stroke(&all, (sn_vec2){40, 160}, (sn_vec2){159, 160}, 20, false);
    const sn_silhouette lower = stroke(&all, (sn_vec2){161, 160}, (sn_vec2){280, 160}, 20, false);
    const sn_contact contact = sn_silhouette_contact(&all, &upper, &lower);
    CHECK_NEAR(sn_vec2_distance(contact.disc.centre, middle), 0, 1e-9);
    CHECK_NEAR(contact.bridged, 2, 1e-9);
    CHECK_NEAR(contact.disc.radius, 20, 0.5);

    const sn_silhouette flush = stroke(&all, (sn_vec2){40, 160}, middle, 20, false);
    const sn_silhouette next = stroke(&all, middle, (sn_vec2){280, 160}, 20, false);
    const sn_joint_gap gap = sn_silhouette_gap(&all, &flush, &next, middle, SN_PI / 3, &next);
    CHECK_NEAR(gap.radius, 19, 0.1);
    CHECK_NEAR(gap.area, SN_PI / 3 * 19 * 19 / 2, 3);
    CHECK_NEAR(gap.hidden, gap.area, 0);
    CHECK(sn_silhouette_gap(&all, &upper, &lower, middle, SN_PI / 3, NULL).area > 150);
    sn_silhouettes_free(&all);
}

TEST(an_arm_drawn_over_the_body_turns_at_its_end) {
    sn_silhouettes all = {0};
    const sn_silhouette body = stroke(&all, (sn_vec2){160, 20}, (sn_vec2){160, 300}, 70, false);
    const sn_vec2 shoulder = {150, 60}, hand = {170, 240};
    const sn_silhouette arm = stroke(&all, shoulder, hand, 15, true);
    CHECK(sn_vec2_distance(sn_silhouette_joint(&all, &body, &arm, NULL).disc.centre, shoulder) < 2);
    CHECK(sn_vec2_distance(sn_silhouette_joint(&all, &body, &arm, &hand).disc.centre, hand) < 2);
    sn_silhouettes_free(&all);
}

TEST(the_axis_of_a_bent_limb_runs_through_its_elbow) {
    for (int turn = 0; turn < 360; turn += 37) {
        sn_silhouettes all = {0};
        const sn_vec2 start = toward(middle, turn, 120), end = toward(middle, turn + 110, 120);
        const sn_silhouette a = stroke(&all, start, middle, 16, true);
        const sn_silhouette b = stroke(&all, middle, end, 16, true);
        const sn_silhouette limb = sn_silhouette_union(&all, &a, &b);
        const sn_medial_axis axis = sn_silhouette_axis(&all, &limb, &start);
        CHECK_NEAR(sn_vec2_distance(axis.points[0].centre, start), 0, 2.5);
        CHECK_NEAR(sn_vec2_distance(sn_medial_axis_at(&axis, 1).centre, end), 0, 2.5);
        CHECK_NEAR(sn_vec2_distance(sn_medial_axis_at(&axis, 0.5).centre, middle), 0, 5);
        CHECK_NEAR(sn_vec2_distance(axis.tips[1], end), 16, 2);
        CHECK_NEAR(axis.length, 240, 8);
        sn_silhouettes_free(&all);
    }
}

TEST(solid_fills_holes_and_drops_specks) {
    sn_silhouettes all = {0};
    sn_silhouette ring = sn_silhouette_blank(&all, (sn_box){0, 0, 20, 10}, 2);
    for (int i = 0; i < 10; i++)
        ring.cells[i] = ring.cells[180 + i] = ring.cells[i * 20] = ring.cells[i * 20 + 9] = 1;
    ring.cells[119] = 1;
    sn_silhouette_trim(&ring);
    int islands;
    const sn_silhouette solid = sn_silhouette_solid(&all, &ring, 0.05, &islands);
    CHECK(islands == 1 && solid.box.right == 10);
    CHECK_NEAR(sn_silhouette_area(&solid), 400, 0);
    CHECK_NEAR(sn_silhouette_centroid(&solid).x, 10, 1e-12);
    sn_silhouette_solid(&all, &ring, 0, &islands);
    CHECK(islands == 2);
    sn_silhouettes_free(&all);
}

TEST(empty_and_tiny_silhouettes_give_finite_answers) {
    sn_silhouettes all = {0};
    const sn_image none = {0};
    const sn_silhouette empty = sn_silhouette_from_image(&all, &none, SN_AFFINE_IDENTITY, 1, 128);
    const sn_silhouette dot = stroke(&all, (sn_vec2){9.4, 9.5}, (sn_vec2){9.6, 9.5}, 0.3, true);
    CHECK(dot.count == 1 && isinf(sn_silhouette_contact(&all, &dot, &empty).bridged));
    CHECK_NEAR(sn_silhouette_joint(&all, &empty, &dot, NULL).confidence, 0, 0);
    CHECK_NEAR(sn_silhouette_joint(&all, &dot, &dot, NULL).disc.centre.x, 9.5, 0);
    CHECK_NEAR(sn_silhouette_axis(&all, &dot, NULL).length, 0, 0);
    CHECK_NEAR(sn_silhouette_gap(&all, &dot, &dot, (sn_vec2){NAN, 1e300}, 1, NULL).area, 0, 0);
    CHECK(!all.failed);
    sn_silhouettes_free(&all);
}

TEST(extending_rounds_a_cut_end_in_its_own_colour_and_outline) {
    sn_error err;
    sn_image image, before;
    CHECK_OK(sn_image_create(&image, 120, 60, &err));
    for (int y = 10; y < 50; y++)
        for (int x = 0; x < 70; x++) {
            const bool inked = y < 13 || y >= 47 || x >= 67;
            memcpy(sn_image_at(&image, x, y), inked ? "\x10\x10\x10\xff" : "\xe0\x90\x30\xff", 4);
        }
    CHECK_OK(sn_image_copy(&before, &image, &err));
    CHECK_OK(sn_silhouette_extend(&image, &(sn_extension){{{70, 30}, 19}}, &err));
    CHECK(!memcmp(sn_image_at(&image, 78, 30), "\xe0\x90\x30\xff", 4));
    CHECK(!memcmp(sn_image_at(&image, 87, 30), "\x10\x10\x10\xff", 4));
    for (int y = 0; y < 60; y++)
        for (int x = 0; x < 120; x++)
            if (sn_image_at(&before, x, y)[3] || hypot(x + 0.5 - 70, y + 0.5 - 30) >= 19)
                CHECK(!memcmp(sn_image_at(&image, x, y), sn_image_at(&before, x, y), 4));
    CHECK_OK(sn_silhouette_extend(&before, &(sn_extension){{{70, 30}, 19}, 2}, &err));
    CHECK(sn_image_at(&before, 71, 30)[3] == 0 && sn_image_at(&before, 72, 30)[3] == 255);
    sn_image_free(&image);
    sn_image_free(&before);
}

TEST(nothing_is_covered_about_a_point_that_is_far_away) {
    sn_silhouettes all = {0};
    sn_silhouette square = sn_silhouette_blank(&all, (sn_box){0, 0, 20, 20}, 1);
    memset(square.cells, 1, 400);
    sn_silhouette_trim(&square);
    CHECK_NEAR(sn_silhouette_covered_radius(&square, &square, (sn_vec2){10, 10}, 2), 10, 0.1);
    for (int power = 2; power < 16; power++)
        CHECK(sn_silhouette_covered_radius(&square, &square, (sn_vec2){-pow(10, power), 5}, 2) ==
              0);
    sn_silhouettes_free(&all);
}
