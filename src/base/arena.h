/* Memory that is freed all at once. A zeroed arena is ready. */
#pragma once

#include <stdalign.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum { SN_ARENA_ALIGNMENT = 16 };

typedef struct sn_arena_block {
    struct sn_arena_block *next;
    size_t size;
    alignas(SN_ARENA_ALIGNMENT) unsigned char data[];
} sn_arena_block;

typedef struct sn_arena {
    sn_arena_block *first, *current;
    size_t used; /* Of the current block. */
} sn_arena;

typedef struct sn_arena_mark {
    sn_arena_block *block;
    size_t used;
} sn_arena_mark;

/* Moves on to a block with room for `bytes`. */
bool sn_arena_advance(sn_arena *arena, size_t bytes);

/* Room for count * size bytes. NULL if that overflows or memory runs out. */
static inline void *sn_arena_alloc(sn_arena *arena, size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 4)
        return NULL;
    bytes = (bytes + SN_ARENA_ALIGNMENT - 1) & ~(size_t)(SN_ARENA_ALIGNMENT - 1);
    if ((!arena->current || arena->current->size - arena->used < bytes) &&
        !sn_arena_advance(arena, bytes))
        return NULL;
    void *memory = arena->current->data + arena->used;
    arena->used += bytes;
    return memory;
}

static inline void *sn_arena_copy(sn_arena *arena, const void *data, size_t size) {
    void *memory = sn_arena_alloc(arena, 1, size);
    return memory && size ? memcpy(memory, data, size) : memory;
}

void *sn_arena_zeroed(sn_arena *arena, size_t count, size_t size);
char *sn_arena_string(sn_arena *arena, const char *text);
char *sn_arena_format(sn_arena *arena, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#define sn_arena_new(arena, type, count) ((type *)sn_arena_zeroed(arena, count, sizeof(type)))

/* Rewinding and resetting keep the blocks, so steady use allocates nothing. */
static inline sn_arena_mark sn_arena_save(const sn_arena *arena) {
    return (sn_arena_mark){arena->current, arena->used};
}
static inline void sn_arena_rewind(sn_arena *arena, sn_arena_mark mark) {
    arena->current = mark.block;
    arena->used = mark.used;
}
void sn_arena_reset(sn_arena *arena);
void sn_arena_free(sn_arena *arena);
