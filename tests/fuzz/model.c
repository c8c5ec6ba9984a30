/* A mesh file is refused by name, or else meets every guarantee of mesh.h and model.h. */
#include "src/import/model.h"

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <zip.h>

#include "src/import/rig/rig.h"
#include "tests/fuzz/fuzz.h"

static void check_finite(const float *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        assert(isfinite(values[i]));
    }
}

static void check_attribute(const Mesh *mesh, const MeshAttribute *attribute, size_t width)
{
    if (!attribute->values) {
        return;
    }
    check_finite(attribute->values, attribute->count * width);
    assert(attribute->indices || attribute->count >= mesh->positions.count);
    for (size_t i = 0; attribute->indices && i < 3 * (size_t)mesh->triangle_count; i++) {
        uint32_t index = attribute->indices[i];
        assert(index < attribute->count || (index == MESH_NONE && attribute != &mesh->positions));
    }
}

static void check_material(const MeshMaterial *material)
{
    const float fractions[] = {material->color[0],    material->color[1],
                               material->color[2],    material->opacity,
                               material->roughness,   material->metallic,
                               material->clearcoat,   material->clearcoat_roughness,
                               material->transmission};
    for (size_t i = 0; i < sizeof fractions / sizeof *fractions; i++) {
        assert(fractions[i] >= 0 && fractions[i] <= 1);
    }
    assert(material->name && material->ior > 0);
    check_finite(material->emission, 3);
    check_finite(material->absorption, 3);
    check_finite(material->specular_color, 3);
    check_finite((float[]){material->ior, material->bump_height, material->normal_scale}, 3);
    check_finite(material->color_map.scale, 2);
    check_finite(material->color_map.offset, 2);
}

static void check_mesh(const Mesh *mesh)
{
    assert(mesh->positions.count > 0 && (mesh->triangle_count == 0 || mesh->positions.indices));
    check_attribute(mesh, &mesh->positions, 3);
    check_attribute(mesh, &mesh->normals, 3);
    check_attribute(mesh, &mesh->tangents, 4);
    check_attribute(mesh, &mesh->colors, 3);
    check_attribute(mesh, &mesh->alphas, 1);
    for (size_t i = 0; i < MESH_UV_SETS; i++) {
        check_attribute(mesh, &mesh->uvs[i], 2);
    }
    for (size_t i = 0; i < 2 * (size_t)mesh->line_count; i++) {
        assert(mesh->line_ends[i] < mesh->positions.count);
    }
    check_finite(&mesh->radius, 1);
    for (size_t i = 0; mesh->triangle_materials && i < mesh->triangle_count; i++) {
        uint32_t index = mesh->triangle_materials[i];
        assert(index < mesh->materials.count || index == MESH_NONE);
    }
    for (size_t i = 0; i < mesh->materials.count; i++) {
        check_material(&mesh->materials.items[i]);
    }
}

static void check_placement(const Model *model, const ModelPlacement *placement)
{
    assert(placement->mesh < model->meshes.count && placement->name);
    for (int i = 0; i < 12; i++) {
        assert(isfinite(placement->transform[i / 4][i % 4]));
    }
}

static void check_model(const Model *model)
{
    for (size_t i = 0; i < model->meshes.count; i++) {
        check_mesh(&model->meshes.items[i]);
    }
    for (size_t i = 0; i < model->placements.count; i++) {
        check_placement(model, &model->placements.items[i]);
    }
    for (size_t i = 0; i < model->lights.count; i++) {
        check_finite(model->lights.items[i].color, 3);
    }
}

/* Each animation a third of the way through, with the variant of the same index. */
static void check_poses(const Model *at_rest)
{
    const Rig *rig = at_rest->rig;
    for (uint32_t i = 0; i < rig->animations.count || i < rig->variants.count; i++) {
        RigPose pose = {MESH_NONE, i < rig->variants.count ? i : MESH_NONE, 0};
        if (i < rig->animations.count) {
            pose.animation = i;
            pose.time = rig->animations.items[i].end / 3;
        }
        Model posed = {0};
        if (rig_pose(rig, pose, &posed)) {
            assert(posed.placements.count == at_rest->placements.count);
            check_model(&posed);
        }
        model_free(&posed);
    }
}

/* The input, or another that it names. */
static bool starts_with_a_file(char *message)
{
    message[strcspn(message, ":")] = '\0';
    return access(message, F_OK) == 0;
}

static void read_and_check(const char *path)
{
    Model model;
    Error error = {0};
    if (!model_read(&model, path, &error)) {
        assert(error.status == STATUS_BAD_SCENE && starts_with_a_file(error.message));
        return;
    }
    check_model(&model);
    if (model.rig) {
        check_poses(&model);
    }
    model_free(&model);
}

void fuzz_model(const Input *input)
{
    read_and_check(input->name);
}

void fuzz_material_library(const Input *input)
{
    (void)input; /* main.c serves it as the library that this file names */
    read_and_check("uses_input.obj");
}

static void add_part(zip_t *archive, const char *name, const void *bytes, size_t size)
{
    zip_int64_t entry = zip_file_add(archive, name, zip_source_buffer(archive, bytes, size, 0), 0);
    assert(entry >= 0);
    zip_set_file_compression(archive, (zip_uint64_t)entry, ZIP_CM_STORE, 0);
}

/* Damage to an archive seldom gets past its checksums, so the input is put in a sound one. */
void fuzz_3mf_part(const Input *input)
{
    const char *root = "<Relationship Target='/root.model' Type='x/3dmodel'/>";
    remove("input.3mf"); /* replacing it would make ext4 flush it */
    zip_t *archive = zip_open("input.3mf", ZIP_CREATE, NULL);
    add_part(archive, "_rels/.rels", root, strlen(root));
    add_part(archive, "dot.png", "texels", strlen("texels"));
    add_part(archive, "root.model", input->bytes, input->size);
    zip_close(archive);
    read_and_check("input.3mf");
}
