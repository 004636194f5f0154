#include "base/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_BLOCK = 4096, LARGEST_BLOCK = 1 << 20 };

/* A kept block that is too small is replaced, so that the chain does not grow with every reset. */
bool sn_arena_advance(sn_arena *arena, size_t bytes) {
    sn_arena_block **link = arena->current ? &arena->current->next : &arena->first;
    if (!*link || (*link)->size < bytes) {
        size_t size = arena->current ? arena->current->size * 2 : FIRST_BLOCK;
        size = size > LARGEST_BLOCK ? LARGEST_BLOCK : size;
        size = size < bytes ? bytes : size;
        sn_arena_block *block = malloc(sizeof *block + size);
        if (!block)
            return false;
        block->next = *link ? (*link)->next : NULL;
        block->size = size;
        free(*link);
        *link = block;
    }
    arena->used = 0;
    arena->current = *link;
    return true;
}

void *sn_arena_zeroed(sn_arena *arena, size_t count, size_t size) {
    void *memory = sn_arena_alloc(arena, count, size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

char *sn_arena_string(sn_arena *arena, const char *text) {
    return sn_arena_copy(arena, text, strlen(text) + 1);
}

char *sn_arena_format(sn_arena *arena, const char *format, ...) {
    va_list values;
    va_start(values, format);
    int size = vsnprintf(NULL, 0, format, values);
    va_end(values);
    char *text = size < 0 ? NULL : sn_arena_alloc(arena, (size_t)size + 1, 1);
    if (text) {
        va_start(values, format);
        vsnprintf(text, (size_t)size + 1, format, values);
        va_end(values);
    }
    return text;
}

void sn_arena_reset(sn_arena *arena) {
    sn_arena_rewind(arena, (sn_arena_mark){0});
}

void sn_arena_free(sn_arena *arena) {
    for (sn_arena_block *block = arena->first, *next; block; block = next) {
        next = block->next;
        free(block);
    }
    *arena = (sn_arena){0};
}
