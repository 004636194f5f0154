#include "raster/texture.h"

#include "raster/kernels_shared.h"

#include <stdlib.h>
#include <string.h>

sn_texture *sn_texture_create(const sn_image *image, sn_error *err) {
    sn_texture *texture = sn_allocated(calloc(1, sizeof *texture), err);
    if (!texture)
        return NULL;
    if (pthread_mutex_init(&texture->lock, NULL) != 0) {
        free(texture);
        return sn_allocated(NULL, err);
    }
    texture->image = image;
    texture->grid = (sn_box){0, 0, image->width, image->height};
    return texture;
}

void sn_texture_align(sn_texture *texture, sn_box grid) {
    texture->grid = grid;
}

void sn_texture_free(sn_texture *texture) {
    if (!texture)
        return;
    for (sn_level *level = texture->levels, *next; level; level = next) {
        next = level->next;
        free(level);
    }
    pthread_mutex_destroy(&texture->lock);
    free(texture);
}

const sn_image *sn_texture_image(const sn_texture *texture) {
    return texture->image;
}

sn_texture *sn_texture_transient(sn_arena *arena, sn_image image) {
    sn_texture *texture = sn_arena_new(arena, sn_texture, 1);
    if (!texture || !(texture->image = sn_arena_copy(arena, &image, sizeof image)))
        return NULL;
    texture->transient = true;
    texture->visible = texture->grid = (sn_box){0, 0, image.width, image.height};
    texture->measured = true;
    return texture;
}

sn_box sn_texture_visible(const sn_texture *texture) {
    if (!atomic_load_explicit(&texture->measured, memory_order_acquire)) {
        sn_texture *lazy = (sn_texture *)texture;
        pthread_mutex_lock(&lazy->lock);
        if (!lazy->measured)
            lazy->visible = sn_image_opaque_box(lazy->image);
        lazy->measured = true;
        pthread_mutex_unlock(&lazy->lock);
    }
    return texture->visible;
}

/* One side of a level: `count` texels, from `first`, each `size` of the texture's. Texel 0 starts
 * at `origin`. */
typedef struct axis {
    double size, origin;
    int first, count;
} axis;

static axis plan_axis(int start, int side, int from, int to, int shrink) {
    double size = 1 << shrink;
    /* An odd side is divided evenly, so that an opaque picture stays opaque to its edge. A short
     * one is not: its texels would be much too small, and shimmer. */
    if (side >= 8 * size)
        size = side / ceil(side / size);
    double origin = fmod(start, size);
    int first = sn_pixel_floor((from - origin) / size);
    return (axis){size, origin, first,
                  sn_int_max(sn_pixel_ceil((to - origin) / size - 1e-9) - first, 1)};
}

/* How much of texel `index` lies between two places. */
static float share(int index, double from, double to) {
    return (float)((to < index + 1 ? to : index + 1) - (from > index ? from : index));
}

typedef struct builder {
    const sn_texture *texture;
    axis x, y;
    float *sums; /* One for each byte of a visible row. */
} builder;

static void add_row(const builder *b, int y, float weight) {
    sn_box visible = b->texture->visible;
    const uint8_t *texel = sn_image_at(b->texture->image, visible.left, y);
    float *sum = b->sums;
    for (int x = visible.left; x < visible.right; x++, texel += 4, sum += 4) {
        float alpha = weight * (float)texel[3];
        float scale = b->texture->transient ? weight : alpha * (1.0F / 255);
        float color[4] = {scale * (float)texel[0], scale * (float)texel[1], scale * (float)texel[2],
                          alpha};
        for (int c = 0; c < 4; c++)
            sum[c] += color[c];
    }
}

/* Each texel is the mean of the area that it covers. */
static void shrunk_row(const builder *b, int row, uint8_t *out) {
    sn_box visible = b->texture->visible;
    memset(b->sums, 0, (size_t)sn_box_width(visible) * 4 * sizeof(float));
    double top = b->y.origin + (b->y.first + row) * b->y.size, bottom = top + b->y.size;
    for (int y = sn_int_max(sn_pixel_floor(top), visible.top); y < visible.bottom && y < bottom;
         y++)
        add_row(b, y, share(y, top, bottom));

    float per_area = (float)(1 / (b->x.size * b->y.size));
    for (int column = 0; column < b->x.count; column++, out += 4) {
        double left = b->x.origin + (b->x.first + column) * b->x.size, right = left + b->x.size;
        float sum[4] = {0};
        for (int x = sn_int_max((int)left, visible.left); x < visible.right && x < right; x++) {
            float weight = share(x, left, right);
            for (int c = 0; c < 4; c++)
                sum[c] += weight * b->sums[4 * (x - visible.left) + c];
        }
        float alpha = sn_float_min(sum[3] * per_area, 255);
        for (int c = 0; c < 4; c++)
            out[c] = (uint8_t)(sn_float_min(sum[c] * per_area, alpha) + 0.5F);
    }
}

static void whole_row(const builder *b, int row, uint8_t *out) {
    size_t size = (size_t)b->x.count * 4;
    memcpy(out, sn_image_at(b->texture->image, b->x.first, b->y.first + row), size);
    if (!b->texture->transient)
        sn_image_premultiply(&(sn_image){out, b->x.count, 1, size});
}

static void interleave(uint8_t *restrict out, const uint8_t *restrict upper,
                       const uint8_t *restrict lower, size_t size) {
    enum { BLOCK = 16 }; /* A fixed length, which compilers turn into vectors. */
    for (; size >= BLOCK; size -= BLOCK, out += 2 * BLOCK, upper += BLOCK, lower += BLOCK) {
        for (int i = 0; i < BLOCK; i++) {
            out[2 * i] = upper[i];
            out[2 * i + 1] = lower[i];
        }
    }
    for (size_t i = 0; i < size; i++) {
        out[2 * i] = upper[i];
        out[2 * i + 1] = lower[i];
    }
}

static void add_to_hull(sn_texel_pairs *texels, const uint8_t *row, int y) {
    int first = 0, last = texels->columns - 1;
    while (first < last && !row[4 * first + 3])
        first++;
    if (first == last)
        return;
    while (!row[4 * last + 3])
        last--;
    for (int i = 0; i < SN_HULL_SLABS; i++) {
        /* A texel reaches one further on each side; the rest allows for rounding. */
        float reach = 1.03F * (sn_slab_u[i] + fabsf(sn_slab_v[i])), down = sn_slab_v[i] * (float)y;
        texels->low[i] = sn_float_min(texels->low[i], sn_slab_u[i] * (float)first + down - reach);
        texels->high[i] = sn_float_max(texels->high[i], sn_slab_u[i] * (float)last + down + reach);
    }
}

/* `upper` and `lower` are zeroed rows to work in. */
static void fill_level(sn_level *level, const builder *b, uint8_t *upper, uint8_t *lower) {
    sn_texel_pairs *texels = &level->texels;
    size_t row_size = (size_t)texels->columns * 4;
    for (int i = 0; i < SN_HULL_SLABS; i++) {
        texels->low[i] = INFINITY;
        texels->high[i] = -INFINITY;
    }
    for (int y = 0; y < texels->rows; y++) {
        if (y >= b->y.count || sn_box_is_empty(b->texture->visible))
            memset(lower, 0, row_size);
        else if (level->shrink_x || level->shrink_y)
            shrunk_row(b, y, lower + 4);
        else
            whole_row(b, y, lower + 4);
        add_to_hull(texels, lower, y + 1);
        interleave((uint8_t *)(level + 1) + (size_t)y * 2 * row_size, upper, lower, row_size);
        uint8_t *spare = upper;
        upper = lower;
        lower = spare;
    }
    for (int i = 0; i < SN_HULL_SLABS; i++) {
        if (texels->low[i] > texels->high[i])
            texels->low[i] = texels->high[i] = 0;
    }
}

static sn_level *build_level(const sn_texture *texture, int shrink_x, int shrink_y,
                             sn_arena *arena) {
    sn_box visible = texture->visible, grid = texture->grid;
    builder b = {texture,
                 plan_axis(grid.left, sn_box_width(grid), visible.left, visible.right, shrink_x),
                 plan_axis(grid.top, sn_box_height(grid), visible.top, visible.bottom, shrink_y)};
    int columns = b.x.count + 3, rows = b.y.count + 2;
    size_t size = sizeof(sn_level) + (size_t)columns * (size_t)rows * 8;
    size_t row_size = (size_t)columns * 4;
    size_t work_size = 2 * row_size + (size_t)sn_box_width(visible) * 4 * sizeof(float);
    uint8_t *work =
        texture->transient ? sn_arena_zeroed(arena, work_size, 1) : calloc(work_size, 1);
    if (!work)
        return NULL;
    sn_level *level = texture->transient ? sn_arena_alloc(arena, size, 1) : malloc(size);
    if (level) {
        *level = (sn_level){.shrink_x = shrink_x,
                            .shrink_y = shrink_y,
                            .scale = {1 / b.x.size, 1 / b.y.size},
                            .offset = {0.5 - b.x.first - b.x.origin / b.x.size,
                                       0.5 - b.y.first - b.y.origin / b.y.size},
                            .texels = {(const uint8_t *)(level + 1), columns, rows}};
        b.sums = (float *)(work + 2 * row_size);
        fill_level(level, &b, work, work + row_size);
    }
    if (!texture->transient)
        free(work);
    return level;
}

static const sn_level *find_level(const sn_texture *texture, int shrink_x, int shrink_y) {
    const sn_level *level = atomic_load_explicit(&texture->levels, memory_order_acquire);
    while (level && (level->shrink_x != shrink_x || level->shrink_y != shrink_y))
        level = level->next;
    return level;
}

static const sn_level *add_level(sn_texture *texture, int shrink_x, int shrink_y, sn_arena *arena) {
    sn_level *level = build_level(texture, shrink_x, shrink_y, arena);
    if (!level)
        return NULL;
    level->next = texture->levels;
    while (!atomic_compare_exchange_weak(&texture->levels, &level->next, level))
        continue;
    return level;
}

const sn_level *sn_texture_level(const sn_texture *texture, int shrink_x, int shrink_y,
                                 sn_arena *arena) {
    const sn_level *level = find_level(texture, shrink_x, shrink_y);
    if (level)
        return level;
    sn_texture *lazy = (sn_texture *)texture;
    if (texture->transient) /* Two threads may both make it; either copy will do. */
        return add_level(lazy, shrink_x, shrink_y, arena);
    sn_texture_visible(texture);
    pthread_mutex_lock(&lazy->lock);
    level = find_level(texture, shrink_x, shrink_y);
    if (!level)
        level = add_level(lazy, shrink_x, shrink_y, arena);
    pthread_mutex_unlock(&lazy->lock);
    return level;
}
