/* How primitives are dressed and placed. */
#pragma once

#include "kernels/maths/matrix.h"

enum {
    SURFACE_HIDDEN = 1 << 0,   /* from camera rays */
    SURFACE_MIRRORED = 1 << 1, /* a mirroring transform has reversed its corners' order */
};

/* A run of primitives that come from one shape and share a material. */
typedef struct ALIGNED(16) {
    uint32_t flags;
    uint32_t material;
    uint32_t first_primitive;
    uint32_t first_normal; /* three a triangle, in the geometry's normals; NONE if it is flat */
    Vec3 emission;
    uint32_t first_light; /* one a primitive, counted from the instance's; NONE if it is dark */
} Surface;

/* One placement of a geometry. Instance 0 is the world, whose space needs no transform. */
typedef struct ALIGNED(16) {
    Matrix to_object; /* its translation is the object's origin in the world, subtracted first */
    uint32_t geometry;
    uint32_t first_surface;
    uint32_t first_light;
    uint32_t unused;
    Matrix to_world;
} Instance;

static_assert(sizeof(Surface) == 32 && sizeof(Instance) == 112, "both compilers must agree");

enum { WORLD_INSTANCE = 0 };

/* Subtracting first keeps a point accurate near an instance that is far from the world's origin. */
DEVICE Vec3 point_to_object(Matrix to_object, Vec3 point)
{
    return map_vector(to_object, sub(point, matrix_translation(to_object)));
}
