/* Textures, and the material inputs that refer to them. */
#pragma once

#include "kernels/math/vector.h"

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

typedef enum { TEXTURE_IMAGE, TEXTURE_CHECKER, TEXTURE_NOISE, TEXTURE_VERTEX_COLOR } TextureKind;

/* An image stays in its file's format, four channels a texel, with the top row first. */
typedef enum { TEXEL_8_BIT, TEXEL_16_BIT, TEXEL_FLOAT } TexelKind;

enum {
    IMAGE_SRGB = 1 << 0,
    IMAGE_NEAREST = 1 << 1,
    IMAGE_CLAMP_U = 1 << 2,
    IMAGE_CLAMP_V = 1 << 3,
    IMAGE_MIRROR = 1 << 4,   /* every other repeat is flipped; both clamps go with it */
    IMAGE_NORMALS = 1 << 15, /* a file's bump map that holds normals, not heights */
};

/* How deep textures may lie within textures. */
enum { MAX_TEXTURE_DEPTH = 8 };

typedef struct ALIGNED(16) {
    uint32_t kind;
    uint32_t texel_kind;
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
    float cutoff; /* if above 0, an image's values below it are 0, and the rest 1 */
} Texture;

/* All that a texture can depend on. */
typedef struct {
    Vec2 uv;
    Vec3 position; /* in the shape's own space */
    Vec3 color;    /* of the vertices */
} TextureContext;
