/* Computed normals, on clean and unclean meshes, and within an OBJ's smoothing groups. */
#include "src/import/mesh/smooth.h"

#include "tests/import/boxes.h"

static Vec3 position_at(const Mesh *mesh, size_t corner)
{
    return ((const Vec3 *)mesh->positions.values)[mesh->positions.indices[corner]];
}

static void expect_normal(MeshAttribute normals, size_t corner, Vec3 expected)
{
    cr_assert_lt(normals.indices[corner], normals.count);
    Vec3 normal = normalize(((const Vec3 *)normals.values)[normals.indices[corner]]);
    cr_expect(length(sub(normal, normalize(expected))) < 1e-5f, "corner %zu has %g %g %g", corner,
              (double)normal.x, (double)normal.y, (double)normal.z);
}

/* Each corner's normal is along `direction` of its position, and on its own face's front. */
static void expect_smooth(Text *obj, Vec3 (*direction)(Vec3))
{
    Mesh mesh = read_obj_text(obj);
    MeshAttribute normals = smooth_normals(&mesh);
    for (size_t corner = 0; corner < 3 * (size_t)mesh.triangle_count; corner++) {
        size_t first = corner - corner % 3;
        Vec3 front = cross(sub(position_at(&mesh, first + 1), position_at(&mesh, first)),
                           sub(position_at(&mesh, first + 2), position_at(&mesh, first)));
        expect_normal(normals, corner, facing(direction(position_at(&mesh, corner)), front));
    }
    release(normals.values);
    release(normals.indices);
    mesh_free(&mesh);
}

static Vec3 radial(Vec3 position)
{
    return position;
}

Test(smooth, a_cube_is_round_however_its_sides_are_flipped_or_doubled)
{
    for (int choice = 0; choice < 729; choice += 2) {
        Winding windings[6];
        for (int side = 0, rest = choice; side < 6; side++, rest /= 3) {
            windings[side] = (Winding)(rest % 3);
        }
        Text obj = {0};
        add_box(&obj, broadcast(0.0f), broadcast(1.0f), 0, windings);
        expect_smooth(&obj, radial);
    }
}

static Vec3 along_z(Vec3 position)
{
    (void)position;
    return vec3(0, 0, 1);
}

Test(smooth, flipped_faces_that_share_only_a_vertex_do_not_cancel)
{
    Text obj = {0};
    text_append(&obj, TRIANGLE_VERTICES "v -1 0 0\nv 0 -1 0\nf 1 2 3\nf 1 5 4\n");
    expect_smooth(&obj, along_z);
}

/* Three squares of a folded strip, whose normals are +z, +x and -z. */
#define STRIP "v -1 0 0\nv -1 1 0\nv 0 0 0\nv 0 1 0\nv 0 0 -1\nv 0 1 -1\nv -1 0 -1\nv -1 1 -1\n"

Test(smooth, an_obj_is_smooth_only_within_a_group)
{
    Mesh mesh = read_mesh(scratch_write("a.obj", STRIP "s 1\nf 3 4 2 1\ns 2\nf 5 7 8 6\ns 1\n"
                                                       "f 3 5 6 4\ns off\nf 1 2 8 7\n"));
    expect_normal(mesh.normals, 0, vec3(1, 0, 1));
    expect_normal(mesh.normals, 6, vec3(0, 0, -1));
    expect_normal(mesh.normals, 12, vec3(1, 0, 1));
    expect_normal(mesh.normals, 13, vec3(1, 0, 0));
    cr_expect_eq(mesh.normals.indices[18], MESH_NONE);
    mesh_free(&mesh);
}

Test(smooth, a_group_keeps_the_normals_that_the_file_gives)
{
    Mesh mesh = read_mesh(
        scratch_write("a.obj", STRIP "vn 0 1 1\ns 1\nf 3//1 4//1 2//1\nf 5 7 8 6\nf 3 5 6 4\n"));
    expect_normal(mesh.normals, 0, vec3(0, 1, 1));
    expect_normal(mesh.normals, 3, vec3(1, 0, -1));
    mesh_free(&mesh);
}
