/* Three numbers in one of a CPU's vector registers: a point's axes, or a triangle's corners. */
#pragma once

#include "kernels/math/vector.h"

typedef float Floats __attribute__((vector_size(16), may_alias));
typedef int32_t Words __attribute__((vector_size(16)));

/* The fourth lane repeats the third, so that it never decides anything. */
DEVICE Floats lanes_of(Vec3 v)
{
    return (Floats){v.x, v.y, v.z, v.z};
}

DEVICE Floats next_lanes(Floats v)
{
    return __builtin_shufflevector(v, v, 1, 2, 0, 0);
}

DEVICE Floats previous_lanes(Floats v)
{
    return __builtin_shufflevector(v, v, 2, 0, 1, 1);
}

DEVICE Floats select_lanes(Words mask, Floats if_set, Floats if_clear)
{
    return (Floats)((mask & (Words)if_set) | (~mask & (Words)if_clear));
}

DEVICE Floats min_lanes(Floats a, Floats b)
{
    Floats lesser;
#pragma omp simd
    for (int lane = 0; lane < 4; lane++) {
        lesser[lane] = minf(a[lane], b[lane]);
    }
    return lesser;
}

DEVICE Floats max_lanes(Floats a, Floats b)
{
    Floats greater;
#pragma omp simd
    for (int lane = 0; lane < 4; lane++) {
        greater[lane] = maxf(a[lane], b[lane]);
    }
    return greater;
}

DEVICE Floats fma_lanes(Floats a, Floats b, Floats c)
{
    Floats sum;
#pragma omp simd
    for (int lane = 0; lane < 4; lane++) {
        sum[lane] = fmaf(a[lane], b[lane], c[lane]);
    }
    return sum;
}

DEVICE Floats min_lane(Floats v)
{
    return min_lanes(min_lanes(v, next_lanes(v)), previous_lanes(v));
}

DEVICE Floats max_lane(Floats v)
{
    return max_lanes(max_lanes(v, next_lanes(v)), previous_lanes(v));
}
