/* How far each joint must be filled, and how far it can be without that showing at rest. */
#include "rig/anatomy/study.h"

/* The share of light that passes a layer and all above it. */
static double light_through(const sn_study *s, const int *layers, const sn_affine *inverses,
                            int count, sn_vec2 point) {
    double light = 1;
    for (int i = 0; i < count && light > 0; i++) {
        const sn_image *image = &s->sheets[layers[i]].layer->image;
        const sn_vec2 p = sn_affine_point(inverses[i], point);
        if (p.x >= 0 && p.y >= 0 && p.x < image->width && p.y < image->height)
            light *= 1 - sn_image_at(image, (int)p.x, (int)p.y)[3] / 255.0;
    }
    return light;
}

/* A fill shows at rest through cracks and soft edges. Shrinks it until that is at most `allowed`,
 * an area, and takes what it uses from that. */
static double unseen_radius(const sn_study *s, int lower, sn_disc disc, const sn_silhouette *spared,
                            double *allowed) {
    const double cell = spared->cell;
    enum { RINGS = 32, MOST = 16 };
    int layers[MOST], count = 0;
    sn_affine inverses[MOST];
    const sn_rect window = sn_rect_about(disc.centre, disc.radius);
    for (int i = lower; i < s->sheet_count && count < MOST; i++) {
        const sn_anatomy_layer *layer = s->sheets[i].layer;
        const bool solid = layer->opacity == 1 && !layer->clipped && !layer->blend;
        if (s->sheets[i].piece >= 0 && !s->out->parts[i].hide && (solid || i == lower) &&
            sn_rect_gap(s->out->parts[i].bounds, window) < s->cell &&
            sn_affine_invert(layer->place, &inverses[count]))
            layers[count++] = i;
    }
    double seen[RINGS] = {0};
    const int reach = (int)(disc.radius / cell) + 1;
    for (int y = -reach; y <= reach; y++)
        for (int x = -reach; x <= reach; x++) {
            const sn_vec2 p = {(floor(disc.centre.x / cell) + x + 0.5) * cell,
                               (floor(disc.centre.y / cell) + y + 0.5) * cell};
            const double ring = RINGS * sn_vec2_distance(p, disc.centre) / disc.radius;
            const double light = ring < RINGS && !sn_silhouette_contains(spared, p)
                                     ? light_through(s, layers, inverses, count, p)
                                     : 0;
            if (light > 0)
                seen[(int)ring] += light * light * cell * cell;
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
    double left = *allowed;
    for (int clearance = 0; clearance <= crack + 1 && part->fill_radius < 0.85 * wanted.radius;
         clearance += 1 + !clearance) {
        const sn_silhouette spared =
            clearance ? sn_silhouette_grow(&s->masks, on_parent ? &a : &b, clearance * cell)
                      : (sn_silhouette){.cell = cell};
        double after = *allowed;
        const double radius =
            unseen_radius(s, on_parent ? p->layer : q->layer, wanted, &spared, &after);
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
        if (parent < 0)
            continue;
        const sn_arena_mark mark = sn_arena_save(&s->masks.arena);
        find_fill(s, parent, i, part, &allowed);
        sn_arena_rewind(&s->masks.arena, mark);
    }
}
