/* One project takes random calls to every tool, valid and not. SINEW_CALLS and SINEW_SEED set the
 * run, and SINEW_TRACE=1 prints each call, as a script. */
#include "heap.h"
#include "setting.h"

#include "commands/project.h"
#include "robust/harness/fence.h"
#include "robust/harness/mutate.h"
#include "robust/harness/starter.h"
#include "support/project.h"
#include "support/random_edits.h"

#include <stdio.h>

enum { CALLS_PER_SCENE = 100, CALLS_PER_FRAME = 10, MEASUREMENTS = 5 };

typedef struct soak {
    sinew_project *project;
    const char *scene_script;
    sn_random random;
    sn_buffer arguments, before, after;
    size_t refused;
    bool traced;
} soak;

static void free_soak(void *context) {
    soak *s = context;
    sinew_project_close(s->project);
    sn_buffer_free(&s->arguments);
    sn_buffer_free(&s->before);
    sn_buffer_free(&s->after);
}

/* By edits, so that the history and the caches live on while the scene stays small. */
static void start_scene(soak *s) {
    sn_error err;
    fence_restore_files();
    for (const sn_scene *scene = s->project->scene; scene->items.count > 0;) {
        char item[64];
        snprintf(item, sizeof item, "{\"item\":%u}", scene->items.items[0]->id);
        CHECK_OK(starter_call(s->project, "ae_delete_item", item, &err));
    }
    CHECK_OK(starter_run(s->project, s->scene_script, strlen(s->scene_script), &err));
    starter_text(s->project, &s->before);
    if (s->traced)
        fprintf(stderr, "# A new scene.\n");
}

static void call_at_random(soak *s) {
    const char *tool = sn_random_below(&s->random, 3) ? mutate_example(&s->random, &s->arguments)
                                                      : test_random_edit(&s->random, &s->arguments);
    if (s->traced)
        fprintf(stderr, "%s %s\n", tool, s->arguments.data);
    sn_error err = {0};
    /* These would end the history, so they get a project of their own. */
    if (strcmp(tool, "ae_new_project") == 0 || strcmp(tool, "ae_open_project") == 0) {
        sinew_project *other = starter_open();
        s->refused += !starter_call(other, tool, s->arguments.data, &err);
        sinew_project_close(other);
        return;
    }
    bool ok = starter_call(s->project, tool, s->arguments.data, &err);
    for (size_t i = 0; i < s->project->jobs.count; i++)
        sn_job_cancel(s->project->jobs.items[i]);
    s->refused += !ok;
    CHECK_THAT(ok || (err.message[0] && err.status != SINEW_ERR_MEMORY), "%s %s gave no reason: %s",
               tool, s->arguments.data, err.message);
    starter_text(s->project, &s->after);
    CHECK_THAT((ok && !sinew_command_named(tool)->read_only) ||
                   strcmp(s->before.data, s->after.data) == 0,
               "%s %s changed the project: %s", tool, s->arguments.data, err.message);
    sn_buffer newer = s->after;
    s->after = s->before;
    s->before = newer;
}

static void save_and_reopen(soak *s) {
    sn_error err;
    CHECK_OK(sinew_project_save(s->project, "soak.sinew", &err) == SINEW_OK);
    sinew_project *reopened = sinew_project_open("soak.sinew", &err);
    CHECK_OK(reopened);
    starter_text(reopened, &s->after);
    sinew_project_close(reopened);
    size_t same = 0;
    while (s->before.data[same] && s->before.data[same] == s->after.data[same])
        same++;
    same -= same < 80 ? same : 80;
    CHECK_THAT(strcmp(s->before.data, s->after.data) == 0, "saved:\n%.200s\nreopened:\n%.200s",
               s->before.data + same, s->after.data + same);
}

/* With the same scene and the same full history each time, so that only a leak shows. The edits go
 * on until the project has tidied up after the old history. */
static size_t measure_heap(soak *s) {
    sn_error err;
    start_scene(s);
    for (int i = 0; i < 2 * SN_UNDO_STEPS; i++)
        CHECK_OK(starter_call(s->project, "ae_set_property",
                              i % 2 ? "{\"layer\":1,\"path\":[\"Opacity\"],\"value\":1}"
                                    : "{\"layer\":1,\"path\":[\"Opacity\"],\"value\":2}",
                              &err));
    CHECK_OK(starter_draw(s->project, 0, &err));
    return heap_bytes_in_use();
}

static soak *start_soak(void) {
    static soak s;
    s = (soak){.scene_script = test_read("tests/commands/example_project.txt"),
               .random = {setting("SINEW_SEED", 1)},
               .traced = setting("SINEW_TRACE", 0)};
    starter_raise_fence();
    test_defer(fence_lower, NULL);
    /* Room for the largest snapshot that a deformer takes. */
    setenv("SINEW_MAX_ARTWORK_MB", "80", 1);
    s.project = starter_open();
    return test_defer(free_soak, &s);
}

static void run_scenes(soak *s, size_t calls) {
    for (size_t scene = 0; scene < calls / CALLS_PER_SCENE; scene++) {
        start_scene(s);
        for (int i = 1; i <= CALLS_PER_SCENE; i++) {
            call_at_random(s);
            if (i % CALLS_PER_FRAME == 0)
                starter_draw(s->project, sn_random_range(&s->random, 0, 2), NULL);
        }
        save_and_reopen(s);
    }
}

TEST(random_calls_lose_nothing) {
    soak *s = start_soak();
    size_t calls = setting("SINEW_CALLS", 1000), heap[MEASUREMENTS];
    for (size_t part = 1; part <= MEASUREMENTS; part++) {
        run_scenes(s, calls / MEASUREMENTS);
        printf("%zu calls, %zu refused, %zu KB in use\n", calls / MEASUREMENTS * part, s->refused,
               (heap[part - 1] = measure_heap(s)) >> 10);
        fflush(stdout);
    }
    CHECK(s->refused > calls / 10 && s->refused < calls * 9 / 10);
    CHECK_THAT(heap[MEASUREMENTS - 1] < heap[0] + (1 << 20), "memory grew");
}

TEST(the_same_calls_again_take_no_more_memory) {
    soak *s = start_soak();
    size_t calls = setting("SINEW_REPEATED_CALLS", 200), heap[MEASUREMENTS];
    for (int round = 0; round < MEASUREMENTS; round++) {
        s->random.state = setting("SINEW_SEED", 1);
        run_scenes(s, calls);
        heap[round] = measure_heap(s);
        printf("round %d: %zu KB in use\n", round + 1, heap[round] >> 10);
    }
    CHECK_THAT(heap[MEASUREMENTS - 1] < heap[1] + heap[1] / 10, "memory grew");
}
