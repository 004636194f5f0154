/* Finds limbs: every run of up to three pieces from the trunk is scored as an arm and as a leg, on
 * its shape and its names, and the best pairs win. A point of score is one fair piece of evidence.
 */
#include "rig/anatomy/study.h"

#include <stdlib.h>

enum { KEPT = 48 };
#define FORCED 40.0
#define ENOUGH 2.0 /* For a limb without a twin. */

typedef struct ranking {
    sn_chain chains[KEPT];
    int count;
} ranking;

typedef struct search {
    sn_study *study;
    sn_skeleton *skeleton;
    sn_rect trunk;
    double ground;
    bool taken[SN_MAX_STRUCTURAL];
    int places[3]; /* Of the chain being built, in `structural`. */
    ranking ranked[2];
} search;

static const sn_piece *piece_of(const sn_study *s, const sn_chain *chain, int link) {
    return &s->pieces[chain->pieces[link]];
}

sn_medial_axis sn_chain_axis(const sn_study *s, const sn_chain *chain, int link) {
    sn_medial_axis axis = piece_of(s, chain, link)->axis;
    if (chain->reversed[link])
        sn_medial_axis_reverse(&axis);
    return axis;
}

static sn_disc end_of(const sn_piece *piece, bool last) {
    sn_disc end = piece->axis.points[last ? SN_AXIS_POINTS - 1 : 0];
    end.radius = fmax(end.radius, 0.8 * piece->radius);
    return end;
}

static bool is_kind(sn_word word, sn_limb_kind kind) {
    return kind == SN_LIMB_ARM ? sn_word_is_arm(word) : sn_word_is_leg(word);
}

/* 0 for the upper bone, 1 the lower, 2 the end; -1 where the word does not say. */
static int rank_of(sn_word word) {
    switch (word) {
    case SN_WORD_SHOULDER:
    case SN_WORD_UPPER_ARM:
    case SN_WORD_THIGH:
        return 0;
    case SN_WORD_ELBOW:
    case SN_WORD_FOREARM:
    case SN_WORD_KNEE:
    case SN_WORD_SHIN:
        return 1;
    case SN_WORD_HAND:
    case SN_WORD_GLOVE:
    case SN_WORD_FOOT:
    case SN_WORD_SHOE:
        return 2;
    default:
        return -1;
    }
}

static double name_score(const sn_study *s, int index, sn_limb_kind kind) {
    const sn_piece *piece = &s->pieces[index];
    const sn_word word = piece->name.word;
    if (sn_piece_wish(s, index)->has_role)
        return is_kind(word, kind) ? FORCED : -10 * FORCED;
    if (!word)
        return piece->name.named && s->well_named && !sn_reading_side(piece->name) ? -2.5 : 0;
    if (!is_kind(word, kind)) {
        if (piece->name.inherited && word == SN_WORD_TORSO)
            return 0;
        if (word == SN_WORD_BOTTOMS && kind == SN_LIMB_LEG)
            return -1;
        return sn_word_is_arm(word) || sn_word_is_leg(word) ? -3 : -6;
    }
    const bool joint = word == SN_WORD_SHOULDER || word == SN_WORD_ELBOW || word == SN_WORD_WRIST ||
                       word == SN_WORD_KNEE || word == SN_WORD_ANKLE;
    if (word == SN_WORD_FINGER || word == SN_WORD_TOE || (joint && sn_piece_is_round(piece)))
        return -2;
    if (word == SN_WORD_SLEEVE || word == SN_WORD_STOCKING || piece->name.marks & SN_MARK_WORN)
        return -0.6;
    const bool outer = word == SN_WORD_GLOVE || word == SN_WORD_SHOE;
    return 3 - 0.5 * piece->name.inherited - 0.5 * outer -
           (piece->name.marks & SN_MARK_SPARE ? 1 : 0);
}

/* +1 if the marks agree on a side or a depth, -1 if they differ, and 0 if either is silent. */
static int mark_agreement(sn_reading a, sn_reading b) {
    static const unsigned kinds[] = {SN_MARK_LEFT | SN_MARK_RIGHT, SN_MARK_NEAR | SN_MARK_FAR,
                                     SN_MARK_UPPER | SN_MARK_LOWER};
    for (int i = 0; i < 3; i++)
        if (a.marks & kinds[i] && b.marks & kinds[i] && (i < 2 || a.word != b.word))
            return (a.marks & kinds[i]) == (b.marks & kinds[i]) ? 1 : -1;
    return 0;
}

/* Whether a third, small piece lies over a gap, as a ball joint does. */
static bool is_bridged(search *c, int a, int b) {
    sn_study *s = c->study;
    const double limit =
        1.5 * fmin(s->pieces[s->structural[a]].length, s->pieces[s->structural[b]].length);
    for (int i = 0; i < s->structural_count; i++) {
        const sn_piece *ball = &s->pieces[s->structural[i]];
        if (i != a && i != b && !c->taken[i] && ball->length < 0.5 * limit &&
            sn_rect_gap(ball->bounds, s->pieces[s->structural[a]].bounds) == 0 &&
            sn_rect_gap(ball->bounds, s->pieces[s->structural[b]].bounds) == 0 &&
            sn_study_link(s, i, a).gap == 0 && sn_study_link(s, i, b).gap == 0)
            return true;
    }
    return false;
}

static double label_score(const sn_study *s, const sn_skeleton *skeleton, int parent, int child) {
    const sn_piece *p = &s->pieces[parent], *q = &s->pieces[child];
    const sn_wish *wish = sn_piece_wish(s, child);
    const int before = rank_of(p->name.word), after = rank_of(q->name.word);
    double score = 0.6 * mark_agreement(p->name, q->name);
    if (before >= 0 && after >= 0 && after <= before)
        score -= before == 2 ? 3.5 : 1.5;
    if (wish->has_role && sn_piece_wish(s, parent)->has_role &&
        (after <= before || (wish->has_side && mark_agreement(p->name, q->name) < 0)))
        score -= 3 * FORCED;
    if (wish->has_parent)
        score += wish->parent == p->layer ? FORCED : -FORCED;
    const int torso = s->pieces[skeleton->torso].layer;
    score += 0.15 * ((p->layer > torso) == (q->layer > torso)) + 0.2 / abs(p->layer - q->layer);
    if (sn_study_shared_groups(s, p->layer, q->layer) > sn_study_shared_groups(s, p->layer, torso))
        score += 0.6;
    return score;
}

/* How well the chain's last piece carries on from the one before. Sets its direction. */
static double link_score(search *c, sn_chain *chain, bool last) {
    sn_study *s = c->study;
    const int at = chain->count - 1;
    const sn_piece *p = piece_of(s, chain, at - 1), *q = piece_of(s, chain, at);
    const sn_disc from = end_of(p, !chain->reversed[at - 1]);
    const double first = sn_vec2_distance(from.centre, end_of(q, false).centre);
    const double second = sn_vec2_distance(from.centre, end_of(q, true).centre);
    chain->reversed[at] = second < first;
    const double reach = from.radius + end_of(q, chain->reversed[at]).radius + 2 * s->cell;
    double miss = fmin(first, second) / reach;
    /* A hand or a foot may be held anywhere along its length. */
    const bool is_end = last && q->length < (at == 2 ? 1.6 : 1.1) * p->length;
    if (is_end)
        miss = fmin(miss, 0.1 + sn_vec2_distance(from.centre, q->axis.widest.centre) /
                                    (from.radius + q->thickest + 2 * s->cell));
    for (int i = 0; is_end && i < SN_AXIS_POINTS; i += 4)
        miss = fmin(miss, 0.35 + sn_vec2_distance(from.centre, q->axis.points[i].centre) /
                                     (from.radius + q->axis.points[i].radius + 2 * s->cell));
    const bool named = (sn_word_is_arm(p->name.word) && sn_word_is_arm(q->name.word)) ||
                       (sn_word_is_leg(p->name.word) && sn_word_is_leg(q->name.word));
    const sn_wish *wish = sn_piece_wish(s, chain->pieces[at]);
    if (miss > (named ? 5 : 2.5) && !wish->has_role && !wish->has_parent)
        return -INFINITY;
    sn_link link = sn_study_link(s, c->places[at - 1], c->places[at]);
    if (link.gap > 0 && is_bridged(c, c->places[at - 1], c->places[at])) {
        link.gap = 0;
        miss = fmin(miss, 1);
    }
    const double covered = link.overlap / fmin(p->area, q->area);
    const sn_vec2 start = end_of(p, chain->reversed[at - 1]).centre;
    const sn_vec2 finish = end_of(q, !chain->reversed[at]).centre;
    const double fold =
        sn_vec2_distance(start, finish) /
        (sn_vec2_distance(start, from.centre) + sn_vec2_distance(from.centre, finish) + s->cell);
    /* Limbs taper, and their bones are longer than they are wide. */
    const double swelling = at == 2 || (last && q->length < 0.8 * p->length)
                                ? 0
                                : sn_ramp(q->thickest / p->thickest, 1.25, 1.9);
    const double stubby = sn_ramp(p->length * p->length / p->area, 1.7, 1.2);
    /* A sleeve starts where its arm does, and nothing comes back to the first piece. */
    const sn_vec2 entry = end_of(q, chain->reversed[at]).centre;
    const double abreast =
        q->length < p->length
            ? 0
            : sn_ramp(sn_vec2_distance(entry, start) / (p->length + s->cell), 0.5, 0.2);
    const double back =
        at < 2 ? 0
               : sn_ramp(sn_study_link(s, c->places[0], c->places[2]).overlap / q->area, 0.05, 0.3);
    const double on_head =
        c->skeleton->head >= 0 && !named && q->area < 0.3 * p->area &&
        sn_silhouette_overlap(&q->mask, &s->pieces[c->skeleton->head].mask) > 0.97 * q->area;
    return 1.8 + 0.4 * (at == 2) - 1.5 * on_head - 2 * abreast - 4 * back - 1.5 * swelling -
           1.5 * stubby - 0.6 * miss - 1.5 * sn_ramp(miss, 1.3, 3) -
           (named ? 1.5 : 3) * sn_ramp(link.gap / reach, 0.05, 0.8) -
           5 * sn_ramp(covered, q->length > p->length ? 0.35 : 0.6, 1) -
           3 * sn_ramp(q->area / p->area, at == 2 ? 3.5 : 2.5, 7) -
           (at == 1 && q->length > 0.6 * p->length ? 5 * sn_ramp(fold, 0.4, 0.2) : 0) -
           2 * sn_ramp(q->length / p->length, 0.18, 0.08) +
           label_score(s, c->skeleton, chain->pieces[at - 1], chain->pieces[at]);
}

/* Upper and lower bones are of a size, and a hand or a foot is no longer than they are. */
static double proportion_score(const sn_study *s, const sn_chain *chain) {
    if (chain->count == 1)
        return 0;
    const sn_piece *upper = piece_of(s, chain, 0), *lower = piece_of(s, chain, 1);
    const double ratio = lower->length / upper->length;
    if (chain->count == 2)
        return -4 * sn_ramp(ratio, 2, 3.2);
    return -5 * sn_ramp(ratio, 0.46, 0.25) - 5 * sn_ramp(ratio, 1.45, 2.8) -
           3 * sn_ramp(piece_of(s, chain, 2)->length / fmax(upper->length, lower->length), 1.1,
                       1.7);
}

static double slenderness(const sn_chain *chain) {
    return chain->length * chain->length / chain->area;
}

/* Against the trunk's width. A stick figure's trunk is no measure. */
static double girth_of(const search *c, const sn_chain *chain) {
    return chain->area / chain->length / fmax(sn_rect_width(c->trunk), 0.1 * c->study->size);
}

static double leg_score(const search *c, const sn_chain *chain, sn_rect box) {
    const sn_study *s = c->study;
    const double height = (chain->root.y - c->trunk.top) / sn_rect_height(c->trunk);
    const double lift = (c->ground - box.bottom) / fmax(chain->length, 0.15 * s->size);
    const double girth = girth_of(c, chain);
    double score = 3.6 - 4 * sn_ramp(height, 0.5, 0.2) - 1.2 * sn_ramp(height, 0.8, 0.45) -
                   4.5 * sn_ramp(lift, 0.01, 0.75) -
                   2 * sn_ramp((box.bottom - c->trunk.bottom) / s->size, 0.03, -0.03) -
                   3 * sn_ramp((chain->tip.y - chain->root.y) / chain->length, 0.15, -0.25) -
                   1.8 * sn_ramp(slenderness(chain), 2.4, 1.2) - 3 * sn_ramp(girth, 0.75, 1.1);
    if (chain->count == 3) /* A shin starts well above the sole. */
        score -= 4 *
                 sn_ramp((box.bottom - piece_of(s, chain, 0)->bounds.bottom) / chain->length, 0.1,
                         0.02) *
                 sn_ramp(lift, 0.15, 0.05);
    return score;
}

static double arm_score(const search *c, const sn_chain *chain, sn_rect box) {
    const sn_study *s = c->study;
    const double height = (chain->root.y - c->trunk.top) / sn_rect_height(c->trunk);
    const double girth = girth_of(c, chain);
    const double length = chain->length / s->size;
    const bool headless = c->skeleton->head < 0;
    double score = 2.8 - 0.8 * fabs(height - 0.15) -
                   3.5 * sn_ramp(height, headless ? 0.7 : 0.5, headless ? 1 : 0.85) -
                   4 * sn_ramp(height, -0.05, -0.3) - 2.5 * sn_ramp(slenderness(chain), 2.8, 1.3) -
                   2.5 * sn_ramp(girth, 0.55, 0.95) - 3 * sn_ramp(length, 0.17, 0.07) -
                   3 * sn_ramp(length, 0.75, 1) -
                   1.5 * sn_ramp((c->ground - box.bottom) / s->size, 0.05, 0.01);
    if (sn_rect_area(sn_rect_intersect(box, c->trunk)) > 0.95 * sn_rect_area(box)) /* Markings. */
        score -= 3 * sn_ramp(chain->length / sn_rect_height(c->trunk), 0.6, 0.35);
    if (!headless) { /* Hair, ears and hats start on the head. */
        const sn_piece *head = &s->pieces[c->skeleton->head];
        score -= 2.5 * (sn_silhouette_contains(&head->mask, chain->root) &&
                        !sn_silhouette_contains(&c->skeleton->trunk, chain->root));
    }
    return score;
}

static void rank(ranking *list, const sn_chain *chain) {
    int at = list->count < KEPT ? list->count++ : KEPT;
    for (; at && list->chains[at - 1].score < chain->score; at--)
        if (at < KEPT)
            list->chains[at] = list->chains[at - 1];
    if (at < KEPT)
        list->chains[at] = *chain;
}

/* Whether the overrides let the chain's piece be at that place in it. */
static bool fits_wish(const sn_study *s, const sn_chain *chain, int link) {
    if (!sn_piece_wish(s, chain->pieces[link])->has_role)
        return true;
    const int order = rank_of(piece_of(s, chain, link)->name.word);
    return order < 0    ? !link && chain->count < 3
           : order == 2 ? link + 1 == chain->count
                        : link == order || chain->count == 1;
}

static void judge(search *c, sn_chain chain) {
    const sn_study *s = c->study;
    sn_rect box = SN_RECT_NONE;
    for (int i = 0; i < chain.count; i++) {
        const sn_piece *piece = piece_of(s, &chain, i);
        box = sn_rect_union(box, piece->bounds);
        chain.area += piece->area;
        chain.length += piece->length - (i ? piece->radius : 0);
        chain.tip = piece->axis.tips[!chain.reversed[i]];
        chain.score -= fits_wish(s, &chain, i) ? 0 : FORCED;
        chain.score -= piece->islands > 1 && !sn_piece_wish(s, chain.pieces[i])->has_role ? 7 : 0;
    }
    const double shape = chain.score + proportion_score(s, &chain);
    for (sn_limb_kind kind = SN_LIMB_ARM; kind <= SN_LIMB_LEG; kind++) {
        chain.kind = kind;
        chain.score = shape + (kind == SN_LIMB_ARM ? arm_score : leg_score)(c, &chain, box);
        for (int i = 0; i < chain.count; i++)
            chain.score += name_score(s, chain.pieces[i], kind);
        /* A hand or a foot may float, with no arm or leg drawn. */
        const sn_piece *only = chain.count == 1 ? piece_of(s, &chain, 0) : NULL;
        if (only && rank_of(only->name.word) == 2 && is_kind(only->name.word, kind))
            chain.score = fmax(chain.score, 2.2 - chain.gap / s->size);
        if (chain.score > 0)
            rank(&c->ranked[kind], &chain);
    }
}

static void extend(search *c, const sn_chain *chain) {
    const sn_study *s = c->study;
    const sn_piece *last = piece_of(s, chain, chain->count - 1);
    for (int i = 0; i < s->structural_count; i++) {
        if (c->taken[i] || i == c->places[0] || (chain->count == 2 && i == c->places[1]))
            continue;
        sn_chain longer = *chain;
        c->places[longer.count] = i;
        longer.pieces[longer.count++] = s->structural[i];
        const sn_wish *wish = sn_piece_wish(s, s->structural[i]);
        if (sn_rect_gap(last->bounds, s->pieces[s->structural[i]].bounds) > 0.15 * s->size &&
            !wish->has_role && !wish->has_parent)
            continue;
        longer.score = chain->score + link_score(c, &longer, true);
        if (!isfinite(longer.score))
            continue;
        judge(c, longer);
        if (longer.count == 2 &&
            isfinite(longer.score = chain->score + link_score(c, &longer, false)))
            extend(c, &longer);
    }
}

static void start_from(search *c, int place, bool reversed) {
    const sn_study *s = c->study;
    const sn_piece *piece = &s->pieces[s->structural[place]];
    sn_chain chain = {.pieces = {s->structural[place]},
                      .reversed = {reversed},
                      .count = 1,
                      .root = end_of(piece, reversed).centre,
                      .gap = INFINITY,
                      .twin = -1};
    for (int i = 0; i <= 6 && chain.gap > 0; i += 3) {
        const sn_disc disc = piece->axis.points[reversed ? SN_AXIS_POINTS - 1 - i : i];
        const sn_vec2 nearest = sn_silhouette_nearest(&c->skeleton->trunk, disc.centre);
        chain.gap = fmin(chain.gap,
                         fmax(sn_vec2_distance(nearest, disc.centre) - disc.radius - s->cell, 0));
    }
    const bool named = sn_word_is_arm(piece->name.word) || sn_word_is_leg(piece->name.word);
    const double gap = chain.gap / s->size;
    if (gap > (named ? 0.3 : 0.1) && !sn_piece_wish(s, chain.pieces[0])->has_role)
        return;
    chain.score = named ? -1.5 * sn_ramp(gap, 0, 0.06) - 4 * gap : -3.5 * sn_ramp(gap, 0.005, 0.08);
    c->places[0] = place;
    judge(c, chain);
    extend(c, &chain);
}

static bool share_a_piece(const sn_chain *a, const sn_chain *b) {
    for (int i = 0; i < a->count; i++)
        for (int k = 0; k < b->count; k++)
            if (a->pieces[i] == b->pieces[k])
                return true;
    return false;
}

static double shared_area(sn_study *s, const sn_chain *a, const sn_chain *b) {
    double area = 0;
    for (int i = 0; i < a->count; i++)
        for (int k = 0; k < b->count; k++)
            if (sn_rect_gap(piece_of(s, a, i)->bounds, piece_of(s, b, k)->bounds) == 0)
                area += sn_study_link(s, sn_study_place_of(s, a->pieces[i]),
                                      sn_study_place_of(s, b->pieces[k]))
                            .overlap;
    return area / fmin(a->area, b->area);
}

static double twin_score(search *c, const sn_chain *a, const sn_chain *b) {
    sn_study *s = c->study;
    const sn_piece *p = piece_of(s, a, 0), *q = piece_of(s, b, 0);
    const double alike = sn_ramp(sn_likeness(a->length, b->length), 0.5, 0.92) *
                         sn_ramp(sn_likeness(a->area, b->area), 0.3, 0.75);
    double score = -1 + 3.5 * alike - 0.8 * mark_agreement(p->name, q->name) -
                   2 * sn_ramp(fabs(a->root.y - b->root.y) / s->size, 0.05, 0.2);
    for (int i = 0; a->count == b->count && i < a->count; i++) {
        const sn_piece *one = piece_of(s, a, i), *other = piece_of(s, b, i);
        score += 0.6 * (sn_likeness(one->area, other->area) - 0.6) +
                 0.15 * (i && (one->layer > other->layer) == (p->layer > q->layer));
    }
    /* Clothes lie on their limb, next to it in the stack. */
    const double shared = shared_area(s, a, b);
    score -= 0.5 * shared;
    if (abs(p->layer - q->layer) == 1 && sn_likeness(a->area, b->area) < 0.85)
        score -= 3 * sn_ramp(shared, 0.7, 0.9);
    return score;
}

static bool is_free(const search *c, const sn_chain *chain) {
    const sn_skeleton *k = c->skeleton;
    int of_kind = 0;
    for (int i = 0; i < k->chain_count; i++) {
        if (share_a_piece(chain, &k->chains[i]))
            return false;
        of_kind += k->chains[i].kind == chain->kind;
    }
    if (!of_kind || sn_piece_wish(c->study, chain->pieces[0])->has_role)
        return true;
    /* Limbs past the first pair must be plain to see, and no clothes on the others or poses of
     * them. */
    for (int i = 0; i < k->chain_count; i++)
        if (k->chains[i].kind == chain->kind &&
            (shared_area(c->study, chain, &k->chains[i]) > 0.45 ||
             (chain->kind == SN_LIMB_ARM && sn_vec2_distance(chain->root, k->chains[i].root) <
                                                2 * piece_of(c->study, chain, 0)->radius) ||
             sn_likeness(chain->length, k->chains[i].length) < 0.6))
            return false;
    const bool named = is_kind(piece_of(c->study, chain, 0)->name.word, chain->kind);
    return chain->score > (named ? 4 : 3) && (named || chain->kind == SN_LIMB_LEG);
}

/* The best twins, or the best limb alone. Returns what they add to the score. */
static double best_pair(search *c, const ranking *list, const sn_chain *found[2]) {
    bool free[KEPT];
    double best = 0;
    for (int i = 0; i < list->count; i++) {
        const sn_chain *a = &list->chains[i];
        free[i] = is_free(c, a);
        if (free[i] && a->score - ENOUGH > best) {
            best = a->score - ENOUGH;
            found[0] = a;
            found[1] = NULL;
        }
        for (int k = 0; free[i] && k < i; k++) {
            const sn_chain *b = &list->chains[k];
            const double base = a->score + b->score - 2 * ENOUGH;
            if (!free[k] || base + 5 < best || share_a_piece(a, b))
                continue;
            const double score = base + twin_score(c, a, b);
            if (score > best) {
                best = score;
                found[0] = b;
                found[1] = a;
            }
        }
    }
    return best;
}

/* Arms and legs may want the same piece: `first` has the first pick. */
static void choose(search *c, sn_limb_kind first_pick) {
    sn_skeleton *k = c->skeleton;
    while (k->chain_count + 2 <= SN_MAX_CHAINS) {
        const sn_chain *arms[2] = {0}, *legs[2] = {0};
        const double for_arms = best_pair(c, &c->ranked[SN_LIMB_ARM], arms);
        const double for_legs = best_pair(c, &c->ranked[SN_LIMB_LEG], legs);
        const bool take_legs = k->chain_count || !arms[0] || !legs[0] ? for_legs >= for_arms
                                                                      : first_pick == SN_LIMB_LEG;
        const sn_chain *const *pair = take_legs ? legs : arms;
        if (!pair[0])
            return;
        /* More limbs than four do not make a trunk more likely. */
        k->score += k->chain_count < 4 ? (take_legs ? for_legs : for_arms) : 0;
        const int first = k->chain_count;
        for (int i = 0; i < 2 && pair[i]; i++) {
            k->chains[k->chain_count] = *pair[i];
            k->chains[k->chain_count++].twin = pair[1] ? first + !i : -1;
        }
    }
}

void sn_study_find_chains(sn_study *s, sn_skeleton *skeleton) {
    search c = {.study = s,
                .skeleton = skeleton,
                .trunk = sn_silhouette_bounds(&skeleton->trunk),
                .ground = -INFINITY};
    for (int i = 0; i < s->structural_count; i++) {
        const int index = s->structural[i];
        const sn_word word = s->pieces[index].name.word;
        c.taken[i] = index == skeleton->torso || index == skeleton->hips || index == skeleton->head;
        if (word != SN_WORD_PROP && word != SN_WORD_TAIL && word != SN_WORD_CAPE)
            c.ground = fmax(c.ground, s->pieces[index].bounds.bottom);
    }
    for (int i = 0; i < s->structural_count; i++)
        for (int reversed = 0; reversed < 2 && !c.taken[i]; reversed++)
            start_from(&c, i, reversed);
    sn_skeleton other = *skeleton;
    choose(&c, SN_LIMB_LEG);
    c.skeleton = &other;
    choose(&c, SN_LIMB_ARM);
    if (other.score > skeleton->score + 1e-6)
        *skeleton = other;
}
