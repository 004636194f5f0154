/* Works out a character's body from layered artwork. Names propose, geometry decides.
 * There is no scene here: layers go in, decisions come out. Points are document pixels, and a
 * layer is its index in the input, or -1 for none. */
#pragma once

#include "base/arena.h"
#include "base/blend.h"
#include "base/geometry.h"
#include "base/image.h"
#include "base/json.h"

typedef struct sn_anatomy_layer {
    const char *name;
    const char *const *groups; /* Outermost first. */
    size_t group_count;
    long long id; /* What {"id":N} means in the overrides. */
    bool visible; /* False too if a group of it is hidden. */
    bool clipped; /* To the nearest unclipped layer below. */
    double opacity;
    sn_blend blend;
    sn_image image;  /* Straight alpha; may be empty. */
    sn_affine place; /* From the image's pixels to the document. */
} sn_anatomy_layer;

typedef struct sn_anatomy_input {
    int width, height;
    const sn_anatomy_layer *layers; /* From the bottom up. */
    size_t layer_count;
    const json_t *overrides; /* See docs/auto-rig.md. May be NULL. */
} sn_anatomy_input;

typedef enum sn_role {
    SN_ROLE_UNPLACED, /* Visible, but touching nothing: it stays with the root. */
    SN_ROLE_HIPS,
    SN_ROLE_TORSO,
    SN_ROLE_NECK,
    SN_ROLE_HEAD,
    SN_ROLE_ARM, /* From the shoulder to the wrist or beyond, in one piece. */
    SN_ROLE_UPPER_ARM,
    SN_ROLE_FOREARM,
    SN_ROLE_HAND,
    SN_ROLE_LEG, /* Likewise. */
    SN_ROLE_THIGH,
    SN_ROLE_SHIN,
    SN_ROLE_FOOT,
    SN_ROLE_TAIL,
    SN_ROLE_JOINT, /* A ball or pad over a joint. */
    SN_ROLE_EYE,   /* The white, or a whole eye. */
    SN_ROLE_PUPIL,
    SN_ROLE_LID, /* A lid or lashes, or a drawing of the closed eye. */
    SN_ROLE_BROW,
    SN_ROLE_MOUTH,
    SN_ROLE_NOSE,
    SN_ROLE_EAR,
    SN_ROLE_HAIR,
    SN_ROLE_WING,
    SN_ROLE_CLOTHING,
    SN_ROLE_PROP,
    SN_ROLE_DETAIL, /* Outline, shading or more of the same part: one body with its parent. */
    SN_ROLE_BACKGROUND,
    SN_ROLE_MARKER,
    SN_ROLE_UNUSED, /* Empty, or hidden in the artwork and no drawing of any set. */
    SN_ROLE_COUNT
} sn_role;

/* The artist's label where there is one; otherwise the character's own side. */
typedef enum sn_side { SN_SIDE_NONE, SN_SIDE_LEFT, SN_SIDE_RIGHT } sn_side;
typedef enum sn_view { SN_VIEW_FRONT, SN_VIEW_THREE_QUARTER, SN_VIEW_SIDE, SN_VIEW_BACK } sn_view;
typedef enum sn_limb_kind { SN_LIMB_ARM, SN_LIMB_LEG, SN_LIMB_TAIL } sn_limb_kind;

/* As results and overrides spell them, each list ending in NULL. */
extern const char *const sn_role_names[];
extern const char *const sn_side_names[];
extern const char *const sn_view_names[];
extern const char *const sn_limb_kind_names[];

/* What was decided about one layer. */
typedef struct sn_part {
    sn_role role;
    sn_side side;
    int parent; /* -1: the root. */
    sn_vec2 joint;
    /* Above 0 where turning would open a gap: the radius of the disc about `joint` to fill. */
    double fill_radius;
    double fill_clearance; /* What the fill must leave open, where the two are drawn apart. */
    double fill_reach; /* If not 0, the radius wanted, though it would show through the cover. */
    bool marked;       /* The joint is the artist's: a marker, a ball or an override. */
    double confidence; /* 0 to 1. */
    const char *why;
    sn_rect bounds;   /* Of what is opaque. */
    bool hide;        /* Visible in the artwork, and to be switched off. */
    bool show;        /* Hidden in the artwork, and switched on by an override. */
    bool trails;      /* Hangs loosely from its joint, as a lock of hair or a cape does. */
    int limb;         /* The limb that it is or rides on, or -1. */
    int set, drawing; /* Which alternative it belongs to, or -1. */
} sn_part;

enum { SN_MAX_TAIL_LINKS = 8 };

typedef struct sn_anatomy_limb {
    sn_limb_kind kind;
    sn_side side;
    bool far; /* Behind its twin, in a side or three-quarter view. */
    /* The layers that draw the upper bone, the lower bone and the hand or foot. One layer may draw
     * two or all three, and must then be skinned. The first two are -1 for a hand or foot that
     * floats. For a tail, see `links`. */
    int upper, lower, end;
    int parent;
    sn_vec2 root, middle, wrist; /* Shoulder, elbow and wrist; or hip, knee and ankle. */
    sn_vec2 tip;                 /* Of the fingers, the toes or the tail. */
    sn_vec2 heel, toe;           /* Legs: the ends of the sole. */
    double width;                /* At the middle joint. */
    /* +1 if the lower bone turns clockwise on screen as the limb folds, else -1. */
    int bend;
    int links[SN_MAX_TAIL_LINKS]; /* A tail's layers, from the body out. */
    size_t link_count;
} sn_anatomy_limb;

/* One eye, or both where they share their layers. */
typedef struct sn_anatomy_eye {
    sn_side side;
    int white, pupil, lid, brow;
    int closed; /* A drawing of it shut, to swap in for a blink. */
    bool both;
} sn_anatomy_eye;

enum { SN_MOUTH_POSE_COUNT = 7 }; /* Closed, A/I, E, O, M/B/P, F/V, smile. */

typedef struct sn_drawing {
    const char *name;
    int layer; /* Its main layer. Any others have the same `set` and `drawing`. */
} sn_drawing;

/* Drawings of one thing, of which one shows at a time. */
typedef struct sn_drawing_set {
    const char *name;
    sn_role role;
    sn_drawing *drawings;
    size_t count;
    int shown;
} sn_drawing_set;

typedef struct sn_anatomy {
    sn_part *parts; /* One for each layer. */
    size_t part_count;
    sn_anatomy_limb *limbs; /* Arms, legs, tails; the screen-left one of a pair first. */
    size_t limb_count;
    int hips, torso, neck, head; /* Only the torso is certain to exist. */

    sn_anatomy_eye *eyes;
    size_t eye_count;
    int mouth;     /* The one that shows at rest. */
    int mouth_set; /* Or -1 if there is at most one drawing. */
    /* The drawing of `mouth_set` for each pose, or -1 where none was drawn for it. */
    int mouth_poses[SN_MOUTH_POSE_COUNT];
    sn_drawing_set *sets;
    size_t set_count;

    sn_view view;
    int facing;        /* +1 towards the right of the screen, -1 the left. Never 0. */
    bool profile_feet; /* The feet all point the way it faces, even if the body is drawn frontally.
                        */
    double ground;     /* The y of the soles, or of the lowest pixel if there are no legs. */
    sn_rect bounds;    /* Of the figure. */
    sn_vec2 pelvis;    /* Where the body turns on its legs. */

    const char **warnings;
    size_t warning_count;
    sn_arena arena;
} sn_anatomy;

/* Fails, saying what it needs, on a flat picture, on artwork in which it finds no body, and on
 * overrides that make no sense. The result does not point into the input. */
sn_anatomy *sn_anatomy_find(const sn_anatomy_input *input, sn_error *err);
void sn_anatomy_free(sn_anatomy *anatomy);
