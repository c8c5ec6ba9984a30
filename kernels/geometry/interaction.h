/* The surface interaction: all that is known of the point where a ray hit. */
#pragma once

#include "kernels/geometry/shape.h"
#include "kernels/motion/pose.h"

/* It is filled in three stages, and each user stops after the last that it needs. It lives in
 * registers, so it must never be passed to a DEVICE_CALL. Vectors are in the world unless noted. */
typedef struct {
    /* The geometry, from interaction_init. */
    Hit hit;
    HitPoint point;
    Vec3 vertex_normal; /* interpolated, or else the geometric one; of unit length, to the front */
    const Surface *surface;

    /* What the arriving ray sees, from interaction_from_path. */
    TextureContext texture_context;
    const Material *material; /* NULL where the surface is not there for this ray */
    bool is_entering;         /* the ray hit the front */
    float outside_ior;        /* of what fills the space around the shape */

    /* The scattering, from interaction_set_bsdf. */
    Bsdf bsdf;
    Basis frame;             /* the shading frame, whose z is the shading normal */
    Vec3 facing_normal;      /* the geometric normal, on the side that the ray came from */
    float retreat;           /* above 0 if smooth_terminator has tilted that normal */
    Vec3 wo;                 /* in the shading frame */
    bool has_shading_normal; /* one that differs from the geometric normal */
    bool whole_transmits;    /* the BSDF is one part of a material that transmits */
} SurfaceInteraction;

/* The error bound grows by the rounding of the transform to the world, and of the next ray's
 * transform back. */
DEVICE HitPoint hit_point_to_world(Matrix to_world, Matrix to_object, HitPoint local)
{
    Vec3 terms = map_magnitudes(to_world, local.position);
    Vec3 gradient = map_transposed(to_object, local.normal);
    float round_trip = dot(abs3(local.normal), map_magnitudes(to_object, terms));
    HitPoint world;
    world.position = map_point(to_world, local.position);
    world.normal = normalize_any(gradient);
    world.error_bound =
        quick_divide(fmaf(round_trip, 6.0f * ULP, local.error_bound), dot(gradient, world.normal)) +
        2.0f * ULP * dot(abs3(world.normal), abs3(world.position));
    return world;
}

/* Of a triangle's three packed directions. */
DEVICE Vec3 interpolate_directions(const uint32_t *corners, Vec2 barycentrics)
{
    Vec3 sum = scale(unpack_direction(read_word(corners)), 1.0f - barycentrics.x - barycentrics.y);
    sum = add_scaled(sum, unpack_direction(read_word(corners + 1)), barycentrics.x);
    return add_scaled(sum, unpack_direction(read_word(corners + 2)), barycentrics.y);
}

DEVICE const uint32_t *corner_normals(const Geometry *geometry, const Surface *surface, Hit hit)
{
    return geometry->normals + surface->first_normal +
           3 * (hit.primitive - surface->first_primitive);
}

/* Zero if the triangle is flat, or its corners' normals cancel. */
DEVICE Vec3 interpolate_normals(const Geometry *geometry, const Surface *surface, Hit hit)
{
    if (surface->first_normal == NONE) {
        return broadcast(0.0f);
    }
    return interpolate_directions(corner_normals(geometry, surface, hit), hit.uv);
}

DEVICE void interaction_init(SurfaceInteraction *interaction, const SceneView *scene, Hit hit,
                             uint32_t features)
{
    const Geometry *geometry = geometry_of(scene, hit.instance, features);
    PrimitiveVectors p = primitive_of(scene, hit.instance, hit.primitive, features);
    const Surface *surface = surface_of(scene, hit.instance, p.tag, features);
    HitPoint point = primitive_hit_point(p, hit.uv, features);
    if ((surface->flags & SURFACE_MIRRORED) && is_flat(p, features)) {
        point.normal = negate(point.normal);
    }
    Vec3 smooth = interpolate_normals(geometry, surface, hit);
    bool is_smooth = dot(smooth, smooth) > 1e-6f;
    if (is_instanced(hit.instance, features)) {
        Matrix to_object = instance_to_object(scene, hit.instance, features);
        point =
            hit_point_to_world(instance_to_world(scene, hit.instance, features), to_object, point);
        smooth = map_transposed(to_object, smooth);
        /* A pose's inverse is worked out in floats, and so is less exact than a stored one. */
        point.error_bound *= is_posed(scene, hit.instance, features) ? 2.0f : 1.0f;
    }
    interaction->hit = hit;
    interaction->point = point;
    interaction->vertex_normal =
        is_smooth ? facing(normalize_any(smooth), point.normal) : point.normal;
    interaction->surface = surface;
}

/* Where a ray that leaves toward `direction` starts. */
DEVICE Vec3 offset_ray_origin(HitPoint point, Vec3 direction)
{
    return add_scaled(point.position, facing(point.normal, direction), point.error_bound);
}
