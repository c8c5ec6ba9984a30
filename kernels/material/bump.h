/* Normal maps and bump maps, which tilt the shading normal. */
#pragma once

#include "kernels/geometry/interaction.h"
#include "kernels/texture/context.h"

DEVICE Basis normal_map_frame(Vec3 normal, const Tangents *world)
{
    Basis basis;
    basis.z = normal;
    basis.x = normalize_any(add_scaled(world->dpdu, normal, -dot(normal, world->dpdu)));
    basis.y = facing(cross(normal, basis.x), world->dpdv);
    return basis;
}

/* Red tilts the normal along u, and green along v. */
DEVICE Vec3 mapped_normal(Basis basis, Vec3 texel, float strength)
{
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
    Vec2 cells = vec2(25.0f, 25.0f);
    if (texture->kind == TEXTURE_IMAGE) {
        /* A rotation by a right angle lays u along the image's height. */
        float turned = texture->flags & IMAGE_ROTATED ? square(texture->rotation.y) : 0.0f;
        cells = vec2(lerpf((float)texture->width, (float)texture->height, turned),
                     lerpf((float)texture->height, (float)texture->width, turned));
    }
    return vec2(quick_divide(0.5f, fabsf(texture->scale.x) * cells.x),
                quick_divide(0.5f, fabsf(texture->scale.y) * cells.y));
}

/* The change of the barycentrics that changes the corners' interpolated coordinates by `step`. */
DEVICE Vec2 barycentric_step(const Vec2 *corners, Vec2 step)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): is_further_uv_set has been asked. */
    Vec2 to_b = vec2(corners[1].x - corners[0].x, corners[1].y - corners[0].y);
    Vec2 to_c = vec2(corners[2].x - corners[0].x, corners[2].y - corners[0].y);
    float inv_area = quick_inverse(difference_of_products(to_b.x, to_c.y, to_b.y, to_c.x));
    return vec2(difference_of_products(step.x, to_c.y, step.y, to_c.x) * inv_area,
                difference_of_products(step.y, to_b.x, step.x, to_b.y) * inv_area);
}

/* The context at a step along the surface, which is `along` in this set of coordinates and
 * `local_along` in the shape's space. */
DEVICE TextureContext context_nearby(TextureContext context, uint32_t set, Vec2 along,
                                     Vec3 local_along, float step)
{
    context.position = add_scaled(context.position, local_along, step);
    if (is_further_uv_set(&context, set)) {
        Vec2 rate = barycentric_step(context.corner_uvs + 3 * set, along);
        context.barycentrics = vec2(fmaf(rate.x, step, context.barycentrics.x),
                                    fmaf(rate.y, step, context.barycentrics.y));
        context.uv = interpolate_uvs(context.corner_uvs, context.barycentrics);
    } else {
        context.uv = vec2(fmaf(along.x, step, context.uv.x), fmaf(along.y, step, context.uv.y));
    }
    return context;
}

DEVICE float height_nearby(const Texture *textures, uint32_t bump, TextureContext context,
                           Vec2 along, Vec3 local_along, float step, uint32_t features)
{
    context = context_nearby(context, textures[bump].uv_set, along, local_along, step);
    return pattern_or_image_at(textures, bump, context, features).x;
}

DEVICE float height_slope(const Texture *textures, uint32_t bump, TextureContext context,
                          Vec2 along, Vec3 local_along, float step, uint32_t features)
{
    float rise = height_nearby(textures, bump, context, along, local_along, step, features) -
                 height_nearby(textures, bump, context, along, local_along, -step, features);
    return quick_divide(rise, 2.0f * step);
}

/* The height's derivatives by u and v. A noise between two constants has them in closed form, at
 * a third of the cost of finite differences. */
DEVICE Vec2 height_slopes(const Texture *textures, uint32_t index, TextureContext context,
                          const Tangents *local, uint32_t features)
{
    const Texture *bump = textures + index;
    if (bump->kind == TEXTURE_NOISE && bump->a.texture == NONE && bump->b.texture == NONE) {
        Vec3 slopes = fractal_noise_slopes(scale(context.position, bump->scale.x), bump->octaves);
        slopes = scale(slopes, bump->scale.x * (bump->b.value.x - bump->a.value.x));
        return vec2(dot(slopes, local->dpdu), dot(slopes, local->dpdv));
    }
    Vec2 steps = bump_steps(bump, local);
    return vec2(
        height_slope(textures, index, context, vec2(1.0f, 0.0f), local->dpdu, steps.x, features),
        height_slope(textures, index, context, vec2(0.0f, 1.0f), local->dpdv, steps.y, features));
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

DEVICE Tangents transform_tangents(Tangents tangents, Matrix map)
{
    tangents.dpdu = map_vector(map, tangents.dpdu);
    tangents.dpdv = map_vector(map, tangents.dpdv);
    return tangents;
}

DEVICE Tangents tangents_to_world(const SceneView *scene, Hit hit, Tangents tangents)
{
    return transform_tangents(tangents, instance_to_world(scene, hit.instance, scene->features));
}

DEVICE Tangents any_tangents(const SceneView *scene, Hit hit)
{
    const Geometry *geometry = geometry_of(scene, hit.instance, scene->features);
    PrimitiveVectors p = primitive_read(geometry->primitives + hit.primitive);
    Basis basis = basis_from_normal(primitive_hit_point(p, hit.uv, scene->features).normal);
    Tangents tangents = {basis.x, basis.y};
    return tangents;
}

DEVICE bool is_regular(Tangents tangents)
{
    float area = max_component(abs3(cross(tangents.dpdu, tangents.dpdv)));
    return area > 0.0f && area < INFINITY;
}

/* The frame that a normal map was baked in: the mesh's own tangents if it has them, and else the
 * derivatives by the map's coordinates. Both vectors are found in the geometry's space, so that a
 * mirroring instance carries them along. */
DEVICE Tangents normal_map_tangents(const SceneView *scene, const Surface *surface, Hit hit,
                                    uint32_t set)
{
    Tangents tangents;
    if (surface->first_tangent != NONE) {
        const Geometry *geometry = geometry_of(scene, hit.instance, scene->features);
        const uint32_t *corners = geometry->normals + surface->first_tangent +
                                  3 * (hit.primitive - surface->first_primitive);
        tangents.dpdu = interpolate_directions(corners, hit.uv);
        tangents.dpdv = scale(cross(interpolate_normals(geometry, surface, hit), tangents.dpdu),
                              tangent_handedness(read_word(corners)));
        if (dot(tangents.dpdv, tangents.dpdv) > 1e-6f) {
            return tangents;
        }
    }
    hit_uv_and_tangents(scene, surface, hit, set, &tangents, scene->features);
    return tangents;
}

/* One direction along a surface, in each space that a program may read. */
typedef struct {
    Vec2 uv;
    Vec3 object;
    Vec3 world;
} SurfaceDirection;

/* The longest step that is fine enough in every space, unless rounding would swallow that. */
DEVICE float program_step(const TextureProgram *program, const TexturePoint *point,
                          SurfaceDirection along)
{
    Vec3 rates =
        vec3(fabsf(along.uv.x + along.uv.y), length_any(along.object), length_any(along.world));
    Vec3 sizes = vec3(maxf(fabsf(point->context.uv.x), fabsf(point->context.uv.y)),
                      max_component(abs3(point->context.position)),
                      max_component(abs3(point->world_position)));
    float fine = INFINITY;
    float resolvable = 0.0f;
    for (uint32_t space = 0; space < SPACE_COUNT; space++) {
        if (program->bump_steps[space] < INFINITY && component(rates, space) > 0.0f) {
            float per_unit = quick_inverse(component(rates, space));
            fine = minf(fine, program->bump_steps[space] * per_unit);
            resolvable = maxf(resolvable, 64.0f * ULP * component(sizes, space) * per_unit);
        }
    }
    return maxf(fine, resolvable);
}

DEVICE_CALL float program_slope(const SceneView *scene, uint32_t bump, const TexturePoint *point,
                                SurfaceDirection along)
{
    const Texture *texture = scene->textures + bump;
    float step = program_step(&texture->program, point, along);
    float rise = 0.0f;
    for (int side = -1; side <= 1 && step < INFINITY; side += 2) {
        float offset = (float)side * step;
        TexturePoint nearby = *point;
        nearby.context =
            context_nearby(point->context, texture->uv_set, along.uv, along.object, offset);
        nearby.world_position = add_scaled(point->world_position, along.world, offset);
        rise += (float)side * run_program_at(scene, bump, &nearby).x;
    }
    return quick_divide(rise, 2.0f * step);
}

/* A program that reads no texture coordinates is stepped along any two tangents. So is one whose
 * coordinates are degenerate, which then stay as they are. */
DEVICE_CALL Vec3 apply_bump_program(const SceneView *scene, const Material *material,
                                    const Surface *surface, Hit hit, TextureContext context,
                                    Vec3 normal)
{
    const Texture *bump = scene->textures + material->bump;
    TexturePoint point = unlocated_point(context);
    locate_texture_point(scene, &bump->program, &point);
    Tangents tangents;
    hit_uv_and_tangents(scene, surface, hit, bump->uv_set, &tangents, scene->features);
    bool follows_uv = bump->program.bump_steps[SPACE_UV] < INFINITY && is_regular(tangents);
    tangents = follows_uv ? tangents : any_tangents(scene, hit);
    Tangents local =
        transform_tangents(tangents, read_matrix(scene->shape_spaces + surface->shape_space));
    Tangents world = tangents_to_world(scene, hit, tangents);
    SurfaceDirection along_u = {vec2(follows_uv ? 1.0f : 0.0f, 0.0f), local.dpdu, world.dpdu};
    SurfaceDirection along_v = {vec2(0.0f, follows_uv ? 1.0f : 0.0f), local.dpdv, world.dpdv};
    float slope_u = program_slope(scene, material->bump, &point, along_u);
    float slope_v = program_slope(scene, material->bump, &point, along_v);
    return bumped_normal(normal, &world,
                         vec2(slope_u * material->bump_height, slope_v * material->bump_height));
}

/* How far each of the shape's own axes runs along a direction of the world. */
DEVICE Vec3 object_axes_along(const SceneView *scene, const Surface *surface, Hit hit,
                              Vec3 direction)
{
    Matrix to_world = instance_to_world(scene, hit.instance, scene->features);
    Matrix to_shape = read_matrix(scene->shape_spaces + surface->shape_space);
    return map_vector(inverse_transpose_direction(to_shape), map_transposed(to_world, direction));
}

/* A triplanar map is turned into whatever frame it is given, so it needs no texture coordinates. */
DEVICE_CALL Vec3 apply_normal_program(const SceneView *scene, uint32_t map, float strength,
                                      const Surface *surface, Hit hit, TextureContext context,
                                      Vec3 normal)
{
    const Texture *texture = scene->textures + map;
    TexturePoint point = unlocated_point(context);
    locate_texture_point(scene, &texture->program, &point);
    Tangents world =
        tangents_to_world(scene, hit, normal_map_tangents(scene, surface, hit, texture->uv_set));
    Basis frame = normal_map_frame(normal, &world);
    if (has_lookup(&texture->program, OP_TRIPLANAR_IMAGE)) {
        frame = dot(frame.x, frame.x) > 0.5f ? frame : basis_from_normal(normal);
        point.triplanar.along_tangent = object_axes_along(scene, surface, hit, frame.x);
        point.triplanar.along_bitangent = object_axes_along(scene, surface, hit, frame.y);
    }
    Vec3 texel = run_program_at(scene, map, &point);
    return mapped_normal(frame, min3(max3(texel, broadcast(0.0f)), broadcast(1.0f)), strength);
}

DEVICE Vec3 apply_normal_map(const SceneView *scene, uint32_t map, float strength,
                             const Surface *surface, Hit hit, TextureContext context, Vec3 normal,
                             uint32_t features)
{
    if (is_program(scene, map, features)) {
        return apply_normal_program(scene, map, strength, surface, hit, context, normal);
    }
    Vec3 texel = pattern_or_image_at(scene->textures, map, context, features);
    uint32_t set = scene->textures[map].uv_set;
    Tangents world = tangents_to_world(scene, hit, normal_map_tangents(scene, surface, hit, set));
    return mapped_normal(normal_map_frame(normal, &world), texel, strength);
}

DEVICE Vec3 apply_bump_map(const SceneView *scene, const Material *material, const Surface *surface,
                           Hit hit, TextureContext context, Vec3 normal, uint32_t features)
{
    if (is_program(scene, material->bump, features)) {
        return apply_bump_program(scene, material, surface, hit, context, normal);
    }
    const Texture *bump = scene->textures + material->bump;
    Tangents tangents;
    hit_uv_and_tangents(scene, surface, hit, bump->uv_set, &tangents, scene->features);
    /* A noise needs no texture coordinates, so where they are degenerate any two tangents serve. */
    if (bump->kind == TEXTURE_NOISE && !(dot(tangents.dpdu, tangents.dpdu) < INFINITY)) {
        tangents = any_tangents(scene, hit);
    }
    Tangents local =
        transform_tangents(tangents, read_matrix(scene->shape_spaces + surface->shape_space));
    Vec2 slopes = height_slopes(scene->textures, material->bump, context, &local, features);
    Tangents world = tangents_to_world(scene, hit, tangents);
    return bumped_normal(normal, &world,
                         vec2(slopes.x * material->bump_height, slopes.y * material->bump_height));
}

/* Where its texture coordinates are degenerate, a map leaves the normal as it is. */
DEVICE Vec3 apply_maps(const SceneView *scene, const Material *material, const Surface *surface,
                       Hit hit, TextureContext context, Vec3 normal, uint32_t features)
{
    bool has_heights =
        material->bump != NONE && !(scene->textures[material->bump].flags & IMAGE_NORMALS);
    uint32_t normal_map =
        material->normal_map != NONE || has_heights ? material->normal_map : material->bump;
    if (normal_map != NONE) {
        Vec3 mapped = apply_normal_map(scene, normal_map, material->normal_scale, surface, hit,
                                       context, normal, features);
        normal = dot(mapped, mapped) > 0.5f ? mapped : normal;
    }
    if (has_heights) {
        Vec3 bumped = apply_bump_map(scene, material, surface, hit, context, normal, features);
        normal = dot(bumped, bumped) > 0.5f ? bumped : normal;
    }
    return normal;
}

DEVICE_CALL Vec3 apply_plain_maps(const SceneView *scene, const Material *material,
                                  const Surface *surface, Hit hit, Vec2 uv, Vec3 position,
                                  Vec3 color, Vec3 normal)
{
    return apply_maps(scene, material, surface, hit, plain_texture_context(uv, position, color),
                      normal, 0);
}

DEVICE_CALL Vec3 apply_full_maps(const SceneView *scene, const Material *material,
                                 const Surface *surface, Hit hit, TextureContext context,
                                 Vec3 normal)
{
    return apply_maps(scene, material, surface, hit, context, normal, FEATURE_VERTEX_ATTRIBUTES);
}

DEVICE_CALL Vec3 apply_maps_with_programs(const SceneView *scene, const Material *material,
                                          const Surface *surface, Hit hit, TextureContext context,
                                          Vec3 normal)
{
    return apply_maps(scene, material, surface, hit, context, normal,
                      FEATURE_VERTEX_ATTRIBUTES | FEATURE_TEXTURE_PROGRAMS);
}

/* See pattern_or_image_at for why there are several calls. */
DEVICE Vec3 perturbed_normal(const SceneView *scene, const Material *material,
                             const Surface *surface, Hit hit, TextureContext context, Vec3 normal,
                             uint32_t features)
{
    if (features & FEATURE_TEXTURE_PROGRAMS) {
        return apply_maps_with_programs(scene, material, surface, hit, context, normal);
    }
    return features & FEATURE_VERTEX_ATTRIBUTES
               ? apply_full_maps(scene, material, surface, hit, context, normal)
               : apply_plain_maps(scene, material, surface, hit, context.uv, context.position,
                                  context.color, normal);
}
