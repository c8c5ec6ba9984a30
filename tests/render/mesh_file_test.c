/* What a mesh file brings with it, what overrides that, and the errors for a bad one. */
#include "tests/render/pngs.h"
#include "tests/render/readings.h"

/* Triangle i covers (i + u, v) with those texture coordinates, up to u + v = 1. */
static void write_tiles(void)
{
    static const char *const names[] = {"", "paint", "lamp", "poster", "veil", "leaf", "lost"};
    Text obj = {0};
    text_append(&obj, "mtllib tiles.mtl\nvt 0 0\nvt 1 0\nvt 0 1\n");
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        text_append(&obj, "%s%s\nv %zu 0 0\nv %zu 0 0\nv %zu 1 0\nf -3/1 -2/2 -1/3\n",
                    i > 0 ? "usemtl " : "", names[i], i, i + 1, i);
    }
    scratch_write("tiles.obj", obj.items);
    array_free(&obj);
    scratch_write("tiles.mtl", "newmtl paint\nKd 0.2 0.4 0.6\n"
                               "newmtl lamp\nKd 0 0 0\nKe 1 2 3\n"
                               "newmtl poster\nKd 0.5 0.5 0.5\nmap_Kd -o 0 0.5 four.png\n"
                               "newmtl veil\nKd 0 0 0\nd 0.25\n"
                               "newmtl leaf\nKd 0 0 0\nmap_d -o 0.5 0 four.png\n"
                               "newmtl lost\nKd 0.3 0.3 0.3\nmap_Kd lost.png\n");
    write_four_png();
}

#define TILES                                                                     \
    "sky; fn tile(i) = at(i + 0.25, 0.25); fn tiles() { file = \"tiles.obj\" }\n" \
    "fn grey(c) = diffuse { color = c }\n"

TestSuite(mesh_file, .init = write_tiles);

Test(mesh_file, mtl_materials)
{
    const Reading readings[] = {
        {"tile(0)", GREY(0.5)},   {"tile(1)", {0.2, 0.4, 0.6}}, {"tile(2)", {1, 2, 3}},
        {"tile(3)", {0.5, 0, 0}}, {"tile(4)", GREY(0.75)},      {"tile(5)", GREY(0.8)},
        {"tile(6)", GREY(0.3)},
    };
    Run run = expect_readings(TILES "mesh { tiles() }", readings, 512);
    cr_expect_eq(count_occurrences(run.err, "warning: "), 1, "%s", run.err);
    cr_expect(contains(run.err, "lost.png"), "%s", run.err);
}

Test(mesh_file, the_shape_outranks_the_file_which_outranks_the_nearest_group)
{
    const Reading readings[] = {
        {"tile(1); mesh { tiles(); material = grey(0.7) }", GREY(0.7)},
        {"tile(1); group { material = grey(0.7); mesh { tiles() } }", {0.2, 0.4, 0.6}},
        {"tile(0); group { material = grey(0.7); mesh { tiles() } }", GREY(0.7)},
        {"tile(0); instance { material = grey(0.7)\n"
         "    of = stored(group { material = grey(0.9); mesh { tiles() } }) }",
         GREY(0.9)},
        {"tile(1); mesh { tiles(); material = black; materials = [[\"paint\", grey(0.7)]] }",
         GREY(0.7)},
        {"tile(3); mesh { tiles(); materials = [[\"paint\", grey(0.7)]] }", {0.5, 0, 0}},
        {"tile(2); mesh { tiles(); emission = 5 }", GREY(5)},
        {"tile(2); mesh { tiles(); emission = 0 }", GREY(0)},
        {"tile(2); group { emission = 5; mesh { tiles() } }", {1, 2, 3}},
        {"tile(0); group { emission = 5; group { emission = 2; mesh { tiles() } } }", GREY(2.5)},
        {"tile(0); mesh { tiles(); material = black; translate = [0, 9, 0] } mesh { tiles() }",
         GREY(0.5)},
    };
    expect_readings(TILES, readings, 1024);
}

/* The same triangle, with glTF's coordinates, which run down from the top. */
static void write_gltf(const char *name, const char *material)
{
    static const float buffer[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 1, 1, 0, 0};
    size_t png_size = 0;
    const char *png = scratch_read("four.png", &png_size);
    Text bin = {0};
    memcpy(array_extend(&bin, sizeof buffer), buffer, sizeof buffer);
    memcpy(array_extend(&bin, png_size), png, png_size);
    scratch_write_bytes("tile.bin", bin.items, bin.count);
    char *text = format_text(
        "{'asset':{'version':'2.0'},'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0}],"
        "'extensionsUsed':['KHR_materials_unlit','KHR_materials_transmission'],"
        "'buffers':[{'uri':'tile.bin','byteLength':%zu}],'bufferViews':["
        "{'buffer':0,'byteLength':60},{'buffer':0,'byteOffset':60,'byteLength':%zu}],"
        "'accessors':[{'bufferView':0,'componentType':5126,'type':'VEC3','count':3},"
        "{'bufferView':0,'byteOffset':36,'componentType':5126,'type':'VEC2','count':3}],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':1},'material':0}]}],"
        "'images':[{'bufferView':1,'mimeType':'image/png'}],'samplers':[{'magFilter':9728}],"
        "'textures':[{'source':0,'sampler':0}],'materials':[{%s}]}",
        bin.count, png_size, material);
    for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    scratch_write(name, text);
    release(text);
    array_free(&bin);
}

Test(mesh_file, gltf_materials_with_an_embedded_texture)
{
#define PBR(more) "'pbrMetallicRoughness':{" more "}"
#define MAPPED(factor) PBR("'baseColorTexture':{'index':0},'baseColorFactor':" factor)
#define UNLIT ",'extensions':{'KHR_materials_unlit':{}}"
    write_gltf("paint.gltf", MAPPED("[1,1,1,1]") UNLIT);
    write_gltf("blend.gltf", MAPPED("[0,0,0,0.5]") ",'alphaMode':'BLEND'" UNLIT);
    write_gltf("mask.gltf", MAPPED("[0,0,0,1]") ",'alphaMode':'MASK'" UNLIT);
    write_gltf("glow.gltf",
               MAPPED("[0,0,0,1],'roughnessFactor':0") ",'emissiveFactor':[0.5,1,1],"
                                                       "'emissiveTexture':{'index':0}");
    write_gltf("metal.gltf",
               PBR("'baseColorFactor':[0.9,0.6,0.3,1],'metallicRoughnessTexture':{'index':0}"));
    write_gltf("pane.gltf", PBR("'baseColorFactor':[1,0.5,0,1],'metallicFactor':0,"
                                "'roughnessFactor':0") ",'extensions':{'KHR_materials_"
                                                       "transmission':{'transmissionFactor':1}}");
    const double mirrored = 0.04;
    const Reading readings[] = {
        {"show(\"paint\", 0.7, 0.2)", BROWN},
        {"show(\"paint\", 0.2, 0.7)", {1, 0, 0}},
        {"show(\"blend\", 0.7, 0.2)", GREY(0.9)},
        {"show(\"mask\", 0.7, 0.2)", GREY(1)},
        {"show(\"mask\", 0.2, 0.2)", GREY(0)},
        {"show(\"glow\", 0.2, 0.7)", {0.5, 0, 0}},
        {"show(\"metal\", 0.2, 0.2)", {0.9, 0.6, 0.3}},
        {"show(\"pane\", 0.2, 0.2)", {1, 0.5 + 0.5 * mirrored, mirrored}},
    };
    expect_readings("sky; fn show(name, u, v) { at(u, v); mesh { file = name + \".gltf\" } }",
                    readings, 512);
}

Test(mesh_file, every_image_joins_the_depfile)
{
    write_uv_png();
    write_png("sky.png", 1, 1, (uint8_t[]){200});
    scratch_write("a.scn", UV_TEXTURE "mesh { file = \"tiles.obj\" }\n"
                                      "sphere { material = metal { bump = checker { a = uv } } }\n"
                                      "environment { color = image { file = \"sky.png\" } }");
    Run run = expect_success(run_render("a.scn --size 2x2 -s 1 --depfile -"));
    static const char *const names[] = {"tiles.obj", "tiles.mtl", "four.png", "uv.png", "sky.png"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        cr_expect(contains(run.out, names[i]), "no %s in:\n%s", names[i], run.out);
    }
}

Test(mesh_file, a_fault_is_named_at_its_place)
{
    static const char *const faults[][2] = {
        {"quad { emission = image { file = \"none.png\" } }", "none.png"},
        {"quad { emission = image { file = \"text.png\" } }", "text.png"},
        {"environment { color = image { file = \"text.png\" } }", "text.png"},
        {"mesh { file = \"dots.obj\" }", "draw a point cloud with 'points'"},
        {"mesh { file = \"dots.obj\" } mesh { file = \"none.obj\" }", "none.obj"},
        {"mesh { file = \"a.obj\"; materials = [[\"pant\", metal { }]] }", "named \"pant\""},
        {"points { file = \"dots.obj\"; colors = [[0, 0, 0], [1, 1, 1]] }", "each of the 3 points"},
        {"camera { file = \"a.obj\" } sphere { }", "has no camera"},
        {"fn nest(n) = n == 0 ? 1 : checker { a = nest(n - 1) } quad { emission = nest(65) }",
         "limit of 64 deep"},
    };
    scratch_write("text.png", "not a picture");
    scratch_write("dots.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\n");
    scratch_write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        scratch_write("bad.scn", faults[i][0]);
        Run run = expect_failure(run_render("bad.scn --check"), 1, faults[i][1]);
        cr_expect(contains(run.err, "bad.scn:1:"), "%s", run.err);
    }
}
