/* Where a texture program is run: at a hit, or in a direction of the sky. */
#pragma once

#include "kernels/geometry/interaction.h"
#include "kernels/texture/interpreter.h"

/* The transposed inverse of the map's linear part, up to a positive factor. */
DEVICE Matrix inverse_transpose_direction(Matrix m)
{
    Vec3 sizes = max3(max3(abs3(xyz(m.x)), abs3(xyz(m.y))), abs3(xyz(m.z)));
    float to_unit = quick_inverse(max_component(sizes));
    Vec3 x = scale(xyz(m.x), to_unit);
    Vec3 y = scale(xyz(m.y), to_unit);
    Vec3 z = scale(xyz(m.z), to_unit);
    float sign = copysignf(1.0f, dot(x, cross(y, z)));
    Matrix cofactors = {vec4(scale(cross(y, z), sign), 0.0f), vec4(scale(cross(z, x), sign), 0.0f),
                        vec4(scale(cross(x, y), sign), 0.0f)};
    return cofactors;
}

/* The vertex normal in the geometry's space, toward the front, and of any length. */
DEVICE Vec3 front_normal(const Geometry *geometry, const Surface *surface, PrimitiveVectors p,
                         Hit hit, Vec3 geometric, uint32_t features)
{
    if ((surface->flags & SURFACE_MIRRORED) && is_flat(p, features)) {
        geometric = negate(geometric);
    }
    Vec3 smooth = interpolate_normals(geometry, surface, hit);
    return dot(smooth, smooth) > 1e-6f ? facing(smooth, geometric) : geometric;
}

/* Adds what only programs read to the point's context. Each program finds that anew, since a
 * context that held it would take registers from a whole kernel. */
DEVICE_CALL void locate_texture_point(const SceneView *scene, const TextureProgram *program,
                                      TexturePoint *point)
{
    if (!(program->lookups & (1u << OP_OBJECT_POSITION | 1u << OP_WORLD_POSITION |
                              1u << OP_WORLD_NORMAL | 1u << OP_TRIPLANAR_IMAGE))) {
        return;
    }
    uint32_t features = scene->features;
    Hit hit = {0.0f, point->context.barycentrics, point->context.primitive,
               point->context.instance};
    const Geometry *geometry = geometry_of(scene, hit.instance, features);
    PrimitiveVectors p = primitive_of(scene, hit.instance, hit.primitive, features);
    const Surface *surface = surface_of(scene, hit.instance, p.tag, features);
    const Matrix *to_shape = scene->shape_spaces + surface->shape_space;
    HitPoint local = primitive_hit_point(p, hit.uv, features);
    point->context.position = map_point(read_matrix(to_shape), local.position);
    point->world_position =
        map_point(instance_to_world(scene, hit.instance, features), local.position);
    if (has_lookup(program, OP_WORLD_NORMAL) || has_lookup(program, OP_TRIPLANAR_IMAGE)) {
        Vec3 normal = front_normal(geometry, surface, p, hit, local.normal, features);
        point->world_normal = normalize_any(
            map_transposed(instance_to_object(scene, hit.instance, features), normal));
        point->triplanar.normal =
            normalize_any(map_vector(inverse_transpose_direction(read_matrix(to_shape)), normal));
    }
}

DEVICE TexturePoint unlocated_point(TextureContext context)
{
    Vec3 zero = broadcast(0.0f);
    TexturePoint point = {context, zero, zero, {zero, zero, zero}};
    return point;
}

DEVICE_CALL Vec3 program_at(const SceneView *scene, uint32_t index, TextureContext context)
{
    TexturePoint point = unlocated_point(context);
    locate_texture_point(scene, &scene->textures[index].program, &point);
    return run_program_at(scene, index, &point);
}

/* The sky is a unit sphere, so a direction is both its point and its normal. */
DEVICE_CALL Vec3 sky_program_at(const SceneView *scene, uint32_t index, Vec2 uv, Vec3 own_direction,
                                Vec3 world_direction)
{
    TexturePoint point = unlocated_point(plain_texture_context(uv, own_direction, broadcast(1.0f)));
    point.world_position = world_direction;
    point.world_normal = world_direction;
    point.triplanar.normal = own_direction;
    return run_program_at(scene, index, &point);
}
