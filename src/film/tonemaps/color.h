/* Arithmetic on colours, which the tone maps share. */
#pragma once

#include <math.h>
#include <string.h>

/* fmax and fmin are library calls, which took much of a tone map's time. As those do, these give
 * `b` if `a` is NaN. */
static inline double max_double(double a, double b)
{
    return a > b ? a : b;
}

static inline double min_double(double a, double b)
{
    return a < b ? a : b;
}

static inline double clamp_double(double x, double low, double high)
{
    return min_double(max_double(x, low), high);
}

static inline double max_channel(const double color[3])
{
    return max_double(color[0], max_double(color[1], color[2]));
}

static inline double min_channel(const double color[3])
{
    return min_double(color[0], min_double(color[1], color[2]));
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
