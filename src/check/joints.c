/* anchor-off-joint and joint-gap, measured on the alpha of two parts in the rest pose. */
#include "check/exam.h"

#include "check/round_end.h"
#include "eval/deform.h"
#include "scene/effects/joint_fill.h"

#define JOINT_WORDS                                                                                \
    "arm forearm upperarm hand leg thigh shin calf foot head neck torso finger thumb tail"

enum { PART_CELLS = 72, GAP_CELLS = 96 };
static const double SWING = 60;
/* An opening counts from this share of the joint's disc. Square ends open a sixth of it. */
static const double LEAST_GAP_SHARE = 0.04, LEAST_GAP_AREA = 6;

typedef struct joint {
    const sn_layer *hinge; /* What turns: the part itself, or a null that carries it. */
    const sn_layer *part, *base;
    sn_silhouette own, under;
    sn_contact contact;
    double thickness; /* The radius of the largest disc in the part. */
    bool turns;       /* In the animation, or by a control. */
    sn_vec2 pivot;
} joint;

static bool can_turn(const sn_layer *layer) {
    return !json_object_get(layer->data, "stretchHelper") &&
           sn_prop_is_animated(sn_layer_transform(layer, SN_ROTATION));
}

static double area_of(const sn_exam *exam, const sn_layer *layer) {
    return layer ? sn_rect_area(sn_exam_part_of(exam, layer)->box) : 0;
}

static bool boxes_meet(const sn_exam *exam, const sn_layer *a, const sn_layer *b) {
    sn_rect near = sn_rect_padded(sn_exam_part_of(exam, a)->box, 3);
    return sn_rect_area(sn_rect_intersect(near, sn_exam_part_of(exam, b)->box)) > 0;
}

/* Line work or shading that lies on its parent, and makes one part with it. */
static bool is_detail(const sn_exam *exam, const sn_layer *layer) {
    const sn_exam_part *part = sn_exam_part_of(exam, layer);
    if (!layer->parent || !part->shown || can_turn(layer) ||
        sn_name_hints(layer->name, JOINT_WORDS))
        return false;
    sn_rect under = sn_exam_part_of(exam, layer->parent)->box;
    return sn_rect_area(sn_rect_intersect(part->box, under)) >
           0.6 * fmin(sn_rect_area(part->box), sn_rect_area(under));
}

static sn_silhouette draw_part(sn_exam *exam, const sn_layer *layer, const sn_layer *except,
                               sn_rect window, double cell) {
    sn_silhouette whole = sn_exam_draw(exam, layer, window, cell).shape;
    for (size_t i = 0; i < exam->comp->layers.count; i++) {
        const sn_layer *child = exam->comp->layers.items[i];
        if (child->parent != layer || child == except || child->clipped || child->matte ||
            !is_detail(exam, child))
            continue;
        sn_silhouette shape =
            sn_exam_draw(exam, child, sn_rect_intersect(window, exam->parts[i].box), cell).shape;
        whole = sn_silhouette_union(&exam->shapes, &whole, &shape);
    }
    return whole;
}

/* The largest artwork that sits on a null without turning, or a drawn layer itself. */
static const sn_layer *art_of(const sn_exam *exam, const sn_layer *layer) {
    if (sn_exam_part_of(exam, layer)->shown)
        return layer;
    const sn_layer *largest = NULL;
    for (size_t i = 0; layer->kind == SN_LAYER_NULL && i < exam->comp->layers.count; i++) {
        const sn_layer *child = exam->comp->layers.items[i];
        if (child->parent == layer && exam->parts[i].shown && !can_turn(child) &&
            area_of(exam, child) > area_of(exam, largest))
            largest = child;
    }
    return largest;
}

/* Under a null, a part meets the larger sibling beside it: a thigh the torso, under Hips. */
static const sn_layer *sibling_beside(const sn_exam *exam, const joint *j, const sn_layer *null) {
    const sn_layer *best = NULL;
    bool is_bone = sn_exam_part_of(exam, null)->in_limb || (j->hinge != j->part && can_turn(null));
    for (size_t i = 0; i < exam->comp->layers.count; i++) {
        const sn_layer *other = exam->comp->layers.items[i];
        const sn_exam_part *part = &exam->parts[i];
        if (other->parent == null && part->shown && !part->in_limb &&
            !sn_hangs_from(j->part, other) &&
            (is_bone || area_of(exam, other) > 1.3 * area_of(exam, j->part)) &&
            boxes_meet(exam, j->part, other) && area_of(exam, other) > area_of(exam, best))
            best = other;
    }
    return best;
}

/* A head may be parented to the torso, past a neck that sits still on it. */
static const sn_layer *link_between(const sn_exam *exam, const joint *j, const sn_layer *parent) {
    for (size_t i = 0; !boxes_meet(exam, j->part, parent) && i < exam->comp->layers.count; i++) {
        const sn_layer *other = exam->comp->layers.items[i];
        if (other->parent == parent && exam->parts[i].shown && !can_turn(other) &&
            !sn_hangs_from(j->part, other) && boxes_meet(exam, other, parent) &&
            sn_rect_area(sn_rect_intersect(exam->parts[i].box, sn_rect_about(j->pivot, 3))) > 0)
            return other;
    }
    return parent;
}

static const sn_layer *find_base(const sn_exam *exam, const joint *j) {
    for (const sn_layer *above = j->hinge->parent; above; above = above->parent) {
        if (sn_exam_part_of(exam, above)->shown)
            return link_between(exam, j, above);
        /* Under the topmost null, siblings may be separate figures or scenery. */
        const sn_layer *sibling =
            above->parent || sn_exam_part_of(exam, j->hinge)->in_limb || j->hinge != j->part
                ? sibling_beside(exam, j, above)
                : NULL;
        if (sibling || sn_exam_part_of(exam, above)->in_limb)
            return sibling;
    }
    return NULL;
}

static bool is_long(const sn_silhouette *shape, double thickness) {
    return sn_silhouette_area(shape) > 6.5 * thickness * thickness;
}

static bool carries_art(const sn_exam *exam, const sn_layer *layer) {
    for (size_t i = 0; i < exam->comp->layers.count; i++)
        if (exam->parts[i].shown && exam->comp->layers.items[i]->parent == layer)
            return true;
    return false;
}

static bool base_is_long(sn_exam *exam, const joint *j) {
    sn_rect box = sn_exam_part_of(exam, j->base)->box;
    sn_silhouette whole =
        sn_exam_draw(exam, j->base, box, sn_exam_cell(box, PART_CELLS / 2.0)).shape;
    double thickness = sn_silhouette_largest_disc(&exam->shapes, &whole).radius;
    return sn_silhouette_area(&whole) > 9 * thickness * thickness &&
           j->thickness > 0.5 * thickness && j->thickness < 2 * thickness;
}

/* Whether nearly all of the part lies to one side of the point, unlike a pair of ears. */
static bool meets_at_one_end(const joint *j, sn_vec2 point) {
    sn_rect box = sn_silhouette_bounds(&j->own);
    bool is_wide = box.right - box.left > box.bottom - box.top;
    double off = is_wide ? point.x - sn_rect_middle(box).x : point.y - sn_rect_middle(box).y;
    return !is_long(&j->own, j->thickness) ||
           fabs(off) > 0.15 * fmax(box.right - box.left, box.bottom - box.top);
}

/* A hat or a badge is parented too, and nobody means to turn it. */
static bool is_body_joint(sn_exam *exam, const joint *j) {
    if (sn_exam_part_of(exam, j->hinge)->in_limb || sn_name_hints(j->part->name, JOINT_WORDS))
        return true;
    double area = sn_silhouette_area(&j->own);
    if (j->contact.overlap > 0.6 * area || !meets_at_one_end(j, j->contact.disc.centre))
        return false;
    return (is_long(&j->own, j->thickness) && carries_art(exam, j->part)) ||
           (j->base == j->hinge->parent && base_is_long(exam, j));
}

/* ---- The anchor ---- */

static bool holds_next_joint(const sn_exam *exam, const joint *j, sn_disc end) {
    for (size_t i = 0; i < exam->comp->layers.count; i++)
        if (exam->comp->layers.items[i]->parent == j->part &&
            sn_vec2_distance(exam->parts[i].pivot, end.centre) < 0.5 * end.radius &&
            sn_vec2_distance(j->pivot, end.centre) > end.radius)
            return true;
    return false;
}

/* The round end, of either part, that lies in the other and is nearest to the anchor. */
static bool find_round_end(sn_exam *exam, const joint *j, sn_disc *nearest) {
    sn_disc ends[2 * SN_MOST_ROUND_ENDS];
    size_t own = sn_round_ends(&exam->shapes, &j->own, &j->under, 0.5 * j->thickness, ends);
    size_t count =
        own + sn_round_ends(&exam->shapes, &j->under, &j->own, 0.55 * j->thickness, ends + own);
    bool found = false;
    for (size_t i = 0; i < count; i++) {
        /* A ball of a part is round all over, and may turn anywhere. */
        bool is_ball =
            i < own && !is_long(&j->own, j->thickness) && ends[i].radius > 0.85 * j->thickness;
        if (is_ball || ends[i].radius > 1.5 * j->thickness || holds_next_joint(exam, j, ends[i]))
            continue;
        if (!found || sn_vec2_distance(ends[i].centre, j->pivot) <
                          sn_vec2_distance(nearest->centre, j->pivot))
            *nearest = ends[i];
        found = true;
    }
    return found;
}

static bool is_near(const joint *j, sn_disc disc, double share) {
    return sn_vec2_distance(j->pivot, disc.centre) <=
           fmax(share * disc.radius, fmax(3, 1.5 * j->own.cell));
}

/* A ball, a pad or a Joint Fill that is centred on the anchor is the joint. */
static bool is_marked(sn_exam *exam, const joint *j) {
    for (size_t i = 0; i < exam->comp->layers.count; i++) {
        const sn_layer *layer = exam->comp->layers.items[i];
        const sn_exam_part *part = &exam->parts[i];
        double width = part->box.right - part->box.left, height = part->box.bottom - part->box.top;
        if (part->shown && layer != j->part && layer != j->base &&
            fabs(width - height) < 0.2 * width && width > j->contact.disc.radius &&
            sn_hangs_from(layer, j->base) &&
            sn_vec2_distance(j->pivot, j->contact.disc.centre) < 0.75 * width &&
            sn_vec2_distance(sn_rect_middle(part->box), j->pivot) < 0.12 * width)
            return true;
        for (size_t k = 0;
             (layer == j->part || layer == j->base) && k < layer->effects->children.count; k++) {
            const sn_prop *fill = sn_prop_child(layer->effects, k);
            if (fill->def != &sn_effect_joint_fill || !fill->enabled)
                continue;
            sn_value centre = sn_eval_child(exam->eval, fill, SN_JOINT_FILL_CENTER, exam->start);
            if (sn_vec2_distance(sn_affine_point(part->world, sn_value_vec2(centre)), j->pivot) < 2)
                return true;
        }
    }
    return false;
}

/* Whether a sleeve or the like, which sits still on the part, carries it on to the anchor. */
static bool is_in_sleeve(sn_exam *exam, const joint *j) {
    const sn_rect spot = sn_rect_about(j->pivot, j->own.cell);
    for (size_t i = 0; !sn_silhouette_contains(&j->own, j->pivot) && i < exam->comp->layers.count;
         i++) {
        const sn_layer *child = exam->comp->layers.items[i];
        if (child->parent == j->part && exam->parts[i].shown && !can_turn(child) &&
            sn_exam_draw(exam, child, spot, j->own.cell).shape.count &&
            sn_exam_draw(exam, j->base, sn_rect_about(j->pivot, j->thickness), j->own.cell)
                .shape.count)
            return true;
    }
    return false;
}

/* A kneecap, a pointed tip or a sliver of overlap is too small to be the joint of an anchor beside
 * it that has the limb's whole girth about it. */
static bool is_outweighed(const joint *j, sn_disc disc) {
    const double girth =
        fmin(sn_silhouette_covered_radius(&j->under, &j->own, j->pivot, 2), j->thickness);
    return girth > 1.25 * disc.radius && sn_vec2_distance(j->pivot, disc.centre) < 1.2 * girth;
}

/* Round ends say exactly where a limb turns. Other overlaps only say roughly. */
static bool find_better_joint(sn_exam *exam, const joint *j, bool is_body, sn_disc *better) {
    if (is_near(j, j->contact.disc, j->contact.seam ? 0.5 : 0.45) || is_marked(exam, j) ||
        is_in_sleeve(exam, j))
        return false;
    bool is_round = find_round_end(exam, j, better);
    if (is_round && is_near(j, *better, 0.45))
        return false;
    /* A head or a pelvis turns well enough anywhere on its neck or waist. */
    bool is_trunk = !sn_exam_part_of(exam, j->hinge)->in_limb && !is_long(&j->own, j->thickness) &&
                    (carries_art(exam, j->part) || sn_name_hints(j->part->name, "head torso"));
    if (is_round && is_body && !is_trunk)
        return true;
    sn_silhouette both = sn_silhouette_intersect(&exam->shapes, &j->own, &j->under);
    sn_disc nearest = {both.count ? sn_silhouette_nearest(&both, j->pivot) : j->contact.disc.centre,
                       j->contact.disc.radius};
    /* A limb that lies along its parent turns at one end, not just anywhere on the overlap. */
    bool lies_along = is_body && is_long(&j->own, j->thickness) &&
                      j->contact.overlap > 0.5 * sn_silhouette_area(&j->own);
    if (!lies_along && is_near(j, nearest, is_body ? 0.5 : 1))
        return false;
    if (!is_round)
        *better = sn_silhouette_joint(&exam->shapes, &j->under, &j->own, NULL).disc;
    return !is_near(j, *better, lies_along ? 2 : 0.75);
}

static double widest_turn(const sn_exam_part *part, double *time) {
    bool least = -part->least_turn > part->most_turn;
    *time = least ? part->least_at : part->most_at;
    return least ? part->least_turn : part->most_turn;
}

/* An IK control sits on the end's anchor, and has to go with it. */
static void offer_anchor(sn_exam *exam, sn_finding *finding, const joint *j, sn_vec2 at) {
    sn_affine into;
    if (!sn_affine_invert(sn_exam_part_of(exam, j->hinge)->world, &into))
        return;
    sn_vec2 point = sn_affine_point(into, at);
    const double numbers[] = {round(point.x * 10) / 10, round(point.y * 10) / 10};
    json_t *args = json_pack("{s:o}", "point", sn_json_numbers(numbers, 2));
    for (size_t i = 0; i < exam->limbs.count; i++) {
        const sn_exam_limb *limb = &exam->limbs.items[i];
        if (limb->end == j->hinge && limb->end != limb->lower &&
            sn_vec2_distance(limb->rest.goal, at) > sn_vec2_distance(limb->rest.goal, j->pivot))
            sn_json_put(&args, "with", json_pack("{s:I}", "id", (json_int_t)limb->control->id));
    }
    sn_finding_call(exam->findings, finding, "rig_reanchor", j->hinge, NULL, args);
}

static void report_anchor(sn_exam *exam, const joint *j, sn_disc better) {
    double distance = sn_vec2_distance(j->pivot, better.centre), time;
    double turn = widest_turn(sn_exam_part_of(exam, j->hinge), &time);
    bool shows = 2 * distance * sin(sn_radians(fabs(turn)) / 2) > better.radius;
    sn_finding *finding = sn_exam_report(
        exam, (sn_finding){
                  "anchor-off-joint", shows ? SN_ERROR : SN_WARN, j->hinge,
                  .time = shows ? time : exam->start, .amount = distance, .unit = "px",
                  .detail = SN_SAY(exam,
                                   "The anchor is %.1f px from the joint with \"%s\". At rest it "
                                   "is at [%.0f, %.0f], and belongs at [%.0f, %.0f].",
                                   distance, j->base->name, j->pivot.x, j->pivot.y, better.centre.x,
                                   better.centre.y),
                  .fix = "Move the anchor onto the joint, and Position with it, so that the art "
                         "stays where it is.",
                  .evidence = {.at = j->pivot,
                               .radius = fmax(4, better.radius / 3),
                               .has_target = true,
                               .target = better.centre,
                               .context = 2 * fmax(better.radius, j->thickness)}});
    offer_anchor(exam, finding, j, better.centre);
}

/* ---- The gap ---- */

static bool turns_with(const sn_layer *layer, const sn_layer *top) {
    for (; layer && layer != top; layer = layer->parent)
        if (can_turn(layer))
            return false;
    return layer != NULL;
}

/* What shows through a hole from behind does not hide it, unless it belongs to the joint. */
static bool may_hide(const sn_exam *exam, const joint *j, const sn_layer *other) {
    bool behind = other->place < j->part->place && other->place < j->base->place;
    /* Another limb will move away. */
    if (sn_hangs_from(other, j->hinge) ||
        (sn_exam_part_of(exam, other)->in_limb && !sn_hangs_from(j->base, other)))
        return false;
    return !behind || turns_with(other, j->base) ||
           ((!other->parent || other->parent == j->hinge->parent) &&
            !sn_hangs_from(j->base, other) && !can_turn(other) &&
            area_of(exam, other) < 2 * area_of(exam, j->base));
}

typedef struct opening {
    sn_silhouette turning, fixed, others;
} opening;

static opening draw_opening(sn_exam *exam, const joint *j, double radius) {
    sn_rect window = sn_rect_about(j->pivot, radius);
    double cell = sn_exam_cell(window, GAP_CELLS);
    opening o = {{.cell = cell}, {.cell = cell}, {.cell = cell}};
    for (size_t i = 0; i < exam->comp->layers.count; i++) {
        const sn_layer *layer = exam->comp->layers.items[i];
        if (!exam->parts[i].shown ||
            sn_rect_area(sn_rect_intersect(exam->parts[i].box, window)) == 0)
            continue;
        sn_silhouette *into = layer == j->base              ? &o.fixed
                              : turns_with(layer, j->hinge) ? &o.turning
                              : may_hide(exam, j, layer)    ? &o.others
                                                            : NULL;
        if (!into || (layer != j->part && layer != j->base && (layer->clipped || layer->matte)))
            continue;
        sn_silhouette shape = sn_exam_draw(exam, layer, window, cell).shape;
        *into = sn_silhouette_union(&exam->shapes, into, &shape);
    }
    return o;
}

/* The lower of the two gets the fill, where the other hides it at rest. */
static void offer_fill(sn_exam *exam, sn_finding *finding, const joint *j, double radius) {
    const sn_layer *layer = j->base->place < j->part->place ? j->base : j->part;
    sn_affine into;
    if (layer->kind != SN_LAYER_FOOTAGE ||
        !sn_affine_invert(sn_exam_part_of(exam, layer)->world, &into))
        return;
    sn_vec2 centre = sn_affine_point(into, j->pivot);
    radius *= sqrt(fabs(sn_affine_determinant(into)));
    if (radius <= SN_MAX_JOINT_FILL_RADIUS)
        sn_finding_call(exam->findings, finding, "ae_apply_effect", layer, NULL,
                        json_pack("{s:s, s:{s:[f,f], s:f}}", "effect", sn_effect_joint_fill.name,
                                  "params", "Center", round(centre.x * 10) / 10,
                                  round(centre.y * 10) / 10, "Radius", round(radius * 10) / 10));
}

static bool is_open(sn_joint_gap gap, double area) {
    return area >= fmax(LEAST_GAP_AREA, LEAST_GAP_SHARE * SN_PI * gap.radius * gap.radius);
}

/* A tear reaches in towards the joint. A wide part, such as a head, may only bare its rim. */
static bool reaches_in(sn_exam *exam, const joint *j, const opening *o, sn_joint_gap gap) {
    sn_disc core = {j->pivot, 0.6 * gap.radius};
    sn_silhouette fixed = sn_silhouette_within(&exam->shapes, &o->fixed, core);
    sn_silhouette turning = sn_silhouette_within(&exam->shapes, &o->turning, core);
    sn_joint_gap inner =
        sn_silhouette_gap(&exam->shapes, &fixed, &turning, j->pivot, sn_radians(SWING), &o->others);
    return inner.area - inner.hidden > LEAST_GAP_SHARE * SN_PI * inner.radius * inner.radius;
}

static void turn_hinge(sn_exam *exam, const joint *j, double degrees) {
    const sn_prop *rotation = sn_layer_transform(j->hinge, SN_ROTATION);
    double sense = sn_affine_determinant(sn_exam_world(exam, j->hinge->parent, exam->start));
    double rest = sn_eval_value(exam->eval, rotation, exam->start).v[0];
    sn_exam_set(exam, rotation, SN_VALUE(rest + copysign(1, sense) * degrees), SN_OVERRIDE_FINAL);
}

static void check_gap(sn_exam *exam, const joint *j, bool is_body, bool anchored) {
    double covered = sn_silhouette_covered_radius(&j->under, &j->own, j->pivot, 2), time;
    opening o = draw_opening(exam, j, fmin(covered, 1.5 * j->thickness) + 3 * j->own.cell);
    sn_joint_gap gap = sn_silhouette_gap(&exam->shapes, &o.fixed, &o.turning, j->pivot,
                                         sn_radians(SWING), &o.others);
    if (!is_open(gap, gap.area))
        return;
    double turn = fabs(widest_turn(sn_exam_part_of(exam, j->hinge), &time));
    sn_joint_gap played = sn_silhouette_gap(&exam->shapes, &o.fixed, &o.turning, j->pivot,
                                            sn_radians(fmin(turn, SWING)), &o.others);
    bool hidden = !is_open(gap, gap.area - gap.hidden);
    bool is_rim = !hidden && !reaches_in(exam, j, &o, gap);
    if (is_rim && !sn_exam_part_of(exam, j->hinge)->in_limb && !is_long(&j->own, j->thickness))
        return;
    bool shows = !hidden && is_open(played, played.area - played.hidden);
    sn_severity severity = shows && is_body                           ? SN_ERROR
                           : shows || (is_body && !hidden && !is_rim) ? SN_WARN
                                                                      : SN_NOTE;
    turn_hinge(exam, j, anchored ? sn_degrees(gap.angle) : 0);
    sn_finding *finding = sn_exam_report(
        exam, (sn_finding){
                  "joint-gap", severity, j->part, .time = shows ? time : exam->start,
                  .amount = gap.area, .unit = "px²",
                  .detail = SN_SAY(exam,
                                   "Turned by %+.0f°, it opens a hole of %.0f px² at its "
                                   "joint with \"%s\". %s",
                                   sn_degrees(gap.angle), gap.area, j->base->name,
                                   hidden  ? "Another layer hides it."
                                   : shows ? SN_SAY(exam, "The animation turns it by %.0f°.", turn)
                                           : "The animation does not open it yet."),
                  .fix = SN_SAY(exam,
                                "Continue \"%s\" under it as a round end of radius %.0f px about "
                                "[%.0f, %.0f]: in the artwork, or with a Joint Fill effect.",
                                j->base->name, gap.radius, j->pivot.x, j->pivot.y),
                  .evidence = {
                      .at = j->pivot, .radius = 1.25 * gap.radius, .context = 1.5 * j->thickness}});
    if (severity > SN_NOTE)
        offer_fill(exam, finding, j, gap.radius + o.fixed.cell / 2);
    sn_exam_rest(exam);
}

static void report_apart(sn_exam *exam, const joint *j) {
    sn_exam_report(
        exam,
        (sn_finding){"joint-gap", SN_NOTE, j->part, .time = exam->start,
                     .amount = j->contact.bridged, .unit = "px",
                     .detail = SN_SAY(exam, "It is drawn %.0f px apart from \"%s\".",
                                      j->contact.bridged, j->base->name),
                     .fix = "Nothing, if that is the style. Otherwise continue one part under "
                            "the other as a round end.",
                     .evidence = {.at = j->contact.disc.centre,
                                  .radius = j->contact.bridged + j->thickness}});
}

static void check_joint(sn_exam *exam, joint *j) {
    sn_rect box = sn_exam_part_of(exam, j->part)->box;
    double cell = sn_exam_cell(box, PART_CELLS);
    j->own = draw_part(exam, j->part, NULL, box, cell);
    j->thickness = sn_silhouette_largest_disc(&exam->shapes, &j->own).radius;
    sn_rect window = sn_rect_intersect(sn_rect_padded(box, 3 * j->thickness + 4 * cell),
                                       sn_exam_part_of(exam, j->base)->box);
    j->under = draw_part(exam, j->base, j->hinge, window, cell);
    j->contact = sn_silhouette_contact(&exam->shapes, &j->under, &j->own);
    double area = sn_silhouette_area(&j->own);
    bool is_overlay = is_detail(exam, j->hinge) && !carries_art(exam, j->hinge) &&
                      (area < 0.4 * sn_rect_area(box) || j->contact.overlap > 0.5 * area);
    if (!isfinite(j->contact.bridged) || is_overlay)
        return;
    bool is_body = is_body_joint(exam, j);
    /* What lies wholly on its parent is a feature: nothing can open under it. */
    bool is_feature = j->contact.overlap > 0.95 * sn_silhouette_area(&j->own) &&
                      !(is_body && is_long(&j->own, j->thickness));
    bool anchored = sn_vec2_distance(j->pivot, j->contact.disc.centre) < j->contact.disc.radius;
    bool is_ball = sn_silhouette_area(&j->own) < 3.5 * j->thickness * j->thickness && !j->turns &&
                   sn_vec2_distance(j->pivot, sn_rect_middle(box)) < 0.1 * j->thickness &&
                   j->contact.disc.radius < j->thickness &&
                   !sn_name_hints(j->part->name, JOINT_WORDS);
    if (is_feature || is_ball || !(is_body || j->turns || anchored))
        return;
    exam->examined->joints++;
    if (j->contact.bridged > fmax(2.5, cell)) {
        report_apart(exam, j);
        return;
    }
    sn_disc better = {0};
    bool is_off = (is_body || j->turns) && find_better_joint(exam, j, is_body, &better) &&
                  !is_outweighed(j, better);
    /* rig_auto took this anchor from the artist's own marker, which outweighs a small doubt. */
    if (json_object_get(j->hinge->data, "jointMarked") &&
        is_near(j, (sn_disc){better.centre, j->thickness}, 1.5))
        is_off = false;
    if (is_off) {
        report_anchor(exam, j, better);
        j->pivot = better.centre;
    }
    bool hangs_by_end =
        is_long(&j->own, j->thickness) && j->contact.seam && meets_at_one_end(j, j->pivot);
    check_gap(exam, j, is_body || hangs_by_end, !is_off);
}

void sn_check_joints(sn_exam *exam) {
    sn_exam_rest(exam);
    for (size_t i = exam->comp->layers.count; i-- > 0;) {
        const sn_layer *hinge = exam->comp->layers.items[i];
        joint j = {hinge, .turns = can_turn(hinge), .pivot = exam->parts[i].pivot};
        if (!hinge->parent || (!exam->parts[i].shown && !j.turns))
            continue;
        /* Art that sits still on a null of its own turns with that null. */
        const sn_layer *parent = hinge->parent;
        if (!j.turns && parent->kind == SN_LAYER_NULL && !exam->parts[i].in_limb &&
            (can_turn(parent) || sn_exam_drawn_parent(exam, hinge)) &&
            !json_object_get(parent->data, "stretchHelper"))
            continue;
        j.part = art_of(exam, hinge);
        j.base = j.part ? find_base(exam, &j) : NULL;
        if (!j.base || j.part->clipped || j.part->matte || sn_layer_is_meshed(j.part) ||
            sn_layer_is_meshed(j.base))
            continue;
        sn_arena_mark mark = sn_arena_save(&exam->shapes.arena);
        check_joint(exam, &j);
        sn_arena_rewind(&exam->shapes.arena, mark);
    }
}
