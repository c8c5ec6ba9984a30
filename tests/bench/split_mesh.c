/* Writes the same shape with ten times the triangles, as a binary STL.
 *
 *     split-mesh MESH >FILE.stl
 *
 * Cutting each side in three makes nine triangles, and the one at the first corner is halved. */
#include <stdio.h>

#include "kernels/math/vector.h"
#include "src/import/mesh/mesh.h"

enum { STL_TITLE_BYTES = 80, PIECES = 10 };

/* Each corner is a number of sixths along the first side, and along the second. */
static const Vec2 pieces[PIECES][3] = {
    {{0, 0}, {2, 0}, {1, 1}}, {{0, 0}, {1, 1}, {0, 2}}, {{2, 0}, {2, 2}, {0, 2}},
    {{2, 0}, {4, 0}, {2, 2}}, {{4, 0}, {4, 2}, {2, 2}}, {{4, 0}, {6, 0}, {4, 2}},
    {{0, 2}, {2, 2}, {0, 4}}, {{2, 2}, {2, 4}, {0, 4}}, {{2, 2}, {4, 2}, {2, 4}},
    {{0, 4}, {2, 4}, {0, 6}},
};

static Vec3 corner_of(const Mesh *mesh, size_t corner)
{
    const float *p = mesh->positions.values + 3 * (size_t)mesh->positions.indices[corner];
    return vec3(p[0], p[1], p[2]);
}

static void write_pieces(Vec3 a, Vec3 b, Vec3 c)
{
    for (int piece = 0; piece < PIECES; piece++) {
        Vec3 normal_and_corners[4] = {0};
        for (int i = 0; i < 3; i++) {
            Vec2 sixths = pieces[piece][i];
            Vec3 along_first = add_scaled(a, sub(b, a), sixths.x / 6);
            normal_and_corners[1 + i] = add_scaled(along_first, sub(c, a), sixths.y / 6);
        }
        uint16_t attributes = 0;
        fwrite(normal_and_corners, sizeof normal_and_corners, 1, stdout);
        fwrite(&attributes, sizeof attributes, 1, stdout);
    }
}

int main(int argc, char **argv)
{
    Mesh mesh = {0};
    Error error = {0};
    if (argc != 2 || !mesh_read(&mesh, argv[1], &error)) {
        fprintf(stderr, "%s\n", argc != 2 ? "usage: split-mesh MESH >FILE.stl" : error.message);
        return 1;
    }
    char title[STL_TITLE_BYTES] = {0};
    uint32_t count = PIECES * mesh.triangle_count;
    fwrite(title, sizeof title, 1, stdout);
    fwrite(&count, sizeof count, 1, stdout);
    for (size_t first = 0; first < 3 * (size_t)mesh.triangle_count; first += 3) {
        write_pieces(corner_of(&mesh, first), corner_of(&mesh, first + 1),
                     corner_of(&mesh, first + 2));
    }
    mesh_free(&mesh);
    return fflush(stdout) != 0 || ferror(stdout);
}
