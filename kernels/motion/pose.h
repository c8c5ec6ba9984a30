/* Where an instance and its primitives are, at the time that its id holds. The records themselves
 * are those of time 0. */
#pragma once

#include "kernels/scene.h"

DEVICE Vec4 lerp4(Vec4 a, Vec4 b, float t)
{
    return vec4(lerp3(xyz(a), xyz(b), t), lerpf(a.w, b.w, t));
}

DEVICE Matrix movement_to_world(const SceneMotion *motion, Movement movement, uint32_t time)
{
    KeyTime between = time_among_keys(time, movement.segments);
    const Matrix *keys = motion->keys + movement.first_key + between.key;
    Matrix a = read_matrix(keys);
    Matrix b = read_matrix(keys + 1);
    Matrix blend = {lerp4(a.x, b.x, between.fraction), lerp4(a.y, b.y, between.fraction),
                    lerp4(a.z, b.z, between.fraction)};
    return blend;
}

/* As an Instance's `to_object`. If there is none it is not finite, and no ray hits the instance. */
DEVICE Matrix invert_to_object(Matrix to_world)
{
    Vec3 x = vec3(to_world.x.x, to_world.y.x, to_world.z.x);
    Vec3 y = vec3(to_world.x.y, to_world.y.y, to_world.z.y);
    Vec3 z = vec3(to_world.x.z, to_world.y.z, to_world.z.z);
    float per_volume = 1.0f / dot(x, cross(y, z));
    Matrix to_object = {vec4(scale(cross(y, z), per_volume), to_world.x.w),
                        vec4(scale(cross(z, x), per_volume), to_world.y.w),
                        vec4(scale(cross(x, y), per_volume), to_world.z.w)};
    return to_object;
}

/* These are calls, so that the many places that shade a hit stay small. */
DEVICE_CALL Matrix posed_to_world(const SceneView *scene, uint32_t id)
{
    return movement_to_world(&scene->motion, movement_of(scene, id), id & scene->motion.time_mask);
}

DEVICE_CALL Matrix posed_to_object(const SceneView *scene, uint32_t id)
{
    uint32_t time = id & scene->motion.time_mask;
    return invert_to_object(movement_to_world(&scene->motion, movement_of(scene, id), time));
}

DEVICE_CALL PrimitiveVectors posed_primitive(const SceneView *scene, uint32_t id, uint32_t index)
{
    uint32_t segments = movement_of(scene, id).shape_segments;
    KeyTime between = time_among_keys(id & scene->motion.time_mask, segments);
    const Geometry *keys =
        scene->geometries + instance_of(scene, id, FEATURE_MOTION)->geometry + between.key;
    PrimitiveVectors from = primitive_read(keys[0].primitives + index);
    return segments == 0 ? from
                         : blend_primitives(from, primitive_read(keys[1].primitives + index),
                                            between.fraction);
}

DEVICE Matrix instance_to_world(const SceneView *scene, uint32_t id, uint32_t features)
{
    return is_posed(scene, id, features) ? posed_to_world(scene, id)
                                         : read_matrix(&scene->instances[id].to_world);
}

DEVICE Matrix instance_to_object(const SceneView *scene, uint32_t id, uint32_t features)
{
    return is_posed(scene, id, features) ? posed_to_object(scene, id)
                                         : read_matrix(&scene->instances[id].to_object);
}

/* In its geometry's space. */
DEVICE PrimitiveVectors primitive_of(const SceneView *scene, uint32_t id, uint32_t index,
                                     uint32_t features)
{
    return is_posed(scene, id, features)
               ? posed_primitive(scene, id, index)
               : primitive_read(geometry_of(scene, id, features & ~FEATURE_MOTION)->primitives +
                                index);
}

/* The id of the instance with this index, at a time. */
DEVICE uint32_t instance_at(const SceneView *scene, uint32_t index, uint32_t time,
                            uint32_t features)
{
    bool moves =
        (features & FEATURE_MOTION) && read_word(&scene->instances[index].movement) != NONE;
    return moves ? index | time : index;
}
