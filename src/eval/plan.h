/* The scene made ready to evaluate: flat tables, by slot, of expressions compiled with their names
 * resolved and of artwork as textures. An edit makes stale only the entries that it touched.
 *
 * The thread that edits the scene compiles entries as it needs them. After sn_plan_prepare the plan
 * is read-only until the next edit, and any number of threads may evaluate it. */
#pragma once

#include "eval/trail.h"
#include "expr/expr.h"
#include "raster/draw.h"
#include "scene/model.h"

typedef struct sn_plan sn_plan;

typedef struct sn_program {
    sn_expr *expr; /* NULL if it does not compile. */
    sn_expr_error error;
} sn_program;

sn_plan *sn_plan_create(sn_scene *scene, sn_error *err);
void sn_plan_free(sn_plan *plan);
sn_scene *sn_plan_scene(const sn_plan *plan);

/* Frees the textures of artwork that nothing else holds any more, not even the undo history. */
void sn_plan_trim(sn_plan *plan);

bool sn_plan_prepare(sn_plan *plan, sn_error *err);

/* Of a property that has an expression. NULL if memory runs out. */
const sn_program *sn_plan_program(sn_plan *plan, const sn_prop *prop);
/* Notes what running it reads. */
void sn_plan_note_program(const sn_plan *plan, const sn_prop *prop, sn_trail *trail);

/* Of an item's `art`, which must have pixels. NULL if memory runs out. */
const sn_texture *sn_plan_texture(sn_plan *plan, const sn_item *item);
/* The same for a frame of a sequence, or else for a pass of a styled layer. */
const sn_texture *sn_plan_extra_texture(sn_plan *plan, const sn_item *item, size_t index);

/* How the expression language is to compile or rewrite `text` for this property. */
sn_expr_desc sn_plan_expr_desc(sn_plan *plan, const sn_prop *prop, const char *text);
