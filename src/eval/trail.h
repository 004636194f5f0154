/* The memory that a large frame read, in order. Evaluation mostly waits on pointers to follow, and
 * one frame reads nearly what the last did, so the next asks for it ahead and the waits overlap.
 * It is only a hint: an address that has gone stale is never read. A zeroed trail is ready. */
#pragma once

#include "base/array.h"

#include <stdint.h>

typedef struct sn_trail_stop {
    const void *place;
    size_t line; /* The first that was noted after it. */
} sn_trail_stop;

typedef struct sn_trail {
    bool recording;
    SN_ARRAY(const char *) lines; /* A byte of each. */
    SN_ARRAY(sn_trail_stop) stops;
    uintptr_t *recent;     /* Lines noted lately, by their hash. */
    size_t stop, fetched;  /* How far this frame has come. */
    size_t passed, strays; /* Its stops, and those of them that were not on the trail. */
    unsigned age, wait;    /* Frames since it was recorded, and until it may be again. */
} sn_trail;

/* Between frames. */
void sn_trail_restart(sn_trail *trail);
void sn_trail_free(sn_trail *trail);

/* The frame has reached `place`, such as a layer or an expression. */
void sn_trail_pass(sn_trail *trail, const void *place);
/* While it is recording: the frame reads these bytes. */
void sn_trail_note(sn_trail *trail, const void *start, size_t size);
