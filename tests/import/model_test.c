/* model_read on formats that hold one mesh, and without assimp. */
#include "tests/import/models.h"

Test(model, one_mesh_is_placed_once_as_it_is)
{
    const char *library = scratch_write("a.mtl", "newmtl red\nKd 1 0 0\n");
    Model model =
        read_model(scratch_write("a.obj", "mtllib a.mtl\n" TRIANGLE_VERTICES "f 1 2 3\n"));
    cr_assert_eq(model.meshes.count, 1);
    cr_assert_eq(model.placements.count, 1);
    cr_assert_eq(model.companions.count, 1);
    cr_expect_eq(model.meshes.items[0].triangle_count, 1);
    expect_transform(model.placements.items[0].transform, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0);
    cr_expect_str_eq(model.companions.items[0], library);
    model_free(&model);
}

Test(model, an_unknown_format_lists_the_known_ones)
{
    expect_model_refusal(scratch_write("a.blend", "BLENDER"), STATUS_BAD_SCENE,
                         ".gltf, .glb, .fbx, .dae, .3mf or .serialized");
}

Test(model, a_git_lfs_pointer_is_named_in_any_format)
{
    const char *const names[] = {"a.obj", "a.ply", "a.stl", "a.glb", "a.3mf"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        expect_model_refusal(
            scratch_write(names[i], "version https://git-lfs.github.com/spec/v1\n"),
            STATUS_BAD_SCENE, "git lfs pull");
    }
}

#ifndef ASSIMP_MAJOR
Test(model, a_build_without_assimp_names_the_package)
{
    expect_model_refusal(scratch_write("a.fbx", "{}"), STATUS_MACHINE, "libassimp-dev");
}
#endif
