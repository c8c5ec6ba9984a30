/* What a flat scene holds of its motion; kernels/motion/records.h says what each part is. */
#pragma once

#include "kernels/motion/records.h"
#include "src/base/array.h"

typedef struct {
    ARRAY(Movement) movements;
    ARRAY(Matrix) keys;
    uint32_t first_plane;
    bool blocks_shadows;

    ARRAY(uint32_t) flow_instances;
    ARRAY(SurfaceFlow) flow_surfaces;
    ARRAY(Matrix) flow_matrices;
    ARRAY(Primitive) flow_primitives;
} FlatMotion;
