#include "expr/code.h"

#include <string.h>

static int line_of(const sn_ex_code *code, ptrdiff_t at) {
    size_t i = code->lines.count - 1;
    while (i && code->lines.items[i].start > at)
        i--;
    return code->lines.items[i].line;
}

/* Where a failure at `at` would be caught, or -1. */
static int handler_for(sn_ex_run *run, const sn_ex_code *code, ptrdiff_t at) {
    run->machine->steps -= (int64_t)code->handlers.count;
    for (size_t i = 0; i < code->handlers.count; i++)
        if (at >= code->handlers.items[i].start && at < code->handlers.items[i].end)
            return code->handlers.items[i].target;
    return -1;
}

static int catch_failure(sn_ex_run *run, const sn_ex_code *code, ptrdiff_t at) {
    int target = run->failure == SN_EX_ERROR ? handler_for(run, code, at) : -1;
    if (target < 0) {
        run->error->line = line_of(code, at);
    } else {
        run->failure = SN_EX_OK;
        run->miss.name[0] = 0;
    }
    return target;
}

static sn_ex_value make_list(sn_ex_run *run, const sn_ex_value *items, int count) {
    sn_ex_value list = sn_ex_new_list(run, (size_t)count);
    for (int i = 0; list.kind && i < count; i++)
        list.list->items[i] = items[i];
    return list;
}

static sn_ex_value push(sn_ex_run *run, sn_ex_value list, sn_ex_value item) {
    if (list.kind != V_LIST)
        return sn_ex_needs_quickjs(run);
    sn_ex_list_set(run, list.list, list.list->count, item);
    return sn_ex_number(list.list->count);
}

static sn_ex_value binary(sn_ex_run *run, sn_ex_token_kind op, const sn_ex_value *a,
                          const sn_ex_value *b) {
    if ((op == T_MUL || op == T_DIV) && b->kind == V_NUMBER && sn_ex_is_point(a)) {
        const double x = a->list->items[0].number, y = a->list->items[1].number, k = b->number;
        const double scaled[] = {op == T_MUL ? x * k : x / k, op == T_MUL ? y * k : y / k};
        return sn_ex_vector(run, scaled, 2);
    }
    if (op > T_SUB || !sn_ex_is_point(a) || !sn_ex_is_point(b))
        return sn_ex_binary(run, op, *a, *b);
    const sn_ex_value *p = a->list->items, *q = b->list->items;
    double sign = op == T_ADD ? 1 : -1;
    const double sum[] = {p[0].number + sign * q[0].number, p[1].number + sign * q[1].number};
    return sn_ex_vector(run, sum, 2);
}

static inline bool both_numbers(const sn_ex_value *a, const sn_ex_value *b) {
    return a->kind == V_NUMBER && b->kind == V_NUMBER;
}

/* Cases that cannot fail `continue`; the rest `break` with their result, which is stored only if
 * they did not fail. */
sn_ex_value sn_ex_execute(sn_ex_run *run, const sn_ex_code *code) {
    size_t constants = code->constants.count;
    sn_ex_value *r = sn_ex_alloc(run, (constants + (size_t)code->register_count) * sizeof *r);
    if (!r || !sn_ex_spend(run, (int64_t)code->instructions.count))
        return SN_EX_UNDEFINED;
    if (constants)
        memcpy(r, code->constants.items, constants * sizeof *r);
    r += constants;
    const sn_ex_instruction *start = code->instructions.items, *next = start;
    for (;;) {
        const sn_ex_instruction in = *next++;
        sn_ex_value result = SN_EX_UNDEFINED;
        switch ((sn_ex_opcode)in.op) {
        case OP_MOVE:
            r[in.a] = r[in.b];
            continue;
        case OP_CLEAR:
            memset(r + in.a, 0, (size_t)in.b * sizeof *r);
            run->machine->steps -= in.b / 4;
            continue;
        case OP_ADD:
            if (!both_numbers(r + in.b, r + in.c))
                goto binary;
            r[in.a] = sn_ex_number(r[in.b].number + r[in.c].number);
            continue;
        case OP_SUB:
            if (!both_numbers(r + in.b, r + in.c))
                goto binary;
            r[in.a] = sn_ex_number(r[in.b].number - r[in.c].number);
            continue;
        case OP_MUL:
            if (!both_numbers(r + in.b, r + in.c))
                goto binary;
            r[in.a] = sn_ex_number(r[in.b].number * r[in.c].number);
            continue;
        case OP_DIV:
            if (!both_numbers(r + in.b, r + in.c))
                goto binary;
            r[in.a] = sn_ex_number(r[in.b].number / r[in.c].number);
            continue;
        case OP_LESS:
            if (!both_numbers(r + in.b, r + in.c))
                goto binary;
            r[in.a] = sn_ex_bool(r[in.b].number < r[in.c].number);
            continue;
        case OP_BINARY:
        binary:
            run->machine->steps -= 3;
            result = binary(run, in.extra, r + in.b, r + in.c);
            break;
        case OP_UNARY:
            result = sn_ex_unary(run, in.extra, r[in.b]);
            break;
        case OP_LIST:
            result = make_list(run, r + in.b, in.c);
            break;
        case OP_GLOBAL:
            result = sn_ex_global(run, in.b);
            break;
        case OP_READ:
            result = sn_ex_read(run, r[in.b]);
            break;
        case OP_GET:
            run->machine->steps -= 3;
            result = sn_ex_get(run, r[in.b], r[in.c].index, r[in.c].text);
            break;
        case OP_INDEX:
            if (r[in.b].kind == V_LIST && r[in.c].kind == V_NUMBER) {
                double at = r[in.c].number;
                if (at >= 0 && at < r[in.b].list->count && at == (uint32_t)at) {
                    r[in.a] = r[in.b].list->items[(uint32_t)at];
                    continue;
                }
            }
            result = sn_ex_get_index(run, r[in.b], r[in.c]);
            break;
        case OP_SET_INDEX:
            result = r[in.a];
            sn_ex_set_index(run, result, r[in.b], r[in.c]);
            break;
        case OP_PUSH:
            result = push(run, r[in.b], r[in.c]);
            break;
        case OP_CALL:
            run->will_be_caught =
                code->handlers.count && handler_for(run, code, next - 1 - start) >= 0;
            result = sn_ex_invoke(run, r[in.b], r + in.c, in.extra);
            run->will_be_caught = false;
            break;
        case OP_MATH:
            if (r[in.c].kind != V_NUMBER) {
                result = sn_ex_invoke(run, r[in.b], r + in.c, 1);
                break;
            }
            run->machine->steps -= 8;
            r[in.a] = sn_ex_number(sn_ex_entry_at(r[in.b].index)->math(r[in.c].number));
            continue;
        case OP_NEXT:
            if (r[in.b].kind != V_LIST) {
                sn_ex_needs_quickjs(run);
                break;
            }
            if (r[in.b + 1].number < r[in.b].list->count)
                r[in.a] = r[in.b].list->items[(size_t)r[in.b + 1].number++];
            else
                next = start + in.c;
            continue;
        case OP_JUMP:
            if (start + in.c < next && !sn_ex_spend(run, next - start - in.c))
                break;
            next = start + in.c;
            continue;
        case OP_JUMP_IF:
            if ((r[in.b].kind == V_BOOL ? r[in.b].number != 0 : sn_ex_truthy(r[in.b])) == in.extra)
                next = start + in.c;
            continue;
        case OP_UNDEFINED:
            sn_ex_fail_undefined_name(run, r[in.b].text);
            break;
        case OP_END:
            run->error->line = code->lines.items[code->lines.count - 1].line;
            return r[0];
        }
        if (!run->failure) {
            r[in.a] = result;
            continue;
        }
        int target = catch_failure(run, code, next - 1 - start);
        if (target < 0)
            return SN_EX_UNDEFINED;
        next = start + target;
    }
}
