/* Reading a layer follows some twenty pointers, and between frames the pixels push what they lead
 * to out of the cache. Asking for them a few layers ahead lets those waits overlap. */
#pragma once

#include "eval/eval.h"

/* For a loop up a comp's layers that has reached `layer`. Each readies what the loop will read:
 * the first the switches and Draw Order, the second all that places and draws a layer. */
void sn_prefetch_for_order(const sn_layer *layer);
void sn_prefetch_for_drawing(const sn_eval *eval, const sn_layer *layer, double time);

/* While the trail is recording: what evaluation reads of each. */
void sn_note_switches(sn_eval *eval, const sn_layer *layer);
void sn_note_layer(sn_eval *eval, const sn_layer *layer);
void sn_note_prop(sn_eval *eval, const sn_prop *prop);
