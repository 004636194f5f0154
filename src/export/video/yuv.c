#include "export/video/yuv.h"

#include "export/frames/runs.h"
#include "raster/raster.h"

#include <string.h>

/* Pixels of each of two rows. A fixed count lets compilers use vectors. */
enum { BLOCK = SN_RUN_BLOCK };

/* Compiled into each caller, with that caller's instruction set. */
#define INLINED static inline __attribute__((always_inline))

/* BT.709's weights, times 2^16 · 219/255 for luma and 2^16 · 224/255 for chroma. Each set of chroma
 * weights adds up to 0, so that greys stay grey. */
static inline uint8_t luma(int r, int g, int b) {
    return (uint8_t)((11966 * r + 40254 * g + 4064 * b + (16 << 16) + (1 << 15)) >> 16);
}
/* These two take sums of four pixels. */
static inline uint8_t chroma_blue(int r, int g, int b) {
    return (uint8_t)((-6596 * r - 22188 * g + 28784 * b + (128 << 18) + (1 << 17)) >> 18);
}
static inline uint8_t chroma_red(int r, int g, int b) {
    return (uint8_t)((28784 * r - 26145 * g - 2639 * b + (128 << 18) + (1 << 17)) >> 18);
}

/* Two rows of pixels, and where they go. */
typedef struct row_pair {
    const uint8_t *pixels[2], *next[2];
    uint8_t *luma[2], *blue, *red;
} row_pair;

INLINED void convert_block(const row_pair *rows, size_t x) {
    uint32_t pixels[2 * BLOCK];
    uint8_t y[2 * BLOCK], blue[BLOCK / 2], red[BLOCK / 2];
    memcpy(pixels, rows->pixels[0] + 4 * x, 4 * BLOCK);
    memcpy(pixels + BLOCK, rows->pixels[1] + 4 * x, 4 * BLOCK);

    for (int i = 0; i < 2 * BLOCK; i++)
        y[i] = luma(pixels[i] & 255, pixels[i] >> 8 & 255, pixels[i] >> 16 & 255);
    for (int i = 0; i < BLOCK / 2; i++) {
        uint32_t a = pixels[2 * i], b = pixels[2 * i + 1];
        uint32_t c = pixels[BLOCK + 2 * i], d = pixels[BLOCK + 2 * i + 1];
        uint32_t rb = (a & 0xff00ff) + (b & 0xff00ff) + (c & 0xff00ff) + (d & 0xff00ff);
        uint32_t g = ((a & 0xff00) + (b & 0xff00) + (c & 0xff00) + (d & 0xff00)) >> 8;
        blue[i] = chroma_blue(rb & 0xffff, g, rb >> 16);
        red[i] = chroma_red(rb & 0xffff, g, rb >> 16);
    }
    memcpy(rows->luma[0] + x, y, BLOCK);
    memcpy(rows->luma[1] + x, y + BLOCK, BLOCK);
    memcpy(rows->blue + x / 2, blue, sizeof blue);
    memcpy(rows->red + x / 2, red, sizeof red);
}

/* Returns how many pixels of each row it converted: none, unless they start with a flat block. */
INLINED size_t convert_flat(const row_pair *rows, size_t x, size_t width) {
    const uint8_t *upper = rows->pixels[0] + 4 * x, *lower = rows->pixels[1] + 4 * x;
    uint32_t pixel;
    memcpy(&pixel, upper, 4);
    size_t run = 0;
    while (x + run + BLOCK <= width && sn_flat_run(upper + 4 * run, BLOCK, pixel, ~0u) &&
           sn_flat_run(lower + 4 * run, BLOCK, pixel, ~0u)) {
        __builtin_prefetch(rows->next[0] + 4 * (x + run));
        __builtin_prefetch(rows->next[1] + 4 * (x + run));
        run += BLOCK;
    }
    if (run == 0)
        return 0;
    int r = upper[0], g = upper[1], b = upper[2];
    memset(rows->luma[0] + x, luma(r, g, b), run);
    memset(rows->luma[1] + x, luma(r, g, b), run);
    memset(rows->blue + x / 2, chroma_blue(4 * r, 4 * g, 4 * b), run / 2);
    memset(rows->red + x / 2, chroma_red(4 * r, 4 * g, 4 * b), run / 2);
    return run;
}

static void convert_square(const row_pair *rows, size_t x, size_t width) {
    int sum[3] = {0};
    for (size_t i = 0; i < 4; i++) {
        size_t column = x + i % 2;
        const uint8_t *pixel = rows->pixels[i / 2] + 4 * (column < width ? column : x);
        rows->luma[i / 2][column] = luma(pixel[0], pixel[1], pixel[2]);
        for (int channel = 0; channel < 3; channel++)
            sum[channel] += pixel[channel];
    }
    rows->blue[x / 2] = chroma_blue(sum[0], sum[1], sum[2]);
    rows->red[x / 2] = chroma_red(sum[0], sum[1], sum[2]);
}

static inline const uint8_t *row_or_last(const sn_image *image, int y) {
    return sn_image_at(image, 0, y < image->height ? y : image->height - 1);
}

INLINED void convert(sn_buffer *out, const sn_image *image) {
    size_t width = (size_t)image->width, half_width = (width + 1) / 2;
    size_t chroma_size = half_width * (((size_t)image->height + 1) / 2);
    uint8_t *planes = sn_buffer_extend(out, 6 * chroma_size);
    for (int y = 0; planes && y < image->height; y += 2) {
        uint8_t *luma_row = planes + (size_t)y * 2 * half_width;
        uint8_t *blue_row = planes + 4 * chroma_size + (size_t)y / 2 * half_width;
        const row_pair rows = {{row_or_last(image, y), row_or_last(image, y + 1)},
                               {row_or_last(image, y + 2), row_or_last(image, y + 3)},
                               {luma_row, luma_row + 2 * half_width},
                               blue_row,
                               blue_row + chroma_size};
        size_t x = 0;
        for (size_t flat; x + BLOCK <= width; x += flat ? flat : BLOCK)
            if (!(flat = convert_flat(&rows, x, width)))
                convert_block(&rows, x);
        for (; x < width; x += 2)
            convert_square(&rows, x, width);
    }
}

#ifdef __x86_64__
__attribute__((target("avx2"))) static void convert_with_avx2(sn_buffer *out,
                                                              const sn_image *image) {
    convert(out, image);
}
#endif

void sn_yuv_add(sn_buffer *out, const sn_image *image) {
#ifdef __x86_64__
    if (strcmp(sn_raster_default_kernel(), "avx2") == 0) {
        convert_with_avx2(out, image);
        return;
    }
#endif
    convert(out, image);
}

static inline int straighten(int premultiplied, int alpha, int full) {
    return premultiplied >= alpha ? full : (premultiplied * full + alpha / 2) / alpha;
}

typedef struct planes {
    uint8_t *luma, *blue, *red, *alpha;
} planes;

/* Colours are weighted by alpha, and empty pixels take their neighbours', so edges get no fringe.
 */
static void convert_square_with_alpha(const sn_image *image, int left, int top, planes *to) {
    int right = left + 2 < image->width ? left + 2 : image->width;
    int bottom = top + 2 < image->height ? top + 2 : image->height;
    int sum[4] = {0};
    for (int y = top; y < bottom; y++)
        for (int x = left; x < right; x++)
            for (int channel = 0; channel < 4; channel++)
                sum[channel] += sn_image_at(image, x, y)[channel];
    for (int channel = 0; channel < 3; channel++)
        sum[channel] = sum[3] ? straighten(sum[channel], sum[3], 4 * 255) : 0;
    *to->blue++ = chroma_blue(sum[0], sum[1], sum[2]);
    *to->red++ = chroma_red(sum[0], sum[1], sum[2]);

    for (int y = top; y < bottom; y++)
        for (int x = left; x < right; x++) {
            const uint8_t *p = sn_image_at(image, x, y);
            size_t at = (size_t)y * (size_t)image->width + (size_t)x;
            to->alpha[at] = p[3];
            if (p[3] == 255)
                to->luma[at] = luma(p[0], p[1], p[2]);
            else if (p[3] == 0)
                to->luma[at] = luma(sum[0] / 4, sum[1] / 4, sum[2] / 4);
            else
                to->luma[at] = luma(straighten(p[0], p[3], 255), straighten(p[1], p[3], 255),
                                    straighten(p[2], p[3], 255));
        }
}

void sn_yuv_add_with_alpha(sn_buffer *out, const sn_image *image) {
    size_t width = (size_t)image->width, height = (size_t)image->height;
    size_t size = width * height, chroma_size = ((width + 1) / 2) * ((height + 1) / 2);
    uint8_t *start = sn_buffer_extend(out, 2 * size + 2 * chroma_size);
    if (!start)
        return;
    planes to = {start, start + size, start + size + chroma_size, start + size + 2 * chroma_size};
    for (int y = 0; y < image->height; y += 2)
        for (int x = 0; x < image->width; x += 2)
            convert_square_with_alpha(image, x, y, &to);
}
