/* A compiled expression: one block of memory, which its arrays and text point into. */
#pragma once

#include "expr/code.h"
#include "expr/questions.h"

struct sn_expr {
    const sn_host *host;
    sn_ex_owner owner;
    sn_expr_tier tier;
    bool may_hand_over; /* From the native tier to QuickJS, in the middle of a run. */
    int last_line;      /* Of the last statement, or of what the native tier does not take. */
    sn_ex_code code;
    size_t running_size;
    const char *text, *refusal; /* What the native tier does not take. */
    uint64_t text_hash;
    const sn_ex_question *questions;
    size_t question_count;
    const char *question_names;
};

/* Starts a run that works out constants for `desc->prop`, asking `host`. It uses the machine's
 * scratch memory, which the caller frees. */
void sn_ex_start_folding(sn_ex_run *run, sn_expr_machine *machine, sn_ex_owner *owner,
                         const sn_expr_desc *desc, const sn_host *host, void *context);
