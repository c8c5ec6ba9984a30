/* Materials, their maps, and variants. */
#include "tests/gltf/writer.h"

/* Textures 0 and 1 are one embedded image, whose second has a sampler. Texture 2's is missing. */
static const char *write_material(const char *members)
{
    return write_gltf("'images':[{'uri':'data:image/png;base64,%s'},{'uri':'lost.png'}],"
                      "'samplers':[{'magFilter':9728,'wrapS':33071,'wrapT':33648}],"
                      "'textures':[{'source':0},{'source':0,'sampler':0},{'source':1},"
                      "{'source':0,'extensions':{'KHR_texture_basisu':{'source':1}}},"
                      "{'source':1,'extensions':{'EXT_texture_webp':{'source':0}}},"
                      "{'extensions':{'KHR_texture_basisu':{'source':1}}}],"
                      "'materials':[{%s}]," ONE_NODE MESH(
                          "'attributes':{'POSITION':%d,'COLOR_0':%d},'material':0"),
                      TEXEL_BASE64, members, triangle(),
                      fractions(4, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1));
}

static Model model;

static void free_model(void)
{
    model_free(&model);
}

TestSuite(gltf_material, .fini = free_model);

/* It gives no warning, and lasts until the next call. */
static const MeshMaterial *read_material(const char *members)
{
    free_model();
    model = read_with_warning(NULL, write_material(members));
    expect_indices(model.meshes.items[0].triangle_materials, 0);
    return model.meshes.items[0].materials.items;
}

Test(gltf_material, the_default_is_rough_white_metal)
{
    const MeshMaterial *m = read_material("");
    cr_expect(m->kind == MESH_PRINCIPLED && m->tinted_by_vertices && !m->two_sided);
    cr_expect(m->metallic == 1 && m->roughness == 1 && m->ior == 1.5f && m->specular == 1);
    expect_floats(m->color, 1, 1, 1);
}

Test(gltf_material, factors_and_extensions)
{
    const MeshMaterial *m = read_material(
        "'name':'lamp','doubleSided':true,'emissiveFactor':[1,0.5,0],'pbrMetallicRoughness':{"
        "'baseColorFactor':[0.1,0.2,0.3,0.4],'metallicFactor':0.5,'roughnessFactor':0.6},"
        "'extensions':{'KHR_materials_emissive_strength':{'emissiveStrength':8},"
        "'KHR_materials_ior':{'ior':1.33},'KHR_materials_transmission':{'transmissionFactor':0.7},"
        "'KHR_materials_specular':{'specularFactor':0.25,'specularColorFactor':[1,0.5,0]},"
        "'KHR_materials_clearcoat':{'clearcoatFactor':0.8,'clearcoatRoughnessFactor':0.9}}");
    cr_expect_str_eq(m->name, "lamp");
    expect_floats(m->color, 0.1f, 0.2f, 0.3f);
    expect_floats(m->emission, 8, 4, 0);
    expect_floats(m->specular_color, 1, 0.5f, 0);
    const float values[] = {m->opacity,      m->metallic,  m->roughness,           m->ior,
                            m->transmission, m->clearcoat, m->clearcoat_roughness, m->specular};
    expect_floats(values, 1, 0.5f, 0.6f, 1.33f, 0.7f, 0.8f, 0.9f, 0.25f);
    cr_expect(m->thin && m->two_sided && !m->faded_by_vertices);
}

Test(gltf_material, the_factors_of_each_lobe)
{
    const MeshMaterial *m = read_material(
        "'extensions':{'KHR_materials_sheen':{'sheenColorFactor':[0,0.2,0.3],"
        "'sheenRoughnessFactor':0.4},'KHR_materials_dispersion':{'dispersion':2},"
        "'KHR_materials_anisotropy':{'anisotropyStrength':0.6,'anisotropyRotation':-0.78539816},"
        "'KHR_materials_iridescence':{'iridescenceFactor':0.7,'iridescenceIor':1.8,"
        "'iridescenceThicknessMinimum':900,'iridescenceThicknessMaximum':50},"
        "'KHR_materials_diffuse_transmission':{'diffuseTransmissionFactor':0.25,"
        "'diffuseTransmissionColorFactor':[1,0.9,0.8]}}");
    expect_floats(m->sheen, 0, 0.2f, 0.3f);
    expect_floats(m->diffuse_transmission_color, 1, 0.9f, 0.8f);
    const float values[] = {
        m->sheen_roughness,     m->dispersion,      m->anisotropy,    m->anisotropy_rotation,
        m->iridescence,         m->iridescence_ior, m->thinnest_film, m->iridescence_thickness,
        m->diffuse_transmission};
    expect_floats(values, 0.4f, 2, 0.6f, -45, 0.7f, 1.8f, 900, 50, 0.25f);
}

Test(gltf_material, each_lobe_has_its_extensions_defaults)
{
    const MeshMaterial *m =
        read_material("'normalTexture':{'index':0,'scale':3},'extensions':{"
                      "'KHR_materials_sheen':{'sheenColorFactor':[1,1,1]},"
                      "'KHR_materials_iridescence':{'iridescenceFactor':1},"
                      "'KHR_materials_clearcoat':{'clearcoatFactor':1},"
                      "'KHR_materials_diffuse_transmission':{'diffuseTransmissionFactor':1}}");
    const float values[] = {m->sheen_roughness,     m->iridescence_ior,
                            m->thinnest_film,       m->iridescence_thickness,
                            m->clearcoat_roughness, m->clearcoat_normal_scale};
    expect_floats(values, 0, 1.3f, 100, 400, 0, 1);
    expect_floats(m->diffuse_transmission_color, 1, 1, 1);
    cr_expect(m->has_clearcoat_normal && !m->clearcoat_normal_map.path);
}

Test(gltf_material, the_maps_of_each_lobe_have_their_channels)
{
    const MeshMaterial *m = read_material(
        "'extensions':{'KHR_materials_sheen':{'sheenColorFactor':[1,1,1],"
        "'sheenColorTexture':{'index':0},'sheenRoughnessTexture':{'index':0}},"
        "'KHR_materials_clearcoat':{'clearcoatFactor':1,'clearcoatTexture':{'index':0},"
        "'clearcoatRoughnessTexture':{'index':0},'clearcoatNormalTexture':{'index':0,'scale':2}},"
        "'KHR_materials_anisotropy':{'anisotropyStrength':1,'anisotropyTexture':{'index':0}},"
        "'KHR_materials_iridescence':{'iridescenceFactor':1,'iridescenceTexture':{'index':0},"
        "'iridescenceThicknessTexture':{'index':0}},"
        "'KHR_materials_diffuse_transmission':{'diffuseTransmissionFactor':1,"
        "'diffuseTransmissionTexture':{'index':0},'diffuseTransmissionColorTexture':{'index':0}}}");
    const struct {
        const MeshMap *map;
        int channel;
    } maps[] = {
        {&m->sheen_map, -1},
        {&m->sheen_roughness_map, 3},
        {&m->clearcoat_map, 0},
        {&m->clearcoat_roughness_map, 1},
        {&m->clearcoat_normal_map, -1},
        {&m->anisotropy_map, 2},
        {&m->anisotropy_direction_map, -1},
        {&m->iridescence_map, 0},
        {&m->iridescence_thickness_map, 1},
        {&m->diffuse_transmission_map, 3},
        {&m->diffuse_transmission_color_map, -1},
    };
    for (size_t i = 0; i < COUNT_OF(maps); i++) {
        expect_the_texel(maps[i].map);
        cr_expect_eq(maps[i].map->channel, maps[i].channel, "map %zu", i);
    }
    cr_expect(m->clearcoat_normal_scale == 2 && m->normal_scale == 1);
}

Test(gltf_material, a_volume_leaves_its_color_after_its_distance)
{
    const MeshMaterial *m =
        read_material("'extensions':{'KHR_materials_transmission':{'transmissionFactor':1},"
                      "'KHR_materials_volume':{'thicknessFactor':1,'attenuationColor':[1,0.5,0.1],"
                      "'attenuationDistance':4}}");
    cr_expect(!m->thin && m->transmission == 1);
    const float left[] = {expf(-4 * m->absorption[0]), expf(-4 * m->absorption[1]),
                          expf(-4 * m->absorption[2])};
    expect_floats(left, 1, 0.5f, 0.1f);
    m = read_material("'extensions':{'KHR_materials_volume':{'thicknessFactor':1,"
                      "'attenuationColor':[1,0.5,0.1]}}");
    expect_floats(m->absorption, 0, 0, 0);
}

#define TRANSLUCENT ",'pbrMetallicRoughness':{'baseColorFactor':[1,1,1,0.25]}"

Test(gltf_material, alpha_modes)
{
    const MeshMaterial *m = read_material("'alphaMode':'BLEND','alphaCutoff':0.7" TRANSLUCENT);
    cr_expect(m->opacity == 0.25f && m->alpha_cutoff == 0 && m->faded_by_vertices);
    m = read_material("'alphaMode':'MASK'" TRANSLUCENT);
    cr_expect(m->opacity == 0.25f && m->alpha_cutoff == 0.5f && m->faded_by_vertices);
    m = read_material("'alphaMode':'MASK','alphaCutoff':0" TRANSLUCENT);
    cr_expect(m->opacity == 1 && !m->faded_by_vertices);
}

Test(gltf_material, specular_glossiness_replaces_its_fallback)
{
    const MeshMaterial *m = read_material(
        "'pbrMetallicRoughness':{'baseColorTexture':{'index':2}},"
        "'extensions':{'KHR_materials_pbrSpecularGlossiness':{'diffuseFactor':[0.1,0.2,0.3,1],"
        "'specularFactor':[1,0.7,0.3],'glossinessFactor':0.8,"
        "'specularGlossinessTexture':{'index':0}}}");
    cr_expect(m->kind == MESH_SPECULAR_GLOSSINESS && m->roughness == 0.8f && !m->color_map.path);
    expect_floats(m->color, 0.1f, 0.2f, 0.3f);
    expect_floats(m->specular_color, 1, 0.7f, 0.3f);
    cr_expect(m->roughness_map.channel == 3 && m->specular_color_map.path);
}

Test(gltf_material, an_unlit_one_emits_its_base_color_and_reflects_nothing)
{
    const MeshMaterial *m =
        read_material("'pbrMetallicRoughness':{'baseColorFactor':[0.1,0.2,0.3,1]},"
                      "'emissiveFactor':[1,1,1],'extensions':{'KHR_materials_unlit':{}}");
    expect_floats(m->emission, 0.1f, 0.2f, 0.3f);
    expect_floats(m->color, 0, 0, 0);
    cr_expect(m->kind == MESH_DIFFUSE && m->emission_tinted_by_vertices);
}

Test(gltf_material, maps_have_their_channels_samplers_and_uv_sets)
{
    const MeshMaterial *m = read_material(
        "'alphaMode':'MASK','normalTexture':{'index':0,'scale':0.5,'texCoord':1},"
        "'pbrMetallicRoughness':{'metallicRoughnessTexture':{'index':0},"
        "'baseColorTexture':{'index':1}},'emissiveTexture':{'index':-1},"
        "'extensions':{'KHR_materials_transmission':{'transmissionTexture':{'index':0}},"
        "'KHR_materials_specular':{'specularTexture':{'index':0}}}");
    expect_the_texel(&m->color_map);
    cr_expect(m->color_map.wrap[0] == MESH_CLAMP && m->color_map.wrap[1] == MESH_MIRROR);
    cr_expect(m->normal_map.wrap[0] == MESH_REPEAT && m->normal_map.wrap[1] == MESH_REPEAT);
    cr_expect(m->color_map.nearest && !m->normal_map.nearest);
    cr_expect(m->color_map.uv_set == 0 && m->normal_map.uv_set == 1 && m->normal_scale == 0.5f);
    cr_expect_str_eq(m->opacity_map.path, m->normal_map.path);
    cr_expect(m->roughness_map.channel == 1 && m->metallic_map.channel == 2);
    cr_expect(m->opacity_map.channel == 3 && m->specular_map.channel == 3);
    cr_expect(m->transmission_map.channel == 0 && !m->emission_map.path);
}

/* The extension's matrix takes (u, v) to offset + (c su u + s sv v, -s su u + c sv v), where c and
 * s are the cosine and sine, and v runs down. */
Test(gltf_material, a_texture_transform_reaches_the_same_texel_with_v_up)
{
    const MeshMap *map =
        &read_material("'emissiveTexture':{'index':0,'texCoord':1,'extensions':{"
                       "'KHR_texture_transform':{'offset':[0.5,0.25],'rotation':0.3,"
                       "'scale':[2,4],'texCoord':2}}}")
             ->emission_map;
    cr_expect_eq(map->uv_set, 2);
    const float u = 0.2f;
    const float v = 0.1f;
    float x = u * map->scale[0];
    float y = (1 - v) * map->scale[1];
    const float ours[] = {map->offset[0] + cosf(map->rotation) * x - sinf(map->rotation) * y,
                          map->offset[1] + sinf(map->rotation) * x + cosf(map->rotation) * y};
    expect_near(ours, 0.5f + cosf(0.3f) * 2 * u + sinf(0.3f) * 4 * v,
                1 - (0.25f - sinf(0.3f) * 2 * u + cosf(0.3f) * 4 * v));
}

Test(gltf_material, webp_outranks_its_fallback_and_ktx2_takes_its)
{
    const MeshMaterial *m =
        read_material("'emissiveTexture':{'index':3},'normalTexture':{'index':4}");
    expect_the_texel(&m->emission_map);
    expect_the_texel(&m->normal_map);
}

Test(gltf_material, what_would_change_the_picture_is_one_warning)
{
    static const char *const cases[][2] = {
        {"'emissiveTexture':{'index':2},'normalTexture':{'index':2}", "the image 'lost.png'"},
        {"'emissiveTexture':{'index':5}", "the images of KHR_texture_basisu"},
        {"'emissiveTexture':{'index':0,'texCoord':8}", "TEXCOORD_8"},
        {"'extensions':{'ACME_fur':{}}", "ACME_fur"},
        {"'extensions':{'KHR_materials_ior':{'iorTexture':{}}}", "iorTexture in KHR_materials_ior"},
        {"'extensions':{'KHR_materials_dispersion':{'dispersion':1}}", NULL},
        {"'extensions':{'KHR_materials_volume_scatter':{}}", "KHR_materials_volume_scatter"},
        {"'extensions':{'KHR_materials_sheen':{'sheenColorTexture':{'index':2}}}", NULL},
        {"'occlusionTexture':{'index':2},'extensions':{'KHR_xmp_json_ld':{}}", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect_warning(cases[i][1], write_material(cases[i][0]));
    }
}

/* The last mapping is as three.js leaves them, to a material that it did not export. */
Test(gltf_material, a_variant_changes_the_primitives_that_map_it)
{
    const char *path = write_gltf(
        "'extensions':{'KHR_materials_variants':{'variants':[{'name':'a'},{'name':'b'},"
        "{'name':'c'},{'name':'d'}]}},'materials':[{'name':'plain'},{'name':'red'}]," ONE_NODE MESH(
            "'attributes':{'POSITION':%d},'material':0,'extensions':{'KHR_materials_variants':{"
            "'mappings':[{'material':1,'variants':[0,2]},{'material':2,'variants':[3]}]}}"),
        triangle());
    model = read_with_warning("to materials that the file lacks", path);
    cr_expect_str_eq(model.meshes.items[0].materials.items[0].name, "plain");
    static const char *const names[] = {"red", "plain", "red", "plain"};
    for (uint32_t i = 0; i < COUNT_OF(names); i++) {
        Model posed = pose_of(&model, (RigPose){.animation = MESH_NONE, .variant = i});
        cr_expect_str_eq(posed.meshes.items[0].materials.items[0].name, names[i]);
        model_free(&posed);
    }
}
