/* Textures, and the copies of them at each size that the kernels sample. */
#pragma once

#include "raster/box.h"
#include "raster/kernels.h"
#include "raster/raster.h"

#include <stdatomic.h>

/* A texture halved `shrink_x` times in width and `shrink_y` times in height, without its
 * transparent margins. */
typedef struct sn_level {
    struct sn_level *next;
    int shrink_x, shrink_y;
    sn_vec2 scale, offset; /* From the texture's texels to the coordinates of `texels`. */
    sn_texel_pairs texels;
} sn_level;

struct sn_texture {
    const sn_image *image;
    /* Pixels drawn for one frame: premultiplied, and with levels that live in arenas. */
    bool transient;
    atomic_bool measured;
    sn_box visible;
    sn_box grid; /* What the levels divide evenly. */
    _Atomic(sn_level *) levels;
    pthread_mutex_t lock; /* Held to make what is lazy. Not used when transient. */
};

/* `image` is premultiplied. It needs no freeing. */
sn_texture *sn_texture_transient(sn_arena *arena, sn_image image);

/* Around the texels that are not transparent. */
sn_box sn_texture_visible(const sn_texture *texture);

/* Past this many texels to a pixel, what is left is too faint to show. */
#define SN_MAX_TEXEL_STEP 1e7

/* How many texels one pixel is, along each side of the texture. */
static inline sn_vec2 sn_texel_steps(sn_affine to_texels) {
    return (sn_vec2){sn_vec2_length((sn_vec2){to_texels.xx, to_texels.xy}),
                     sn_vec2_length((sn_vec2){to_texels.yx, to_texels.yy})};
}

/* How many times to halve a side along which one pixel is `step` texels. */
static inline int sn_shrink_for(double step) {
    /* Bilinear samples 1.2 to 2.4 texels apart come closest to the mean of a pixel. The limit is
     * no round number, so that no usual scale sits on it and flickers between two levels. */
    int shrink = 0;
    while (shrink < 24 && step > 2.4003 * (1 << shrink))
        shrink++;
    return shrink;
}

/* How many texels past the art a sample of that level can still catch some of it. */
static inline double sn_shrink_fringe(int shrink) {
    return shrink ? 1.5 * (1 << shrink) : 0.5;
}

/* Made on first use, from any thread; in `arena` if the texture is transient. NULL when memory
 * runs out. */
const sn_level *sn_texture_level(const sn_texture *texture, int shrink_x, int shrink_y,
                                 sn_arena *arena);

/* `to_texels` followed by the level's own scale and offset. */
static inline sn_affine sn_level_mapping(const sn_level *level, sn_affine to_texels) {
    sn_vec2 k = level->scale;
    return (sn_affine){
        to_texels.xx * k.x, to_texels.xy * k.x, to_texels.tx * k.x + level->offset.x,
        to_texels.yx * k.y, to_texels.yy * k.y, to_texels.ty * k.y + level->offset.y};
}
