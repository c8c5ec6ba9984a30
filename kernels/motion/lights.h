/* The light nodes at a time. Their keys are many, so all but a position is taken from the nearest.
 */
#pragma once

#include "kernels/features.h"
#include "kernels/light/records.h"
#include "kernels/motion/records.h"

DEVICE uint32_t light_key(const Lights *lights, uint32_t time, uint32_t features)
{
    return features & FEATURE_MOTION ? nearest_key(time, lights->segments) : 0;
}

/* The first of them all. */
DEVICE const DistantLight *distant_lights_at(const Lights *lights, uint32_t time, uint32_t features)
{
    return lights->distant + light_key(lights, time, features) * lights->distant_count;
}

DEVICE const PointLight *point_light_at(const Lights *lights, uint32_t index, uint32_t time,
                                        uint32_t features)
{
    return lights->points + light_key(lights, time, features) * lights->point_count + index;
}

DEVICE Vec3 point_light_position(const Lights *lights, uint32_t index, uint32_t time,
                                 uint32_t features)
{
    if (!(features & FEATURE_MOTION) || lights->segments == 0) {
        return lights->points[index].position;
    }
    KeyTime between = time_among_keys(time, lights->segments);
    const PointLight *before = lights->points + between.key * lights->point_count + index;
    return lerp3(before->position, before[lights->point_count].position, between.fraction);
}
