#include "src/import/scene/pbrt/meshes.h"

#include "src/import/mesh/mesh.h"

const double *pbrt_required(const Parameters *parameters, const char *name, size_t width,
                            size_t *count)
{
    const Parameter *parameter = pbrt_find(parameters, name, TYPE_BIT(NUMBERS));
    *count = 0;
    if (!parameter) {
        pbrt_complain(parameters, parameters->span, phrase("this shape has no '%s'", name));
        return NULL;
    }
    if (parameter->count % width != 0) {
        importer_error(parameters->importer, parameter->span,
                       "'%s' has %zu number%s, but takes them %zu at a time", name,
                       parameter->count, plural(parameter->count), width);
        return NULL;
    }
    *count = parameter->count / width;
    return parameter->numbers;
}

static void add_triangle(PbrtMesh *mesh, size_t a, size_t b, size_t c)
{
    uint32_t *corners = array_extend(&mesh->indices, 3);
    corners[0] = (uint32_t)a;
    corners[1] = (uint32_t)b;
    corners[2] = (uint32_t)c;
}

/* The corners are at (0, 0), (1, 0), (0, 1) and (1, 1). */
static void add_patch(PbrtMesh *mesh, const size_t corners[4])
{
    add_triangle(mesh, corners[0], corners[1], corners[3]);
    add_triangle(mesh, corners[0], corners[3], corners[2]);
}

void pbrt_add_lattice(PbrtMesh *mesh, size_t first, size_t columns, size_t rows)
{
    for (size_t row = 0; row + 1 < rows; row++) {
        for (size_t column = 0; column + 1 < columns; column++) {
            size_t corner = first + row * columns + column;
            add_patch(mesh, (size_t[]){corner, corner + 1, corner + columns, corner + columns + 1});
        }
    }
}

/* As in pbrt, a list that is too short is dropped. */
static const double *vertex_values(const Parameters *parameters, const char *name, size_t count)
{
    const Parameter *parameter = pbrt_find(parameters, name, TYPE_BIT(NUMBERS));
    if (parameter && parameter->count < count) {
        importer_warn(parameters->importer, parameter->span,
                      "a mesh's '%s' is left out, since it has too few numbers", name);
        return NULL;
    }
    return parameter ? parameter->numbers : NULL;
}

static size_t read_vertices(const Parameters *parameters, PbrtMesh *mesh)
{
    size_t count = 0;
    const double *positions = pbrt_required(parameters, "P", 3, &count);
    if (!positions) {
        return 0;
    }
    APPEND_NUMBERS(&mesh->positions, positions, 3 * count);
    const double *normals = vertex_values(parameters, "N", 3 * count);
    if (normals) {
        APPEND_NUMBERS(&mesh->normals, normals, 3 * count);
    }
    const double *uvs = vertex_values(parameters, "uv", 2 * count);
    uvs = uvs ? uvs : vertex_values(parameters, "st", 2 * count);
    if (uvs) {
        APPEND_NUMBERS(&mesh->uvs, uvs, 2 * count);
    }
    if (pbrt_find(parameters, "S", ANY_TYPE)) {
        importer_warn(parameters->importer, parameters->span,
                      "a mesh's tangents come from its uvs, not from 'S'");
    }
    pbrt_ignore(parameters, "faceIndices discarddegenerateUVs");
    return count;
}

/* A mesh of one face needs no indices. */
static void read_faces(const Parameters *parameters, PbrtMesh *mesh, size_t sides)
{
    size_t vertex_count = read_vertices(parameters, mesh);
    const Parameter *parameter = pbrt_find(parameters, "indices", TYPE_BIT(NUMBERS));
    static const double one_face[] = {0, 1, 2, 3};
    const double *indices = one_face;
    size_t face_count = vertex_count > 0 ? 1 : 0;
    if (vertex_count > 0 && (parameter || vertex_count != sides)) {
        indices = pbrt_required(parameters, "indices", sides, &face_count);
    }
    for (size_t face = 0; face < face_count; face++) {
        size_t corners[4];
        for (size_t i = 0; i < sides; i++) {
            double index = indices[sides * face + i];
            if (!(index >= 0 && index < (double)vertex_count && index == floor(index))) {
                importer_error(parameters->importer, parameter ? parameter->span : parameters->span,
                               "the index %.15g is not that of one of the %zu vertices", index,
                               vertex_count);
                return;
            }
            corners[i] = (size_t)index;
        }
        if (sides == 3) {
            add_triangle(mesh, corners[0], corners[1], corners[2]);
        } else {
            add_patch(mesh, corners);
        }
    }
}

/* Its length is twice the triangle's area. */
static void face_normal(const PbrtMesh *mesh, const uint32_t corners[3], double normal[3])
{
    const double *positions = mesh->positions.items;
    double edges[2][3];
    for (int i = 0; i < 2; i++) {
        pbrt_subtract(positions + 3 * (size_t)corners[i + 1], positions + 3 * (size_t)corners[0],
                      edges[i]);
    }
    pbrt_cross(edges[0], edges[1], normal);
}

static void read_patches(const Parameters *parameters, PbrtMesh *mesh)
{
    read_faces(parameters, mesh, 4);
    if (mesh->uvs.count == 0 && mesh->indices.count == 6) {
        static const double corner_uvs[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
        size_t count = mesh->positions.count / 3 * 2;
        memset(array_extend(&mesh->uvs, count), 0, count * sizeof(double));
        for (size_t i = 0; i < 6; i++) {
            memcpy(mesh->uvs.items + 2 * (size_t)mesh->indices.items[i], corner_uvs[i],
                   sizeof corner_uvs[i]);
        }
    }
    for (size_t i = 0; i < mesh->indices.count; i += 6) {
        double normals[2][3];
        face_normal(mesh, mesh->indices.items + i, normals[0]);
        face_normal(mesh, mesh->indices.items + i + 3, normals[1]);
        if (pbrt_normalize(normals[0]) && pbrt_normalize(normals[1]) &&
            pbrt_dot(normals[0], normals[1]) < 0.9999) {
            importer_warn(parameters->importer, parameters->span,
                          "a bilinear patch that is not flat becomes two triangles");
            return;
        }
    }
}

static void read_height_field(const Parameters *parameters, PbrtMesh *mesh)
{
    double nu = floor(pbrt_number(parameters, "nu", 0));
    double nv = floor(pbrt_number(parameters, "nv", 0));
    size_t count = 0;
    const double *heights = pbrt_required(parameters, "Pz", 1, &count);
    if (nu < 2 || nv < 2 || nu * nv != (double)count) {
        importer_error(parameters->importer, parameters->span,
                       "a height field needs 'nu' times 'nv' heights, and two or more each way");
        return;
    }
    size_t columns = (size_t)nu;
    for (size_t i = 0; i < count; i++) {
        size_t row = i / columns;
        double point[3] = {(double)(i % columns) / (nu - 1), (double)row / (nv - 1), heights[i]};
        APPEND_NUMBERS(&mesh->positions, point, 3);
        APPEND_NUMBERS(&mesh->uvs, point, 2);
    }
    pbrt_add_lattice(mesh, 0, columns, (size_t)nv);
}

bool pbrt_read_mesh(const Parameters *parameters, const char *type, PbrtMesh *mesh)
{
    if (strcmp(type, "trianglemesh") == 0) {
        read_faces(parameters, mesh, 3);
    } else if (strcmp(type, "loopsubdiv") == 0) {
        read_faces(parameters, mesh, 3);
        pbrt_subdivide(parameters, mesh);
    } else if (strcmp(type, "bilinearmesh") == 0) {
        read_patches(parameters, mesh);
    } else if (strcmp(type, "heightfield") == 0) {
        read_height_field(parameters, mesh);
    } else {
        return false;
    }
    return true;
}

/* Each corner gets a vertex of its own, since a file's attributes have their own indices. */
static void copy_corners(double *to, const MeshAttribute *attribute, const Mesh *file, size_t width)
{
    const uint32_t *indices = attribute->indices ? attribute->indices : file->positions.indices;
    for (size_t corner = 0; indices && corner < 3 * (size_t)file->triangle_count; corner++) {
        for (size_t i = 0; i < width; i++) {
            uint32_t index = indices[corner];
            *to++ = index == MESH_NONE ? 0 : (double)attribute->values[width * index + i];
        }
    }
}

void pbrt_read_ply(const Parameters *parameters, PbrtMesh *mesh)
{
    const Parameter *name = pbrt_find(parameters, "filename", TYPE_BIT(STRING));
    const Contents *contents =
        importer_read_bytes(parameters->importer, name->strings[0], name->span);
    Mesh file;
    Error error = {0};
    if (!contents) {
        return;
    }
    if (!mesh_read(&file, contents->path, &error)) {
        importer_error(parameters->importer, name->span, "%s", error.message);
        return;
    }
    size_t count = 3 * (size_t)file.triangle_count;
    if (count > 0) {
        copy_corners(array_extend(&mesh->positions, 3 * count), &file.positions, &file, 3);
    }
    if (count > 0 && file.normals.values) {
        copy_corners(array_extend(&mesh->normals, 3 * count), &file.normals, &file, 3);
    }
    if (count > 0 && file.uvs[0].values) {
        copy_corners(array_extend(&mesh->uvs, 2 * count), &file.uvs[0], &file, 2);
    }
    for (size_t i = 0; i < count; i += 3) {
        add_triangle(mesh, i, i + 1, i + 2);
    }
    mesh_free(&file);
}

static bool faces_its_normals(const PbrtMesh *mesh, const uint32_t corners[3])
{
    double normal[3];
    face_normal(mesh, corners, normal);
    double agreement = 0;
    for (int i = 0; i < 3; i++) {
        agreement += pbrt_dot(normal, mesh->normals.items + 3 * (size_t)corners[i]);
    }
    return agreement >= 0;
}

bool pbrt_orient_mesh(PbrtMesh *mesh, bool is_reversed)
{
    for (size_t i = 0; is_reversed && i < mesh->normals.count; i++) {
        mesh->normals.items[i] = -mesh->normals.items[i];
    }
    bool has_changed = is_reversed;
    for (size_t i = 0; i < mesh->indices.count; i += 3) {
        uint32_t *corners = mesh->indices.items + i;
        if (mesh->normals.count > 0 ? !faces_its_normals(mesh, corners) : is_reversed) {
            uint32_t second = corners[1];
            corners[1] = corners[2];
            corners[2] = second;
            has_changed = true;
        }
    }
    return has_changed;
}

double pbrt_mesh_area(const PbrtMesh *mesh, const Affine *transform)
{
    Affine cofactors = affine_cofactors(transform);
    double area = 0;
    for (size_t i = 0; i < mesh->indices.count; i += 3) {
        double normal[3];
        face_normal(mesh, mesh->indices.items + i, normal);
        pbrt_transform(&cofactors, normal, 0, normal);
        area += sqrt(pbrt_dot(normal, normal)) / 2;
    }
    return area;
}
