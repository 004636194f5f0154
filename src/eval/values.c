/* A property's value: overrides, keys, then its expression. */
#include "eval/evaluator.h"
#include "eval/prefetch.h"
#include "scene/keys.h"
#include "scene/layer.h"
#include "scene/prop.h"

#include <stdio.h>

typedef struct outcome {
    sn_value value;
    const sn_expr_error *error; /* NULL if it ran well. */
    bool cyclic;
} outcome;

static void note_kept(sn_eval *eval, size_t place) {
    while (eval->owner)
        eval = eval->owner;
    if (place < eval->overrides.count)
        eval->override_kept.items[place] = true;
}

static inline const sn_override *override_of(sn_eval *eval, const sn_prop *prop) {
    const sn_override *override =
        eval->overrides.count ? sn_map_get(&eval->override_of, prop->slot) : NULL;
    if (override && (eval->owner || eval->deriving))
        note_kept(eval, (size_t)(override - eval->overrides.items));
    return override;
}

static bool is_separated_position(const sn_prop *prop) {
    return prop->layer->separated && prop == sn_layer_transform(prop->layer, SN_POSITION);
}

static sn_value join_position(sn_eval *eval, const sn_layer *layer, double time,
                              sn_value (*read)(sn_eval *, const sn_prop *, double)) {
    sn_value position = {0};
    for (int i = 0; i < (layer->three_d ? 3 : 2); i++)
        position.v[i] = read(eval, sn_layer_transform(layer, SN_POSITION_X + i), time).v[0];
    return position;
}

sn_value sn_eval_keyed(sn_eval *eval, const sn_prop *prop, double time) {
    sn_eval_sync(eval);
    const sn_override *override = override_of(eval, prop);
    if (override && override->mode != SN_OVERRIDE_ADD) {
        sn_value value = override->value;
        sn_value_constrain(prop, &value);
        return value;
    }
    if (is_separated_position(prop))
        return join_position(eval, prop->layer, time, sn_eval_keyed);
    return sn_keys_sample(prop, sn_layer_time(prop->layer, time), &eval->arena);
}

/* If the property is running, notes who now depends on that. */
static bool is_running(sn_eval *eval, const sn_prop *prop) {
    size_t count = eval->frames.count, at = count;
    while (at > 0 && eval->frames.items[at - 1].prop != prop)
        at--;
    if (at-- == 0)
        return false;
    if (at < eval->lowest_answered)
        eval->lowest_answered = at;
    /* Reading itself directly is ordinary. Through other expressions, it is a cycle. */
    if (at + 1 < count) {
        eval->saw_cycle = true;
        for (size_t i = at; i < count; i++)
            eval->frames.items[i].cyclic = true;
    }
    return true;
}

static outcome run(sn_eval *eval, const sn_prop *prop, double time) {
    sn_eval_sync(eval);
    const bool running = is_running(eval, prop);
    const outcome *known = running ? NULL : sn_cache_find(eval, prop, time);
    if (known)
        return *known;
    outcome out = {sn_eval_keyed(eval, prop, time)};
    if (running)
        return out;
    sn_trail_pass(&eval->trail, prop);
    const sn_program *program = sn_plan_program(eval->plan, prop);
    if (program && !program->expr) {
        out.error = &program->error;
        return out;
    }
    if (!program || !sn_array_push(&eval->frames, (sn_frame){prop, time})) {
        eval->out_of_memory = true;
        return out;
    }

    size_t before = sn_eval_begin_cacheable(eval);
    sn_host_value value = sn_value_to_host(prop, out.value);
    sn_expr_error error;
    if (sn_expr_run(eval->machine, program->expr, eval, time, &value, &eval->arena, &error)) {
        out.value = sn_value_from_host(prop, value);
    } else {
        out.error = sn_eval_allocated(eval, sn_arena_copy(&eval->arena, &error, sizeof error));
        eval->out_of_memory |= error.out_of_memory;
        /* It failed for want of its reader's steps, so the result is the reader's alone. */
        if (error.starved)
            eval->lowest_answered = 0;
    }
    out.cyclic = eval->frames.items[--eval->frames.count].cyclic;
    if (sn_eval_end_cacheable(eval, before) && !out.cyclic)
        sn_cache_store(eval, prop, time, &out, sizeof out);
    return out;
}

sn_value sn_eval_value(sn_eval *eval, const sn_prop *prop, double time) {
    if (eval->trail.recording)
        sn_note_prop(eval, prop);
    if (!prop->expression && !eval->overrides.count && !prop->keys.count &&
        !prop->layer->separated) {
        sn_value value = prop->value;
        if ((prop->def->flags & SN_FLAT_IN_2D) && !prop->layer->three_d)
            value.v[2] = prop->def->initial[2];
        return value;
    }
    sn_eval_sync(eval);
    const sn_override *override = override_of(eval, prop);
    bool replaced = override && override->mode != SN_OVERRIDE_ADD;
    sn_value value;
    if (is_separated_position(prop) && !replaced)
        value = join_position(eval, prop->layer, time, sn_eval_value);
    else if (sn_prop_is_driven(prop) && !(replaced && override->mode == SN_OVERRIDE_FINAL))
        value = run(eval, prop, time).value;
    else
        value = sn_eval_keyed(eval, prop, time);
    if (override && !replaced) {
        for (int i = 0; i < sn_def_size(prop->def); i++)
            value.v[i] += override->value.v[i];
        sn_value_constrain(prop, &value);
    }
    return value;
}

sn_expr_report sn_eval_report(sn_eval *eval, const sn_prop *prop, double time) {
    if (!sn_prop_is_driven(prop))
        return (sn_expr_report){0};
    outcome out = run(eval, prop, time);
    const sn_program *program = sn_plan_program(eval->plan, prop);
    return (sn_expr_report){out.error != NULL, out.cyclic,
                            program && program->expr ? sn_expr_tier_of(program->expr) : SN_TIER_ANY,
                            out.error ? *out.error : (sn_expr_error){0}};
}

bool sn_eval_check(sn_eval *eval, const sn_prop *prop, double time, sn_error *err) {
    sn_expr_report report = sn_eval_report(eval, prop, time);
    return !report.failed ||
           sn_fail(err, SINEW_ERR_EXPRESSION, "%s, line %d, at time %.6g s (frame %.0f): %s",
                   SN_WHERE(prop), report.error.line, time,
                   round(time * prop->layer->comp->frame_rate), report.error.message);
}
