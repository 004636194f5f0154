/* Artwork as the analysis takes it, and the ways in which tests disguise it. */
#pragma once

#include "import/artwork.h"
#include "rig/anatomy/anatomy.h"

enum { FIGURE_MAX_LAYERS = 400 };

typedef struct figure {
    sn_anatomy_input input;
    sn_anatomy_layer layers[FIGURE_MAX_LAYERS]; /* Each id is the layer's first place, from 0. */
    sn_artwork *artwork;
    sn_arena arena;
} figure;

figure *figure_create(int width, int height);
figure *figure_read(const char *path, sn_error *err);
/* Writes a temporary PSD of that name, with each layer resampled into its place. Clipped and
 * blended layers are left out. */
const char *figure_write(figure *f, const char *name);
void figure_free(figure *f);

/* Moves every layer's place, and the canvas with them. A negative `x` mirrors. */
void figure_scale(figure *f, double x, double y);
/* Shuffles the stack, apart from the layers that fill the canvas. */
void figure_shuffle(figure *f, uint64_t seed);
void figure_remove_names(figure *f);
/* The present place of the layer with this id. */
int figure_place(const figure *f, long long id);
