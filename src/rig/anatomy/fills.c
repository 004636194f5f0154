/* How far each joint must be filled, and how far it can be without that showing at rest. */
#include "rig/anatomy/study.h"

enum { RINGS = 32, MOST_LAYERS = 16 };

/* What a fill would lie under, and the two parts on the grid that it is measured on. */
typedef struct stack {
    int layers[MOST_LAYERS], count;
    sn_affine inverses[MOST_LAYERS];
    const sn_silhouette *parts[2];
} stack;

static void stack_up(const sn_study *s, int lower, sn_rect window, stack *k) {
    for (int i = lower; i < s->sheet_count && k->count < MOST_LAYERS; i++) {
        const sn_anatomy_layer *layer = s->sheets[i].layer;
        const bool solid = layer->opacity == 1 && !layer->clipped && !layer->blend;
        if (s->sheets[i].piece >= 0 && !s->out->parts[i].hide && (solid || i == lower) &&
            sn_rect_gap(s->out->parts[i].bounds, window) < s->cell &&
            sn_affine_invert(layer->place, &k->inverses[k->count]))
            k->layers[k->count++] = i;
    }
}

/* The share of light that passes them all. */
static double light_through(const sn_study *s, const stack *k, sn_vec2 point) {
    double light = 1;
    for (int i = 0; i < k->count && light > 0; i++) {
        const sn_image *image = &s->sheets[k->layers[i]].layer->image;
        const sn_vec2 p = sn_affine_point(k->inverses[i], point);
        if (p.x >= 0 && p.y >= 0 && p.x < image->width && p.y < image->height)
            light *= 1 - sn_image_at(image, (int)p.x, (int)p.y)[3] / 255.0;
    }
    return light;
}

static bool is_well_inside(const sn_silhouette *a, int x, int y) {
    return sn_silhouette_has_cell(a, x - 1, y) && sn_silhouette_has_cell(a, x + 1, y) &&
           sn_silhouette_has_cell(a, x, y - 1) && sn_silhouette_has_cell(a, x, y + 1);
}

/* The area of a cell through which a fill would show. Cracks are thinner than cells, so no two
 * probes share a row or a column, and there are more of them near the parts' edges. */
static double seen_in_cell(const sn_study *s, const stack *k, int x, int y) {
    const double cell = k->parts[0]->cell, golden = 0.6180339887;
    const bool inside = is_well_inside(k->parts[0], x, y) || is_well_inside(k->parts[1], x, y);
    const int probes = inside || cell <= 1 ? 1 : 8;
    double sum = 0;
    for (int i = 0; i < probes; i++) {
        const double across = (i + 0.5) / probes + golden * y, down = golden * (i + x);
        const double light = light_through(
            s, k, (sn_vec2){(x + across - floor(across)) * cell, (y + down - floor(down)) * cell});
        sum += light * light;
    }
    return sum / probes * cell * cell;
}

/* A fill shows at rest through cracks and soft edges. Shrinks it until that is at most half of
 * `allowed`, an area, and takes what it uses from that. */
static double unseen_radius(const sn_study *s, const stack *k, sn_disc disc,
                            const sn_silhouette *spared, double *allowed) {
    const double cell = spared->cell;
    const sn_rect window = sn_rect_about(disc.centre, disc.radius);
    double seen[RINGS] = {0};
    for (int y = (int)floor(window.top / cell); y * cell < window.bottom; y++)
        for (int x = (int)floor(window.left / cell); x * cell < window.right; x++) {
            /* A cell counts from where the disc first reaches it. */
            const double reach =
                sn_vec2_distance(sn_silhouette_cell_centre(spared, x, y), disc.centre) -
                (cell - 1) / 2;
            if (reach < disc.radius && !sn_silhouette_has_cell(spared, x, y))
                seen[(int)sn_clamp(RINGS * reach / disc.radius, 0, RINGS - 1)] +=
                    seen_in_cell(s, k, x, y);
        }
    int rings = 0;
    for (double left = *allowed / 2; rings < RINGS && seen[rings] <= left; rings++) {
        left -= seen[rings];
        *allowed -= seen[rings];
    }
    return disc.radius * rings / RINGS;
}

static void find_fill(sn_study *s, int parent, int child, sn_part *part, double *allowed) {
    const sn_vec2 joint = part->joint;
    const sn_piece *p = &s->pieces[parent], *q = &s->pieces[child];
    const double widest = 1.1 * fmin(p->thickest, q->thickest) + s->cell;
    const double cell = fmax(1, floor(widest / 18));
    const sn_rect window = sn_rect_about(joint, widest + 3 * cell);
    const sn_silhouette a = sn_piece_close_up(s, parent, window, cell);
    const sn_silhouette b = sn_piece_close_up(s, child, window, cell);
    const sn_joint_gap gap = sn_silhouette_gap(&s->masks, &a, &b, joint, SN_PI / 3, NULL);
    const int crack = (int)sn_clamp(0.2 * widest / cell, 2, 4);
    const double covered = sn_silhouette_covered_radius(&a, &b, joint, crack);
    const bool closed = gap.area < 0.02 * SN_PI * gap.radius * gap.radius;
    if (covered < 3 || (closed && gap.radius > 0.5 * covered))
        return;
    const sn_disc wanted = {joint, fmin(covered, widest)};
    const bool on_parent = p->layer < q->layer;
    stack above = {.parts = {&a, &b}};
    stack_up(s, on_parent ? p->layer : q->layer, window, &above);
    double left = *allowed;
    for (int clearance = 0; clearance <= crack + 1 && part->fill_radius < 0.85 * wanted.radius;
         clearance += 1 + !clearance) {
        const sn_silhouette spared =
            clearance ? sn_silhouette_grow(&s->masks, on_parent ? &a : &b, clearance * cell)
                      : (sn_silhouette){.cell = cell};
        double after = *allowed;
        const double radius = unseen_radius(s, &above, wanted, &spared, &after);
        if (radius > 2 &&
            radius - 2.5 * clearance * cell > part->fill_radius - 2.5 * part->fill_clearance) {
            part->fill_radius = radius;
            part->fill_clearance = clearance ? (clearance + 0.5) * cell : 0;
            left = after;
        }
    }
    if (part->fill_radius < 0.85 * wanted.radius || part->fill_clearance > 0)
        part->fill_reach = wanted.radius;
    *allowed = left;
}

void sn_study_find_fills(sn_study *s) {
    /* Of the figure's area, so that the rest pose stays within about 43 dB of the artwork. */
    const double share = 8e-5;
    sn_silhouette figure = s->skeleton.trunk;
    for (int i = 0; i < s->piece_count && i < 16; i++)
        figure = sn_silhouette_union(&s->masks, &figure, &s->pieces[i].mask);
    double allowed = share * sn_silhouette_area(&figure);
    for (int i = 0; i < s->piece_count; i++) {
        sn_part *part = sn_piece_part(s, i);
        if (part->role < SN_ROLE_TORSO || part->role > SN_ROLE_TAIL || part->parent < 0 ||
            part->hide)
            continue;
        const int parent = s->sheets[part->parent].piece;
        /* A hand or a foot with no limb moves away from its place, and would bare the fill. */
        if (parent < 0 || (part->limb >= 0 && s->out->limbs[part->limb].upper < 0))
            continue;
        const sn_arena_mark mark = sn_arena_save(&s->masks.arena);
        find_fill(s, parent, i, part, &allowed);
        sn_arena_rewind(&s->masks.arena, mark);
    }
}
