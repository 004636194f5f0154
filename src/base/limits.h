/* What sinew refuses. docs/limits.md lists them for users. */
#pragma once

#include <stdint.h>

enum {
    SN_MAX_SIDE = 30000, /* Pixels, of a comp or an image. */
    SN_MAX_LAYERS = 200000,
    SN_MAX_LAYERS_IN_A_FRAME = 500000, /* Counting each use of a precomp and each blur sample. */
    SN_MAX_NESTING = 128,              /* Of precomps, groups or JSON. */
    SN_MAX_EXPRESSION_BYTES = 256 * 1024,
    SN_MAX_REQUEST_BYTES = 64 * 1024 * 1024,
};

/* Bytes of decoded artwork: 4 GiB, or SINEW_MAX_ARTWORK_MB from the environment. */
uint64_t sn_max_artwork_bytes(void);
