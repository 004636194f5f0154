#include "expr/program.h"

#include <string.h>

void sn_ex_start_folding(sn_ex_run *run, sn_expr_machine *machine, sn_ex_owner *owner,
                         const sn_expr_desc *desc, const sn_host *host, void *context) {
    *machine = (sn_expr_machine){.steps = SN_EX_RUN_STEPS};
    *run = (sn_ex_run){
        .machine = machine, .host = host, .context = context, .owner = owner, .folding = true};
    const sn_host_layer *layer = sn_ex_prop_info(run, desc->prop).layer;
    *owner = (sn_ex_owner){.prop = sn_ex_prop(run, desc->prop, 0),
                           .layer = sn_ex_layer(run, layer, 0),
                           .comp = {.kind = V_ITEM, .handle = sn_ex_layer_info(run, layer).comp},
                           .seed = desc->seed};
}

/* Without `memory` it only measures. */
typedef struct packer {
    char *memory;
    size_t size;
} packer;

static void *put(packer *p, const void *data, size_t size, size_t alignment) {
    p->size = (p->size + alignment - 1) / alignment * alignment + size;
    return p->memory && size ? memcpy(p->memory + p->size - size, data, size) : NULL;
}

static const char *put_text(packer *p, const char *text) {
    return put(p, text, strlen(text) + 1, 1);
}

#define PUT_ARRAY(p, array) put(p, (array).items, (array).count * sizeof *(array).items, 8)

static void pack(packer *p, sn_expr expr, const sn_ex_log *log) {
    const sn_ex_value *constants = expr.code.constants.items;
    p->size = sizeof expr;
    expr.code.constants.items = PUT_ARRAY(p, expr.code.constants);
    expr.code.instructions.items = PUT_ARRAY(p, expr.code.instructions);
    expr.code.handlers.items = PUT_ARRAY(p, expr.code.handlers);
    expr.code.lines.items = PUT_ARRAY(p, expr.code.lines);
    expr.running_size = p->size;
    expr.questions = PUT_ARRAY(p, log->questions);
    expr.question_count = log->questions.count;
    expr.question_names = PUT_ARRAY(p, log->names);
    expr.text = put_text(p, expr.text);
    expr.refusal = put_text(p, expr.refusal);
    for (size_t i = 0; i < expr.code.constants.count; i++) {
        const char *text = constants[i].kind == V_STRING ? put_text(p, constants[i].text) : NULL;
        if (text)
            expr.code.constants.items[i].text = text;
    }
    if (p->memory)
        memcpy(p->memory, &expr, sizeof expr);
}

static sn_expr *compile_tree(const sn_expr_desc *desc, const sn_ex_tree *tree) {
    sn_expr expr = {.host = desc->host,
                    .tier = SN_TIER_QUICKJS,
                    .may_hand_over = desc->tier == SN_TIER_ANY,
                    .last_line = tree->program->last ? tree->program->last->line : 1,
                    .text = desc->text,
                    .text_hash = sn_hash_text(desc->text)};
    sn_ex_log log = {.host = desc->host, .context = desc->context};
    sn_expr_machine machine;
    sn_ex_run run;
    sn_ex_start_folding(&run, &machine, &expr.owner, desc, &sn_ex_logging_host, &log);

    sn_ex_code code = {0};
    sn_expr_error why = {.line = 1};
    if (desc->tier != SN_TIER_QUICKJS && sn_ex_compile(&run, tree, &code, &why)) {
        expr.tier = SN_TIER_NATIVE;
        expr.code = code;
    } else if (desc->tier == SN_TIER_NATIVE || !sn_expr_has_quickjs()) {
        expr.tier = desc->tier == SN_TIER_NATIVE ? SN_TIER_NATIVE : SN_TIER_QUICKJS;
        expr.last_line = why.line;
    }
    expr.refusal = why.message;

    packer p = {0};
    pack(&p, expr, &log);
    p.memory = run.failure || log.failed ? NULL : malloc(p.size);
    if (p.memory)
        pack(&p, expr, &log);
    sn_array_free(&code.instructions);
    sn_array_free(&code.constants);
    sn_array_free(&code.handlers);
    sn_array_free(&code.lines);
    sn_array_free(&log.questions);
    sn_array_free(&log.names);
    sn_arena_free(&machine.scratch);
    return (sn_expr *)p.memory;
}

sn_expr *sn_expr_compile(const sn_expr_desc *desc, sn_expr_error *error) {
    sn_ex_tree tree;
    sn_expr *expr = NULL;
    error->starved = error->out_of_memory = false;
    if (sn_ex_parse(&tree, desc->text, error) && !(expr = compile_tree(desc, &tree)))
        *error = (sn_expr_error){.line = 1, .message = "out of memory", .out_of_memory = true};
    sn_arena_free(&tree.arena);
    return expr;
}

void sn_expr_free(sn_expr *expr) {
    free(expr);
}

sn_expr_tier sn_expr_tier_of(const sn_expr *expr) {
    return expr->tier;
}

size_t sn_expr_running_size(const sn_expr *expr) {
    return expr->running_size;
}

bool sn_expr_still_bound(const sn_expr *expr, void *context) {
    return sn_ex_same_answers(expr->host, context, expr->questions, expr->question_count,
                              expr->question_names);
}
