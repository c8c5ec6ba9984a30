/* A material as the scene describes it. */
#pragma once

#include "kernels/maths/vector.h"

typedef struct ALIGNED(16) {
    Vec3 color;
    uint32_t unused;
} Material;
