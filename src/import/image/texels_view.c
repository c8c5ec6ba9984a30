#include "src/import/image/texels_view.h"

#include <float.h>
#include <string.h>

#include "src/base/memory.h"
#include "src/import/image/color_space.h"

unsigned texels_view_steps(const Texels *texels, unsigned wanted)
{
    return wanted & ((texels->orientation ? VIEW_UPRIGHT : 0) |
                     (texels->is_premultiplied ? VIEW_STRAIGHT_ALPHA : 0) |
                     (texels->transform ? VIEW_REC_709 : 0));
}

/* Eight bits are too few for linear values. */
static TexelFormat view_format(const Texels *texels, unsigned steps)
{
    return steps & VIEW_REC_709 && texels->format == TEXELS_U8 ? TEXELS_U16 : texels->format;
}

static size_t stored_index(const Texels *texels, unsigned orientation, size_t x, size_t y)
{
    size_t column = orientation & ORIENT_TRANSPOSE ? y : x;
    size_t row = orientation & ORIENT_TRANSPOSE ? x : y;
    column = orientation & ORIENT_MIRROR_X ? texels->width - 1 - column : column;
    row = orientation & ORIENT_MIRROR_Y ? texels->height - 1 - row : row;
    return row * texels->width + column;
}

static void convert_texel(Texels *view, size_t to, const Texels *texels, size_t from,
                          unsigned steps)
{
    float rgba[4];
    for (size_t i = 0; i < 4; i++) {
        rgba[i] = texel_value(texels, 4 * from + i);
    }
    bool divides = steps & VIEW_STRAIGHT_ALPHA && rgba[3] > 0 && rgba[3] < 1;
    for (size_t i = 0; divides && i < 3; i++) {
        rgba[i] /= rgba[3];
    }
    if (steps & VIEW_REC_709) {
        color_transform_apply(texels->transform, rgba);
    }
    for (size_t i = 0; i < 4; i++) {
        set_texel_value(view, 4 * to + i, rgba[i] < FLT_MAX ? rgba[i] : FLT_MAX);
    }
}

static void fill_row(Texels *view, size_t y, const Texels *texels, unsigned steps)
{
    unsigned orientation = steps & VIEW_UPRIGHT ? texels->orientation : 0;
    size_t size = texel_size(view->format);
    for (size_t x = 0; x < view->width; x++) {
        size_t to = y * view->width + x;
        size_t from = stored_index(texels, orientation, x, y);
        if (steps == VIEW_UPRIGHT) {
            memcpy((char *)view->rgba + to * size, (const char *)texels->rgba + from * size, size);
        } else {
            convert_texel(view, to, texels, from, steps);
        }
    }
}

static Texels *make_view(const Texels *texels, unsigned steps)
{
    bool transposes = steps & VIEW_UPRIGHT && texels->orientation & ORIENT_TRANSPOSE;
    Texels *view = allocate(1, sizeof *view);
    *view = (Texels){.width = transposes ? texels->height : texels->width,
                     .height = transposes ? texels->width : texels->height,
                     .format = view_format(texels, steps),
                     .has_alpha = texels->has_alpha,
                     .is_linear = texels->is_linear || steps & VIEW_REC_709};
    size_t size = texel_size(view->format) * view->width * view->height;
    view->rgba = allocate(size, 1);
    ask_for_huge_pages(view->rgba, size);
#pragma omp parallel for
    for (size_t y = 0; y < view->height; y++) {
        fill_row(view, y, texels, steps);
    }
    return view;
}

const Texels *texels_view(Texels *texels, unsigned steps)
{
    if (steps != 0 && !texels->views[steps]) {
        texels->views[steps] = make_view(texels, steps);
    }
    return steps != 0 ? texels->views[steps] : texels;
}

size_t texels_memory(const Texels *texels)
{
    unsigned steps = texels_view_steps(texels, TEXELS_VIEW_COUNT - 1);
    size_t view_size = steps != 0 ? texel_size(view_format(texels, steps)) : 0;
    return (texel_size(texels->format) + view_size) * texels->width * texels->height;
}
