/* Every number that a tool takes, at each extreme in turn. Random calls reach a given pair only
 * rarely, and arithmetic done before a range check shows only there, under UBSan. */
#include "commands/command.h"
#include "robust/harness/fence.h"
#include "robust/harness/starter.h"
#include "support/project.h"

#include <stdio.h>

static const double extremes[] = {-1e15, INT32_MIN, INT32_MAX, 1e15};

static void call_once(const char *tool, const json_t *args) {
    sn_buffer text = {0}, before = {0}, after = {0};
    sn_error err = {0};
    sinew_project *project = starter_open();
    const char *preparation = starter_preparation(tool);
    CHECK_OK(starter_run(project, preparation, strlen(preparation), &err));
    sn_json_write(&text, args);
    starter_text(project, &before);
    bool ok = starter_call(project, tool, text.data, &err);
    starter_text(project, &after);
    CHECK_THAT(ok || err.message[0], "%s %s gave no reason", tool, text.data);
    CHECK_THAT(ok || strcmp(before.data, after.data) == 0, "%s %s failed but changed the project",
               tool, text.data);
    sinew_project_close(project);
    sn_buffer_free(&text);
    sn_buffer_free(&before);
    sn_buffer_free(&after);
}

/* A declared range is checked before the tool runs. */
static bool reaches_tool(const sn_param *param, double value) {
    bool numeric =
        param->type == SN_ARG_INTEGER || param->type == SN_ARG_NUMBER || param->type == SN_ARG_TIME;
    return numeric && (param->min == param->max || (value >= param->min && value <= param->max));
}

/* `object` is `args` or lies inside it, and is left as it was found. Returns the calls made. */
static size_t sweep(const char *tool, json_t *args, json_t *object, const sn_param *params) {
    size_t calls = 0;
    for (const sn_param *param = params; param && param->name; param++) {
        json_t *usual = json_incref(json_object_get(object, param->name));
        bool list = param->flags & SN_LIST_OF;
        if (param->fields) {
            json_t *given = json_is_array(usual) ? json_array_get(usual, 0) : usual;
            json_t *inner = json_is_object(given) ? json_deep_copy(given) : json_object();
            json_object_set_new(object, param->name, list ? json_pack("[o]", inner) : inner);
            calls += sweep(tool, args, inner, param->fields);
        }
        for (size_t i = 0; i < SN_COUNT(extremes); i++) {
            if (!reaches_tool(param, extremes[i]))
                continue;
            json_t *value = sn_json_number(extremes[i]);
            json_object_set_new(object, param->name, list ? json_pack("[o]", value) : value);
            call_once(tool, args);
            calls++;
        }
        if (usual)
            json_object_set_new(object, param->name, usual);
        else
            json_object_del(object, param->name);
    }
    return calls;
}

TEST(an_extreme_number_is_taken_or_refused_with_no_change) {
    starter_raise_fence();
    test_defer(fence_lower, NULL);
    size_t calls = 0;
    for (size_t i = 0; i < sinew_command_count(); i++) {
        const sn_command *command = sn_command_at(i);
        json_t *args = json_loads(command->info.example, 0, NULL);
        calls += sweep(command->info.name, args, args, command->params);
        json_decref(args);
    }
    printf("%zu calls\n", calls);
    CHECK(calls > sinew_command_count());
}
