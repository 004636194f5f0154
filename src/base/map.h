/* A hash table from 64-bit keys to pointers. A zeroed one is empty. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct sn_map_entry {
    uint64_t key;
    void *value; /* NULL in an unused entry. */
} sn_map_entry;

typedef struct sn_map {
    sn_map_entry *entries;
    size_t count, capacity;
} sn_map;

/* Where the search for a key begins, in a map that is not empty. */
const sn_map_entry *sn_map_home(const sn_map *map, uint64_t key);
void *sn_map_get(const sn_map *map, uint64_t key);
/* `value` is not NULL. False when memory runs out, which replacing a value never does. */
bool sn_map_set(sn_map *map, uint64_t key, void *value);
void sn_map_remove(sn_map *map, uint64_t key);
void sn_map_clear(sn_map *map);
void sn_map_free(sn_map *map);
