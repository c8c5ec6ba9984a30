/* Normal maps and bump maps, which tilt the shading normal. */
#pragma once

#include "kernels/texture/context.h"

/* Red tilts the normal along u, and green along v. */
DEVICE Vec3 mapped_normal(Vec3 normal, const Tangents *world, Vec3 texel, float strength)
{
    Basis basis;
    basis.z = normal;
    basis.x = normalize_any(add_scaled(world->dpdu, normal, -dot(normal, world->dpdu)));
    basis.y = facing(cross(normal, basis.x), world->dpdv);
    Vec3 tilt = add_scaled(broadcast(-1.0f), texel, 2.0f);
    return normalize(
        from_local(basis, vec3(tilt.x * strength, tilt.y * strength, maxf(tilt.z, 1e-3f))));
}

/* The finite-difference steps in u and v: half a texel of an image, a small part of a checker's
 * square, or a small part of a noise's finest octave. */
DEVICE Vec2 bump_steps(const Texture *texture, const Tangents *local)
{
    if (texture->kind == TEXTURE_NOISE) {
        float step = quick_divide(0.1f, fabsf(texture->scale.x) * (float)(1u << texture->octaves));
        return vec2(quick_divide(step, length(local->dpdu)),
                    quick_divide(step, length(local->dpdv)));
    }
    bool is_image = texture->kind == TEXTURE_IMAGE;
    return vec2(
        quick_divide(0.5f, fabsf(texture->scale.x) * (is_image ? (float)texture->width : 25.0f)),
        quick_divide(0.5f, fabsf(texture->scale.y) * (is_image ? (float)texture->height : 25.0f)));
}

DEVICE float height_slope(const Texture *textures, uint32_t bump, TextureContext context,
                          Vec2 along, Vec3 local_along, float step)
{
    TextureContext before = context;
    before.uv = vec2(fmaf(along.x, -step, context.uv.x), fmaf(along.y, -step, context.uv.y));
    before.position = add_scaled(context.position, local_along, -step);
    context.uv = vec2(fmaf(along.x, step, context.uv.x), fmaf(along.y, step, context.uv.y));
    context.position = add_scaled(context.position, local_along, step);
    float rise = texture_at(textures, bump, context).x - texture_at(textures, bump, before).x;
    return quick_divide(rise, 2.0f * step);
}

/* The normal leans against the height's gradient along the surface. Mikkelsen, "Bump Mapping
 * Unparametrized Surfaces on the GPU", 2010. */
DEVICE Vec3 bumped_normal(Vec3 normal, const Tangents *world, Vec2 slopes)
{
    Vec3 across_u = cross(world->dpdv, normal);
    Vec3 across_v = cross(normal, world->dpdu);
    Vec3 gradient = add_scaled(scale(across_u, slopes.x), across_v, slopes.y);
    return normalize(add_scaled(normal, gradient, -quick_inverse(dot(world->dpdu, across_u))));
}

DEVICE Tangents transform_tangents(Tangents tangents, const Matrix *map)
{
    tangents.dpdu = map_vector(read_matrix(map), tangents.dpdu);
    tangents.dpdv = map_vector(read_matrix(map), tangents.dpdv);
    return tangents;
}

/* A noise needs no texture coordinates, so where they are degenerate any two tangents serve. */
DEVICE Tangents tangents_for_noise(const SceneView *scene, Hit hit, Tangents tangents)
{
    if (!(dot(tangents.dpdu, tangents.dpdu) < INFINITY)) {
        const Geometry *geometry = geometry_of(scene, hit.instance, scene->features);
        PrimitiveVectors p = primitive_read(geometry->primitives + hit.primitive);
        Basis basis = basis_from_normal(primitive_hit_point(p, hit.uv, scene->features).normal);
        tangents.dpdu = basis.x;
        tangents.dpdv = basis.y;
    }
    return tangents;
}

/* Where the texture coordinates are degenerate, other maps leave the normal as it is. */
DEVICE_CALL Vec3 perturbed_normal(const SceneView *scene, const Material *material,
                                  const Surface *surface, Hit hit, TextureContext context,
                                  Vec3 plain)
{
    Tangents tangents;
    hit_uv_and_tangents(scene, surface, hit, &tangents, scene->features);
    if (material->bump != NONE && scene->textures[material->bump].kind == TEXTURE_NOISE) {
        tangents = tangents_for_noise(scene, hit, tangents);
    }
    Tangents world = transform_tangents(tangents, &scene->instances[hit.instance].to_world);
    Vec3 normal = plain;
    bool has_heights =
        material->bump != NONE && !(scene->textures[material->bump].flags & IMAGE_NORMALS);
    uint32_t normal_map =
        material->normal_map != NONE || has_heights ? material->normal_map : material->bump;
    if (normal_map != NONE) {
        Vec3 texel = texture_at(scene->textures, normal_map, context);
        normal = mapped_normal(normal, &world, texel, material->normal_scale);
    }
    if (has_heights) {
        Tangents local = transform_tangents(tangents, scene->shape_spaces + surface->shape_space);
        Vec2 steps = bump_steps(scene->textures + material->bump, &local);
        float dhdu = height_slope(scene->textures, material->bump, context, vec2(1.0f, 0.0f),
                                  local.dpdu, steps.x);
        float dhdv = height_slope(scene->textures, material->bump, context, vec2(0.0f, 1.0f),
                                  local.dpdv, steps.y);
        normal = bumped_normal(normal, &world,
                               vec2(dhdu * material->bump_height, dhdv * material->bump_height));
    }
    return dot(normal, normal) > 0.5f ? normal : plain;
}
