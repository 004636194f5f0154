/* Playing a project inside a game or an app: set controls, go to a time, read poses and pixels.
 *
 * Ownership. A player holds its own copy of the project. Later edits do not reach it, nothing that
 * it does reaches the project, and either may be freed first.
 * Threads. A player may be used from any thread, but by one at a time. Different players, clones
 * included, may run at once.
 * Memory. The calls under "Each frame" keep their working memory, so they allocate only while it
 * grows. docs/embedding.md lists the exceptions.
 * Structs with a `size`: set it to the struct's sizeof, and zero every field that you do not set.
 * Space is the comp's: pixels, Y down, Z away. Every `error` may be NULL. */
#ifndef SINEW_PLAYER_H
#define SINEW_PLAYER_H

#include "sinew.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sinew_player sinew_player;

/* Handles are plain values that need no freeing. One works with the player that gave it, and with
 * clones made since. A zeroed handle, or one from any other player, living or freed, gives
 * SINEW_ERR_NOT_FOUND. */
typedef struct sinew_layer_handle {
    uint64_t serial, index;
} sinew_layer_handle;

typedef struct sinew_property_handle {
    uint64_t serial, index;
} sinew_property_handle;

/* ---- Setting up ---- */

typedef struct sinew_player_desc {
    size_t size;
    const char *comp; /* By name. Default: the active comp. */
    int threads;      /* That draw each frame. Default: 1, the caller's. */
} sinew_player_desc;

/* Starts at time 0. `desc` may be NULL. NULL on failure. */
SINEW_API sinew_player *sinew_player_create(sinew_project *project, const sinew_player_desc *desc,
                                            sinew_error *error);

/* Another of the same character, starting with its time and values. The two share artwork and
 * compiled expressions, and may be freed in any order. NULL on failure. */
SINEW_API sinew_player *sinew_player_clone(const sinew_player *player, sinew_error *error);

/* Takes NULL. */
SINEW_API void sinew_player_free(sinew_player *player);

SINEW_API sinew_status sinew_player_describe(const sinew_player *player, sinew_comp_info *info,
                                             sinew_error *error);

typedef struct sinew_clip_info {
    size_t size;
    double start, duration; /* Seconds. */
    bool loop;
} sinew_clip_info;

SINEW_API sinew_status sinew_player_find_clip(const sinew_player *player, const char *name,
                                              sinew_clip_info *info, sinew_error *error);

/* "Hand L", or "Hero/Hand L" for a layer inside the precomp layer "Hero". */
SINEW_API sinew_status sinew_player_find_layer(sinew_player *player, const char *path,
                                               sinew_layer_handle *layer, sinew_error *error);

/* A layer's path, then the property's: "Hand L Ctrl/Position", "Face/Effects/Blink/Slider" or, for
 * short, "Face/Blink". It must hold numbers: a path or a Layer Control is refused. */
SINEW_API sinew_status sinew_player_find_property(sinew_player *player, const char *path,
                                                  sinew_property_handle *property,
                                                  sinew_error *error);

/* The comp's own layers, from 0 at the top. Past the end, the handle is zeroed. */
SINEW_API size_t sinew_player_layer_count(const sinew_player *player);
SINEW_API sinew_layer_handle sinew_player_layer_at(const sinew_player *player, size_t index);

typedef struct sinew_layer_info {
    size_t size;
    const char *name;          /* Lasts as long as the player. */
    sinew_layer_handle parent; /* Zeroed if it has none. */
    bool bone;
} sinew_layer_info;

SINEW_API sinew_status sinew_player_describe_layer(sinew_player *player, sinew_layer_handle layer,
                                                   sinew_layer_info *info, sinew_error *error);

/* ---- Each frame ---- */

/* In the property's own units: pixels, degrees, percent, RGBA from 0 to 1, 0 or 1 for a checkbox,
 * and from 1 for a menu. */
typedef struct sinew_value {
    double numbers[4];
    int count;
} sinew_value;

typedef enum sinew_set_mode {
    SINEW_SET_REPLACE, /* In place of the keys and the expression. */
    SINEW_SET_ADD,     /* On top of what they give. */
    SINEW_SET_KEYS,    /* In place of the keys; the expression still runs. */
} sinew_set_mode;

/* Holds at every time, until the property is set again or unset. Values are clamped to the
 * property's range. A vector's third number and a colour's alpha may be left out. */
SINEW_API sinew_status sinew_player_set(sinew_player *player, sinew_property_handle property,
                                        sinew_value value, sinew_set_mode mode, sinew_error *error);

/* The same for one number, with SINEW_SET_REPLACE. */
SINEW_API sinew_status sinew_player_set_number(sinew_player *player, sinew_property_handle property,
                                               double number, sinew_error *error);

/* Gives the property back to its keys and expression. */
SINEW_API sinew_status sinew_player_unset(sinew_player *player, sinew_property_handle property,
                                          sinew_error *error);

/* Any finite time in seconds, in any order. The calls below work out only what they need. */
SINEW_API sinew_status sinew_player_seek(sinew_player *player, double time, sinew_error *error);

/* If its expression fails, this gives SINEW_ERR_EXPRESSION and the value that frames use instead.
 */
SINEW_API sinew_status sinew_player_get(sinew_player *player, sinew_property_handle property,
                                        sinew_value *value, sinew_error *error);

/* Matrices are rows: x' = m[0][0] x + m[0][1] y + m[0][2] z + m[0][3]. They include constraints,
 * but no camera. */
typedef struct sinew_layer_pose {
    size_t size;
    double world[3][4]; /* Layer space to the player's comp. */
    double local[3][4]; /* Layer space to the parent's. */
    double pivot[3];    /* Where the anchor is in the player's comp. */
    double opacity;     /* The layer's own, from 0 to 1. */
    bool active;        /* Switched on and between its in and out points, as are its precomps. */
} sinew_layer_pose;

SINEW_API sinew_status sinew_player_pose(sinew_player *player, sinew_layer_handle layer,
                                         sinew_layer_pose *pose, sinew_error *error);

typedef struct sinew_surface {
    size_t size;
    uint8_t *pixels; /* Receives 8-bit RGBA, top row first. Aligned to 4 bytes. */
    int width, height;
    size_t stride;      /* Bytes from row to row, a multiple of 4. Default: 4 * width. */
    bool premultiplied; /* Default: straight alpha. */
    /* The part of the comp that is stretched over the pixels. Default: all of it. */
    double view_left, view_top, view_width, view_height;
} sinew_surface;

/* Replaces every pixel of the surface. */
SINEW_API sinew_status sinew_player_draw(sinew_player *player, const sinew_surface *surface,
                                         sinew_error *error);

#ifdef __cplusplus
}
#endif

#endif
