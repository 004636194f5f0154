#include "base/map.h"

#include "base/hash.h"

#include <stdlib.h>
#include <string.h>

static size_t home(const sn_map *map, uint64_t key) {
    return (size_t)sn_hash_mix(key) & (map->capacity - 1);
}

const sn_map_entry *sn_map_home(const sn_map *map, uint64_t key) {
    return &map->entries[home(map, key)];
}

/* The key's entry, or the unused one where it belongs. */
static sn_map_entry *probe(const sn_map *map, uint64_t key) {
    size_t i = home(map, key);
    while (map->entries[i].value && map->entries[i].key != key)
        i = (i + 1) & (map->capacity - 1);
    return &map->entries[i];
}

void *sn_map_get(const sn_map *map, uint64_t key) {
    return map->capacity ? probe(map, key)->value : NULL;
}

static bool grow(sn_map *map) {
    sn_map grown = {.count = map->count, .capacity = map->capacity ? map->capacity * 2 : 16};
    if (!(grown.entries = calloc(grown.capacity, sizeof *grown.entries)))
        return false;
    for (size_t i = 0; i < map->capacity; i++)
        if (map->entries[i].value)
            *probe(&grown, map->entries[i].key) = map->entries[i];
    free(map->entries);
    *map = grown;
    return true;
}

bool sn_map_set(sn_map *map, uint64_t key, void *value) {
    if (!sn_map_get(map, key)) {
        if (map->count * 2 >= map->capacity && !grow(map))
            return false;
        map->count++;
    }
    *probe(map, key) = (sn_map_entry){key, value};
    return true;
}

void sn_map_remove(sn_map *map, uint64_t key) {
    if (!sn_map_get(map, key))
        return;
    size_t mask = map->capacity - 1, hole = (size_t)(probe(map, key) - map->entries);
    /* Later entries of the run move back, so that probing still reaches them. */
    for (size_t i = (hole + 1) & mask; map->entries[i].value; i = (i + 1) & mask)
        if (((i - home(map, map->entries[i].key)) & mask) >= ((i - hole) & mask)) {
            map->entries[hole] = map->entries[i];
            hole = i;
        }
    map->entries[hole].value = NULL;
    map->count--;
}

void sn_map_clear(sn_map *map) {
    if (map->count)
        memset(map->entries, 0, map->capacity * sizeof *map->entries);
    map->count = 0;
}

void sn_map_free(sn_map *map) {
    free(map->entries);
    *map = (sn_map){0};
}
