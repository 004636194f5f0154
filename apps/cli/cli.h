/* The command line. Results go to standard output; messages and progress to standard error. */
#pragma once

#include "sinew/sinew.h"
#include "studio/server.h"

#include <jansson.h>
#include <stdio.h>

enum { CLI_OK, CLI_FAILED, CLI_USAGE };
enum { CLI_MAX_OPERANDS = 3 };

typedef struct cli_request cli_request;

typedef struct cli_command {
    const char *name;
    const char *operands; /* As usage shows them; optional ones are in brackets. */
    const char *summary;
    const char *examples; /* One to a line. */
    int (*run)(const cli_request *request);
    /* Flags are the parameters of `tool`, if there is one, and the properties of the JSON Schema
     * object `flags`. `page_size` and `pageSize` are both typed as --page-size. */
    const char *tool, *flags;
    /* For cli_run_tool: the parameter that the last operand fills, and how to show the result. */
    const char *operand_parameter;
    void (*print)(const json_t *result);
} cli_command;

struct cli_request {
    const cli_command *command;
    const char *operands[CLI_MAX_OPERANDS]; /* NULL where left out. */
    json_t *flags;                          /* By parameter name. */
    bool json;
};

/* Ends in NULL. */
extern const cli_command *const cli_commands[];
extern const cli_command cli_cmd_rig, cli_cmd_run, cli_cmd_call, cli_cmd_render, cli_cmd_join,
    cli_cmd_check, cli_cmd_export, cli_cmd_info, cli_cmd_collect, cli_cmd_mcp, cli_cmd_studio,
    cli_cmd_tools;
extern const cli_command cli_cmd_completion, cli_cmd_manual;

/* ---- flags.c ---- */

/* The schemas of a command's flags, by parameter name. */
json_t *cli_flag_schemas(const cli_command *command);
/* "--page-size". Returns `text`. */
const char *cli_flag_spelling(const char *parameter, char text[64]);
/* True for a flag that takes no value. */
bool cli_flag_is_switch(const json_t *schema);
/* The words that its value may be, or NULL. */
const json_t *cli_flag_choices(const json_t *schema);
/* Explains any wrong usage. */
bool cli_parse(cli_request *request, int count, char **words);

/* ---- help.c ---- */

void cli_print_overview(FILE *out);
void cli_print_help(const cli_command *command);

/* ---- report.c ---- */

/* These print "sinew: MESSAGE", and return CLI_FAILED or CLI_USAGE. */
int cli_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
int cli_usage(const cli_command *command, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Text from a user's files, with control characters made harmless. */
void cli_print_text(FILE *out, const char *text);
void cli_print_json(const json_t *json, bool compact);
/* As JSON if the request asks for that; otherwise for people, with warnings on standard error. */
void cli_print_result(const cli_request *request, const json_t *result);
void cli_print_warnings(const json_t *result);

/* ---- calls.c ---- */

/* Makes Ctrl-C cancel the call in progress, so that it can clean up. A second one ends at once. */
void cli_catch_signals(void);
bool cli_interrupted(void);

/* Options that draw a progress bar on a terminal. Call cli_end_progress when the call returns. */
sinew_call_options cli_call_options(void);
void cli_end_progress(void);

/* These three explain their failures. */
sinew_project *cli_open(const char *path, bool may_be_new);
json_t *cli_call(sinew_project *project, const char *tool, const json_t *arguments);
/* Closes the project, prints and releases the result if there is one, and gives the exit status. */
int cli_finish(const cli_request *request, sinew_project *project, json_t *result);
/* Saves unless there was a Ctrl-C. */
bool cli_save(sinew_project *project, const char *path);

/* Opens the first operand, calls the command's tool with the flags, and prints the result. */
int cli_run_tool(const cli_request *request);

/* ---- studio.c ---- */

#define CLI_STUDIO_FLAGS                                                                           \
    "\"port\": {\"type\": \"integer\", \"minimum\": 0, \"maximum\": 65535, \"description\": "      \
    "\"The studio's port. Default: 0, which picks a free one.\"}, "                                \
    "\"open\": {\"type\": \"boolean\", \"description\": \"Open a browser, which is the default; "  \
    "--no-open does not.\"}"

/* Starts it by those flags, and prints its address to `out`. Explains a failure. */
studio *cli_start_studio(const cli_request *request, sinew_project *project, pthread_mutex_t *lock,
                         FILE *out);
