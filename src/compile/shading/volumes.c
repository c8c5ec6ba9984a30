#include "src/compile/shading/volumes.h"

#include "kernels/medium/distance.h"

static Medium medium_of_node(const Node *node)
{
    if (!node) {
        return (Medium){0};
    }
    return (Medium){node_vec3(node, PROP_ABSORPTION), node_vec3(node, PROP_SCATTERING),
                    (float)node_number(node, PROP_ANISOTROPY)};
}

static void add_volume(Scene *scene, Volume volume)
{
    array_push(&scene->volumes, volume);
    if (!is_clear(&volume.medium)) {
        scene->features |= FEATURE_VOLUMES | FEATURE_SEE_THROUGH;
        scene->shade_kinds |= 1u << SHADE_MEDIUM;
    }
}

void add_outer_volume(Compiler *compiler)
{
    const Node *camera = description_camera(compiler->description);
    add_volume(compiler->scene,
               (Volume){.medium = medium_of_node(camera ? node_node(camera, PROP_MEDIUM) : NULL)});
}

uint32_t volume_of(Compiler *compiler, const Node *shape, const MaterialTraits *material,
                   const Node *medium, bool is_hidden)
{
    Scene *scene = compiler->scene;
    Volume volume = {material->solid_ior, material->priority, is_hidden, medium_of_node(medium)};
    uint32_t index = NO_VOLUME;
    if ((volume.ior == 0.0f && !medium) || compiler->has_failed ||
        map_find(&compiler->volume_by_value, &volume, sizeof volume, &index)) {
        return index;
    }
    if (scene->volumes.count == MAX_VOLUMES) {
        fail_at(compiler, shape, "the scene is past the limit of %d different glasses and media",
                MAX_VOLUMES - 1);
        compiler->has_failed = true;
        return NO_VOLUME;
    }
    index = (uint32_t)scene->volumes.count;
    add_volume(scene, volume);
    map_put(&compiler->volume_by_value, &volume, sizeof volume, index);
    scene->features |= FEATURE_VOLUMES;
    /* Where two different solids overlap, one's surface is only crossed; so is a hidden one. */
    scene->shade_kinds |= index > 1 || is_hidden ? 1u << SHADE_NULL_BOUNDARY : 0;
    return index;
}
