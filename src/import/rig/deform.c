#include "src/import/rig/deform.h"

#include <string.h>

enum { MIN_PARALLEL_VERTICES = 1 << 14 };

/* A mesh whose attributes are copied as they are first written. */
typedef struct {
    Mesh *mesh;
    Arena *arena;
    bool is_copied[RIG_ATTRIBUTE_COUNT];
} Deformed;

/* NULL if the mesh lacks the attribute. */
static float *writable_values(Deformed *deformed, uint32_t index)
{
    MeshAttribute *attribute = rig_attribute(deformed->mesh, index);
    if (attribute->values && !deformed->is_copied[index]) {
        size_t bytes = attribute->count * rig_attribute_width(index) * sizeof(float);
        attribute->values =
            memcpy(arena_allocate(deformed->arena, bytes), attribute->values, bytes);
        deformed->is_copied[index] = true;
    }
    return attribute->values;
}

static void add_morph(Deformed *deformed, const RigMorph *morph, float weight)
{
    float *values = writable_values(deformed, morph->attribute);
    size_t width = rig_attribute_width(morph->attribute);
    for (size_t i = 0; i < morph->count; i++) {
        for (size_t j = 0; j < width; j++) {
            values[morph->vertices[i] * width + j] += weight * morph->deltas[i * width + j];
        }
    }
}

static Affine blend_joints(const RigInfluence *influences, size_t count, const Affine *joints)
{
    Affine sum = {0};
    for (size_t i = 0; i < count; i++) {
        const Affine *joint = &joints[influences[i].joint];
        for (int row = 0; row < 3 && influences[i].weight > 0; row++) {
            for (int column = 0; column < 4; column++) {
                sum.m[row][column] += (double)influences[i].weight * joint->m[row][column];
            }
        }
    }
    return sum;
}

static void apply_skin(Deformed *deformed, const RigPrimitive *primitive, const Affine *joints)
{
    float *positions = writable_values(deformed, RIG_POSITIONS);
    float *normals = writable_values(deformed, RIG_NORMALS);
    float *tangents = writable_values(deformed, RIG_TANGENTS);
    size_t count = primitive->mesh.positions.count;
    size_t each = primitive->influences_per_vertex;
#pragma omp parallel for if (count > MIN_PARALLEL_VERTICES)
    for (size_t i = 0; i < count; i++) {
        Affine blend = blend_joints(primitive->influences + i * each, each, joints);
        affine_apply(&blend, positions + 3 * i, 1);
        if (normals) {
            Affine cofactors = affine_cofactors(&blend);
            affine_apply(&cofactors, normals + 3 * i, 0);
        }
        if (tangents) {
            affine_apply(&blend, tangents + 4 * i, 0);
        }
    }
}

bool deform(const RigPrimitive *primitive, Deformation deformation, Mesh *mesh, Arena *arena)
{
    Deformed deformed = {.mesh = mesh, .arena = arena};
    for (size_t i = 0; i < primitive->morphs.count; i++) {
        const RigMorph *morph = &primitive->morphs.items[i];
        if (deformation.weights[morph->target] != 0) {
            add_morph(&deformed, morph, narrow_to_float(deformation.weights[morph->target]));
        }
    }
    if (deformation.joints) {
        apply_skin(&deformed, primitive, deformation.joints);
    }
    bool is_finite = true;
    for (uint32_t i = 0; i < RIG_ATTRIBUTE_COUNT; i++) {
        is_finite &= !deformed.is_copied[i] || rig_clean_attribute(mesh, i);
    }
    return is_finite;
}
