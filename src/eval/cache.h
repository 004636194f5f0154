/* An evaluator's results, by an address and a time. A zeroed one is ready once it is cleared. */
#pragma once

#include "base/hash.h"

#include <stdbool.h>

typedef struct sn_cache_entry {
    const void *key;
    double time;
    void *result;
    uint64_t generation; /* In use if that is the cache's. */
} sn_cache_entry;

typedef struct sn_cache {
    sn_cache_entry *entries;
    size_t count, capacity;
    uint64_t generation;
} sn_cache;

static inline void sn_cache_clear(sn_cache *cache) {
    cache->generation++;
    cache->count = 0;
}

void sn_cache_free(sn_cache *cache);

/* The first place tried is the same at every time, so that it can be fetched ahead. */
static inline sn_cache_entry *sn_cache_home(const sn_cache *cache, const void *key) {
    return &cache->entries[((uintptr_t)key * 0x9e3779b97f4a7c15U >> 32) & (cache->capacity - 1)];
}

static inline bool sn_cache_ends_search(const sn_cache *cache, const sn_cache_entry *entry,
                                        const void *key, double time) {
    return entry->generation != cache->generation || (entry->key == key && entry->time == time);
}

sn_cache_entry *sn_cache_search(const sn_cache *cache, const void *key, double time);

/* The entry that holds it, or else the unused one that would. The cache must have a capacity. */
static inline sn_cache_entry *sn_cache_place(const sn_cache *cache, const void *key, double time) {
    sn_cache_entry *home = sn_cache_home(cache, key);
    return sn_cache_ends_search(cache, home, key, time) ? home : sn_cache_search(cache, key, time);
}

static inline void *sn_cache_get(const sn_cache *cache, const void *key, double time) {
    const sn_cache_entry *entry = cache->count ? sn_cache_place(cache, key, time) : NULL;
    return entry && entry->generation == cache->generation ? entry->result : NULL;
}

bool sn_cache_grow(sn_cache *cache);

/* NULL if memory runs out. */
static inline const sn_cache_entry *sn_cache_set(sn_cache *cache, const void *key, double time,
                                                 void *result) {
    if (cache->count * 4 >= cache->capacity && !sn_cache_grow(cache))
        return NULL;
    sn_cache_entry *entry = sn_cache_place(cache, key, time);
    *entry = (sn_cache_entry){key, time, result, cache->generation};
    cache->count++;
    return entry;
}
