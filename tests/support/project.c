#include "support/project.h"

#include "commands/project.h"
#include "scene/project_file.h"
#include "support/random_edits.h"

#include <stdio.h>

static void close_project(void *project) {
    sinew_project_close(project);
}

static void release_json(void *json) {
    json_decref(json);
}

static const char *keep(char *text) {
    CHECK(text);
    return test_defer(free, text);
}

sinew_project *test_project(void) {
    sn_error err;
    sinew_project *project = sinew_project_create(&err);
    CHECK_OK(project);
    return test_defer(close_project, project);
}

sinew_project *test_comp(int width, int height) {
    sinew_project *project = test_project();
    CALL(project, "ae_create_comp", "{'name':'Main','width':%d,'height':%d,'open':true}", width,
         height);
    return project;
}

sinew_project *test_open(const char *path) {
    sn_error err;
    sinew_project *project = sinew_project_open(path, &err);
    CHECK_OK(project);
    return test_defer(close_project, project);
}

sinew_project *test_script(const char *path) {
    sn_error err;
    sinew_project *project = test_project();
    sinew_result *result = sinew_run_script(project, path, NULL, &err);
    CHECK_OK(result);
    sinew_result_free(result);
    return project;
}

const char *test_saved_text(sinew_project *project) {
    sn_error err;
    sn_buffer text = {0};
    const char *inside = test_temp("x");
    CHECK_OK(sn_project_text(project->scene, test_format("%.*s", (int)strlen(inside) - 2, inside),
                             &text, &err));
    return keep(sn_buffer_take(&text));
}

static void swap_quotes(char *text, char from, char to) {
    for (; (text = strchr(text, from)); text++)
        *text = to;
}

static sinew_result *call(sinew_project *project, const char *tool, const char *format,
                          va_list values, sn_error *err) {
    char *quoted = strdup(format), *arguments = NULL;
    swap_quotes(quoted, '\'', '"');
    CHECK(vasprintf(&arguments, quoted, values) >= 0);
    sinew_result *result = sinew_call(project, tool, arguments, NULL, err);
    free(quoted);
    free(arguments);
    return result;
}

json_t *test_call(const char *file, int line, sinew_project *project, const char *tool,
                  const char *format, ...) {
    sn_error err;
    va_list values;
    va_start(values, format);
    sinew_result *result = call(project, tool, format, values, &err);
    va_end(values);
    if (!result)
        test_fail(file, line, "%s failed: %s", tool, err.message);
    json_t *json = json_loads(sinew_result_json(result), 0, NULL);
    sinew_result_free(result);
    CHECK(json);
    return test_defer(release_json, json);
}

const char *test_call_fails(const char *file, int line, sinew_project *project, const char *tool,
                            const char *format, ...) {
    const char *before = test_saved_text(project);
    sn_error err;
    va_list values;
    va_start(values, format);
    sinew_result *result = call(project, tool, format, values, &err);
    va_end(values);
    if (result)
        test_fail(file, line, "%s did not fail: %s", tool, sinew_result_json(result));
    if (err.status == SINEW_ERR_MEMORY || strcmp(before, test_saved_text(project)) != 0)
        test_fail(file, line, "%s changed the project or gave no reason: %s", tool, err.message);
    return test_format("%s", err.message);
}

const char *test_quote(const char *text) {
    sn_buffer quoted = {0};
    sn_json_write_string(&quoted, text);
    return keep(sn_buffer_take(&quoted));
}

json_t *test_at(const json_t *json, const char *path) {
    const json_t *member = json;
    for (const char *rest = path; member && *rest;) {
        size_t size = strcspn(rest, ".");
        member = json_is_array(member) ? json_array_get(member, strtoul(rest, NULL, 10))
                                       : json_object_getn(member, rest, size);
        rest += size + (rest[size] == '.');
    }
    CHECK_THAT(member, "no \"%s\" in %.2000s", path, keep(sn_json_text(json)));
    return (json_t *)member;
}

double test_number(const json_t *json, const char *path) {
    CHECK_THAT(json_is_number(test_at(json, path)), "\"%s\" is %s", path, test_json(json, path));
    return json_number_value(test_at(json, path));
}

const char *test_string(const json_t *json, const char *path) {
    CHECK_THAT(json_is_string(test_at(json, path)), "\"%s\" is %s", path, test_json(json, path));
    return json_string_value(test_at(json, path));
}

const char *test_json(const json_t *json, const char *path) {
    char *text = (char *)keep(sn_json_text(test_at(json, path)));
    swap_quotes(text, '"', '\'');
    return text;
}

sn_vec3 test_where(sinew_project *project, const char *layer, double time) {
    double p[3] = {0};
    json_t *result =
        CALL(project, "rig_sample", "{'layer':%s,'times':[%.17g]}", test_quote(layer), time);
    CHECK(sn_json_to_numbers(test_at(result, "values.0"), p, 2, 3));
    return (sn_vec3){p[0], p[1], p[2]};
}

sn_image test_render(sinew_project *project, double time) {
    sn_error err;
    sinew_comp_info comp = {sizeof comp};
    sn_image image;
    CHECK_OK(sinew_comp_describe(project, NULL, &comp, &err) == SINEW_OK);
    CHECK_OK(sn_image_create(&image, comp.width, comp.height, &err));
    sinew_frame_desc frame = {sizeof frame, .time = time, .pixels = test_defer(free, image.pixels),
                              .width = comp.width, .height = comp.height};
    CHECK_OK(sinew_render_frame(project, &frame, &err) == SINEW_OK);
    return image;
}

uint32_t test_pixel(const sn_image *image, int x, int y) {
    const uint8_t *p = sn_image_at(image, x, y);
    return (uint32_t)p[0] << 24 | (uint32_t)p[1] << 16 | (uint32_t)p[2] << 8 | p[3];
}

sinew_project *test_random_project(uint64_t seed, int edits) {
    sinew_project *project = test_comp(96, 64);
    sn_random random = {seed};
    sn_buffer arguments = {0};
    for (int i = 0; i < edits; i++) {
        const char *tool = test_random_edit(&random, &arguments);
        sinew_result_free(sinew_call(project, tool, arguments.data, NULL, NULL));
    }
    sn_buffer_free(&arguments);
    return project;
}
