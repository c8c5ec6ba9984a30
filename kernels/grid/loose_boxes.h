/* A ray meets few of the loose primitives, but a warp that tested them in step would run nearly
 * every test to its end for some lane. So each ray first picks its own, by their bounding boxes. */
#pragma once

#include "kernels/grid/approach.h"

/* Of those that have bounds, since a word has a bit for each. */
enum { MOST_LOOSE = 32 };

typedef struct ALIGNED(16) {
    Vec3 point;
    uint32_t members; /* at the low corner: a bit for each primitive that has this box */
} LooseCorner;

typedef struct {
    LooseCorner low;
    LooseCorner high;
} LooseBox;

typedef struct {
    const LooseBox *boxes;
    uint32_t box_count;
    uint32_t first; /* the loose primitive of bit 0; those before it are planes */
} LooseBoxes;

/* A bit for each primitive whose box the ray may meet within t_max. */
DEVICE uint32_t cull_loose(const LooseBoxes *loose, Vec3 origin, Vec3 direction, float t_max)
{
    Vec3 inverse = inverse3(nonzero_direction(direction));
    uint32_t met = 0;
    for (uint32_t i = 0; i < loose->box_count; i++) {
        LooseCorner low = read_aligned(&loose->boxes[i].low);
        LooseCorner high = read_aligned(&loose->boxes[i].high);
        Vec3 one = mul(sub(low.point, origin), inverse);
        Vec3 other = mul(sub(high.point, origin), inverse);
        float t_in = maxf(max_component(min3(one, other)), 0.0f) * (1.0f - 32.0f * ULP);
        met |= t_in <= minf(min_component(max3(one, other)), t_max) ? low.members : 0;
    }
    return met;
}
