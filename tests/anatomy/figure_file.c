/* A figure as the file that an artist would have saved at that size. */
#include "anatomy/figure.h"

#include "pip/psd_writer.h"
#include "raster/raster.h"
#include "support/test.h"

static psd_layer resampled(figure *f, const sn_anatomy_layer *layer) {
    psd_layer out = {layer->name, .hidden = !layer->visible, .transparency = 1 - layer->opacity};
    if (!layer->image.pixels)
        return out;
    const sn_rect box =
        sn_affine_bounds(layer->place, (sn_rect){0, 0, layer->image.width, layer->image.height});
    out.left = (int)floor(box.left);
    out.top = (int)floor(box.top);
    const int width = (int)ceil(box.right) - out.left, height = (int)ceil(box.bottom) - out.top;
    out.image = (sn_image){sn_arena_zeroed(&f->arena, (size_t)width * (size_t)height, 4), width,
                           height, (size_t)width * 4};
    sn_error err;
    sn_raster *raster = sn_raster_create(NULL, &err);
    sn_texture *texture = sn_texture_create(&layer->image, &err);
    sn_draw *node = sn_draw_create(&f->arena, SN_DRAW_IMAGE);
    CHECK(raster && texture && node && out.image.pixels);
    node->texture = texture;
    node->transform = sn_affine_mul(sn_affine_translation(-out.left, -out.top), layer->place);
    CHECK_OK(sn_raster_draw_straight(raster, NULL, &(sn_draw_list){node, node}, &out.image, &err));
    sn_texture_free(texture);
    sn_raster_free(raster);
    return out;
}

static bool share_group(const sn_anatomy_layer *a, const sn_anatomy_layer *b, size_t depth) {
    return b->group_count > depth && strcmp(a->groups[depth], b->groups[depth]) == 0;
}

static psd_layer group_of(figure *f, const sn_anatomy_layer *from, const sn_anatomy_layer *to,
                          size_t depth) {
    psd_layer *children = sn_arena_new(&f->arena, psd_layer, (size_t)(to - from));
    psd_layer group = {depth ? from->groups[depth - 1] : "", .children = children};
    CHECK(children);
    for (const sn_anatomy_layer *next; from < to; from = next) {
        next = from + 1;
        if (from->group_count > depth) {
            while (next < to && share_group(from, next, depth))
                next++;
            children[group.child_count++] = group_of(f, from, next, depth + 1);
        } else if (!from->clipped && !from->blend) {
            children[group.child_count++] = resampled(f, from);
        }
    }
    return group;
}

const char *figure_write(figure *f, const char *name) {
    const psd_layer all = group_of(f, f->layers, f->layers + f->input.layer_count, 0);
    const psd_document document = {f->input.width, f->input.height, all.children, all.child_count};
    const char *path = test_temp(name);
    sn_error err;
    CHECK_OK(psd_write(&document, path, &err));
    return path;
}
