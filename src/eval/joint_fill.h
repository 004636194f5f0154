/* The Joint Fill effect: a footage layer's surface, continued over a disc from its own colours. */
#pragma once

#include "eval/eval.h"

/* The picture with the layer's fills that are on, or `drawn` itself if there are none. */
sn_layer_picture sn_fill_joints(sn_eval *eval, const sn_layer *layer, sn_layer_picture drawn,
                                double time);

/* Adds all that the layer's fills are painted from, but its own picture. Unchanged if it has none.
 */
uint64_t sn_stamp_joint_fills(sn_eval *eval, const sn_layer *layer, double time, uint64_t stamp);
