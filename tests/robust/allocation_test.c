/* Allocations fail one at a time, and from one on. The work must then fail and change nothing, or
 * do what it does with memory to spare. SINEW_FAILURES is the most places tried in each piece of
 * work, and SINEW_ONLY picks one tool. */
#include "heap.h"
#include "setting.h"

#include "base/file.h"
#include "base/json.h"
#include "robust/harness/fence.h"
#include "robust/harness/starter.h"
#include "support/test.h"

#include <stdio.h>

typedef struct work {
    const char *name, *preparation;
    bool (*run)(sinew_project *project, const struct work *work, sn_error *err);
    const char *arguments;
} work;

/* The project as it would be saved, and as it draws. */
static uint64_t state_of(sinew_project *project) {
    sn_buffer text = {0};
    starter_text(project, &text);
    uint32_t pixels[24][32] = {0};
    sinew_frame_desc frame = {sizeof frame, NULL, 0.2, (uint8_t *)pixels, 32, 24, .threads = 1};
    sinew_render_frame(project, &frame, NULL);
    uint64_t state = sn_hash_bytes(sn_hash_text(text.data), pixels, sizeof pixels);
    sn_buffer_free(&text);
    return state;
}

static sinew_project *prepare(const work *w) {
    sinew_project *project = starter_open();
    starter_run(project, w->preparation, strlen(w->preparation), NULL);
    sinew_project_wait(project);
    return project;
}

typedef struct outcome {
    bool ok;
    size_t allocations;
    uint64_t state;
    sn_error err;
} outcome;

static outcome attempt(const work *w, size_t failing, bool for_good) {
    sinew_project *project = prepare(w);
    outcome o = {0};
    heap_fail_at(failing, for_good);
    o.ok = w->run(project, w, &o.err);
    sinew_project_wait(project);
    o.allocations = heap_stop_failing();
    o.state = state_of(project);
    sinew_project_close(project);
    return o;
}

/* Returns how many attempts broke the promise. */
static size_t sweep(const work *w, size_t usual_places) {
    const char *only = getenv("SINEW_ONLY");
    if (only && !strstr(only, w->name))
        return 0;
    sinew_project *project = prepare(w);
    uint64_t before = state_of(project);
    sinew_project_close(project);
    outcome usual = attempt(w, 0, false);
    size_t places = setting("SINEW_FAILURES", usual_places), broken = 0, tried = 0;
    size_t stride = usual.allocations / places + 1;
    sn_random random = {setting("SINEW_SEED", 1) + sn_hash_text(w->name)};
    for (size_t from = 1; from <= usual.allocations; from += stride, tried++) {
        size_t failing = from + sn_random_below(&random, stride);
        bool for_good = sn_random_below(&random, 4) == 0;
        outcome o = attempt(w, failing, for_good);
        const char *fault = o.ok && o.state != usual.state ? "succeeded with a different project"
                            : !o.ok && o.state != before   ? "failed, and changed the project"
                            : !o.ok && !o.err.message[0]   ? "gave no reason"
                                                           : NULL;
        if (fault && broken++ < 3) {
            fprintf(stderr, "%s, failing %s allocation %zu of %zu, %s\n", w->name,
                    for_good ? "from" : "at", failing, usual.allocations, fault);
            heap_trace_next_failure();
            attempt(w, failing, for_good);
        }
    }
    if (getenv("SINEW_FAILURES"))
        printf("%s: %zu of %zu allocations failed in turn\n", w->name, tried, usual.allocations);
    return broken;
}

static bool call(sinew_project *project, const work *w, sn_error *err) {
    return starter_call(project, w->name, w->arguments, err);
}

static bool draw(sinew_project *project, const work *w, sn_error *err) {
    (void)w;
    return starter_draw(project, 0.2, err);
}

TEST(every_command_survives_a_lack_of_memory) {
    starter_raise_fence();
    test_defer(fence_lower, NULL);
    size_t broken = 0;
    for (size_t i = 0; i < sinew_command_count(); i++) {
        const sinew_command_info *tool = sinew_command_at(i);
        if (!tool->unsupported)
            broken +=
                sweep(&(work){tool->name, starter_preparation(tool->name), call, tool->example}, 4);
    }
    CHECK_THAT(broken == 0, "%zu attempts went wrong", broken);
}

TEST(a_copy_of_json_is_whole_or_absent) {
    json_t *both = json_pack("[{sisisi} [iiiiiiiiiiii]]", "a", 1, "b", 2, "c", 3, 1, 2, 3, 4, 5, 6,
                             7, 8, 9, 10, 11, 12);
    for (size_t failing = 1; failing < 12; failing++)
        for (size_t i = 0; i < 2; i++) {
            heap_fail_at(failing, true);
            json_t *copy = sn_json_copy(json_array_get(both, i));
            const bool failed = heap_stop_failing() >= failing;
            CHECK(failed ? !copy : json_equal(copy, json_array_get(both, i)));
            json_decref(copy);
        }
    json_decref(both);
}

TEST(drawing_models_and_undo_survive_a_lack_of_memory) {
    const char *deformers = test_read("tests/fuzz/seeds/script/deformers.txt");
    const char *model = test_read("tests/fuzz/seeds/gltf/skinned.gltf");
    starter_raise_fence();
    test_defer(fence_lower, NULL);
    fence_write("model.gltf", model, strlen(model));
    fence_keep_files();
    const work works[] = {
        {"deformers", deformers, draw},
        {"character", "rig_auto {\"comp\":\"Hero\"} ae_goto {\"comp\":\"Hero\"}", draw},
        {"model", "ae_import_file {\"path\":\"model.gltf\"}", draw},
        {"javascript",
         "ae_set_expression {\"layer\":\"Torso\",\"path\":[\"Rotation\"],"
         "\"expression\":\"[1, 2].map(x => x * time * 50)[1]\"}",
         draw},
        {"ae_import_file", "", call, "{\"path\":\"model.gltf\"}"},
        {"ae_import_file", "", call, "{\"path\":\"hero.sinew\"}"},
        {"ae_undo", deformers, call, "{\"steps\":3}"},
        {"rig_export", deformers, call, "{\"output\":\"a.glb\",\"frames\":\"0-1\"}"},
        {"rig_export", deformers, call, "{\"output\":\"a.json\",\"frames\":\"0-1\"}"}};
    size_t broken = 0;
    for (size_t i = 0; i < SN_COUNT(works); i++)
        broken += sweep(&works[i], 12);
    CHECK_THAT(broken == 0, "%zu attempts went wrong", broken);
}
