/* One call from start to finish: what it owns, what it follows, and writing it down. */
#include "rig/cycle/stage.h"
#include "rig/cycle/take.h"
#include "rig/cycle/timing.h"
#include "rig/follow.h"
#include "rig/recipe.h"
#include "scene/keys.h"
#include "scene/layer.h"
#include "scene/prop.h"

#include <string.h>

/* Root's data lists the actions so far under this name, so that a later one knows what to cut. */
#define ACTIONS "actions"

const char *const sn_cycle_kind_names[] = {"walk", "run", "idle", "wave", "jump", NULL};
const char *const sn_body_part_names[] = {"all",      "upper",     "lower", "arms",
                                          "left_arm", "right_arm", "head",  NULL};

enum { N = SN_SAMPLES_PER_FRAME, LONGEST_COMMON_LOOP = 600 };

typedef struct job {
    sn_cycle_desc desc;
    sn_body body;
    sn_take take;
    sn_cycle_result *result;
    sn_error *err;
} job;

static bool has_legs(const job *j) {
    return !j->take.gesture && (j->desc.part == SN_PART_ALL || j->desc.part == SN_PART_LOWER);
}

/* An arm with no label is taken to be on the side of the body where it is seen. */
static bool is_named(const job *j, const sn_arm *arm) {
    const bool left = arm->side ? arm->side == SN_SIDE_LEFT : arm->outward > 0;
    return j->desc.part == (left ? SN_PART_LEFT_ARM : SN_PART_RIGHT_ARM);
}

static bool owns(const job *j, const sn_channel *channel) {
    const sn_body_part part = j->desc.part;
    if (channel->region == SN_OF_ROOT)
        return j->take.moves_root;
    if (channel->region == SN_OF_LOWER)
        return has_legs(j);
    if (j->take.gesture)
        return !channel->arm || channel->arm == j->take.action.waving;
    if (part == SN_PART_ALL || part == SN_PART_UPPER)
        return true;
    return channel->arm ? part == SN_PART_ARMS || is_named(j, channel->arm)
                        : part == SN_PART_HEAD && channel->region == SN_OF_HEAD;
}

/* The arm that was named; otherwise a free one, the nearer, and the right. */
static const sn_arm *choose_arm(const job *j) {
    const sn_arm *best = NULL;
    int most = -1;
    for (const sn_arm *arm = j->body.arms; arm < j->body.arms + j->body.arm_count; arm++) {
        const int merit =
            8 * is_named(j, arm) + 4 * !arm->laden + 2 * !arm->far + (arm->side == SN_SIDE_RIGHT);
        best = merit > most ? arm : best;
        most = merit > most ? merit : most;
    }
    return best;
}

static bool choose_part(job *j) {
    sn_cycle_desc *desc = &j->desc;
    const bool wave = desc->kind == SN_CYCLE_WAVE, shot = desc->start > 0 || desc->duration > 0;
    j->take.gesture = desc->part == SN_PART_USUAL && wave && shot;
    desc->part = desc->part == SN_PART_USUAL ? SN_PART_ALL : desc->part;
    j->take.action.waving = wave ? choose_arm(j) : NULL;
    if (desc->travel && (!has_legs(j) || wave || desc->kind == SN_CYCLE_IDLE))
        return sn_fail(j->err, SINEW_ERR_ARGUMENT,
                       "only a walk, run or jump that includes the legs can travel; leave out "
                       "\"travel\" and \"distance\"");
    if (wave && !j->body.arm_count)
        j->result->warning = "it has no arm to wave, so it tilts its head from side to side";
    else if (sn_cycle_is_gait(desc->kind) && has_legs(j) && j->body.leg_count < 2)
        j->result->warning = j->body.leg_count ? "it has one leg, so it hops"
                                               : "it has no legs, so it glides and bobs";
    for (size_t i = 0; i < j->body.channel_count; i++)
        if (owns(j, &j->body.channels[i]))
            return true;
    return sn_fail(j->err, SINEW_ERR_ARGUMENT,
                   "the character \"%s\" has nothing that is the part \"%s\"; choose another, or "
                   "correct its sides with rig_auto's overrides",
                   desc->root->name, sn_body_part_names[desc->part]);
}

/* ---- What came before ---- */

static const json_t *earlier_actions(const job *j) {
    return json_object_get(j->desc.root->data, ACTIONS);
}

static int frames_in(const job *j, double seconds) {
    return (int)lround(sn_clamp(seconds * j->take.action.frame_rate, 0, 1e8));
}

static bool has_travelled(const job *j) {
    for (size_t i = 0; i < json_array_size(earlier_actions(j)); i++)
        if (sn_json_get_bool(json_array_get(earlier_actions(j), i), "travel", false))
            return true;
    return false;
}

/* The same action again replaces the earlier one, and a journey that is interrupted is over. */
static bool is_cut_off(const job *j, const json_t *action) {
    const int start = frames_in(j, sn_json_get_number(action, "start", 0));
    const int end = frames_in(j, sn_json_get_number(action, "end", INFINITY));
    const bool same =
        !strcmp(sn_json_get_string(action, "kind", ""), sn_cycle_kind_names[j->desc.kind]) &&
        !strcmp(sn_json_get_string(action, "part", ""), sn_body_part_names[j->desc.part]);
    if (j->take.whole_loop && j->desc.part == SN_PART_ALL)
        return true;
    return (same && start == j->desc.start) ||
           (has_legs(j) && sn_json_get_bool(action, "travel", false) && start <= j->desc.start &&
            j->desc.start < end);
}

static bool record(const job *j) {
    const sn_action *a = &j->take.action;
    json_t *list = json_array();
    for (size_t i = 0; i < json_array_size(earlier_actions(j)); i++) {
        json_t *action = json_array_get(earlier_actions(j), i);
        const bool began = frames_in(j, sn_json_get_number(action, "start", 0)) < a->start;
        if (!is_cut_off(j, action)) {
            sn_json_push(&list, json_incref(action));
        } else if (began) {
            json_t *shorter = sn_json_copy(action);
            sn_json_put(&shorter, "end", sn_json_number(a->start / a->frame_rate));
            sn_json_push(&list, shorter);
        }
    }
    json_t *own = json_pack("{s:s, s:s, s:o, s:b}", "kind", sn_cycle_kind_names[j->desc.kind],
                            "part", sn_body_part_names[j->desc.part], "start",
                            sn_json_number(a->start / a->frame_rate), "travel", j->desc.travel);
    if (!a->endless)
        sn_json_put(&own, "end", sn_json_number(a->end / a->frame_rate));
    sn_json_push(&list, own);
    return sn_allocated(list, j->err) && sn_layer_set_data(j->desc.root, ACTIONS, list, j->err);
}

/* The frames after which every loop that it owns, or that it does not, has come round together. 0
 * if there are none, and -1 if something else moves or it would take too long. */
static int common_period(const job *j, bool with_own) {
    int common = 0;
    for (const sn_channel *c = j->body.channels; c < j->body.channels + j->body.channel_count;
         c++) {
        const sn_keys *keys = &c->prop->keys;
        if (keys->count < 2 || (!with_own && owns(j, c)) ||
            (c->region == SN_OF_ROOT && !has_travelled(j) && !j->desc.travel))
            continue;
        const int period = frames_in(j, sn_loop_period(c->prop));
        if (period < 1 || period != frames_in(j, keys->items[keys->count - 1].time))
            return -1;
        int multiple = common ? common : period;
        while (multiple % period != 0 && multiple <= LONGEST_COMMON_LOOP)
            multiple += common;
        if (multiple % period != 0)
            return -1;
        common = multiple;
    }
    return common;
}

/* An endless action that is cut off is not something to go back to. */
static bool replaces_endless(const job *j) {
    for (size_t i = 0; i < json_array_size(earlier_actions(j)); i++) {
        const json_t *action = json_array_get(earlier_actions(j), i);
        if (is_cut_off(j, action) && !json_object_get(action, "end") && !j->take.gesture)
            return true;
    }
    return false;
}

/* Makes the keys say all that it is doing until the take is over, and finds whether it goes on. */
static bool lay_open(job *j) {
    sn_take *t = &j->take;
    const sn_action *a = &t->action;
    t->resume = a->end;
    for (size_t i = 0; !a->endless && i < json_array_size(earlier_actions(j)); i++) {
        const json_t *action = json_array_get(earlier_actions(j), i);
        if (is_cut_off(j, action))
            t->resume = (int)fmax(t->resume, frames_in(j, sn_json_get_number(action, "end", 0)));
    }
    t->resume = (int)fmin(t->resume, a->start + 2 * SN_CYCLE_MAX_SPAN);
    const double over = t->resume / a->frame_rate;
    t->ends_all = replaces_endless(j);
    t->resumes = !t->ends_all && (j->desc.part != SN_PART_ALL || t->gesture);
    for (const sn_channel *c = j->body.channels; c < j->body.channels + j->body.channel_count;
         c++) {
        const sn_keys *keys = &c->prop->keys;
        if (!owns(j, c) || t->whole_loop)
            continue;
        if ((t->ends_all && a->start == 0 && !sn_loop_clear(c->prop, j->err)) ||
            !sn_loop_unroll(t->eval, c->prop, over + (SN_TAKE_MARGIN + 1) / a->frame_rate, j->err))
            return false;
        t->resumes |= !t->ends_all && c->region != SN_OF_ROOT && keys->count &&
                      sn_layer_comp_time(c->prop->layer, keys->items[keys->count - 1].time) >
                          over + SN_TIME_EPSILON;
    }
    t->first = a->start - (a->blend_in == 0 && a->start > 0);
    t->last = t->resume + (!a->endless && a->blend_out == 0 && t->resumes);
    return true;
}

static void read_entry(job *j) {
    sn_take *t = &j->take;
    sn_action *a = &t->action;
    double before[SN_POSE_SLOTS];
    sn_body_read(t->eval, &j->body, a->start / a->frame_rate, a->from);
    sn_body_read(t->eval, &j->body, (a->start - 1.0 / N) / a->frame_rate, before);
    const sn_vec2 moved = {a->from[SN_ROOT_X] - before[SN_ROOT_X],
                           a->from[SN_ROOT_Y] - before[SN_ROOT_Y]};
    a->entry_speed = t->moves_root && !t->whole_loop
                         ? N * sn_vec2_dot(moved, t->heading) / sn_vec2_dot(t->heading, t->heading)
                         : 0;
    if (fabs(a->entry_speed) < 1e-3 * j->body.size)
        a->entry_speed = 0;
}

static bool prepare(job *j) {
    sn_take *t = &j->take;
    sn_action *a = &t->action;
    const sn_matrix local = sn_eval_local(t->eval, j->desc.root, a->start / a->frame_rate);
    t->heading = (sn_vec2){local.m[0][0], local.m[1][0]};
    t->moves_root = has_legs(j) && (j->desc.travel || has_travelled(j));
    if (!(sn_vec2_length(t->heading) > 1e-9))
        t->heading = (sn_vec2){1, 0};
    const double scale = sn_vec2_length(t->heading);
    a->gait = sn_gait_for(&j->body, &j->desc);
    sn_pose_relaxed(&j->body, a->stand);
    /* A first look, for the search that fits a distance; loops are not written out yet. */
    read_entry(j);
    if (!sn_action_schedule(a, (int)fmax(0, common_period(j, false)), scale, j->err))
        return false;
    t->whole_loop = a->endless && a->start == 0 && a->blend_in == 0;
    if (!lay_open(j))
        return false;
    read_entry(j);
    sn_take_after(t, a->end, a->to);
    return sn_action_plan(a, scale, j->err) && (sn_take_sample(t) || sn_fail_memory(j->err));
}

/* ---- Writing ---- */

/* Where a leg is nearly straight, a small error in what moves it would put the foot out of reach.
 */
static double tolerance_at(const job *j, const sn_channel *c, int sample) {
    if (c->region != SN_OF_LOWER || c->cosmetic)
        return c->tolerance;
    return c->tolerance * sn_clamp(j->take.slack[sample] / (0.008 * j->body.size), 0.02, 1);
}

static bool write_channel(job *j, const sn_channel *c, sn_vec2 *values, double *tolerances) {
    const sn_take *t = &j->take;
    const int samples = sn_take_samples(t);
    for (int i = -2; i <= samples + 2; i++) {
        const double *pose = sn_take_pose(t, i) + c->slot;
        values[i] = (sn_vec2){c->base[0] + c->gain[0] * pose[0],
                              c->size == 2 ? c->base[1] + c->gain[1] * pose[1] : 0};
        if (i >= 0 && i <= samples)
            tolerances[i] = tolerance_at(j, c, i);
    }
    const sn_curve curve = {.prop = c->prop,
                            .size = c->size,
                            .holds = c->holds,
                            .first = t->first,
                            .frames = t->last - t->first,
                            .values = values,
                            .tolerances = tolerances,
                            .loop = t->action.endless ? t->action.period : 0,
                            .travels = c->region == SN_OF_ROOT,
                            .is_last = t->ends_all};
    return (t->whole_loop ? sn_curve_replace : sn_curve_splice)(t->eval, &curve,
                                                                &j->result->key_count, j->err);
}

static bool write_keys(job *j) {
    const size_t count = (size_t)sn_take_samples(&j->take) + 5;
    sn_vec2 *values = calloc(count, sizeof *values);
    double *tolerances = calloc(count, sizeof *tolerances);
    bool ok = (values && tolerances) || sn_fail_memory(j->err);
    for (size_t i = 0; ok && i < j->body.channel_count; i++)
        ok = !owns(j, &j->body.channels[i]) ||
             write_channel(j, &j->body.channels[i], values + 2, tolerances);
    free(values);
    free(tolerances);
    return ok;
}

static bool report(const job *j) {
    const sn_take *t = &j->take;
    const sn_action *a = &t->action;
    sn_cycle_result *r = j->result;
    const sn_matrix world = sn_eval_world(t->eval, j->desc.root, a->start / a->frame_rate);
    const sn_vec2 axis = {world.m[0][0], world.m[1][0]};
    const double ground = has_legs(j) && !j->desc.travel ? -a->speed : 0;
    const double since = sn_action_advance(a, a->endless ? a->end - a->period : a->start);
    r->frames = a->period;
    r->start = a->start;
    r->duration = a->endless ? 0 : a->end - a->start;
    r->view = j->body.character.view;
    r->ground_velocity = sn_vec2_scale(axis, ground);
    r->travel = sn_vec2_scale(axis, j->desc.travel ? sn_action_advance(a, a->end) - since : 0);
    r->stride = has_legs(j) ? fabs(a->speed) * a->period * sn_vec2_length(axis) : 0;
    return !has_legs(j) || sn_take_contacts(t, ground, r) || sn_fail_memory(j->err);
}

static bool fit_stage(const job *j) {
    const sn_action *a = &j->take.action;
    sn_layer *root = j->desc.root;
    sn_item *comp = root->comp;
    const int loop = j->take.whole_loop ? common_period(j, true) : -1;
    if (!sn_follow_set_loop(root, fmax(loop, 0) / a->frame_rate, j->err) ||
        !sn_stage_fit_time(comp, loop > 0 ? loop : a->end, loop < 0, j->err))
        return false;
    /* Springs swing on after an action, and a journey goes on through the work area. */
    const int shown = frames_in(j, comp->work_start + comp->work_duration);
    const int last = !a->endless                   ? a->end + frames_in(j, 0.5)
                     : loop > 0 && !j->desc.travel ? loop
                                                   : shown;
    return !j->desc.grow ||
           sn_stage_fit_frame(j->take.eval, root, a->start, last, j->result, j->err);
}

bool sn_cycle_apply(sn_eval *eval, const sn_cycle_desc *desc, sn_cycle_result *result,
                    sn_error *err) {
    *result = (sn_cycle_result){0};
    job *j = sn_allocated(calloc(1, sizeof *j), err);
    if (!j)
        return false;
    j->desc = *desc;
    j->result = result;
    j->err = err;
    j->take.eval = eval;
    j->take.action.body = &j->body;
    j->take.action.desc = &j->desc;
    j->take.action.frame_rate = desc->root->comp->frame_rate;
    j->take.action.start = desc->start;
    const bool ok = sn_body_measure(eval, desc->root, &j->body, err) && choose_part(j) &&
                    (!has_legs(j) || sn_body_store_soles(&j->body, err)) && prepare(j) &&
                    report(j) && write_keys(j) && record(j) && fit_stage(j) &&
                    sn_eval_ok(eval, err);
    sn_action_free(&j->take.action);
    free(j->take.poses);
    free(j->take.slack);
    free(j);
    return ok;
}
