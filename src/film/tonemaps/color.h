/* Arithmetic on colours, which the tone maps share. */
#pragma once

#include <math.h>
#include <string.h>

static inline double max_channel(const double color[3])
{
    return fmax(color[0], fmax(color[1], color[2]));
}

static inline double min_channel(const double color[3])
{
    return fmin(color[0], fmin(color[1], color[2]));
}

static inline double weigh_channels(const double weights[3], const double color[3])
{
    return weights[0] * color[0] + weights[1] * color[1] + weights[2] * color[2];
}

static inline void convert_color(const double matrix[3][3], double color[3])
{
    const double converted[3] = {weigh_channels(matrix[0], color), weigh_channels(matrix[1], color),
                                 weigh_channels(matrix[2], color)};
    memcpy(color, converted, sizeof converted);
}
