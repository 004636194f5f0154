#include "commands/output/jobs.h"

#include "commands/output/request.h"
#include "commands/project.h"
#include "export/frames/sequence.h"
#include "scene/copy.h"
#include "scene/scene.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

typedef enum job_status { RUNNING, DONE, FAILED, CANCELLED } job_status;

enum { KEPT_JOBS = 100 };

static const char *const status_names[] = {"running", "done", "failed", "cancelled"};

struct sn_job {
    size_t number;
    char id[32];
    sn_arena arena;
    const char *comp_name;
    sn_render_request request;
    json_t *warnings; /* Or NULL. */
    double started;
    pthread_t thread;
    bool joinable;
    atomic_bool cancelled;
    atomic_int percent;
    _Atomic job_status status;

    /* The thread's own, until `status` says that it has ended. */
    sn_scene *scene;
    sn_plan *plan;
    sn_eval *eval;
    sn_delivered delivered;
    sn_error error;
    double ended;
};

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static void free_scene(sn_job *job) {
    sn_eval_free(job->eval);
    sn_plan_free(job->plan);
    sn_scene_free(job->scene);
    job->eval = NULL;
    job->plan = NULL;
    job->scene = NULL;
}

static void free_job(sn_job *job) {
    free_scene(job);
    json_decref(job->warnings);
    sn_arena_free(&job->arena);
    free(job);
}

static bool note_progress(void *context, double done, double total) {
    sn_job *job = context;
    job->percent = (int)sn_clamp(100 * done / total, 0, 99);
    return !job->cancelled;
}

static void *run(void *context) {
    sn_job *job = context;
    bool ok = sn_render_request_run(&job->request, job->eval, &job->delivered, &job->error);
    free_scene(job);
    job->ended = now();
    job->status = ok ? DONE : job->cancelled ? CANCELLED : FAILED;
    return NULL;
}

static bool read_frame_range(sn_call *call, sn_delivery *delivery) {
    delivery->first = sn_arg_int(call->args, "startFrame", delivery->first);
    delivery->last = sn_arg_int(call->args, "endFrame", delivery->last);
    return sn_check_comp_frames(call, delivery->first, delivery->last) &&
           sn_delivery_check(delivery, call->err);
}

/* The arguments are read against the copy, so that nothing in the request points at the original.
 */
static bool prepare(sn_job *job, const sn_call *original) {
    sn_error *err = original->err;
    if (!(job->scene = sn_scene_snapshot(original->scene, err)) ||
        !(job->plan = sn_plan_create(job->scene, err)) ||
        !(job->eval = sn_eval_create(job->plan, err)))
        return false;
    sn_call call = *original;
    call.scene = job->scene;
    call.eval = job->eval;
    call.comp = sn_item_with_id(job->scene, original->comp->id);
    call.arena = &job->arena;
    sn_delivery *delivery = &job->request.delivery;
    if (!sn_arg_render_request(&call, &job->request) || !read_frame_range(&call, delivery))
        return false;
    delivery->progress = (sn_progress){note_progress, job};
    json_t *found = sn_add_range_warnings(&call, json_object(), delivery->first, delivery->last);
    job->warnings = json_incref(json_object_get(found, "warnings"));
    json_decref(found);
    return sn_allocated((void *)(job->comp_name = sn_arena_string(call.arena, call.comp->name)),
                        err);
}

static void join(sn_job *job) {
    if (job->joinable)
        pthread_join(job->thread, NULL);
    job->joinable = false;
}

static bool check_output_is_free(const sn_jobs *jobs, const sn_job *job, sn_error *err) {
    const sn_delivery *ours = &job->request.delivery;
    for (size_t i = 0; i < jobs->count; i++) {
        sn_job *other = jobs->items[i];
        const sn_delivery *theirs = &other->request.delivery;
        bool apart = sn_sequence_is_pattern(ours->path) &&
                     (theirs->last < ours->first || ours->last < theirs->first);
        if (other->status != RUNNING)
            join(other);
        else if (strcmp(theirs->path, ours->path) == 0 && !apart)
            return sn_fail(err, SINEW_ERR_ARGUMENT,
                           "%s is still writing \"%s\"; wait for it, cancel it, or choose another "
                           "name",
                           other->id, ours->path);
    }
    return true;
}

/* Those that are running stay, however old. */
static void forget_old_jobs(sn_jobs *jobs) {
    size_t kept = 0;
    for (size_t i = 0; i < jobs->count; i++) {
        sn_job *job = jobs->items[i];
        if (i + KEPT_JOBS >= jobs->count || job->status == RUNNING) {
            jobs->items[kept++] = job;
        } else {
            join(job);
            free_job(job);
        }
    }
    jobs->count = kept;
}

sn_job *sn_job_start(sn_jobs *jobs, sn_call *call, bool saves) {
    sn_error *err = call->err;
    sn_job *job = sn_allocated(calloc(1, sizeof *job), err);
    if (!job)
        return NULL;
    job->number = jobs->count ? jobs->items[jobs->count - 1]->number + 1 : 1;
    snprintf(job->id, sizeof job->id, "render-%zu", job->number);
    job->started = now();
    saves = saves && call->project->path && sinew_project_modified(call->project);
    job->joinable = prepare(job, call) && check_output_is_free(jobs, job, err) &&
                    (sn_array_reserve(jobs, jobs->count + 1) || sn_fail_memory(err)) &&
                    (!saves || sn_project_save(call->project, NULL, err)) &&
                    sn_thread_start(&job->thread, run, job, err);
    if (!job->joinable) {
        free_job(job);
        return NULL;
    }
    jobs->items[jobs->count++] = job;
    forget_old_jobs(jobs);
    return job;
}

sn_job *sn_job_named(const sn_jobs *jobs, const char *id, sn_error *err) {
    for (size_t i = 0; i < jobs->count; i++)
        if (strcmp(jobs->items[i]->id, id) == 0)
            return jobs->items[i];
    sn_fail(err, SINEW_ERR_NOT_FOUND,
            "no render job \"%s\"; ae_render_status without jobId lists the last %d, which end "
            "with the process",
            id, KEPT_JOBS);
    return NULL;
}

/* Over all the frames of a sequence; -1 if there is no file. */
static json_int_t output_bytes(const sn_delivery *delivery) {
    sn_delivery_format format;
    sn_delivery_format_of(delivery->path, &format, NULL);
    struct stat status;
    if (format != SN_DELIVER_SEQUENCE)
        return stat(delivery->path, &status) == 0 ? status.st_size : -1;
    json_int_t total = -1;
    for (int frame = delivery->first; frame <= delivery->last; frame++) {
        char *path = sn_sequence_path(delivery->path, frame);
        if (path && stat(path, &status) == 0)
            total = (total < 0 ? 0 : total) + status.st_size;
        free(path);
    }
    return total;
}

static json_t *show_log(const sn_job *job, job_status status) {
    const sn_delivery *delivery = &job->request.delivery;
    json_t *log = json_pack("[o]", json_sprintf("rendering frames %d-%d of %s", delivery->first,
                                                delivery->last, job->comp_name));
    for (size_t i = 0; i < json_array_size(job->warnings); i++)
        sn_json_push(&log, json_incref(json_array_get(job->warnings, i)));
    for (size_t i = 0; status == DONE && job->delivered.notes[i]; i++)
        sn_json_push(&log, json_string(job->delivered.notes[i]));
    if (status != RUNNING)
        sn_json_push(&log,
                     json_string(status == FAILED ? job->error.message : status_names[status]));
    return log;
}

json_t *sn_show_job(sn_job *job) {
    job_status status = job->status;
    json_int_t bytes = output_bytes(&job->request.delivery);
    json_t *record = json_pack(
        "{ss ss so ss so so ss? so sb sI so}", "jobId", job->id, "comp", job->comp_name, "output",
        sn_json_string(job->request.delivery.path), "status", status_names[status], "progress",
        json_sprintf("%d%%", status == DONE ? 100 : (int)job->percent), "exitCode",
        status == DONE || status == FAILED ? json_integer(status == FAILED) : json_null(), "error",
        status == FAILED ? job->error.message : NULL, "elapsedSeconds",
        sn_json_number((status == RUNNING ? now() : job->ended) - job->started), "outputExists",
        bytes >= 0, "outputBytes", bytes < 0 ? 0 : bytes, "log", show_log(job, status));
    if (job->warnings)
        sn_json_put(&record, "warnings", json_incref(job->warnings));
    return record;
}

void sn_job_cancel(sn_job *job) {
    job->cancelled = true;
    join(job);
}

void sn_jobs_wait(sn_jobs *jobs) {
    for (size_t i = 0; i < jobs->count; i++)
        join(jobs->items[i]);
}

void sn_jobs_free(sn_jobs *jobs) {
    for (size_t i = 0; i < jobs->count; i++)
        jobs->items[i]->cancelled = true;
    sn_jobs_wait(jobs);
    for (size_t i = 0; i < jobs->count; i++)
        free_job(jobs->items[i]);
    sn_array_free(jobs);
}
