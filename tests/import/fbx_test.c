/* FBX: axes, units, materials, and files whose declared sizes are wrong. */
#include "src/base/text.h"
#include "tests/import/models.h"

#ifdef ASSIMP_MAJOR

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

Test(fbx, damaged_text_is_refused)
{
    expect_model_refusal(write_fbx("-4", ""), STATUS_BAD_SCENE, "the file is cut off");
    expect_model_refusal(write_fbx("-9", "}\n"), STATUS_BAD_SCENE, "index out of range");
    expect_model_refusal(write_fbx("-4", "}\nVideo: {\n Content: , \"AAAA\",\n\"A_AA\"\n}\n"),
                         STATUS_BAD_SCENE, "it is not base64");
    expect_model_refusal(write_fbx("-4", "}\nVideo: {\n Content: , \"AAAA\"\n A_AA_A\n}\n"),
                         STATUS_BAD_SCENE, "it is not base64");
    expect_model_refusal(scratch_write("a.fbx", "\nVertices: *999999999 {\n}\n"), STATUS_BAD_SCENE,
                         ":2: an array declares");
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
    expect_model_refusal(write_chain(1001, 1), STATUS_BAD_SCENE, "deeper than the limit of 1000");
    expect_model_refusal(write_chain(60, 2), STATUS_BAD_SCENE, "more copies than the limit");
}

#define ID(low) "L" low "\0\0\0\0\0\0\0"
#define LINK(end, child, parent) end "\0\0\0\3\0\0\0\x19\0\0\0\1CS\2\0\0\0OO" ID(child) ID(parent)

Test(fbx, a_model_that_contains_itself_is_refused)
{
    expect_model_refusal(write_fbx("-4", " C: \"OO\",2,3\n C: \"OO\",3,2\n}\n"), STATUS_BAD_SCENE,
                         "contains itself");
    const char bytes[] = "Kaydara FBX Binary  \0\x1A\0\xE8\x1C\0\0"
                         "\x36\0\0\0\1\0\0\0\x09\0\0\0\5Model" ID("\7") LINK("\x5D", "\7", "\0")
                             LINK("\x84", "\7", "\7") "\0\0\0\0\0\0\0\0\0\0\0\0\0";
    expect_model_refusal(scratch_write_bytes("a.fbx", bytes, sizeof bytes), STATUS_BAD_SCENE,
                         "contains itself");
}

Test(fbx, damaged_binary_is_refused_at_its_offset)
{
    /* One record, with an array of 2^28 doubles deflated into a byte. */
    const char bytes[] = "Kaydara FBX Binary  \0\x1A\0\xE8\x1C\0\0"
                         "\x37\0\0\0\1\0\0\0\x0E\0\0\0\1V"
                         "d\0\0\0\x10\1\0\0\0\1\0\0\0";
    expect_model_refusal(scratch_write_bytes("a.fbx", bytes, sizeof bytes), STATUS_BAD_SCENE,
                         "byte 42: an array declares 268435456 values");
    expect_model_refusal(scratch_write_bytes("a.fbx", bytes, 33), STATUS_BAD_SCENE,
                         "byte 31: the file is cut off");
}

#endif
