/* glTF and GLB, held to the specification. The documents here have ' for JSON's quotes. */
#include "tests/import/models.h"

typedef struct {
    float positions[9];
    float uvs[6];
    uint16_t packed_uvs[6];
    uint8_t colors[12];
    uint8_t indices[12];
} Buffer;

static const Buffer triangle = {
    {0, 0, 0, 1, 0, 0, 0, 1, 0}, {0, 0, 1, 0, 0, 0.25f}, {0, 0, 65535, 0, 0, 13107},
    {255, 51, 0, 255},           {0, 1, 2, 0, 1, 3},
};

#define ACCESSORS(count)                                                                           \
    "'bufferViews':[{'buffer':0,'byteLength':96}],'accessors':["                                   \
    "{'bufferView':0,'componentType':5126,'type':'VEC3','count':" count "},"                       \
    "{'bufferView':0,'byteOffset':36,'componentType':5126,'type':'VEC2','count':3},"               \
    "{'bufferView':0,'byteOffset':60,'componentType':5123,'normalized':true,'type':'VEC2','count'" \
    ":3},"                                                                                         \
    "{'bufferView':0,'byteOffset':72,'componentType':5121,'normalized':true,'type':'VEC4','count'" \
    ":3},"                                                                                         \
    "{'bufferView':0,'byteOffset':84,'componentType':5121,'type':'SCALAR','count':6}],"
#define ONE_NODE "'nodes':[{'mesh':0}],"
#define MESH(more) "'meshes':[{'primitives':[{'attributes':{'POSITION':0" more "}]}]"
#define PLAIN_MESH MESH("}")
#define EXTENSIONS                                                                        \
    "'extensionsUsed':['KHR_materials_clearcoat','KHR_materials_emissive_strength','KHR_" \
    "materials_ior',"                                                                     \
    "'KHR_materials_transmission','KHR_materials_volume','KHR_texture_transform'],"
#define MATERIAL(json)                                                                             \
    EXTENSIONS                                                                                     \
    ACCESSORS("3")                                                                                 \
    ONE_NODE MESH(",'TEXCOORD_0':1,'COLOR_0':3},'material':0") ",'images':[{'uri':'data:image/"    \
                                                               "png;base64," TEXEL_BASE64          \
                                                               "'},{'uri':'lost.png'}],"           \
                                                               "'samplers':[{'magFilter':9728,'"   \
                                                               "wrapS':33071,'wrapT':33071}],"     \
                                                               "'textures':[{'source':0},{'"       \
                                                               "source':0,'sampler':0},{'source':" \
                                                               "1}],'materials':[{" json "}]"

static char *document(const char *uri, const char *body)
{
    char *text = format_text(
        "{'asset':{'version':'2.0'},'scenes':[{'nodes':[0]}],'buffers':[{%s'byteLength':96}],\n%s}",
        uri, body);
    for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    return text;
}

static const char *write_gltf(const char *body)
{
    scratch_write_bytes("a b.bin", &triangle, sizeof triangle);
    char *text = document("'uri':'a%20b.bin',", body);
    const char *path = scratch_write("a.gltf", text);
    release(text);
    return path;
}

typedef struct {
    uint32_t header[5];
    char json[1024];
    uint32_t chunk[2];
    Buffer buffer;
} Glb;

static Glb make_glb(const char *body)
{
    Glb glb = {{0x46546C67, 2, sizeof glb, sizeof glb.json, 0x4E4F534A},
               "",
               {sizeof triangle, 0x004E4942},
               triangle};
    char *text = document("", body);
    memset(glb.json, ' ', sizeof glb.json);
    memcpy(glb.json, text, strnlen(text, sizeof glb.json));
    release(text);
    return glb;
}

Test(gltf, nodes_multiply_out_and_share_a_mesh)
{
    Model model = read_model(
        write_gltf(ACCESSORS("3") PLAIN_MESH
                   ",'nodes':[{'translation':[1,2,3],'scale':[2,2,2],'children':[2,1]},"
                   "{'name':'caf\\u00e9 "
                   "\\ud83d\\ude00','mesh':0,'scale':[-1,1,1]},{'mesh':0,'translation':[1,0,0]}]"));
    cr_assert_eq(model.meshes.count, 1);
    cr_assert_eq(model.placements.count, 2);
    expect_transform(model.placements.items[0].transform, 2, 0, 0, 3, 0, 2, 0, 2, 0, 0, 2, 3);
    expect_transform(model.placements.items[1].transform, -2, 0, 0, 1, 0, 2, 0, 2, 0, 0, 2, 3);
    cr_expect_str_eq(model.placements.items[0].name, "");
    cr_expect_str_eq(model.placements.items[1].name, "caf\xC3\xA9 \xF0\x9F\x98\x80");
    expect_indices(model.meshes.items[0].positions.indices, 0, 1, 2);
    cr_expect_eq(model.meshes.items[0].materials.count, 0);
    cr_assert_eq(model.companions.count, 1);
    cr_expect_str_eq(model.companions.items[0], scratch_path("a b.bin"));
    model_free(&model);
}

Test(gltf, cameras_keep_their_names_and_vertical_extent_and_ignore_scale)
{
    Model model = read_model(write_gltf(
        "'nodes':[{'scale':[2,2,2],'children':[1,2,3]},{'name':'left','camera':1,'translation':[1,"
        "0,0],"
        "'rotation':[0,0.70710678,0,0.70710678]},{'camera':1},{'camera':0}],"
        "'cameras':[{'type':'orthographic','orthographic':{'xmag':4,'ymag':1.5}},"
        "{'name':'wide','type':'perspective','perspective':{'yfov':1.04719755,'aspectRatio':2}}]"));
    cr_assert_eq(model.cameras.count, 3);
    ModelCamera *cameras = model.cameras.items;
    cr_expect_str_eq(cameras[0].name, "wide");
    cr_expect_str_eq(cameras[0].node_name, "left");
    cr_expect(!cameras[0].is_orthographic && fabs(cameras[0].fov - 60) < 1e-5);
    expect_transform(cameras[0].to_world, 0, 0, 1, 2, 0, 1, 0, 0, -1, 0, 0, 0);
    cr_expect_str_eq(cameras[1].name, "wide");
    cr_expect(cameras[2].is_orthographic && cameras[2].height == 3);
    model_free(&model);
}

Test(gltf, uvs_start_at_the_bottom_and_colors_are_linear)
{
    Model model = read_model(write_gltf(MATERIAL("")));
    const Mesh *mesh = model.meshes.items;
    expect_floats(mesh->uvs[0].values, 0, 1, 1, 1, 0, 0.75f);
    expect_floats(mesh->colors.values, 1, 0.2f, 0);
    expect_indices(mesh->triangle_materials, 0);
    const MeshMaterial *material = mesh->materials.items;
    cr_expect(material->tinted_by_vertices && material->kind == MESH_PRINCIPLED);
    cr_expect(material->metallic == 1 && material->roughness == 1 && material->ior == 1.5f);
    model_free(&model);
}

Test(gltf, glb_with_integer_uvs)
{
    Glb glb = make_glb(ACCESSORS("3") ONE_NODE MESH(",'TEXCOORD_0':2}"));
    Model model = read_model(scratch_write_bytes("a.GLB", &glb, sizeof glb));
    expect_floats(model.meshes.items[0].uvs[0].values, 0, 1, 1, 1, 0, 0.8f);
    cr_expect_eq(model.companions.count, 0);
    model_free(&model);
}

Test(gltf, factors_and_extensions)
{
    Model model = read_model(write_gltf(MATERIAL(
        "'name':'lamp','pbrMetallicRoughness':{'baseColorFactor':[0.1,0.2,0.3,0.4],'metallicFactor'"
        ":0.5,"
        "'roughnessFactor':0.6},'emissiveFactor':[1,0.5,0],'extensions':{"
        "'KHR_materials_emissive_strength':{'emissiveStrength':8},'KHR_materials_ior':{'ior':1.33},"
        "'KHR_materials_transmission':{'transmissionFactor':0.7},"
        "'KHR_materials_clearcoat':{'clearcoatFactor':0.8,'clearcoatRoughnessFactor':0.9}}")));
    const MeshMaterial *m = model.meshes.items[0].materials.items;
    cr_expect_str_eq(m->name, "lamp");
    expect_floats(m->color, 0.1f, 0.2f, 0.3f);
    expect_floats(m->emission, 8, 4, 0);
    const float values[] = {m->opacity,      m->metallic,  m->roughness,          m->ior,
                            m->transmission, m->clearcoat, m->clearcoat_roughness};
    expect_floats(values, 1, 0.5f, 0.6f, 1.33f, 0.7f, 0.8f, 0.9f);
    cr_expect(m->thin);
    model_free(&model);
}

Test(gltf, a_volume_is_not_thin_and_blending_keeps_alpha)
{
    Model model = read_model(write_gltf(MATERIAL(
        "'alphaMode':'BLEND','pbrMetallicRoughness':{'baseColorFactor':[1,1,1,0.25]},'extensions':{"
        "'KHR_materials_transmission':{'transmissionFactor':1},'KHR_materials_volume':{'"
        "thicknessFactor':1}}")));
    const MeshMaterial *material = model.meshes.items[0].materials.items;
    cr_expect(!material->thin && material->transmission == 1);
    cr_expect(material->opacity == 0.25f && material->alpha_cutoff == 0);
    model_free(&model);
}

Test(gltf, maps)
{
    Model model = read_model(write_gltf(MATERIAL(
        "'alphaMode':'MASK','normalTexture':{'index':0,'scale':0.5},'emissiveTexture':{'index':2},"
        "'pbrMetallicRoughness':{'metallicRoughnessTexture':{'index':0},'baseColorTexture':{'index'"
        ":1,"
        "'extensions':{'KHR_texture_transform':{'scale':[2,4],'offset':[0.5,0.25]}}}}")));
    const MeshMaterial *material = model.meshes.items[0].materials.items;
    expect_the_texel(&material->color_map);
    cr_expect(material->color_map.wrap[0] == MESH_CLAMP && material->color_map.nearest);
    cr_expect(material->normal_map.wrap[0] == MESH_REPEAT && !material->normal_map.nearest);
    expect_floats(material->color_map.scale, 2, 4);
    expect_floats(material->color_map.offset, 0.5f, 1 - 4 - 0.25f);
    cr_expect_str_eq(material->opacity_map.path, material->normal_map.path);
    cr_expect(material->opacity_map.channel == 3 && material->alpha_cutoff == 0.5f);
    cr_expect(material->roughness_map.channel == 1 && material->metallic_map.channel == 2);
    cr_expect_eq(material->normal_scale, 0.5f);
    cr_expect_null(material->emission_map.path);
    model_free(&model);
}

Test(gltf, damaged_buffers_are_refused)
{
    const char *path = write_gltf(ACCESSORS("3") ONE_NODE PLAIN_MESH);
    Buffer buffer = triangle;
    buffer.positions[4] = NAN;
    scratch_write_bytes("a b.bin", &buffer, sizeof buffer);
    expect_model_refusal(path, STATUS_BAD_SCENE, "a vertex is NaN");
    scratch_write_bytes("a b.bin", &buffer, 50);
    expect_model_refusal(path, STATUS_BAD_SCENE, "b.bin is cut off");
}

Test(gltf, damaged_glbs_are_refused_at_their_offset)
{
    Glb glb = make_glb(ACCESSORS("3") ONE_NODE PLAIN_MESH);
    for (size_t size = 4; size < sizeof glb; size += 97) {
        expect_model_refusal(scratch_write_bytes("a.glb", &glb, size), STATUS_BAD_SCENE, "cut off");
    }
    glb.header[3] = UINT32_MAX;
    expect_model_refusal(scratch_write_bytes("a.glb", &glb, sizeof glb), STATUS_BAD_SCENE,
                         "byte 12: the JSON chunk declares");
}
