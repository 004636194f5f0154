/* How the figure stands: its soles, the way it faces, the view, the sides and the bends. */
#include "rig/anatomy/study.h"

enum { MAX_OUTLINE = 1024 };

typedef struct evidence {
    double feet[SN_MAX_CHAINS]; /* How far each points right, from -1 to 1. */
    double face;                /* Likewise for the features on the head. */
    bool has_face;
    double painted; /* Likewise for the marks painted on a head that has no features of its own. */
} evidence;

/* A leg's foot with whatever is worn on it. */
static sn_silhouette foot_of(sn_study *s, const sn_anatomy_limb *limb) {
    sn_silhouette foot = s->pieces[s->sheets[limb->end].piece].mask;
    for (int i = 0; i < s->piece_count; i++)
        if (sn_piece_part(s, i)->parent == limb->end && !sn_piece_part(s, i)->hide &&
            sn_piece_part(s, i)->role != SN_ROLE_JOINT)
            foot = sn_silhouette_union(&s->masks, &foot, &s->pieces[i].mask);
    if (limb->end != limb->lower)
        return foot;
    foot = sn_silhouette_within(
        &s->masks, &foot,
        (sn_disc){limb->wrist, 1.5 * sn_vec2_distance(limb->wrist, limb->tip) + limb->width});
    const sn_vec2 down = sn_vec2_unit(
        sn_vec2_add(sn_vec2_unit(sn_vec2_sub(limb->wrist, limb->middle)), (sn_vec2){0, 0.5}));
    uint8_t *cell = foot.cells;
    for (int y = foot.box.top; y < foot.box.bottom; y++)
        for (int x = foot.box.left; x < foot.box.right; x++, cell++)
            *cell &= sn_vec2_dot(sn_vec2_sub(sn_silhouette_cell_centre(&foot, x, y), limb->wrist),
                                 down) > -0.25 * limb->width;
    sn_silhouette_trim(&foot);
    return foot;
}

static int outline_of(const sn_silhouette *foot, sn_vec2 *points) {
    int count = 0;
    for (int y = foot->box.bottom; y-- > foot->box.top;)
        for (int x = foot->box.left; x < foot->box.right && count < MAX_OUTLINE; x++)
            if (sn_silhouette_has_cell(foot, x, y) &&
                !(sn_silhouette_has_cell(foot, x, y + 1) &&
                  sn_silhouette_has_cell(foot, x - 1, y) && sn_silhouette_has_cell(foot, x + 1, y)))
                points[count++] = sn_silhouette_cell_centre(foot, x, y);
    return count;
}

/* The points within `band` of the line, at `angle`, that they all stand on. Returns how
 * closely they follow it. */
static double sole_at(const sn_vec2 *points, int count, double angle, double band,
                      sn_vec2 ends[2]) {
    const sn_vec2 along = {cos(angle), sin(angle)}, down = {-along.y, along.x};
    double lowest = -INFINITY, first = INFINITY, last = -INFINITY, support = 0;
    for (int i = 0; i < count; i++)
        lowest = fmax(lowest, sn_vec2_dot(points[i], down));
    for (int i = 0; i < count; i++)
        if (sn_vec2_dot(points[i], down) > lowest - band) {
            support += 1 - (lowest - sn_vec2_dot(points[i], down)) / band;
            first = fmin(first, sn_vec2_dot(points[i], along));
            last = fmax(last, sn_vec2_dot(points[i], along));
        }
    ends[0] = sn_vec2_add(sn_vec2_scale(along, first), sn_vec2_scale(down, lowest));
    ends[1] = sn_vec2_add(sn_vec2_scale(along, last), sn_vec2_scale(down, lowest));
    return support / fmax(fabs(along.x), fabs(along.y));
}

static double exact_bottom(sn_study *s, int layer, sn_rect coarse) {
    const sn_rect band = {coarse.left - s->cell, coarse.bottom - s->cell, coarse.right + s->cell,
                          coarse.bottom + 3 * s->cell};
    double bottom = -INFINITY;
    for (int i = 0; i < s->piece_count; i++)
        if (s->pieces[i].layer == layer ||
            (sn_piece_part(s, i)->parent == layer && !sn_piece_part(s, i)->hide)) {
            const sn_silhouette fine = sn_piece_close_up(s, i, band, fmax(1, floor(s->cell / 8)));
            bottom = fmax(bottom, sn_silhouette_bounds(&fine).bottom);
        }
    return isfinite(bottom) ? bottom : coarse.bottom;
}

/* Puts the sole's left end in `heel` and its right in `toe`. Returns how far the foot points right.
 */
static double find_sole(sn_study *s, sn_anatomy_limb *limb, bool on_tiptoe) {
    const sn_silhouette foot = foot_of(s, limb);
    sn_vec2 points[MAX_OUTLINE], ends[2];
    const int count = outline_of(&foot, points);
    limb->heel = limb->toe = limb->tip;
    if (!count)
        return 0;
    const sn_rect box = sn_silhouette_bounds(&foot);
    const double band = 0.07 * hypot(sn_rect_width(box), sn_rect_height(box)) + 0.6 * s->cell;
    /* Feet are drawn flat unless the sole is plainly longer at a slant. */
    const sn_vec2 shin = sn_vec2_sub(limb->wrist, limb->middle);
    const double lean = atan2(-shin.x, shin.y);
    const double leaning = sn_ramp(fabs(lean), 0.2, 0.6);
    const bool raised = on_tiptoe && leaning > 0.5;
    double tilt = 0,
           longest =
               raised ? 0 : sn_lerp(1.5, 1.3, leaning) * sole_at(points, count, 0, band, ends);
    for (int degrees = -110; degrees <= 110; degrees += 2) {
        const double angle = sn_radians(degrees), span = sole_at(points, count, angle, band, ends);
        if (fabs(angle - lean) < sn_radians(raised ? 6 : 45) && fabs(angle) > 0.15 &&
            span > longest) {
            longest = span;
            tilt = angle;
        }
    }
    sole_at(points, count, tilt, 1.5 * band, ends);
    const double bottom = exact_bottom(s, limb->end, box);
    for (int i = 0; i < 2; i++)
        ends[i].y = tilt == 0 ? bottom : fmin(ends[i].y, bottom);
    limb->heel = ends[0];
    limb->toe = ends[1];
    const sn_vec2 along = {cos(tilt), sin(tilt)};
    double left = 0, right = 0;
    for (int i = 0; i < count; i++) {
        const double x = sn_vec2_dot(sn_vec2_sub(points[i], limb->wrist), along);
        left = fmax(left, -x);
        right = fmax(right, x);
    }
    /* A high heel reaches as far back as the toe does forward, but weighs less. */
    const double weight =
        sn_vec2_dot(sn_vec2_sub(sn_silhouette_centroid(&foot), limb->wrist), along);
    /* A leg that only ends, with no foot drawn, points nowhere. */
    const double drawn =
        limb->end != limb->lower ? 1 : sn_ramp((right + left) / limb->width, 0.9, 1.35);
    return drawn * (0.6 * (right - left) + weight) / (right + left + 2 * s->cell);
}

static double drawn_bend(const sn_anatomy_limb *limb) {
    const sn_vec2 upper = sn_vec2_sub(limb->middle, limb->root),
                  lower = sn_vec2_sub(limb->wrist, limb->middle);
    return atan2(sn_vec2_cross(upper, lower), sn_vec2_dot(upper, lower));
}

static double brightness_at(const sn_anatomy_layer *layer, sn_affine inverse, sn_vec2 point) {
    const sn_vec2 p = sn_affine_point(inverse, point);
    const uint8_t *pixel = sn_image_at(&layer->image, (int)sn_clamp(p.x, 0, layer->image.width - 1),
                                       (int)sn_clamp(p.y, 0, layer->image.height - 1));
    return (pixel[0] + 2.0 * pixel[1] + pixel[2]) / 4;
}

/* A face is the busiest part of a head, between the hairline and the chin. */
static double painted_face(const sn_study *s, const sn_piece *head) {
    enum { STEPS = 28 };
    const sn_anatomy_layer *layer = s->sheets[head->layer].layer;
    const sn_rect b = head->bounds;
    const double inset = 0.07 * sn_rect_width(b), step = sn_rect_width(b) / STEPS;
    sn_affine inverse;
    double sum = 0, weight = 0, middle = 0, probes = 0;
    if (!sn_affine_invert(layer->place, &inverse))
        return 0;
    for (int row = 0; row < STEPS; row++)
        for (int column = 0; column < STEPS; column++) {
            const sn_vec2 p = {b.left + (column + 0.5) * step,
                               sn_lerp(b.top, b.bottom, 0.35 + 0.5 * row / STEPS)};
            if (!sn_silhouette_contains(&head->mask, (sn_vec2){p.x - inset, p.y + inset}) ||
                !sn_silhouette_contains(&head->mask, (sn_vec2){p.x + inset, p.y + inset}))
                continue;
            const double contrast = fabs(brightness_at(layer, inverse, p) -
                                         brightness_at(layer, inverse, (sn_vec2){p.x, p.y + step}));
            sum += contrast * contrast * p.x;
            weight += contrast * contrast;
            middle += p.x;
            probes++;
        }
    return weight > 60 * probes ? (sum / weight - middle / probes) / (sn_rect_width(b) / 2) : 0;
}

static void read_face(const sn_study *s, evidence *e) {
    const sn_anatomy *out = s->out;
    const sn_piece *head = &s->pieces[s->sheets[out->head >= 0 ? out->head : out->torso].piece];
    double sum = 0, weight = 0;
    for (int i = 0; i < s->sheet_count; i++) {
        const sn_part *part = &out->parts[i];
        if ((part->role == SN_ROLE_EYE || part->role == SN_ROLE_NOSE || i == out->mouth) &&
            s->sheets[i].visible && !part->hide) {
            sum += (sn_rect_middle(part->bounds).x - head->centre.x) /
                   (sn_rect_width(head->bounds) / 2);
            weight++;
        }
    }
    e->has_face = weight > 0;
    e->painted = weight > 0 || out->head < 0 ? 0 : painted_face(s, head);
    e->face = weight > 0 ? sn_clamp(sum / weight, -1, 1) : 0;
}

static int depth_mark(const sn_study *s, const sn_chain *chain) {
    int votes = 0;
    for (int i = 0; i < chain->count; i++) {
        const unsigned marks = s->pieces[chain->pieces[i]].name.marks;
        votes += !!(marks & SN_MARK_NEAR) - !!(marks & SN_MARK_FAR);
    }
    return votes;
}

/* Stacking says which twin is behind; where their layers interleave, names do. */
static bool is_behind(const sn_study *s, int index) {
    const sn_chain *a = &s->skeleton.chains[index];
    if (a->twin < 0)
        return false;
    const sn_chain *b = &s->skeleton.chains[a->twin];
    int lead = 0;
    for (int i = 0; i < a->count; i++)
        for (int k = 0; k < b->count; k++)
            lead += s->pieces[a->pieces[i]].layer > s->pieces[b->pieces[k]].layer ? 1 : -1;
    if (lead * lead < a->count * a->count * b->count * b->count &&
        depth_mark(s, a) != depth_mark(s, b))
        return depth_mark(s, a) < depth_mark(s, b);
    return lead ? lead < 0 : s->pieces[a->pieces[0]].layer < s->pieces[b->pieces[0]].layer;
}

static bool straddle_torso(const sn_anatomy *out, const sn_anatomy_limb *a,
                           const sn_anatomy_limb *b) {
    const int first = a->upper >= 0 ? a->upper : a->end, second = b->upper >= 0 ? b->upper : b->end;
    return (first > out->torso) != (second > out->torso);
}

static double vote_facing(const sn_study *s, const evidence *e) {
    const sn_anatomy *out = s->out;
    const sn_piece *torso = &s->pieces[s->skeleton.torso];
    double vote = 4 * e->face + 1.5 * e->painted;
    for (size_t i = 0; i < out->limb_count; i++) {
        const sn_anatomy_limb *limb = &out->limbs[i];
        const double bend = sn_clamp(drawn_bend(limb), -1, 1);
        if (limb->kind == SN_LIMB_TAIL) {
            vote += limb->tip.x < torso->centre.x ? 0.8 : -0.8;
            continue;
        }
        vote += limb->kind == SN_LIMB_LEG ? 4 * e->feet[i] + 0.8 * bend : -0.4 * bend;
        /* Arms are held out in front far more often than behind. */
        if (limb->kind == SN_LIMB_ARM)
            vote += 0.7 * sn_vec2_unit(sn_vec2_sub(limb->wrist, limb->root)).x;
        const int twin = s->skeleton.chains[i].twin;
        if (twin < 0 || !is_behind(s, (int)i))
            continue;
        /* Of two shoulders that are well apart, the far one leads. */
        const double lead = (limb->root.x - out->limbs[twin].root.x) / sn_rect_width(torso->bounds);
        const bool plain = limb->kind == SN_LIMB_ARM && fabs(lead) > 0.4 &&
                           straddle_torso(out, limb, &out->limbs[twin]);
        vote += (plain ? 0.8 : 0.1) * (lead > 0 ? 1 : -1);
    }
    if (s->skeleton.head >= 0)
        vote += 1.5 * (s->pieces[s->skeleton.head].centre.x - torso->centre.x) /
                sn_rect_width(torso->bounds);
    return vote;
}

static int first_pair(const sn_study *s, sn_limb_kind kind) {
    for (int i = 0; i < s->skeleton.chain_count; i++)
        if (s->skeleton.chains[i].kind == kind && s->skeleton.chains[i].twin == i + 1)
            return i;
    return -1;
}

static double trunk_width_at(const sn_study *s, double y) {
    const sn_silhouette *trunk = &s->skeleton.trunk;
    const int row = (int)sn_clamp(y / s->cell, trunk->box.top, trunk->box.bottom - 1);
    int count = 0;
    for (int x = trunk->box.left; x < trunk->box.right; x++)
        count += sn_silhouette_has_cell(trunk, x, row);
    return fmax(fmax(count * s->cell, 0.6 * sn_rect_width(sn_silhouette_bounds(trunk))),
                0.1 * s->size);
}

static bool is_seen_from_behind(const sn_study *s, const evidence *e) {
    const sn_anatomy *out = s->out;
    const sn_sheet *torso = &s->sheets[out->torso];
    for (size_t i = 0; i < torso->layer->group_count; i++)
        if (torso->groups[i].marks & SN_MARK_FAR && !torso->groups[i].word)
            return true;
    if (s->skeleton.head < 0)
        return false;
    const sn_piece *head = &s->pieces[s->skeleton.head];
    if (e->has_face)
        return out->eye_count && out->eyes[0].white < head->layer &&
               sn_silhouette_contains(&head->mask, out->parts[out->eyes[0].white].joint) &&
               sn_silhouette_contains(&s->sheets[head->layer].mask,
                                      out->parts[out->eyes[0].white].joint);
    for (int i = 0; i < s->piece_count; i++)
        if (s->pieces[i].name.word == SN_WORD_HAIR && s->pieces[i].layer > head->layer &&
            sn_silhouette_overlap(&s->sheets[s->pieces[i].layer].mask, &head->mask) >
                0.75 * head->area)
            return true;
    /* A head sunk behind the shoulders, with no face on it. */
    return head->layer < out->torso &&
           sn_silhouette_overlap(&head->mask, &s->skeleton.trunk) > 0.22 * head->area;
}

/* The share of the trunk and limbs that has a mirror image across the trunk's middle. */
static double symmetry(sn_study *s) {
    sn_silhouette body = s->skeleton.trunk;
    for (int i = 0; i < s->skeleton.chain_count; i++)
        for (int link = 0; link < s->skeleton.chains[i].count; link++)
            body = sn_silhouette_union(&s->masks, &body,
                                       &s->pieces[s->skeleton.chains[i].pieces[link]].mask);
    const double middle = sn_silhouette_centroid(&s->skeleton.trunk).x;
    const sn_silhouette near = sn_silhouette_grow(&s->masks, &body, 0.012 * s->size);
    double mirrored = 0;
    for (int y = body.box.top; y < body.box.bottom; y++)
        for (int x = body.box.left; x < body.box.right; x++) {
            const sn_vec2 at = sn_silhouette_cell_centre(&body, x, y);
            mirrored += sn_silhouette_has_cell(&body, x, y) &&
                        sn_silhouette_contains(&near, (sn_vec2){2 * middle - at.x, at.y});
        }
    return body.count ? mirrored / (double)body.count : 0;
}

static sn_view find_view(sn_study *s, const evidence *e) {
    const sn_anatomy *out = s->out;
    const int arms = first_pair(s, SN_LIMB_ARM),
              pair = arms >= 0 ? arms : first_pair(s, SN_LIMB_LEG);
    const double face = fabs(e->face);
    const sn_view square = is_seen_from_behind(s, e) ? SN_VIEW_BACK : SN_VIEW_FRONT;
    if (pair < 0)
        return out->profile_feet || face > 0.45 ? SN_VIEW_SIDE
               : face > 0.15                    ? SN_VIEW_THREE_QUARTER
                                                : square;
    const sn_anatomy_limb *a = &out->limbs[pair], *b = a + 1;
    const double width = trunk_width_at(s, (a->root.y + b->root.y) / 2);
    const double spread = fabs(a->root.x - b->root.x) / width * (arms >= 0 ? 1 : 2);
    const bool straddle = straddle_torso(out, a, b);
    const sn_rect trunk = sn_silhouette_bounds(&s->skeleton.trunk);
    const double lopsided = fabs((a->wrist.x + b->wrist.x) / 2 - sn_rect_middle(trunk).x) / width;
    /* Narrow shoulders may still carry arms that mirror each other. */
    const bool mirrored = !out->profile_feet && face < 0.25 && lopsided < 0.25 &&
                          fabs(a->middle.x - b->middle.x) > 0.6 * width;
    if ((spread < 0.42 && !mirrored) ||
        (out->profile_feet && sn_rect_width(trunk) > 1.4 * sn_rect_height(trunk) && arms < 0))
        return e->has_face && face < 0.4 && out->eye_count > 1 ? SN_VIEW_THREE_QUARTER
                                                               : SN_VIEW_SIDE;
    /* One arm behind the body is the usual sign of a turn, but a figure seen squarely may be
     * stacked from left to right. */
    const double uneven = straddle || out->profile_feet ? sn_ramp(symmetry(s), 0.995, 0.975) : 0;
    const bool looks_ahead = e->has_face && face < 0.06;
    const bool far_leads = is_behind(s, pair) == ((a->root.x - b->root.x) * out->facing > 0);
    if (looks_ahead && uneven == 0)
        return square;
    const double turned = 1.0 * out->profile_feet + 1.1 * sn_ramp(fabs(e->painted), 0.08, 0.25) +
                          straddle * (0.6 + (looks_ahead || !far_leads ? 0 : 0.9 * uneven)) +
                          1.6 * sn_ramp(face, 0.06, 0.25) + 0.6 * sn_ramp(lopsided, 0.1, 0.35) +
                          0.7 * sn_ramp(spread, 0.9, 0.6) * !mirrored;
    if (turned < 1.45)
        return square;
    return face > 0.5 && out->eye_count == 1 && !out->eyes[0].both ? SN_VIEW_SIDE
                                                                   : SN_VIEW_THREE_QUARTER;
}

static sn_side opposite(sn_side side) {
    return side == SN_SIDE_LEFT ? SN_SIDE_RIGHT : side == SN_SIDE_RIGHT ? SN_SIDE_LEFT : side;
}

/* Above 0 for right. */
static int side_votes(const sn_study *s, const sn_chain *chain) {
    int votes = 0;
    for (int i = 0; i < chain->count; i++) {
        const sn_side side = sn_reading_side(s->pieces[chain->pieces[i]].name);
        const int weight = sn_piece_wish(s, chain->pieces[i])->has_side ? 100 : 4 - i;
        votes += side == SN_SIDE_RIGHT ? weight : side == SN_SIDE_LEFT ? -weight : 0;
    }
    return votes;
}

static sn_side side_on_screen(const sn_anatomy *out, bool on_left) {
    return on_left == (out->view != SN_VIEW_BACK) ? SN_SIDE_RIGHT : SN_SIDE_LEFT;
}

static sn_side find_side(const sn_study *s, int index) {
    const sn_anatomy *out = s->out;
    const sn_chain *chain = &s->skeleton.chains[index];
    const sn_anatomy_limb *limb = &out->limbs[index];
    const int votes = side_votes(s, chain) -
                      (chain->twin >= 0 ? side_votes(s, &s->skeleton.chains[chain->twin]) : 0);
    if (votes)
        return votes > 0 ? SN_SIDE_RIGHT : SN_SIDE_LEFT;
    if (out->view != SN_VIEW_SIDE)
        return side_on_screen(out, chain->twin >= 0 ? index < chain->twin
                                                    : limb->root.x < out->pelvis.x);
    const sn_side near = out->facing > 0 ? SN_SIDE_RIGHT : SN_SIDE_LEFT;
    return limb->far ? opposite(near) : near;
}

static int natural_bend(const sn_study *s, int index) {
    const sn_anatomy *out = s->out;
    const sn_anatomy_limb *limb = &out->limbs[index];
    const bool square = out->view == SN_VIEW_FRONT || out->view == SN_VIEW_BACK;
    const bool leg = limb->kind == SN_LIMB_LEG;
    if (!square || (leg && out->profile_feet))
        return leg ? out->facing : -out->facing;
    /* Knees and hanging elbows point outwards; an arm held out folds upwards. */
    const int outward = limb->root.x > out->pelvis.x ? 1 : -1;
    const sn_vec2 way = sn_vec2_sub(limb->wrist, limb->root);
    return leg || way.y > fabs(way.x) ? outward : -outward;
}

/* IK keeps the bend that it finds, so a limb drawn nearly straight gets its middle joint moved just
 * across to the side where it belongs. One that is plainly bent keeps its bend. */
static void settle_bend(sn_study *s, int index) {
    sn_anatomy_limb *limb = &s->out->limbs[index];
    const bool whole = limb->upper == limb->lower;
    bool flip = false, pinned = false;
    for (int i = 0; i < s->skeleton.chains[index].count; i++) {
        const sn_wish *wish = sn_piece_wish(s, s->skeleton.chains[index].pieces[i]);
        flip |= wish->flip;
        pinned |= wish->has_middle || (!whole && i == 1 && wish->has_joint);
    }
    const double bend = drawn_bend(limb);
    const double plain = sn_radians(20);
    limb->bend = fabs(bend) > plain ? (bend > 0 ? 1 : -1) : natural_bend(s, index);
    limb->bend *= flip ? -1 : 1;
    const sn_vec2 chord = sn_vec2_sub(limb->wrist, limb->root), along = sn_vec2_unit(chord);
    const sn_vec2 out = {along.y * limb->bend, -along.x * limb->bend};
    const double bow = sn_vec2_dot(sn_vec2_sub(limb->middle, limb->root), out);
    const double wanted = limb->upper < 0 ? 0.35 * sn_vec2_length(chord)
                          : whole         ? fmin(0.015 * sn_vec2_length(chord), 0.15 * limb->width)
                                          : 0;
    const double allowed = limb->upper < 0 ? INFINITY : (whole ? 0.45 : 0.12) * limb->width;
    pinned |= !whole && s->out->parts[limb->lower].marked;
    if (pinned || bow >= wanted || wanted - bow > allowed)
        return;
    limb->middle = sn_vec2_add(limb->middle, sn_vec2_scale(out, wanted - bow));
    if (!whole)
        s->out->parts[limb->lower].joint = limb->middle;
}

static void find_ground_and_pelvis(sn_study *s) {
    sn_anatomy *out = s->out;
    const sn_rect trunk = sn_silhouette_bounds(&s->skeleton.trunk);
    sn_vec2 sum = {0, 0};
    double legs = 0, ground = -INFINITY;
    int lowest = s->skeleton.torso;
    out->bounds = SN_RECT_NONE;
    for (int i = 0; i < s->piece_count; i++)
        if (s->pieces[i].placed && !sn_piece_part(s, i)->hide) {
            out->bounds = sn_rect_union(out->bounds, s->pieces[i].bounds);
            lowest = s->pieces[i].bounds.bottom > s->pieces[lowest].bounds.bottom ? i : lowest;
        }
    for (size_t i = 0; i < out->limb_count; i++)
        if (out->limbs[i].kind == SN_LIMB_LEG) {
            sum = sn_vec2_add(sum, out->limbs[i].root);
            ground = fmax(ground, fmax(out->limbs[i].heel.y, out->limbs[i].toe.y));
            legs++;
        }
    const sn_vec2 seat = {sn_silhouette_centroid(&s->skeleton.trunk).x,
                          sn_lerp(trunk.top, trunk.bottom, 0.85)};
    out->pelvis = legs > 0 ? sn_vec2_scale(sum, 1 / legs) : seat;
    if (!s->has_ground)
        out->ground =
            legs > 0 ? ground : exact_bottom(s, s->pieces[lowest].layer, s->pieces[lowest].bounds);
    out->parts[out->hips >= 0 ? out->hips : out->torso].joint = out->pelvis;
    if (legs == 0)
        sn_study_warn(s, "no legs were found, so it cannot walk; if it has some, give them the "
                         "role \"leg\" in the overrides");
    else if (legs == 1)
        sn_study_warn(s, "only one leg was found; a walk needs two, each on its own layers");
}

static void pass_down_limbs_and_sides(sn_study *s) {
    sn_anatomy *out = s->out;
    for (size_t i = 0; i < out->eye_count; i++) {
        sn_anatomy_eye *eye = &out->eyes[i];
        if (!eye->side && out->eye_count == 2)
            eye->side = side_on_screen(out, out->parts[eye->white].joint.x <
                                                out->parts[out->eyes[!i].white].joint.x);
        const int layers[] = {eye->white, eye->pupil, eye->lid, eye->brow};
        for (int k = 0; k < 4; k++)
            if (layers[k] >= 0 && eye->side)
                out->parts[layers[k]].side = eye->side;
    }
    for (int i = 0; i < s->sheet_count; i++) {
        const sn_part *holder = &out->parts[i];
        while (holder->limb < 0 && holder->parent >= 0)
            holder = &out->parts[holder->parent];
        if ((out->parts[i].limb = holder->limb) >= 0)
            out->parts[i].side = out->limbs[holder->limb].side;
    }
}

void sn_study_find_stance(sn_study *s) {
    sn_anatomy *out = s->out;
    const int count = s->skeleton.chain_count;
    evidence e = {0};
    for (int i = 0; i < count; i++)
        if (out->limbs[i].kind == SN_LIMB_LEG)
            e.feet[i] = find_sole(s, &out->limbs[i], false);
    /* A sole much shorter than its twin's is only the toes of a lifted heel. */
    for (int i = 0; i < count; i++) {
        sn_anatomy_limb *limb = &out->limbs[i];
        const int twin = s->skeleton.chains[i].twin;
        if (limb->kind == SN_LIMB_LEG && twin >= 0 && limb->heel.y == limb->toe.y &&
            limb->toe.x - limb->heel.x <
                0.75 * sn_vec2_distance(out->limbs[twin].heel, out->limbs[twin].toe))
            e.feet[i] = find_sole(s, limb, true);
    }
    find_ground_and_pelvis(s);
    read_face(s, &e);
    const double vote = vote_facing(s, &e);
    if (!s->has_facing)
        out->facing = vote < -1e-6 ? -1 : 1;
    double least = INFINITY, sum = 0, legs = 0;
    for (int i = 0; i < count; i++)
        if (out->limbs[i].kind == SN_LIMB_LEG) {
            least = fmin(least, e.feet[i] * out->facing);
            sum += e.feet[i] * out->facing;
            legs++;
        }
    out->profile_feet = legs > 0 && least > -0.02 && sum > 0.13 * legs;
    if (!s->has_view)
        out->view = find_view(s, &e);
    const bool square = out->view == SN_VIEW_FRONT || out->view == SN_VIEW_BACK;
    out->profile_feet = square ? out->profile_feet && !s->has_view : legs > 0;
    if (!square && !s->has_facing && fabs(vote) < 0.4)
        sn_study_warn(
            s, "little shows which way it faces; if it is not %s, set \"facing\" in the overrides",
            out->facing > 0 ? "right" : "left");
    for (int i = 0; i < count; i++) {
        sn_anatomy_limb *limb = &out->limbs[i];
        limb->far = !square && is_behind(s, i);
        limb->side = find_side(s, i);
        settle_bend(s, i);
        const double points = out->profile_feet       ? out->facing
                              : fabs(e.feet[i]) > 0.1 ? e.feet[i]
                                                      : limb->root.x - out->pelvis.x;
        if (limb->kind == SN_LIMB_LEG && points < 0) {
            const sn_vec2 left = limb->heel;
            limb->heel = limb->toe;
            limb->toe = left;
        }
    }
    pass_down_limbs_and_sides(s);
}
