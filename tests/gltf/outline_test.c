/* Inverted hulls, and the shapes that resemble them. */
#include "tests/gltf/writer.h"
#include "tests/render/readings.h"

#define BLACK "'pbrMetallicRoughness':{'baseColorFactor':[0,0,0,1]}"
#define UNLIT "'extensions':{'KHR_materials_unlit':{}}"
#define BODY "{'mesh':0}"
#define HULL(size) "{'mesh':1,'scale':[" #size "," #size "," #size "]}"

/* Two octahedra of radius 1. Mesh 0 is unlit red; mesh 1 is inside out, with the material 'ink'. */
static const char *write_octahedra(const char *ink, const char *nodes)
{
    int positions = floats(3, 1, 0, 0, 0, 1, 0, 0, 0, 1, -1, 0, 0, 0, -1, 0, 0, 0, -1);
    int outward = bytes(1, 0, 1, 2, 1, 3, 2, 3, 4, 2, 4, 0, 2, 1, 0, 5, 3, 1, 5, 4, 3, 5, 0, 4, 5);
    int inward = bytes(1, 1, 0, 2, 3, 1, 2, 4, 3, 2, 0, 4, 2, 0, 1, 5, 1, 3, 5, 3, 4, 5, 4, 0, 5);
    return write_gltf("'materials':[{'pbrMetallicRoughness':{'baseColorFactor':[1,0,0,1]},%s},"
                      "{'name':'ink',%s}],'nodes':[%s],'meshes':["
                      "{'primitives':[{'attributes':{'POSITION':%d},'indices':%d,'material':0}]},"
                      "{'primitives':[{'attributes':{'POSITION':%d},'indices':%d,'material':1}]}]",
                      UNLIT, ink, nodes, positions, outward, positions, inward);
}

Test(gltf_outline, a_hull_is_left_out_with_a_warning)
{
    static const char *const hulls[][2] = {
        {BLACK, BODY "," HULL(1.03)},
        {BLACK, BODY "," HULL(-1.03)},
        {UNLIT, BODY "," HULL(1.03)},
        {BLACK, "{'mesh':0,'translation':[1000,0,0],'children':[1]}," HULL(1.03)},
        {BLACK, "{'mesh':0,'scale':[0.001,0.001,0.001],'children':[1]}," HULL(1.03)},
    };
    for (size_t i = 0; i < COUNT_OF(hulls); i++) {
        Model model = read_with_warning("left out the material 'ink'",
                                        write_octahedra(hulls[i][0], hulls[i][1]));
        cr_expect_eq(model.meshes.items[0].materials.items[0].opacity, 1, "row %zu", i);
        cr_expect_eq(model.meshes.items[1].materials.items[0].opacity, 0, "row %zu", i);
        model_free(&model);
    }
}

Test(gltf_outline, other_inside_out_shapes_stay)
{
    static const char *const shapes[][2] = {
        {BLACK, HULL(1)},                                                 /* alone */
        {BLACK, BODY "," HULL(3)},                                        /* a room */
        {BLACK, BODY "," HULL(1.03) ",{'mesh':0,'scale':[1.5,1.5,1.5]}"}, /* a lining */
        {BLACK ",'doubleSided':true", BODY "," HULL(1.03)},
        {"'pbrMetallicRoughness':{}", BODY "," HULL(1.03)},
    };
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        expect_warning(NULL, write_octahedra(shapes[i][0], shapes[i][1]));
    }
}

Test(gltf_outline, the_model_is_seen_through_its_hull)
{
    write_octahedra(BLACK, BODY "," HULL(1.03));
    const Reading readings[] = {{"at(0.2, 0.2)", {1, 0, 0}}};
    expect_readings("sky; mesh { file = \"a.gltf\" }", readings, 1);
}
