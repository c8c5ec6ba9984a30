/* The scene as kernels see it: flat arrays on the device, linked by index. */
#pragma once

#include "kernels/features.h"
#include "kernels/geometry/label.h"
#include "kernels/geometry/primitive.h"
#include "kernels/geometry/surface.h"
#include "kernels/grid/grid.h"
#include "kernels/grid/loose_boxes.h"
#include "kernels/grid/plane_tree.h"
#include "kernels/light/records.h"
#include "kernels/material/material.h"
#include "kernels/medium/volume.h"
#include "kernels/motion/records.h"

/* Primitives in one object space. Each has buffers of its own, so that it can
 * outlive a frame. */
typedef struct {
    const Primitive *primitives;
    const uint32_t *normals; /* packed; 0 at a corner that has none */
    const Vec2 *uvs;
    const Vec3 *colors;
} Geometry;

enum { MAX_GLASS_BOXES = 16 };

/* What manifold sampling knows of the scene; see kernels/integrators/manifold/stages.h. */
typedef struct {
    const Box *boxes; /* they hold every surface of smooth solid glass */
    uint32_t box_count;
    uint32_t has_sharp_bounded; /* lights */
    float sharp_emission;       /* an emitter is sharp where its radiance is above this */
    float sharp_distant_weight; /* the sum of the distant lights' sharp weights */
} SmoothGlass;

typedef struct {
    Grid only_grid;        /* without FEATURE_INSTANCES; a copy saves the common case a load */
    Geometry world;        /* likewise, a copy of instance 0's */
    const uint32_t *loose; /* the world's primitives that every ray tests, such as planes */
    uint32_t loose_count;
    LooseBoxes loose_boxes;
    PlaneTree plane_tree;
    uint32_t first_world_surface;
    uint32_t features;
    uint32_t trace_features;      /* of what is still; several grids count as FEATURE_INSTANCES */
    uint32_t first_outer_grid;    /* or NONE */
    uint32_t first_instance_grid; /* the first outer grid that is not the world's; or NONE */
    uint32_t world_grid_count;
    uint32_t opened_primitive_bits;
    uint32_t instances_block_shadows; /* none but the world has a surface that lets them through */
    uint32_t world_grid_blocks_shadows; /* of the world's surfaces, only loose ones do */
    uint32_t world_grid_is_flat;        /* of the world's primitives, only loose ones are curved */
    uint32_t instances_go_first;        /* see src/render/level_order.h */
    uint32_t ranked_surfaces;           /* see ranked_surface_bit */
    const Grid *grids; /* each geometry's first grid, in their order, and then all the others */
    const Geometry *geometries;
    const Instance *instances;
    const Surface *surfaces;
    const Matrix *shape_spaces; /* see Surface.shape_space */
    const Material *materials;
    const MaterialExtensions *material_extensions;
    const Texture *textures;
    const Instruction *instructions; /* of all the texture programs */
    const float *ramp_values;
    uint32_t has_solid_textures;
    const Volume *volumes;
    const float *albedo_tables;
    uint32_t shade_kinds; /* a bit for each ShadeKind that can occur */
    Lights lights;
    SmoothGlass glass; /* only with FEATURE_MANIFOLDS */
    SceneLabels labels;
    SceneMotion motion;
    SceneFlow flow;
} SceneView;

/* Whether a hit's instance comes with a time other than 0. */
DEVICE bool is_posed(const SceneView *scene, uint32_t instance, uint32_t features)
{
    return (features & FEATURE_MOTION) && (instance & scene->motion.time_mask) != 0;
}

DEVICE const Instance *instance_of(const SceneView *scene, uint32_t instance, uint32_t features)
{
    return scene->instances +
           (features & FEATURE_MOTION ? instance & ~scene->motion.time_mask : instance);
}

/* Of an instance that moves. */
DEVICE Movement movement_of(const SceneView *scene, uint32_t instance)
{
    uint32_t index = read_word(&instance_of(scene, instance, FEATURE_MOTION)->movement);
    return read_aligned(scene->motion.movements + index);
}

/* If the instance deforms, that of its nearest key. primitive_of gives its shape between keys. */
DEVICE const Geometry *geometry_of(const SceneView *scene, uint32_t instance, uint32_t features)
{
    if (!(features & FEATURE_INSTANCES)) {
        return &scene->world;
    }
    uint32_t index = read_word(&instance_of(scene, instance, features)->geometry);
    if (is_posed(scene, instance, features)) {
        index += nearest_key(instance & scene->motion.time_mask,
                             movement_of(scene, instance).shape_segments);
    }
    return scene->geometries + index;
}

DEVICE uint32_t first_surface_of(const SceneView *scene, uint32_t instance, uint32_t features)
{
    return features & FEATURE_INSTANCES
               ? read_word(&instance_of(scene, instance, features)->first_surface)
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
