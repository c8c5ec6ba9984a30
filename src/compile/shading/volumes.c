#include "src/compile/shading/volumes.h"

#include "kernels/medium/distance.h"

Medium medium_of_node(const Node *node)
{
    if (!node) {
        return (Medium){0};
    }
    return (Medium){node_vec3(node, PROP_ABSORPTION), node_vec3(node, PROP_SCATTERING),
                    (float)node_number(node, PROP_ANISOTROPY)};
}

static void add_medium_features(const Medium *medium, uint32_t *features, uint32_t *shade_kinds)
{
    if (!is_vacuum(medium)) {
        *features |= FEATURE_VOLUMES | FEATURE_TRANSMITTANCE;
        *shade_kinds |= 1u << SHADE_MEDIUM;
    }
}

void set_camera_medium(Scene *scene, const Medium *medium)
{
    scene->volumes.items[NO_VOLUME].medium = *medium;
    add_medium_features(medium, &scene->features, &scene->shade_kinds);
}

uint32_t volume_of(Compiler *compiler, const Node *shape, const MaterialTraits *material,
                   const Medium *medium, const InheritedAttributes *attributes)
{
    FlatScene *flat = compiler->flat;
    Volume volume = {.ior = material->interior_ior,
                     .priority = material->priority,
                     .is_hidden = attributes->is_hidden,
                     .is_shadowless = attributes->is_shadowless};
    if (medium) {
        volume.medium = *medium;
    }
    uint32_t index = NO_VOLUME;
    if ((volume.ior == 0.0f && !medium) || compiler->has_failed ||
        map_find(&compiler->volume_by_value, &volume, sizeof volume, &index)) {
        return index;
    }
    if (flat->volumes.count == MAX_VOLUMES) {
        fail_at(compiler, shape, "the scene is past the limit of %d different glasses and media",
                MAX_VOLUMES - 1);
        compiler->has_failed = true;
        return NO_VOLUME;
    }
    index = (uint32_t)flat->volumes.count;
    array_push(&flat->volumes, volume);
    add_medium_features(&volume.medium, &flat->features, &flat->shade_kinds);
    map_put(&compiler->volume_by_value, &volume, sizeof volume, index);
    flat->features |= FEATURE_VOLUMES;
    /* Where two different dielectrics overlap, the surface of one is a null boundary. So is a
     * hidden surface. */
    flat->shade_kinds |= index > 1 || volume.is_hidden ? 1u << SHADE_NULL_BOUNDARY : 0;
    return index;
}
