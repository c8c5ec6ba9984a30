/* Accessors, attributes and topologies. */
#include "tests/gltf/writer.h"

Test(gltf_primitive, attributes_keep_their_sets_and_uvs_start_at_the_bottom)
{
    Model model = read_gltf(
        ONE_NODE MESH("'attributes':{'POSITION':%d,'NORMAL':%d,'TANGENT':%d,'COLOR_0':%d,"
                      "'TEXCOORD_0':%d,'TEXCOORD_1':%d}"),
        triangle(), floats(3, 0, 0, 1, 0, 1, 0, NAN, 0, 0),
        floats(4, 1, 0, 0, 1, 1, 0, 0, -1, 0, 1, 0, 1),
        fractions(4, 255, 51, 0, 102, 0, 0, 0, 0, 0, 0, 0, 255), floats(2, 0, 0, 1, 0, 0, 0.25f),
        add_array(GLTF_UNSIGNED_SHORT, true, 2, BYTES_OF(uint16_t, 0, 0, 65535, 0, 0, 13107)));
    const Mesh *mesh = model.meshes.items;
    expect_floats(mesh->normals.values, 0, 0, 1, 0, 1, 0, 0, 0, 0);
    expect_floats(mesh->tangents.values, 1, 0, 0, 1, 1, 0, 0, -1, 0, 1, 0, 1);
    expect_floats(mesh->colors.values, 1, 0.2f, 0);
    expect_floats(mesh->alphas.values, 0.4f, 0, 1);
    expect_floats(mesh->uvs[0].values, 0, 1, 1, 1, 0, 0.75f);
    expect_floats(mesh->uvs[1].values, 0, 1, 1, 1, 0, 0.8f);
    model_free(&model);
}

Test(gltf_primitive, tangents_without_normals_are_ignored)
{
    Model model = read_gltf(ONE_NODE MESH("'attributes':{'POSITION':%d,'TANGENT':%d}"), triangle(),
                            floats(4, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1));
    cr_expect_null(model.meshes.items[0].tangents.values);
    model_free(&model);
}

/* The most negative integer is -1, like the one after it. */
Test(gltf_primitive, quantized_attributes_may_be_interleaved)
{
    static const struct {
        int16_t position[4];
        int8_t normal[4];
        int16_t uv[2];
    } vertices[] = {{{-300, 2, 3}, {127, 0, -128}, {32767, -32768}},
                    {{4, 5, 6}, {0, -127, 0}, {0, 32767}},
                    {{7, 8, 32767}, {0, 0, 127}, {0, 0}}};
    add_view(vertices, sizeof vertices, sizeof *vertices);
    add_accessor("{'bufferView':0,'componentType':5122,'type':'VEC3','count':3}");
    add_accessor("{'bufferView':0,'byteOffset':8,'componentType':5120,'normalized':true,"
                 "'type':'VEC3','count':3}");
    add_accessor("{'bufferView':0,'byteOffset':12,'componentType':5122,'normalized':true,"
                 "'type':'VEC2','count':3}");
    Model model = read_gltf("'extensionsRequired':['KHR_mesh_quantization']," ONE_NODE MESH(
        "'attributes':{'POSITION':0,'NORMAL':1,'TEXCOORD_0':2}"));
    const Mesh *mesh = model.meshes.items;
    expect_floats(mesh->positions.values, -300, 2, 3, 4, 5, 6, 7, 8, 32767);
    expect_floats(mesh->normals.values, 1, 0, -1, 0, -1, 0, 0, 0, 1);
    expect_floats(mesh->uvs[0].values, 1, 2, 0, 0, 0, 1);
    model_free(&model);
}

Test(gltf_primitive, sparse_values_replace_stored_ones_or_zeros)
{
    static const char *const bases[] = {"'bufferView':0,", ""};
    for (size_t i = 0; i < COUNT_OF(bases); i++) {
        add_view(BYTES_OF(float, 1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4), 0);
        add_view(BYTES_OF(uint16_t, 0, 2), 0);
        add_view(BYTES_OF(float, 5, 5, 5, 7, 8, 9), 0);
        add_accessor("{%s'componentType':5126,'type':'VEC3','count':4,'sparse':{'count':2,"
                     "'indices':{'bufferView':1,'componentType':5123},'values':{'bufferView':2}}}",
                     bases[i]);
        Model model =
            read_gltf(ONE_NODE MESH("'attributes':{'POSITION':0},'indices':%d"), bytes(1, 1, 2, 3));
        float base = i == 0 ? 2 : 0;
        expect_floats(model.meshes.items[0].positions.values, base, base, base, 7, 8, 9, 2 * base);
        model_free(&model);
    }
}

static int five_vertices(void)
{
    return floats(3, 0, 0, 0, 1, 0, 0, 2, 0, 0, 3, 0, 0, 3, 4, 0);
}

Test(gltf_primitive, only_the_vertices_that_the_indices_use_are_kept)
{
    Model model =
        read_gltf(ONE_NODE MESH("'attributes':{'POSITION':%d},'indices':%d"), five_vertices(),
                  add_array(GLTF_UNSIGNED_INT, false, 1, BYTES_OF(uint32_t, 4, 1, 3)));
    const Mesh *mesh = model.meshes.items;
    cr_assert_eq(mesh->positions.count, 3);
    expect_floats(mesh->positions.values, 1, 0, 0, 3, 0, 0, 3, 4, 0);
    expect_indices(mesh->positions.indices, 2, 0, 1);
    model_free(&model);
}

Test(gltf_primitive, each_mode_has_the_corners_of_the_specification)
{
    static const struct {
        uint32_t lines, triangles;
        uint32_t corners[10];
    } modes[] = {
        {0, 0, {0}},
        {2, 0, {0, 1, 2, 3}},
        {5, 0, {0, 1, 1, 2, 2, 3, 3, 4, 4, 0}},
        {4, 0, {0, 1, 1, 2, 2, 3, 3, 4}},
        {0, 1, {0, 1, 2}},
        {0, 3, {0, 1, 2, 1, 3, 2, 2, 3, 4}},
        {0, 3, {1, 2, 0, 2, 3, 0, 3, 4, 0}},
    };
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        Model model =
            read_gltf(ONE_NODE MESH("'attributes':{'POSITION':%d},'mode':%zu"), five_vertices(), i);
        const Mesh *mesh = model.meshes.items;
        cr_assert(mesh->line_count == modes[i].lines && mesh->triangle_count == modes[i].triangles);
        if (i > 0) {
            check_indices(mesh->line_count > 0 ? mesh->line_ends : mesh->positions.indices,
                          modes[i].corners, 2 * modes[i].lines + 3 * modes[i].triangles, __LINE__);
        }
        model_free(&model);
    }
}

/* The model's diagonal is 50, and the node enlarges the radius ten times. */
Test(gltf_primitive, points_and_lines_are_sized_by_the_whole_model)
{
    Model model = read_gltf("'nodes':[{'mesh':0,'scale':[10,10,10]}],'meshes':[{'primitives':["
                            "{'attributes':{'POSITION':%d},'mode':0},"
                            "{'attributes':{'POSITION':0},'mode':3}]}]",
                            five_vertices());
    expect_floats(&model.meshes.items[0].radius, 0.004f * 50 / 10);
    expect_floats(&model.meshes.items[1].radius, 0.001f * 50 / 10);
    model_free(&model);
}

Test(gltf_primitive, primitives_with_nothing_to_draw_are_skipped)
{
    triangle();
    add_accessor("{'bufferView':%d,'byteOffset':12,'componentType':5126,'type':'VEC3','count':0}",
                 add_view_json("{'buffer':0,'byteLength':0}"));
    Model model = read_gltf(ONE_NODE "'meshes':[{'primitives':[{'attributes':{'NORMAL':0}},"
                                     "{'attributes':{'POSITION':1}},"
                                     "{'attributes':{'POSITION':0.0},'mode':4e0}]}]");
    cr_assert_eq(model.placements.count, 1);
    cr_expect_eq(model.meshes.items[0].triangle_count, 1);
    model_free(&model);
}
