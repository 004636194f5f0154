/* Driving a project through the public API. Everything returned lasts until the test ends.
 *
 * Arguments are a printf format for JSON, with ' standing for " in the format itself:
 *     CALL(project, "ae_goto", "{'time': %g, 'layer': %s}", 1.5, test_quote(name)); */
#pragma once

#include "base/geometry.h"
#include "base/json.h"
#include "support/test.h"

sinew_project *test_project(void);
/* With one active comp, "Main": 30 fps, 10 s. */
sinew_project *test_comp(int width, int height);
/* A small comp after that many seeded edits, of which many are refused. */
sinew_project *test_random_project(uint64_t seed, int edits);
sinew_project *test_open(const char *path);
/* A new project after running a script. */
sinew_project *test_script(const char *path);
/* The project file as it would be saved in the test's folder. The project stays unsaved. */
const char *test_saved_text(sinew_project *project);

json_t *test_call(const char *file, int line, sinew_project *project, const char *tool,
                  const char *format, ...) SN_PRINTF(5, 6);
const char *test_call_fails(const char *file, int line, sinew_project *project, const char *tool,
                            const char *format, ...) SN_PRINTF(5, 6);

/* Returns the result; fails the test if the call fails. */
#define CALL(...) test_call(__FILE__, __LINE__, __VA_ARGS__)
/* Returns the message; fails the test if the call succeeds, or changes the project. */
#define CALL_FAILS(...) test_call_fails(__FILE__, __LINE__, __VA_ARGS__)

/* Text as a JSON string. */
const char *test_quote(const char *text);

/* Members by a path such as "layers.0.name". They fail the test if it is missing. */
json_t *test_at(const json_t *json, const char *path);
double test_number(const json_t *json, const char *path);
const char *test_string(const json_t *json, const char *path);
/* The member as compact JSON with ' for ", to compare with assert_string_equal. */
const char *test_json(const json_t *json, const char *path);
#define CHECK_JSON(json, path, expected) assert_string_equal(test_json(json, path), expected)

/* Where a layer's anchor is in the world. */
sn_vec3 test_where(sinew_project *project, const char *layer, double time);

/* The active comp at its own size, straight alpha. */
sn_image test_render(sinew_project *project, double time);
/* As 0xRRGGBBAA. */
uint32_t test_pixel(const sn_image *image, int x, int y);
