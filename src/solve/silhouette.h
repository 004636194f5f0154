/* Where artwork is opaque, and what that says about joints.
 * Points and lengths are pixels of one shared space (usually the comp's), whatever the cell size.
 * Silhouettes that are used together must have the same cell size. */
#pragma once

#include "base/arena.h"
#include "base/geometry.h"
#include "base/image.h"

/* Owns every result here. A zeroed one is ready. Running out of memory sets `failed` and gives
 * empty results from then on, so one check at the end is enough. */
typedef struct sn_silhouettes {
    sn_arena arena;
    bool failed;
} sn_silhouettes;

/* Zeroed memory from the arena, or NULL with `failed` set. */
void *sn_silhouettes_alloc(sn_silhouettes *all, size_t count, size_t size);
void sn_silhouettes_free(sn_silhouettes *all);

/* A grid of square cells. Cell (x, y) is centred on ((x + ½)·cell, (y + ½)·cell). */
typedef struct sn_silhouette {
    uint8_t *cells; /* 1 inside, 0 outside; the rows of `box`, top first. */
    sn_box box;     /* In cells, tight. All zeros when empty. */
    double cell;
    size_t count; /* Of the cells that are inside. */
} sn_silhouette;

typedef struct sn_disc {
    sn_vec2 centre;
    double radius;
} sn_disc;

/* The cells whose centres fall on pixels with an alpha of at least `threshold` (128 is usual).
 * `place` takes the image's pixels to the shared space. Empty if it has no inverse, or if the grid
 * would pass 2^28 cells. */
sn_silhouette sn_silhouette_from_image(sn_silhouettes *all, const sn_image *image, sn_affine place,
                                       double cell, int threshold);
/* Only the cells that touch `window`. */
sn_silhouette sn_silhouette_from_window(sn_silhouettes *all, const sn_image *image, sn_affine place,
                                        sn_rect window, double cell, int threshold);
/* To make one by hand: set the cells of a blank one, then trim it, which counts them. */
sn_silhouette sn_silhouette_blank(sn_silhouettes *all, sn_box box, double cell);
void sn_silhouette_trim(sn_silhouette *a);

/* Results may share their cells with the arguments. */
sn_silhouette sn_silhouette_within(sn_silhouettes *all, const sn_silhouette *a, sn_disc disc);
sn_silhouette sn_silhouette_union(sn_silhouettes *all, const sn_silhouette *a,
                                  const sn_silhouette *b);
sn_silhouette sn_silhouette_intersect(sn_silhouettes *all, const sn_silhouette *a,
                                      const sn_silhouette *b);
/* Everything within `distance` of it. */
sn_silhouette sn_silhouette_grow(sn_silhouettes *all, const sn_silhouette *a, double distance);
/* With its holes filled, and without islands smaller than `share` of the largest. Unless NULL,
 * `islands` gets how many are left. */
sn_silhouette sn_silhouette_solid(sn_silhouettes *all, const sn_silhouette *a, double share,
                                  int *islands);

static inline bool sn_silhouette_has_cell(const sn_silhouette *a, int x, int y) {
    const sn_box b = a->box;
    return x >= b.left && x < b.right && y >= b.top && y < b.bottom &&
           a->cells[(size_t)(y - b.top) * (size_t)(b.right - b.left) + (size_t)(x - b.left)];
}
static inline sn_vec2 sn_silhouette_cell_centre(const sn_silhouette *a, int x, int y) {
    return (sn_vec2){(x + 0.5) * a->cell, (y + 0.5) * a->cell};
}
static inline double sn_silhouette_area(const sn_silhouette *a) {
    return (double)a->count * a->cell * a->cell;
}
bool sn_silhouette_contains(const sn_silhouette *a, sn_vec2 point);
sn_rect sn_silhouette_bounds(const sn_silhouette *a);
sn_vec2 sn_silhouette_centroid(const sn_silhouette *a);
/* The area that both cover. */
double sn_silhouette_overlap(const sn_silhouette *a, const sn_silhouette *b);
/* The centre of the inside cell nearest to `point`; `point` itself if it is inside, or if none is.
 */
sn_vec2 sn_silhouette_nearest(const sn_silhouette *a, sn_vec2 point);
/* How far one can go from `from` along a unit `direction` before leaving it. */
double sn_silhouette_reach(const sn_silhouette *a, sn_vec2 from, sn_vec2 direction);

/* Exact Euclidean distances between cell centres, in cells, for each cell of `box`: to the nearest
 * cell that is outside (`to_inside` false) or inside. Only cells of `box` count as inside, and all
 * beyond it are outside. NULL for an empty box. */
float *sn_silhouette_distances(sn_silhouettes *all, const sn_silhouette *a, sn_box box,
                               bool to_inside);
/* Along a ridge of equal discs, the middle one. */
sn_disc sn_silhouette_largest_disc(sn_silhouettes *all, const sn_silhouette *a);

/* The middle of a long shape from one end to the other, at even steps. Each end is the centre of
 * the last disc that fits, so a capsule's axis joins the centres of its caps, and a disc's has no
 * length. */
enum { SN_AXIS_POINTS = 33 };
typedef struct sn_medial_axis {
    sn_disc points[SN_AXIS_POINTS];
    double length;
    sn_disc widest;  /* The largest disc of all, which may lie off the axis. */
    sn_vec2 tips[2]; /* On the outline, beyond the first and the last point. */
} sn_medial_axis;

/* Of the island that holds the largest disc. The first end is the one nearer to `from`, if given.
 */
sn_medial_axis sn_silhouette_axis(sn_silhouettes *all, const sn_silhouette *a, const sn_vec2 *from);
void sn_medial_axis_reverse(sn_medial_axis *axis);
/* `fraction` is of the length, 0 to 1. */
sn_disc sn_medial_axis_at(const sn_medial_axis *axis, double fraction);

typedef struct sn_contact {
    /* The largest disc that both cover. Where they only touch or overlap in a sliver, the middle
     * of the seam and half its length. */
    sn_disc disc;
    double overlap; /* Area. */
    double bridged; /* The distance between them; 0 if they touch. Infinite if one is empty. */
    bool seam;
} sn_contact;

sn_contact sn_silhouette_contact(sn_silhouettes *all, const sn_silhouette *a,
                                 const sn_silhouette *b);

typedef struct sn_joint_guess {
    sn_disc disc;
    double confidence; /* 0 to 1. */
    const char *why;   /* A constant phrase, such as "the round end that lies over its parent". */
} sn_joint_guess;

/* Where `child` turns on `parent`. A long child that lies over its parent, or touches it twice,
 * turns at one end: the one nearer to `near`, or if that is NULL the one that is deeper in the
 * parent, and failing that the upper. */
sn_joint_guess sn_silhouette_joint(sn_silhouettes *all, const sn_silhouette *parent,
                                   const sn_silhouette *child, const sn_vec2 *near);
/* The same for a child whose axis is known and starts at the end that it turns on. */
sn_joint_guess sn_silhouette_joint_on_axis(sn_silhouettes *all, const sn_silhouette *parent,
                                           const sn_silhouette *child, const sn_medial_axis *axis);

/* Of the largest disc about `point` that the two cover, across cracks of up to `crack` cells. */
double sn_silhouette_covered_radius(const sn_silhouette *a, const sn_silhouette *b, sn_vec2 point,
                                    int crack);

typedef struct sn_joint_gap {
    double radius; /* Of the disc about the joint that the two cover at rest, less a cell. */
    double area;   /* Of that disc which neither covers, at the worst angle. */
    double angle;  /* That angle, in radians clockwise. */
    double hidden; /* How much of `area` lies under or over `others`. */
} sn_joint_gap;

/* Turns the child about `joint` through ±`swing` radians. Hairlines between the two are bridged
 * first. `others` may be NULL. */
sn_joint_gap sn_silhouette_gap(sn_silhouettes *all, const sn_silhouette *parent,
                               const sn_silhouette *child, sn_vec2 joint, double swing,
                               const sn_silhouette *others);

/* In the pixels of the image that is extended. */
typedef struct sn_extension {
    sn_disc disc;
    double clearance;      /* Pixels this near the part stay as they are: a drawn crack. */
    const sn_image *cover; /* Unless NULL, only what this hides is painted. */
    sn_affine to_cover;
} sn_extension;

/* Continues a part's surface over a disc, in place: each pixel of the disc
 * is backed with the colour of the nearest solid pixel well inside the part, and an outline that
 * the part has is carried round the rim. Opaque pixels never change, nor does anything outside the
 * disc, so pad the image first if the disc passes its edge. Alpha is straight. */
bool sn_silhouette_extend(sn_image *image, const sn_extension *extension, sn_error *err);
