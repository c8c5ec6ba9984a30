/* Emitting primitives. A point is chosen in the geometry's own space: by its texture where
 * that is uneven; else on a sphere by the solid angle that it fills, and on the others, or within a
 * sphere, by area. */
#pragma once

#include "kernels/geometry/interaction.h"
#include "kernels/light/emission_quadtree.h"
#include "kernels/light/sample.h"
#include "kernels/material/resolve.h"
#include "kernels/math/basis.h"
#include "kernels/sampling/distributions.h"

DEVICE bool emits_from_side(const Surface *surface, bool is_front)
{
    return is_front || (surface->flags & SURFACE_TWO_SIDED);
}

/* 1 - cos(the sphere's angular radius), without cancelling; 0 from inside. */
DEVICE float sphere_versine(Vec3 to_center, float radius)
{
    float sine_squared = quick_divide(square(radius), dot(to_center, to_center));
    return sine_squared < 1.0f ? quick_divide(sine_squared, 1.0f + quick_sqrt(1.0f - sine_squared))
                               : 0.0f;
}

/* Samples the cone that the sphere subtends, and gives the uv of the point that is hit. The angle
 * at the centre is the angle of incidence less the angle at the eye, by the law of sines. */
DEVICE Vec2 sample_sphere_solid_angle(Vec3 to_center, float radius, Vec2 u)
{
    Vec3 look = sample_cone(u, sphere_versine(to_center, radius));
    float stretch = quick_divide(length(to_center), radius);
    float sine_squared = fmaf(look.x, look.x, square(look.y));
    float cos_incidence = safe_sqrt(fmaf(-sine_squared, square(stretch), 1.0f));
    float sideways = fmaf(stretch, look.z, -cos_incidence);
    float backward = fmaf(cos_incidence, look.z, stretch * sine_squared);
    Vec3 normal = vec3(look.x * sideways, look.y * sideways, -backward);
    return octahedral_encode(from_local(basis_from_normal(normalize(to_center)), normal));
}

/* A uv that is uniform over the primitive. */
DEVICE Vec2 sample_by_area(PrimitiveVectors p, Vec2 u, uint32_t features)
{
    switch (kind_of(p, features)) {
    case PRIMITIVE_SPHERE:
        return octahedral_encode(sample_cone(u, 2.0f));
    case PRIMITIVE_DISK:
        return sample_disk(u);
    case PRIMITIVE_TUBE:
        return vec2(diamond_encode(sample_circle(u.x)), u.y);
    default:
        return sample_triangle(u);
    }
}

DEVICE bool has_quadtree(const Light *light, uint32_t features)
{
    return (features & FEATURE_EMISSION_QUADTREES) && light->kind >= LIGHT_QUADTREE;
}

/* A point in proportion to the power that leaves it, as far as that is known. */
DEVICE EmitterPoint sample_by_power(const Lights *lights, const Light *light, PrimitiveVectors p,
                                    Vec2 u, uint32_t features)
{
    if (has_quadtree(light, features)) {
        return quadtree_sample(lights->quadtrees, light->kind - LIGHT_QUADTREE,
                               kind_of(p, features), u);
    }
    EmitterPoint point = {sample_by_area(p, u, features), 1.0f};
    return point;
}

DEVICE Vec3 light_context_in_object(const SceneView *scene, uint32_t instance,
                                    LightSampleContext context, uint32_t features)
{
    if (!is_instanced(instance, features)) {
        return context.position;
    }
    return point_to_object(instance_to_object(scene, instance, features), context.position);
}

/* A two-sided sphere lights its inside too, where it subtends no cone. The margin keeps rounding
 * from deciding the side of a point on the sphere itself. */
DEVICE bool is_sampled_by_solid_angle(const Light *light, PrimitiveVectors p,
                                      const Surface *surface, Vec3 from, uint32_t features)
{
    Vec3 to_center = sub(p.a, from);
    return kind_of(p, features) == PRIMITIVE_SPHERE && !has_quadtree(light, features) &&
           (!(surface->flags & SURFACE_TWO_SIDED) ||
            dot(to_center, to_center) > 1.01f * square(p.b.x));
}

/* The density per solid angle of the hit's point. `density` is as in an EmitterPoint. */
DEVICE float solid_angle_pdf(const SceneView *scene, const Light *light, Hit hit, float density,
                             const Surface *surface, LightSampleContext context, Vec3 direction,
                             uint32_t features)
{
    PrimitiveVectors p = primitive_of(scene, hit.instance, hit.primitive, features);
    Vec3 from = light_context_in_object(scene, hit.instance, context, features);
    float pdf;
    if (is_sampled_by_solid_angle(light, p, surface, from, features)) {
        /* The inside of the far half, which may show through the near one, is never sampled. */
        bool is_far_half = (surface->flags & SURFACE_TWO_SIDED) &&
                           dot(octahedral_decode(hit.uv), sub(from, p.a)) < p.b.x;
        pdf = is_far_half ? 0.0f : cone_pdf(sphere_versine(sub(p.a, from), p.b.x));
    } else {
        HitPoint point = primitive_hit_point(p, hit.uv, features);
        Vec3 offset = sub(point.position, from);
        float cosine = fabsf(dot(point.normal, normalize(offset)));
        pdf = quick_divide(density * dot(offset, offset), primitive_area(p, features) * cosine);
    }
    if (is_instanced(hit.instance, features)) {
        /* A linear map M widens the solid angle around a direction w by |det M| / |M w|^3. */
        Matrix to_object = instance_to_object(scene, hit.instance, features);
        float shrink = quick_inverse(length(map_vector(to_object, direction)));
        pdf *= fabsf(determinant(to_object)) * shrink * shrink * shrink;
    }
    return pdf < INFINITY ? pdf : 0.0f;
}

/* The density, per solid angle, with which area_light_sample gives the hit's point. */
DEVICE float area_light_pdf(const SceneView *scene, const Light *light, Hit hit,
                            const Surface *surface, LightSampleContext context, Vec3 direction,
                            uint32_t features)
{
    float density = 1.0f;
    if (has_quadtree(light, features)) {
        const Geometry *geometry = geometry_of(scene, hit.instance, features);
        PrimitiveKind kind =
            kind_of(primitive_read(geometry->primitives + hit.primitive), features);
        density =
            quadtree_density(scene->lights.quadtrees, light->kind - LIGHT_QUADTREE, kind, hit.uv);
    }
    return solid_angle_pdf(scene, light, hit, density, surface, context, direction, features);
}

/* Its uv is yet to be chosen. */
DEVICE Hit hit_on_light(const SceneView *scene, const Light *light, uint32_t time,
                        uint32_t features)
{
    Hit hit = {
        0.0f, {0.0f, 0.0f}, light->index, instance_at(scene, light->instance, time, features)};
    return hit;
}

DEVICE LightSample area_light_sample(const SceneView *scene, const Light *light,
                                     LightSampleContext context, LightDraw draw, uint32_t features)
{
    Hit hit = hit_on_light(scene, light, context.time, features);
    PrimitiveVectors p = primitive_of(scene, hit.instance, hit.primitive, features);
    const Surface *surface = surface_of(scene, hit.instance, p.tag, features);
    Vec3 from = light_context_in_object(scene, hit.instance, context, features);
    EmitterPoint chosen = {{0.0f, 0.0f}, 1.0f};
    if (is_sampled_by_solid_angle(light, p, surface, from, features)) {
        chosen.uv = sample_sphere_solid_angle(sub(p.a, from), p.b.x, draw.point);
    } else {
        chosen = sample_by_power(&scene->lights, light, p, draw.point, features);
    }
    hit.uv = chosen.uv;
    SurfaceInteraction interaction;
    interaction_init(&interaction, scene, hit, features);
    HitPoint point = interaction.point;
    Vec3 offset = sub(point.position, context.position);
    LightSample sample = no_light_sample();
    bool is_front = dot(offset, point.normal) < 0.0f;
    if (emits_from_side(surface, is_front)) {
        sample.direction = normalize(offset);
        TextureContext texture_context = texture_context_at(scene, surface, hit, features);
        bool is_there = !(features & FEATURE_HIT_FILTER) || !(surface->flags & SURFACE_CUT_OUT) ||
                        passes_alpha_test(scene, surface, hit, draw.seed, features);
        sample.radiance = is_there ? color_at(scene, surface->emission, &texture_context, features)
                                   : broadcast(0.0f);
        sample.pdf = solid_angle_pdf(scene, light, hit, chosen.density, surface, context,
                                     sample.direction, features);
        sample.is_delta = (features & FEATURE_SHADOWLESS) && (surface->flags & SURFACE_SHADOWLESS);
        /* The shadow ray's own rounding grows with its length. */
        float error_bound = fmaf(8.0f * ULP, max_component(abs3(offset)), 2.0f * point.error_bound);
        sample.target =
            add_scaled(point.position, point.normal, is_front ? error_bound : -error_bound);
    }
    return sample;
}
