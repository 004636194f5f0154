/* Tries each likely torso, with and without hips, and keeps the one that explains the most. */
#include "rig/anatomy/study.h"

#define FORCED 200.0

static const sn_piece *at_place(const sn_study *s, int place) {
    return &s->pieces[s->structural[place]];
}

/* 0 unless the overrides give the piece a role. */
static double wished(const sn_study *s, int piece, sn_role role) {
    const sn_wish *wish = sn_piece_wish(s, piece);
    return !wish->has_role ? 0 : wish->role == role ? FORCED : -FORCED;
}

static double compactness(const sn_piece *piece) {
    return fmin(SN_PI * piece->thickest * piece->thickest / piece->area, 1);
}

/* A cape is the hindmost thing, and the body hides much of it. */
static bool is_backdrop(const sn_study *s, const sn_piece *piece) {
    double hidden = 0;
    for (int i = 0; i < s->structural_count; i++) {
        if (at_place(s, i)->layer < piece->layer)
            return false;
        if (at_place(s, i) != piece && i < 4)
            hidden = fmax(hidden, sn_silhouette_overlap(&piece->mask, &at_place(s, i)->mask));
    }
    return hidden > 0.3 * piece->area;
}

static double torso_score(const sn_study *s, int index) {
    const sn_piece *piece = &s->pieces[index];
    const sn_word word = piece->name.word;
    double score = word == SN_WORD_TORSO  ? (piece->name.inherited ? 3.5 : 5)
                   : word == SN_WORD_TOP  ? 3
                   : word == SN_WORD_NONE ? 0
                   : word == SN_WORD_HIPS || word == SN_WORD_BOTTOMS ? -2
                   : word == SN_WORD_CAPE                            ? -3
                                                                     : -5;
    const double height = (piece->centre.y - s->figure.top) / sn_rect_height(s->figure);
    score += 2.5 * sqrt(piece->area / s->pieces[0].area) +
             2 * sn_ramp(compactness(piece), 0.15, 0.45) -
             3 * sn_ramp(fabs(height - 0.47), 0.2, 0.45) - 2 * (piece->islands > 1) -
             3 * (!word && is_backdrop(s, piece));
    return score + wished(s, index, SN_ROLE_TORSO);
}

static double hips_score(sn_study *s, int torso_place, int place) {
    const sn_piece *torso = at_place(s, torso_place), *piece = at_place(s, place);
    const sn_word word = piece->name.word;
    const double forced = wished(s, s->structural[place], SN_ROLE_HIPS);
    if (forced != 0)
        return forced;
    const double width = sn_rect_width(torso->bounds), height = sn_rect_height(torso->bounds);
    if (sn_rect_gap(torso->bounds, piece->bounds) > 0.1 * s->size ||
        piece->centre.y < torso->centre.y + 0.15 * height)
        return -INFINITY;
    const double named = word == SN_WORD_HIPS      ? 6
                         : word == SN_WORD_TORSO   ? 2.5
                         : word == SN_WORD_BOTTOMS ? 1.5
                         : word == SN_WORD_NONE    ? 0
                                                   : -6;
    return named + 0.5 - 3 * sn_ramp(sn_rect_width(piece->bounds) / width, 0.6, 0.35) -
           3 * sn_ramp(fabs(piece->centre.x - torso->centre.x) / width, 0.15, 0.4) -
           2 * sn_ramp(sn_rect_height(piece->bounds) / sn_rect_width(piece->bounds), 0.9, 1.5) -
           (word ? 0 : 3 * sn_ramp(piece->area / torso->area, 0.6, 1)) -
           2 * sn_ramp((piece->bounds.bottom - torso->bounds.bottom) / height, 0.08, -0.02) -
           3 * sn_ramp((s->figure.bottom - piece->bounds.bottom) / s->size, 0.06, 0.01) -
           3 * sn_ramp(sn_study_link(s, torso_place, place).gap / s->size, 0.005, 0.08);
}

static double head_score(sn_study *s, int torso_place, int place) {
    const sn_piece *torso = at_place(s, torso_place), *piece = at_place(s, place);
    const sn_word word = piece->name.word;
    const double size = sqrt(piece->area) / s->size;
    const double named = word == SN_WORD_HEAD     ? 6
                         : word == SN_WORD_FACE   ? 5.5
                         : word == SN_WORD_HELMET ? 3
                         : word == SN_WORD_NONE   ? (piece->name.named && s->well_named ? -2 : 0)
                         : word == SN_WORD_TORSO && piece->name.inherited ? 0
                         : word == SN_WORD_HAIR || word == SN_WORD_HAT    ? -2.8
                                                                          : -6;
    const double height = (piece->centre.y - torso->bounds.top) / sn_rect_height(torso->bounds);
    const double aside = fabs(piece->centre.x - torso->centre.x) / sn_rect_width(torso->bounds);
    const bool lying = sn_rect_width(torso->bounds) > 1.3 * sn_rect_height(torso->bounds);
    double score = named - (piece->name.inherited && named > 0 ? 1.5 : 0) + 1 +
                   wished(s, s->structural[place], SN_ROLE_HEAD) +
                   2 * sn_ramp(compactness(piece), 0.3, 0.8) +
                   6 * sn_clamp((piece->centre.y + piece->thickest - torso->bounds.top) / s->size,
                                -0.08, 0.04) +
                   sn_ramp((torso->bounds.top - piece->bounds.top) / s->size, 0.02, 0.1) +
                   1.5 * sn_ramp(size, 0.05, 0.2) - 4 * sn_ramp(size, 0.1, 0.05) -
                   5 * sn_ramp(height, lying ? 0.3 : 0.05, lying ? 0.7 : 0.35) -
                   (lying ? 0 : 3 * sn_ramp(aside, 0.3, 0.9)) - 2 * (piece->islands > 1);
    if (score > 0)
        score -=
            2.5 * sn_ramp(sn_study_link(s, torso_place, place).gap / s->size, 0.01, 0.16) +
            1.5 * sn_ramp(sn_study_link(s, torso_place, place).overlap / piece->area, 0.2, 0.6);
    return score;
}

static double neck_score(sn_study *s, int torso_place, int head_place, int place) {
    const sn_piece *torso = at_place(s, torso_place), *head = at_place(s, head_place);
    const sn_piece *piece = at_place(s, place);
    const double forced = wished(s, s->structural[place], SN_ROLE_NECK);
    if (forced != 0)
        return forced;
    const double slack = 0.02 * s->size;
    if (sn_rect_gap(piece->bounds, torso->bounds) > slack ||
        sn_rect_gap(piece->bounds, head->bounds) > slack)
        return -INFINITY;
    if (piece->name.word == SN_WORD_NECK)
        return 5 + piece->area / head->area - (piece->name.marks & SN_MARK_WORN ? 4.5 : 0);
    if ((piece->name.word && !piece->name.inherited) || piece->area > 0.6 * head->area ||
        sn_study_link(s, place, torso_place).gap > slack ||
        sn_study_link(s, place, head_place).gap > slack)
        return -INFINITY;
    const sn_vec2 chin = sn_silhouette_nearest(&head->mask, torso->centre);
    const sn_vec2 collar = sn_silhouette_nearest(&torso->mask, head->centre);
    const sn_vec2 between = sn_vec2_lerp(chin, collar, 0.5);
    const double off = sn_vec2_distance(sn_silhouette_nearest(&piece->mask, between), between);
    return 1 + piece->area / head->area - 2 * sn_ramp(piece->radius / head->thickest, 0.15, 0.05) -
           2 * sn_ramp(off / head->thickest, 0.1, 0.7) -
           2 * sn_ramp(sn_vec2_distance(piece->centre, between) / head->thickest, 0.8, 1.8) -
           2 * sn_ramp(sn_study_link(s, place, head_place).overlap / piece->area, 0.8, 0.95) -
           2 * sn_ramp(sn_study_link(s, place, torso_place).overlap / piece->area, 0.8, 0.95);
}

static void find_head(sn_study *s, sn_skeleton *k, int torso_place) {
    int head = -1;
    double best = 1.5;
    for (int i = 0; i < s->structural_count; i++) {
        const double score = i == torso_place ? 0 : head_score(s, torso_place, i);
        if (score > best) {
            best = score;
            head = i;
        }
    }
    if (head < 0)
        return;
    k->head = s->structural[head];
    k->score += best - 1.5;
}

int sn_study_place_of(const sn_study *s, int piece) {
    int place = 0;
    while (s->structural[place] != piece)
        place++;
    return place;
}

bool sn_skeleton_has(const sn_skeleton *k, int piece) {
    for (int i = 0; i < k->chain_count; i++)
        for (int link = 0; link < k->chains[i].count; link++)
            if (k->chains[i].pieces[link] == piece)
                return true;
    return piece == k->torso || piece == k->hips || piece == k->neck || piece == k->head;
}

/* Last, since a raised arm also touches both the head and the torso. */
static void find_neck(sn_study *s, sn_skeleton *k) {
    double best = 0;
    for (int i = 0; k->head >= 0 && i < s->structural_count; i++) {
        if (sn_skeleton_has(k, s->structural[i]))
            continue;
        const double score =
            neck_score(s, sn_study_place_of(s, k->torso), sn_study_place_of(s, k->head), i);
        if (score > best) {
            best = score;
            k->neck = s->structural[i];
        }
    }
}

/* A chest, a belly and a waist drawn apart are one trunk to the limbs. */
static void gather_trunk(sn_study *s, sn_skeleton *k) {
    k->trunk = s->pieces[k->torso].mask;
    for (int i = 0; i < s->structural_count; i++) {
        const sn_piece *piece = at_place(s, i);
        const bool named = (piece->name.word == SN_WORD_TORSO && !piece->name.inherited) ||
                           piece->name.word == SN_WORD_HIPS;
        if (s->structural[i] == k->hips ||
            (named && s->structural[i] != k->torso &&
             sn_rect_gap(piece->bounds, s->pieces[k->torso].bounds) < 0.1 * s->size))
            k->trunk = sn_silhouette_union(&s->masks, &k->trunk, &piece->mask);
    }
}

static void try_torso(sn_study *s, int place, double score) {
    sn_skeleton bare = {
        .torso = s->structural[place], .hips = -1, .neck = -1, .head = -1, .score = score};
    find_head(s, &bare, place);
    int hips = -1;
    double best = -0.5;
    for (int i = 0; i < s->structural_count; i++) {
        const int index = s->structural[i];
        const bool free = i != place && index != bare.head;
        const double fit = free ? hips_score(s, place, i) : -INFINITY;
        if (fit > best) {
            best = fit;
            hips = index;
        }
    }
    for (int with_hips = best > 3; with_hips <= (hips >= 0); with_hips++) {
        sn_skeleton k = bare;
        k.hips = with_hips ? hips : -1;
        k.score += with_hips ? best : 0;
        gather_trunk(s, &k);
        sn_study_find_chains(s, &k);
        if (k.score > s->skeleton.score)
            s->skeleton = k;
    }
}

static void try_torsos(sn_study *s) {
    enum { TRIES = 5 };
    double scores[SN_MAX_STRUCTURAL];
    for (int i = 0; i < s->structural_count; i++)
        scores[i] = torso_score(s, s->structural[i]);
    s->skeleton = (sn_skeleton){
        .hips = -1, .neck = -1, .head = -1, .trunk = s->pieces[0].mask, .score = -INFINITY};
    double first = -INFINITY;
    for (int round = 0; round < TRIES && round < s->structural_count; round++) {
        int best = 0;
        for (int i = 1; i < s->structural_count; i++)
            best = scores[i] > scores[best] ? i : best;
        first = fmax(first, scores[best]);
        if (scores[best] < first - 6)
            break;
        try_torso(s, best, scores[best]);
        scores[best] = -INFINITY;
    }
}

static int count_chains(const sn_skeleton *k, sn_limb_kind kind) {
    int count = 0;
    for (int i = 0; i < k->chain_count; i++)
        count += k->chains[i].kind == kind;
    return count;
}

/* It stands on the ground, and is named as a part that belongs higher up. */
static bool is_misnamed_leg(const sn_study *s, int index) {
    const sn_piece *piece = &s->pieces[index];
    const sn_word word = piece->name.word;
    const sn_skeleton *k = &s->skeleton;
    return (sn_word_is_arm(word) || word == SN_WORD_TORSO || word == SN_WORD_HIPS) &&
           index != k->head && !sn_piece_wish(s, index)->has_role &&
           piece->bounds.bottom > s->figure.bottom - 0.1 * s->size &&
           piece->centre.y > s->pieces[k->torso].bounds.bottom;
}

/* A layer is often a copy of another that was never renamed. */
static void try_without_wrong_names(sn_study *s) {
    const sn_skeleton named = s->skeleton;
    sn_reading names[SN_MAX_STRUCTURAL];
    const int count = s->structural_count;
    bool doubted = false;
    for (int i = 0; i < count; i++) {
        sn_piece *piece = &s->pieces[s->structural[i]];
        names[i] = piece->name;
        if (is_misnamed_leg(s, s->structural[i])) {
            piece->name = (sn_reading){0};
            doubted = true;
        }
    }
    if (!doubted)
        return;
    try_torsos(s);
    if (count_chains(&s->skeleton, SN_LIMB_LEG) >= 2 &&
        count_chains(&s->skeleton, SN_LIMB_ARM) >= fmin(count_chains(&named, SN_LIMB_ARM), 2)) {
        sn_study_warn(s, "a layer that stands on the ground was taken for a leg, against its name");
        return;
    }
    s->skeleton = named;
    for (int i = 0; i < count; i++)
        s->pieces[s->structural[i]].name = names[i];
}

void sn_study_find_skeleton(sn_study *s) {
    try_torsos(s);
    if (count_chains(&s->skeleton, SN_LIMB_LEG) < 2)
        try_without_wrong_names(s);
    find_neck(s, &s->skeleton);
}

static void place(sn_study *s, int index, sn_role role, int parent, bool named, const char *why) {
    const int layer = s->pieces[index].layer;
    s->pieces[index].placed = true;
    sn_study_decide(s, layer, role, sn_piece_layer(s, parent), named ? 0.95 : 0.7,
                    named ? sn_study_text(s, "named so, and %s", why) : why);
}

/* A head that hangs well over the body still turns where its neck would be. */
static void join_head(sn_study *s, int below) {
    const sn_piece *head = &s->pieces[s->skeleton.head];
    const sn_silhouette *base = &s->pieces[below].mask;
    sn_study_join(s, base, below, s->skeleton.head, NULL);
    sn_part *part = sn_piece_part(s, s->skeleton.head);
    if (below != s->skeleton.neck || sn_piece_wish(s, s->skeleton.head)->has_joint ||
        sn_silhouette_overlap(base, &head->mask) < 0.6 * s->pieces[below].area)
        return;
    const sn_vec2 root = sn_piece_part(s, below)->joint;
    if (sn_vec2_distance(part->joint, root) > head->thickest)
        part->joint = sn_silhouette_nearest(&head->mask, root);
}

void sn_study_place_spine(sn_study *s) {
    const sn_skeleton *k = &s->skeleton;
    sn_anatomy *out = s->out;
    const sn_piece *torso = &s->pieces[k->torso];
    out->torso = torso->layer;
    out->hips = sn_piece_layer(s, k->hips);
    out->neck = sn_piece_layer(s, k->neck);
    out->head = sn_piece_layer(s, k->head);
    place(s, k->torso, SN_ROLE_TORSO, k->hips,
          torso->name.word == SN_WORD_TORSO || torso->name.word == SN_WORD_TOP,
          "the other parts hang from it");
    if (k->hips >= 0) {
        place(s, k->hips, SN_ROLE_HIPS, -1, s->pieces[k->hips].name.word == SN_WORD_HIPS,
              "it lies across the foot of the torso");
        sn_study_join(s, &s->pieces[k->hips].mask, k->hips, k->torso, NULL);
    }
    if (k->neck >= 0) {
        place(s, k->neck, SN_ROLE_NECK, k->torso, s->pieces[k->neck].name.word == SN_WORD_NECK,
              "it joins the head to the torso");
        sn_study_join(s, &torso->mask, k->torso, k->neck, NULL);
    }
    if (k->head >= 0) {
        const int below = k->neck >= 0 ? k->neck : k->torso;
        place(s, k->head, SN_ROLE_HEAD, below, sn_word_is_head(s->pieces[k->head].name.word),
              "it is the compact part on top of the torso");
        join_head(s, below);
    }
}
