/* Turns chains of pieces into limbs: which bones each piece draws, and the joints inside it. */
#include "rig/anatomy/study.h"

#include <stdlib.h>

typedef struct limb_work {
    sn_study *study;
    const sn_chain *chain;
    sn_anatomy_limb *limb;
    bool leg;
} limb_work;

static bool names_an_end(sn_word word) {
    return word == SN_WORD_HAND || word == SN_WORD_GLOVE || word == SN_WORD_FOOT ||
           word == SN_WORD_SHOE;
}

/* Of a chain of two: whether the second is only the hand or foot. */
static bool second_is_end(const limb_work *w) {
    const sn_study *s = w->study;
    const sn_piece *first = &s->pieces[w->chain->pieces[0]],
                   *second = &s->pieces[w->chain->pieces[1]];
    const sn_word word = second->name.word;
    if (sn_piece_wish(s, w->chain->pieces[1])->has_role)
        return names_an_end(word);
    if (sn_piece_wish(s, w->chain->pieces[0])->has_role)
        return first->name.word == SN_WORD_ARM || first->name.word == SN_WORD_LEG;
    const bool upper = first->name.word == SN_WORD_UPPER_ARM || first->name.word == SN_WORD_THIGH;
    const bool lower = word == SN_WORD_FOREARM || word == SN_WORD_SHIN;
    const double limit = 0.62 + (names_an_end(word) ? 0.25 : 0) - (upper || lower ? 0.2 : 0);
    double length = second->length;
    if (w->leg && second->bounds.bottom > s->figure.bottom - 0.05 * s->size)
        length = fmin(length, 1.15 * sn_rect_height(second->bounds));
    return length < limit * first->length;
}

/* A lone hand or foot that floats, or is too stubby to bend. */
static bool is_loose_end(const limb_work *w) {
    const sn_piece *piece = &w->study->pieces[w->chain->pieces[0]];
    if (w->chain->count > 1)
        return false;
    if (sn_piece_wish(w->study, w->chain->pieces[0])->has_role)
        return names_an_end(piece->name.word);
    const double slender = piece->length * piece->length / piece->area;
    const bool flat = w->leg && sn_rect_width(piece->bounds) > 1.2 * sn_rect_height(piece->bounds);
    return flat || slender < (w->leg ? 2 : 1.4) ||
           (w->chain->gap > 0.5 * piece->radius && slender < 3);
}

/* At the narrows before the hand, or else at the usual share of the arm. */
static sn_vec2 find_wrist(const limb_work *w, const sn_medial_axis *axis) {
    if (!(axis->length > 0))
        return axis->points[0].centre;
    const double whole = w->chain->length / axis->length;
    const double end = 1 + axis->points[SN_AXIS_POINTS - 1].radius / axis->length;
    const double from = fmax(end - 0.28 * whole, 0.4), to = fmin(end - 0.08 * whole, 1);
    double narrows = 0, deepest = 0;
    for (int step = 0; step <= 16; step++) {
        const double at = sn_lerp(from, to, step / 16.0),
                     radius = sn_medial_axis_at(axis, at).radius;
        double widest = 0;
        for (int k = 1; k <= 8; k++)
            widest = fmax(widest, sn_medial_axis_at(axis, sn_lerp(at, 1, k / 8.0)).radius);
        const double depth = (widest - radius - 0.3 * w->study->cell) / widest + 0.02 * step / 16;
        if (depth > deepest) {
            deepest = depth;
            narrows = at;
        }
    }
    const double usual = sn_clamp(end - 0.16 * whole, 0.5, 1);
    return sn_medial_axis_at(axis, sn_lerp(usual, narrows, sn_ramp(deepest, 0.05, 0.2))).centre;
}

/* Follows the shin down until the foot spreads out from it. The axis is no guide that low, since it
 * may end in the heel or in the toe. */
static sn_vec2 find_ankle(const limb_work *w, const sn_silhouette *mask,
                          const sn_medial_axis *axis) {
    const double length = w->chain->length, step = mask->cell / 2;
    const double whole = length / fmax(axis->length, step);
    sn_vec2 at = sn_medial_axis_at(axis, fmax(1 - 0.3 * whole, 0.3)).centre;
    const sn_vec2 above = sn_medial_axis_at(axis, fmax(1 - 0.45 * whole, 0.02)).centre;
    const sn_vec2 down = sn_vec2_unit(sn_vec2_sub(at, above)), side = {-down.y, down.x};
    double narrowest = INFINITY, left = sn_silhouette_reach(mask, at, down);
    for (int steps = 0; left > 0.1 * length && steps * step < length; steps++) {
        const double one = sn_silhouette_reach(mask, at, side);
        const double other = sn_silhouette_reach(mask, at, sn_vec2_scale(side, -1));
        const bool spread = one + other > 1.3 * narrowest + mask->cell;
        if (spread && left < 0.15 * length)
            break;
        narrowest = fmin(narrowest, one + other);
        const double drift = spread ? 0 : sn_clamp((one - other) / 2, -step / 2, step / 2);
        at = sn_vec2_add(at, sn_vec2_add(sn_vec2_scale(down, step), sn_vec2_scale(side, drift)));
        left = sn_silhouette_reach(mask, at, down);
    }
    return at;
}

/* The drawn bend between two joints, or the middle if there is none. */
static sn_disc find_middle(const sn_medial_axis *axis, sn_vec2 root, sn_vec2 wrist) {
    const sn_vec2 chord = sn_vec2_sub(wrist, root);
    double bent = 0.5, even = 0.5, furthest = 0, least = INFINITY;
    for (int step = 0; step <= 128; step++) {
        const sn_vec2 here = sn_medial_axis_at(axis, step / 128.0).centre;
        const double a = sn_vec2_distance(here, root), b = sn_vec2_distance(here, wrist);
        const double off = fabs(sn_vec2_cross(sn_vec2_unit(chord), sn_vec2_sub(here, root)));
        if (fabs(a - b) < least) {
            least = fabs(a - b);
            even = step / 128.0;
        }
        if (sn_likeness(a, b) > 0.65 && off > furthest) {
            furthest = off;
            bent = step / 128.0;
        }
    }
    const double plain =
        fmax(0.09 * sn_vec2_length(chord), 0.8 * sn_medial_axis_at(axis, bent).radius);
    return sn_medial_axis_at(axis, sn_lerp(even, bent, sn_ramp(furthest / plain, 0.6, 1.4)));
}

static void decide(const limb_work *w, int link, sn_role role, int parent) {
    sn_study *s = w->study;
    sn_piece *piece = &s->pieces[w->chain->pieces[link]];
    static const char *const places[] = {"first", "second", "third"};
    const bool named = w->leg ? sn_word_is_leg(piece->name.word) : sn_word_is_arm(piece->name.word);
    const char *course = w->leg ? "from the hips towards the ground" : "out from the shoulder";
    const char *lead =
        named ? (w->leg ? "named as part of a leg, and " : "named as part of an arm, and ") : "";
    const char *why = w->chain->count == 1
                          ? sn_study_text(s, "%sone piece that runs %s", lead, course)
                          : sn_study_text(s, "%s%s of %d pieces that run %s", lead, places[link],
                                          w->chain->count, course);
    const double confidence = 0.55 + 0.25 * named + 0.15 * (w->chain->twin >= 0);
    piece->placed = true;
    sn_study_decide(s, piece->layer, role, parent, confidence, why);
    s->out->parts[piece->layer].limb = (int)(w->limb - s->out->limbs);
}

static sn_role role_for(const limb_work *w, sn_role arm_role) {
    return w->leg ? arm_role + (SN_ROLE_LEG - SN_ROLE_ARM) : arm_role;
}

static sn_vec2 join_link(const limb_work *w, int link, sn_role arm_role) {
    sn_study *s = w->study;
    const sn_medial_axis axis = sn_chain_axis(s, w->chain, link);
    const int child = w->chain->pieces[link];
    const int parent = link ? w->chain->pieces[link - 1] : s->sheets[w->limb->parent].piece;
    decide(w, link, role_for(w, arm_role), s->pieces[parent].layer);
    if (arm_role != SN_ROLE_HAND)
        return sn_study_join(s, link ? &s->pieces[parent].mask : &s->skeleton.trunk, parent, child,
                             &axis)
            .disc.centre;
    /* Only the far end of the limb holds a hand, whatever else the two touch. */
    const sn_disc end = sn_chain_axis(s, w->chain, link - 1).points[SN_AXIS_POINTS - 1];
    const double reach =
        fmax(2.2 * fmax(end.radius, s->pieces[parent].radius), 0.2 * s->pieces[parent].length);
    const sn_silhouette stump =
        sn_silhouette_within(&s->masks, &s->pieces[parent].mask, (sn_disc){end.centre, reach});
    return sn_study_join(s, stump.count ? &stump : &s->pieces[parent].mask, parent, child, NULL)
        .disc.centre;
}

/* Bones that are not drawn run from inside the trunk to the hand or foot. */
static void place_loose_end(const limb_work *w) {
    sn_study *s = w->study;
    sn_anatomy_limb *limb = w->limb;
    const sn_piece *piece = &s->pieces[w->chain->pieces[0]];
    const sn_rect trunk = sn_silhouette_bounds(&s->skeleton.trunk);
    const sn_vec2 middle = sn_rect_middle(trunk);
    decide(w, 0, role_for(w, SN_ROLE_HAND), limb->parent);
    const sn_vec2 inner = w->leg ? (sn_vec2){piece->centre.x, piece->bounds.top} : middle;
    const sn_wish *wish = sn_piece_wish(s, w->chain->pieces[0]);
    limb->wrist = wish->has_joint ? wish->joint
                                  : sn_vec2_lerp(sn_silhouette_nearest(&piece->mask, inner),
                                                 piece->centre, 0.4);
    limb->root =
        w->leg ? (sn_vec2){limb->wrist.x, fmin(trunk.bottom - 0.1 * sn_rect_height(trunk),
                                               limb->wrist.y - 1.2 * sn_rect_height(piece->bounds))}
               : (sn_vec2){sn_lerp(middle.x, limb->wrist.x, 0.45),
                           trunk.top + 0.3 * sn_rect_height(trunk)};
    if (!w->leg && sn_vec2_distance(limb->root, limb->wrist) < piece->length)
        limb->root.y = limb->wrist.y - piece->length;
    limb->middle = sn_vec2_lerp(limb->root, limb->wrist, 0.5);
    limb->upper = limb->lower = -1;
    limb->width = sn_vec2_distance(limb->root, limb->wrist);
    s->out->parts[piece->layer].joint = limb->wrist;
}

/* A stub's own axis may lie any way; its bones run from the joint through its middle. */
static sn_medial_axis axis_of_stub(const limb_work *w, const sn_piece *piece) {
    const sn_vec2 root = w->limb->root;
    const sn_vec2 out = w->leg ? (sn_vec2){0, 1} : sn_vec2_unit(sn_vec2_sub(piece->centre, root));
    const double reach = fmax(sn_silhouette_reach(&piece->mask, piece->centre, out), piece->radius);
    const sn_vec2 tip = sn_vec2_add(piece->centre, sn_vec2_scale(out, reach));
    sn_medial_axis axis = {.length = 0.75 * sn_vec2_distance(root, tip), .tips = {root, tip}};
    for (int i = 0; i < SN_AXIS_POINTS; i++)
        axis.points[i] =
            (sn_disc){sn_vec2_lerp(root, tip, 0.75 * i / (SN_AXIS_POINTS - 1)), piece->radius};
    return axis;
}

static void place_joints(const limb_work *w) {
    sn_study *s = w->study;
    const sn_chain *chain = w->chain;
    sn_anatomy_limb *limb = w->limb;
    const bool own_end = chain->count == 3 || (chain->count == 2 && second_is_end(w));
    const int lower = chain->count - 1 - own_end;
    sn_medial_axis axis = sn_chain_axis(s, chain, lower);
    const sn_piece *first = &s->pieces[chain->pieces[0]];
    limb->upper = sn_piece_layer(s, chain->pieces[0]);
    limb->lower = sn_piece_layer(s, chain->pieces[lower]);
    limb->root = join_link(w, 0, lower ? SN_ROLE_UPPER_ARM : SN_ROLE_ARM);
    const bool stub = chain->count == 1 && first->length * first->length < 2.2 * first->area;
    if (stub) {
        axis = axis_of_stub(w, first);
        limb->tip = axis.tips[1];
    }
    if (lower)
        limb->middle = join_link(w, 1, SN_ROLE_FOREARM);
    limb->wrist = own_end  ? join_link(w, lower + 1, SN_ROLE_HAND)
                  : stub   ? sn_medial_axis_at(&axis, 1).centre
                  : w->leg ? find_ankle(w, &s->pieces[chain->pieces[lower]].mask, &axis)
                           : find_wrist(w, &axis);
    const sn_wish *wish = &s->sheets[limb->lower].wish;
    if (wish->has_wrist && !own_end)
        limb->wrist = wish->wrist;
    limb->width = 2 * sn_medial_axis_at(&axis, 0.15).radius;
    if (!lower) {
        const sn_disc middle = find_middle(&axis, limb->root, limb->wrist);
        limb->middle = wish->has_middle ? wish->middle : middle.centre;
        limb->width = 2 * middle.radius;
    }
}

/* Straight out from the wrist through the middle, since fingers have many tips. */
static sn_vec2 tip_of_end(const sn_piece *end, sn_vec2 wrist) {
    const sn_vec2 out = sn_vec2_unit(sn_vec2_sub(end->centre, wrist));
    const double beyond =
        fmax(sn_silhouette_reach(&end->mask, end->centre, out), 0.35 * end->length);
    return sn_vec2_add(end->centre, sn_vec2_scale(out, beyond));
}

static int by_kind_then_place(const void *a, const void *b) {
    const sn_chain *p = *(const sn_chain *const *)a, *q = *(const sn_chain *const *)b;
    return p->kind != q->kind ? (int)p->kind - (int)q->kind : (p > q) - (p < q);
}

/* Where two start at one point, as on a stick figure, their tips decide. */
static double across(const sn_chain *chain) {
    return chain->root.x + 0.1 * chain->tip.x;
}

/* The one on the left of the screen leads. */
static void order_twins(sn_study *s) {
    sn_skeleton *k = &s->skeleton;
    for (int i = 0; i < k->chain_count; i++) {
        if (k->chains[i].twin != i + 1 || across(&k->chains[i]) <= across(&k->chains[i + 1]))
            continue;
        const sn_chain first = k->chains[i];
        k->chains[i] = k->chains[i + 1];
        k->chains[i + 1] = first;
        k->chains[i].twin = i + 1;
        k->chains[i + 1].twin = i;
    }
}

static void sort_chains(sn_study *s) {
    sn_skeleton *k = &s->skeleton;
    const sn_skeleton old = *k;
    const sn_chain *order[SN_MAX_CHAINS];
    for (int i = 0; i < k->chain_count; i++)
        order[i] = &old.chains[i];
    qsort(order, (size_t)k->chain_count, sizeof *order, by_kind_then_place);
    for (int i = 0; i < k->chain_count; i++) {
        k->chains[i] = *order[i];
        if (order[i]->twin >= 0)
            k->chains[i].twin = i + order[i]->twin - (int)(order[i] - old.chains);
    }
    order_twins(s);
}

void sn_study_place_limbs(sn_study *s) {
    sn_anatomy *out = s->out;
    sort_chains(s);
    for (int i = 0; i < s->skeleton.chain_count; i++) {
        const sn_chain *chain = &s->skeleton.chains[i];
        const limb_work w = {s, chain, &out->limbs[out->limb_count++], chain->kind == SN_LIMB_LEG};
        *w.limb = (sn_anatomy_limb){.kind = chain->kind,
                                    .end = sn_piece_layer(s, chain->pieces[chain->count - 1]),
                                    .parent = w.leg && out->hips >= 0 ? out->hips : out->torso,
                                    .tip = chain->tip};
        if (is_loose_end(&w))
            place_loose_end(&w);
        else
            place_joints(&w);
        if (w.limb->end != w.limb->lower)
            w.limb->tip = tip_of_end(&s->pieces[chain->pieces[chain->count - 1]], w.limb->wrist);
    }
}

static bool may_be_tail(const sn_study *s, int index, bool first) {
    const sn_piece *piece = &s->pieces[index];
    if (piece->placed || !piece->structural)
        return false;
    if (piece->name.word == SN_WORD_TAIL)
        return true;
    if (piece->name.word || (piece->name.named && s->well_named) ||
        sn_piece_wish(s, index)->has_role)
        return false;
    /* Unnamed, it is long, starts low on the trunk, and leaves it sideways. */
    const sn_rect trunk = sn_silhouette_bounds(&s->skeleton.trunk);
    for (int end = 0; first && end < 2; end++) {
        const sn_vec2 root = piece->axis.tips[end], tip = piece->axis.tips[!end];
        if (sn_silhouette_contains(&s->skeleton.trunk, root) && piece->length > 6 * piece->radius &&
            root.y > sn_lerp(trunk.top, trunk.bottom, 0.6) && piece->layer < s->out->torso &&
            fmax(trunk.left - tip.x, tip.x - trunk.right) > 0.35 * piece->length &&
            sn_silhouette_overlap(&piece->mask, &s->skeleton.trunk) < 0.35 * piece->area)
            return true;
    }
    return false;
}

/* The piece that lies nearest to `onto`, of those that could be the tail's next link. */
static int next_link(sn_study *s, const sn_silhouette *onto, sn_vec2 near, bool first) {
    int best = -1;
    double least = INFINITY;
    for (int i = 0; i < s->piece_count; i++) {
        if (!may_be_tail(s, i, first))
            continue;
        const sn_piece *piece = &s->pieces[i];
        const sn_contact contact = sn_silhouette_contact(&s->masks, onto, &piece->mask);
        const double distance = sn_vec2_distance(contact.disc.centre, near) + 10 * contact.bridged;
        const bool on_head =
            first && s->skeleton.head >= 0 && contact.overlap < 0.1 * piece->area &&
            sn_silhouette_overlap(&piece->mask, &s->pieces[s->skeleton.head].mask) >
                contact.overlap;
        if (contact.bridged < 0.03 * s->size && (first || contact.overlap < 0.7 * piece->area) &&
            !on_head && distance < least) {
            least = distance;
            best = i;
        }
    }
    return best;
}

static bool place_tail(sn_study *s, sn_anatomy_limb *limb) {
    sn_anatomy *out = s->out;
    *limb = (sn_anatomy_limb){
        .kind = SN_LIMB_TAIL, .bend = 1, .parent = out->hips >= 0 ? out->hips : out->torso};
    const sn_silhouette *onto = &s->skeleton.trunk;
    int parent = s->sheets[limb->parent].piece, link;
    limb->tip = sn_silhouette_centroid(onto);
    while (limb->link_count < SN_MAX_TAIL_LINKS &&
           (link = next_link(s, onto, limb->tip, !limb->link_count)) >= 0) {
        sn_piece *piece = &s->pieces[link];
        sn_medial_axis axis = piece->axis;
        const sn_vec2 contact = sn_silhouette_contact(&s->masks, onto, &piece->mask).disc.centre;
        if (sn_vec2_distance(contact, axis.tips[1]) < sn_vec2_distance(contact, axis.tips[0]))
            sn_medial_axis_reverse(&axis);
        piece->placed = true;
        sn_study_decide(s, piece->layer, SN_ROLE_TAIL, s->pieces[parent].layer,
                        piece->name.word ? 0.9 : 0.5,
                        piece->name.word ? "named so, and it grows from the body"
                                         : "long, and it leaves the body low down and sideways");
        sn_study_join(s, onto, parent, link, &axis);
        out->parts[piece->layer].limb = (int)out->limb_count;
        out->parts[piece->layer].trails = true;
        limb->links[limb->link_count++] = limb->end = piece->layer;
        limb->middle = sn_medial_axis_at(&axis, 0.35).centre;
        limb->wrist = sn_medial_axis_at(&axis, 0.7).centre;
        limb->tip = axis.tips[1];
        limb->width = 2 * piece->radius;
        onto = &piece->mask;
        parent = link;
    }
    if (!limb->link_count)
        return false;
    limb->upper = limb->links[0];
    limb->lower = limb->links[limb->link_count / 2];
    limb->root = out->parts[limb->upper].joint;
    if (limb->link_count > 1) {
        limb->middle = out->parts[limb->lower].joint;
        limb->wrist = out->parts[limb->end].joint;
    }
    return true;
}

void sn_study_place_tails(sn_study *s) {
    for (int i = 0; i < 3 && place_tail(s, &s->out->limbs[s->out->limb_count]); i++)
        s->out->limb_count++;
}
