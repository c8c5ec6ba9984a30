/* Normal maps and bump maps, which tilt the shading normal. */
#pragma once

#include "kernels/geometry/interaction.h"
#include "kernels/texture/context.h"

/* Red tilts the normal along u, and green along v. */
DEVICE Vec3 mapped_normal(Vec3 normal, const Patch *world, Vec3 texel, float strength)
{
    Basis basis;
    basis.z = normal;
    basis.x = normalize_any(add_scaled(world->dpdu, normal, -dot(normal, world->dpdu)));
    basis.y = facing(cross(normal, basis.x), world->dpdv);
    Vec3 tilt = add_scaled(broadcast(-1.0f), texel, 2.0f);
    return normalize(
        from_local(basis, vec3(tilt.x * strength, tilt.y * strength, maxf(tilt.z, 1e-3f))));
}

/* The step in u and in v over which a height's slope is taken: half a texel of an image, a small
 * part of a square, or a small part of a noise's finest octave. */
DEVICE Vec2 bump_steps(const Texture *texture, const Patch *own)
{
    if (texture->kind == TEXTURE_NOISE) {
        float step = quick_divide(0.1f, fabsf(texture->scale.x) * (float)(1u << texture->octaves));
        return vec2(quick_divide(step, length(own->dpdu)), quick_divide(step, length(own->dpdv)));
    }
    bool is_image = texture->kind == TEXTURE_IMAGE;
    return vec2(
        quick_divide(0.5f, fabsf(texture->scale.x) * (is_image ? (float)texture->width : 25.0f)),
        quick_divide(0.5f, fabsf(texture->scale.y) * (is_image ? (float)texture->height : 25.0f)));
}

DEVICE float height_slope(const Texture *textures, uint32_t bump, TextureContext spot, Vec2 along,
                          Vec3 own_along, float step)
{
    TextureContext before = spot;
    before.uv = vec2(fmaf(along.x, -step, spot.uv.x), fmaf(along.y, -step, spot.uv.y));
    before.position = add_scaled(spot.position, own_along, -step);
    spot.uv = vec2(fmaf(along.x, step, spot.uv.x), fmaf(along.y, step, spot.uv.y));
    spot.position = add_scaled(spot.position, own_along, step);
    float rise = texture_at(textures, bump, spot).x - texture_at(textures, bump, before).x;
    return quick_divide(rise, 2.0f * step);
}

/* The normal leans against the height's gradient along the surface. Mikkelsen, "Bump Mapping
 * Unparametrized Surfaces on the GPU", 2010. */
DEVICE Vec3 bumped_normal(Vec3 normal, const Patch *world, Vec2 slopes)
{
    Vec3 across_u = cross(world->dpdv, normal);
    Vec3 across_v = cross(normal, world->dpdu);
    Vec3 gradient = add_scaled(scale(across_u, slopes.x), across_v, slopes.y);
    return normalize(add_scaled(normal, gradient, -quick_inverse(dot(world->dpdu, across_u))));
}

DEVICE Patch mapped_patch(Patch patch, const Matrix *map)
{
    patch.dpdu = map_vector(read_matrix(map), patch.dpdu);
    patch.dpdv = map_vector(read_matrix(map), patch.dpdv);
    return patch;
}

/* A noise needs no texture coordinates, so where they are degenerate any two tangents serve. */
DEVICE Patch patch_for_noise(const SceneView *scene, Hit hit, Patch patch)
{
    if (!(dot(patch.dpdu, patch.dpdu) < INFINITY)) {
        const Geometry *geometry = geometry_of(scene, hit.instance, scene->features);
        PrimitiveVectors p = primitive_read(geometry->primitives + hit.primitive);
        Basis basis = basis_from_normal(primitive_hit_point(p, hit.uv, scene->features).normal);
        patch.dpdu = basis.x;
        patch.dpdv = basis.y;
    }
    return patch;
}

/* Where the texture coordinates are degenerate, other maps leave the normal as it is. */
DEVICE_CALL Vec3 perturbed_normal(const SceneView *scene, const Material *material,
                                  const Surface *surface, Hit hit, TextureContext spot, Vec3 plain)
{
    Patch patch = patch_of_hit(scene, surface, hit, scene->features);
    if (material->bump != NONE && scene->textures[material->bump].kind == TEXTURE_NOISE) {
        patch = patch_for_noise(scene, hit, patch);
    }
    Patch world = mapped_patch(patch, &scene->instances[hit.instance].to_world);
    Vec3 normal = plain;
    if (material->normal_map != NONE) {
        Vec3 texel = texture_at(scene->textures, material->normal_map, spot);
        normal = mapped_normal(normal, &world, texel, material->normal_scale);
    }
    if (material->bump != NONE) {
        Patch own = mapped_patch(patch, scene->own_spaces + surface->own_space);
        Vec2 steps = bump_steps(scene->textures + material->bump, &own);
        float dpdu = height_slope(scene->textures, material->bump, spot, vec2(1.0f, 0.0f), own.dpdu,
                                  steps.x);
        float dpdv = height_slope(scene->textures, material->bump, spot, vec2(0.0f, 1.0f), own.dpdv,
                                  steps.y);
        normal = bumped_normal(normal, &world,
                               vec2(dpdu * material->bump_height, dpdv * material->bump_height));
    }
    return dot(normal, normal) > 0.5f ? normal : plain;
}
