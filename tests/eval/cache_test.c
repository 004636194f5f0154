#include "eval/cache.h"

#include "support/test.h"

enum { KEYS = 300, TIMES = 40 };

TEST(the_cache_gives_back_just_what_was_stored_since_it_was_cleared) {
    static char keys[KEYS], results[KEYS][TIMES];
    sn_cache cache = {0};
    sn_random random = {1};
    for (int round = 0; round < 6; round++) {
        bool stored[KEYS][TIMES] = {0};
        sn_cache_clear(&cache);
        /* From many times of one key to few of each. */
        const size_t keys_used = 1 + (size_t)round * (KEYS - 1) / 5;
        for (int i = 0; i < 5000; i++) {
            const size_t key = sn_random_below(&random, keys_used);
            const size_t time = sn_random_below(&random, TIMES);
            char *result = &results[key][time];
            CHECK(sn_cache_get(&cache, &keys[key], time / 30.0) ==
                  (stored[key][time] ? result : NULL));
            if (!stored[key][time] && i % 2)
                stored[key][time] = sn_cache_set(&cache, &keys[key], time / 30.0, result) != NULL;
        }
        if (round == 3)
            sn_cache_free(&cache);
    }
    sn_cache_free(&cache);
}
