/* Rigs a comp of layered artwork as a character: what the auto_*.c files share. */
#pragma once

#include "eval/render.h"
#include "rig/character.h"

typedef struct sn_auto_rig {
    sn_eval *eval;
    sn_item *comp;
    sn_arena *arena;
    sn_error *err;

    sn_anatomy_input input;
    sn_layer **layers; /* One for each of the input's. */
    sn_anatomy *anatomy;
    json_t *warnings;

    sn_layer *root, *controls, *hips;
    sn_character character;
} sn_auto_rig;

/* Fill in the first four, and the input's overrides. Whether or not it succeeds, end with
 * sn_auto_rig_free. */
bool sn_auto_rig_run(sn_auto_rig *rig);
void sn_auto_rig_free(sn_auto_rig *rig);

/* The result of rig_auto, or NULL when memory runs out. */
json_t *sn_auto_rig_report(const sn_auto_rig *rig);

/* ---- The steps ---- */

/* Brings the layers of the artwork's groups into the comp, and lists them as the input. */
bool sn_auto_gather(sn_auto_rig *rig);
bool sn_auto_fill_joint(sn_auto_rig *rig, int child);
bool sn_auto_build_limbs(sn_auto_rig *rig);
bool sn_auto_apply_recipes(sn_auto_rig *rig);

bool sn_auto_warn(sn_auto_rig *rig, const char *format, ...) SN_PRINTF(2, 3);
/* A null with its anchor on a point of the comp, and a name that no other layer has. */
sn_layer *sn_auto_add_null(sn_auto_rig *rig, const char *name, sn_vec2 at, sn_layer *parent);
/* A point of the comp in a layer's space, at rest. */
sn_vec2 sn_auto_into_layer(sn_auto_rig *rig, const sn_layer *layer, sn_vec2 point);
