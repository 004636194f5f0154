/* Paints the surface that an artist left out because another part hid it. */
#include "solve/silhouette.h"

#include <string.h>

enum { MAX_OUTLINE = 48 };

typedef struct colour {
    float r, g, b;
} colour;

/* The window of the image that is worked on. */
typedef struct patch {
    sn_image *image;
    sn_box box;
    int width, height;
    const float *depth;
    const float *away; /* From the part, where there is a clearance. */
    colour *colours;
    uint8_t *state;
    int *queue;
} patch;

enum { UNSEEN, QUEUED, KNOWN };

static colour colour_at(const patch *p, int i) {
    const uint8_t *pixel =
        sn_image_at(p->image, p->box.left + i % p->width, p->box.top + i / p->width);
    return (colour){pixel[0], pixel[1], pixel[2]};
}

static colour add(colour a, colour b, float weight) {
    return (colour){a.r + b.r * weight, a.g + b.g * weight, a.b + b.b * weight};
}

static float difference(colour a, colour b) {
    return fabsf(a.r - b.r) + fabsf(a.g - b.g) + fabsf(a.b - b.b);
}

/* Compares the mean colour of each ring in from the edge with the outermost. 0 if there is none. */
static int find_outline(const patch *p, sn_disc disc, colour *ink) {
    const int deepest = (int)sn_clamp(disc.radius / 2, 0, MAX_OUTLINE);
    colour sums[MAX_OUTLINE + 1] = {0};
    float counts[MAX_OUTLINE + 1] = {0};
    for (int i = 0; i < p->width * p->height; i++) {
        const int x = i % p->width, y = i / p->width, ring = (int)p->depth[i];
        /* The window's own border is no edge of the part. */
        if (ring && ring <= deepest &&
            hypot(p->box.left + x - disc.centre.x, p->box.top + y - disc.centre.y) <
                1.5 * disc.radius) {
            sums[ring] = add(sums[ring], colour_at(p, i), 1);
            counts[ring]++;
        }
    }
    int last = deepest;
    while (last > 1 && counts[last] == 0)
        last--;
    if (last < 2 || counts[1] == 0)
        return 0;
    *ink = add((colour){0}, sums[1], 1 / counts[1]);
    const colour inner = add((colour){0}, sums[last], 1 / counts[last]);
    const float contrast = difference(*ink, inner);
    if (contrast < 75 || ink->r + ink->g + ink->b > inner.r + inner.g + inner.b)
        return 0;
    int ring = 2;
    while (ring < last &&
           (counts[ring] == 0 ||
            difference(add((colour){0}, sums[ring], 1 / counts[ring]), *ink) < contrast / 2))
        ring++;
    return ring - 1;
}

static int queue_neighbours(patch *p, int i, int count, colour *mean) {
    const int x = i % p->width, y = i / p->width;
    colour sum = {0};
    float known = 0;
    for (int v = y ? y - 1 : y; v <= y + 1 && v < p->height; v++)
        for (int u = x ? x - 1 : x; u <= x + 1 && u < p->width; u++) {
            const int k = v * p->width + u;
            if (p->state[k] == KNOWN) {
                sum = add(sum, p->colours[k], 1);
                known++;
            } else if (p->state[k] == UNSEEN) {
                p->state[k] = QUEUED;
                p->queue[count++] = k;
            }
        }
    if (mean && known > 0)
        *mean = add((colour){0}, sum, 1 / known);
    return count;
}

/* Spreads the colours that lie deeper than `inset` outwards, a ring at a time. */
static bool spread(patch *p, float inset) {
    const int size = p->width * p->height;
    float deepest = 0;
    for (int i = 0; i < size; i++)
        deepest = fmaxf(deepest, p->depth[i]);
    if (deepest == 0)
        return false;
    inset = fminf(inset, deepest);
    for (int i = 0; i < size; i++)
        if (p->depth[i] >= inset) {
            p->state[i] = KNOWN;
            p->colours[i] = colour_at(p, i);
        }
    int count = 0;
    for (int i = 0; i < size; i++)
        if (p->state[i] == KNOWN && p->depth[i] < inset + 2)
            count = queue_neighbours(p, i, count, NULL);
    for (int at = 0; at < count; at++) {
        count = queue_neighbours(p, p->queue[at], count, &p->colours[p->queue[at]]);
        p->state[p->queue[at]] = KNOWN;
    }
    return true;
}

static void put_behind(uint8_t *pixel, colour c, float cover) {
    const float front = (float)pixel[3] / 255, back = cover * (1 - front), alpha = front + back;
    if (back <= 0)
        return;
    pixel[0] = (uint8_t)(((float)pixel[0] * front + c.r * back) / alpha + 0.5f);
    pixel[1] = (uint8_t)(((float)pixel[1] * front + c.g * back) / alpha + 0.5f);
    pixel[2] = (uint8_t)(((float)pixel[2] * front + c.b * back) / alpha + 0.5f);
    pixel[3] = (uint8_t)(alpha * 255 + 0.5f);
}

/* Falls steeply, so that next to nothing shows through the cover's soft edges. */
static double hidden_share(const sn_extension *e, sn_vec2 point) {
    if (!e->cover)
        return 1;
    const sn_vec2 at = sn_affine_point(e->to_cover, point);
    if (!(at.x >= 0 && at.y >= 0 && at.x < e->cover->width && at.y < e->cover->height))
        return 0;
    const double alpha = sn_image_at(e->cover, (int)at.x, (int)at.y)[3] / 255.0;
    return alpha * alpha * alpha * alpha;
}

static void paint_disc(const patch *p, const sn_extension *e, int outline, colour ink) {
    const sn_disc disc = e->disc;
    for (int y = 0; y < p->height; y++)
        for (int x = 0; x < p->width; x++) {
            const sn_vec2 at = {p->box.left + x + 0.5, p->box.top + y + 0.5};
            const double inside = disc.radius - sn_vec2_distance(at, disc.centre);
            if (inside <= 0 || (p->away && p->away[y * p->width + x] <= e->clearance))
                continue;
            const float inked = outline ? (float)sn_clamp(outline + 1 - inside, 0, 1) : 0;
            const colour c =
                add(add((colour){0}, p->colours[y * p->width + x], 1 - inked), ink, inked);
            put_behind(sn_image_at(p->image, p->box.left + x, p->box.top + y), c,
                       (float)(fmin(inside, 1) * hidden_share(e, at)));
        }
}

bool sn_silhouette_extend(sn_image *image, const sn_extension *extension, sn_error *err) {
    const sn_disc disc = extension->disc;
    if (!image->pixels || !(disc.radius > 0))
        return true;
    const double reach = 2 * disc.radius + 4;
    const sn_vec2 c = disc.centre;
    patch p = {.image = image,
               .box = {(int)sn_clamp(c.x - reach, 0, image->width),
                       (int)sn_clamp(c.y - reach, 0, image->height),
                       (int)sn_clamp(c.x + reach, 0, image->width),
                       (int)sn_clamp(c.y + reach, 0, image->height)}};
    p.width = p.box.right - p.box.left;
    p.height = p.box.bottom - p.box.top;
    if (p.width <= 0 || p.height <= 0)
        return true;
    sn_silhouettes all = {0};
    const sn_rect window = {p.box.left, p.box.top, p.box.right, p.box.bottom};
    const sn_silhouette solid =
        sn_silhouette_from_window(&all, image, SN_AFFINE_IDENTITY, window, 1, 200);
    const size_t size = (size_t)p.width * (size_t)p.height;
    p.depth = sn_silhouette_distances(&all, &solid, p.box, false);
    p.away = extension->clearance > 0 ? sn_silhouette_distances(&all, &solid, p.box, true) : NULL;
    p.colours = sn_silhouettes_alloc(&all, size, sizeof *p.colours);
    p.state = sn_silhouettes_alloc(&all, size, 1);
    p.queue = sn_silhouettes_alloc(&all, size, sizeof *p.queue);
    const bool ok = !all.failed;
    if (ok) {
        colour ink = {0};
        const int outline = find_outline(&p, disc, &ink);
        if (spread(&p, (float)outline * 1.25f + 2))
            paint_disc(&p, extension, outline, ink);
    }
    sn_silhouettes_free(&all);
    return ok || sn_fail_memory(err);
}
