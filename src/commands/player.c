/* A player's life, and its handles. */
#include "commands/player.h"

#include "base/hash.h"
#include "base/text.h"
#include "commands/address.h"
#include "commands/project.h"
#include "scene/clips.h"
#include "scene/copy.h"
#include "scene/layer.h"
#include "scene/prop.h"
#include "scene/scene.h"

#include <string.h>
#include <time.h>

enum { MAX_THREADS = 1024 };

static void release(sn_playable *shared) {
    if (!shared || atomic_fetch_sub(&shared->references, 1) > 1)
        return;
    sn_plan_free(shared->plan);
    sn_scene_free(shared->scene);
    free(shared);
}

/* The address tells it from the living, and the clock from those that had the address before. */
static uint64_t new_serial(const sn_playable *shared) {
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return sn_hash_add(sn_hash_add((uintptr_t)shared, (uint64_t)now.tv_sec), (uint64_t)now.tv_nsec);
}

static sn_playable *share(const sn_item *comp, sn_error *err) {
    sn_playable *shared = sn_allocated(calloc(1, sizeof *shared), err);
    if (!shared)
        return NULL;
    atomic_init(&shared->references, 1);
    shared->serial = new_serial(shared);
    shared->scene = sn_scene_snapshot(comp->scene, err);
    shared->plan = shared->scene ? sn_plan_create(shared->scene, err) : NULL;
    if (!shared->plan || !sn_plan_prepare(shared->plan, err)) {
        release(shared);
        return NULL;
    }
    shared->comp = sn_item_with_id(shared->scene, comp->id);
    return shared;
}

/* Takes a reference to `shared` over, even if it fails. */
static sinew_player *start(sn_playable *shared, int threads, sn_error *err) {
    sinew_player *player = sn_allocated(calloc(1, sizeof *player), err);
    if (!player) {
        release(shared);
        return NULL;
    }
    player->shared = shared;
    if (sn_renderer_init(&player->renderer, shared->plan, err) &&
        (threads <= 1 || (player->pool = sn_pool_create(threads, err))))
        return player;
    sinew_player_free(player);
    return NULL;
}

static sn_target target_for(const sinew_player *player, size_t within, const sn_layer *layer,
                            const sn_prop *prop) {
    uint64_t serial =
        within == SN_NO_TARGET ? player->shared->serial : player->targets.items[within].serial;
    serial = sn_hash_add(sn_hash_add(serial, layer->id), prop ? (uint64_t)prop->slot + 1 : 0);
    return (sn_target){serial | 1, layer, prop, within};
}

static sinew_player *out_of_memory(sinew_player *player, sn_error *err) {
    sinew_player_free(player);
    return sn_allocated(NULL, err);
}

sinew_player *sinew_player_create(sinew_project *project, const sinew_player_desc *desc,
                                  sinew_error *error) {
    sinew_player_desc wanted;
    sn_copy_sized(&wanted, sizeof wanted, desc);
    if ((desc && !desc->size) || wanted.threads < 0 || wanted.threads > MAX_THREADS) {
        sn_error_set(error, SINEW_ERR_ARGUMENT,
                     "a sinew_player_desc needs its `size` set, and `threads` from 0 to %d",
                     MAX_THREADS);
        return NULL;
    }
    sn_error own, *err = error ? error : &own;
    const sn_item *comp = sn_project_comp(project, wanted.comp, err);
    sn_playable *shared = comp ? share(comp, err) : NULL;
    sinew_player *player = shared ? start(shared, wanted.threads, err) : NULL;
    for (size_t i = player ? comp->layers.count : 0; i-- > 0;)
        if (!sn_array_push(&player->targets,
                           target_for(player, SN_NO_TARGET, shared->comp->layers.items[i], NULL)))
            return out_of_memory(player, err);
    return player;
}

sinew_player *sinew_player_clone(const sinew_player *player, sinew_error *error) {
    atomic_fetch_add(&player->shared->references, 1);
    sinew_player *clone =
        start(player->shared, player->pool ? sn_pool_size(player->pool) : 1, error);
    if (!clone)
        return NULL;
    if (!sn_array_reserve(&clone->targets, player->targets.count) ||
        !sn_array_reserve(&clone->overrides, player->overrides.capacity))
        return out_of_memory(clone, error);
    for (size_t i = 0; i < player->targets.count; i++)
        clone->targets.items[clone->targets.count++] = player->targets.items[i];
    for (size_t i = 0; i < player->overrides.count; i++)
        clone->overrides.items[clone->overrides.count++] = player->overrides.items[i];
    clone->overrides_changed = true;
    clone->time = player->time;
    return clone;
}

void sinew_player_free(sinew_player *player) {
    if (!player)
        return;
    sn_renderer_free(&player->renderer);
    sn_pool_free(player->pool);
    sn_array_free(&player->targets);
    sn_array_free(&player->overrides);
    release(player->shared);
    free(player);
}

sinew_status sinew_player_describe(const sinew_player *player, sinew_comp_info *info,
                                   sinew_error *error) {
    return sn_describe_comp(player->shared->comp, info, error);
}

sinew_status sinew_player_find_clip(const sinew_player *player, const char *name,
                                    sinew_clip_info *info, sinew_error *error) {
    sn_error own, *err = error ? error : &own;
    size_t index;
    if (!sn_clip_find(player->shared->comp, name ? name : "", &index, err))
        return err->status;
    sn_clip clip = sn_clip_at(player->shared->comp, index);
    sinew_clip_info found = {sizeof found, clip.start, clip.duration, clip.loop};
    return sn_fill_sized(info, &found, sizeof found, err) ? SINEW_OK : err->status;
}

const sn_target *sn_player_target(const sinew_player *player, uint64_t serial, uint64_t index,
                                  bool is_property, sn_error *err) {
    const sn_target *target = index < player->targets.count ? &player->targets.items[index] : NULL;
    if (target && target->serial == serial && (target->prop != NULL) == is_property)
        return target;
    sn_error_set(err, SINEW_ERR_NOT_FOUND, "the %s handle is not this player's; look it up again",
                 is_property ? "property" : "layer");
    return NULL;
}

/* The place of the target, which is added unless it is there: looking up again takes no memory. */
static bool keep(sinew_player *player, size_t within, const sn_layer *layer, const sn_prop *prop,
                 size_t *index, sn_error *err) {
    size_t own_layers = sinew_player_layer_count(player);
    if (within == SN_NO_TARGET && !prop) {
        *index = own_layers - 1 - layer->place;
        return true;
    }
    sn_target target = target_for(player, within, layer, prop);
    for (*index = own_layers; *index < player->targets.count; ++*index)
        if (player->targets.items[*index].serial == target.serial)
            return true;
    /* Room for its override now, so that setting it cannot fail. */
    return (sn_array_reserve(&player->overrides, *index + 1 - own_layers) &&
            sn_array_push(&player->targets, target)) ||
           sn_fail_memory(err);
}

static bool locate(const sinew_player *player, const char *path, bool is_property,
                   sn_address *address, sn_error *err) {
    char *text = sn_allocated(sn_text_copy(path ? path : ""), err);
    if (!text)
        return false;
    sn_item *comp = player->shared->comp;
    bool found = (is_property ? sn_address_prop : sn_address_layer)(comp, text, address);
    if (!found) {
        sn_arena arena = {0};
        sn_error_set(err, SINEW_ERR_NOT_FOUND, "there is no such %s; write it as in \"%s\"",
                     is_property ? "property" : "layer",
                     is_property ? "Face/Effects/Blink/Slider" : "Precomp/Hand L");
        if (is_property || !strchr(text, '/'))
            sn_address_explain(
                &(sn_call){.scene = comp->scene, .comp = comp, .arena = &arena, .err = err}, text);
        sn_error_prefix(err, "\"%s\"", path ? path : "");
        sn_arena_free(&arena);
    }
    free(text);
    return found;
}

static bool find(sinew_player *player, const char *path, bool is_property, uint64_t *serial,
                 uint64_t *index, sn_error *err) {
    *serial = *index = 0;
    sn_address address;
    if (!locate(player, path, is_property, &address, err))
        return false;
    const sn_prop *prop = address.prop;
    if (prop && (prop->def->type == SN_PATH || prop->def->type == SN_LAYER_REF))
        return sn_fail(err, SINEW_ERR_UNSUPPORTED,
                       "%s does not hold numbers; drive it from a slider, and set that",
                       SN_WHERE(prop));
    size_t at = SN_NO_TARGET;
    for (size_t i = 0; i < address.count; i++)
        if (!keep(player, at, address.layers[i], i + 1 == address.count ? prop : NULL, &at, err))
            return false;
    *serial = player->targets.items[at].serial;
    *index = at;
    return true;
}

sinew_status sinew_player_find_layer(sinew_player *player, const char *path,
                                     sinew_layer_handle *layer, sinew_error *error) {
    sn_error own, *err = error ? error : &own;
    return find(player, path, false, &layer->serial, &layer->index, err) ? SINEW_OK : err->status;
}

sinew_status sinew_player_find_property(sinew_player *player, const char *path,
                                        sinew_property_handle *property, sinew_error *error) {
    sn_error own, *err = error ? error : &own;
    return find(player, path, true, &property->serial, &property->index, err) ? SINEW_OK
                                                                              : err->status;
}

size_t sinew_player_layer_count(const sinew_player *player) {
    return player->shared->comp->layers.count;
}

sinew_layer_handle sinew_player_layer_at(const sinew_player *player, size_t index) {
    if (index >= sinew_player_layer_count(player))
        return (sinew_layer_handle){0};
    return (sinew_layer_handle){player->targets.items[index].serial, index};
}

sinew_status sinew_player_describe_layer(sinew_player *player, sinew_layer_handle layer,
                                         sinew_layer_info *info, sinew_error *error) {
    sn_error own, *err = error ? error : &own;
    const sn_target *target = sn_player_target(player, layer.serial, layer.index, false, err);
    if (!target)
        return err->status;
    sinew_layer_info found = {sizeof found, target->layer->name, .bone = target->layer->bone};
    if (target->layer->parent) {
        size_t at;
        if (!keep(player, target->within, target->layer->parent, NULL, &at, err))
            return err->status;
        found.parent = (sinew_layer_handle){player->targets.items[at].serial, at};
    }
    return sn_fill_sized(info, &found, sizeof found, err) ? SINEW_OK : err->status;
}
