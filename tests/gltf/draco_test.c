/* KHR_draco_mesh_compression. */
#include "tests/gltf/writer.h"

/* From Draco 1.5's encoder, with 8 bits a number. The rectangle runs from the origin to (3, 1, 0).
 * Attribute 1 is (x / 3, y), and attribute 2 the bytes (85 x, 51, 255). The cloud is its corners.
 */
static const uint8_t edgebreaker[] = {
    68, 82,  65, 67, 79,  2,  2,   1, 1,   0,   0,   0,  4,  2, 2,  2, 0,   0,   1, 31, 255, 1,
    17, 255, 1,  17, 255, 1,  17,  3, 255, 0,   0,   0,  0,  0, 1,  0, 0,   1,   0, 9,  3,   0,
    0,  2,   1,  3,  9,   2,  0,   1, 2,   1,   2,   2,  3,  0, 2,  1, 1,   1,   1, 0,  9,   3,
    1,  32,  1,  16, 19,  1,  16,  3, 0,   20,  144, 8,  80, 5, 16, 0, 0,   0,   0, 0,  255, 0,
    0,  0,   0,  0,  0,   0,  0,   0, 0,   0,   0,   0,  0,  0, 0,  0, 64,  64,  8, 1,  1,   1,
    0,  3,   3,  1,  48,  1,  16,  3, 0,   40,  130, 44, 0,  0, 0,  0, 0,   255, 0, 0,  0,   0,
    0,  0,   0,  0,  0,   0,  0,   0, 0,   128, 63,  8,  1,  1, 1,  0, 8,   3,   1, 32, 1,   16,
    15, 1,   16, 3,  0,   12, 144, 0, 115, 32,  2,   0,  0,  0, 0,  0, 255, 0,   0, 0};
static const uint8_t sequential[] = {
    68,  82, 65,  67, 79, 2,  2,  1,  0,  0, 0,   2,   4,   1,  0,   1,  2,   0,   2,   3,   1,  3,
    0,   9,  3,   0,  0,  3,  9,  2,  0,  1, 2,   2,   3,   0,  2,   2,  2,   1,   0,   1,   1,  0,
    9,   3,  1,   32, 1,  16, 19, 1,  16, 3, 0,   100, 144, 8,  128, 42, 128, 0,   0,   0,   0,  0,
    255, 0,  0,   0,  0,  1,  1,  0,  3,  3, 1,   48,  1,   16, 3,   0,  52,  130, 164, 0,   0,  0,
    0,   0,  255, 0,  0,  0,  0,  1,  1,  0, 8,   3,   1,   32, 1,   16, 15,  1,   16,  3,   0,  76,
    144, 0,  115, 32, 16, 0,  0,  0,  0,  0, 255, 0,   0,   0,  0,   0,  0,   0,   0,   0,   0,  0,
    0,   0,  0,   0,  0,  0,  64, 64, 8,  0, 0,   0,   0,   0,  0,   0,  0,   0,   0,   128, 63, 8};
static const uint8_t cloud[] = {
    68, 82,  65, 67, 79, 2, 3,  0, 0,  0,  0, 4,  0, 0, 0,   1,   1, 0,   9,  3,   0,  0, 2, 0,
    1,  1,   0,  9,  3,  1, 32, 1, 16, 19, 1, 16, 3, 0, 100, 144, 8, 128, 42, 128, 0,  0, 0, 0,
    0,  255, 0,  0,  0,  0, 0,  0, 0,  0,  0, 0,  0, 0, 0,   0,   0, 0,   0,  64,  64, 8};

/* Exporters often declare counts and index types that the data does not have, as these do. */
static const char *write_draco(const uint8_t *data, size_t size, int mode, const char *attributes)
{
    add_accessor("{'componentType':5126,'type':'VEC3','count':6}");
    add_accessor("{'componentType':5126,'type':'VEC2','count':6}");
    add_accessor("{'componentType':5121,'normalized':true,'type':'VEC3','count':6}");
    add_accessor("{'componentType':5125,'type':'SCALAR','count':6}");
    return write_gltf("'extensionsRequired':['KHR_draco_mesh_compression']," ONE_NODE MESH(
                          "'mode':%d,'indices':3,'attributes':{%s},'extensions':{"
                          "'KHR_draco_mesh_compression':{'bufferView':%d,'attributes':{%s}}}"),
                      mode, attributes, add_view(data, size, 0), attributes);
}

#define ATTRIBUTES "'POSITION':0,'TEXCOORD_0':1,'COLOR_0':2"

static void expect_rectangle(const char *path)
{
    Model model = read_with_warning(NULL, path);
    const Mesh *mesh = model.meshes.items;
    cr_assert(mesh->triangle_count == 2 && mesh->positions.count == 4);
    for (size_t i = 0; i < 4; i++) {
        const float *position = mesh->positions.values + 3 * i;
        expect_near(mesh->uvs[0].values + 2 * i, position[0] / 3, 1 - position[1]);
        expect_near(mesh->colors.values + 3 * i, position[0] / 3, 0.2f, 1);
    }
    for (size_t i = 0; i < 6; i += 3) {
        const float *a = mesh->positions.values + 3 * (size_t)mesh->positions.indices[i];
        const float *b = mesh->positions.values + 3 * (size_t)mesh->positions.indices[i + 1];
        const float *c = mesh->positions.values + 3 * (size_t)mesh->positions.indices[i + 2];
        float area = ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2;
        expect_near(&area, 1.5f);
    }
    model_free(&model);
}

Test(gltf_draco, both_encodings_give_the_rectangle_whatever_the_accessors_say)
{
    expect_rectangle(write_draco(edgebreaker, sizeof edgebreaker, 4, ATTRIBUTES));
    expect_rectangle(write_draco(sequential, sizeof sequential, 4, ATTRIBUTES));
    expect_rectangle(write_draco(edgebreaker, sizeof edgebreaker, 5, ATTRIBUTES));
}

Test(gltf_draco, a_point_cloud)
{
    Model model = read_model(write_draco(cloud, sizeof cloud, 0, "'POSITION':0"));
    cr_assert(model.meshes.items[0].triangle_count == 0);
    expect_near(model.meshes.items[0].positions.values, 0, 0, 0, 3, 0, 0, 3, 1, 0, 0, 1, 0);
    model_free(&model);
}

Test(gltf_draco, damage_is_refused_at_its_primitive)
{
    const char *damaged = "meshes[0].primitives[0]: the Draco data is cut off or damaged";
    for (size_t size = 1; size < sizeof edgebreaker; size += 13) {
        expect_model_refusal(write_draco(edgebreaker, size, 4, ATTRIBUTES), STATUS_BAD_SCENE,
                             damaged);
    }
    expect_model_refusal(write_draco(cloud, sizeof cloud, 0, ATTRIBUTES), STATUS_BAD_SCENE,
                         "lacks an attribute");
    enum { HIGH_BYTE_OF_POINT_COUNT = 14 };
    uint8_t huge[sizeof cloud];
    memcpy(huge, cloud, sizeof huge);
    huge[HIGH_BYTE_OF_POINT_COUNT] = 0x20;
    expect_model_refusal(write_draco(huge, sizeof huge, 0, "'POSITION':0"), STATUS_BAD_SCENE,
                         damaged);
}
