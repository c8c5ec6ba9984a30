/* Looks up an image. A card's texture units would filter with 8-bit weights, and unlike the CPU, so
 * the filter is written out. */
#pragma once

#include "kernels/math/color.h"
#include "kernels/texture/texture.h"

DEVICE Vec4 read_texel(const Texture *image, size_t index)
{
    if (image->texel_kind == TEXEL_8_BIT) {
        uint32_t bytes = read_word((const uint32_t *)image->texels + index);
        Vec3 rgb =
            vec3((float)(bytes & 255u), (float)(bytes >> 8 & 255u), (float)(bytes >> 16 & 255u));
        return vec4(scale(rgb, 1.0f / 255.0f), (float)(bytes >> 24) * (1.0f / 255.0f));
    }
    if (image->texel_kind == TEXEL_16_BIT) {
        WordPair words = read_pair((const WordPair *)image->texels + index);
        Vec3 rgb =
            vec3((float)(words.x & 65535u), (float)(words.x >> 16), (float)(words.y & 65535u));
        return vec4(scale(rgb, 1.0f / 65535.0f), (float)(words.y >> 16) * (1.0f / 65535.0f));
    }
    return read_vec4((const Vec4 *)image->texels + index);
}

/* Texels are decoded from sRGB before they are filtered, so that filtering is linear. */
DEVICE Vec3 linear_texel(const Texture *image, uint32_t column, uint32_t row)
{
    Vec4 texel = read_texel(image, (size_t)row * image->width + column);
    Vec3 value = xyz(texel);
    if (image->channel != NONE) {
        value = broadcast(image->channel == 3 ? texel.w : component(value, image->channel));
    }
    if (image->flags & IMAGE_SRGB) {
        return vec3(quick_srgb_to_linear(value.x), quick_srgb_to_linear(value.y),
                    quick_srgb_to_linear(value.z));
    }
    return value;
}

/* The two texels that a coordinate lies between. */
typedef struct {
    uint32_t before;
    uint32_t after;
    float blend; /* of the second */
} TexelSpan;

DEVICE TexelSpan texel_span(float coordinate, uint32_t size, bool clamps, bool is_nearest)
{
    float within = clampf(clamps ? coordinate : coordinate - floorf(coordinate), 0.0f, BELOW_ONE);
    float position = within * (float)size;
    if (is_nearest) {
        uint32_t nearest = min_word((uint32_t)position, size - 1);
        TexelSpan span = {nearest, nearest, 0.0f};
        return span;
    }
    uint32_t after = (uint32_t)(position + 0.5f);
    TexelSpan span = {after == 0 ? (clamps ? 0 : size - 1) : after - 1,
                      after == size ? (clamps ? size - 1 : 0) : after,
                      position + 0.5f - (float)after};
    return span;
}

DEVICE float mirror_repeat(float coordinate)
{
    return fabsf(coordinate - 2.0f * rintf(0.5f * coordinate));
}

DEVICE Vec3 linear_row(const Texture *image, TexelSpan x, uint32_t row_from_bottom)
{
    uint32_t row = image->height - 1 - row_from_bottom;
    return lerp3(linear_texel(image, x.before, row), linear_texel(image, x.after, row), x.blend);
}

/* Counter-clockwise, by the angle that has this cosine and sine. */
DEVICE Vec2 rotate_pair(Vec2 p, float cosine, float sine)
{
    return vec2(fmaf(p.x, cosine, -p.y * sine), fmaf(p.x, sine, p.y * cosine));
}

/* The coordinates are scaled, rotated, offset, and then mirrored. */
DEVICE Vec2 image_coordinates(const Texture *image, Vec2 uv)
{
    Vec2 factor = image->scale;
    if (image->flags & IMAGE_ROTATED) {
        uv = rotate_pair(vec2(uv.x * factor.x, uv.y * factor.y), image->rotation.x,
                         image->rotation.y);
        factor = vec2(1.0f, 1.0f);
    }
    uv = vec2(fmaf(uv.x, factor.x, image->offset.x), fmaf(uv.y, factor.y, image->offset.y));
    if (image->flags & (IMAGE_MIRROR_U | IMAGE_MIRROR_V)) {
        uv.x = image->flags & IMAGE_MIRROR_U ? mirror_repeat(uv.x) : uv.x;
        uv.y = image->flags & IMAGE_MIRROR_V ? mirror_repeat(uv.y) : uv.y;
    }
    return uv;
}

DEVICE Vec3 apply_cutoff(Vec3 value, float cutoff)
{
    return cutoff > 0.0f ? broadcast(value.x >= cutoff ? 1.0f : 0.0f) : value;
}

DEVICE Vec3 image_at(const Texture *texture, Vec2 uv)
{
    Texture image = *texture;
    uv = image_coordinates(texture, uv);
    bool is_nearest = image.flags & IMAGE_NEAREST;
    TexelSpan x = texel_span(uv.x, image.width, image.flags & IMAGE_CLAMP_U, is_nearest);
    TexelSpan y = texel_span(uv.y, image.height, image.flags & IMAGE_CLAMP_V, is_nearest);
    Vec3 value = lerp3(linear_row(&image, x, y.before), linear_row(&image, x, y.after), y.blend);
    return apply_cutoff(value, image.cutoff);
}

/* A normal map's red and green lie along the image's own axes, so they are turned back to lie along
 * u and v. */
DEVICE Vec3 upright_image_at(const Texture *image, Vec2 uv)
{
    Vec3 value = image_at(image, uv);
    if ((image->flags & IMAGE_ROTATED) && (image->flags & IMAGE_NORMALS)) {
        Vec2 tilt = rotate_pair(vec2(value.x - 0.5f, value.y - 0.5f), image->rotation.x,
                                -image->rotation.y);
        value = vec3(tilt.x + 0.5f, tilt.y + 0.5f, value.z);
    }
    return value;
}
