/* Where two silhouettes meet, and what opens when one turns. */
#include "solve/silhouette.h"

/* The cells of `a` that have a neighbour outside and lie within `limit` of `around`. */
static sn_vec2 *outline_near(sn_silhouettes *all, const sn_silhouette *a, sn_rect around,
                             double limit, size_t *count) {
    sn_vec2 *points = sn_silhouettes_alloc(all, a->count, sizeof *points);
    *count = 0;
    for (int y = a->box.top; points && y < a->box.bottom; y++) {
        const double row = (y + 0.5) * a->cell;
        if (row < around.top - limit || row > around.bottom + limit)
            continue;
        for (int x = a->box.left; x < a->box.right; x++) {
            const sn_vec2 p = sn_silhouette_cell_centre(a, x, y);
            if (p.x >= around.left - limit && p.x <= around.right + limit &&
                sn_silhouette_has_cell(a, x, y) &&
                !(sn_silhouette_has_cell(a, x - 1, y) && sn_silhouette_has_cell(a, x + 1, y) &&
                  sn_silhouette_has_cell(a, x, y - 1) && sn_silhouette_has_cell(a, x, y + 1)))
                points[(*count)++] = p;
        }
    }
    return points;
}

static sn_disc span_of(const sn_vec2 *points, size_t count, double cell) {
    sn_rect box = SN_RECT_NONE;
    sn_vec2 sum = {0, 0};
    for (size_t i = 0; i < count; i++) {
        box = sn_rect_add_point(box, points[i]);
        sum = sn_vec2_add(sum, points[i]);
    }
    return (sn_disc){sn_vec2_scale(sum, 1 / (double)count),
                     (hypot(box.right - box.left, box.bottom - box.top) + cell) / 2};
}

/* For two that do not overlap: the middle of where they come within a cell of their closest. */
static sn_contact bridge(sn_silhouettes *all, const sn_silhouette *a, const sn_silhouette *b) {
    const sn_vec2 on_b = sn_silhouette_nearest(b, sn_silhouette_centroid(a));
    const double limit = sn_vec2_distance(sn_silhouette_nearest(a, on_b), on_b) + 2 * a->cell;
    size_t count, others;
    sn_vec2 *p = outline_near(all, a, sn_silhouette_bounds(b), limit, &count);
    const sn_vec2 *q = outline_near(all, b, sn_silhouette_bounds(a), limit, &others);
    double *away = sn_silhouettes_alloc(all, count, sizeof *away);
    if (!away || !count || !others)
        return (sn_contact){.bridged = INFINITY};
    double least = INFINITY;
    for (size_t i = 0; i < count; i++) {
        size_t nearest = 0;
        away[i] = INFINITY;
        for (size_t k = 0; k < others; k++) {
            const sn_vec2 d = sn_vec2_sub(p[i], q[k]);
            if (sn_vec2_dot(d, d) < away[i]) {
                away[i] = sn_vec2_dot(d, d);
                nearest = k;
            }
        }
        away[i] = sqrt(away[i]);
        least = fmin(least, away[i]);
        p[i] = sn_vec2_lerp(p[i], q[nearest], 0.5);
    }
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (away[i] <= least + 0.99 * a->cell)
            p[kept++] = p[i];
    return (sn_contact){.disc = span_of(p, kept, a->cell),
                        .bridged = least < 1.5 * a->cell ? 0 : least - a->cell,
                        .seam = true};
}

static sn_contact overlap(sn_silhouettes *all, const sn_silhouette *both) {
    sn_contact contact = {.disc = sn_silhouette_largest_disc(all, both),
                          .overlap = sn_silhouette_area(both)};
    const sn_rect box = sn_silhouette_bounds(both);
    const double half = hypot(box.right - box.left, box.bottom - box.top) / 2;
    if (contact.disc.radius < 0.25 * half || contact.disc.radius < both->cell) {
        const sn_silhouette main = sn_silhouette_solid(all, both, 0.3, NULL);
        const sn_vec2 middle = sn_silhouette_centroid(&main);
        const sn_rect kept = sn_silhouette_bounds(&main);
        contact.disc = (sn_disc){middle, hypot(kept.right - kept.left, kept.bottom - kept.top) / 2};
        contact.seam = true;
    }
    return contact;
}

sn_contact sn_silhouette_contact(sn_silhouettes *all, const sn_silhouette *a,
                                 const sn_silhouette *b) {
    if (!a->count || !b->count)
        return (sn_contact){.bridged = INFINITY};
    const sn_arena_mark mark = sn_arena_save(&all->arena);
    const sn_silhouette both = sn_silhouette_intersect(all, a, b);
    sn_contact contact = both.count ? overlap(all, &both) : bridge(all, a, b);
    if (both.count && contact.seam && contact.overlap < 3 * contact.disc.radius * a->cell) {
        /* Edges that only graze overlap here and there, by the luck of the grid. */
        const sn_silhouette small = a->count < b->count ? *a : *b;
        const sn_silhouette grown = sn_silhouette_grow(all, &small, 1.5 * a->cell);
        const sn_silhouette near =
            sn_silhouette_intersect(all, &grown, a->count < b->count ? b : a);
        if (near.count)
            contact.disc = overlap(all, &near).disc;
    }
    sn_arena_rewind(&all->arena, mark);
    return all->failed ? (sn_contact){.bridged = INFINITY} : contact;
}

static sn_joint_guess guess_at(sn_contact contact) {
    if (!contact.seam)
        return (sn_joint_guess){contact.disc, 0.9, "the largest circle inside the overlap"};
    if (contact.bridged == 0)
        return (sn_joint_guess){contact.disc, 0.7, "the middle of the seam"};
    const double width = 2 * contact.disc.radius;
    return (sn_joint_guess){contact.disc, 0.6 * width / (width + contact.bridged),
                            "the middle of the gap between them"};
}

/* The share of the child's end that lies over the parent. */
static double end_cover(sn_silhouettes *all, const sn_silhouette *parent,
                        const sn_silhouette *child, sn_disc end) {
    end.radius += child->cell;
    const sn_silhouette cap = sn_silhouette_within(all, child, end);
    return cap.count ? sn_silhouette_overlap(&cap, parent) / sn_silhouette_area(&cap) : 0;
}

static sn_disc near_end(sn_silhouettes *all, const sn_silhouette *parent,
                        const sn_silhouette *child, const sn_medial_axis *axis) {
    const sn_disc a = axis->points[0], b = axis->points[SN_AXIS_POINTS - 1];
    const double lead = end_cover(all, parent, child, a) - end_cover(all, parent, child, b);
    if (fabs(lead) > 0.5)
        return lead > 0 ? a : b;
    return a.centre.y <= b.centre.y ? a : b;
}

sn_joint_guess sn_silhouette_joint_on_axis(sn_silhouettes *all, const sn_silhouette *parent,
                                           const sn_silhouette *child, const sn_medial_axis *axis) {
    const sn_disc end = axis->points[0];
    const double radius = fmax(end.radius, sn_medial_axis_at(axis, 0.2).radius);
    if (end_cover(all, parent, child, end) > 0.92 && end.radius > 0.5 * radius)
        return (sn_joint_guess){end, 0.85, "the round end that lies over its parent"};
    const double extent = fmax(2 * radius + 2 * child->cell, 0.2 * axis->length);
    const sn_silhouette local = sn_silhouette_within(all, child, (sn_disc){end.centre, extent});
    const sn_contact contact = sn_silhouette_contact(all, parent, &local);
    if (contact.bridged > radius)
        return guess_at(sn_silhouette_contact(all, parent, child));
    return guess_at(contact);
}

sn_joint_guess sn_silhouette_joint(sn_silhouettes *all, const sn_silhouette *parent,
                                   const sn_silhouette *child, const sn_vec2 *near) {
    if (!parent->count || !child->count)
        return (sn_joint_guess){{sn_silhouette_centroid(child), 0}, 0, "its own middle"};
    const sn_arena_mark mark = sn_arena_save(&all->arena);
    const sn_contact contact = sn_silhouette_contact(all, parent, child);
    sn_joint_guess guess = guess_at(contact);
    const sn_silhouette both = sn_silhouette_intersect(all, parent, child);
    int touches;
    sn_silhouette_solid(all, &both, 0.1, &touches);
    if (near || touches > 1 || contact.overlap > 0.3 * sn_silhouette_area(child) ||
        contact.overlap > 6 * contact.disc.radius * contact.disc.radius) {
        sn_medial_axis axis = sn_silhouette_axis(all, child, near);
        if (axis.length > 1.5 * sn_medial_axis_at(&axis, 0.5).radius) {
            if (!near && sn_vec2_distance(near_end(all, parent, child, &axis).centre,
                                          axis.points[0].centre) > 0)
                sn_medial_axis_reverse(&axis);
            guess = sn_silhouette_joint_on_axis(all, parent, child, &axis);
        }
    }
    sn_arena_rewind(&all->arena, mark);
    return guess;
}

static bool either_has(const sn_silhouette *a, const sn_silhouette *b, int x, int y) {
    return sn_silhouette_has_cell(a, x, y) || sn_silhouette_has_cell(b, x, y);
}

/* Covered, or in a crack of up to `width` cells between things that are. */
static bool closed(const sn_silhouette *a, const sn_silhouette *b, int x, int y, int width) {
    if (either_has(a, b, x, y))
        return true;
    for (int across = 0; across < 2; across++)
        for (int before = 1; before <= width; before++)
            for (int after = 1; before + after <= width + 1; after++)
                if (either_has(a, b, x - before * across, y - before * !across) &&
                    either_has(a, b, x + after * across, y + after * !across))
                    return true;
    return false;
}

double sn_silhouette_covered_radius(const sn_silhouette *a, const sn_silhouette *b, sn_vec2 point,
                                    int crack) {
    if (!(sn_vec2_length(point) < 1e12))
        return 0;
    const double limit = 0x1p29;
    const int cx = (int)sn_clamp(floor(point.x / a->cell), -limit, limit);
    const int cy = (int)sn_clamp(floor(point.y / a->cell), -limit, limit);
    /* Also ends it for a point so far off that it was clamped, whose rings would never reach it. */
    if (!closed(a, b, cx, cy, crack))
        return 0;
    double least = INFINITY;
    for (int ring = 0; (ring - 1) * a->cell < least; ring++)
        for (int y = cy - ring; y <= cy + ring; y++) {
            const bool edge = y == cy - ring || y == cy + ring;
            for (int x = cx - ring; x <= cx + ring; x += edge ? 1 : 2 * ring)
                if (!closed(a, b, x, y, crack))
                    least =
                        fmin(least, sn_vec2_distance(sn_silhouette_cell_centre(a, x, y), point));
        }
    return fmax(least - a->cell / 2, 0);
}

static void measure_gap(sn_joint_gap *worst, const sn_silhouette *parent,
                        const sn_silhouette *child, sn_vec2 joint, double angle,
                        const sn_silhouette *others) {
    const double cell = parent->cell, r = worst->radius;
    const sn_affine back = sn_affine_rotation(-angle);
    double area = 0, hidden = 0;
    for (int y = (int)floor((joint.y - r) / cell); y <= (int)floor((joint.y + r) / cell); y++)
        for (int x = (int)floor((joint.x - r) / cell); x <= (int)floor((joint.x + r) / cell); x++) {
            const sn_vec2 d = sn_vec2_sub(sn_silhouette_cell_centre(parent, x, y), joint);
            /* A crack that is there at rest has not opened. */
            if (sn_vec2_dot(d, d) > r * r || sn_silhouette_has_cell(parent, x, y) ||
                !sn_silhouette_has_cell(child, x, y) ||
                sn_silhouette_contains(child, sn_vec2_add(joint, sn_affine_vector(back, d))))
                continue;
            area += cell * cell;
            hidden += others && sn_silhouette_has_cell(others, x, y) ? cell * cell : 0;
        }
    if (area > worst->area)
        *worst = (sn_joint_gap){r, area, angle, hidden};
}

sn_joint_gap sn_silhouette_gap(sn_silhouettes *all, const sn_silhouette *parent,
                               const sn_silhouette *child, sn_vec2 joint, double swing,
                               const sn_silhouette *others) {
    sn_joint_gap gap = {0};
    if (all->failed || !parent->count || !child->count)
        return gap;
    gap.radius = fmax(sn_silhouette_covered_radius(parent, child, joint, 2) - parent->cell, 0);
    static const double shares[] = {1, -1, 0.5, -0.5};
    for (size_t i = 0; gap.radius > 0 && i < sizeof shares / sizeof *shares; i++)
        measure_gap(&gap, parent, child, joint, swing * shares[i], others);
    return gap;
}
