/* Opening, calling and saving, with progress and Ctrl-C. */
#include "cli/cli.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { BAR_WIDTH = 30 };

static atomic_bool interrupted;

static struct {
    double started, drawn;
    bool showing;
} bar;

static void note_signal(int number) {
    (void)number;
    interrupted = true;
}

void cli_catch_signals(void) {
    struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESETHAND | SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

bool cli_interrupted(void) {
    return interrupted;
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static bool show_progress(void *context, double done, double total) {
    (void)context;
    if (total <= 0) {
        cli_end_progress();
    } else if ((!bar.showing || done >= total || now() - bar.drawn > 0.1) &&
               isatty(STDERR_FILENO)) {
        bar.drawn = now();
        bar.started = bar.showing ? bar.started : bar.drawn;
        bar.showing = true;
        fputs("\r[", stderr);
        for (int i = 0; i < BAR_WIDTH; i++)
            fputc(i < BAR_WIDTH * done / total ? '#' : ' ', stderr);
        fprintf(stderr, "] %.0f/%.0f %3.0f%%", done, total, 100 * done / total);
        if (done > 1 && done < total)
            fprintf(stderr, ", %.0f s left", (bar.drawn - bar.started) * (total - done) / done);
        fputs("\033[K", stderr);
    }
    return !interrupted;
}

sinew_call_options cli_call_options(void) {
    cli_catch_signals();
    return (sinew_call_options){sizeof(sinew_call_options), .progress = show_progress};
}

void cli_end_progress(void) {
    if (bar.showing)
        fputs("\r\033[K", stderr);
    bar.showing = false;
}

sinew_project *cli_open(const char *path, bool may_be_new) {
    sinew_error error;
    bool is_new = !path || (may_be_new && access(path, F_OK) != 0);
    sinew_project *project =
        is_new ? sinew_project_create(&error) : sinew_project_open(path, &error);
    if (!project)
        cli_fail("%s", error.message);
    return project;
}

json_t *cli_call(sinew_project *project, const char *tool, const json_t *arguments) {
    sinew_error error = {SINEW_ERR_MEMORY, "out of memory, or an argument is not UTF-8"};
    sinew_call_options options = cli_call_options();
    char *text = json_dumps(arguments, JSON_COMPACT);
    sinew_result *result = text ? sinew_call(project, tool, text, &options, &error) : NULL;
    cli_end_progress();
    json_t *json = result ? json_loads(sinew_result_json(result), 0, NULL) : NULL;
    if (!json)
        cli_fail("%s", error.message);
    sinew_result_free(result);
    free(text);
    return json;
}

bool cli_save(sinew_project *project, const char *path) {
    sinew_error error = {SINEW_ERR_CANCELLED, "cancelled; nothing was saved"};
    bool saved = !interrupted && sinew_project_save(project, path, &error) == SINEW_OK;
    if (!saved)
        cli_fail("%s", error.message);
    return saved;
}

int cli_finish(const cli_request *request, sinew_project *project, json_t *result) {
    sinew_project_close(project);
    if (!result)
        return CLI_FAILED;
    cli_print_result(request, result);
    json_decref(result);
    return CLI_OK;
}

int cli_run_tool(const cli_request *request) {
    const char *parameter = request->command->operand_parameter;
    bool takes_project = !parameter || request->operands[1];
    if (parameter)
        json_object_set_new(request->flags, parameter,
                            json_string(request->operands[takes_project]));
    sinew_project *project = cli_open(takes_project ? request->operands[0] : NULL, false);
    json_t *result = project ? cli_call(project, request->command->tool, request->flags) : NULL;
    return cli_finish(request, project, result);
}
