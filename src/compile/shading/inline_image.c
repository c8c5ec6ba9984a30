#include "src/compile/shading/inline_image.h"

#include <string.h>

#include "src/base/memory.h"

/* `size` is that of one value; inlined with a constant, each copy is one move. */
static inline void expand_to_rgba(const Pixels *pixels, size_t size, const void *opaque, char *rgba)
{
    size_t channels = pixels->channels;
    size_t color_step = channels >= 3 ? size : 0;
    const char *pixel = pixels->values;
    for (size_t i = 0; i < pixels->height * pixels->width; i++) {
        for (size_t c = 0; c < 3; c++) {
            memcpy(rgba + c * size, pixel + c * color_step, size);
        }
        memcpy(rgba + 3 * size, channels % 2 == 0 ? pixel + (channels - 1) * size : opaque, size);
        pixel += channels * size;
        rgba += 4 * size;
    }
}

/* The kernels take no negative texel. */
static void clamp_to_zero(float *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        values[i] = values[i] > 0 ? values[i] : 0;
    }
}

static void fill_texels(Texels *texels, const Pixels *pixels)
{
    static const TexelFormat formats[] = {
        [PIXELS_U8] = TEXELS_U8, [PIXELS_U16] = TEXELS_U16, [PIXELS_FLOAT] = TEXELS_FLOAT};
    *texels = (Texels){.width = (uint32_t)pixels->width,
                       .height = (uint32_t)pixels->height,
                       .format = formats[pixels->type],
                       .has_alpha = pixels->channels % 2 == 0};
    texels->rgba = allocate(image_bytes(texels), 1);
    if (pixels->type == PIXELS_U8) {
        expand_to_rgba(pixels, sizeof(uint8_t), &(uint8_t){UINT8_MAX}, texels->rgba);
    } else if (pixels->type == PIXELS_U16) {
        expand_to_rgba(pixels, sizeof(uint16_t), &(uint16_t){UINT16_MAX}, texels->rgba);
    } else {
        expand_to_rgba(pixels, sizeof(float), &(float){1}, texels->rgba);
        clamp_to_zero(texels->rgba, 4 * pixels->height * pixels->width);
    }
}

Asset *inline_image(Compiler *compiler, const Node *node)
{
    const Pixels *pixels = node_pixels(node, PROP_PIXELS);
    Asset *asset = asset_find(compiler->cache, pixels->hash);
    if (!asset) {
        asset = asset_create(compiler->cache, ASSET_IMAGE, NULL);
        fill_texels(&asset->image, pixels);
        asset->is_embedded = true;
        asset->key = pixels->hash;
        asset_store(compiler->cache, pixels->hash, asset);
    }
    if (pixels->has_negative && asset->warned_in_run != compiler->cache->run) {
        description_warning(compiler->description, node_property_place(node, PROP_PIXELS),
                            "its negative pixels are taken as 0; to have such values, add to the "
                            "array and subtract from the texture");
        asset->warned_in_run = compiler->cache->run;
    }
    return asset;
}
