/* Files, comps and folders. */
#include "base/file.h"
#include "base/text.h"
#include "export/script/writer.h"
#include "scene/attributes.h"
#include "scene/media.h"
#include "scene/scene.h"

#include <string.h>

static const sn_items *twins_of(const sn_scribe *s) {
    return &s->rehearsal->scene->items;
}

static const sn_item *newest(const sn_scribe *s) {
    return twins_of(s)->items[twins_of(s)->count - 1];
}

static void act(sn_scribe *s, const char *action, const sn_item *twin, const char *name,
                json_t *value) {
    json_t *args = json_pack("{s:s, s:s}", "action", action, "item", twin->name);
    if (name)
        sn_json_put(&args, name, value);
    sn_scribe_call(s, "ae_item_action", args);
}

static char *spare_name(sn_scribe *s, const char *stem) {
    for (size_t n = 1;; n++) {
        char *name = sn_scribe_allocated(s, sn_text_format("%s (%zu)", stem, n));
        if (!name || (!sn_item_named(s->scene, name) && !sn_item_named(s->rehearsal->scene, name)))
            return name;
        free(name);
    }
}

/* Calls find an item by its name, since ids differ from one program to the next. */
static void move_aside(sn_scribe *s, const sn_item *twin) {
    char *name = spare_name(s, twin->name);
    act(s, "rename", twin, "name", json_string(name));
    free(name);
}

void sn_scribe_tell_apart(sn_scribe *s, size_t first) {
    for (size_t i = first; i < twins_of(s)->count; i++) {
        const sn_item *twin = twins_of(s)->items[i];
        const sn_item *namesake = sn_item_named(s->rehearsal->scene, twin->name);
        if (namesake != twin || !*twin->name)
            move_aside(s, namesake);
    }
}

static bool same_art(const sn_art_layer *a, const sn_art_layer *b) {
    for (; a && b && a->index == b->index; a = a->parent)
        b = b->parent;
    return !a && !b;
}

static bool same_json(const json_t *a, const json_t *b) {
    return a == b || json_equal(a, b);
}

static bool shows_the_same(const sn_item *item, const sn_item *twin) {
    return twin->media && item->kind == twin->kind &&
           (item->kind == SN_COMP || !sn_item_problem(item)) && same_art(item->art, twin->art) &&
           (!item->media->model || same_json(item->part, twin->part));
}

/* Layers of flattened groups are placed one by one, which needs nothing that the bridge lacks. */
static json_t *import_arguments(sn_scribe *s, const sn_item *item) {
    const sn_media *media = item->media;
    char *folder = sn_file_folder(s->job->path);
    char *path = folder ? sn_file_relative(folder, media->path) : NULL;
    json_t *args = json_pack("{s:s}", "path", path);
    free(path);
    free(folder);
    const sn_artwork *art = media->artwork;
    if (art && art->layered && !art->is_sequence)
        sn_json_put(&args, "importAs",
                    json_string(sn_json_get_bool(media->options, "cropped", false) ? "comp_cropped"
                                                                                   : "comp"));
    if (art && art->is_sequence)
        sn_json_put(&args, "sequence", json_true());
    if (art && art->is_sequence && item->frame_rate != 30) {
        sn_json_put(&args, "frameRate", sn_json_number(item->frame_rate));
        sn_scribe_sinew_only(s, "the frame rate of a sequence");
    }
    for (const char *const *name = (const char *[]){"scale", "pixelsPerMetre", NULL}; *name; name++)
        if (json_object_get(media->options, *name)) {
            sn_json_put(&args, *name, sn_json_copy(json_object_get(media->options, *name)));
            sn_scribe_sinew_only(s, "the scale of an import");
        }
    if (media->model)
        sn_scribe_sinew_only(s, "glTF");
    return args;
}

static void adopt(sn_scribe *s, const sn_item *item, const sn_item *twin) {
    SN_PAIR(s, item, twin);
    if (item->folder && twin->folder && !SN_TWIN(s, item->folder) && !SN_IS_PAIRED(s, twin->folder))
        SN_PAIR(s, item->folder, twin->folder);
    if (item->origin_x == twin->origin_x && item->origin_y == twin->origin_y)
        return;
    /* A comp's origin only says where a reload puts new layers. */
    if (item->kind != SN_COMP)
        sn_scribe_sinew_only(s, "artwork whose bounds changed under the rig");
    (item->kind == SN_COMP ? sn_scribe_aside : sn_scribe_call)(
        s, "rig_origin",
        json_pack("{s:s, s:[ii]}", "item", twin->name, "origin", item->origin_x, item->origin_y));
}

/* One import serves all the items that it can. Others of that file get an import of their own. */
static void import(sn_scribe *s, const sn_item *wanted) {
    size_t first = twins_of(s)->count;
    if (wanted->media->problem || !sn_scribe_call(s, "ae_import_file", import_arguments(s, wanted)))
        return;
    sn_scribe_tell_apart(s, first);
    for (size_t i = 0; i < s->scene->items.count; i++) {
        const sn_item *item = s->scene->items.items[i];
        bool fits =
            item->media == wanted->media &&
            (item->kind == SN_COMP || item->frame_rate == wanted->frame_rate || !item->frame_rate);
        for (size_t k = first; fits && k < twins_of(s)->count && !SN_TWIN(s, item); k++)
            if (!SN_IS_PAIRED(s, twins_of(s)->items[k]) &&
                shows_the_same(item, twins_of(s)->items[k]))
                adopt(s, item, twins_of(s)->items[k]);
    }
    for (size_t k = twins_of(s)->count; k-- > first;) {
        const sn_item *twin = twins_of(s)->items[k];
        if (!SN_IS_PAIRED(s, twin) && twin->kind != SN_FOLDER)
            sn_scribe_call(s, "ae_delete_item", json_pack("{s:s}", "item", twin->name));
    }
}

static void create(sn_scribe *s, const sn_item *item) {
    bool taken = !*item->name || sn_item_named(s->rehearsal->scene, item->name);
    char *name = taken ? spare_name(s, item->name) : sn_text_copy(item->name);
    const sn_item *timing = item->duration > 0 && item->frame_rate > 0 ? item : s->job->comp;
    bool made =
        item->kind == SN_FOLDER
            ? sn_scribe_call(s, "ae_item_action",
                             json_pack("{s:s, s:s}", "action", "create_folder", "name", name))
            : sn_scribe_call(s, "ae_create_comp",
                             json_pack("{s:s, s:i, s:i, s:f, s:f, s:o*}", "name", name, "width",
                                       item->width ? item->width : 1, "height",
                                       item->height ? item->height : 1, "frameRate",
                                       timing->frame_rate, "duration", timing->duration,
                                       "pixelAspect",
                                       item->kind == SN_COMP && item->pixel_aspect != 1
                                           ? json_real(item->pixel_aspect)
                                           : NULL));
    free(name);
    if (made)
        SN_PAIR(s, item, newest(s));
    if (item->kind == SN_FOOTAGE)
        sn_scribe_approximate(s, "its file or layer is missing, so an empty comp stands in for it");
}

static void set_comp_settings(sn_scribe *s, const sn_item *comp, const sn_item *twin) {
    static const char *const own_to_the_file[] = {"label",   "left",    "top",
                                                  "originX", "originY", NULL};
    json_t *settings = json_object();
    for (const sn_attribute *a = sn_item_attributes; a->name; a++) {
        bool follows = strncmp(a->name, "workArea", 8) == 0 && comp->duration != twin->duration;
        if (sn_name_index(own_to_the_file, a->name) < 0 &&
            (follows || sn_attribute_get(a, comp) != sn_attribute_get(a, twin)))
            sn_json_put(&settings, a->name, sn_attribute_json(a, comp));
    }
    if (comp->left != twin->left || comp->top != twin->top)
        sn_scribe_approximate(
            s, "a reload moved its box in layer space, and the box is put back at 0, 0");
    if (comp->color[0] != 0 || comp->color[1] != 0 || comp->color[2] != 0)
        sn_json_put(&settings, "bgColor", sn_json_numbers(comp->color, 3));
    if (!settings || json_object_size(settings) > 0)
        sn_scribe_call(s, "ae_set_comp_settings",
                       json_pack("{s:s, s:O}", "comp", twin->name, "settings", settings));
    json_decref(settings);
}

void sn_scribe_items(sn_scribe *s) {
    const sn_items *items = &s->scene->items;
    for (size_t i = 0; i < items->count; i++) {
        const sn_item *item = items->items[i];
        s->where = item->name;
        if (item->media && !SN_TWIN(s, item) &&
            !(item->kind == SN_FOOTAGE && sn_item_problem(item)))
            import(s, item);
        if (!SN_TWIN(s, item) && (item->kind == SN_COMP || item->kind == SN_FOOTAGE))
            create(s, item);
        if (SN_TWIN(s, item) && item->kind == SN_COMP)
            set_comp_settings(s, item, SN_TWIN(s, item));
    }
    for (size_t i = 0; i < items->count; i++)
        if (items->items[i]->kind == SN_FOLDER && !SN_TWIN(s, items->items[i]))
            create(s, items->items[i]);
}

void sn_scribe_arrange_items(sn_scribe *s) {
    for (size_t i = 0; i < s->scene->items.count; i++) {
        const sn_item *item = s->scene->items.items[i], *twin = SN_TWIN(s, item);
        const sn_item *folder = item->folder ? SN_TWIN(s, item->folder) : NULL;
        s->where = item->name;
        if (!twin) {
            sn_scribe_approximate(s, "no layer shows it, so it is left out");
            continue;
        }
        if (twin->folder != folder)
            act(s, "move", twin, folder ? "folder" : NULL,
                folder ? json_string(folder->name) : NULL);
        if (item->label != twin->label)
            act(s, "label", twin, "label", json_integer(item->label));
        if (item->comment)
            act(s, "comment", twin, "comment", json_string(item->comment));
    }
    for (size_t i = twins_of(s)->count; i-- > 0;)
        if (!SN_IS_PAIRED(s, twins_of(s)->items[i]))
            sn_scribe_call(s, "ae_delete_item",
                           json_pack("{s:s}", "item", twins_of(s)->items[i]->name));
}

static bool is_misnamed(const sn_scribe *s, const sn_item *twin) {
    const sn_item *item = sn_map_get(&s->originals, twin->id);
    return item && *item->name && strcmp(item->name, twin->name) != 0;
}

/* A name that its twin will not keep must not hide, or be hidden by, the item that gets it. */
void sn_scribe_name_items(sn_scribe *s) {
    for (size_t i = 0; i < twins_of(s)->count; i++) {
        const sn_item *twin = twins_of(s)->items[i];
        if (is_misnamed(s, twin) && sn_item_named(s->scene, twin->name))
            move_aside(s, twin);
    }
    for (size_t i = 0; i < twins_of(s)->count; i++) {
        const sn_item *twin = twins_of(s)->items[i], *item = sn_map_get(&s->originals, twin->id);
        if (is_misnamed(s, twin))
            act(s, "rename", twin, "name", json_string(item->name));
    }
}
