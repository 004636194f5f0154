/* JSON in and out, on Jansson. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

#include <jansson.h>

/* Parses UTF-8 as people type it: a byte-order mark and trailing commas are allowed. Errors give
 * the line, counting from `first_line`, and name curly quotes. Nesting is limited. */
json_t *sn_json_parse(const char *text, size_t size, int first_line, sn_error *err);

/* The same for a file in any encoding that sn_text_decode takes. Errors name the file. */
json_t *sn_json_read_file(const char *path, sn_error *err);

/* Compact, in the order the keys were set, with the shortest numbers that read back exactly. */
void sn_json_write(sn_buffer *out, const json_t *json);
void sn_json_write_string(sn_buffer *out, const char *text);
/* The same as a string to free(), or NULL. */
char *sn_json_text(const json_t *json);

/* An integer where it is whole, and null where it is not finite. */
json_t *sn_json_number(double number);
json_t *sn_json_numbers(const double *numbers, size_t count);
/* Null for NULL. Invalid UTF-8, as in some file names, is repaired. */
json_t *sn_json_string(const char *text);

/* "a string", "a number", "a list" and so on, for messages. */
const char *sn_json_kind(const json_t *json);

/* Members of an object, or the fallback where it is NULL or has no member of that type. */
double sn_json_get_number(const json_t *object, const char *key, double fallback);
bool sn_json_get_bool(const json_t *object, const char *key, bool fallback);
const char *sn_json_get_string(const json_t *object, const char *key, const char *fallback);

/* The place of a string in a list that ends in NULL; case, spaces and underscores do not matter.
 * Otherwise -1, with an error that lists the choices for `what`. */
int sn_json_choice(const json_t *json, const char *what, const char *const *choices, sn_error *err);

/* Reads a list of `min` to `max` numbers, and returns how many; 0 if it is anything else. */
size_t sn_json_to_numbers(const json_t *json, double *numbers, size_t min, size_t max);

/* A shallow copy, or NULL. Jansson's own leaves members out when memory runs short. */
static inline json_t *sn_json_copy(json_t *json) {
    json_t *copy = json_copy(json);
    if (json_object_size(copy) == json_object_size(json) &&
        json_array_size(copy) == json_array_size(json))
        return copy;
    json_decref(copy);
    return NULL;
}
#pragma GCC poison json_copy

/* Each takes the reference to `value`. If it cannot be added, the container is freed and set to
 * NULL, so that one check at the end tells whether memory ran out. */
void sn_json_put(json_t **object, const char *key, json_t *value);
void sn_json_push(json_t **list, json_t *value);
