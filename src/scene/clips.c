#include "scene/clips.h"

#include "base/text.h"
#include "scene/scene.h"

sn_clip sn_clip_at(const sn_item *comp, size_t index) {
    const json_t *json = json_array_get(comp->clips, index);
    return (sn_clip){sn_json_get_string(json, "name", ""), sn_json_get_number(json, "start", 0),
                     sn_json_get_number(json, "duration", 0),
                     sn_json_get_bool(json, "loop", false)};
}

size_t sn_clip_index(const sn_item *comp, const char *name) {
    size_t index = 0;
    while (index < sn_clip_count(comp) && !sn_name_equal(sn_clip_at(comp, index).name, name))
        index++;
    return index;
}

bool sn_clip_find(const sn_item *comp, const char *name, size_t *index, sn_error *err) {
    if ((*index = sn_clip_index(comp, name)) < sn_clip_count(comp))
        return true;
    sn_buffer names = {0};
    for (size_t i = 0; i < sn_clip_count(comp); i++)
        sn_buffer_format(&names, "%s\"%s\"", i ? ", " : "it has ", sn_clip_at(comp, i).name);
    sn_fail(err, SINEW_ERR_NOT_FOUND, "\"%s\" has no clip \"%s\"; %s", comp->name, name,
            names.size ? sn_buffer_text(&names) : "name one with rig_clip");
    sn_buffer_free(&names);
    return false;
}

static json_t *editable_clips(const sn_item *comp) {
    return comp->clips ? sn_json_copy(comp->clips) : json_array();
}

bool sn_clip_put(sn_item *comp, sn_clip clip, sn_error *err) {
    if (!*clip.name)
        return sn_fail(err, SINEW_ERR_ARGUMENT, "a clip needs a name, such as \"Walk\"");
    if (!(clip.duration > SN_TIME_EPSILON))
        return sn_fail(err, SINEW_ERR_ARGUMENT, "the clip \"%s\" needs a duration above 0",
                       clip.name);
    if (!(clip.start >= 0 && clip.start + clip.duration <= comp->duration + SN_TIME_EPSILON))
        return sn_fail(err, SINEW_ERR_ARGUMENT,
                       "the clip \"%s\" runs from %g s to %g s, outside \"%s\" (0 to %g s); move "
                       "it, or make the comp longer",
                       clip.name, clip.start, clip.start + clip.duration, comp->name,
                       comp->duration);
    size_t index = sn_clip_index(comp, clip.name);
    json_t *clips = editable_clips(comp);
    json_t *json = json_pack("{s:o,s:o,s:o,s:b}", "name", sn_json_string(clip.name), "start",
                             sn_json_number(clip.start), "duration", sn_json_number(clip.duration),
                             "loop", clip.loop);
    if (index < sn_clip_count(comp) ? json_array_set_new(clips, index, json)
                                    : json_array_append_new(clips, json)) {
        json_decref(clips);
        return sn_fail_memory(err);
    }
    return sn_item_set_json(comp, &comp->clips, clips, err);
}

bool sn_clip_remove(sn_item *comp, size_t index, sn_error *err) {
    if (sn_clip_count(comp) == 1)
        return sn_item_set_json(comp, &comp->clips, NULL, err);
    json_t *clips = sn_allocated(editable_clips(comp), err);
    json_array_remove(clips, index);
    return clips && sn_item_set_json(comp, &comp->clips, clips, err);
}
