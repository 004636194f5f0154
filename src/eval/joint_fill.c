#include "eval/joint_fill.h"

#include "base/hash.h"
#include "base/limits.h"
#include "raster/raster.h"
#include "scene/effects/joint_fill.h"
#include "scene/layer.h"
#include "scene/scene.h"
#include "solve/silhouette.h"

#include <string.h>

enum { MAX_FILLS = 32 };

typedef struct order {
    const sn_layer *layer;
    sn_layer_picture drawn;
    double time;
} order;

typedef struct request {
    sn_layer_picture drawn;
    sn_extension fills[MAX_FILLS]; /* In the pixels of `drawn`. */
    size_t count;
} request;

typedef struct filled {
    sn_image image;
    sn_texture *texture;
    int left, top;
} filled;

static void free_filled(void *data) {
    filled *f = data;
    if (f->texture)
        sn_texture_free(f->texture);
    sn_image_free(&f->image);
    free(f);
}

static sn_box room_for(const request *r) {
    sn_rect room = {0, 0, r->drawn.image->width, r->drawn.image->height};
    for (size_t i = 0; i < r->count; i++)
        room = sn_rect_union(room, sn_rect_about(r->fills[i].disc.centre, r->fills[i].disc.radius));
    return (sn_box){(int)floor(room.left), (int)floor(room.top), (int)ceil(room.right),
                    (int)ceil(room.bottom)};
}

/* A disc that is nowhere near the picture has no colours to take. */
static bool reaches(sn_disc disc, const sn_image *image) {
    const double reach = 2 * disc.radius;
    return disc.radius > 0 && disc.centre.x > -reach && disc.centre.y > -reach &&
           disc.centre.x < image->width + reach && disc.centre.y < image->height + reach;
}

/* The artwork of the Cover layer, if it has any. */
static const sn_item *cover_of(sn_eval *eval, const sn_prop *effect, double time) {
    const double id = sn_eval_number(eval, effect, SN_JOINT_FILL_COVER, time);
    const sn_layer *layer = id ? sn_layer_with_id(effect->layer->comp, id) : NULL;
    return layer && layer->kind == SN_LAYER_FOOTAGE && layer->source->art &&
                   layer->source->art->picture.image.pixels
               ? layer->source
               : NULL;
}

static sn_extension read_fill(sn_eval *eval, const sn_prop *effect, sn_layer_picture drawn,
                              double time) {
    const sn_value centre = sn_eval_child(eval, effect, SN_JOINT_FILL_CENTER, time);
    const double radius = sn_eval_number(eval, effect, SN_JOINT_FILL_RADIUS, time);
    sn_extension fill = {{{centre.v[0] - drawn.left, centre.v[1] - drawn.top},
                          sn_clamp(radius, 0, SN_MAX_JOINT_FILL_RADIUS)},
                         sn_eval_number(eval, effect, SN_JOINT_FILL_CLEARANCE, time)};
    const sn_item *cover = cover_of(eval, effect, time);
    if (!cover)
        return fill;
    const sn_picture *picture = &cover->art->picture;
    const sn_value there = sn_eval_child(eval, effect, SN_JOINT_FILL_COVER_CENTER, time);
    const double angle = sn_eval_number(eval, effect, SN_JOINT_FILL_COVER_ANGLE, time);
    fill.cover = &picture->image;
    fill.to_cover = sn_affine_rotation(-sn_radians(angle));
    const sn_vec2 turned = sn_affine_vector(fill.to_cover, fill.disc.centre);
    fill.to_cover.tx = there.v[0] + cover->origin_x - picture->left - turned.x;
    fill.to_cover.ty = there.v[1] + cover->origin_y - picture->top - turned.y;
    return fill;
}

static bool is_fill(const sn_prop *effect) {
    return effect->def == &sn_effect_joint_fill && effect->enabled;
}

static void read_fills(sn_eval *eval, const order *o, request *r) {
    const sn_props *effects = &o->layer->effects->children;
    r->drawn = o->drawn;
    r->count = 0;
    for (size_t i = 0; i < effects->count && r->count < MAX_FILLS; i++)
        if (is_fill(effects->items[i])) {
            r->fills[r->count] = read_fill(eval, effects->items[i], o->drawn, o->time);
            r->count += reaches(r->fills[r->count].disc, o->drawn.image);
        }
}

/* With nothing to paint, the result has no texture. */
static void *build_filled(sn_eval *eval, const void *context) {
    request r;
    read_fills(eval, context, &r);
    const sn_image *source = r.drawn.image;
    const sn_box room = room_for(&r);
    filled *f = calloc(1, sizeof *f);
    if (!f || !r.count || room.right - room.left > SN_MAX_SIDE ||
        room.bottom - room.top > SN_MAX_SIDE)
        return f;
    f->left = r.drawn.left + room.left;
    f->top = r.drawn.top + room.top;
    bool ok = sn_image_create(&f->image, room.right - room.left, room.bottom - room.top, NULL);
    for (int y = 0; ok && y < source->height; y++)
        memcpy(sn_image_at(&f->image, -room.left, y - room.top), sn_image_at(source, 0, y),
               (size_t)source->width * 4);
    for (size_t i = 0; ok && i < r.count; i++) {
        sn_extension fill = r.fills[i];
        fill.disc.centre = sn_vec2_sub(fill.disc.centre, (sn_vec2){room.left, room.top});
        fill.to_cover = sn_affine_mul(fill.to_cover, sn_affine_translation(room.left, room.top));
        ok = sn_silhouette_extend(&f->image, &fill, NULL);
    }
    if (!ok || !(f->texture = sn_texture_create(&f->image, NULL))) {
        free_filled(f);
        return NULL;
    }
    sn_texture_align(f->texture, (sn_box){-room.left, -room.top, source->width - room.left,
                                          source->height - room.top});
    return f;
}

uint64_t sn_stamp_joint_fills(sn_eval *eval, const sn_layer *layer, double time, uint64_t stamp) {
    for (size_t i = 0; layer->effects_active && i < layer->effects->children.count; i++) {
        const sn_prop *effect = layer->effects->children.items[i];
        if (!is_fill(effect))
            continue;
        const sn_extension fill = read_fill(eval, effect, (sn_layer_picture){0}, time);
        stamp = sn_hash_bytes(stamp, &fill.disc, sizeof fill.disc);
        stamp = sn_hash_bytes(stamp, &fill.clearance, sizeof fill.clearance);
        if (fill.cover) {
            stamp = sn_hash_add(stamp, cover_of(eval, effect, time)->revision);
            stamp = sn_hash_bytes(stamp, &fill.to_cover, sizeof fill.to_cover);
        }
    }
    return stamp;
}

sn_layer_picture sn_fill_joints(sn_eval *eval, const sn_layer *layer, sn_layer_picture drawn,
                                double time) {
    static const sn_deriver deriver = {build_filled, free_filled};
    const uint64_t fills = drawn.image ? sn_stamp_joint_fills(eval, layer, time, 0) : 0;
    if (!fills)
        return drawn;
    const uint64_t stamp =
        sn_hash_add(sn_hash_add(fills, layer->source->revision), (uintptr_t)drawn.image->pixels);
    const filled *f =
        sn_eval_derive(eval, &deriver, layer->effects, stamp, &(order){layer, drawn, time});
    return f && f->texture ? (sn_layer_picture){&f->image, f->texture, f->left, f->top} : drawn;
}
