#include "eval/plan.h"

#include "base/hash.h"
#include "eval/evaluator.h"
#include "raster/raster.h"
#include "scene/layer.h"
#include "scene/media.h"
#include "scene/prop.h"

#include <string.h>

typedef struct compiled {
    uint64_t checked; /* One more than the scene's structure when it was last checked. */
    uint64_t source;  /* A hash of all that it was compiled from but the bindings. */
    sn_program program;
} compiled;

typedef struct textured {
    sn_texture *texture;
    SN_ARRAY(sn_texture *) extras;
    sn_media *media; /* Held, so that the picture's address cannot come to mean another. */
    const sn_art_layer *art;
    size_t sharers; /* While trimming: how many entries hold its media. */
} textured;

struct sn_plan {
    sn_scene *scene;
    SN_ARRAY(compiled *) programs;
    SN_ARRAY(textured) textures;
    uint64_t prepared;       /* One more than the scene's structure when it was last prepared. */
    uint64_t seen, reviewed; /* The same when it last compiled or checked, and last reviewed. */
    uint64_t structures;     /* How many it has seen. */
    sn_eval compiler;        /* The context of the host's questions about structure. */
};

sn_plan *sn_plan_create(sn_scene *scene, sn_error *err) {
    sn_plan *plan = sn_allocated(calloc(1, sizeof *plan), err);
    if (plan) {
        plan->scene = plan->compiler.scene = scene;
        plan->compiler.plan = plan;
    }
    return plan;
}

static void clear_texture(textured *entry) {
    if (entry->texture)
        sn_texture_free(entry->texture);
    for (size_t i = 0; i < entry->extras.count; i++)
        sn_texture_free(entry->extras.items[i]);
    sn_array_free(&entry->extras);
    sn_media_release(entry->media);
    *entry = (textured){0};
}

void sn_plan_free(sn_plan *plan) {
    if (!plan)
        return;
    for (size_t i = 0; i < plan->programs.count; i++) {
        if (plan->programs.items[i] && plan->programs.items[i]->program.expr)
            sn_expr_free(plan->programs.items[i]->program.expr);
        free(plan->programs.items[i]);
    }
    for (size_t i = 0; i < plan->textures.count; i++)
        clear_texture(&plan->textures.items[i]);
    sn_array_free(&plan->programs);
    sn_array_free(&plan->textures);
    sn_arena_free(&plan->compiler.arena);
    free(plan);
}

void sn_plan_trim(sn_plan *plan) {
    sn_map uses = {0};
    textured *entries = plan->textures.items;
    /* Counted by the first entry of each. */
    for (size_t i = 0; i < plan->textures.count; i++) {
        textured *first = entries[i].media ? sn_map_get(&uses, (uintptr_t)entries[i].media) : NULL;
        entries[i].sharers = 1;
        if (first)
            first->sharers++;
        else if (entries[i].media)
            (void)sn_map_set(&uses, (uintptr_t)entries[i].media, &entries[i]);
    }
    for (size_t i = plan->textures.count; i-- > 0;) {
        textured *first = entries[i].media ? sn_map_get(&uses, (uintptr_t)entries[i].media) : NULL;
        if (first && first->sharers == first->media->references) {
            first->sharers--;
            clear_texture(&entries[i]);
        }
    }
    sn_map_free(&uses);
}

sn_scene *sn_plan_scene(const sn_plan *plan) {
    return plan->scene;
}

/* From ids and match names only, so that renaming or reordering layers keeps a wiggle. */
static uint64_t seed_of(const sn_prop *prop) {
    /* A script that rebuilds the layer under another id keeps its random numbers with this. */
    double offset = sn_json_get_number(prop->layer->data, "seedOffset", 0);
    uint64_t seed = prop->layer->id + (uint64_t)(int64_t)sn_clamp(offset, -1e15, 1e15);
    for (; prop->parent; prop = prop->parent)
        seed = sn_hash_add(seed, sn_hash_text(prop->def->match_name) +
                                     (prop->name ? sn_prop_place(prop) : 0));
    return seed;
}

sn_expr_desc sn_plan_expr_desc(sn_plan *plan, const sn_prop *prop, const char *text) {
    return (sn_expr_desc){.text = text,
                          .host = &sn_scene_host,
                          .context = &plan->compiler,
                          .prop = (const sn_host_prop *)prop,
                          .seed = seed_of(prop)};
}

/* Programs of deleted properties would pile up, so those unused since the last review go. */
static void review_programs(sn_plan *plan, const compiled *in_use) {
    enum { STRUCTURES_PER_REVIEW = 50 };
    uint64_t now = plan->scene->journal.structure + 1;
    bool is_new = plan->seen != now;
    plan->seen = now;
    if (!is_new || ++plan->structures % STRUCTURES_PER_REVIEW != 0)
        return;
    for (size_t i = 0; i < plan->programs.count; i++) {
        compiled *entry = plan->programs.items[i];
        if (entry && entry != in_use && entry->checked < plan->reviewed) {
            sn_expr_free(entry->program.expr);
            free(entry);
            plan->programs.items[i] = NULL;
        }
    }
    plan->reviewed = now;
}

static void refresh(sn_plan *plan, const sn_prop *prop, compiled *entry) {
    review_programs(plan, entry);
    sn_expr_desc desc = sn_plan_expr_desc(plan, prop, prop->expression);
    uint64_t source = sn_hash_add(sn_hash_add(sn_hash_text(desc.text), desc.seed), (uintptr_t)prop);
    sn_program *program = &entry->program;
    if (!program->expr || source != entry->source ||
        !sn_expr_still_bound(program->expr, desc.context)) {
        if (program->expr)
            sn_expr_free(program->expr);
        program->error = (sn_expr_error){0};
        program->expr = sn_expr_compile(&desc, &program->error);
    }
    sn_arena_reset(&plan->compiler.arena);
    entry->source = source;
    entry->checked = program->error.out_of_memory ? 0 : plan->scene->journal.structure + 1;
}

static compiled *entry_for(sn_plan *plan, uint32_t slot) {
    while (plan->programs.count <= slot)
        if (!sn_array_push(&plan->programs, NULL))
            return NULL;
    if (!plan->programs.items[slot])
        plan->programs.items[slot] = calloc(1, sizeof(compiled));
    return plan->programs.items[slot];
}

const sn_program *sn_plan_program(sn_plan *plan, const sn_prop *prop) {
    compiled *entry = entry_for(plan, prop->slot);
    if (!entry)
        return NULL;
    /* Setting an expression, like adding a property, changes the structure. */
    if (entry->checked != plan->scene->journal.structure + 1)
        refresh(plan, prop, entry);
    return entry->checked ? &entry->program : NULL;
}

void sn_plan_note_program(const sn_plan *plan, const sn_prop *prop, sn_trail *trail) {
    const compiled *entry =
        prop->slot < plan->programs.count ? plan->programs.items[prop->slot] : NULL;
    if (!entry || !entry->program.expr)
        return;
    sn_trail_note(trail, &plan->programs.items[prop->slot], sizeof(compiled *));
    sn_trail_note(trail, entry, offsetof(compiled, program.error));
    sn_trail_note(trail, entry->program.expr, sn_expr_running_size(entry->program.expr));
}

const sn_texture *sn_plan_texture(sn_plan *plan, const sn_item *item) {
    while (plan->textures.count <= item->slot)
        if (!sn_array_push(&plan->textures, (textured){0}))
            return NULL;
    textured *entry = &plan->textures.items[item->slot];
    if (entry->art != item->art || !entry->texture) {
        clear_texture(entry);
        *entry = (textured){sn_texture_create(&item->art->picture.image, NULL),
                            .media = sn_media_retain(item->media), .art = item->art};
    }
    return entry->texture;
}

static size_t count_extras(const sn_item *item) {
    const sn_artwork *artwork = item->media->artwork;
    return artwork->is_sequence ? artwork->layers.count : item->art->passes.count;
}

const sn_texture *sn_plan_extra_texture(sn_plan *plan, const sn_item *item, size_t index) {
    if (!sn_plan_texture(plan, item))
        return NULL;
    const sn_artwork *artwork = item->media->artwork;
    textured *entry = &plan->textures.items[item->slot];
    for (size_t i = entry->extras.count; i <= index; i++) {
        const sn_picture *picture = artwork->is_sequence ? &artwork->layers.items[i]->picture
                                                         : &item->art->passes.items[i].picture;
        sn_texture *texture = sn_texture_create(&picture->image, NULL);
        if (!texture || !sn_array_push(&entry->extras, texture)) {
            sn_texture_free(texture);
            return NULL;
        }
    }
    return entry->extras.items[index];
}

static bool prepare_prop(sn_plan *plan, const sn_prop *prop) {
    for (size_t i = 0; i < prop->children.count; i++)
        if (!prepare_prop(plan, sn_prop_child(prop, i)))
            return false;
    return !sn_prop_is_driven(prop) || sn_plan_program(plan, prop);
}

static bool prepare_item(sn_plan *plan, sn_item *item) {
    if (item->art && item->art->picture.image.pixels && !sn_plan_texture(plan, item))
        return false;
    size_t extras = item->art ? count_extras(item) : 0;
    if (extras && !sn_plan_extra_texture(plan, item, extras - 1))
        return false;
    for (size_t i = 0; i < item->layers.count; i++)
        if (!prepare_prop(plan, item->layers.items[i]->root))
            return false;
    return sn_comp_index_names(item);
}

bool sn_plan_prepare(sn_plan *plan, sn_error *err) {
    const sn_scene *scene = plan->scene;
    if (plan->prepared == scene->journal.structure + 1)
        return true;
    for (size_t i = 0; i < scene->items.count; i++)
        if (!prepare_item(plan, scene->items.items[i]))
            return sn_fail_memory(err);
    plan->prepared = scene->journal.structure + 1;
    return true;
}
