#include "src/import/mesh/thin_glass.h"

#include <string.h>

#include "src/import/mesh/mesh_builder.h"
#include "src/import/mesh/mesh_formats.h"
#include "src/import/mesh/topology/sheets.h"

static bool is_solid_glass(const MeshMaterial *material)
{
    return (material->kind == MESH_GLASS || material->transmission > 0) && !material->thin;
}

static IndexArray glass_triangles(const Mesh *mesh)
{
    bool has_glass = false;
    for (size_t i = 0; i < mesh->materials.count; i++) {
        has_glass |= is_solid_glass(&mesh->materials.items[i]);
    }
    IndexArray glass = {0};
    for (uint32_t i = 0; has_glass && mesh->triangle_materials && i < mesh->triangle_count; i++) {
        uint32_t material = mesh->triangle_materials[i];
        if (material != MESH_NONE && is_solid_glass(&mesh->materials.items[material])) {
            array_push(&glass, i);
        }
    }
    return glass;
}

/* Only glass can close glass: a window is a sheet though its house is watertight. */
static bool *find_glass_sheets(const Mesh *mesh, const IndexArray *glass)
{
    Triangles part = triangles_of_mesh(mesh);
    part.triangle_count = (uint32_t)glass->count;
    part.vertices = allocate(glass->count, 3 * sizeof(uint32_t));
    for (size_t i = 0; i < glass->count; i++) {
        memcpy(part.vertices + 3 * i, mesh->positions.indices + 3 * (size_t)glass->items[i],
               3 * sizeof(uint32_t));
    }
    Triangles welded = triangles_weld(&part);
    release(part.vertices);
    bool *is_sheet = find_sheets(&welded);
    triangles_free(&welded);
    return is_sheet;
}

static void assign_thin_materials(Mesh *mesh, const IndexArray *glass, const bool *is_sheet)
{
    struct {
        bool bounds_solid;
        bool has_thin;
        uint32_t thin;
    } *uses = allocate(mesh->materials.count, sizeof *uses);
    for (size_t i = 0; i < glass->count; i++) {
        uses[mesh->triangle_materials[glass->items[i]]].bounds_solid |= !is_sheet[i];
    }
    for (size_t i = 0; i < glass->count; i++) {
        uint32_t *material = &mesh->triangle_materials[glass->items[i]];
        if (!is_sheet[i]) {
            continue;
        }
        if (!uses[*material].has_thin) {
            uint32_t thin = uses[*material].bounds_solid
                                ? mesh_copy_material(mesh, mesh->materials.items[*material])
                                : *material;
            mesh->materials.items[thin].thin = true;
            uses[*material].has_thin = true;
            uses[*material].thin = thin;
        }
        *material = uses[*material].thin;
    }
    release(uses);
}

void make_glass_sheets_thin(Mesh *mesh)
{
    IndexArray glass = glass_triangles(mesh);
    if (glass.count > 0) {
        bool *is_sheet = find_glass_sheets(mesh, &glass);
        assign_thin_materials(mesh, &glass, is_sheet);
        release(is_sheet);
    }
    array_free(&glass);
}
