/* What a glTF file's vertices and materials bring to shading, as it is rendered. */
#include "tests/gltf/writer.h"
#include "tests/render/pngs.h"
#include "tests/render/readings.h"

#define FILE_MESH "fn file() { file = \"a.gltf\" }\n"
#define TEXTURE(name) "'images':[{'uri':'" name "'}],'textures':[{'source':0}],"
#define MATERIAL(members) ",'materials':[{" members "}]"
#define PRIMITIVE(attributes) MESH("'material':0,'attributes':{'POSITION':%d" attributes "}")

/* Lambertian, since it has no specular reflection. */
#define MATTE(members)                                              \
    "'extensions':{'KHR_materials_specular':{'specularFactor':0}}," \
    "'pbrMetallicRoughness':{'metallicFactor':0" members "}"

static void write_images(void)
{
    write_uv_png();
    write_four_png();
}

TestSuite(gltf_shading, .init = write_images);

/* The first set is (x, y) and the second (y, 1 - x), once glTF's v has been turned over. */
#define TWO_SETS_ARGUMENTS triangle(), floats(2, 0, 1, 1, 1, 0, 0), floats(2, 0, 0, 0, 1, 1, 0)
#define TWO_SETS PRIMITIVE(",'TEXCOORD_0':%d,'TEXCOORD_1':%d")

/* Red, green and blue suns, 37 degrees from +Z toward +X, +Y and -X, show where a normal leans. */
#define SUNS                                                                                       \
    "sun { direction = [-3, 0, -4]; irradiance = [pi, 0, 0] }\n"                                   \
    "sun { direction = [0, -3, -4]; irradiance = [0, pi, 0] }\n"                                   \
    "sun { direction = [3, 0, -4]; irradiance = [0, 0, pi] }\n"                                    \
    "fn lean(n) = diffuse { color = 1; normal_map = checker { a = 0.5 + n / 2; b = 0.5 + n / 2 } " \
    "}\n"

Test(gltf_shading, each_texture_reads_its_own_set_of_coordinates)
{
    write_gltf(ONE_NODE TEXTURE("four.png")
                   TWO_SETS MATERIAL(MATTE(",'baseColorTexture':{'index':0,'texCoord':1}")),
               TWO_SETS_ARGUMENTS);
    const Reading readings[] = {
        {"at(0.25, 0.25); sky; mesh { file() }", {1, 0, 0}},
        {"at(0.1, 0.3); glow(uv(0))", {0.1, 0.3, 0}},
        {"at(0.1, 0.3); glow(uv(1))", {0.3, 0.9, 0}},
        {"at(0.1, 0.3); glow(uv(5))", {0.1, 0.3, 0}},
        {"at(0.1, 0.3); glow(checker { a = uv(1); b = uv(1) })", {0.3, 0.9, 0}},
        {"at(0.1, 0.3); sky; mesh { file(); material = diffuse { color = 0; opacity = uv(1) } }",
         GREY(0.7)},
        {"at(0.1, 0.3); quad { corner = 0; u = [1, 0, 0]; v = [0, 1, 0]; emission = uv(1) }",
         {0.1, 0.3, 0}},
        {"at(0.1, 0.5); suns()\n"
         "mesh { file(); material = diffuse { color = 1; bump = uv(1); bump_height = 0.75 } }",
         {0.64, 0.28, 0.64}},
    };
    expect_readings(FILE_MESH "fn suns() {\n" SUNS "}\n"
                              "fn uv(set) = image { file = \"uv.png\"; scale = 0.5; offset = 0.25\n"
                              "    uv_set = set }\n"
                              "fn glow(t) = mesh { file(); material = black; emission = t }",
                    readings, 512);
}

/* The tangent is +Y, though u runs along +X. With a w of 1 the bitangent is Z x Y = -X. */
static void write_tangents(float w)
{
    write_gltf(ONE_NODE PRIMITIVE(",'TEXCOORD_0':%d,'NORMAL':%d,'TANGENT':%d") MATERIAL(""),
               triangle(), floats(2, 0, 1, 1, 1, 0, 0), floats(3, 0, 0, 1, 0, 0, 1, 0, 0, 1),
               floats(4, 0, 1, 0, w, 0, 1, 0, w, 0, 1, 0, w));
}

Test(gltf_shading, a_normal_map_follows_the_files_tangents)
{
#define LEANING                                                                                 \
    FILE_MESH SUNS "at(0, 0); let to_u = lean([0.6, 0, 0.8]); let to_v = lean([0, 0.6, 0.8])\n" \
                   "fn tile(m) = mesh { file(); material = m; translate = [-0.2, -0.2, 0] }"
    write_tangents(1.0f);
    const Reading right_handed[] = {
        {"tile(to_u)", {0.64, 1, 0.64}},
        {"tile(to_v)", {0.28, 0.64, 1}},
        {"group { tile(to_u); rotate = [0, 0, 90] }", {0.28, 0.64, 1}},
        {"group { tile(to_v); scale = [-1, 1, 1] }", {1, 0.64, 0.28}},
        {"instance { of = stored(tile(to_v)); scale = [-2, 1, 1] }", {1, 0.64, 0.28}},
    };
    expect_readings(LEANING, right_handed, 256);
    write_tangents(-1.0f);
    const Reading left_handed[] = {
        {"tile(to_u)", {0.64, 1, 0.64}},
        {"tile(to_v)", {1, 0.64, 0.28}},
    };
    expect_readings(LEANING, left_handed, 256);
}

/* The vertices' alpha is x, and the material's is 0.8. The triangle is black. */
static void write_fading(const char *mode)
{
    write_gltf(ONE_NODE PRIMITIVE(",'COLOR_0':%d")
                   MATERIAL(MATTE(",'baseColorFactor':[0,0,0,0.8]") ",'alphaMode':'%s'"),
               triangle(), floats(4, 1, 1, 1, 0, 1, 1, 1, 1, 1, 1, 1, 0), mode);
}

Test(gltf_shading, vertex_alpha_multiplies_the_opacity_in_each_mode)
{
    write_fading("BLEND");
    const Reading blended[] = {
        {"sky; at(0.25, 0.1); mesh { file() }", GREY(1 - 0.8 * 0.25)},
        {"sky; at(0.25, 0.1); mesh { file(); material = black }", GREY(0)},
        {"look([5, 0.1, -0.5], [0.5, 0.1, -1]); mesh { file() }\n"
         "sun { direction = [0, 0, -1]; irradiance = pi }\n"
         "quad { translate = [0, 0, -1]; material = white }",
         GREY(1 - 0.8 * 0.5)},
    };
    expect_readings(FILE_MESH, blended, 512);
    write_fading("MASK");
    const Reading masked[] = {{"at(0.62, 0.1)", GREY(1)}, {"at(0.63, 0.1)", GREY(0)}};
    expect_readings(FILE_MESH "sky; mesh { file() }", masked, 4);
    write_fading("OPAQUE");
    const Reading opaque[] = {{"at(0.25, 0.1)", GREY(0)}};
    expect_readings(FILE_MESH "sky; mesh { file() }", opaque, 4);
}

Test(gltf_shading, a_double_sided_material_emits_from_the_back_unless_the_shape_says_not)
{
    write_gltf(ONE_NODE PRIMITIVE("") MATERIAL("'doubleSided':true,'emissiveFactor':[1,0.5,0]"),
               triangle());
    const Reading readings[] = {
        {"mesh { file() }", {1, 0.5, 0}},
        {"mesh { file(); two_sided = false }", GREY(0)},
        {"group { two_sided = false; mesh { file() } }", {1, 0.5, 0}},
    };
    expect_readings(FILE_MESH "look([0.2, 0.2, -5], [0.2, 0.2, 0])", readings, 4);
}

/* Head on, it reflects its specular colour, and the diffuse colour times 1 - the most of that. */
Test(gltf_shading, specular_glossiness)
{
    write_gltf(ONE_NODE PRIMITIVE("")
                   MATERIAL("'extensions':{'KHR_materials_pbrSpecularGlossiness':{"
                            "'diffuseFactor':[0,0.5,1,1],'specularFactor':[0.6,0.3,0.1]}}"),
               triangle());
    const Reading readings[] = {{"mesh { file() }", {0.6, 0.3 + 0.4 * 0.5, 0.1 + 0.4}}};
    expect_readings(FILE_MESH "sky; at(0.2, 0.2)", readings, 512);
}

/* A tetrahedron of index 1 that is 1 thick at (0.25, 0.25), once its node has stretched it. Over
 * 0.5 it passes its attenuation colour, so in all it passes that colour's square. */
Test(gltf_shading, solid_glass_absorbs_alike_at_any_size)
{
    write_gltf(
        "'nodes':[{'mesh':0,'scale':[1,1,2]}]," MESH(
            "'material':0,'attributes':{'POSITION':%d},'indices':%d")
            MATERIAL("'pbrMetallicRoughness':{'metallicFactor':0,'roughnessFactor':0},"
                     "'extensions':{'KHR_materials_transmission':{'transmissionFactor':1},"
                     "'KHR_materials_ior':{'ior':1},'KHR_materials_volume':{'thicknessFactor':1,"
                     "'attenuationDistance':0.5,'attenuationColor':[1,0.8,0.5]}}"),
        floats(3, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1),
        bytes(1, 0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3));
    const Reading readings[] = {
        {"at(0.25, 0.25); mesh { file() }", {1, 0.64, 0.25}},
        {"at(0.5, 0.5); mesh { file(); scale = 2 }", {1, 0.64, 0.25}},
        {"at(0, 0); mesh { file(); fit = 1; anchor = \"center\"; translate = [0.125, 0.125, 0] }",
         {1, 0.64, 0.25}},
        {"at(0.5, 0.5); instance { of = gem; translate = [9, 0, 0] }\n"
         "instance { of = gem; scale = 2 }",
         {1, 0.64, 0.25}},
        {"at(0.25, 0.25); group { medium = ink; mesh { file() } }", {1, 0.64, 0.25}},
        {"at(0.25, 0.25); mesh { file(); medium = ink }", GREY(exp(-1))},
        {"at(0.25, 0.25); mesh { file(); material = glass { ior = 1 } }", GREY(1)},
    };
    expect_readings(FILE_MESH "sky; let gem = stored(mesh { file() })\n"
                              "let ink = medium { absorption = 1 }",
                    readings, 256);
}
