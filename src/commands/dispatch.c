/* Running one command: checks, rollback, the undo step and the shape of the result. */
#include "base/limits.h"
#include "commands/project.h"
#include "eval/constraints/order.h"
#include "scene/layer.h"
#include "scene/scene.h"

#include <string.h>

/* A copy, since a result may share JSON with the scene. */
static json_t *rounded(json_t *json) {
    if (json_is_real(json)) {
        double number = json_real_value(json);
        return sn_json_number(fabs(number) < 1e11 ? round(number * 1e4) / 1e4 : number);
    }
    if (!json_is_object(json) && !json_is_array(json))
        return json_incref(json);
    json_t *copy = json_is_object(json) ? json_object() : json_array(), *member;
    const char *key;
    json_object_foreach(json, key, member) sn_json_put(&copy, key, rounded(member));
    for (size_t i = 0; i < json_array_size(json); i++)
        sn_json_push(&copy, rounded(json_array_get(json, i)));
    return copy;
}

static json_t *run_on_layer(sn_call *call, sn_each_fn *each, sn_layer *layer, json_t *result) {
    sn_json_put(&result, "layer", json_string(layer->name));
    json_t *own = result ? each(call, layer) : NULL;
    if (json_object_update_new(result, own) == 0)
        return result;
    json_decref(result);
    return NULL;
}

json_t *sn_run_each(sn_call *call, sn_each_fn *each) {
    sn_layers layers;
    const json_t *many = sn_arg(call->args, "layers");
    sn_layer *one = many ? NULL : sn_arg_layer(call, sn_arg(call->args, "layer"));
    if (many ? !sn_arg_layers(call, many, &layers) : !one)
        return NULL;
    json_t *result = json_pack("{s:s}", "comp", call->comp->name);
    if (one) {
        layers = (sn_layers){&one, 1};
        result = run_on_layer(call, each, one, result);
    } else {
        json_t *results = json_array();
        for (size_t i = 0; results && i < layers.count; i++)
            sn_json_push(&results, run_on_layer(call, each, layers.items[i], json_object()));
        sn_json_put(&result, "count", json_integer((json_int_t)layers.count));
        sn_json_put(&result, "results", results);
    }
    if (!result || call->keeps_selection || sn_follow_layers(call, layers.items, layers.count))
        return result;
    json_decref(result);
    return NULL;
}

static bool takes_comp(const sn_command *command) {
    for (const sn_param *param = command->params; param && param->name; param++)
        if (param->type == SN_ARG_COMP && strcmp(param->name, "comp") == 0)
            return true;
    return false;
}

static json_t *check_and_run(sn_call *call, const sn_command *command) {
    if (command->info.unsupported)
        return sn_refuse_as(call, SINEW_ERR_UNSUPPORTED, "%s: %s", command->info.name,
                            command->info.summary);
    if (!sn_check_args(command->params, call->args, call->err)) {
        sn_fail_in(call->err, "%s", command->info.name);
        return NULL;
    }
    if (takes_comp(command) && !(call->comp = sn_arg_comp(call, sn_arg(call->args, "comp"))))
        return NULL;
    call->keeps_selection = command->info.read_only;
    json_t *result = command->each ? sn_run_each(call, command->each) : command->run(call);
    if (!result || strncmp(command->info.name, "ae_", 3) != 0 || (command->flags & SN_EXACT))
        return result;
    /* What is done may be past rolling back, so a lack of memory here is no failure. */
    json_t *shown = rounded(result);
    json_decref(shown ? result : NULL);
    return shown ? shown : result;
}

/* Any edit might close a loop of constraints. One that came with the file does not stop work. */
static json_t *run_without_loops(sn_call *call, const sn_command *command) {
    if (command->info.read_only)
        return check_and_run(call, command);
    sinew_project *project = call->project;
    uint64_t earlier_revisions = project->earlier_revisions, clock = project->scene->journal.clock;
    size_t faults = sn_scene_constraint_faults(project->scene, NULL);
    json_t *result = check_and_run(call, command);
    bool edited = project->earlier_revisions == earlier_revisions &&
                  project->scene->journal.open.count > 0 && project->scene->journal.clock != clock;
    return sn_result_if(!result || !edited ||
                            sn_scene_constraint_faults(project->scene, call->err) <= faults,
                        result);
}

json_t *sn_command_run(const sn_call *outer, const sn_command *command, const json_t *args) {
    sinew_project *project = outer->project;
    sn_arena arena = {0};
    sn_call call = {project, project->scene, project->eval,  args,         NULL,
                    &arena,  outer->err,     outer->options, outer->images};
    sn_savepoint savepoint = sn_scene_savepoint(project->scene);
    uint64_t earlier_revisions = project->earlier_revisions;
    sn_fail_memory(call.err);
    sn_eval_reset(project->eval);

    json_t *result = run_without_loops(&call, command);
    sn_eval_override(project->eval, NULL, 0);
    if (!sn_eval_ok(project->eval, call.err)) {
        json_decref(result);
        result = NULL;
    }
    bool same_scene = project->earlier_revisions == earlier_revisions;
    if (!result && same_scene)
        sn_scene_rollback(project->scene, savepoint);
    sn_arena_free(&arena);
    return result;
}

json_t *sn_project_call(sinew_project *project, const char *tool, const json_t *args,
                        const sinew_call_options *options, sn_images *images, sn_error *err) {
    const sn_command *command = sn_command_named(tool, err);
    if (!command)
        return NULL;
    sn_error own;
    sn_call call = {.project = project, .err = &own, .options = options, .images = images};
    json_t *result = sn_command_run(&call, command, args);
    sn_journal_commit(&project->scene->journal);
    sn_project_tidy(project);
    if (!result && err)
        *err = own;
    return result;
}

sinew_result *sinew_call(sinew_project *project, const char *tool, const char *arguments,
                         const sinew_call_options *options, sinew_error *error) {
    size_t size = arguments ? strlen(arguments) : 0;
    if (size > SN_MAX_REQUEST_BYTES) {
        sn_fail(error, SINEW_ERR_LIMIT, "the request is past the limit of %d MB; split it",
                SN_MAX_REQUEST_BYTES >> 20);
        return NULL;
    }
    json_t *args = size ? sn_json_parse(arguments, size, 1, error) : NULL;
    if (size && !args)
        return NULL;
    sinew_call_options known;
    sn_copy_sized(&known, sizeof known, options);
    sn_images images = {0};
    sinew_result *room = sn_allocated(malloc(sizeof *room), error);
    json_t *result = room ? sn_project_call(project, tool, args, &known, &images, error) : NULL;
    json_decref(args);
    bool is_done = result && !sinew_command_named(tool)->read_only;
    return sn_result_fill(room, result, &images, is_done, error);
}

bool sn_call_add_image(sn_call *call, sn_buffer *png) {
    bool added = !png->failed && sn_array_push(call->images, *png);
    if (!added)
        sn_buffer_free(png);
    *png = (sn_buffer){0};
    return added || sn_fail_memory(call->err);
}

bool sn_call_progress(sn_call *call, double done, double total) {
    const sinew_call_options *options = call->options;
    return !options->progress || options->progress(options->progress_context, done, total) ||
           sn_fail(call->err, SINEW_ERR_CANCELLED, "cancelled");
}

bool sn_follow_layers(sn_call *call, sn_layer *const *layers, size_t count) {
    return count == 0 || layers[0]->comp->id != call->scene->active_id ||
           sn_comp_select(layers[0]->comp, layers, count, call->err);
}

bool sn_follow_time(sn_call *call, double time) {
    return call->comp->id != call->scene->active_id || time < 0 || time > call->comp->duration ||
           sn_comp_set_playhead(call->comp, time, call->err);
}
