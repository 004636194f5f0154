/* Display list to pixels. The result is the same for any kernel and any number of threads. */
#pragma once

#include "base/pool.h"
#include "raster/draw.h"

/* Artwork made ready to sample. It borrows `image` (straight alpha), which must outlive it. What
 * is costly (mipmaps, the outline) is made on first use, safely from any thread. */
sn_texture *sn_texture_create(const sn_image *image, sn_error *err);
/* For a picture that was given a margin: it shrinks just as the part in `grid` would alone. Call it
 * before the texture is drawn. */
void sn_texture_align(sn_texture *texture, sn_box grid);
void sn_texture_free(sn_texture *texture);
const sn_image *sn_texture_image(const sn_texture *texture);

/* Kernels and scratch memory, for one caller at a time. Once warm it allocates nothing. */
typedef struct sn_raster sn_raster;

/* `kernel` is "scalar", "avx2" or "neon". NULL takes SINEW_SIMD, else the best that runs here. */
sn_raster *sn_raster_create(const char *kernel, sn_error *err);
void sn_raster_free(sn_raster *raster);

/* The name of the kernel that NULL chooses. */
const char *sn_raster_default_kernel(void);

/* Replaces every pixel of `surface` with the list over transparency, premultiplied.
 * `pool` may be NULL. */
bool sn_raster_draw(sn_raster *raster, sn_pool *pool, const sn_draw_list *list, sn_image *surface,
                    sn_error *err);
/* The same with straight alpha, which costs far less than converting afterwards. */
bool sn_raster_draw_straight(sn_raster *raster, sn_pool *pool, const sn_draw_list *list,
                             sn_image *surface, sn_error *err);
