/* What stands behind the public sinew_project and sinew_result. */
#pragma once

#include "commands/command.h"
#include "commands/output/jobs.h"
#include "eval/render.h"

struct sinew_project {
    sn_scene *scene;
    sn_plan *plan;
    sn_eval *eval;
    sn_raster *raster; /* These two are made when first needed. */
    sn_pool *pool;
    sn_jobs jobs; /* They outlive the scene that they were started from. */
    unsigned calls;
    char *path;
    uint64_t saved_state;
    uint32_t saved_active_id;
    uint64_t file_stamp;        /* Of its file, when it was opened or last saved. */
    uint64_t earlier_revisions; /* Of the scenes that it held before this one. */
};

struct sinew_result {
    char *json; /* NULL if there was no memory for it. */
    sn_images images;
};

/* Takes the scene over, even if it fails, in place of the project's own. `path` may be NULL. */
bool sn_project_replace(sinew_project *project, sn_scene *scene, const char *path, sn_error *err);

/* `path` is absolute, or NULL for the project's own. */
bool sn_project_save(sinew_project *project, const char *path, sn_error *err);

/* After each call. Buffers keep the size of their largest frame, so now and then they are freed. */
void sn_project_tidy(sinew_project *project);

/* The project's own renderer, which shares the commands' evaluator. Do not free it. */
bool sn_project_renderer(sinew_project *project, sn_renderer *renderer, sn_error *err);
/* `threads` is 0 for one per processor. Valid until the next call with another count. */
sn_pool *sn_project_pool(sinew_project *project, int threads, sn_error *err);

/* Runs a command as one undo step. Images are appended to `images`. */
json_t *sn_project_call(sinew_project *project, const char *tool, const json_t *args,
                        const sinew_call_options *options, sn_images *images, sn_error *err);

/* Takes both over. A NULL `json` only frees the images. */
sinew_result *sn_result_create(json_t *json, sn_images *images, sn_error *err);
/* The same in `room`, from malloc() or NULL. With `is_done` it cannot fail, since something has
 * already changed: without memory for the text, the result only says so. */
sinew_result *sn_result_fill(sinew_result *room, json_t *json, sn_images *images, bool is_done,
                             sn_error *err);

/* Copies as much of a caller's struct as both sides know, by its leading `size`, over zeros. */
void sn_copy_sized(void *to, size_t size, const void *from);
/* The other way: `from` has `size` bytes. Fails if the caller left its `size` unset. */
bool sn_fill_sized(void *to, const void *from, size_t size, sn_error *err);

/* By name, or the active comp for NULL. */
sn_item *sn_project_comp(sinew_project *project, const char *name, sn_error *err);
sinew_status sn_describe_comp(const sn_item *comp, sinew_comp_info *info, sn_error *error);

/* Checks a caller's buffer, and fills in a stride of 0. */
bool sn_accept_pixels(sn_image *image, sn_error *err);
