#include "eval/trail.h"

#include "base/hash.h"

#include <string.h>

enum {
    LINE_BYTES = 64,
    LINES_AHEAD = 512,
    LINES_AT_ONCE = 32, /* More would wait for room among the requests in flight. */
    MOST_LINES = 1 << 20,
    RECENT_LINES = 2048,
    FEWEST_STOPS = 384, /* A smaller frame stays in the cache by itself. */
    STOPS_SEARCHED = 32,
    SHORTEST_WAIT = 2,
    LONGEST_WAIT = 128,
};

/* Recording slows a frame, so frames that are never alike get it ever more rarely. */
void sn_trail_restart(sn_trail *trail) {
    if (!trail->passed)
        return;
    const bool lost = !trail->recording && trail->strays > trail->passed / 8;
    trail->age = trail->recording ? 0 : trail->age + 1;
    if (!trail->recording && !lost)
        trail->wait = 0;
    trail->recording = lost && trail->passed >= FEWEST_STOPS && trail->age >= trail->wait;
    if (trail->recording && !trail->recent)
        trail->recording = (trail->recent = malloc(RECENT_LINES * sizeof *trail->recent)) != NULL;
    if (trail->recording) {
        memset(trail->recent, 0, RECENT_LINES * sizeof *trail->recent);
        trail->lines.count = trail->stops.count = 0;
        trail->wait = trail->wait < LONGEST_WAIT ? 2 * trail->wait + SHORTEST_WAIT : trail->wait;
    }
    trail->stop = trail->fetched = trail->passed = trail->strays = 0;
}

void sn_trail_free(sn_trail *trail) {
    sn_array_free(&trail->lines);
    sn_array_free(&trail->stops);
    free(trail->recent);
    *trail = (sn_trail){0};
}

/* Those from `from` up to `needed` are about to be read. */
static void fetch(sn_trail *trail, size_t from, size_t needed) {
    size_t line = from > trail->fetched ? from : trail->fetched, to = line + LINES_AT_ONCE;
    to = to < needed ? needed : to > needed + LINES_AHEAD ? needed + LINES_AHEAD : to;
    for (to = to < trail->lines.count ? to : trail->lines.count; line < to; line++)
        __builtin_prefetch(trail->lines.items[line], 0, 2);
    trail->fetched = line;
}

void sn_trail_pass(sn_trail *trail, const void *place) {
    trail->passed++;
    if (trail->recording) {
        if (trail->stops.count < MOST_LINES)
            (void)sn_array_push(&trail->stops, (sn_trail_stop){place, trail->lines.count});
        return;
    }
    const sn_trail_stop *stops = trail->stops.items;
    for (size_t i = trail->stop; i < trail->stops.count && i < trail->stop + STOPS_SEARCHED; i++)
        if (stops[i].place == place) {
            trail->stop = i + 1;
            const size_t next = i + 1 < trail->stops.count ? stops[i + 1].line : trail->lines.count;
            fetch(trail, stops[i].line, next);
            return;
        }
    trail->strays++;
}

void sn_trail_note(sn_trail *trail, const void *start, size_t size) {
    for (size_t offset = 0; offset < size;) {
        const char *byte = (const char *)start + offset;
        const uintptr_t line = (uintptr_t)byte / LINE_BYTES;
        uintptr_t *recent = &trail->recent[sn_hash_mix(line) % RECENT_LINES];
        if (*recent != line && trail->lines.count < MOST_LINES)
            (void)sn_array_push(&trail->lines, byte);
        *recent = line;
        offset += LINE_BYTES - (uintptr_t)byte % LINE_BYTES;
    }
}
