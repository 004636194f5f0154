/* Evaluating one frame on several threads. */
#include "base/limits.h"
#include "eval/drawing.h"
#include "eval/evaluator.h"

/* Several shares to a thread even out their costs. Each share keeps to one evaluator from frame to
 * frame, so that its meshes and springs are derived once. */
enum { SHARES_PER_THREAD = 4, MOST_SHARES = 64, FEWEST_LAYERS = 96, LAYERS_PER_SHARE = 12 };

typedef struct job {
    sn_build_span_fn *build;
    const void *stack;
    size_t count, shares;
    atomic_size_t drawn;
    sn_builder builders[MOST_SHARES];
    sn_draw_list lists[MOST_SHARES];
} job;

static void build_share(void *context, size_t share, int worker) {
    (void)worker;
    job *j = context;
    /* On this thread's stack, so that neighbours do not write to one cache line. */
    sn_builder builder = j->builders[share];
    sn_draw_list list = {0};
    j->build(&builder, j->stack, j->count * share / j->shares, j->count * (share + 1) / j->shares,
             &list);
    j->builders[share] = builder;
    j->lists[share] = list;
}

static void gather(sn_builder *builder, const job *j, sn_draw_list *list) {
    size_t drawn_before = builder->layers_drawn;
    for (size_t i = 0; i < j->shares; i++) {
        builder->layers_drawn += j->builders[i].layers_drawn - drawn_before;
        builder->too_much |= j->builders[i].too_much;
        builder->eval->out_of_memory |= !sn_eval_ok(j->builders[i].eval, NULL);
        if (!j->lists[i].first)
            continue;
        *(list->last ? &list->last->next : &list->first) = j->lists[i].first;
        list->last = j->lists[i].last;
    }
    builder->too_much |= builder->layers_drawn > SN_MAX_LAYERS_IN_A_FRAME;
}

void sn_build_shared(sn_builder *builder, sn_build_span_fn *build, const void *stack, size_t count,
                     sn_draw_list *list) {
    size_t threads = (size_t)sn_pool_size(builder->pool), shares = threads * SHARES_PER_THREAD;
    shares = shares < count / LAYERS_PER_SHARE ? shares : count / LAYERS_PER_SHARE;
    shares = shares < MOST_SHARES ? shares : MOST_SHARES;
    sn_eval *eval = builder->eval;
    job *j = threads > 1 && count >= FEWEST_LAYERS ? sn_arena_new(builder->arena, job, 1) : NULL;
    if (!j || !sn_plan_prepare(eval->plan, NULL) || !sn_eval_hire(eval, shares)) {
        build(builder, stack, 0, count, list);
        return;
    }
    *j = (job){build, stack, count, shares};
    for (size_t i = 0; i < shares; i++) {
        sn_builder *share = &j->builders[i];
        *share = *builder;
        share->eval = eval->crew.items[i];
        share->arena = sn_eval_arena(share->eval);
        share->pool = NULL;
        share->drawn_by_all = &j->drawn;
    }
    sn_pool_run(builder->pool, shares, build_share, j);
    gather(builder, j, list);
}
