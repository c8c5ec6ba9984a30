/* Shapes baked into the primitives of one space: a bottom-level structure, without its grid. A
 * geometry says nothing of materials, so it serves every instance and scene with the same shapes.
 */
#pragma once

#include "kernels/geometry/primitive.h"
#include "src/base/array.h"

/* The primitives that will make one surface. */
typedef struct {
    uint64_t shape_key;     /* a hash of all that decides the shape's primitives */
    uint32_t shape;         /* among those that the geometry was baked from */
    uint32_t file_material; /* among its mesh's; NONE if it has none */
    uint32_t first_primitive;
    uint32_t primitive_count;
    uint32_t first_normal; /* as in a Surface */
    uint32_t first_uv;
    uint32_t first_color;
    uint32_t first_tangent; /* if it has_tangents */
    uint8_t further_uv_sets;
    bool has_tangents;
    bool has_alphas;
    bool is_coarse; /* as in SURFACE_COARSE */
    bool is_mirrored;
} PrimitiveRun;

typedef struct {
    uint64_t key; /* a hash of all that it was made from */
    ARRAY(Primitive) primitives;
    ARRAY(uint32_t) normals; /* and tangents */
    ARRAY(Vec2) uvs;
    ARRAY(Vec3) colors;
    ARRAY(PrimitiveRun) runs;
    Box bounds; /* of all that is finite */
    bool has_curved;
} BakedGeometry;

/* Such a run is one plane, which has no bounds. */
static inline bool is_plane_run(const BakedGeometry *geometry, const PrimitiveRun *run)
{
    return run->primitive_count > 0 &&
           tag_kind(primitive_tag(&geometry->primitives.items[run->first_primitive])) ==
               PRIMITIVE_PLANE;
}

/* A geometry that is a key of a shape that deforms is swept toward the next key, unless it is the
 * last. */
typedef enum { SWEEP_NONE, SWEEP_TO_NEXT, SWEEP_END } GeometrySweep;

/* What a scene's materials make of one of its geometries. */
typedef struct {
    uint64_t key;      /* a hash of its runs' uses; 0 if all are opaque to every ray */
    size_t first_run;  /* among the scene's run_uses */
    bool hides_copies; /* each of its runs does */
    GeometrySweep sweep;
} GeometryUse;

/* What a run is in one instance or another. */
enum { USED_OPAQUE = 1 << 0, USED_AS_BOUNDARY = 1 << 1, USED_PASSABLE = 1 << 2 };

/* Whether a run's primitives stop every ray, and have the same rank in every instance. */
static inline bool hides_copies(uint8_t uses)
{
    return !(uses & USED_PASSABLE) && uses != (USED_OPAQUE | USED_AS_BOUNDARY);
}
