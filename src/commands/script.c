/* Scripts: calls written as `tool {json}`, over any number of lines, with # comments. */
#include "commands/script.h"

#include "base/file.h"
#include "base/limits.h"
#include "commands/project.h"

#include <string.h>

typedef struct reader {
    char *at;
    int line;
} reader;

static void blank_comment(reader *r) {
    for (; *r->at && *r->at != '\n'; r->at++)
        *r->at = ' ';
}

/* An exported script puts what only sinew needs in comments, where other programs pass it by. */
#define ASIDE "#sinew: "

static bool is_aside(const char *text) {
    static const char *const allowed[] = {ASIDE "rig_data {", ASIDE "rig_clip {",
                                          ASIDE "rig_origin {", ASIDE "ae_add_keyframes {"};
    for (size_t i = 0; i < SN_COUNT(allowed); i++)
        if (strncmp(text, allowed[i], strlen(allowed[i])) == 0)
            return true;
    return false;
}

static void skip_space(reader *r) {
    while (*r->at && strchr(" \t\n#", *r->at))
        if (is_aside(r->at))
            r->at += strlen(ASIDE);
        else if (*r->at == '#')
            blank_comment(r);
        else
            r->line += *r->at++ == '\n';
}

/* To the bracket that closes the one at hand, or to the end: the JSON parser then explains. */
static void skip_arguments(reader *r) {
    for (long depth = 0; *r->at;) {
        char c = *r->at;
        if (c == '#') {
            blank_comment(r);
            continue;
        }
        r->at++;
        r->line += c == '\n';
        while (c == '"' && *r->at && *r->at != '\n') {
            char inside = *r->at++;
            if (inside == '"')
                break;
            r->at += inside == '\\' && *r->at && *r->at != '\n';
        }
        depth += (c == '{' || c == '[') - (c == '}' || c == ']');
        if (depth <= 0)
            return;
    }
}

static json_t *read_call(reader *r, sn_error *err) {
    int line = r->line;
    const char *tool = r->at;
    size_t size = strspn(tool, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
    r->at += size;
    skip_space(r);
    if (size == 0 || (*r->at && *r->at != '{' && r->line == line)) {
        sn_fail(err, SINEW_ERR_FORMAT,
                "line %d: expected a tool and its arguments, such as ae_goto {\"time\": 1}, or a "
                "# comment, but found: %.*s",
                line, (int)strcspn(tool, "\n"), tool);
        return NULL;
    }
    json_t *args = NULL;
    if (*r->at == '{') {
        const char *start = r->at;
        int first_line = r->line;
        skip_arguments(r);
        if (r->at - start > SN_MAX_REQUEST_BYTES) {
            sn_fail(err, SINEW_ERR_LIMIT, "line %d: the call is past the limit of %d MB; split it",
                    line, SN_MAX_REQUEST_BYTES >> 20);
            return NULL;
        }
        if (!(args = sn_json_parse(start, (size_t)(r->at - start), first_line, err))) {
            sn_fail_in(err, "line %d", line);
            return NULL;
        }
    }
    return sn_allocated(
        json_pack("{s:i, s:s%, s:o*}", "line", line, "tool", tool, size, "args", args), err);
}

json_t *sn_script_parse(char *text, sn_error *err) {
    reader r = {text, 1};
    json_t *calls = json_array();
    for (skip_space(&r); calls && *r.at; skip_space(&r)) {
        json_t *call = read_call(&r, err);
        if (!call) {
            json_decref(calls);
            return NULL;
        }
        sn_json_push(&calls, call);
    }
    return sn_allocated(calls, err);
}

/* A batch reports its failure in its result, which in a script must stop the run all the same. */
static bool check_batch(const json_t *result, sn_error *err) {
    const json_t *failed = json_object_get(result, "failed");
    return !json_is_false(json_object_get(result, "ok")) || !failed ||
           sn_fail(err, SINEW_ERR_ARGUMENT, "step %.0f (%s): %s",
                   sn_json_get_number(failed, "step", 0), sn_json_get_string(failed, "tool", ""),
                   sn_json_get_string(failed, "error", ""));
}

static bool run_calls(sinew_project *project, json_t *calls, const sinew_call_options *options,
                      sn_images *images, sn_error *err) {
    for (size_t i = 0; i < json_array_size(calls); i++) {
        json_t *call = json_array_get(calls, i);
        if (!sn_call_progress(&(sn_call){.options = options, .err = err}, 0, 0))
            return false;
        json_t *result = sn_project_call(project, sn_json_get_string(call, "tool", ""),
                                         json_object_get(call, "args"), options, images, err);
        json_object_del(call, "args");
        if (!result || (json_object_set_new(call, "result", result) != 0 && !sn_fail_memory(err)) ||
            !check_batch(result, err))
            return sn_fail_in(err, "line %.0f", sn_json_get_number(call, "line", 0));
    }
    return true;
}

sinew_result *sinew_run_script(sinew_project *project, const char *path,
                               const sinew_call_options *options, sinew_error *error) {
    sinew_call_options known;
    sn_copy_sized(&known, sizeof known, options);
    char *absolute = sn_allocated(sn_file_absolute(known.folder, path), error);
    char *folder = absolute ? sn_allocated(sn_file_folder(absolute), error) : NULL;
    char *text = folder ? sn_file_read_text(absolute, error) : NULL;
    json_t *calls = text ? sn_script_parse(text, error) : NULL, *result = NULL;
    sn_images images = {0};
    known.folder = folder;
    if (calls && run_calls(project, calls, &known, &images, error))
        result = sn_allocated(json_pack("{s:O}", "calls", calls), error);
    else if (text)
        sn_fail_in(error, "%s", path);
    json_decref(calls);
    free(text);
    free(folder);
    free(absolute);
    return sn_result_create(result, &images, error);
}
