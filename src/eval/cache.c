#include "eval/cache.h"

#include <stdlib.h>
#include <string.h>

/* It starts beside the key's home, which is in the same line or the next, and then leaps by the
 * time, so that many times of one key do not queue up. */
sn_cache_entry *sn_cache_search(const sn_cache *cache, const void *key, double time) {
    size_t mask = cache->capacity - 1, i = (size_t)(sn_cache_home(cache, key) - cache->entries) ^ 1;
    if (sn_cache_ends_search(cache, &cache->entries[i], key, time))
        return &cache->entries[i];
    uint64_t bits;
    memcpy(&bits, &time, sizeof bits);
    i = sn_hash_mix((uintptr_t)key ^ bits) & mask;
    while (!sn_cache_ends_search(cache, &cache->entries[i], key, time))
        i = (i + 1) & mask;
    return &cache->entries[i];
}

bool sn_cache_grow(sn_cache *cache) {
    sn_cache grown = *cache;
    grown.capacity = cache->capacity ? cache->capacity * 2 : 256;
    if (!(grown.entries = calloc(grown.capacity, sizeof *grown.entries)))
        return false;
    for (size_t i = 0; i < cache->capacity; i++) {
        const sn_cache_entry *old = &cache->entries[i];
        if (old->generation == cache->generation)
            *sn_cache_place(&grown, old->key, old->time) = *old;
    }
    free(cache->entries);
    *cache = grown;
    return true;
}

void sn_cache_free(sn_cache *cache) {
    free(cache->entries);
    *cache = (sn_cache){.generation = cache->generation};
}
