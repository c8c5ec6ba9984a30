/* From assimp's vertices, faces and material to a Mesh. */
#include "src/import/assimp/import.h"
#include "src/import/mesh/mesh_builder.h"
#include "src/import/mesh/mesh_formats.h"
#include "src/import/mesh/thin_glass.h"

/* Copies the first `width` numbers of each of assimp's vectors. */
static void add_values(MeshBuilder *builder, Attribute attribute, const void *vectors,
                       size_t vector_size, size_t count)
{
    size_t width = attribute_width(attribute);
    if (!vectors) {
        return;
    }
    float *values = array_extend(&builder->values[attribute], width * count);
    for (size_t i = 0; i < count; i++) {
        memcpy(values + width * i, (const char *)vectors + i * vector_size, width * sizeof(float));
    }
}

/* Each gives NULL, or else what is wrong. */
static const char *add_vertices(MeshBuilder *builder, const struct aiMesh *source)
{
    size_t count = source->mNumVertices;
    if (count > MESH_MAX_VALUES) {
        return "the vertices pass the limit of a billion";
    }
    add_values(builder, POSITION, source->mVertices, sizeof(struct aiVector3D), count);
    add_values(builder, NORMAL, source->mNormals, sizeof(struct aiVector3D), count);
    add_values(builder, UV, source->mTextureCoords[0], sizeof(struct aiVector3D), count);
    add_values(builder, COLOR, source->mColors[0], sizeof(struct aiColor4D), count);
    for (size_t i = 0; i < builder->values[POSITION].count; i += 3) {
        if (!is_finite_point(&builder->values[POSITION].items[i])) {
            return "a vertex is NaN, infinite or too large";
        }
    }
    return NULL;
}

static const char *add_face(MeshBuilder *builder, const struct aiFace *face)
{
    for (unsigned i = 0; i < face->mNumIndices; i++) {
        if (face->mIndices[i] >= mesh_builder_value_count(builder, POSITION)) {
            return "a vertex index is out of range";
        }
        array_push(&builder->face[POSITION], face->mIndices[i]);
    }
    return mesh_builder_end_face(builder, MESH_NONE);
}

static bool read_geometry(const Import *import, const struct aiMesh *source, Mesh *mesh)
{
    MeshBuilder builder = {0};
    const char *problem = add_vertices(&builder, source);
    for (unsigned i = 0; i < source->mNumFaces && !problem; i++) {
        problem = add_face(&builder, &source->mFaces[i]);
    }
    bool is_cloud = source->mPrimitiveTypes == aiPrimitiveType_POINT;
    if (!problem && (is_cloud || builder.indices[POSITION].count > 0)) {
        mesh_builder_finish(&builder, mesh);
    }
    mesh_builder_free(&builder);
    return !problem || fail(import->error, STATUS_BAD_SCENE, "%s: in the mesh '%s', %s",
                            import->path, source->mName.data, problem);
}

/* Only the later sets that a map uses are kept. One that the mesh lacks stands for the first. */
static void use_uv_set(const struct aiMesh *source, MeshMap *map, Mesh *mesh)
{
    if (map->uv_set >= MESH_UV_SETS || !source->mTextureCoords[map->uv_set]) {
        map->uv_set = 0;
    }
    const struct aiVector3D *given = source->mTextureCoords[map->uv_set];
    MeshAttribute *uvs = &mesh->uvs[map->uv_set];
    if (!given || uvs->values) {
        return;
    }
    uvs->count = source->mNumVertices;
    uvs->values = allocate(uvs->count, 2 * sizeof(float));
    for (size_t i = 0; i < uvs->count; i++) {
        uvs->values[2 * i] = isfinite(given[i].x) ? given[i].x : 0;
        uvs->values[2 * i + 1] = isfinite(given[i].y) ? given[i].y : 0;
    }
}

/* Exporters write a white layer for a mesh that was never painted. */
static bool is_painted(const Mesh *mesh)
{
    for (size_t i = 0; i < 3 * (size_t)mesh->colors.count; i++) {
        if (mesh->colors.values[i] < 1) {
            return true;
        }
    }
    return false;
}

static void read_material(Import *import, const struct aiMesh *source, Mesh *mesh)
{
    const struct aiMaterial *given = import->scene->mMaterials[source->mMaterialIndex];
    struct aiString name = {0};
    assimp_string(given, &name, AI_MATKEY_NAME);
    if (strcmp(name.data, AI_DEFAULT_MATERIAL_NAME) == 0) {
        return;
    }
    mesh_add_material(mesh, format_text("%s", name.data));
    if (mesh->triangle_count > 0) {
        mesh->triangle_materials = allocate(mesh->triangle_count, sizeof(uint32_t));
    }
    MeshMaterial *material = mesh->materials.items;
    material->defined = true;
    import->read_material(import, given, material);
    mesh_material_clamp(material);
    for (int i = 0; i < MESH_MAP_COUNT; i++) {
        use_uv_set(source, mesh_material_map(material, i), mesh);
    }
    if (!material->tinted_by_vertices && !material->color_map.path && is_painted(mesh)) {
        import_warn_of_first(import, "ignored vertex colours under a material, such as", name.data);
    }
    make_glass_sheets_thin(mesh);
}

bool import_mesh(Import *import, const struct aiNode *node, const Affine *to_model,
                 const struct aiMesh *source, Mesh *mesh)
{
    if (source->mPrimitiveTypes & aiPrimitiveType_LINE) {
        import_warn_of_first(import, "ignored lines, such as those of the mesh",
                             source->mName.data);
    }
    if (source->mNumBones > 0 && source->mVertices) {
        import_skin(import, node, to_model, source);
    }
    if (!read_geometry(import, source, mesh)) {
        return false;
    }
    if (mesh->positions.count > 0) {
        read_material(import, source, mesh);
    }
    return true;
}
