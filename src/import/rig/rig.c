#include "src/import/rig/rig.h"

#include <math.h>

#include "src/import/mesh/mesh_formats.h"

MeshAttribute *rig_attribute(Mesh *mesh, uint32_t attribute)
{
    MeshAttribute *const single[RIG_FIRST_UVS] = {&mesh->positions, &mesh->normals, &mesh->tangents,
                                                  &mesh->colors, &mesh->alphas};
    return attribute < RIG_FIRST_UVS ? single[attribute] : &mesh->uvs[attribute - RIG_FIRST_UVS];
}

size_t rig_attribute_width(uint32_t attribute)
{
    static const size_t widths[RIG_FIRST_UVS] = {3, 3, 4, 3, 1};
    return attribute < RIG_FIRST_UVS ? widths[attribute] : 2;
}

/* Exporters write NaN for the normals and tangents of degenerate faces, which does no harm. */
bool rig_clean_attribute(Mesh *mesh, uint32_t attribute)
{
    float *values = rig_attribute(mesh, attribute)->values;
    size_t count = rig_attribute(mesh, attribute)->count * rig_attribute_width(attribute);
    bool is_fraction = attribute == RIG_COLORS || attribute == RIG_ALPHAS;
    bool are_finite = true;
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(values[i])) {
            are_finite = false;
            values[i] = 0;
        } else if (is_fraction) {
            values[i] = values[i] < 0 ? 0 : values[i] > 1 ? 1 : values[i];
        }
    }
    return are_finite || attribute != RIG_POSITIONS;
}

size_t rig_bytes(const Rig *rig)
{
    size_t bytes = rig->arena.used + rig->nodes.count * sizeof(RigNode) +
                   rig->materials.count * sizeof(MeshMaterial);
    for (size_t i = 0; i < rig->primitives.count; i++) {
        const RigPrimitive *primitive = &rig->primitives.items[i];
        size_t influences =
            (size_t)primitive->mesh.positions.count * primitive->influences_per_vertex;
        bytes += mesh_bytes(&primitive->mesh) + influences * sizeof(RigInfluence);
        for (size_t j = 0; j < primitive->morphs.count; j++) {
            const RigMorph *morph = &primitive->morphs.items[j];
            bytes += morph->count * (1 + rig_attribute_width(morph->attribute)) * sizeof(float);
        }
    }
    return bytes;
}

static void primitive_free(RigPrimitive *primitive)
{
    mesh_free(&primitive->mesh);
    for (size_t i = 0; i < primitive->morphs.count; i++) {
        release(primitive->morphs.items[i].vertices);
        release(primitive->morphs.items[i].deltas);
    }
    array_free(&primitive->morphs);
    array_free(&primitive->mappings);
    release(primitive->influences);
}

void rig_free(Rig *rig)
{
    if (!rig) {
        return;
    }
    for (size_t i = 0; i < rig->primitives.count; i++) {
        primitive_free(&rig->primitives.items[i]);
    }
    for (size_t i = 0; i < rig->materials.count; i++) {
        mesh_material_free(&rig->materials.items[i]);
    }
    for (size_t i = 0; i < rig->animations.count; i++) {
        array_free(&rig->animations.items[i].channels);
    }
    array_free(&rig->nodes);
    array_free(&rig->parents_first);
    array_free(&rig->shown);
    array_free(&rig->primitives);
    array_free(&rig->materials);
    array_free(&rig->skins);
    array_free(&rig->weights);
    array_free(&rig->lights);
    array_free(&rig->animations);
    array_free(&rig->variants);
    arena_free(&rig->arena);
    release(rig);
}
