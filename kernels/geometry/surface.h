/* What primitives are bound to (material, emission, vertex attributes), and their instances. */
#pragma once

#include "kernels/math/matrix.h"
#include "kernels/texture/texture.h"

enum {
    SURFACE_HIDDEN = 1 << 0,         /* from camera rays */
    SURFACE_CUT_OUT = 1 << 1,        /* its material is not everywhere opaque */
    SURFACE_MIRRORED = 1 << 2,       /* a mirroring transform has reversed its corners' order */
    SURFACE_QUADS = 1 << 3,          /* each pair of its triangles covers the texture once */
    SURFACE_TINTED = 1 << 4,         /* its vertex colours multiply its material's */
    SURFACE_TEXTURED = 1 << 5,       /* its material or emission varies from place to place */
    SURFACE_MIXED_BOUNDARY = 1 << 6, /* a solid whose boundary has holes, or several materials */
    SURFACE_TWO_SIDED = 1 << 7,      /* its emission leaves the back too */
    SURFACE_VERTEX_ALPHAS = 1 << 8,  /* each triangle's colours are followed by its three alphas */
    SURFACE_COARSE = 1 << 9,         /* its normals lean far from its facets; see terminator.h */
    SURFACE_BOUNDARY = 1 << 10,      /* of glass or a medium, so paths go on through it */
    SURFACE_SUBSURFACE = 1 << 11,    /* some of its shape scatters inside, so it bounds walks */
    SURFACE_NOT_IN_WALKS = 1 << 12,  /* it bounds neither those nor a volume */
    SURFACE_SHADOWLESS = 1 << 13,    /* shadow rays, photons and rough bounces pass it */
    SURFACE_SMOOTH_GLASS = 1 << 14,  /* some of it may be, and solid; and it casts a shadow */
    SURFACE_UNLIT = 1 << 15,         /* its emission is the base colour of an unlit material */
    SURFACE_UV_SETS_SHIFT = 24,      /* above the flags lies the number of uv sets past the first */

    /* With any of these, some rays do not see it. */
    SURFACE_PASSABLE = SURFACE_HIDDEN | SURFACE_CUT_OUT | SURFACE_SHADOWLESS,
};

/* A run of primitives that come from one shape and share a material. Each `first_` index is NONE if
 * the run has no such thing. */
typedef struct ALIGNED(16) {
    uint32_t flags;
    uint32_t material;
    uint32_t first_primitive;
    uint32_t first_normal; /* in the geometry's arrays, which have three a triangle */
    ColorInput emission;
    uint32_t first_light; /* one a primitive, counted from the instance's */
    uint32_t volume;      /* what it encloses; NO_VOLUME if nothing */
    uint32_t first_uv;    /* each triangle has three for each set */
    uint32_t first_color; /* three a triangle, or one a sphere */
    uint32_t shape_space; /* the matrix from the geometry's space to the shape's, if needed */
    uint32_t object_id;   /* for Cryptomatte, if the film has it */
    uint32_t material_id;
    uint32_t first_tangent; /* among the geometry's normals; see pack_tangent */
} Surface;

DEVICE uint32_t uv_set_count(const Surface *surface)
{
    return 1 + (surface->flags >> SURFACE_UV_SETS_SHIFT);
}

/* One placement of a geometry. Instance 0 is the world, whose space needs no transform. */
typedef struct ALIGNED(16) {
    Matrix to_object; /* its translation is the object's origin in the world, subtracted first */
    uint32_t geometry;
    uint32_t first_surface;
    uint32_t first_light;
    uint32_t movement; /* among the scene's; NONE if it is still while the shutter is open */
    Matrix to_world;
} Instance;

static_assert(sizeof(Surface) == 64 && sizeof(Instance) == 112, "both compilers must agree");

enum { WORLD_INSTANCE = 0 };

/* Subtracting first keeps a point accurate near an instance that is far from the world's origin. */
DEVICE Vec3 point_to_object(Matrix to_object, Vec3 point)
{
    return map_vector(to_object, sub(point, matrix_translation(to_object)));
}
