#include "src/scene/surfaces.h"

#include "src/scene/materials.h"

static const MeshMaterial *file_material_of(const Part *part, const PrimitiveRun *run)
{
    if (run->file_material == NONE) {
        return NULL;
    }
    const MeshMaterial *material = &part->source->mesh->materials.items[run->file_material];
    return material->defined ? material : NULL;
}

static uint32_t choose_material(Compiler *compiler, const Part *part, const MeshMaterial *from_file,
                                const Context *outer)
{
    const Node *own = node_node(part->node, PROP_MATERIAL);
    if (own) {
        return material_of_node(compiler, own);
    }
    if (from_file) {
        return material_of_file(compiler, from_file);
    }
    return material_of_node(compiler,
                            part->context.material ? part->context.material : outer->material);
}

static Vec3 choose_emission(const Part *part, const MeshMaterial *from_file)
{
    if (from_file && !node_is_set(part->node, PROP_EMISSION)) {
        return vec3(from_file->emission[0], from_file->emission[1], from_file->emission[2]);
    }
    return node_vec3(part->node, PROP_EMISSION);
}

bool add_surfaces(Compiler *compiler, const BakedGeometry *geometry, const Parts *parts,
                  const Context *outer)
{
    Scene *scene = compiler->scene;
    uint32_t lights = 0;
    for (size_t i = 0; i < geometry->runs.count; i++) {
        const PrimitiveRun *run = &geometry->runs.items[i];
        const Part *part = &parts->items[run->part];
        const MeshMaterial *from_file = file_material_of(part, run);
        Surface surface = {
            .flags = run->is_mirrored ? SURFACE_MIRRORED : 0,
            .material = choose_material(compiler, part, from_file, outer),
            .first_primitive = run->first_primitive,
            .first_normal = run->first_normal,
            .emission = choose_emission(part, from_file),
            .first_light = NONE,
        };
        if (surface.material == NONE) {
            return false;
        }
        if (part->context.is_hidden || outer->is_hidden) {
            surface.flags |= SURFACE_HIDDEN;
            scene->features |= FEATURE_PASSABLE;
        }
        if (greatest(surface.emission) > 0.0f) {
            surface.first_light = lights;
            lights += run->primitive_count;
        }
        array_push(&scene->surfaces, surface);
    }
    return true;
}
