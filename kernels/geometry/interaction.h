/* From a hit back to a point in the world, with all that shading needs to know of it. */
#pragma once

#include "kernels/geometry/shape.h"
#include "kernels/scene.h"

typedef struct {
    HitPoint contact;    /* in the world */
    Vec3 shading_normal; /* of unit length, on the front side */
    const Surface *surface;
} SurfacePoint;

/* The clearance grows by the rounding on the way out to the world, and on the next ray's way back.
 */
DEVICE HitPoint hit_point_to_world(const Instance *instance, HitPoint local)
{
    Matrix to_world = read_matrix(&instance->to_world);
    Matrix to_object = read_matrix(&instance->to_object);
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

/* Zero if the triangle is flat, or its corners' normals cancel. */
DEVICE Vec3 blend_normals(const Geometry *geometry, const Surface *surface, Hit hit)
{
    if (surface->first_normal == NONE) {
        return broadcast(0.0f);
    }
    const uint32_t *corners =
        geometry->normals + surface->first_normal + 3 * (hit.primitive - surface->first_primitive);
    Vec3 sum = scale(unpack_direction(read_word(corners)), 1.0f - hit.uv.x - hit.uv.y);
    sum = add_scaled(sum, unpack_direction(read_word(corners + 1)), hit.uv.x);
    return add_scaled(sum, unpack_direction(read_word(corners + 2)), hit.uv.y);
}

DEVICE SurfacePoint surface_point(const SceneView *scene, Hit hit, uint32_t features)
{
    const Geometry *geometry = geometry_of(scene, hit.instance, features);
    PrimitiveVectors p = primitive_read(geometry->primitives + hit.primitive);
    SurfacePoint point;
    point.surface = surface_of(scene, hit.instance, p.tag, features);
    point.contact = primitive_hit_point(p, hit.uv, features);
    if ((point.surface->flags & SURFACE_MIRRORED) && is_flat(p, features)) {
        point.contact.normal = negate(point.contact.normal);
    }
    Vec3 smooth = blend_normals(geometry, point.surface, hit);
    bool is_smooth = dot(smooth, smooth) > 1e-6f;
    if (has_own_space(hit.instance, features)) {
        const Instance *instance = scene->instances + hit.instance;
        point.contact = hit_point_to_world(instance, point.contact);
        smooth = map_transposed(read_matrix(&instance->to_object), smooth);
    }
    point.shading_normal =
        is_smooth ? facing(normalize_any(smooth), point.contact.normal) : point.contact.normal;
    return point;
}

/* Where a ray that leaves toward `direction` starts. */
DEVICE Vec3 offset_ray_origin(HitPoint contact, Vec3 direction)
{
    return add_scaled(contact.position, facing(contact.normal, direction), contact.error_bound);
}
