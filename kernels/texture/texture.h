/* Textures, and the material inputs that refer to them. */
#pragma once

#include "kernels/texture/program.h"

/* A constant, times a texture unless that is NONE. */
typedef struct {
    Vec3 value;
    uint32_t texture;
} ColorInput;

/* The same for one number, which takes the texture's first component. */
typedef struct {
    float value;
    uint32_t texture;
} NumberInput;

typedef enum {
    TEXTURE_IMAGE,
    TEXTURE_CHECKER,
    TEXTURE_NOISE,
    TEXTURE_VERTEX_COLOR,
    TEXTURE_VERTEX_ALPHA, /* times `a` */
    TEXTURE_VERTEX_TINT,  /* the vertices' colour times `a` */
    TEXTURE_PROGRAM,
} TextureKind;

/* An image stays in its file's format, four channels a texel, with the top row first. */
typedef enum { TEXEL_8_BIT, TEXEL_16_BIT, TEXEL_FLOAT } TexelKind;

enum {
    IMAGE_SRGB = 1 << 0,
    IMAGE_NEAREST = 1 << 1,
    IMAGE_CLAMP_U = 1 << 2,
    IMAGE_CLAMP_V = 1 << 3,
    IMAGE_MIRROR_U = 1 << 4, /* every other repeat is flipped; the axis's clamp goes with it */
    IMAGE_MIRROR_V = 1 << 5,
    IMAGE_ROTATED = 1 << 6,
    IMAGE_NORMALS = 1 << 7, /* it holds normals, even if a file names it as a bump map */
};

/* How deep textures may lie within textures. Patterns past MAX_PATTERN_DEPTH become programs. */
enum { MAX_TEXTURE_DEPTH = 64, MAX_PATTERN_DEPTH = 8 };

typedef struct ALIGNED(16) {
    uint32_t kind;
    uint16_t texel_kind;
    uint16_t uv_set; /* an image's; for the others, the highest of its inputs' */
    uint32_t flags;
    uint32_t channel; /* the one that stands for all three; NONE for red, green and blue */
    Vec2 scale;       /* of texture space; a noise has only x */
    Vec2 offset;
    uint32_t width;
    uint32_t height;
    const void *texels;
    ColorInput a; /* what a checker or a noise chooses between */
    ColorInput b;
    uint32_t octaves;
    float cutoff;  /* if above 0, values below it are 0, and the rest 1; not within a pattern */
    Vec2 rotation; /* its cosine and sine, if IMAGE_ROTATED */
    TextureProgram program;
} Texture;

static_assert(sizeof(Texture) == 128, "both compilers must agree");

DEVICE bool texture_has_inputs(const Texture *texture)
{
    return texture->kind != TEXTURE_IMAGE && texture->kind != TEXTURE_VERTEX_COLOR &&
           texture->kind != TEXTURE_PROGRAM;
}

/* Where a texture is looked up. */
typedef struct {
    Vec2 uv;
    Vec3 position; /* in the shape's own space */
    Vec3 color;    /* of the vertices */
    float alpha;   /* likewise */

    /* Further sets of coordinates are interpolated only by the textures that read them. */
    uint32_t uv_set_count;
    Vec2 barycentrics;
    const Vec2 *corner_uvs; /* three for each set, if there are several */

    /* With the barycentrics, the hit, from which a program finds the rest; see point.h. */
    uint32_t primitive;
    uint32_t instance;
} TextureContext;

/* For a point that has no alpha, and one set of coordinates. */
DEVICE TextureContext plain_texture_context(Vec2 uv, Vec3 position, Vec3 color)
{
    TextureContext context = {uv, position, color, 1.0f, 1, {0.0f, 0.0f}, NULL, NONE, NONE};
    return context;
}

DEVICE Vec2 interpolate_uvs(const Vec2 *corners, Vec2 barycentrics)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): is_further_uv_set has been asked. */
    Vec2 a = corners[0];
    Vec2 b = corners[1];
    Vec2 c = corners[2];
    return vec2(fmaf(b.x - a.x, barycentrics.x, fmaf(c.x - a.x, barycentrics.y, a.x)),
                fmaf(b.y - a.y, barycentrics.x, fmaf(c.y - a.y, barycentrics.y, a.y)));
}

/* Whether `set` is there, and is not the first. The first stands in for one that is not there. */
DEVICE bool is_further_uv_set(const TextureContext *context, uint32_t set)
{
    return context->corner_uvs && set > 0 && set < context->uv_set_count;
}
