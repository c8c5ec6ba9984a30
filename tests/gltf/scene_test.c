/* The properties by which a scene chooses among what a glTF file holds, as they are rendered. */
#include "tests/gltf/writer.h"
#include "tests/render/readings.h"

#define UNLIT "'extensions':{'KHR_materials_unlit':{}}"
#define MOVE "{'sampler':0,'target':{'node':0,'path':'translation'}}"

/* An unlit red triangle, which the variant "green" paints. In a second, "right" moves it by 4 along
 * x, and "up" by 4 along y. */
static void write_mover(void)
{
    write_gltf(
        "'extensions':{'KHR_materials_variants':{'variants':[{'name':'green'}]}},"
        "'materials':[{'pbrMetallicRoughness':{'baseColorFactor':[1,0,0,1]},%s},"
        "{'pbrMetallicRoughness':{'baseColorFactor':[0,1,0,1]},%s}],'animations':["
        "{'name':'right','channels':[%s],'samplers':[{'input':%d,'output':%d}]},"
        "{'name':'up','channels':[%s],'samplers':[{'input':%d,'output':%d}]}]," ONE_NODE MESH(
            "'attributes':{'POSITION':%d},'material':0,'extensions':{"
            "'KHR_materials_variants':{'mappings':[{'material':1,'variants':[0]}]}}"),
        UNLIT, UNLIT, MOVE, floats(1, 0, 1), floats(3, 0, 0, 0, 4, 0, 0), MOVE, floats(1, 0, 1),
        floats(3, 0, 0, 0, 0, 4, 0), triangle());
}

Test(gltf_scene, time_animation_variant_and_fit, .init = write_mover)
{
    const Reading readings[] = {
        {"at(0.2, 0.2); mesh { a() }", {1, 0, 0}},
        {"at(0.2, 0.2); mesh { a(); variant = \"green\" }", {0, 1, 0}},
        {"at(0.2, 0.2); mesh { a(); time = 0.5 }", GREY(1)},
        {"at(2.2, 0.2); mesh { a(); time = 0.5 }", {1, 0, 0}},
        {"at(4.2, 0.2); mesh { a(); time = 9; variant = \"green\" }", {0, 1, 0}},
        {"at(0.2, 2.2); mesh { a(); time = 0.5; animation = \"up\" }", {1, 0, 0}},
        {"at(0.2, 2.2); mesh { a(); time = 0.5; animation = 1 }", {1, 0, 0}},
        {"at(0.2, 0.2); mesh { a(); animation = 1 }", {1, 0, 0}},
        {"at(2.2, 0.2); mesh { a() } mesh { a(); time = 0.5; variant = \"green\" }", {0, 1, 0}},
        /* At rest it is fitted to x from -1 to 1, so the animation moves it by 8. */
        {"at(7.1, 0.1); mesh { a(); time = 1; fit = 2 }", {1, 0, 0}},
        {"at(7.1, -0.9); mesh { a(); time = 1; fit = 2; anchor = \"center\" }", {1, 0, 0}},
    };
    expect_readings("sky; fn a() { file = \"a.gltf\" }", readings, 1);
}

Test(gltf_scene, a_wrong_choice_lists_the_right_ones, .init = write_mover)
{
    static const char *const faults[][2] = {
        {"mesh { file = \"a.gltf\"; animation = 2 }", "it has 0 \"right\", 1 \"up\""},
        {"mesh { file = \"a.gltf\"; animation = \"down\" }", "has no such animation"},
        {"mesh { file = \"a.gltf\"; variant = \"blue\" }", "no such variant; it has \"green\""},
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        scratch_write("a.scn", faults[i][0]);
        expect_failure(run_render("a.scn --check"), 1, faults[i][1]);
    }
}

/* A white floor under an intensity of 4 at a height h has a radiance of 4 / (pi h^2). */
Test(gltf_scene, lights_come_when_asked_for_and_keep_their_strength)
{
    write_gltf(
        "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'point','intensity':2732}]}},"
        "'nodes':[{'translation':[0,1,0],'extensions':{'KHR_lights_punctual':{'light':0}}},"
        "{'mesh':0,'translation':[0,-9,0]}]," PLAIN_MESH,
        triangle());
    const Reading readings[] = {
        {"mesh { a(); lights = true }", GREY(4 / M_PI)},
        {"mesh { a(); lights = true; scale = 4 }", GREY(4 / M_PI / 16)},
        {"mesh { a() } point_light { position = [0, 2, 0]; intensity = 4 }", GREY(1 / M_PI)},
    };
    expect_readings("direct; look([0, 1, 1]); plane { material = white }\n"
                    "fn a() { file = \"a.gltf\" }",
                    readings, 4);
}

/* The first mesh is 100,000 times its size from the origin, and the second is a unit triangle. */
Test(gltf_scene, a_tiny_part_of_a_large_model_is_not_far_from_the_origin)
{
    static const char *const nodes[] = {"{'mesh':0}", "{'mesh':0},{'mesh':1}"};
    for (size_t i = 0; i < COUNT_OF(nodes); i++) {
        write_gltf("'nodes':[%s],'meshes':[{'primitives':[{'attributes':{'POSITION':%d}}]},"
                   "{'primitives':[{'attributes':{'POSITION':%d}}]}]",
                   nodes[i], floats(3, 1, 0, 0, 1, 1e-5f, 0, 1, 0, 1e-5f), triangle());
        Run run = expect_success(run_render("a.gltf --check"));
        cr_expect_eq(contains(run.err, "far from the origin"), i == 0, "%s", run.err);
    }
}

/* The diagonal is 5, so a line's radius is 0.005 and a point's 0.02. */
Test(gltf_scene, points_and_lines_are_drawn_in_their_colors)
{
    write_gltf("'materials':[{%s}]," ONE_NODE "'meshes':[{'primitives':["
               "{'mode':1,'material':0,'attributes':{'POSITION':%d,'COLOR_0':%d}},"
               "{'mode':0,'material':0,'attributes':{'POSITION':%d,'COLOR_0':%d}}]}]",
               UNLIT, floats(3, 0, 0, 0, 4, 0, 0), floats(3, 1, 0, 0, 1, 0, 0), floats(3, 0, 3, 0),
               floats(3, 0, 0, 1));
    const Reading readings[] = {
        {"at(2, 0.004)", {1, 0, 0}},
        {"at(2, 0.006)", GREY(1)},
        {"at(0.019, 3)", {0, 0, 1}},
        {"at(0.021, 3)", GREY(1)},
    };
    expect_readings("sky; mesh { file = \"a.gltf\" }", readings, 1);
}

/* The texel's red is 10 in sRGB, which is on the curve's linear part. */
Test(gltf_scene, an_unlit_color_is_the_product_of_factor_map_and_vertices)
{
    write_gltf("'images':[{'uri':'data:image/png;base64,%s'}],'textures':[{'source':0}],"
               "'materials':[{%s,'pbrMetallicRoughness':{'baseColorFactor':[0.5,0,1,1],"
               "'baseColorTexture':{'index':0}}}]," ONE_NODE MESH(
                   "'material':0,'attributes':{'POSITION':%d,'COLOR_0':%d}"),
               TEXEL_BASE64, UNLIT, triangle(), floats(3, 0, 1, 0, 1, 1, 0, 0, 1, 0));
    const Reading readings[] = {{"at(0.75, 0.1)", {0.5 * 10 / 255 / 12.92 * 0.75, 0, 0}}};
    expect_readings("sky; mesh { file = \"a.gltf\" }", readings, 1);
}
