/* sinew: rigs, animates, checks and renders characters.
 *
 * Text is UTF-8. A project may be used from any thread, but by one at a time; separate projects
 * share nothing. The library never prints and never exits. Every `error` may be NULL. */
#ifndef SINEW_SINEW_H
#define SINEW_SINEW_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SINEW_API __attribute__((visibility("default")))

/* ---- Errors ---- */

typedef enum sinew_status {
    SINEW_OK = 0,
    SINEW_ERR_ARGUMENT,    /* The request is malformed, or makes no sense for its target. */
    SINEW_ERR_NOT_FOUND,   /* No such file, item, layer, property or tool. */
    SINEW_ERR_FORMAT,      /* A file is damaged, or is not what it should be. */
    SINEW_ERR_UNSUPPORTED, /* Valid, but not something that sinew does. */
    SINEW_ERR_LIMIT,       /* Past a documented limit. */
    SINEW_ERR_CYCLE,       /* A loop of parents, precomps, mattes or constraints. */
    SINEW_ERR_EXPRESSION,
    SINEW_ERR_IO,
    SINEW_ERR_MEMORY,
    SINEW_ERR_CANCELLED,
} sinew_status;

typedef struct sinew_error {
    sinew_status status;
    char message[2048]; /* What went wrong, where, and what to do. */
} sinew_error;

/* ---- The library ---- */

/* "MAJOR.MINOR.PATCH". */
SINEW_API const char *sinew_version(void);

/* The pixel kernels in use: "scalar", "avx2" or "neon". */
SINEW_API const char *sinew_kernel_name(void);

/* False in a build without QuickJS, which runs only the expressions of the native tier. */
SINEW_API bool sinew_has_javascript(void);

/* ---- Projects ---- */

typedef struct sinew_project sinew_project;

/* Both return NULL on failure. A project whose artwork is missing still opens. */
SINEW_API sinew_project *sinew_project_create(sinew_error *error);
SINEW_API sinew_project *sinew_project_open(const char *path, sinew_error *error);

/* A NULL `path` saves where the project was opened or last saved. */
SINEW_API sinew_status sinew_project_save(sinew_project *project, const char *path,
                                          sinew_error *error);

/* Cancels its background renders and frees it, without saving. Takes NULL. */
SINEW_API void sinew_project_close(sinew_project *project);

/* The absolute path, or NULL if it was never saved. Valid until the next call on the project. */
SINEW_API const char *sinew_project_path(const sinew_project *project);

/* True if it holds changes that are not in its file. */
SINEW_API bool sinew_project_modified(const sinew_project *project);

/* Grows with every edit, undo, redo and reload: an unchanged number means unchanged pictures. */
SINEW_API uint64_t sinew_project_revision(const sinew_project *project);

/* Returns once every background render of the project has ended. */
SINEW_API void sinew_project_wait(sinew_project *project);

/* ---- Commands ---- */

typedef struct sinew_command_info {
    const char *name;
    const char *summary; /* What it does and when to use it. */
    const char *example; /* Arguments, as JSON. */
    bool read_only;      /* Changes neither the project nor, without "output", any file. */
    bool destructive;    /* May remove work or overwrite a file. */
    bool unsupported;    /* A bridge tool that only explains what to use instead. */
} sinew_command_info;

SINEW_API size_t sinew_command_count(void);

/* Commands in order of name; NULL past the end. The pointer is always valid. */
SINEW_API const sinew_command_info *sinew_command_at(size_t index);

/* NULL if there is no such command. */
SINEW_API const sinew_command_info *sinew_command_named(const char *name);

/* The JSON Schema of a command's arguments, or NULL if there is no such command. free() it. */
SINEW_API char *sinew_command_schema(const char *name);

/* Called from the thread that made the call. Return false to cancel it. `total` is 0 where
 * there is nothing to measure, as between the calls of a script. */
typedef bool sinew_progress_fn(void *context, double done, double total);

/* Zero every field that you do not set. */
typedef struct sinew_call_options {
    size_t size;        /* sizeof(sinew_call_options), so that fields can be added. */
    const char *folder; /* What relative paths start from. Default: the working directory. */
    sinew_progress_fn *progress;
    void *progress_context;
} sinew_call_options;

typedef struct sinew_result sinew_result;

/* Runs one command as one undo step. `arguments` is a JSON object, or NULL for none; `options`
 * may be NULL. On failure it returns NULL and the project is as it was. */
SINEW_API sinew_result *sinew_call(sinew_project *project, const char *tool, const char *arguments,
                                   const sinew_call_options *options, sinew_error *error);

/* Runs a file of `tool {json}` calls. Paths in it are relative to the file. The first failure
 * stops it, and the error names the line. The result is {"calls":[{line, tool, result}]}. */
SINEW_API sinew_result *sinew_run_script(sinew_project *project, const char *path,
                                         const sinew_call_options *options, sinew_error *error);

/* What these return belongs to the result. */
SINEW_API const char *sinew_result_json(const sinew_result *result);
SINEW_API size_t sinew_result_image_count(const sinew_result *result);
SINEW_API const uint8_t *sinew_result_image_png(const sinew_result *result, size_t index,
                                                size_t *size);
SINEW_API void sinew_result_free(sinew_result *result);

/* ---- Pixels ---- */

/* Zero every field that you do not set. */
typedef struct sinew_frame_desc {
    size_t size;      /* sizeof(sinew_frame_desc), so that fields can be added. */
    const char *comp; /* By name. Default: the active comp. */
    double time;      /* Seconds. */
    uint8_t *pixels;  /* Receives 8-bit RGBA, top row first. Aligned to 4 bytes. */
    int width;        /* The comp is stretched to width by height. */
    int height;
    size_t stride;      /* Bytes from row to row, a multiple of 4. Default: 4 * width. */
    bool premultiplied; /* Default: straight alpha. */
    int threads;        /* Default: one per processor. */
} sinew_frame_desc;

typedef struct sinew_comp_info {
    size_t size; /* Set it to sizeof(sinew_comp_info), so that fields can be added. */
    int width, height;
    double frame_rate, duration;
    double work_area_start, work_area_duration;
} sinew_comp_info;

/* A NULL `comp` is the active one. */
SINEW_API sinew_status sinew_comp_describe(sinew_project *project, const char *comp,
                                           sinew_comp_info *info, sinew_error *error);

SINEW_API sinew_status sinew_render_frame(sinew_project *project, const sinew_frame_desc *desc,
                                          sinew_error *error);

#ifdef __cplusplus
}
#endif

#endif
