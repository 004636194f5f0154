/* Whole frames, beside other renderers. Our time includes evaluating keys and parents. */
#include "base/pool.h"
#include "scenes/renderers.h"

#include <stdio.h>

enum { JUDGED_FRAME = 48 };
enum { ONE_THREAD, TWO_THREADS, TWO_APART, COMPOSITOR, CAIRO, MOST_ENTRANTS = CAIRO + 3 };

/* Two frames that share nothing: the most that this machine's second core can give. */
typedef struct pair {
    sn_pool *pool;
    renderer *renderers[2];
    int step;
    double seconds[2];
} pair;

static void draw_alone(void *context, size_t index, int worker) {
    (void)worker;
    pair *p = context;
    const double start = bench_now();
    for (int frame = 0; frame < SCENE_FRAMES; frame += p->step)
        p->renderers[index]->draw(p->renderers[index], frame);
    p->seconds[index] = (bench_now() - start) * p->step / SCENE_FRAMES;
}

static double draw_pair(void *context) {
    pair *p = context;
    sn_pool_run(p->pool, 2, draw_alone, p);
    return 1 / (1 / p->seconds[0] + 1 / p->seconds[1]);
}

static double quality(const bench_entrant *entrant, const renderer *reference) {
    renderer *r = entrant->context;
    r->draw(r, JUDGED_FRAME);
    return scene_psnr(&r->picture, &reference->picture);
}

static void report_on(const char *what, const bench_entrant *entrant, double value,
                      const char *unit) {
    char line[128];
    snprintf(line, sizeof line, "%s %s", what, entrant->name);
    bench_report(line, value, unit);
}

static void judge_pictures(const scene *s, const bench_entrant *entrants, size_t count) {
    bool crowd = s->figures > 1;
    renderer *reference = cairo_renderer(s, crowd ? 4 : 1);
    reference->draw(reference, JUDGED_FRAME);
    bench_at_least(crowd ? "PSNR against Cairo at 4 by 4 samples a pixel" : "PSNR against Cairo",
                   quality(&entrants[ONE_THREAD], reference), "dB", crowd ? 32 : 48);
    for (size_t i = crowd ? CAIRO : CAIRO + 1; i < count; i++) {
        double psnr = quality(&entrants[i], reference);
        report_on("The same for", &entrants[i], psnr, "dB");
        if (psnr < 15)
            bench_fail("%s did not draw the scene, so its time means nothing", entrants[i].name);
    }
}

static void race(int figures) {
    scene s;
    scene_create(&s, figures);
    int step = figures > 1 ? 3 : 1, peer_step = figures > 1 ? 24 : 4;
    pair apart = {sn_pool_create(2, NULL),
                  {project_renderer(scene_project(&s, figures), 1),
                   project_renderer(scene_project(&s, figures), 1)},
                  step};
    REQUIRE(apart.pool);
    /* A project each, as one keeps only the threads that it was last asked for. */
    bench_entrant entrants[MOST_ENTRANTS] = {
        renderer_entrant(project_renderer(scene_project(&s, figures), 1), "sinew", step),
        renderer_entrant(project_renderer(scene_project(&s, figures), 2), "sinew, two threads",
                         step),
        {"sinew, two projects at once", .context = &apart, .run_timed = draw_pair},
        renderer_entrant(compositor_renderer(&s, 1), "sinew, given the transforms", step),
        renderer_entrant(cairo_renderer(&s, 1), "Cairo, bilinear", peer_step),
    };
    size_t count = CAIRO + 1;
    renderer *rlottie = rlottie_renderer(&s, peer_step), *skia = skia_renderer(&s);
    if (rlottie)
        entrants[count++] = renderer_entrant(rlottie, "rlottie, nearest texel", peer_step);
    if (skia)
        entrants[count++] = renderer_entrant(skia, "Skia, from JavaScript", peer_step);
    if (!rlottie || !skia)
        puts("  rlottie or @napi-rs/canvas is not installed, and is left out.");
    bench_race(entrants, count);

    bench_at_least("Speed against Cairo, bilinear",
                   bench_ratio(&entrants[CAIRO], &entrants[ONE_THREAD]), "x", 9);
    for (size_t i = CAIRO + 1; i < count; i++)
        report_on("Speed against", &entrants[i], bench_ratio(&entrants[i], &entrants[ONE_THREAD]),
                  "x");
    double gain = bench_ratio(&entrants[ONE_THREAD], &entrants[TWO_THREADS]);
    if (figures > 1)
        bench_at_least("Two threads against one", gain, "x", 1.8);
    else
        bench_report("Two threads against one", gain, "x");
    bench_report("The same for two projects that share nothing",
                 bench_ratio(&entrants[ONE_THREAD], &entrants[TWO_APART]), "x");
    judge_pictures(&s, entrants, count);
    sn_pool_free(apart.pool);
    scene_free(&s);
}

BENCH(hero, "one figure of 24 parts, 900 px tall, at 1080p") {
    race(1);
}

BENCH(crowd, "100 figures at a quarter of the size: 2,400 layers") {
    race(SCENE_CROWD);
}
