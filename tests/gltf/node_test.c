/* Scenes, nodes, instances, cameras and lights. */
#include "tests/gltf/writer.h"

Test(gltf_node, nodes_multiply_out_and_share_a_mesh)
{
    Model model = read_gltf("'nodes':[{'translation':[1,2,3],'scale':[2,2,2],'children':[2,1]},"
                            "{'name':'caf\\u00e9 \\ud83d\\ude00','mesh':0,'scale':[-1,1,1]},"
                            "{'mesh':0,'translation':[1,0,0]}]," PLAIN_MESH,
                            triangle());
    cr_assert_eq(model.meshes.count, 1);
    cr_assert_eq(model.placements.count, 2);
    expect_transform(model.placements.items[0].transform, 2, 0, 0, 3, 0, 2, 0, 2, 0, 0, 2, 3);
    expect_transform(model.placements.items[1].transform, -2, 0, 0, 1, 0, 2, 0, 2, 0, 0, 2, 3);
    cr_expect(model.placements.items[0].part == 3 && model.placements.items[1].part == 2);
    cr_expect_str_eq(model.placements.items[0].name, "");
    cr_expect_str_eq(model.placements.items[1].name, "caf\xC3\xA9 \xF0\x9F\x98\x80");
    expect_indices(model.meshes.items[0].positions.indices, 0, 1, 2);
    cr_expect_eq(model.meshes.items[0].materials.count, 0);
    cr_assert_eq(model.companions.count, 1);
    cr_expect_str_eq(model.companions.items[0], scratch_path("a b.bin"));
    model_free(&model);
}

Test(gltf_node, a_matrix_is_by_columns_and_parts_scale_then_turn_then_move)
{
    Model model = read_gltf(
        "'nodes':[{'mesh':0,'matrix':[1,2,3,0,4,5,6,0,7,8,10,0,11,12,13,1]},"
        "{'mesh':0,'scale':[2,3,4],'rotation':[0,0,0.70710678,0.70710678],'translation':[5,6,7]},"
        "{'mesh':0,'matrix':[1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1],'translation':[9,0,0]}]," PLAIN_MESH,
        triangle());
    expect_transform(model.placements.items[0].transform, 1, 4, 7, 11, 2, 5, 8, 12, 3, 6, 10, 13);
    expect_transform(model.placements.items[1].transform, 0, -3, 0, 5, 2, 0, 0, 6, 0, 0, 4, 7);
    expect_transform(model.placements.items[2].transform, 1, 0, 0, 9, 0, 1, 0, 0, 0, 0, 1, 0);
    model_free(&model);
}

Test(gltf_node, only_the_default_scene_or_else_the_first_is_shown)
{
    static const char *const cases[][2] = {{"'scene':1,", "b"}, {"", "a"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Model model = read_gltf("%s'scenes':[{'nodes':[0]},{'nodes':[1]}],"
                                "'nodes':[{'name':'a','mesh':0},{'name':'b','mesh':0}]," PLAIN_MESH,
                                cases[i][0], triangle());
        cr_assert_eq(model.placements.count, 1);
        cr_expect_str_eq(model.placements.items[0].name, cases[i][1]);
        model_free(&model);
    }
}

Test(gltf_node, a_hidden_node_hides_its_subtree_but_for_cameras)
{
    Model model = read_gltf(
        "'nodes':[{'extensions':{'KHR_node_visibility':{'visible':false}},'children':[1]},"
        "{'mesh':0,'camera':0},{'name':'seen','mesh':0}],"
        "'cameras':[{'type':'perspective','perspective':{'yfov':1}}]," PLAIN_MESH,
        triangle());
    cr_assert_eq(model.placements.count, 1);
    cr_expect_str_eq(model.placements.items[0].name, "seen");
    cr_expect_eq(model.cameras.count, 1);
    model_free(&model);
}

/* The second rotation is half a turn about Z, in normalized bytes. */
Test(gltf_node, instances_lie_within_their_node_and_leave_its_children_alone)
{
    int translations = floats(3, 1, 0, 0, 0, 1, 0);
    int rotations = add_array(GLTF_BYTE, true, 4, BYTES_OF(int8_t, 0, 0, 0, 127, 0, 0, 127, 0));
    int scales = floats(3, 1, 1, 1, 1, 2, 3);
    Model model = read_gltf("'nodes':[{'mesh':0,'scale':[2,2,2],'children':[1],'extensions':{"
                            "'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':%d,"
                            "'ROTATION':%d,'SCALE':%d}}}},{'mesh':0}]," PLAIN_MESH,
                            translations, rotations, scales, triangle());
    cr_assert_eq(model.meshes.count, 1);
    cr_assert_eq(model.placements.count, 3);
    expect_transform(model.placements.items[0].transform, 2, 0, 0, 2, 0, 2, 0, 0, 0, 0, 2, 0);
    expect_transform(model.placements.items[1].transform, -2, 0, 0, 0, 0, -4, 0, 2, 0, 0, 6, 0);
    expect_transform(model.placements.items[2].transform, 2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0);
    cr_expect(model.placements.items[1].part == 1 && model.placements.items[2].part == 2);
    model_free(&model);
}

Test(gltf_node, cameras_keep_their_names_and_vertical_extent_and_ignore_scale)
{
    Model model = read_gltf(
        "'nodes':[{'scale':[2,2,2],'children':[1,2,3]},"
        "{'name':'left','camera':1,'translation':[1,0,0],'rotation':[0,0.70710678,0,0.70710678]},"
        "{'camera':1},{'camera':0}],"
        "'cameras':[{'type':'orthographic','orthographic':{'xmag':4,'ymag':1.5}},{'name':'wide',"
        "'type':'perspective','perspective':{'yfov':1.04719755,'aspectRatio':2,'znear':0.25}}]");
    cr_assert_eq(model.cameras.count, 3);
    ModelCamera *cameras = model.cameras.items;
    cr_expect_str_eq(cameras[0].name, "wide");
    cr_expect_str_eq(cameras[0].node_name, "left");
    cr_expect(!cameras[0].is_orthographic && fabs(cameras[0].fov - 60) < 1e-5);
    cr_expect_eq(cameras[0].near, 0.25);
    expect_transform(cameras[0].to_world, 0, 0, 1, 2, 0, 1, 0, 0, -1, 0, 0, 0);
    cr_expect_str_eq(cameras[1].name, "wide");
    cr_expect(cameras[2].is_orthographic && cameras[2].height == 3);
    model_free(&model);
}

/* A quarter turn about X takes -Z to +Y. */
Test(gltf_node, lights_shine_down_their_nodes_z_in_units_of_683)
{
    Model model = read_gltf(
        "'extensions':{'KHR_lights_punctual':{'lights':["
        "{'type':'point','intensity':1366,'color':[1,0.5,0],'range':3},"
        "{'type':'spot','spot':{'innerConeAngle':0.25}},{'type':'directional','intensity':683}]}},"
        "'nodes':[{'scale':[5,5,5],'children':[1,2,3]},"
        "{'translation':[1,2,3],'extensions':{'KHR_lights_punctual':{'light':0}}},"
        "{'extensions':{'KHR_lights_punctual':{'light':1}}},"
        "{'rotation':[1,0,0,1],'extensions':{'KHR_lights_punctual':{'light':2}}}]");
    cr_assert_eq(model.lights.count, 3);
    const ModelLight *point = &model.lights.items[0];
    cr_expect(point->kind == MODEL_POINT_LIGHT && point->has_range);
    expect_floats(point->color, 2, 1, 0);
    cr_expect(point->position[0] == 5 && point->position[1] == 10 && point->position[2] == 15);
    const ModelLight *spot = &model.lights.items[1];
    cr_expect(spot->kind == MODEL_SPOT_LIGHT && !spot->has_range && spot->direction[2] < 0);
    cr_expect(spot->inner_angle == 0.25 && spot->outer_angle == M_PI / 4);
    expect_floats(spot->color, 1.0f / 683);
    const ModelLight *sun = &model.lights.items[2];
    cr_expect(sun->kind == MODEL_SUN && sun->direction[1] > 0 && fabs(sun->direction[2]) < 1e-9);
    expect_floats(sun->color, 1, 1, 1);
    model_free(&model);
}
