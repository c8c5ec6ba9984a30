/* The value of a texture that is no program: an image, or a tree of patterns over images and
 * constants. These need so little that the lean kernels have them. */
#pragma once

#include "kernels/features.h"
#include "kernels/texture/image.h"
#include "kernels/texture/noise.h"

DEVICE Vec2 image_uv_in_context(const Texture *image, const TextureContext *context)
{
    return is_further_uv_set(context, image->uv_set)
               ? interpolate_uvs(context->corner_uvs + 3 * image->uv_set, context->barycentrics)
               : context->uv;
}

DEVICE Vec3 image_in_context(const Texture *image, const TextureContext *context)
{
    return upright_image_at(image, image_uv_in_context(image, context));
}

/* How much of `b` a checker or a noise takes. */
DEVICE float pattern_blend(const Texture *pattern, const TextureContext *context)
{
    if (pattern->kind == TEXTURE_NOISE) {
        return fractal_noise(scale(context->position, pattern->scale.x), pattern->octaves);
    }
    float squares =
        floorf(context->uv.x * pattern->scale.x) + floorf(context->uv.y * pattern->scale.y);
    return squares == 2.0f * floorf(0.5f * squares) ? 0.0f : 1.0f;
}

/* Patterns may hold other textures. They only ever blend them, so the value is a weighted sum of
 * the leaves, and a list of the terms still to be added stands in for recursion. Unlike a
 * program, this passes over the side of a checker that is not seen. */
DEVICE Vec3 sum_of_leaves(const Texture *textures, uint32_t index, TextureContext context)
{
    ColorInput terms[MAX_PATTERN_DEPTH + 1] = {{{1.0f, 1.0f, 1.0f}, index}};
    Vec3 sum = broadcast(0.0f);
    for (int count = 1; count > 0;) {
        ColorInput term = terms[--count];
        if (term.texture == NONE || max_component(abs3(term.value)) == 0.0f) {
            sum = add(sum, term.value);
            continue;
        }
        const Texture *texture = textures + term.texture;
        if (texture->kind == TEXTURE_IMAGE) {
            sum = add(sum, mul(term.value, image_in_context(texture, &context)));
        } else if (texture->kind == TEXTURE_VERTEX_COLOR) {
            sum = add(sum, mul(term.value, context.color));
        } else if (texture->kind == TEXTURE_VERTEX_ALPHA || texture->kind == TEXTURE_VERTEX_TINT) {
            Vec3 factor =
                texture->kind == TEXTURE_VERTEX_TINT ? context.color : broadcast(context.alpha);
            terms[count].value = mul(mul(term.value, texture->a.value), factor);
            terms[count++].texture = texture->a.texture;
        } else {
            float blend = pattern_blend(texture, &context);
            terms[count].value = scale(mul(term.value, texture->a.value), 1.0f - blend);
            terms[count++].texture = texture->a.texture;
            terms[count].value = scale(mul(term.value, texture->b.value), blend);
            terms[count++].texture = texture->b.texture;
        }
    }
    return apply_cutoff(sum, textures[index].cutoff);
}

DEVICE_CALL Vec3 plain_pattern_at(const Texture *textures, uint32_t index, Vec2 uv, Vec3 position,
                                  Vec3 color)
{
    return sum_of_leaves(textures, index, plain_texture_context(uv, position, color));
}

DEVICE_CALL Vec3 plain_texture_at(const Texture *textures, uint32_t index, Vec2 uv, Vec3 position,
                                  Vec3 color)
{
    if (textures[index].kind == TEXTURE_IMAGE) {
        TextureContext context = plain_texture_context(uv, position, color);
        return image_in_context(textures + index, &context);
    }
    return plain_pattern_at(textures, index, uv, position, color);
}

DEVICE_CALL Vec3 full_texture_at(const Texture *textures, uint32_t index, TextureContext context)
{
    return sum_of_leaves(textures, index, context);
}

/* On a card, the registers of every function that a kernel may call are taken from the kernel's
 * own. So this, and each call that leads here, has a plain form that knows no further vertex
 * attributes and no programs. */
DEVICE Vec3 pattern_or_image_at(const Texture *textures, uint32_t index, TextureContext context,
                                uint32_t features)
{
    return features & FEATURE_VERTEX_ATTRIBUTES
               ? full_texture_at(textures, index, context)
               : plain_texture_at(textures, index, context.uv, context.position, context.color);
}
