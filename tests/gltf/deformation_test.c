/* Skins and morph targets, at rest. */
#include "tests/gltf/writer.h"

#define SKINNED "'POSITION':%d,'JOINTS_0':%d,'WEIGHTS_0':%d"

/* Joint 1 is bound at (1, 0, 0). It now stands at (1, 0, 5), a quarter turn about Z. So it takes
 * (2, 0, 0) to (1, 1, 5), and +X to +Y. The node with the mesh moves nothing. */
Test(gltf_skin, joints_alone_move_positions_normals_and_tangents)
{
    int binds = floats(16, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, /* */
                       1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -1, 0, 0, 1);
    Model model = read_gltf(
        "'nodes':[{'mesh':0,'skin':0,'scale':[0.01,0.01,0.01]},{'children':[2]},"
        "{'translation':[1,0,5],'rotation':[0,0,0.70710678,0.70710678]}],"
        "'skins':[{'joints':[1,2],'inverseBindMatrices':%d}]," MESH("'attributes':{" SKINNED
                                                                    ",'NORMAL':%d,'TANGENT':%d}"),
        binds, floats(3, 2, 0, 0, 2, 0, 0, 2, 0, 0), bytes(4, 1, 0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0),
        fractions(4, 255, 0, 0, 0, 255, 0, 0, 0, 204, 51, 0, 0),
        floats(3, 1, 0, 0, 1, 0, 0, 1, 0, 0), floats(4, 0, 1, 0, -1, 0, 1, 0, 1, 0, 1, 0, 1));
    const Mesh *mesh = model.meshes.items;
    expect_transform(model.placements.items[0].transform, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0);
    cr_expect_eq(model.placements.items[0].part, 1);
    expect_near(mesh->positions.values, 1, 1, 5, 2, 0, 0, 1.8f, 0.2f, 1);
    expect_near(mesh->normals.values, 0, 1, 0, 1, 0, 0);
    expect_near(mesh->tangents.values, -1, 0, 0, -1, 0, 1, 0, 1);
    model_free(&model);
}

/* Stretching the plane x + y = 0 to twice its x makes it x + 2 y = 0. */
Test(gltf_skin, normals_stay_perpendicular_under_a_stretch)
{
    Model model = read_gltf(
        "'nodes':[{'mesh':0,'skin':0},{'scale':[2,1,1]}],"
        "'skins':[{'joints':[1]}]," MESH("'mode':0,'attributes':{" SKINNED ",'NORMAL':%d}"),
        floats(3, 1, -1, 0), bytes(4, 0, 0, 0, 0), floats(4, 1, 0, 0, 0), floats(3, 1, 1, 0));
    const float *normal = model.meshes.items[0].normals.values;
    expect_near(model.meshes.items[0].positions.values, 2, -1, 0);
    cr_expect(normal[0] > 0 && normal[1] == 2 * normal[0] && normal[2] == 0);
    model_free(&model);
}

/* Joint 9 does not exist, but has no weight. */
Test(gltf_skin, weights_of_all_sets_are_normalized_together)
{
    Model model =
        read_gltf("'nodes':[{'mesh':0,'skin':0},{'translation':[4,0,0]},{'translation':[0,4,0]}],"
                  "'skins':[{'joints':[1,2]}]," MESH("'mode':0,'attributes':{" SKINNED
                                                     ",'JOINTS_1':%d,'WEIGHTS_1':%d}"),
                  floats(3, 0, 0, 0, 0, 0, 1), bytes(4, 0, 9, 0, 0, 1, 1, 1, 1),
                  floats(4, 0.5f, 0, 0, 0, 0, 0, 0, 0), bytes(4, 0, 0, 0, 1, 1, 1, 1, 1),
                  floats(4, 0, 0, 0, 1.5f, 0, 0, 0, 0));
    expect_near(model.meshes.items[0].positions.values, 1, 3, 0, 4, 0, 1);
    model_free(&model);
}

Test(gltf_skin, a_mirrored_skeleton_mirrors_the_placement)
{
    Model model = read_gltf("'nodes':[{'mesh':0,'skin':0},{'scale':[1,-1,1]}],"
                            "'skins':[{'joints':[1]}]," MESH("'mode':0,'attributes':{" SKINNED "}"),
                            floats(3, 1, 2, 3), bytes(4, 0, 0, 0, 0), floats(4, 1, 0, 0, 0));
    Affine placement;
    memcpy(placement.m, model.placements.items[0].transform, sizeof placement.m);
    float position[3];
    memcpy(position, model.meshes.items[0].positions.values, sizeof position);
    affine_apply(&placement, position, 1);
    expect_near(position, 1, -2, 3);
    cr_expect_lt(affine_determinant(&placement), 0);
    model_free(&model);
}

Test(gltf_skin, morphs_come_before_the_skin)
{
    Model model = read_gltf("'nodes':[{'mesh':0,'skin':0,'weights':[1]},{'scale':[3,3,3]}],"
                            "'skins':[{'joints':[1]}]," MESH("'mode':0,'attributes':{" SKINNED
                                                             "},'targets':[{'POSITION':%d}]"),
                            floats(3, 1, 0, 0), bytes(4, 0, 0, 0, 0), floats(4, 1, 0, 0, 0),
                            floats(3, 0, 1, 0));
    expect_near(model.meshes.items[0].positions.values, 3, 3, 0);
    model_free(&model);
}

Test(gltf_morph, a_nodes_weights_outrank_its_meshs_and_equal_ones_share_a_mesh)
{
    Model model = read_gltf(
        "'nodes':[{'mesh':0},{'mesh':0,'weights':[-1,2]},{'mesh':0,'weights':[0.5,0.25]}],"
        "'meshes':[{'weights':[0.5,0.25],'primitives':[{'mode':0,'attributes':{'POSITION':%d},"
        "'targets':[{'POSITION':%d},{'POSITION':%d}]}]}]",
        floats(3, 1, 1, 1, 2, 2, 2), floats(3, 2, 0, 0, 0, 0, 0), floats(3, 4, 0, 0, 0, 8, 0));
    cr_assert_eq(model.meshes.count, 2);
    expect_floats(model.meshes.items[0].positions.values, 3, 1, 1, 2, 4, 2);
    expect_floats(model.meshes.items[1].positions.values, 7, 1, 1, 2, 18, 2);
    cr_expect_eq(model.placements.items[2].mesh, 0);
    model_free(&model);
}

Test(gltf_morph, targets_move_every_attribute_but_a_tangents_sign)
{
    int x = floats(3, 1, 0, 0);
    int y = floats(3, 0, 1, 0);
    int uv = floats(2, 0.25f, 0.25f);
    int color = floats(4, 0.5f, 0, 0.8f, 0.25f);
    Model model = read_gltf(
        "'nodes':[{'mesh':0,'weights':[0.5]}]," MESH(
            "'mode':0,'attributes':{'POSITION':%d,'NORMAL':%d,'TANGENT':%d,'TEXCOORD_0':%d,"
            "'COLOR_0':%d},'targets':[{'NORMAL':%d,'TANGENT':%d,'TEXCOORD_0':%d,'COLOR_0':%d}]"),
        x, x, floats(4, 0, 0, 1, -1), uv, color, y, y, uv, color);
    const Mesh *mesh = model.meshes.items;
    expect_floats(mesh->positions.values, 1, 0, 0);
    expect_floats(mesh->normals.values, 1, 0.5f, 0);
    expect_floats(mesh->tangents.values, 0, 0.5f, 1, -1);
    expect_floats(mesh->uvs[0].values, 0.375f, 1 - 0.375f);
    expect_floats(mesh->colors.values, 0.75f, 0, 1);
    expect_floats(mesh->alphas.values, 0.375f);
    model_free(&model);
}
