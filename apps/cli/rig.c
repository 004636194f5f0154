/* From artwork to a saved character in one command. */
#include "cli/cli.h"

#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { COLUMNS = 5, WIDEST_COLUMN = 28 };

static const char *const cycle_flags[] = {"frames", "stride", "speed", "bounce", "arm_swing", NULL};

static const char *text_in(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static double number_in(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

/* A layer is given by its name, or as {id} where that repeats. */
static const char *name_of(const json_t *parts, const json_t *layer) {
    for (size_t i = 0; json_is_object(layer) && i < json_array_size(parts); i++)
        if (number_in(json_array_get(parts, i), "id") == number_in(layer, "id"))
            return text_in(json_array_get(parts, i), "name");
    return json_is_string(layer) ? json_string_value(layer) : "-";
}

/* In terminal cells, near enough: East Asian scripts, from U+3000 up, take two. */
static int width_of(const char *text) {
    int width = 0;
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        width += (*c & 0xc0) == 0x80 ? 0 : *c >= 0xe3 ? 2 : 1;
    return width;
}

static json_t *part_row(const json_t *parts, const json_t *part) {
    const json_t *joint = json_object_get(part, "joint"), *layer = json_object_get(part, "layer");
    const char *side = text_in(part, "side");
    return json_pack("[o o s o o s]",
                     json_is_object(layer)
                         ? json_sprintf("%s #%.0f", text_in(part, "name"), number_in(part, "id"))
                         : json_string(text_in(part, "name")),
                     json_sprintf("%s%s%s", side, *side ? " " : "", text_in(part, "role")),
                     name_of(parts, json_object_get(part, "parent")),
                     json_sprintf("%.0f,%.0f", json_number_value(json_array_get(joint, 0)),
                                  json_number_value(json_array_get(joint, 1))),
                     json_sprintf("%.0f%%", 100 * number_in(part, "confidence")),
                     text_in(part, "why"));
}

static void print_rows(const json_t *rows) {
    int widths[COLUMNS] = {0};
    for (size_t i = 0; i < json_array_size(rows); i++)
        for (size_t k = 0; k < COLUMNS; k++) {
            const int width =
                width_of(json_string_value(json_array_get(json_array_get(rows, i), k)));
            widths[k] = width > widths[k] && width <= WIDEST_COLUMN ? width : widths[k];
        }
    for (size_t i = 0; i < json_array_size(rows); i++)
        for (size_t k = 0; k <= COLUMNS; k++) {
            const char *cell = json_string_value(json_array_get(json_array_get(rows, i), k));
            const int gap = k < COLUMNS ? widths[k] - width_of(cell) : 0;
            cli_print_text(stdout, cell);
            printf("%*s%s", gap > 0 ? gap : 0, "", k < COLUMNS ? "  " : "\n");
        }
}

static void print_decisions(const json_t *result) {
    const json_t *parts = json_object_get(result, "parts");
    const json_t *ignored = json_object_get(result, "ignored");
    json_t *rows = json_pack("[[ssssss]]", "LAYER", "ROLE", "PARENT", "JOINT", "SURE", "WHY");
    for (size_t i = 0; i < json_array_size(parts); i++)
        json_array_append_new(rows, part_row(parts, json_array_get(parts, i)));
    for (size_t i = 0; i < json_array_size(ignored); i++) {
        const json_t *layer = json_array_get(ignored, i);
        json_array_append_new(rows,
                              json_pack("[ssssss]", text_in(layer, "name"), text_in(layer, "role"),
                                        "-", "-", "-", text_in(layer, "why")));
    }
    print_rows(rows);
    json_decref(rows);
}

static void print_rig(const json_t *result) {
    const json_t *limbs = json_object_get(result, "limbs");
    const json_t *cycle = json_object_get(result, "cycle"),
                 *speech = json_object_get(result, "lipsync");
    print_decisions(result);
    printf("\nView: %s, facing %s\nLimb controls:", text_in(result, "view"),
           text_in(result, "facing"));
    for (size_t i = 0; i < json_array_size(limbs); i++) {
        fputs(i ? ", " : " ", stdout);
        cli_print_text(stdout, name_of(json_object_get(result, "parts"),
                                       json_object_get(json_array_get(limbs, i), "control")));
    }
    puts(json_array_size(limbs) ? "" : " none");
    if (cycle) {
        const json_t *size = json_object_get(cycle, "comp_size");
        const double ground =
            json_number_value(json_array_get(json_object_get(cycle, "ground_velocity"), 0));
        printf("Cycle: %s, %.0f frames, %.0f keys, in a frame of %.0f×%.0f", text_in(cycle, "kind"),
               number_in(cycle, "frames"), number_in(cycle, "keys"),
               json_number_value(json_array_get(size, 0)),
               json_number_value(json_array_get(size, 1)));
        if (ground != 0)
            printf("; the ground moves %.2f px a frame", ground);
        putchar('\n');
    }
    if (speech)
        printf("Speech: %s, %.0f keys\n", text_in(speech, "method"), number_in(speech, "keys"));
    fputs("Saved ", stdout);
    cli_print_text(stdout, text_in(result, "project"));
    putchar('\n');
}

/* Takes the arguments over. */
static json_t *call_with(sinew_project *project, const char *tool, json_t *arguments) {
    json_t *result = cli_call(project, tool, arguments);
    json_decref(arguments);
    return result;
}

/* Puts a step's result under `key`, unless that is NULL, and its warnings with the rest. */
static bool gather(json_t *whole, const char *key, json_t *step) {
    json_array_extend(json_object_get(whole, "warnings"), json_object_get(step, "warnings"));
    if (key && step)
        json_object_set(whole, key, step);
    json_decref(step);
    return step != NULL;
}

static bool animate(sinew_project *project, const json_t *flags, json_t *result) {
    json_t *kind = json_object_get(flags, "cycle"), *say = json_object_get(flags, "say");
    /* Speech comes first, so that the cycle can fit the work area and the frame to it. */
    if (say && !gather(result, "lipsync",
                       call_with(project, "rig_lipsync", json_pack("{sO}", "audio", say))))
        return false;
    if (!kind && say) {
        json_t *length = json_object_get(json_object_get(result, "lipsync"), "duration");
        return gather(result, NULL,
                      call_with(project, "ae_set_comp_settings",
                                json_pack("{s{sO}}", "settings", "workAreaDuration", length)));
    }
    if (!kind)
        return true;
    json_t *arguments = json_pack("{sO}", "kind", kind);
    for (const char *const *name = cycle_flags; *name; name++)
        if (json_object_get(flags, *name))
            json_object_set(arguments, *name, json_object_get(flags, *name));
    return gather(result, "cycle", call_with(project, "rig_cycle", arguments));
}

static json_t *build(sinew_project *project, const cli_request *request) {
    const json_t *flags = request->flags;
    json_t *imported = call_with(project, "ae_import_file",
                                 json_pack("{ss ss ss sO*}", "path", request->operands[0],
                                           "importAs", "comp_cropped", "groups", "flatten", "scale",
                                           json_object_get(flags, "scale")));
    if (!imported)
        return NULL;
    json_t *result =
        call_with(project, "rig_auto",
                  json_pack("{sO* sO*}", "overrides", json_object_get(flags, "overrides"),
                            "picture", json_object_get(flags, "picture")));
    gather(result, NULL, imported);
    if (result && animate(project, flags, result) && cli_save(project, text_in(flags, "output")) &&
        json_object_set(result, "project", json_object_get(flags, "output")) == 0)
        return result;
    json_decref(result);
    return NULL;
}

static bool ends_in(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot + 1, extension) == 0;
}

static int run_rig(const cli_request *request) {
    const char *output = text_in(request->flags, "output"), *art = request->operands[0];
    if ((ends_in(art, "png") || ends_in(art, "jpg") || ends_in(art, "jpeg")) &&
        access(art, F_OK) == 0)
        return cli_fail(
            "%s is one flat picture, so there is nothing to joint. Rigging needs a layer "
            "for each part that moves (torso, head, arms, legs): a PSD, PSB, ORA or AI "
            "file, or a folder of PNGs",
            art);
    if (!ends_in(output, "sinew") && access(output, F_OK) == 0)
        return cli_usage(request->command, "-o would overwrite %s; name a .sinew file", output);
    for (const char *const *name = cycle_flags; *name; name++)
        if (json_object_get(request->flags, *name) && !json_object_get(request->flags, "cycle"))
            return cli_usage(request->command, "%s goes with --cycle",
                             cli_flag_spelling(*name, (char[64]){0}));
    sinew_project *project = cli_open(NULL, true);
    json_t *result = project ? build(project, request) : NULL;
    return cli_finish(request, project, result);
}

#define FLAG(name, type, description, more)                                                        \
    "\"" name "\": {\"type\": \"" type "\", \"description\": \"" description "\"" more "}"

// clang-format off
const cli_command cli_cmd_rig = {
    "rig",
    "ARTWORK",
    "Import layered artwork, rig it, and save it as a project, walking and talking if asked. Prints "
    "what each layer was taken for, and why.",
    "sinew rig examples/pip/pip.psd -o pip.sinew --cycle walk --say examples/pip/hello.wav\n"
    "sinew rig hero.psd -o hero.sinew --picture parts.png --overrides fixes.json",
    run_rig,
    .flags = "{"
    FLAG("output", "string", "The project to write.", ", \"isRequired\": true") ","
    FLAG("cycle", "string", "An action to loop: walk, run, idle, wave or jump.",
         ", \"enum\": [\"walk\", \"run\", \"idle\", \"wave\", \"jump\"]") ","
    FLAG("say", "string", "A recording for it to speak.", "") ","
    FLAG("overrides", "string", "A JSON file of corrections to what it decides.", "") ","
    FLAG("picture", "string", "Also write the labelled picture of its decisions, as a PNG.", "") ","
    FLAG("scale", "number", "Pixels per point of an Illustrator or PDF file.", "") ","
    FLAG("frames", "integer", "In one cycle. Default: to suit the character.", "") ","
    FLAG("stride", "number", "Step length; 1 is natural.", "") ","
    FLAG("speed", "number", "Tempo; 1 is natural.", "") ","
    FLAG("bounce", "number", "Rise and fall; 1 is natural.", "") ","
    FLAG("arm_swing", "number", "1 is natural.", "") "}",
    .print = print_rig};
// clang-format on
