/* The Spring effect. Its lag is stepped along a fixed grid of times and kept as a table, so any
 * frame can be asked for in any order.
 *
 * The grid is sampled by a second evaluator, in which no expression is running. There only springs
 * that rank below this one act: those nearer the top of the hierarchy, then older ones. So springs
 * never wait on one another in a circle, and a table does not depend on who asked for it. */
#include "solve/spring.h"

#include "eval/constraints.h"
#include "eval/evaluator.h"
#include "scene/effects/spring.h"
#include "scene/layer.h"
#include "scene/prop.h"

enum { STEPS_PER_SECOND = 240, MAX_NESTING = 64 };

/* The tip in the world, and the way from there into the space of the layer's parent. */
typedef struct driver {
    sn_vec3 tip;
    sn_matrix into_parent;
    sn_spring_step step;
} driver;

typedef struct table {
    const sn_prop *effect;
    uint64_t history; /* The evaluator's history state that it is for. */
    double start, loop, spacing;
    SN_ARRAY(sn_vec3) lags; /* In the parent's space, so that a loop survives a later mirror. */
    sn_spring_state state;  /* At the last of them. */
    sn_vec3 velocity;       /* The driver's, on the way there. */
    driver last;
} table;

static size_t depth_of(const sn_layer *layer) {
    size_t depth = 0;
    for (; layer; layer = layer->parent)
        depth++;
    return depth;
}

static bool ranks_below(const sn_prop *a, const sn_prop *b) {
    if (a->layer == b->layer)
        return sn_prop_place(a) < sn_prop_place(b);
    size_t first = depth_of(a->layer), second = depth_of(b->layer);
    return first != second ? first < second : a->layer->id < b->layer->id;
}

static sn_eval *sampler_for(sn_eval *eval, const sn_prop *effect) {
    if (!eval->sampler &&
        !(eval->sampler = sn_eval_allocated(eval, sn_eval_create(eval->plan, NULL))))
        return NULL;
    eval->sampler->owner = eval;
    eval->sampler->sampled_spring = effect;
    sn_eval_override(eval->sampler, eval->overrides.items, eval->overrides.count);
    return eval->sampler;
}

static driver sample(sn_eval *sampler, const table *t, double steps) {
    const sn_layer *layer = t->effect->layer;
    double time = t->start + steps * t->spacing;
    sn_eval_reset(sampler);
    sn_matrix parent = sn_eval_inherited(sampler, layer->parent, layer->three_d, time);
    sn_matrix world = sn_eval_world(sampler, layer, time);
    driver d = {sn_matrix_point(
                    &world, sn_value_vec3(sn_eval_child(sampler, t->effect, SN_SPRING_TIP, time))),
                .step = sn_spring_step_over(
                    sn_eval_number(sampler, t->effect, SN_SPRING_FREQUENCY, time),
                    sn_eval_number(sampler, t->effect, SN_SPRING_DAMPING, time) / 100, t->spacing)};
    if (!sn_matrix_invert(&parent, &d.into_parent))
        d.into_parent = (sn_matrix){0};
    return d;
}

static sn_vec3 velocity_between(const table *t, const driver *from, const driver *to) {
    return sn_vec3_scale(sn_vec3_sub(to->tip, from->tip), 1 / t->spacing);
}

static void advance(table *t, const driver *next) {
    sn_vec3 velocity = velocity_between(t, &t->last, next);
    t->state = sn_spring_advance(t->state, t->last.step, sn_vec3_sub(velocity, t->velocity));
    t->velocity = velocity;
    t->last = *next;
}

static bool keep_lag(table *t) {
    return sn_array_push(&t->lags, sn_matrix_vector(&t->last.into_parent, t->state.lag));
}

static bool extend(sn_eval *sampler, table *t, size_t count) {
    if (t->lags.count == 0) {
        driver before = sample(sampler, t, -1);
        t->last = sample(sampler, t, 0);
        t->velocity = velocity_between(t, &before, &t->last);
    }
    if (!sn_array_reserve(&t->lags, count))
        return false;
    while (t->lags.count < count) {
        if (t->lags.count > 0) {
            driver next = sample(sampler, t, (double)t->lags.count);
            advance(t, &next);
        }
        (void)keep_lag(t);
    }
    return true;
}

/* One period from rest gives the state that repeats; a second, from there, is kept. */
static bool fill_loop(sn_eval *sampler, table *t, size_t steps) {
    driver *drivers = sn_arena_new(&sampler->owner->arena, driver, steps + 1);
    if (!drivers || !sn_array_reserve(&t->lags, steps + 1))
        return false;
    for (size_t i = 0; i <= steps; i++)
        drivers[i] = sample(sampler, t, (double)i);
    sn_spring_step period = SN_SPRING_NO_STEP;
    t->last = drivers[0];
    t->velocity = velocity_between(t, &drivers[steps - 1], &drivers[steps]);
    for (size_t i = 1; i <= steps; i++) {
        period = sn_spring_step_join(t->last.step, period);
        advance(t, &drivers[i]);
    }
    t->state = sn_spring_loop_start(period, t->state);
    t->last = drivers[0];
    for (size_t i = 1; keep_lag(t) && i <= steps; i++)
        advance(t, &drivers[i]);
    return true;
}

static void *build_table(sn_eval *eval, const void *context) {
    (void)eval;
    (void)context;
    return calloc(1, sizeof(table));
}

/* It keeps its memory, since a game may change a control on every frame. */
static void restart(sn_eval *eval, const sn_prop *effect, table *t) {
    *t = (table){effect, sn_eval_history_state(eval), .lags = {t->lags.items, 0, t->lags.capacity}};
    eval->deriving++;
    t->start = sn_eval_keyed(eval, sn_prop_child(effect, SN_SPRING_START), 0).v[0];
    t->loop = sn_eval_keyed(eval, sn_prop_child(effect, SN_SPRING_LOOP), 0).v[0];
    eval->deriving--;
    t->loop = t->loop < 1.0 / STEPS_PER_SECOND ? 0 : fmin(t->loop, SN_SPRING_MAX_SECONDS);
    t->spacing = t->loop > 0 ? t->loop / round(t->loop * STEPS_PER_SECOND) : 1.0 / STEPS_PER_SECOND;
}

static void free_table(void *data) {
    sn_array_free(&((table *)data)->lags);
    free(data);
}

static const sn_deriver table_deriver = {build_table, free_table};

/* The samplers share the tables of the evaluator that owns them all. */
static table *table_of(sn_eval *eval, const sn_prop *effect) {
    for (int nesting = 0; eval->owner; eval = eval->owner)
        if (++nesting > MAX_NESTING)
            return NULL;
    table *t = sn_eval_derive(eval, &table_deriver, effect, 0, NULL);
    if (t && (t->effect != effect || t->history != sn_eval_history_state(eval)))
        restart(eval, effect, t);
    return t;
}

static sn_vec3 lag_at(sn_eval *eval, const sn_prop *effect, double time) {
    table *t = table_of(eval, effect);
    if (!t)
        return (sn_vec3){0, 0, 0};
    time -= t->start;
    if (t->loop > 0)
        time = sn_clamp(time - t->loop * floor(time / t->loop), 0, t->loop);
    else if (!(time > 0 && time < SN_SPRING_MAX_SECONDS))
        return (sn_vec3){0, 0, 0};
    double place = time / t->spacing;
    place = fabs(place - round(place)) < 1e-7 ? round(place) : place;
    size_t before = (size_t)place, after = (size_t)ceil(place);
    if (t->lags.count <= after) {
        sn_eval *sampler = sampler_for(eval, effect);
        bool ok =
            sampler && (t->loop > 0 ? fill_loop(sampler, t, (size_t)round(t->loop / t->spacing))
                                    : extend(sampler, t, after + 1));
        eval->out_of_memory |= !ok || !sn_eval_ok(sampler, NULL);
        if (t->lags.count <= after)
            return (sn_vec3){0, 0, 0};
    }
    return sn_vec3_lerp(t->lags.items[before], t->lags.items[after], place - (double)before);
}

/* Nearly `size` while that is small, and never past the limit. */
static double limited(double size, double limit) {
    const double square = size / limit * (size / limit);
    return limit > 0 ? size / sqrt(sqrt(1 + square * square)) : 0;
}

static sn_matrix swing(sn_vec3 pivot, sn_vec3 tip, sn_vec3 lag, double limit) {
    sn_vec3 arm = sn_vec3_sub(tip, pivot), axis = sn_vec3_cross(arm, lag);
    double angle = sn_vec3_length(axis) / sn_vec3_dot(arm, arm);
    if (!(angle > 0 && angle < 1e30))
        return SN_MATRIX_IDENTITY;
    sn_quat turn = sn_quat_axis_angle(sn_vec3_unit(axis), limited(angle, sn_radians(limit)));
    return sn_matrix_from_trs(
        &(sn_trs){sn_vec3_sub(pivot, sn_quat_rotate(turn, pivot)), turn, {1, 1, 1}});
}

void sn_apply_spring(sn_eval *eval, const sn_prop *effect, sn_constrained *pose) {
    if (eval->sampled_spring && !ranks_below(effect, eval->sampled_spring))
        return;
    const double time = pose->time, amount = sn_eval_number(eval, effect, SN_SPRING_AMOUNT, time);
    sn_vec3 lag =
        amount > 0 ? sn_vec3_scale(lag_at(eval, effect, time), amount / 100) : (sn_vec3){0};
    double size = sn_vec3_length(lag), limit = sn_eval_number(eval, effect, SN_SPRING_LIMIT, time);
    if (!(size > 0 && size < 1e30))
        return;
    sn_vec3 anchor = sn_value_vec3(sn_eval_child(eval, pose->layer->transform, SN_ANCHOR, time));
    sn_vec3 tip = sn_value_vec3(sn_eval_child(eval, effect, SN_SPRING_TIP, time));
    sn_matrix change =
        sn_eval_number(eval, effect, SN_SPRING_MODE, time) == SN_SPRING_SWING
            ? swing(sn_matrix_point(&pose->local, anchor), sn_matrix_point(&pose->local, tip), lag,
                    limit)
            : sn_matrix_from_trs(&(sn_trs){
                  sn_vec3_scale(lag, limited(size, limit) / size), SN_QUAT_IDENTITY, {1, 1, 1}});
    pose->local = sn_matrix_mul(&change, &pose->local);
}
