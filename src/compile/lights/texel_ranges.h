/* A min-max pyramid of an image, which tells where it has detail that point samples could miss. */
#pragma once

#include "kernels/texture/texture.h"

/* Of the sum of the linear channels. */
typedef struct {
    float low;
    float high;
} TexelRange;

enum { MAX_RANGE_LEVELS = 32 };

typedef struct {
    const Texture *image;
    TexelRange *levels[MAX_RANGE_LEVELS]; /* of ever larger square blocks, by rows from the top */
    int level_count;
    float
        typical; /* the mean's distance from the least or the greatest value, whichever is nearer */
} TexelRanges;

typedef struct {
    float
        contrast; /* the range of the values, as a multiple of `typical`; 0 if they are all equal */
    float texels; /* along the longer side */
} ImageDetail;

TexelRanges texel_ranges_build(const Texture *image);

/* A bound on what lookups can give within the box around some texture coordinates, when that box is
 * grown by `margin` times its size on each side. */
ImageDetail image_detail(const TexelRanges *ranges, const Vec2 *uvs, int count, float margin);

void texel_ranges_free(TexelRanges *ranges);
