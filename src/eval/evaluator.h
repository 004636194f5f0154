/* The inside of an evaluator, for the files of src/eval. */
#pragma once

#include "eval/cache.h"
#include "eval/eval.h"
#include "eval/trail.h"

/* An expression that is running. */
typedef struct sn_frame {
    const sn_prop *prop;
    double time;
    bool cyclic;
} sn_frame;

struct sn_eval {
    sn_plan *plan;
    sn_scene *scene;
    uint64_t clock; /* The scene's, when the results were made. */
    sn_arena arena;
    bool out_of_memory;
    sn_trail trail;

    sn_cache cache;

    sn_expr_machine *machine;
    SN_ARRAY(sn_frame) frames;
    /* The lowest frame whose property has answered with its value before the expression. A result
     * that began above it depends on what is running, and must not be remembered. */
    size_t lowest_answered;
    bool saw_cycle;
    SN_ARRAY(const sn_layer *) chain; /* Layers whose world transforms are being worked out. */
    bool facing_camera;
    const sn_item *turned_comp; /* See sn_eval_turn_camera. */
    sn_matrix camera_turn;

    SN_ARRAY(sn_override) overrides;
    sn_map override_of; /* By property slot. */
    uint64_t override_changes;
    /* By place in `overrides`: read by a sampler or a deriver, so that a history may hang on it. */
    SN_ARRAY(bool) override_kept;
    uint64_t history_changes;
    int deriving;

    /* A spring samples its past with a second evaluator: see spring.c. */
    sn_eval *sampler, *owner;
    const sn_prop *sampled_spring;
    /* So do Reverse FK and Twist: see constraints/frames.h. */
    const sn_eval *asker;
    const sn_prop *sampled_constraint;

    SN_ARRAY(sn_eval *) crew; /* Evaluators that take shares of a large frame on other threads. */

    sn_map derived;
    uint64_t edits; /* That it has noticed. */
    struct sn_derived *retired;
};

extern const sn_host sn_scene_host;

/* Every entry point calls this first. */
static inline void sn_eval_sync(sn_eval *eval) {
    if (eval->clock != eval->scene->journal.clock)
        sn_eval_reset(eval);
}

/* Makes sure of `count` members, with this one's overrides. False if memory runs out. */
bool sn_eval_hire(sn_eval *eval, size_t count);

/* Like sn_eval_state, but it outlasts a new value for an override that no sampler or deriver has
 * read. For an evaluator that has no owner. */
uint64_t sn_eval_history_state(const sn_eval *eval);

/* Results by an address and a time. Storing copies `result` and returns the copy, or NULL. */
static inline void *sn_cache_find(const sn_eval *eval, const void *key, double time) {
    return sn_cache_get(&eval->cache, key, time);
}
static inline void *sn_cache_store(sn_eval *eval, const void *key, double time, const void *result,
                                   size_t size) {
    void *copy = sn_arena_copy(&eval->arena, result, size);
    if (copy && !isnan(time)) {
        const sn_cache_entry *entry = sn_cache_set(&eval->cache, key, time, copy);
        if (!entry)
            copy = NULL;
        else if (eval->trail.recording)
            sn_trail_note(&eval->trail, entry, sizeof *entry);
    }
    eval->out_of_memory |= !copy;
    return copy;
}

/* Whether a property is just its static value, but for a 2D layer's third component. Those that
 * read it so need not call sn_eval_value. */
static inline bool sn_eval_is_plain(const sn_eval *eval, const sn_prop *prop) {
    return !prop->expression && !prop->keys.count && !eval->overrides.count &&
           !eval->trail.recording && !prop->layer->separated;
}

/* Brackets work whose result is to be cached; the end tells whether it may be. */
static inline size_t sn_eval_begin_cacheable(sn_eval *eval) {
    size_t before = eval->lowest_answered;
    eval->lowest_answered = SIZE_MAX;
    return before;
}
static inline bool sn_eval_end_cacheable(sn_eval *eval, size_t before) {
    bool independent = eval->lowest_answered >= eval->frames.count;
    if (independent || before < eval->lowest_answered)
        eval->lowest_answered = before;
    return independent;
}

/* A value in the form that expressions use, and back. */
sn_host_value sn_value_to_host(const sn_prop *prop, sn_value value);
sn_value sn_value_from_host(const sn_prop *prop, sn_host_value value);
