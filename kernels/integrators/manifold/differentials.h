/* How a ray changes with the direction in which its chain left the receiver. Igehy, "Tracing Ray
 * Differentials", 1999. */
#pragma once

#include "kernels/bsdf/fresnel.h"
#include "kernels/material/shading.h"

/* The derivatives by one of that direction's two angles. */
typedef struct {
    Vec3 origin;
    Vec3 direction;
} Differential;

/* The derivative of normalize(v). */
DEVICE Vec3 normalized_derivative(Vec3 v, Vec3 derivative)
{
    float inv_length = quick_inverse(length_any(v));
    Vec3 unit = scale(v, inv_length);
    return scale(add_scaled(derivative, unit, -dot(unit, derivative)), inv_length);
}

/* Slides the origin's derivative along the ray, into the plane of the surface that it has hit. */
DEVICE Vec3 onto_surface(Vec3 derivative, Vec3 direction, Vec3 normal)
{
    return add_scaled(derivative, direction,
                      -quick_divide(dot(derivative, normal), dot(direction, normal)));
}

/* The change of a hit's uv, for a step in the plane of a flat primitive. */
DEVICE Vec2 flat_uv_step(PrimitiveVectors p, Vec3 step)
{
    bool is_triangle = tag_kind(p.tag) == PRIMITIVE_TRIANGLE;
    Vec3 dpdu = is_triangle ? sub(p.b, p.a) : p.b;
    Vec3 dpdv = is_triangle ? sub(p.c, p.a) : p.c;
    Vec3 normal = normalize_any(cross(dpdu, dpdv));
    float inv_area = quick_inverse(dot(normal, cross(dpdu, dpdv)));
    return vec2(dot(step, cross(dpdv, normal)) * inv_area,
                dot(step, cross(normal, dpdu)) * inv_area);
}

/* A step along the surface at a hit, in the geometry's space. */
typedef struct {
    Hit end;
    Vec3 normal;        /* at its start; of any length, to either side, and zero where it is flat */
    Vec3 normal_change; /* to the first order */
} SurfaceStep;

DEVICE SurfaceStep step_along_surface(const SceneView *scene, const Surface *surface, Hit hit,
                                      Vec3 world_step, uint32_t features)
{
    const Geometry *geometry = geometry_of(scene, hit.instance, features);
    PrimitiveVectors p = primitive_of(scene, hit.instance, hit.primitive, features);
    Vec3 step = is_instanced(hit.instance, features)
                    ? map_vector(instance_to_object(scene, hit.instance, features), world_step)
                    : world_step;
    SurfaceStep taken = {hit, broadcast(0.0f), broadcast(0.0f)};
    if (kind_of(p, features) == PRIMITIVE_SPHERE) {
        taken.normal = scale(octahedral_decode(hit.uv), p.b.x);
        taken.normal_change = step;
        taken.end.uv = octahedral_encode(add(taken.normal, step));
    } else if (kind_of(p, features) == PRIMITIVE_TUBE) {
        Basis basis = tube_basis(p.a, p.b, p.c);
        taken.normal = from_local(basis, scale(diamond_decode(hit.uv.x), length(p.c)));
        taken.normal_change = add_scaled(step, basis.z, -dot(step, basis.z));
        Vec3 moved = to_local(basis, add(taken.normal, step));
        taken.end.uv = vec2(diamond_encode(vec2(moved.x, moved.y)),
                            hit.uv.y + quick_divide(moved.z, length(sub(p.b, p.a))));
    } else {
        Vec2 uv_step = flat_uv_step(p, step);
        taken.end.uv = vec2(hit.uv.x + uv_step.x, hit.uv.y + uv_step.y);
        taken.normal = interpolate_normals(geometry, surface, hit);
        taken.normal_change = sub(interpolate_normals(geometry, surface, taken.end), taken.normal);
    }
    return taken;
}

/* The derivative of the interaction's vertex normal, as its point moves at the rate `along`. */
DEVICE Vec3 vertex_normal_derivative(const SceneView *scene, const SurfaceInteraction *interaction,
                                     Vec3 along, uint32_t features)
{
    Hit hit = interaction->hit;
    SurfaceStep step = step_along_surface(scene, interaction->surface, hit, along, features);
    if (!(max_component(abs3(step.normal)) > 0.0f)) {
        return broadcast(0.0f);
    }
    if (is_instanced(hit.instance, features)) {
        Matrix to_object = instance_to_object(scene, hit.instance, features);
        step.normal = map_transposed(to_object, step.normal);
        step.normal_change = map_transposed(to_object, step.normal_change);
    }
    float side = copysignf(1.0f, dot(step.normal, interaction->vertex_normal));
    return scale(normalized_derivative(step.normal, step.normal_change), side);
}

/* The shading normal of a material that has a normal map or a bump, at a step from a hit. */
DEVICE_CALL Vec3 mapped_normal_nearby(const SceneView *scene, const Material *material,
                                      const Surface *surface, Hit hit, Vec3 step)
{
    uint32_t features = scene->features;
    Hit nearby = step_along_surface(scene, surface, hit, step, features).end;
    SurfaceInteraction interaction;
    interaction_init(&interaction, scene, nearby, features);
    return perturbed_normal(scene, material, surface, nearby,
                            texture_context_at(scene, surface, nearby, features),
                            interaction.vertex_normal, features);
}

/* The derivative of clamp_shading_normal. */
DEVICE Vec3 clamped_normal_derivative(Vec3 shading_normal, Vec3 derivative, Vec3 normal, Vec3 wo,
                                      Vec3 wo_derivative)
{
    float least = least_shading_cosine(normal, wo);
    float shortfall = least - dot(shading_normal, wo);
    if (!(shortfall > 0.0f)) {
        return derivative;
    }
    float growth = (least < MAX_LEAST_SHADING_COSINE ? 0.5f * dot(normal, wo_derivative) : 0.0f) -
                   dot(derivative, wo) - dot(shading_normal, wo_derivative);
    return normalized_derivative(
        add_scaled(shading_normal, wo, shortfall),
        add_scaled(add_scaled(derivative, wo_derivative, shortfall), wo, growth));
}

/* A direction and its derivatives change alike at a smooth interface: they are scaled, and moved
 * along the normal. */
typedef struct {
    float scale;
    float push;      /* the multiple of the normal that is added first */
    float push_rate; /* its derivative by the cosine of incidence */
} Bend;

DEVICE Bend reflection_bend(float cosine)
{
    Bend bend = {1.0f, 2.0f * cosine, 2.0f};
    return bend;
}

DEVICE Bend refraction_bend(float cosine, float eta)
{
    float eta_cos = eta_cos_refracted(cosine, eta);
    Bend bend = {quick_inverse(eta), cosine - eta_cos, 1.0f - quick_divide(cosine, eta_cos)};
    return bend;
}
