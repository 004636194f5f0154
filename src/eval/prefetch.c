#include "eval/prefetch.h"

#include "eval/evaluator.h"
#include "scene/keys.h"
#include "scene/layer.h"
#include "scene/prop.h"

enum { CACHE_LINE = 64, FEW_LAYERS = 64, KEY_PROBES = 8 };

static const sn_transform_part PARTS[] = {SN_ANCHOR, SN_POSITION, SN_SCALE, SN_ROTATION,
                                          SN_OPACITY};

/* Not inlined, a function that only prefetches counts as doing nothing, and is dropped. */
#define FETCHER static inline __attribute__((always_inline)) void

FETCHER fetch(const void *start, size_t size) {
    for (size_t offset = 0; offset < size; offset += CACHE_LINE)
        __builtin_prefetch((const char *)start + offset);
    __builtin_prefetch((const char *)start + size - 1);
}

FETCHER fetch_value(const sn_prop *prop) {
    if (prop)
        fetch(prop, offsetof(sn_prop, slot));
}

FETCHER fetch_group(const sn_prop *group) {
    if (group)
        __builtin_prefetch(&group->children);
}

static const sn_layer *ahead(const sn_layer *layer, size_t distance) {
    const sn_layers *layers = &layer->comp->layers;
    size_t place = layer->place + distance;
    return layers->items[place < layers->count ? place : layers->count - 1];
}

void sn_prefetch_for_order(const sn_layer *layer) {
    if (layer->comp->layers.count < FEW_LAYERS)
        return;
    fetch(ahead(layer, 24), offsetof(sn_layer, revision));
    fetch_value(ahead(layer, 12)->draw_order);
}

/* Where a binary search looks first. */
FETCHER fetch_key_times(const sn_keys *keys) {
    for (size_t i = 1; keys->count && i < KEY_PROBES; i++)
        __builtin_prefetch(&keys->items[keys->count * i / KEY_PROBES]);
}

FETCHER fetch_keys_around(const sn_prop *prop, double time) {
    bool on_key;
    size_t before = sn_keys_before(prop, sn_layer_time(prop->layer, time), &on_key);
    if (before > 0 && before < prop->keys.count)
        fetch(&prop->keys.items[before - 1], 2 * sizeof(sn_key));
}

/* Each step reads only what the step before it fetched for that layer. The last is still well
 * ahead, as a parent further up the stack is read with its child. */
void sn_prefetch_for_drawing(const sn_eval *eval, const sn_layer *layer, double time) {
    if (layer->comp->layers.count < FEW_LAYERS)
        return;
    fetch(ahead(layer, 28), offsetof(sn_layer, revision));
    __builtin_prefetch(&ahead(layer, 28)->data);
    const sn_layer *next = ahead(layer, 25);
    fetch_group(next->transform);
    fetch_group(next->effects);
    fetch_group(next->masks);
    next = ahead(layer, 22);
    fetch(next->transform->children.items, next->transform->children.count * sizeof(sn_prop *));
    const sn_layer *values = ahead(layer, 20), *times = ahead(layer, 18), *keys = ahead(layer, 16);
    if (eval->cache.entries)
        __builtin_prefetch(sn_cache_home(&eval->cache, values));
    for (size_t i = 0; i < SN_COUNT(PARTS); i++) {
        fetch_value(sn_layer_transform(values, PARTS[i]));
        fetch_key_times(&sn_layer_transform(times, PARTS[i])->keys);
        if (sn_layer_transform(keys, PARTS[i])->keys.count)
            fetch_keys_around(sn_layer_transform(keys, PARTS[i]), time);
    }
}

#define NOTE(eval, field) sn_trail_note(&(eval)->trail, &(field), sizeof(field))

static void note_children(sn_eval *eval, const sn_prop *group) {
    if (!group)
        return;
    NOTE(eval, group->children);
    sn_trail_note(&eval->trail, group->children.items, group->children.count * sizeof(sn_prop *));
}

static void note_result(sn_eval *eval, const void *key) {
    if (eval->cache.entries)
        NOTE(eval, *sn_cache_home(&eval->cache, key));
}

void sn_note_switches(sn_eval *eval, const sn_layer *layer) {
    NOTE(eval, layer->comp->layers.items[layer->place]);
    sn_trail_note(&eval->trail, layer, offsetof(sn_layer, revision));
}

void sn_note_layer(sn_eval *eval, const sn_layer *layer) {
    sn_trail_note(&eval->trail, layer, sizeof *layer);
    note_result(eval, layer);
    note_children(eval, layer->transform);
    note_children(eval, layer->masks);
    note_children(eval, layer->effects);
    for (size_t i = 0; i < layer->effects->children.count; i++) {
        const sn_prop *effect = layer->effects->children.items[i];
        NOTE(eval, effect->def);
        NOTE(eval, effect->enabled);
        if (effect->children.count > 1)
            note_children(eval, effect);
    }
    if (layer->source)
        sn_trail_note(&eval->trail, layer->source, offsetof(sn_item, markers));
}

static void note_keys(sn_eval *eval, const sn_prop *prop) {
    const sn_keys *keys = &prop->keys;
    if (keys->count > KEY_PROBES) {
        for (size_t i = 0; i < KEY_PROBES; i++)
            NOTE(eval, keys->items[keys->count * i / KEY_PROBES].time);
        return;
    }
    sn_trail_note(&eval->trail, keys->items, keys->count * sizeof(sn_key));
}

void sn_note_prop(sn_eval *eval, const sn_prop *prop) {
    sn_trail_note(&eval->trail, prop, offsetof(sn_prop, value.path));
    note_keys(eval, prop);
    if (!sn_prop_is_driven(prop))
        return;
    sn_trail_note(&eval->trail, prop, offsetof(sn_prop, name));
    note_result(eval, prop);
    sn_plan_note_program(eval->plan, prop, &eval->trail);
}
