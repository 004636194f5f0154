/* An evaluator's life and memory. */
#include "eval/evaluator.h"

#include "base/hash.h"
#include "scene/prop.h"

#include <string.h>

typedef struct sn_derived {
    const sn_deriver *deriver;
    void *data;
    uint64_t stamp;
    struct sn_derived *next; /* Among the retired. */
    bool idle;               /* Not asked for since the last review. */
} sn_derived;

sn_eval *sn_eval_create(sn_plan *plan, sn_error *err) {
    sn_eval *eval = calloc(1, sizeof *eval);
    if (!eval || !(eval->machine = sn_expr_machine_create())) {
        free(eval);
        return sn_allocated(NULL, err);
    }
    eval->plan = plan;
    eval->scene = sn_plan_scene(plan);
    sn_eval_reset(eval);
    return eval;
}

static void free_derived(sn_derived *derived) {
    if (derived && derived->data)
        derived->deriver->free(derived->data);
    free(derived);
}

void sn_eval_free(sn_eval *eval) {
    if (!eval)
        return;
    sn_eval_free(eval->sampler);
    sn_eval_reset(eval);
    for (size_t i = 0; i < eval->derived.capacity; i++)
        free_derived(eval->derived.entries[i].value);
    for (size_t i = 0; i < eval->crew.count; i++)
        sn_eval_free(eval->crew.items[i]);
    sn_array_free(&eval->crew);
    sn_map_free(&eval->derived);
    sn_map_free(&eval->override_of);
    sn_array_free(&eval->overrides);
    sn_array_free(&eval->override_kept);
    sn_array_free(&eval->frames);
    sn_array_free(&eval->chain);
    sn_expr_machine_free(eval->machine);
    sn_arena_free(&eval->arena);
    sn_trail_free(&eval->trail);
    sn_cache_free(&eval->cache);
    free(eval);
}

sn_plan *sn_eval_plan(const sn_eval *eval) {
    return eval->plan;
}

/* What was derived for deleted layers would pile up. One piece may point into another, so once most
 * lie idle, all go. */
static void review_derived(sn_eval *eval) {
    size_t idle = 0;
    for (size_t i = 0; i < eval->derived.capacity; i++) {
        sn_derived *derived = eval->derived.entries[i].value;
        if (derived) {
            idle += derived->idle;
            derived->idle = true;
        }
    }
    if (2 * idle <= eval->derived.count)
        return;
    for (size_t i = 0; i < eval->derived.capacity; i++)
        free_derived(eval->derived.entries[i].value);
    sn_map_free(&eval->derived);
}

void sn_eval_reset(sn_eval *eval) {
    enum { EDITS_PER_REVIEW = 200 };
    if (eval->clock != eval->scene->journal.clock && ++eval->edits % EDITS_PER_REVIEW == 0)
        review_derived(eval);
    eval->clock = eval->scene->journal.clock;
    sn_cache_clear(&eval->cache);
    eval->lowest_answered = SIZE_MAX;
    eval->saw_cycle = false;
    sn_arena_reset(&eval->arena);
    sn_trail_restart(&eval->trail);
    for (size_t i = 0; i < eval->crew.count; i++)
        sn_eval_reset(eval->crew.items[i]);
    while (eval->retired) {
        sn_derived *next = eval->retired->next;
        free_derived(eval->retired);
        eval->retired = next;
    }
}

void sn_eval_trim(sn_eval *eval) {
    sn_eval_reset(eval);
    sn_arena_free(&eval->arena);
    sn_cache_free(&eval->cache);
    sn_trail_free(&eval->trail);
    sn_expr_machine_trim(eval->machine);
    if (eval->sampler)
        sn_eval_trim(eval->sampler);
    for (size_t i = 0; i < eval->crew.count; i++)
        sn_eval_trim(eval->crew.items[i]);
}

sn_arena *sn_eval_arena(sn_eval *eval) {
    sn_eval_sync(eval);
    return &eval->arena;
}

bool sn_eval_ok(sn_eval *eval, sn_error *err) {
    bool ok = !eval->out_of_memory;
    eval->out_of_memory = false;
    return ok || sn_fail_memory(err);
}

void *sn_eval_allocated(sn_eval *eval, void *pointer) {
    eval->out_of_memory |= !pointer;
    return pointer;
}

static bool changes_history(const sn_eval *eval, const sn_override *overrides, size_t count) {
    if (count != eval->overrides.count)
        return true;
    for (size_t i = 0; i < count; i++) {
        const sn_override *was = &eval->overrides.items[i], *now = &overrides[i];
        /* A path is borrowed, so the old one may be gone. */
        if (was->prop != now->prop || was->mode != now->mode || was->value.path ||
            now->value.path ||
            (eval->override_kept.items[i] && !sn_value_equal(&was->value, &now->value)))
            return true;
    }
    return false;
}

uint64_t sn_eval_history_state(const sn_eval *eval) {
    return sn_hash_add(eval->scene->journal.clock,
                       eval->overrides.count ? eval->history_changes : 0);
}

void sn_eval_override(sn_eval *eval, const sn_override *overrides, size_t count) {
    if (count == 0 && eval->overrides.count == 0)
        return;
    bool anew = changes_history(eval, overrides, count);
    eval->history_changes += anew;
    sn_map_clear(&eval->override_of);
    eval->overrides.count = 0;
    eval->override_changes++;
    bool ok =
        sn_array_reserve(&eval->overrides, count) && sn_array_reserve(&eval->override_kept, count);
    for (size_t i = 0; ok && i < count; i++) {
        eval->override_kept.items[i] = !anew && eval->override_kept.items[i];
        eval->overrides.items[eval->overrides.count++] = overrides[i];
        ok = sn_map_set(&eval->override_of, overrides[i].prop->slot, &eval->overrides.items[i]);
    }
    eval->out_of_memory |= !ok;
    for (size_t i = 0; i < eval->crew.count; i++)
        sn_eval_override(eval->crew.items[i], overrides, count);
    sn_eval_reset(eval);
}

bool sn_eval_hire(sn_eval *eval, size_t count) {
    while (eval->crew.count < count) {
        sn_eval *member = sn_eval_create(eval->plan, NULL);
        if (!member || !sn_array_push(&eval->crew, member)) {
            sn_eval_free(member);
            return false;
        }
        sn_eval_override(member, eval->overrides.items, eval->overrides.count);
    }
    return true;
}

uint64_t sn_eval_state(sn_eval *eval) {
    return sn_hash_add(eval->scene->journal.clock,
                       eval->overrides.count ? eval->override_changes : 0);
}

static void retire(sn_eval *eval, sn_derived *derived) {
    if (derived) {
        derived->next = eval->retired;
        eval->retired = derived;
    }
}

static void note_derived(sn_eval *eval, uint64_t key, const sn_derived *derived) {
    enum { HEAD_BYTES = 48 };
    sn_trail_note(&eval->trail, sn_map_home(&eval->derived, key), sizeof(sn_map_entry));
    sn_trail_note(&eval->trail, derived, sizeof *derived);
    sn_trail_note(&eval->trail, derived->data, HEAD_BYTES);
}

void *sn_eval_derive(sn_eval *eval, const sn_deriver *deriver, const sn_prop *owner, uint64_t stamp,
                     const void *context) {
    sn_eval_sync(eval);
    uint64_t key = sn_hash_add((uintptr_t)deriver, owner->slot);
    /* The revision tells this property from an earlier holder of its slot. */
    stamp = sn_hash_add(stamp, owner->revision);
    sn_derived *derived = sn_map_get(&eval->derived, key);
    if (derived && derived->stamp == stamp) {
        if (eval->trail.recording)
            note_derived(eval, key, derived);
        derived->idle = false;
        return derived->data;
    }

    if (!(derived = sn_eval_allocated(eval, malloc(sizeof *derived))))
        return NULL;
    eval->deriving++;
    *derived = (sn_derived){deriver, sn_eval_allocated(eval, deriver->build(eval, context)), stamp};
    eval->deriving--;
    sn_derived *old = sn_map_get(&eval->derived, key);
    retire(eval, derived->data && sn_map_set(&eval->derived, key, derived) ? old : derived);
    return derived->data;
}
