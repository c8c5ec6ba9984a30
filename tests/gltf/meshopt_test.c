/* EXT_meshopt_compression and KHR_meshopt_compression. */
#include <dlfcn.h>
#include <meshoptimizer.h>

#include "src/import/gltf/meshopt_khr.h"
#include "tests/gltf/writer.h"

static void *find_encoder(const char *name)
{
    void *function = dlsym(dlopen(MESHOPT_LIBRARY, RTLD_NOW), name);
    cr_assert_not_null(function, "%s", name);
    return function;
}

#define ENCODER(name) ((__typeof__(name) *)find_encoder(#name))

/* The view's own range stands for a fallback, which must not be read. */
static int add_stream(const uint8_t *stream, size_t size, const char *members)
{
    return add_view_json("{'buffer':0,'byteLength':99999,'extensions':{'EXT_meshopt_compression':{"
                         "'buffer':0,'byteOffset':%zu,'byteLength':%zu,%s}}}",
                         add_bytes(stream, size), size, members);
}

/* An accessor of three elements. */
static int add_attributes(const char *filter, const char *type, const void *elements, size_t size)
{
    uint8_t stream[512];
    size_t used = ENCODER(meshopt_encodeVertexBuffer)(stream, sizeof stream, elements, 3, size / 3);
    char members[128];
    snprintf(members, sizeof members,
             "'mode':'ATTRIBUTES','count':3,'byteStride':%zu,'filter':'%s'", size / 3, filter);
    return add_accessor("{'bufferView':%d,'count':3,%s}", add_stream(stream, used, members), type);
}

#define FLOATS "'componentType':5126,'type':'VEC3'"

Test(gltf_meshopt, vertices_and_both_kinds_of_indices)
{
    const unsigned indices[] = {0, 2, 1};
    for (int is_list = 0; is_list <= 1; is_list++) {
        uint8_t stream[128];
        size_t size = is_list ? ENCODER(meshopt_encodeIndexBuffer)(stream, 128, indices, 3)
                              : ENCODER(meshopt_encodeIndexSequence)(stream, 128, indices, 3);
        add_stream(stream, size,
                   is_list ? "'mode':'TRIANGLES','count':3,'byteStride':2"
                           : "'mode':'INDICES','count':3,'byteStride':2");
        add_accessor("{'bufferView':0,'componentType':5123,'type':'SCALAR','count':3}");
        Model model =
            read_gltf(ONE_NODE MESH("'attributes':{'POSITION':%d},'indices':0"),
                      add_attributes("NONE", FLOATS, BYTES_OF(float, 1, 2, 3, 4, 5, 6, 7, 8, -9)));
        expect_floats(model.meshes.items[0].positions.values, 1, 2, 3, 4, 5, 6, 7, 8, -9);
        expect_indices(model.meshes.items[0].positions.indices, 0, 2, 1);
        model_free(&model);
    }
}

/* An exponential number is its low 24 bits times 2 to its high byte. An octahedral vector is x, y
 * and what stands for 1. A colour is Y, Co, Cg and alpha, whose top bit marks the precision. */
Test(gltf_meshopt, filters)
{
    int positions = add_attributes("EXPONENTIAL", FLOATS,
                                   BYTES_OF(uint32_t, 0xFF000003, 0x02000005, 0x00FFFFFE, [8] = 0));
    int normals =
        add_attributes("OCTAHEDRAL", "'componentType':5120,'normalized':true,'type':'VEC4'",
                       BYTES_OF(int8_t, 0, 0, 127, 0, -127, 0, 127, 0, 127, 127, 127, 0));
    int colors = add_attributes("COLOR", "'componentType':5121,'normalized':true,'type':'VEC4'",
                                BYTES_OF(uint8_t, 102, 51, 0, 255, 6, 0xFF, 3, 8, 0, 0, 0, 255));
    Model model = read_gltf(ONE_NODE MESH("'attributes':{'POSITION':%d,'NORMAL':%d,'COLOR_0':%d}"),
                            positions, normals, colors);
    const Mesh *mesh = model.meshes.items;
    expect_floats(mesh->positions.values, 1.5f, 20, -2);
    expect_floats(mesh->normals.values, 0, 0, 1, -1, 0, 0, 0, 0, -1);
    expect_floats(mesh->colors.values, 0.6f, 0.4f, 0.2f, 2.0f / 15, 9.0f / 15, 4.0f / 15);
    expect_floats(mesh->alphas.values, 1, 0);
    model_free(&model);
}

/* Three elements of three channels. Deltas are zigzagged: 0, -1, 1, -2 and so on. */
static const uint8_t version_1[] = {
    0xA1, 0x4B, 0xAF, 0xAB,         /* the version, and how each channel's planes are stored */
    0,    2,    3,                  /* channel 0, in bytes: a literal plane, then one of zeros */
    1,    0x02, 0,    20,           /* one bit each, and a whole byte for the second */
    1,    0x6C, 0,    0,    0,   8, /* two bits each, and a whole byte for the third */
    0,    2,    1,    0,    0,   2, /* channel 1, in 16 bits: 0, +1 and -257 */
    0,    0x10, 0x01,               /* channel 2, by XOR after a rotation by 4 */
    0,    0,    0,    0,    0,   0, 0, 0, 0,          /* padding */
    10,   20,   30,   40,   255, 0, 7, 0, 6, 0, 0, 0, /* the element before the first */
    0,    1,    0x42,                                 /* the channels' modes */
};

Test(gltf_meshopt, version_1_has_three_kinds_of_deltas)
{
    const uint8_t expected[3][12] = {{10, 20, 30, 39, 255, 0, 7, 0, 6, 0, 0, 0},
                                     {11, 20, 40, 40, 0, 1, 7, 0, 7, 0, 0, 0},
                                     {9, 20, 40, 44, 255, 255, 7, 0, 7, 0, 0, 0x10}};
    uint8_t elements[3][12];
    cr_assert(decode_attributes_v1(elements[0], 3, 12, version_1, sizeof version_1));
    cr_expect_arr_eq(elements, expected, sizeof expected);
}

static const char *write_version_1(size_t size, const char *members)
{
    add_accessor("{'bufferView':%d,'componentType':5121,'type':'VEC3','count':3}",
                 add_stream(version_1, size, members));
    return write_gltf(ONE_NODE PLAIN_MESH, 0);
}

Test(gltf_meshopt, damage_is_refused_at_its_view)
{
    Model model = read_model(write_version_1(sizeof version_1, "'count':3,'byteStride':12"));
    expect_floats(model.meshes.items[0].positions.values, 10, 20, 30);
    model_free(&model);
    for (size_t size = 1; size < sizeof version_1; size += 7) {
        expect_model_refusal(write_version_1(size, "'count':3,'byteStride':12"), STATUS_BAD_SCENE,
                             "bufferViews[0].extensions.EXT_meshopt_compression: the compressed");
    }
    static const char *const faults[][2] = {
        {"'count':3,'byteStride':6", "do not go together"},
        {"'count':4,'byteStride':2,'mode':'TRIANGLES'", "do not go together"},
        {"'count':3,'byteStride':12,'filter':'QUATERNION'", "do not go together"},
        {"'count':3,'byteStride':2,'mode':'TRIANGLES'", "cut off or damaged"},
        {"'count':1e12,'byteStride':12", "more than 50 bytes can hold"},
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        expect_model_refusal(write_version_1(sizeof version_1, faults[i][0]), STATUS_BAD_SCENE,
                             faults[i][1]);
    }
}
