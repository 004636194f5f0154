/* Where one piece turns on another: from the overrides, a marker, a ball, or the outlines. */
#include "rig/anatomy/study.h"

static bool find_marker(const sn_study *s, int child, sn_vec2 near, sn_vec2 *joint) {
    const sn_piece *piece = &s->pieces[child];
    double least = INFINITY;
    for (int i = 0; i < s->sheet_count; i++) {
        const sn_sheet *sheet = &s->sheets[i];
        if (sheet->name.word != SN_WORD_PIVOT || !sheet->layer->image.pixels ||
            !sn_study_siblings(s, i, piece->layer))
            continue;
        const sn_vec2 at = s->out->parts[i].joint;
        const double distance = sn_vec2_distance(at, near);
        if (distance < fmin(least, 0.5 * piece->length)) {
            least = distance;
            *joint = at;
        }
    }
    return least < INFINITY;
}

static int find_ball(const sn_study *s, const sn_silhouette *onto, int child, sn_vec2 near,
                     const sn_medial_axis *axis) {
    const sn_piece *piece = &s->pieces[child];
    int best = -1;
    double most = 0;
    for (int i = 0; i < s->piece_count; i++) {
        const sn_piece *ball = &s->pieces[i];
        const sn_word word = ball->name.word;
        const bool may = !word || word == SN_WORD_SHOULDER || word == SN_WORD_ELBOW ||
                         word == SN_WORD_WRIST || word == SN_WORD_KNEE || word == SN_WORD_ANKLE ||
                         (ball->name.inherited && (sn_word_is_arm(word) || sn_word_is_leg(word)));
        const sn_wish *wish = sn_piece_wish(s, i);
        if (ball->placed || !may || (wish->has_role && wish->role != SN_ROLE_JOINT) ||
            !sn_piece_is_round(ball) || sn_skeleton_has(&s->skeleton, i) ||
            ball->thickest < 0.6 * piece->radius || ball->length > 0.8 * piece->length)
            continue;
        /* A bone may run on past its ball, out of sight. */
        const sn_vec2 further = axis ? sn_medial_axis_at(axis, 0.12).centre : near;
        const double off =
            fmin(sn_vec2_distance(ball->centre, near), sn_vec2_distance(ball->centre, further)) /
            (ball->thickest + 0.5 * piece->radius);
        const sn_side side = sn_reading_side(ball->name), own = sn_reading_side(piece->name);
        const double score = 1.2 - off - (side && own && side != own ? 0.3 : 0) +
                             0.05 * (double)sn_study_shared_groups(s, ball->layer, piece->layer);
        if (off < 1.2 && score > most && sn_silhouette_overlap(&ball->mask, &piece->mask) > 0 &&
            sn_silhouette_overlap(&ball->mask, onto) > 0) {
            most = score;
            best = i;
        }
    }
    return best;
}

/* Whether the outline behind the first disc of the axis follows that disc. */
static bool has_round_end(const sn_piece *piece, const sn_medial_axis *axis) {
    const sn_disc end = axis->points[0];
    const sn_vec2 back = sn_vec2_unit(sn_vec2_sub(end.centre, sn_medial_axis_at(axis, 0.4).centre));
    if (end.radius < 0.7 * piece->radius || sn_vec2_length(back) == 0)
        return false;
    double longest = 0;
    for (int step = -4; step <= 4; step++) {
        const sn_vec2 way = sn_affine_vector(sn_affine_rotation(step * SN_PI / 12), back);
        longest = fmax(longest, sn_silhouette_reach(&piece->mask, end.centre, way));
    }
    return longest < 1.25 * end.radius + 0.7 * piece->mask.cell;
}

/* The coarse grid leaves a joint a few pixels out on large artwork. */
static sn_vec2 sharpen(sn_study *s, int parent, int child, sn_disc joint) {
    const double cell = fmax(1, joint.radius / 14);
    if (cell > 0.6 * s->cell)
        return joint.centre;
    const sn_arena_mark mark = sn_arena_save(&s->masks.arena);
    const sn_disc around = {joint.centre, joint.radius + 1.5 * s->cell};
    const sn_rect window = sn_rect_about(around.centre, around.radius);
    sn_silhouette shape = sn_piece_close_up(s, child, window, cell);
    if (parent >= 0) {
        const sn_silhouette other = sn_piece_close_up(s, parent, window, cell);
        shape = sn_silhouette_intersect(&s->masks, &shape, &other);
    }
    shape = sn_silhouette_within(&s->masks, &shape, around);
    const sn_disc fine = sn_silhouette_largest_disc(&s->masks, &shape);
    sn_arena_rewind(&s->masks.arena, mark);
    const bool same = fine.radius > 0.7 * joint.radius &&
                      sn_vec2_distance(fine.centre, joint.centre) < 2 * s->cell;
    return same ? fine.centre : joint.centre;
}

/* A limb that tapers to a point over the trunk turns where it has its full girth. */
static sn_disc first_full_disc(const sn_medial_axis *axis) {
    enum { NEAR = SN_AXIS_POINTS / 5 };
    double widest = 0;
    for (int i = 0; i <= NEAR; i++)
        widest = fmax(widest, axis->points[i].radius);
    int first = 0;
    while (axis->points[first].radius < 0.8 * widest)
        first++;
    return axis->points[axis->points[0].radius < 0.6 * widest ? first : 0];
}

static sn_joint_guess from_outlines(sn_study *s, const sn_silhouette *onto, int parent, int child,
                                    const sn_medial_axis *axis) {
    const sn_piece *piece = &s->pieces[child];
    sn_joint_guess guess;
    if (axis && piece->length * piece->length > 1.5 * piece->area) {
        guess = sn_silhouette_joint_on_axis(&s->masks, onto, &piece->mask, axis);
        const sn_disc end = axis->points[0];
        const double away = sn_vec2_distance(sn_silhouette_nearest(onto, end.centre), end.centre);
        const bool on_trunk = onto == &s->skeleton.trunk;
        /* The axis of a broad thigh starts in one corner, so its whole overlap is a better guide.
         */
        const sn_rect trunk = sn_silhouette_bounds(onto);
        if (on_trunk && end.radius < 0.85 * piece->thickest &&
            end.centre.y > sn_lerp(trunk.top, trunk.bottom, 0.6)) {
            const sn_contact whole = sn_silhouette_contact(&s->masks, onto, &piece->mask);
            if (whole.overlap > 0 && whole.overlap < 0.35 * piece->area &&
                sn_vec2_distance(whole.disc.centre, end.centre) < 2 * piece->thickest)
                return (sn_joint_guess){whole.disc, 0.8, "the middle of the overlap"};
        }
        if (has_round_end(piece, axis) && away < (on_trunk ? 0.3 : 0.1) * end.radius &&
            (on_trunk || guess.disc.radius < 0.5 * end.radius)) {
            guess = (sn_joint_guess){end, 0.85, "the centre of its round end"};
            parent = -1;
        }
        const sn_disc full = first_full_disc(axis);
        if (on_trunk && full.radius > end.radius && sn_silhouette_contains(onto, full.centre))
            return (sn_joint_guess){full, 0.75, "the widest place near its end"};
    } else {
        const sn_contact contact = sn_silhouette_contact(&s->masks, onto, &piece->mask);
        guess = (sn_joint_guess){contact.disc, contact.seam ? 0.7 : 0.9,
                                 contact.seam ? "the middle of the seam"
                                              : "the largest circle inside the overlap"};
    }
    if (guess.confidence > 0.8)
        guess.disc.centre = sharpen(s, parent, child, guess.disc);
    return guess;
}

/* Bones with slanted ends overlap to one side, but the joint is in the middle of the limb. */
static sn_vec2 centred(sn_study *s, int parent, int child, const sn_medial_axis *axis,
                       sn_vec2 joint) {
    const sn_piece *p = &s->pieces[parent], *q = &s->pieces[child];
    const sn_vec2 before = sn_vec2_unit(sn_vec2_sub(joint, p->centre));
    const sn_vec2 after = sn_vec2_unit(sn_vec2_sub(sn_medial_axis_at(axis, 0.5).centre, joint));
    if (sn_vec2_dot(before, after) < 0.7)
        return joint;
    const sn_vec2 along = sn_vec2_unit(sn_vec2_add(before, after)), side = {-along.y, along.x};
    const sn_silhouette both = sn_silhouette_union(&s->masks, &p->mask, &q->mask);
    const double one = sn_silhouette_reach(&both, joint, side);
    const double other = sn_silhouette_reach(&both, joint, sn_vec2_scale(side, -1));
    const bool lopsided = fmin(one, other) + s->cell < 0.6 * fmax(one, other);
    return lopsided && one + other < 2.4 * fmin(p->thickest, q->thickest)
               ? sn_vec2_add(joint, sn_vec2_scale(side, (one - other) / 2))
               : joint;
}

static bool may_be_sleeve(const sn_study *s, int index) {
    const sn_piece *piece = &s->pieces[index];
    const sn_word word = piece->name.word;
    const sn_wish *wish = sn_piece_wish(s, index);
    return piece->structural && !piece->placed && piece->islands == 1 && !wish->has_parent &&
           (!wish->has_role || wish->role == SN_ROLE_CLOTHING) &&
           (!word || sn_word_is_arm(word) || sn_word_is_leg(word)) &&
           !sn_skeleton_has(&s->skeleton, index);
}

/* A limb may be drawn only from the hem of its sleeve or shorts, and then turns where those do.
 * Returns that piece, with its axis from the trunk outwards, or -1. */
static int find_sleeve(const sn_study *s, int child, const sn_medial_axis *limb,
                       sn_medial_axis *axis) {
    const sn_piece *bone = &s->pieces[child];
    const sn_vec2 root = limb->points[0].centre;
    const sn_vec2 back = sn_vec2_unit(sn_vec2_sub(root, sn_medial_axis_at(limb, 0.6).centre));
    for (int i = 0; i < s->piece_count; i++) {
        const sn_piece *piece = &s->pieces[i];
        if (!may_be_sleeve(s, i) || !sn_silhouette_contains(&piece->mask, root) ||
            piece->thickest < 0.9 * bone->radius ||
            piece->area > 0.6 * sn_silhouette_area(&s->skeleton.trunk))
            continue;
        *axis = piece->axis;
        if (sn_vec2_dot(sn_vec2_sub(axis->tips[1], axis->tips[0]), back) > 0)
            sn_medial_axis_reverse(axis);
        const sn_vec2 top = sn_medial_axis_at(axis, 0.1).centre, way = sn_vec2_sub(top, root);
        if (sn_vec2_length(way) > 1.3 * piece->thickest &&
            sn_vec2_dot(sn_vec2_unit(way), back) > 0.85 &&
            sn_vec2_distance(sn_silhouette_nearest(&s->skeleton.trunk, top), top) < piece->thickest)
            return i;
    }
    return -1;
}

sn_joint_guess sn_study_join(sn_study *s, const sn_silhouette *onto, int parent, int child,
                             const sn_medial_axis *axis) {
    sn_joint_guess guess = from_outlines(s, onto, parent, child, axis);
    const int layer = s->pieces[child].layer;
    const bool limb =
        child != s->skeleton.torso && child != s->skeleton.head && child != s->skeleton.neck;
    sn_medial_axis sleeve_axis;
    const bool on_trunk = onto == &s->skeleton.trunk;
    const int sleeve = axis && on_trunk ? find_sleeve(s, child, axis, &sleeve_axis) : -1;
    if (sleeve >= 0) {
        guess = from_outlines(s, onto, parent, sleeve, &sleeve_axis);
        guess.why =
            sn_study_text(s, "the top of \"%s\"", sn_study_name(s, s->pieces[sleeve].layer));
        s->pieces[sleeve].placed = true;
        sn_study_decide(s, s->pieces[sleeve].layer, SN_ROLE_CLOTHING, layer, 0.7,
                        "it carries the limb on to the body");
        sn_piece_part(s, sleeve)->joint = guess.disc.centre;
    } else if (axis && !on_trunk) {
        guess.disc.centre = centred(s, parent, child, axis, guess.disc.centre);
    }
    const int ball = limb && sleeve < 0 ? find_ball(s, onto, child, guess.disc.centre, axis) : -1;
    if (ball >= 0) {
        guess = (sn_joint_guess){
            {s->pieces[ball].centre, s->pieces[ball].thickest}, 0.95, "the centre of the ball"};
        s->pieces[ball].placed = true;
        sn_study_decide(s, s->pieces[ball].layer, SN_ROLE_JOINT, layer, 0.85,
                        "a ball over the place where two parts meet");
        sn_piece_part(s, ball)->joint = guess.disc.centre;
    }
    if (find_marker(s, child, guess.disc.centre, &guess.disc.centre))
        guess = (sn_joint_guess){guess.disc, 1, "its pivot marker"};
    if (s->sheets[layer].wish.has_joint)
        guess = (sn_joint_guess){
            {s->sheets[layer].wish.joint, guess.disc.radius}, 1, "the point in the overrides"};
    sn_part *part = &s->out->parts[layer];
    part->joint = guess.disc.centre;
    part->marked = guess.confidence > 0.9;
    part->confidence *= 0.5 + guess.confidence / 2;
    part->why = sn_study_text(s, "%s; turns on %s", part->why, guess.why);
    return guess;
}
