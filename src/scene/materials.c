#include "src/scene/materials.h"

static uint32_t add_material(Compiler *compiler, const void *origin, Vec3 color)
{
    uint32_t index = (uint32_t)compiler->scene->materials.count;
    if (!map_find(&compiler->material_by_origin, &origin, sizeof origin, &index)) {
        array_push(&compiler->scene->materials, (Material){.color = min3(color, splat(1.0f))});
        map_put(&compiler->material_by_origin, &origin, sizeof origin, index);
    }
    return index;
}

uint32_t material_of_node(Compiler *compiler, const Node *node)
{
    return add_material(compiler, node, node ? node_vec3(node, PROP_COLOR) : splat(0.5f));
}

uint32_t material_of_file(Compiler *compiler, const MeshMaterial *source)
{
    return add_material(compiler, source,
                        vec3(source->color[0], source->color[1], source->color[2]));
}
