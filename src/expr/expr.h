/* After Effects expressions: compile one for a property, then run it at any time. */
#pragma once

#include "expr/host.h"

/* Read-only once compiled, so threads can share it. */
typedef struct sn_expr sn_expr;

/* Registers, scratch memory and the JavaScript engine: one per thread. Runs may nest. */
typedef struct sn_expr_machine sn_expr_machine;

typedef enum sn_expr_tier { SN_TIER_ANY, SN_TIER_NATIVE, SN_TIER_QUICKJS } sn_expr_tier;

typedef struct sn_expr_error {
    int line; /* From 1. */
    char message[256];
    bool starved; /* The runs around it used up the steps or the stack: do not keep this outcome. */
    bool out_of_memory; /* The machine's lack, not the expression's fault. */
} sn_expr_error;

typedef struct sn_expr_desc {
    const char *text;
    const sn_host *host;
    void *context;
    const sn_host_prop *prop; /* thisProperty. */
    uint64_t seed;            /* Tells this property's random numbers from others'. */
    sn_expr_tier tier;        /* Tests and benchmarks force one. */
} sn_expr_desc;

/* NULL on a syntax error or when memory runs out. A name that is missing is no error until the
 * line that uses it runs. */
sn_expr *sn_expr_compile(const sn_expr_desc *desc, sn_expr_error *error);
void sn_expr_free(sn_expr *expr);
sn_expr_tier sn_expr_tier_of(const sn_expr *expr);
/* How many bytes a run reads, from the expression's address on. */
size_t sn_expr_running_size(const sn_expr *expr);
bool sn_expr_has_quickjs(void);

/* After an edit: asks the host again, in the same order, everything that the compiler asked. It
 * stops at the first answer that differs, so it never passes a handle that is gone. */
bool sn_expr_still_bound(const sn_expr *expr, void *context);

sn_expr_machine *sn_expr_machine_create(void);
/* Between runs: gives back the memory that it keeps for them. */
void sn_expr_machine_trim(sn_expr_machine *machine);
void sn_expr_machine_free(sn_expr_machine *machine);

/* `value` comes in as the value before the expression and leaves as the result, fitted to the
 * property's type and size. A path in it lives in `arena`. On failure `value` is untouched.
 * Nested runs draw on the steps of the outermost one. */
bool sn_expr_run(sn_expr_machine *machine, const sn_expr *expr, void *context, double time,
                 sn_host_value *value, sn_arena *arena, sn_expr_error *error);

/* Charges the run in progress, if any, for work of the host's that grows with the scene. A step is
 * a few nanoseconds. */
void sn_expr_spend(sn_expr_machine *machine, int steps);

/* What a string literal in an expression names. */
typedef enum sn_expr_name_kind {
    SN_NAME_COMP,
    SN_NAME_FOOTAGE,
    SN_NAME_LAYER,
    SN_NAME_PROP, /* An effect, a mask or a shape item. */
} sn_expr_name_kind;

/* The text with every literal that names `target` (a handle of that kind, still called by its old
 * name) changed to `new_name`, and all else as it was. A namesake in another comp or on another
 * layer is left alone. `*renamed` is NULL if nothing changed, else a string to free(). */
bool sn_expr_rename(const sn_expr_desc *desc, sn_expr_name_kind kind, const void *target,
                    const char *new_name, char **renamed, sn_error *err);
