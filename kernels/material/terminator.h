/* The shadow terminator of a coarse mesh with smooth normals. Light that is above the smooth
 * surface's horizon can be below a facet's, so the mesh shadows itself in steps.
 *
 * Hanika, "Hacking the Shadow Terminator", 2021, starts shadow rays on the curved surface that the
 * normals imply. Here that idea is changed in three ways:
 * - A ray gains its height by going back along the ray that arrived, where space is known to be
 *   empty. So it never starts beyond another surface, and no light leaks.
 * - Only rays that graze the facet or dip below it are moved, so other shadows stay where they are.
 * - BSDF samples are moved just as light samples are, so the two see the same scene. */
#pragma once

#include "kernels/geometry/interaction.h"

/* Rays that leave a facet with a cosine above this start on it. */
#define TERMINATOR_COSINE 0.1f

/* Positive if the surface bulges between the two corners, toward their normals. */
DEVICE float edge_bulge(Vec3 a, Vec3 b, Vec3 normal_a, Vec3 normal_b)
{
    return dot(sub(normal_a, normal_b), sub(a, b));
}

/* The height of the Phong tessellation over a point of the triangle, counting only the edges that
 * are convex from `side`, which is 1 or -1. For a sphere this is twice the true height, which
 * leaves room to clear the neighbouring facets. Boubekeur and Alexa, "Phong Tessellation", 2008. */
DEVICE float bulge_height(PrimitiveVectors p, const uint32_t *normals, Vec2 uv, float side)
{
    Vec3 normal_a = unpack_direction(read_word(normals));
    Vec3 normal_b = unpack_direction(read_word(normals + 1));
    Vec3 normal_c = unpack_direction(read_word(normals + 2));
    float w = 1.0f - uv.x - uv.y;
    return w * uv.x * maxf(side * edge_bulge(p.a, p.b, normal_a, normal_b), 0.0f) +
           w * uv.y * maxf(side * edge_bulge(p.a, p.c, normal_a, normal_c), 0.0f) +
           uv.x * uv.y * maxf(side * edge_bulge(p.b, p.c, normal_b, normal_c), 0.0f);
}

/* The normal nearest to `smooth` whose horizon, from `offset` away from the point at `uv`, has the
 * whole triangle below it. */
DEVICE Vec3 clear_horizon(PrimitiveVectors p, Vec2 uv, Vec3 offset, Vec3 flat, Vec3 smooth)
{
    Vec3 tilt = sub(scale(smooth, quick_inverse(dot(smooth, flat))), flat);
    float at_b = dot(tilt, sub(p.b, p.a));
    float at_c = dot(tilt, sub(p.c, p.a));
    float at_origin = fmaf(at_b, uv.x, at_c * uv.y) + dot(tilt, offset);
    float rise = maxf(maxf(at_b, at_c), 0.0f) - at_origin;
    float height = dot(flat, offset);
    return add_scaled(flat, tilt, rise > height ? quick_divide(height, rise) : 1.0f);
}

/* Tilts the interaction's horizon toward the vertex normal, and sets the retreat that lets rays
 * reach it. Refraction needs the true surface, so a material that transmits is left alone. The work
 * is done in the geometry's space, where `view` is wo, and a step along it is as long as in the
 * world.
 */
DEVICE void smooth_terminator(SurfaceInteraction *interaction, const SceneView *scene, Vec3 wo,
                              uint32_t features)
{
    const float min_view_cosine = 0.125f;
    const Surface *surface = interaction->surface;
    if (!(features & FEATURE_COARSE_MESHES) || !(surface->flags & SURFACE_COARSE) ||
        bsdf_transmits(&interaction->bsdf) || interaction->whole_transmits) {
        return;
    }
    Hit hit = interaction->hit;
    const Geometry *geometry = geometry_of(scene, hit.instance, features);
    bool is_placed = is_instanced(hit.instance, features);
    Vec3 view = is_placed ? map_vector(instance_to_object(scene, hit.instance, features), wo) : wo;
    PrimitiveVectors p = primitive_of(scene, hit.instance, hit.primitive, features);
    Vec3 flat = facing(normalize_any(cross(sub(p.b, p.a), sub(p.c, p.a))), view);
    Vec3 smooth = interpolate_normals(geometry, surface, hit);
    float side = copysignf(1.0f, dot(smooth, flat));
    smooth = scale(smooth, side);
    float height = bulge_height(p, corner_normals(geometry, surface, hit), hit.uv, side);
    if (!(height > 0.0f && dot(smooth, flat) > 0.1f)) {
        return;
    }
    float climb = maxf(minf(dot(view, flat), dot(view, smooth)), min_view_cosine * length(view));
    interaction->retreat = minf(quick_divide(height, climb), 0.5f * hit.t);
    Vec3 horizon = clear_horizon(p, hit.uv, scale(view, interaction->retreat), flat, smooth);
    interaction->facing_normal = normalize_any(
        is_placed ? map_transposed(instance_to_object(scene, hit.instance, features), horizon)
                  : horizon);
}

/* How far back along the arriving ray a reflected ray starts. */
DEVICE float retreat_toward(const SurfaceInteraction *interaction, Vec3 direction)
{
    float cosine = dot(direction, facing(interaction->point.normal, interaction->facing_normal));
    return interaction->retreat * clampf(1.0f - cosine * (1.0f / TERMINATOR_COSINE), 0.0f, 1.0f);
}
