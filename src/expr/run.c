/* One evaluation: its limits, its tier, and fitting its result to the property. */
#include "base/text.h"
#include "expr/engine.h"
#include "expr/program.h"

/* Of an 8 MB stack. The rest is for the innermost run, and for compiling what it reads. */
enum { MAX_STACK_BYTES = 6 << 20, KEPT_SCRATCH_STEPS = 1 << 19 };

sn_expr_machine *sn_expr_machine_create(void) {
    return calloc(1, sizeof(sn_expr_machine));
}

void sn_expr_machine_trim(sn_expr_machine *machine) {
    sn_ex_engine_free(machine->engine);
    machine->engine = NULL;
    sn_arena_free(&machine->scratch);
}

void sn_expr_machine_free(sn_expr_machine *machine) {
    if (machine)
        sn_expr_machine_trim(machine);
    free(machine);
}

void sn_expr_spend(sn_expr_machine *machine, int steps) {
    if (machine && machine->run)
        machine->steps -= steps;
}

static void fail_result(sn_ex_run *run, sn_ex_value result, const char *wanted) {
    if (result.kind == V_UNDEFINED)
        sn_ex_fail(run,
                   "the result is undefined, where %s is needed; end with a value, and give a "
                   "last 'if' an 'else'",
                   wanted);
    else
        sn_ex_fail(run, "the result is %s, where %s is needed", sn_ex_describe(run, result),
                   wanted);
}

static void require_finite(sn_ex_run *run, double number) {
    if (!isfinite(number))
        sn_ex_fail(run, "the result is %s",
                   isnan(number)
                       ? "not a number (NaN); look for an undefined value, 0 / 0, or Math.sqrt or "
                         "Math.acos out of range"
                       : "infinite; look for a division by zero");
}

static void fit_path(sn_ex_run *run, sn_ex_value result, sn_host_value *value, sn_arena *arena) {
    if (result.kind != V_PATH) {
        fail_result(run, result, "a path, as from createPath(),");
        return;
    }
    for (size_t i = 0; i < result.path->count; i++) {
        const sn_path_vertex *v = &result.path->vertices[i];
        require_finite(run, v->point.x + v->point.y + v->in.x + v->in.y + v->out.x + v->out.y);
    }
    if (!run->failure && !(value->path = sn_path_copy(arena, result.path)))
        sn_ex_out_of_memory(run);
}

static void fit_vector(sn_ex_run *run, sn_ex_value result, sn_host_value *value) {
    sn_ex_value prop = run->owner->prop;
    bool color = prop.type == SN_HOST_COLOR;
    size_t count = result.kind == V_LIST ? result.list->count : 0;
    if (count < (color ? 4 : 2) || count > (color || prop.size > 3 ? 4 : 3)) {
        fail_result(run, result,
                    color           ? "a colour [r, g, b, a]"
                    : prop.size > 2 ? "[x, y, z]"
                                    : "[x, y]");
        return;
    }
    result = sn_ex_numeric(run, result);
    for (size_t i = 0; i < count && i < prop.size; i++)
        require_finite(run, value->v[i] = sn_ex_at(result, i));
}

/* Out of line, like the rest of what follows a run, so that nested runs keep small frames. */
__attribute__((noinline)) static void fit(sn_ex_run *run, sn_ex_value result, sn_host_value *value,
                                          sn_arena *arena) {
    sn_host_value fitted = *value;
    sn_host_type type = run->owner->prop.type;
    result = sn_ex_plain(run, result);
    if (type == SN_HOST_PATH) {
        fit_path(run, result, &fitted, arena);
    } else if (type == SN_HOST_VECTOR || type == SN_HOST_COLOR) {
        fit_vector(run, result, &fitted);
    } else if (type == SN_HOST_LAYER && (result.kind == V_LAYER || result.kind == V_NULL)) {
        fitted.v[0] = result.kind == V_LAYER ? sn_ex_layer_info(run, result.handle).index : 0;
    } else {
        /* After Effects takes [n], and text that spells a number, as toFixed() gives. */
        if (result.kind == V_LIST && result.list->count == 1)
            result = sn_ex_plain(run, result.list->items[0]);
        fitted.v[0] = result.kind == V_STRING && *result.text ? sn_ex_to_number(run, result) : NAN;
        if (result.kind == V_NUMBER || result.kind == V_BOOL)
            require_finite(run, fitted.v[0] = result.number);
        else if (!isfinite(fitted.v[0]))
            fail_result(run, result, "a number");
    }
    if (!run->failure)
        *value = fitted;
}

static void refuse(sn_ex_run *run, const char *what) {
    run->failure = SN_EX_OK;
    sn_ex_fail(run, "%s needs QuickJS, which %s", what,
               sn_expr_has_quickjs() ? "was ruled out for this expression"
                                     : "this build lacks; install it and build sinew again");
    run->miss.name[0] = 0;
}

static sn_ex_value evaluate(sn_ex_run *run, const sn_expr *expr) {
    if (expr->code.instructions.count) {
        double time = run->time;
        sn_ex_value result = sn_ex_execute(run, &expr->code);
        if (run->failure != SN_EX_NEEDS_QUICKJS)
            return result;
        if (!expr->may_hand_over || !sn_expr_has_quickjs()) {
            refuse(run, "using these values in this way");
            return SN_EX_UNDEFINED;
        }
        /* An expression changes nothing outside itself, so it can simply start again. */
        run->failure = SN_EX_OK;
        run->time = time;
        run->posterized = run->timeless = run->seeded = false;
        run->seed_offset = 0;
        run->miss.name[0] = 0;
        run->error->line = expr->last_line;
    } else if (expr->tier == SN_TIER_NATIVE || !sn_expr_has_quickjs()) {
        refuse(run, *expr->refusal ? expr->refusal : "this expression");
        return SN_EX_UNDEFINED;
    }
    return sn_ex_engine_run(run, expr->text, expr->text_hash);
}

/* Field by field: clearing the whole would take a tenth of a short run. */
static void start(sn_ex_run *run, sn_expr_machine *machine, const sn_expr *expr) {
    run->machine = machine;
    run->host = expr->host;
    run->owner = &expr->owner;
    run->failure = SN_EX_OK;
    run->folding = run->will_be_caught = run->posterized = run->timeless = run->seeded = false;
    run->last_step = machine->steps > SN_EX_RUN_STEPS ? machine->steps - SN_EX_RUN_STEPS : 0;
    run->spare = NULL;
    run->spare_size = 0;
    run->seed_offset = 0;
    run->random = (sn_random){0};
    run->sources = NULL;
    run->source_count = 0;
    run->miss.name[0] = 0;
}

bool sn_expr_run(sn_expr_machine *machine, const sn_expr *expr, void *context, double time,
                 sn_host_value *value, sn_arena *arena, sn_expr_error *error) {
    sn_ex_run *outer = machine->run;
    uintptr_t stack = (uintptr_t)__builtin_frame_address(0);
    if (!outer) {
        machine->steps = SN_EX_TOTAL_STEPS;
        machine->stack_top = stack;
        machine->too_deep = machine->out_of_memory = false;
    }
    int64_t steps = machine->steps;
    sn_ex_run run;
    start(&run, machine, expr);
    run.context = context;
    run.error = error;
    run.time = time;
    run.before = value;
    sn_arena_mark mark = sn_arena_save(&machine->scratch);
    error->line = expr->last_line;
    machine->run = &run;
    if (machine->stack_top - stack > MAX_STACK_BYTES) {
        machine->too_deep = true;
        machine->steps = -1;
    }
    if (sn_ex_spend(&run, SN_EX_HOST_STEPS))
        fit(&run, evaluate(&run, expr), value, arena);
    machine->run = outer;
    sn_arena_rewind(&machine->scratch, mark);

    if (run.failure) {
        sn_ex_explain_miss(&run);
        sn_text_repair(error->message);
    }
    error->starved = run.failure && outer && machine->steps < 0;
    error->out_of_memory = machine->out_of_memory;
    if (!outer && steps - machine->steps > KEPT_SCRATCH_STEPS)
        sn_arena_free(&machine->scratch);
    if (outer) {
        /* What was read costs the reader none of its own steps. But if the shared ones are gone,
         * what it read is not the true value. */
        int64_t last_step = outer->last_step - (steps - machine->steps);
        outer->last_step = last_step > 0 ? last_step : 0;
        if (machine->steps < 0)
            sn_ex_out_of_steps(outer);
    }
    return !run.failure;
}
