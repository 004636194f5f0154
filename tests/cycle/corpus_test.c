/* Cycles on the shared characters, as drawn and in disguise. */
#include "commands/project.h"
#include "cycle/actor.h"
#include "scene/scene.h"

static const char *const characters[] = {"joe.psb",     "robot.psb",     "skellina.psd",
                                         "spartan.psb", "walker-de.psb", "knight.psb",
                                         "lalotron.psb"};

static const char *path_of(size_t index) {
    return test_shared(test_format("corpus/characters/%s", characters[index]));
}

static void check_doctor_finds_no_error(const actor *a) {
    const json_t *report = CALL(a->project, "rig_check", "{}");
    CHECK_THAT(test_number(report, "counts.error") == 0, "%s: %s", a->name,
               test_json(report, "findings"));
}

/* Rigs it, having checked that doing so changes nothing but what is reported as hidden. */
static const json_t *rig_at_rest(sinew_project *project, const char *name) {
    const json_t *hidden = test_at(CALL(project, "rig_auto", "{}"), "hidden");
    const sn_image rigged = test_render(project, 0);
    CALL(project, "ae_undo", "{}");
    for (size_t i = 0; i < json_array_size(hidden); i++)
        CALL(project, "ae_set_layer_props", "{'layer': {'id': %s}, 'props': {'enabled': false}}",
             test_json(hidden, test_format("%zu", i)));
    const sn_image drawn = test_render(project, 0);
    CHECK_THAT(test_psnr(&rigged, &drawn) > 40, "%s rests at %.1f dB", name,
               test_psnr(&rigged, &drawn));
    for (size_t i = 0; i < json_array_size(hidden); i++)
        CALL(project, "ae_undo", "{}");
    return CALL(project, "rig_auto", "{}");
}

static void check_travels_without_sliding(const actor *a) {
    const json_t *walk =
        CALL(a->project, "rig_cycle", "{'kind': 'walk', 'travel': true, 'duration': 3}");
    CHECK_THAT(actor_slide(a, walk) < 0.25, "%s slides %g", a->name, actor_slide(a, walk));
}

TEST(every_shared_character_does_every_cycle) {
    static const char *const kinds[] = {"walk", "run", "idle", "wave", "jump"};
    for (size_t i = 0; i < SN_COUNT(characters); i++) {
        const actor a = actor_rig(path_of(i));
        for (size_t k = 0; k < SN_COUNT(kinds); k++) {
            actor_check_loop(&a, CALL(a.project, "rig_cycle", "{'kind': '%s'}", kinds[k]));
            check_doctor_finds_no_error(&a);
        }
        check_travels_without_sliding(&a);
    }
}

TEST(mirrored_and_rescaled_they_walk_the_other_way) {
    for (size_t i = 0; i < 5; i++) {
        const actor plain = actor_rig(path_of(i));
        const double ground =
            test_number(CALL(plain.project, "rig_cycle", "{'kind': 'walk', 'frames': 30}"),
                        "ground_velocity.0");
        sinew_project *project = actor_import(path_of(i));
        const double scale = 2600 / plain.character.height > 3 ? 3 : 0.5;
        const sn_item *comp = sn_scene_active_comp(project->scene);
        const int width = (int)(comp->width * scale), height = (int)(comp->height * scale);
        CALL(project, "ae_create_layer",
             "{'kind': 'null', 'options': {'name': 'Disguise', 'position': [0, 0]}}");
        CALL(project, "ae_set_layer_props",
             "{'layers': {'match': '^(?!Disguise$)'}, 'props': {'parent': 'Disguise'}}");
        CALL(project, "ae_set_property",
             "{'layer': 'Disguise', 'path': ['Scale'], 'value': [%g, %g]}", -100 * scale,
             100 * scale);
        CALL(project, "ae_set_property",
             "{'layer': 'Disguise', 'path': ['Position'], 'value': [%d, 0]}", width);
        CALL(project, "ae_set_comp_settings", "{'settings': {'width': %d, 'height': %d}}", width,
             height);
        rig_at_rest(project, characters[i]);
        const actor a = actor_in(project, NULL, characters[i]);
        const json_t *walk = CALL(project, "rig_cycle", "{'kind': 'walk', 'frames': 30}");
        actor_check_loop(&a, walk);
        CHECK_NEAR(test_number(walk, "ground_velocity.0"), -scale * ground,
                   0.1 * scale * fabs(ground));
        check_doctor_finds_no_error(&a);
        check_travels_without_sliding(&a);
    }
}

TEST(redrawn_at_another_size_they_rest_as_drawn_and_walk) {
    static const double heights[] = {100, 240, 640};
    for (size_t i = 0; i < 5; i++) {
        const double height = actor_rig(path_of(i)).character.height;
        for (size_t k = 0; k < SN_COUNT(heights); k++) {
            const double scale = heights[k] / height;
            const char *name = test_format("%s at %.0f px", characters[i], scale * height);
            sn_error err;
            figure *f = figure_read(path_of(i), &err);
            CHECK_OK(f);
            figure_scale(f, k % 2 ? -scale : scale, scale);
            sinew_project *project = actor_import(figure_write(f, test_format("%s.psd", name)));
            figure_free(f);
            rig_at_rest(project, name);
            const actor a = actor_in(project, NULL, name);
            CHECK_THAT(actor_limb(&a, SN_LIMB_LEG, 1) && actor_limb(&a, SN_LIMB_ARM, 1),
                       "%s lost a limb", name);
            actor_check_loop(&a, CALL(project, "rig_cycle", "{'kind': 'walk'}"));
            check_doctor_finds_no_error(&a);
            check_travels_without_sliding(&a);
        }
    }
}

static const char *russian_for(const char *role) {
    static const char *const words[][2] = {
        {"torso", "Туловище"},  {"hips", "Таз"},           {"neck", "Шея"},    {"head", "Голова"},
        {"arm", "Рука"},        {"upper_arm", "Плечо"},    {"hand", "Кисть"},  {"leg", "Нога"},
        {"thigh", "Бедро"},     {"forearm", "Предплечье"}, {"shin", "Голень"}, {"foot", "Стопа"},
        {"clothing", "Одежда"}, {"background", "Фон"}};
    for (size_t i = 0; i < SN_COUNT(words); i++)
        if (!strcmp(words[i][0], role))
            return words[i][1];
    return "Штука";
}

/* `parts` is from rigging another import of the same file, so its ids hold here. */
static void translate_and_reorder(sinew_project *project, const json_t *parts, uint64_t seed) {
    sn_random random = {seed};
    const size_t count = json_array_size(parts);
    for (size_t i = 0; i < count; i++) {
        const json_t *part = json_array_get(parts, i);
        const char *role = test_string(part, "role");
        const size_t place =
            strcmp(role, "background") ? 1 + sn_random_below(&random, i + 1) : count;
        CALL(project, "ae_set_layer_props",
             "{'layer': {'id': %s}, 'props': {'name': '%s %zu', 'index': %zu}}",
             test_json(part, "id"), russian_for(role), i, place);
    }
}

TEST(translated_and_reordered_they_walk_with_no_error) {
    for (size_t i = 0; i < 5; i++) {
        const json_t *plain = CALL(actor_import(path_of(i)), "rig_auto", "{}");
        sinew_project *project = actor_import(path_of(i));
        translate_and_reorder(project, test_at(plain, "parts"), i + 1);
        const json_t *rig = rig_at_rest(project, characters[i]);
        const actor a = actor_in(project, NULL, characters[i]);
        CHECK_THAT(actor_limb(&a, SN_LIMB_LEG, 1) && actor_limb(&a, SN_LIMB_ARM, 1),
                   "%s lost a limb", a.name);
        assert_string_equal(test_string(rig, "facing"), test_string(plain, "facing"));
        actor_check_loop(&a, CALL(project, "rig_cycle", "{'kind': 'walk'}"));
        check_doctor_finds_no_error(&a);
        check_travels_without_sliding(&a);
    }
}
