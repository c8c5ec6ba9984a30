/* FBX: axes, units, skins, materials, and damage that assimp does not survive. */
#include "src/base/text.h"
#include "tests/import/models.h"

#ifdef ASSIMP_MAJOR

#include "src/import/assimp/fbx_records.h"

/* A quad in inches with +Z up, as 3ds Max writes it, placed twice. */
static const char *write_fbx(const char *last_index, const char *end)
{
    char *text = format_text(
        "; FBX 7.4.0 project file\n"
        "FBXHeaderExtension: {\n FBXVersion: 7400\n}\n"
        "GlobalSettings: {\n Properties70: {\n"
        "  P: \"UpAxis\", \"int\", \"Integer\", \"\",2\n"
        "  P: \"FrontAxis\", \"int\", \"Integer\", \"\",1\n"
        "  P: \"FrontAxisSign\", \"int\", \"Integer\", \"\",-1\n"
        "  P: \"UnitScaleFactor\", \"double\", \"Number\", \"\",2.54\n }\n}\n"
        "Objects: {\n"
        " Geometry: 1, \"Geometry::quad\", \"Mesh\" {\n"
        "  Vertices: *12 {\n a: 0,0,0,1,0,0,1,1,0,0,1,0\n }\n"
        "  PolygonVertexIndex: *4 {\n a: 0,1,2,%s\n }\n"
        "  LayerElementMaterial: 0 {\n MappingInformationType: \"AllSame\"\n"
        "   ReferenceInformationType: \"IndexToDirect\"\n Materials: *1 {\n a: 0\n }\n }\n"
        "  Layer: 0 {\n LayerElement: {\n Type: \"LayerElementMaterial\"\n TypedIndex: 0\n }\n }\n "
        "}\n"
        " Model: 2, \"Model::high\", \"Mesh\" {\n Properties70: {\n"
        "  P: \"Lcl Translation\", \"Lcl Translation\", \"\", \"A\",0,0,100\n }\n }\n"
        " Model: 3, \"Model::low\", \"Mesh\" {\n Version: 232\n }\n"
        " Material: 4, \"Material::paint\", \"\" {\n ShadingModel: \"lambert\"\n Properties70: {\n"
        "  P: \"DiffuseColor\", \"Color\", \"\", \"A\",0.1,0.2,0.3\n }\n }\n"
        " Texture: 5, \"Texture::bumps\", \"\" {\n RelativeFilename: \"maps\\bumps.png\"\n }\n"
        " Video: 6, \"Video::bumps\", \"Clip\" {\n RelativeFilename: \"maps\\bumps.png\"\n"
        "  Content: , \"" TEXEL_BASE64 "\"\n }\n}\n"
        "Connections: {\n C: \"OO\",2,0\n C: \"OO\",3,0\n C: \"OO\",1,2\n C: \"OO\",1,3\n"
        " C: \"OO\",4,2\n C: \"OO\",4,3\n C: \"OP\",5,4, \"NormalMap\"\n C: \"OO\",6,5\n%s",
        last_index, end);
    const char *path = scratch_write("a.fbx", text);
    release(text);
    return path;
}

Test(fbx, comes_in_metres_with_y_up)
{
    Model model = read_model(write_fbx("-4", "}\n"));
    cr_assert_eq(model.meshes.count, 1);
    cr_assert_eq(model.placements.count, 2);
    cr_expect_eq(model.meshes.items[0].triangle_count, 2);
    cr_expect_str_eq(model.placements.items[0].name, "high");
    expect_transform(model.placements.items[0].transform, 0.0254, 0, 0, 0, 0, 0, 0.0254, 2.54, 0,
                     -0.0254, 0, 0);
    model_free(&model);
}

Test(fbx, a_material_with_an_embedded_image)
{
    Model model = read_model(write_fbx("-4", "}\n"));
    cr_assert_eq(model.meshes.items[0].materials.count, 1);
    const MeshMaterial *material = model.meshes.items[0].materials.items;
    cr_expect_str_eq(material->name, "paint");
    cr_expect_eq(material->kind, MESH_DIFFUSE);
    expect_floats(material->color, 0.1f, 0.2f, 0.3f);
    expect_the_texel(&material->normal_map);
    model_free(&model);
}

/* A triangle with sides of 1 cm as model 2, and whatever else the arguments add. */
static const char *write_triangle(const char *objects, const char *connections)
{
    char *text = format_text(
        "FBXHeaderExtension: {\n FBXVersion: 7400\n}\nObjects: {\n"
        " Geometry: 1, \"Geometry::a\", \"Mesh\" {\n Vertices: *9 {\n a: 0,0,0,1,0,0,0,1,0\n }\n"
        "  PolygonVertexIndex: *3 {\n a: 0,1,-3\n }\n"
        "  LayerElementMaterial: 0 {\n MappingInformationType: \"AllSame\"\n"
        "   ReferenceInformationType: \"IndexToDirect\"\n Materials: *1 {\n a: 0\n }\n }\n"
        "  Layer: 0 {\n LayerElement: {\n Type: \"LayerElementMaterial\"\n TypedIndex: 0\n }\n }\n"
        " }\n Model: 2, \"Model::body\", \"Mesh\" {\n Version: 232\n }\n%s}\n"
        "Connections: {\n C: \"OO\",2,0\n C: \"OO\",1,2\n%s}\n",
        objects, connections);
    const char *path = scratch_write("a.fbx", text);
    release(text);
    return path;
}

#define IDENTITY " *16 {\n a: 1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1\n }\n"

Test(fbx, a_skin_has_the_size_and_place_of_its_joints)
{
    Model model = read_model(write_triangle(
        " Model: 3, \"Model::hips\", \"LimbNode\" {\n Properties70: {\n"
        "  P: \"Lcl Translation\", \"Lcl Translation\", \"\", \"A\",0,50,0\n"
        "  P: \"Lcl Scaling\", \"Lcl Scaling\", \"\", \"A\",100,100,100\n }\n }\n"
        " Deformer: 4, \"Deformer::skin\", \"Skin\" {\n Version: 101\n }\n"
        " Deformer: 5, \"SubDeformer::hips\", \"Cluster\" {\n Indexes: *3 {\n a: 0,1,2\n }\n"
        "  Weights: *3 {\n a: 1,1,1\n }\n Transform:" IDENTITY " TransformLink:" IDENTITY " }\n",
        " C: \"OO\",3,0\n C: \"OO\",4,1\n C: \"OO\",5,4\n C: \"OO\",3,5\n"));
    expect_bounds(&model, 0, 0.5, 0, 1, 1.5, 0);
    model_free(&model);
}

Test(fbx, glass_of_a_standard_surface_transmits_and_is_thin_as_one_face)
{
    Model model = read_model(write_triangle(
        " Material: 3, \"Material::glass\", \"\" {\n ShadingModel: \"unknown\"\n Properties70: {\n"
        "  P: \"Maya|specularIOR\", \"float\", \"\", \"\",1.33\n"
        "  P: \"Maya|transmission\", \"float\", \"\", \"\",1\n"
        "  P: \"Maya|transmissionColor\", \"Vector3D\", \"Vector\", \"\",0.2,0.4,1\n }\n }\n",
        " C: \"OO\",3,2\n"));
    const MeshMaterial *material = model.meshes.items[0].materials.items;
    cr_expect(material->kind == MESH_PRINCIPLED && material->thin);
    expect_floats(material->color, 0.2f, 0.4f, 1);
    expect_floats(((float[]){material->transmission, material->ior, material->opacity}), 1, 1.33f,
                  1);
    model_free(&model);
}

/* `links` may connect texture 4 to the material, which is 3. */
static Model read_with_shader(const char *properties, const char *links)
{
    char *objects =
        format_text(" Material: 3, \"Material::a\", \"\" {\n ShadingModel: \"unknown\"\n "
                    "Properties70: {\n%s }\n }\n"
                    " Texture: 4, \"Texture::b\", \"\" {\n RelativeFilename: \"b.png\"\n }\n",
                    properties);
    char *connections = format_text(" C: \"OO\",3,2\n%s", links);
    Model model = read_model(write_triangle(objects, connections));
    release(connections);
    release(objects);
    return model;
}

#define MAX_FLOAT(name, value) "  P: \"3dsMax|" name "\", \"Float\", \"\", \"A\"," #value "\n"

Test(fbx, metal_of_3ds_max_is_metal_in_each_of_its_shaders)
{
    const char *const shaders[] = {
        MAX_FLOAT("Parameters|metalness", 1) MAX_FLOAT("Parameters|roughness", 0.25),
        MAX_FLOAT("Parameters|base_metalness", 1) MAX_FLOAT("Parameters|specular_roughness", 0.25),
        MAX_FLOAT("main|metalness", 1)
            MAX_FLOAT("main|roughness",
                      0.75) "  P: \"3dsMax|main|useGlossiness\", \"Integer\", \"\", \"A\",1\n",
    };
    for (size_t i = 0; i < COUNT_OF(shaders); i++) {
        Model model = read_with_shader(shaders[i], "");
        const MeshMaterial *material = model.meshes.items[0].materials.items;
        expect_floats(((float[]){material->metallic, material->roughness}), 1, 0.25f);
        model_free(&model);
    }
}

#define MAYA_FLOAT(name, value) "  P: \"Maya|" name "\", \"float\", \"\", \"\"," #value "\n"

static void expect_further_lobes(const char *properties, float along, float across)
{
    Model model = read_with_shader(properties, "");
    const MeshMaterial *m = model.meshes.items[0].materials.items;
    expect_floats(m->sheen, 0.5f, 0.25f, 0);
    const float values[] = {m->sheen_roughness, m->iridescence, m->iridescence_thickness,
                            m->iridescence_ior, m->dispersion};
    expect_floats(values, 0.3f, 1, 250, 1.4f, 0.5f);
    float alpha = m->roughness * m->roughness;
    cr_expect_float_eq(alpha, across, 1e-6f);
    cr_expect_float_eq(alpha + (1 - alpha) * m->anisotropy * m->anisotropy, along, 1e-6f);
    model_free(&model);
}

Test(fbx, standard_surface_and_openpbr_have_sheen_film_anisotropy_and_dispersion)
{
    /* clang-format off */
    expect_further_lobes(
        "  P: \"Maya|sheenColor\", \"Vector3D\", \"Vector\", \"\",1,0.5,0\n"
        MAYA_FLOAT("sheen", 0.5) MAYA_FLOAT("sheenRoughness", 0.3)
        MAYA_FLOAT("thinFilmThickness", 250) MAYA_FLOAT("thinFilmIOR", 1.4)
        MAYA_FLOAT("specularRoughness", 0.5) MAYA_FLOAT("specularAnisotropy", 0.5)
        MAYA_FLOAT("transmissionDispersion", 40),
        0.25f / sqrtf(0.55f), 0.25f * sqrtf(0.55f));
    expect_further_lobes(
        "  P: \"3dsMax|Parameters|fuzz_color\", \"ColorAndAlpha\", \"\", \"A\",1,0.5,0,1\n"
        MAX_FLOAT("Parameters|fuzz_weight", 0.5) MAX_FLOAT("Parameters|fuzz_roughness", 0.3)
        MAX_FLOAT("Parameters|thin_film_weight", 1) MAX_FLOAT("Parameters|thin_film_ior", 1.4)
        MAX_FLOAT("Parameters|thin_film_thickness", 0.25)
        MAX_FLOAT("Parameters|specular_roughness", 0.5)
        MAX_FLOAT("Parameters|specular_roughness_anisotropy", 0.5)
        MAX_FLOAT("Parameters|transmission_dispersion_abbe_number", 20)
        MAX_FLOAT("Parameters|transmission_dispersion_scale", 0.5),
        0.25f * sqrtf(1.6f), 0.125f * sqrtf(1.6f));
    /* clang-format on */
}

Test(fbx, a_shaders_reflection_has_a_weight_and_a_color)
{
    /* clang-format off */
    const char *const shaders[] = {
        MAYA_FLOAT("specularRoughness", 0.5) MAYA_FLOAT("specular", 0.25)
        "  P: \"Maya|specularColor\", \"Vector3D\", \"Vector\", \"\",1,0.5,0\n",
        MAX_FLOAT("Parameters|roughness", 0.5) MAX_FLOAT("Parameters|reflectivity", 0.25)
        "  P: \"3dsMax|Parameters|refl_color\", \"ColorAndAlpha\", \"\", \"A\",1,0.5,0,1\n",
    };
    /* clang-format on */
    for (size_t i = 0; i < COUNT_OF(shaders); i++) {
        Model model = read_with_shader(shaders[i], "");
        const MeshMaterial *material = model.meshes.items[0].materials.items;
        cr_expect_eq(material->specular, 0.25f);
        expect_floats(material->specular_color, 1, 0.5f, 0);
        model_free(&model);
    }
}

Test(fbx, subsurface_scattering_is_a_warning, .init = cr_redirect_stderr)
{
    Model model =
        read_with_shader(MAYA_FLOAT("specularRoughness", 0.5) MAYA_FLOAT("subsurface", 1), "");
    expect_one_warning("a.fbx", ": ignored subsurface scattering, as in the material 'a'");
    model_free(&model);
}

Test(fbx, a_map_that_has_no_use_is_a_warning, .init = cr_redirect_stderr)
{
    Model model =
        read_with_shader("", " C: \"OP\",4,3, \"Maya|coat\"\n C: \"OP\",4,3, \"AmbientColor\"\n");
    expect_one_warning("a.fbx", ": ignored the map of 'Maya|coat'");
    model_free(&model);
}

Test(fbx, a_nurbs_surface_is_a_warning, .init = cr_redirect_stderr)
{
    Model model = read_model(write_triangle(
        " Geometry: 3, \"Geometry::b\", \"NurbsSurface\" {\n Type: \"NurbsSurface\"\n }\n",
        " C: \"OO\",3,2\n"));
    expect_one_warning(
        "a.fbx", ": ignored objects that assimp does not read, such as NURBS or levels of detail");
    model_free(&model);
}

#define NODE(id, name, properties) \
    " Model: " #id ", \"Model::" name "\", \"Mesh\" {\n Properties70: {\n" properties " }\n }\n"
#define VECTOR(name, values) "  P: \"" name "\", \"Vector3D\", \"\", \"A\"," values "\n"
#define VISIBILITY(value) "  P: \"Visibility\", \"Visibility\", \"\", \"A\"," #value "\n"

/* Model 4 has the triangle too, and is a child of model 3. */
#define CHILD_WITH_TRIANGLE " C: \"OO\",3,0\n C: \"OO\",4,3\n C: \"OO\",1,4\n"

static size_t count_placements(const char *objects)
{
    Model model = read_model(write_triangle(objects, CHILD_WITH_TRIANGLE));
    size_t count = model.placements.count;
    model_free(&model);
    return count;
}

Test(fbx, a_hidden_node_and_its_children_are_left_out)
{
    cr_expect_eq(count_placements(NODE(3, "a", VISIBILITY(1)) NODE(4, "b", VISIBILITY(1))), 2);
    cr_expect_eq(count_placements(NODE(3, "a", VISIBILITY(1)) NODE(4, "b", VISIBILITY(0))), 1);
    cr_expect_eq(count_placements(NODE(3, "a", VISIBILITY(0)) NODE(4, "b", VISIBILITY(1))), 1);
    cr_expect_eq(
        count_placements(NODE(3, "a", "") NODE(4, "b", "  P: \"Show\", \"bool\", \"\", \"\",0\n")),
        1);
}

/* A child that is 1 cm along X and a quarter turn about Z, in a parent scaled by (2, 3, 4). */
static Model read_child(int inherit_type, const char *more_properties)
{
    char *objects =
        format_text(NODE(3, "parent", VECTOR("Lcl Scaling", "2,3,4"))
                        NODE(4, "child",
                             "  P: \"InheritType\", \"enum\", \"\", \"\",%d\n" VECTOR(
                                 "Lcl Translation", "1,0,0") VECTOR("Lcl Rotation", "0,0,90") "%s"),
                    inherit_type, more_properties);
    Model model = read_model(write_triangle(objects, CHILD_WITH_TRIANGLE));
    release(objects);
    cr_assert_str_eq(model.placements.items[1].name, "child");
    cr_expect(model.placements.items[0].part == 1 && model.placements.items[1].part == 2);
    return model;
}

Test(fbx, a_child_takes_its_parents_scale_by_its_inherit_type)
{
    const double axis_lengths[3][3] = {{0.02, 0.03, 0.04}, {0.03, 0.02, 0.04}, {0.01, 0.01, 0.01}};
    for (int type = 0; type < 3; type++) {
        const double *length = axis_lengths[type];
        Model model = read_child(type, "");
        expect_transform(model.placements.items[1].transform, 0, -length[1], 0, 0.02, length[0], 0,
                         0, 0, 0, 0, length[2], 0);
        model_free(&model);
    }
}

Test(fbx, a_geometric_transform_applies_within_a_compensated_scale)
{
    Model model = read_child(2, VECTOR("GeometricTranslation", "5,0,0"));
    expect_transform(model.placements.items[1].transform, 0, -0.01, 0, 0.02, 0.01, 0, 0, 0.05, 0, 0,
                     0.01, 0);
    model_free(&model);
}

Test(fbx, a_missing_emission_image_does_not_make_a_lamp, .init = cr_redirect_stderr)
{
    Model model = read_model(write_triangle(
        " Material: 3, \"Material::screen\", \"\" {\n ShadingModel: \"phong\"\n Properties70: {\n"
        "  P: \"EmissiveColor\", \"Color\", \"\", \"A\",1,1,1\n }\n }\n"
        " Texture: 4, \"Texture::glow\", \"\" {\n RelativeFilename: \"glow.png\"\n }\n",
        " C: \"OO\",3,2\n C: \"OP\",4,3, \"EmissiveColor\"\n"));
    expect_floats(model.meshes.items[0].materials.items[0].emission, 0, 0, 0);
    expect_one_warning("a.fbx", ": cannot find the image 'glow.png'");
    model_free(&model);
}

Test(fbx, only_a_blend_shape_with_a_weight_is_a_warning, .init = cr_redirect_stderr)
{
    const char *const weights[] = {"0", "100"};
    for (size_t i = 0; i < COUNT_OF(weights); i++) {
        char *channel =
            format_text(" Deformer: 3, \"SubDeformer::smile\", \"BlendShapeChannel\" {\n"
                        "  DeformPercent: %s\n }\n",
                        weights[i]);
        Model model = read_model(write_triangle(channel, ""));
        model_free(&model);
        release(channel);
    }
    expect_one_warning("a.fbx", ": ignored the weights of blend shapes");
}

Test(fbx, binary_records_show_what_is_left_out, .init = cr_redirect_stderr)
{
    char bytes[] = "Kaydara FBX Binary  \0"
                   "\x0D"
                   "DeformPercentD\0\0\0\0\0\0\0\0"
                   "\x14RenderDivisionLevelsI\2\0\0\0";
    fbx_records_warn_of_omissions(
        &(Contents){.path = scratch_path("a.fbx"), .bytes = bytes, .size = sizeof bytes - 1});
    expect_one_warning("a.fbx", ": ignored subdivision");
}

Test(fbx, damaged_text_is_refused)
{
    expect_model_refusal(write_fbx("-4", ""), STATUS_BAD_SCENE, "line ");
    expect_model_refusal(write_fbx("-9", "}\n"), STATUS_BAD_SCENE, "index out of range");
    expect_model_refusal(scratch_write("a.fbx", ""), STATUS_BAD_SCENE, "the file is empty");
}

Test(fbx, an_array_does_not_get_the_memory_that_it_claims)
{
    const char *path = write_triangle(
        " Geometry: 3, \"Geometry::b\", \"Mesh\" {\n Vertices: *999999999 {\n a: 0,0,0\n }\n"
        "  PolygonVertexIndex: *3 {\n a: 0,0,-1\n }\n }\n",
        " C: \"OO\",3,2\n");
#ifdef __SANITIZE_ADDRESS__
    /* The sanitizer's `new` ends the child where the usual one throws. */
    expect_model_refusal(path, STATUS_BAD_SCENE, "passed its limit of 256 MB");
#else
    expect_model_refusal(path, STATUS_BAD_SCENE, "far more memory than a file of its size");
#endif
}

/* Puts the quad at the end of a chain of models, in which each link is given `repeats` times. */
static const char *write_chain(int length, int repeats)
{
    Text text = {0};
    text_append(&text,
                "FBXHeaderExtension: {\n FBXVersion: 7400\n}\nObjects: {\n"
                " Geometry: 9999, \"Geometry::a\", \"Mesh\" {\n Vertices: *9 {\n"
                " a: 0,0,0,1,0,0,1,1,0\n }\n PolygonVertexIndex: *3 {\n a: 0,1,-3\n }\n }\n");
    for (int i = 1; i <= length; i++) {
        text_append(&text, " Model: %d, \"Model::m%d\", \"Mesh\" {\n Version: 232\n }\n", i, i);
    }
    text_append(&text, "}\nConnections: {\n C: \"OO\",9999,%d\n", length);
    for (int i = 0; i < length * repeats; i++) {
        text_append(&text, " C: \"OO\", %d, %d\n", i / repeats + 1, i / repeats);
    }
    text_append(&text, "}\n");
    const char *path = scratch_write("a.fbx", text.items);
    array_free(&text);
    return path;
}

Test(fbx, models_nest_1000_deep_and_do_not_multiply_without_end)
{
    Model model = read_model(write_chain(1000, 1));
    cr_expect_eq(model.placements.count, 1);
    model_free(&model);
    expect_model_refusal(write_chain(60, 2), STATUS_BAD_SCENE, "assimp cannot read the file");
}

Test(fbx, a_model_that_contains_itself_is_refused)
{
    expect_model_refusal(write_fbx("-4", " C: \"OO\",2,3\n C: \"OO\",3,2\n}\n"), STATUS_BAD_SCENE,
                         "assimp cannot read the file");
}

Test(fbx, damaged_binary_is_refused_at_its_offset)
{
    const char bytes[] = "Kaydara FBX Binary  \0\x1A\0\xE8\x1C\0\0"
                         "\x37\0\0\0\1\0\0\0\x0E\0\0\0\1V";
    expect_model_refusal(scratch_write_bytes("a.fbx", bytes, sizeof bytes), STATUS_BAD_SCENE,
                         "offset 0x");
}

#endif
