/* The scene as kernels see it: flat arrays on the device, linked by index. */
#pragma once

#include "kernels/features.h"
#include "kernels/geometry/primitive.h"
#include "kernels/geometry/surface.h"
#include "kernels/grid/grid.h"
#include "kernels/light/records.h"
#include "kernels/material/material.h"
#include "kernels/medium/volume.h"

/* Primitives in one object space, with their grid. Each has buffers of its own, so that it can
 * outlive a frame. */
typedef struct {
    Grid grid;
    const Primitive *primitives;
    const uint32_t *normals; /* packed; 0 at a corner that has none */
    const Vec2 *uvs;
    const Vec3 *colors;
} Geometry;

typedef struct {
    Geometry world;        /* a copy of instance 0's, which saves the common case a load */
    const uint32_t *loose; /* the world's primitives that every ray tests: planes and outliers */
    uint32_t loose_count;
    uint32_t first_world_surface;
    uint32_t features;
    const Geometry *obbs; /* around the instances, with their grid; NULL if there are none */
    const Geometry *geometries;
    const Instance *instances;
    const Surface *surfaces;
    const Matrix *shape_spaces; /* see Surface.shape_space */
    const Material *materials;
    const Texture *textures;
    uint32_t has_solid_textures;
    const Volume *volumes;
    const float *albedo_tables;
    uint32_t shade_kinds; /* a bit for each ShadeKind that can occur */
    Lights lights;
} SceneView;

DEVICE const Geometry *geometry_of(const SceneView *scene, uint32_t instance, uint32_t features)
{
    if (!(features & FEATURE_INSTANCES)) {
        return &scene->world;
    }
    return scene->geometries + read_word(&scene->instances[instance].geometry);
}

DEVICE uint32_t first_surface_of(const SceneView *scene, uint32_t instance, uint32_t features)
{
    return features & FEATURE_INSTANCES ? read_word(&scene->instances[instance].first_surface)
                                        : scene->first_world_surface;
}

DEVICE bool is_instanced(uint32_t instance, uint32_t features)
{
    return (features & FEATURE_INSTANCES) && instance != WORLD_INSTANCE;
}

DEVICE const Surface *surface_of(const SceneView *scene, uint32_t instance, uint32_t tag,
                                 uint32_t features)
{
    return scene->surfaces + first_surface_of(scene, instance, features) + tag_surface(tag);
}
