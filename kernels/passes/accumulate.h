/* Adds a finished batch to the film. */
#pragma once

#include "kernels/passes/wave.h"

/* For each pixel of the batch. Samples are added in their own order, and into doubles, so the sums
 * do not depend on how the work was cut up and do not drift. */
DEVICE void accumulate_pixel(const Wave *wave, uint32_t i)
{
    uint32_t count = wave->batch.sample_count * wave->settings.lanes;
    const Vec4 *samples = wave->radiance + (size_t)i * count;
    double *sums = wave->sums + 3 * (size_t)(wave->batch.first_pixel + i);
    double red = sums[0];
    double green = sums[1];
    double blue = sums[2];
    float limit = wave->settings.clamp;
    for (uint32_t sample = 0; sample < count; sample++) {
        /* Light past the range of floats saturates, and no NaN gets into the sum. */
        Vec3 light = min3(max3(xyz(read_vec4(samples + sample)), splat(0.0f)), splat(3e38f));
        if (limit > 0.0f && greatest(light) > limit) {
            light = scale(light, limit / greatest(light));
        }
        light = scale(light, wave->settings.weight);
        red += (double)light.x;
        green += (double)light.y;
        blue += (double)light.z;
    }
    sums[0] = red;
    sums[1] = green;
    sums[2] = blue;
}
