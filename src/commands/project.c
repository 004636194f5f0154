/* The public API's projects and frames. */
#include "commands/project.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/limits.h"
#include "base/text.h"
#include "edit/reload.h"
#include "scene/project_file.h"
#include "scene/scene.h"
#include "sinew/editor.h"

#include <string.h>
#include <sys/stat.h>

const char *sinew_version(void) {
    return SN_VERSION;
}

const char *sinew_kernel_name(void) {
    return sn_raster_default_kernel();
}

bool sinew_has_javascript(void) {
    return sn_expr_has_quickjs();
}

static void free_content(const sinew_project *project) {
    sn_eval_free(project->eval);
    sn_plan_free(project->plan);
    sn_scene_free(project->scene);
    free(project->path);
}

/* 0 if there is no such file. */
static uint64_t file_stamp(const char *path) {
    struct stat file;
    if (!path || stat(path, &file) != 0)
        return 0;
    const uint64_t facts[] = {file.st_ino, (uint64_t)file.st_size, (uint64_t)file.st_mtim.tv_sec,
                              (uint64_t)file.st_mtim.tv_nsec};
    return sn_hash_bytes(0, facts, sizeof facts) | 1;
}

bool sinew_project_changed_on_disk(const sinew_project *project) {
    uint64_t stamp = file_stamp(project->path);
    return stamp && stamp != project->file_stamp;
}

static void mark_saved(sinew_project *project) {
    project->file_stamp = file_stamp(project->path);
    project->saved_state = sn_journal_state(&project->scene->journal);
    project->saved_active_id = project->scene->active_id;
}

bool sn_project_replace(sinew_project *project, sn_scene *scene, const char *path, sn_error *err) {
    sinew_project next = *project;
    next.scene = scene;
    bool linked = scene && (!path || sn_relink_scene(scene, err));
    next.plan = linked ? sn_plan_create(scene, err) : NULL;
    next.eval = next.plan ? sn_eval_create(next.plan, err) : NULL;
    next.path = sn_text_copy(path);
    if (!next.eval || (path && !sn_allocated(next.path, err))) {
        free_content(&next);
        return false;
    }
    next.earlier_revisions = project->scene ? sinew_project_revision(project) + 1 : 0;
    free_content(project);
    *project = next;
    mark_saved(project);
    return true;
}

static sinew_project *create(sn_scene *scene, const char *path, sn_error *err) {
    sinew_project content = {0};
    if (!sn_project_replace(&content, scene, path, err))
        return NULL;
    sinew_project *project = sn_allocated(malloc(sizeof *project), err);
    if (project)
        *project = content;
    else
        free_content(&content);
    return project;
}

sinew_project *sinew_project_create(sinew_error *error) {
    return create(sn_scene_create(error), NULL, error);
}

sinew_project *sinew_project_open(const char *path, sinew_error *error) {
    char *absolute = sn_allocated(sn_file_absolute(NULL, path), error);
    sinew_project *project =
        absolute ? create(sn_project_read(absolute, error), absolute, error) : NULL;
    free(absolute);
    return project;
}

bool sn_project_save(sinew_project *project, const char *path, sn_error *err) {
    if (!path && !project->path)
        return sn_fail(err, SINEW_ERR_ARGUMENT,
                       "the project has never been saved; give a path, such as \"hero.sinew\"");
    if (!path && sinew_project_changed_on_disk(project))
        return sn_fail(err, SINEW_ERR_IO,
                       "\"%s\" was changed by something else since it was opened or saved; save "
                       "under another path, open it again, or ae_save_project with \"overwrite\": "
                       "true",
                       project->path);
    char *own = sn_allocated(sn_text_copy(path ? path : project->path), err);
    if (!own || !sn_project_write(project->scene, own, err)) {
        free(own);
        return false;
    }
    free(project->path);
    project->path = own;
    mark_saved(project);
    return true;
}

sinew_status sinew_project_save(sinew_project *project, const char *path, sinew_error *error) {
    sn_error own, *err = error ? error : &own;
    char *absolute = path ? sn_allocated(sn_file_absolute(NULL, path), err) : NULL;
    bool ok = (!path || absolute) && sn_project_save(project, absolute, err);
    free(absolute);
    return ok ? SINEW_OK : err->status;
}

void sinew_project_close(sinew_project *project) {
    if (!project)
        return;
    sn_jobs_free(&project->jobs);
    free_content(project);
    sn_raster_free(project->raster);
    sn_pool_free(project->pool);
    free(project);
}

void sinew_project_wait(sinew_project *project) {
    sn_jobs_wait(&project->jobs);
}

const char *sinew_project_path(const sinew_project *project) {
    return project->path;
}

bool sinew_project_modified(const sinew_project *project) {
    return project->saved_state != sn_journal_state(&project->scene->journal) ||
           project->saved_active_id != project->scene->active_id;
}

uint64_t sinew_project_revision(const sinew_project *project) {
    return project->earlier_revisions + project->scene->journal.clock;
}

void sn_project_tidy(sinew_project *project) {
    enum { CALLS_BETWEEN = 500 };
    if (++project->calls % CALLS_BETWEEN != 0)
        return;
    sn_eval_trim(project->eval);
    sn_plan_trim(project->plan);
    sn_raster_free(project->raster);
    project->raster = NULL;
}

bool sn_project_renderer(sinew_project *project, sn_renderer *renderer, sn_error *err) {
    if (!project->raster)
        project->raster = sn_raster_create(NULL, err);
    *renderer = (sn_renderer){project->eval, project->raster};
    return project->raster != NULL;
}

sn_pool *sn_project_pool(sinew_project *project, int threads, sn_error *err) {
    threads = threads > 0 ? threads : sn_processor_count();
    if (!project->pool || sn_pool_size(project->pool) != threads) {
        sn_pool_free(project->pool);
        project->pool = sn_pool_create(threads, err);
    }
    return project->pool;
}

void sn_copy_sized(void *to, size_t size, const void *from) {
    size_t known = 0;
    if (from)
        memcpy(&known, from, sizeof known);
    memset(to, 0, size);
    if (from)
        memcpy(to, from, known < size ? known : size);
}

bool sn_fill_sized(void *to, const void *from, size_t size, sn_error *err) {
    size_t known = 0;
    if (to)
        memcpy(&known, to, sizeof known);
    if (known < sizeof known)
        return sn_fail(err, SINEW_ERR_ARGUMENT, "set the result's `size` to its sizeof");
    memcpy(to, from, known < size ? known : size);
    memcpy(to, &known, sizeof known);
    return true;
}

sinew_status sn_describe_comp(const sn_item *comp, sinew_comp_info *info, sn_error *error) {
    sn_error own, *err = error ? error : &own;
    const sinew_comp_info found = {sizeof found,       comp->width,    comp->height,
                                   comp->frame_rate,   comp->duration, comp->work_start,
                                   comp->work_duration};
    return sn_fill_sized(info, &found, sizeof found, err) ? SINEW_OK : err->status;
}

sn_item *sn_project_comp(sinew_project *project, const char *name, sn_error *err) {
    sn_item *comp = name ? sn_comp_named(project->scene, name) : NULL;
    if (comp)
        return comp;
    json_t *json = name ? sn_json_string(name) : NULL;
    comp = sn_arg_comp(&(sn_call){.scene = project->scene, .err = err}, json);
    json_decref(json);
    return comp;
}

sinew_status sinew_comp_describe(sinew_project *project, const char *comp, sinew_comp_info *info,
                                 sinew_error *error) {
    sn_error own, *err = error ? error : &own;
    const sn_item *found = sn_project_comp(project, comp, err);
    return found ? sn_describe_comp(found, info, err) : err->status;
}

bool sn_accept_pixels(sn_image *image, sn_error *err) {
    image->stride = image->stride ? image->stride : (size_t)image->width * 4;
    if (!image->pixels || (uintptr_t)image->pixels % 4 || image->stride % 4 ||
        image->stride < (size_t)image->width * 4)
        return sn_fail(err, SINEW_ERR_ARGUMENT,
                       "a frame needs its `size` set, `pixels` aligned to 4 bytes, and a `stride` "
                       "that is a multiple of 4 and holds a row");
    return sn_comp_check_size(image->width, image->height, err);
}

sinew_status sinew_render_frame(sinew_project *project, const sinew_frame_desc *desc,
                                sinew_error *error) {
    sn_error own, *err = error ? error : &own;
    sinew_frame_desc frame;
    sn_copy_sized(&frame, sizeof frame, desc);
    sn_image surface = {frame.pixels, frame.width, frame.height, frame.stride};
    bool valid =
        sn_accept_pixels(&surface, err) &&
        (isfinite(frame.time) || sn_fail(err, SINEW_ERR_ARGUMENT, "a frame needs a finite `time`"));
    const sn_item *comp = valid ? sn_project_comp(project, frame.comp, err) : NULL;
    sn_pool *pool = comp ? sn_project_pool(project, frame.threads, err) : NULL;
    sn_renderer renderer;
    if (!pool || !sn_project_renderer(project, &renderer, err))
        return err->status;
    sn_affine to_surface =
        sn_affine_scaling((double)frame.width / comp->width, (double)frame.height / comp->height);
    renderer.straight = !frame.premultiplied;
    if (!sn_render(&renderer, pool, comp, frame.time, to_surface, &surface, err))
        return err->status;
    return SINEW_OK;
}
