/* Which of several coincident surfaces a ray sees. Rounding would choose at random, so each
 * intersection is put back along the ray by its rank times its rounding error. That keeps the hits
 * in a total order, and a walk that ends at the later t has met all that could come before it.
 *
 * Fronts come before backs, so that each of two faces back to back shows on its own side. Opaque
 * surfaces come before boundaries, since a ray that crosses a boundary starts again beyond both. */
#pragma once

#include "kernels/geometry/shape.h"
#include "kernels/scene.h"

typedef enum { FIND_NEAREST, FIND_ANY } TraceGoal;

enum { RANK_OF_BACK = 1, RANK_OF_BOUNDARY = 2 };

/* A scene has this bit set for each surface that is mirrored or a boundary. Surfaces share bits,
 * but most hits are still spared reading their surface's flags. */
DEVICE uint32_t ranked_surface_bit(uint32_t surface)
{
    return 1u << surface % 32;
}

/* Besides an intersection, all that decides how far it is put back. */
typedef struct ALIGNED(8) {
    uint32_t first_surface;
    /* The largest t or coordinate, as a t, that was rounded on the way to the grid's space. */
    float t_rounded;
} RankContext;

/* A ray in an instance's space counts its t from where it approached the instance. */
DEVICE float offset_t(float t, float t_offset, uint32_t features)
{
    return features & FEATURE_INSTANCES ? t + t_offset : t;
}

/* Errors from before the grid matter only between grids. They are capped, since a very distant
 * camera would otherwise lose the order of surfaces that one grid tells apart. */
DEVICE float error_between_grids(float t, float t_rounded)
{
    return 8.0f * ULP * (t + minf(t_rounded, 64.0f * t));
}

/* A face that was moved onto a floor at 0 keeps the rounding of its larger, earlier coordinates,
 * which its own no longer show. Its size stands in for them. */
DEVICE float error_of_placement(const ShearedRay *sheared, PrimitiveVectors p, uint32_t features)
{
    Vec3 edge = kind_of(p, features) == PRIMITIVE_TRIANGLE ? sub(p.b, p.a) : p.b;
    float reach = minf(max_component(abs3(edge)), max_component(abs3(sheared->origin)));
    return 4.0f * ULP * reach * fabsf(sheared->t_per_z);
}

/* The offset t by which an intersection is ordered; or -1 for a flat boundary that the ray starts
 * on. That ray leaves an opaque surface which came before the boundary, so it has not crossed. */
DEVICE float ranked_t(const SceneView *scene, const ShearedRay *sheared, PrimitiveVectors p,
                      Intersection intersection, float t_offset, RankContext context,
                      uint32_t features)
{
    float t = offset_t(intersection.t, t_offset, features);
    float error = fabsf(intersection.signed_error);
    float rank = intersection.signed_error > 0.0f ? (float)RANK_OF_BACK : 0.0f;
    uint32_t surface = context.first_surface + tag_surface(p.tag);
    if (scene->ranked_surfaces & ranked_surface_bit(surface)) {
        uint32_t flags = read_word(&scene->surfaces[surface].flags);
        bool is_reversed = (flags & SURFACE_MIRRORED) && is_flat(p, features);
        rank = is_reversed ? (float)RANK_OF_BACK - rank : rank;
        rank += flags & SURFACE_BOUNDARY ? (float)RANK_OF_BOUNDARY : 0.0f;
        if ((flags & SURFACE_BOUNDARY) && is_flat(p, features)) {
            error += error_of_placement(sheared, p, features);
            if (t <= error) {
                return -1.0f;
            }
        }
    }
    /* A grazing ray's error has no bound, but its hit must stay in front of what is well behind. */
    float step = minf(error, t * (1.0f / 32.0f)) + error_between_grids(t, context.t_rounded);
    return fmaf(rank, step, t);
}

/* An intersection that stops the ray, with its ranked t, if that is within t_max. A ray that any
 * hit ends needs no order. */
DEVICE Intersection rank_intersection(const SceneView *scene, const ShearedRay *sheared,
                                      PrimitiveVectors p, Intersection intersection, float t_offset,
                                      float t_max, RankContext context, TraceGoal goal,
                                      uint32_t features)
{
    float t = goal == FIND_ANY
                  ? offset_t(intersection.t, t_offset, features)
                  : ranked_t(scene, sheared, p, intersection, t_offset, context, features);
    return t <= t_max ? intersection_at(t, intersection.uv) : no_intersection();
}
