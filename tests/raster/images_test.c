#include "stage.h"

TEST(an_image_on_whole_pixels_comes_out_exact) {
    stage s = {2100, 70};
    sn_image *art = stage_noise(&s, 2070, 41, false);
    add_image(&s, &s.list, art, placed(7, 9, 360, 1, 1));
    sn_image *out = stage_draw(&s), window = sn_image_view(out, (sn_box){7, 9, 2077, 50});
    sn_image_premultiply(art);
    CHECK(test_max_difference(&window, art) == 0);
    CHECK_NEAR(covered_area(out), covered_area(art), 0);
    stage_close(&s);
}

TEST(a_quarter_turn_and_a_mirror_move_pixels_without_changing_them) {
    stage s = {37, 50};
    sn_image *art = stage_noise(&s, 50, 37, false);
    add_image(&s, &s.list, art, placed(0, 0, 90, 1, -1));
    sn_image *out = stage_draw(&s);
    sn_image_premultiply(art);
    for (int y = 0; y < 50; y++)
        for (int x = 0; x < 37; x++)
            CHECK(memcmp(sn_image_at(out, x, y), sn_image_at(art, y, x), 4) == 0);
    stage_close(&s);
}

TEST(a_picture_with_a_margin_shrinks_as_it_would_without_when_aligned) {
    stage s = {90, 90};
    const sn_image *art = stage_noise(&s, 171, 133, false);
    for (int i = 0; i < 20; i++) {
        const int left = (int)stage_random(&s, 0, 40), top = (int)stage_random(&s, 0, 40);
        sn_image *padded = stage_blank(&s, 220, 180);
        for (int y = 0; y < art->height; y++)
            memcpy(sn_image_at(padded, left, top + y), sn_image_at(art, 0, y), (size_t)171 * 4);
        const double scale = stage_random(&s, 0.03, 0.4);
        const sn_affine place = placed(20, 5, 10, scale, scale);
        add_image(&s, &s.list, art, place);
        const sn_image *plain = stage_draw(&s);
        add_image(&s, &s.list, padded, sn_affine_mul(place, sn_affine_translation(-left, -top)));
        sn_texture_align(s.textures.items[s.textures.count - 1],
                         (sn_box){left, top, left + art->width, top + art->height});
        CHECK(test_max_difference(plain, stage_draw(&s)) <= 2);
    }
    stage_close(&s);
}

static double ideal_sample(const sn_image *image, sn_vec2 at, int channel) {
    double sum = 0;
    for (int corner = 0; corner < 4; corner++) {
        int x = (int)floor(at.x - 0.5) + corner % 2, y = (int)floor(at.y - 0.5) + corner / 2;
        if (x >= 0 && y >= 0 && x < image->width && y < image->height)
            sum += (1 - fabs(x + 0.5 - at.x)) * (1 - fabs(y + 0.5 - at.y)) *
                   sn_image_at(image, x, y)[channel];
    }
    return sum;
}

TEST(turned_and_scaled_images_are_bilinear_up_to_their_soft_edges) {
    for (uint64_t seed = 0; seed < 40; seed++) {
        stage s = {90, 80, .random = {seed}};
        sn_image *art = stage_noise(&s, 31, 23, false);
        for (int y = 0; y < 23; y++) /* A slanted margin, so that the hull has work to do. */
            memset(sn_image_at(art, 0, y), 0, (size_t)(y + 2) * 4);
        sn_affine m = placed(stage_random(&s, 20, 70), stage_random(&s, 20, 60),
                             stage_random(&s, 0, 360), stage_random(&s, 0.45, 3),
                             stage_random(&s, 0.45, 3) * (seed % 2 ? -1 : 1)),
                  inverse;
        CHECK(sn_affine_invert(m, &inverse));
        add_image(&s, &s.list, art, m);
        sn_image *out = stage_draw(&s);
        sn_image_premultiply(art);
        for (int i = 0; i < 90 * 80 * 4; i++) {
            int x = i / 4 % 90, y = i / 4 / 90;
            sn_vec2 at = sn_affine_point(inverse, (sn_vec2){x + 0.5, y + 0.5});
            CHECK_NEAR(out->pixels[i], ideal_sample(art, at, i % 4), 1.75);
        }
        stage_close(&s);
    }
}

static sn_image *stripes(stage *s, int width, int height, int period_x, int period_y) {
    sn_image *art = stage_blank(s, width, height);
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            memset(sn_image_at(art, x, y), x / period_x % 2 ? 255 : 0, 2);
            memset(sn_image_at(art, x, y) + 2, y / period_y % 2 ? 255 : 0, 1);
            sn_image_at(art, x, y)[3] = 255;
        }
    }
    return art;
}

TEST(fine_detail_shrinks_to_its_mean) {
    stage s = {60, 60};
    add_image(&s, &s.list, stripes(&s, 512, 512, 1, 1), placed(10, 0, 13, 0.11, 0.11));
    sn_image *out = stage_draw(&s);
    for (int i = 20; i < 40; i++)
        CHECK_PIXEL(out, i, 30, 128, 128, 128, 255, 1);
    stage_close(&s);
}

TEST(squashing_one_side_leaves_the_other_sharp) {
    stage s = {32, 16};
    add_image(&s, &s.list, stripes(&s, 512, 16, 1, 1), sn_affine_scaling(1.0 / 16, 1));
    sn_image *out = stage_draw(&s);
    CHECK_PIXEL(out, 9, 4, 128, 128, 0, 255, 1);
    CHECK_PIXEL(out, 9, 5, 128, 128, 255, 255, 1);
    stage_close(&s);
}

TEST(an_opaque_picture_of_odd_size_stays_opaque_to_its_edge_when_shrunk) {
    for (int side = 13; side < 140; side += 9) {
        stage s = {side, side};
        add_image(&s, &s.list, stage_smooth(&s, 301, 203),
                  sn_affine_scaling(side / 301.0, side / 203.0));
        CHECK_NEAR(covered_area(stage_draw(&s)), side * side, 0);
        stage_close(&s);
    }
}

TEST(a_thin_line_keeps_its_weight_as_it_moves) {
    for (int step = 0; step < 10; step++) {
        stage s = {20, 60};
        add_image(&s, &s.list, stage_smooth(&s, 1, 400), placed(12 + step / 10.0, 5, 10, 0.1, 0.1));
        CHECK_NEAR(covered_area(stage_draw(&s)), 4, 0.3);
        stage_close(&s);
    }
}

TEST(the_longest_image_is_sampled_rightly_at_its_far_end) {
    stage s = {30000, 3};
    sn_image *art = stage_noise(&s, 30000, 3, true);
    sn_affine m = {0.9999, 0, 0.25, 0, 1, 0};
    add_image(&s, &s.list, art, m);
    sn_image *out = stage_draw(&s);
    for (int x = 0; x < 30000; x += 7)
        CHECK_NEAR(sn_image_at(out, x, 1)[0],
                   ideal_sample(art, (sn_vec2){(x + 0.25) / 0.9999, 1.5}, 0), 255.0 / 64 + 0.5);
    stage_close(&s);
}

TEST(perspective_puts_each_texel_where_the_projection_says) {
    stage s = {200, 160};
    sn_image *art = stage_smooth(&s, 120, 100);
    static const double perspective[] = {0.006, -0.002, 0.7};
    sn_affine m = placed(20, 10, 5, 1.4, 1);
    add_image(&s, &s.list, art, m)->perspective = perspective;
    sn_image *out = stage_draw(&s);
    for (int v = 5; v < 70; v += 6) {
        for (int u = 5; u < 115; u += 6) {
            sn_vec2 p = sn_vec2_scale(sn_affine_point(m, (sn_vec2){u + 0.5, v + 0.5}),
                                      1 / (0.006 * (u + 0.5) - 0.002 * (v + 0.5) + 0.7));
            for (int c = 0; c < 4; c++)
                CHECK_NEAR(ideal_sample(out, p, c), sn_image_at(art, u, v)[c], 2);
        }
    }
    CHECK(alpha_at(out, 190, 150) == 0);
    stage_close(&s);
}

TEST(what_is_behind_the_camera_is_not_drawn) {
    stage s = {100, 100};
    /* A floor that passes under the camera, with its horizon at y = 50. */
    static const double floor_depth[] = {0, -0.04, 2}, behind[] = {0, 0, -1};
    sn_image *art = stage_smooth(&s, 100, 100);
    add_image(&s, &s.list, art, (sn_affine){1, -2, 50, 0, -2, 120})->perspective = floor_depth;
    add_image(&s, &s.list, art, sn_affine_scaling(-1, -1))->perspective = behind;
    sn_image *out = stage_draw(&s), sky = sn_image_view(out, (sn_box){0, 0, 100, 57});
    CHECK_NEAR(covered_area(&sky), 0, 0);
    CHECK(alpha_at(out, 50, 62) == 255 && alpha_at(out, 0, 99) == 255);
    stage_close(&s);
}

TEST(a_canvas_is_drawn_like_an_image_of_its_children) {
    static const double perspective[] = {0.004, 0.001, 1};
    for (int round = 0; round < 3; round++) {
        stage s = {80, 80};
        sn_draw_canvas canvas = {.width = 80, .height = 80};
        sn_image *art = stage_noise(&s, 40, 30, true);
        add_image(&s, &canvas.children, art, sn_affine_translation(50, 12));
        s.list = canvas.children;
        const sn_image *flat = stage_draw(&s);
        sn_image *out[2];
        for (int i = 0; i < 2; i++) {
            sn_draw *node = round == 2
                                ? add_grid(&s, &s.list, flat, (sn_rect){0, 0, 80, 80}, 3, NULL)
                                : add_image(&s, &s.list, flat, SN_AFFINE_IDENTITY);
            node->transform = placed(3, -8, 20, 0.9, 0.8);
            node->perspective = round == 1 ? perspective : NULL;
            node->canvas = i ? &canvas : NULL;
            out[i] = stage_draw(&s);
        }
        CHECK(covered_area(out[0]) > 300 && test_max_difference(out[0], out[1]) <= 2);
        stage_close(&s);
    }
}

TEST(unknown_kernels_are_refused_by_name) {
    sn_error err;
    CHECK(!sn_raster_create("mmx", &err));
    CHECK_CONTAINS(err.message, "\"mmx\"");
    CHECK_CONTAINS(err.message, "scalar");
}
