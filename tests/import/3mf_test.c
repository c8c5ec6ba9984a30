/* 3MF: units, components, colours and textures, packages of several parts, and damage. */
#include <zip.h>

#include "tests/import/models.h"

#define VERTICES                                                       \
    "<vertices><vertex x='0' y='0' z='0'/><vertex x='1' y='0' z='0'/>" \
    "<vertex x='0' y='2' z='3'/></vertices>"
#define TRIANGLE(properties) "<triangle v1='0' v2='1' v3='2' " properties "/>"
#define OBJECT(attributes, triangles)                                       \
    "<object id='1' " attributes "><mesh>" VERTICES "<triangles>" triangles \
    "</triangles></mesh></object>"
#define MODEL(resources)                          \
    "<model unit='meter'><resources>\n" resources \
    "</resources><build><item objectid='1'/></build></model>"

static void add_file(zip_t *archive, const char *name, const char *text)
{
    zip_source_t *source = zip_source_buffer(archive, text, strlen(text), 0);
    zip_int64_t entry = zip_file_add(archive, name, source, 0);
    cr_assert_geq(entry, 0);
    zip_set_file_compression(archive, (zip_uint64_t)entry, ZIP_CM_DEFLATE, 0);
}

/* `other` is the text of "3D/other%20part", or NULL. */
static const char *write_package(const char *model, const char *other)
{
    const char *path = scratch_path("a.3mf");
    zip_t *archive = zip_open(path, ZIP_CREATE | ZIP_TRUNCATE, NULL);
    add_file(archive, "3D/root.model", model);
    add_file(archive, "_rels/.rels",
             "<Relationships><Relationship Target='/a.png' Type='x/thumbnail'/>"
             "<Relationship Target='/3D/root.model' Type='x/3dmodel'/></Relationships>");
    if (other) {
        add_file(archive, "3D/other%20part", other);
    }
    cr_assert_eq(zip_close(archive), 0);
    return path;
}

static void expect_bad_model(const char *model, const char *part_of_message)
{
    expect_model_refusal(write_package(model, NULL), STATUS_BAD_SCENE, part_of_message);
}

Test(three_mf, comes_in_metres_with_y_up)
{
    Model model = read_model(
        write_package("<model unit='inch'><resources>" OBJECT(
                          "name='cog'", TRIANGLE("")) "</resources>"
                                                      "<build><item objectid='1' transform='2 0 0 "
                                                      "0 1 0 0 0 1 10 0 0'/></build></model>",
                      NULL));
    cr_expect_str_eq(model.placements.items[0].name, "cog");
    expect_bounds(&model, 0.254, 0, -0.0508, 0.3048, 0.0762, 0);
    model_free(&model);
}

Test(three_mf, components_share_a_mesh_from_another_part_and_are_in_millimetres)
{
    Model model = read_model(write_package(
        "<model><resources><object id='1'><components>"
        "<component p:path='/3d/Other Part' objectid='1'/>"
        "<component p:path='/3D/other%20part' objectid='1' transform='1 0 0 0 1 0 0 0 1 0 0 7'/>"
        "</components></object></resources><build><item objectid='1'/></build></model>",
        MODEL(OBJECT("", TRIANGLE("")))));
    cr_expect_eq(model.meshes.count, 1);
    cr_expect_eq(model.placements.count, 2);
    cr_expect(model.placements.items[0].part == 2 && model.placements.items[1].part == 2);
    expect_bounds(&model, 0, 0, -0.002, 0.001, 0.01, 0);
    model_free(&model);
}

Test(three_mf, each_triangle_has_its_own_material_or_else_the_objects)
{
    Model model = read_model(
        write_package(MODEL("<basematerials id='2'><base name='red' displaycolor='#FF0000'/>"
                            "<base name='haze' displaycolor='#80808033'/></basematerials>" OBJECT(
                                "pid='2' pindex='1'", TRIANGLE("") TRIANGLE("pid='2' p1='0'"))),
                      NULL));
    const Mesh *mesh = model.meshes.items;
    const MeshMaterial *haze = &mesh->materials.items[mesh->triangle_materials[0]];
    expect_floats(haze->color, 0.2158605f, 0.2158605f, 0.2158605f);
    expect_floats(&haze->opacity, 0.2f);
    cr_expect_str_eq(mesh->materials.items[mesh->triangle_materials[1]].name, "red");
    model_free(&model);
}

Test(three_mf, corners_have_colours_which_may_be_mixtures)
{
    Model model = read_model(write_package(
        MODEL("<m:colorgroup id='2'><m:color color='#FF0000'/><m:color "
              "color='#0000ff'/></m:colorgroup>"
              "<basematerials id='3'><base displaycolor='#000000'/><base "
              "displaycolor='#A0A0A0'/></basematerials>"
              "<m:compositematerials id='4' matid='3' matindices='0 1'><m:composite values='0.2 "
              "0.8'/></m:compositematerials>" OBJECT("", TRIANGLE("pid='2' p1='0' p2='1' p3='0'")
                                                             TRIANGLE("pid='4' p1='0'"))),
        NULL));
    MeshAttribute colors = model.meshes.items[0].colors;
    cr_expect(model.meshes.items[0].materials.items[0].tinted_by_vertices);
    expect_floats(colors.values + 3 * (size_t)colors.indices[0], 1, 0, 0);
    expect_floats(colors.values + 3 * (size_t)colors.indices[1], 0, 0, 1);
    expect_floats(colors.values + 3 * (size_t)colors.indices[5], 0.2158605f);
    model_free(&model);
}

Test(three_mf, a_texture_comes_from_the_archive)
{
    Model model = read_model(
        write_package(MODEL("<m:texture2d id='2' path='/3D/other part' tilestylev='mirror'/>"
                            "<m:texture2dgroup id='3' texid='2'><m:tex2coord u='0' v='0'/>"
                            "<m:tex2coord u='0.25' v='2'/></m:texture2dgroup>" OBJECT(
                                "", TRIANGLE("pid='3' p1='0' p2='0' p3='1'"))),
                      "texels"));
    const Mesh *mesh = model.meshes.items;
    const MeshMap *map = &mesh->materials.items[0].color_map;
    cr_expect_str_eq(map->embedded, "texels");
    cr_expect(map->wrap[0] == MESH_REPEAT && map->wrap[1] == MESH_MIRROR);
    expect_floats(mesh->uvs[0].values + 2 * (size_t)mesh->uvs[0].indices[2], 0.25f, 2);
    model_free(&model);
}

Test(three_mf, an_extension_that_is_left_out_is_one_warning, .init = cr_redirect_stderr)
{
    Model model = read_model(
        write_package(MODEL(OBJECT("", TRIANGLE("") "<b:beamlattice/><b:beamlattice/>")), NULL));
    expect_one_warning("a.3mf", ": ignored what is not supported: 'beamlattice'");
    model_free(&model);
}

Test(three_mf, slices_are_left_out_with_a_warning, .init = cr_redirect_stderr)
{
    Model model =
        read_model(write_package(MODEL(OBJECT("s:slicestackid='2'", TRIANGLE(""))), NULL));
    expect_one_warning("a.3mf", ": ignored what is not supported: the slices of 'slicestackid'");
    model_free(&model);
}

Test(three_mf, a_bad_model_is_refused_at_its_line)
{
    expect_bad_model(MODEL(OBJECT("", "<triangle v1='0' v2='1' v3='3'/>")),
                     "3D/root.model:2: a triangle's 'v3'");
    expect_bad_model(MODEL("<object id='1'><vertex x='0,5' y='0' z='0'/></object>"),
                     ":2: a vertex's 'x' must be a number");
    expect_bad_model(MODEL("\n<object>"), ":3: the XML is damaged");
    expect_bad_model("<model unit='mile'/>", ":1: 'mile' is not one of");
    expect_bad_model(MODEL(""), "the object 1 is used but not defined");
    expect_bad_model(MODEL("<object id='1'><component objectid='1'/></object>"), "contains itself");
}

Test(three_mf, a_bad_archive_is_refused)
{
    write_package(MODEL(OBJECT("", TRIANGLE(""))), NULL);
    size_t size = 0;
    const char *whole = scratch_read("a.3mf", &size);
    expect_model_refusal(scratch_write_bytes("b.3mf", whole, size / 2), STATUS_BAD_SCENE,
                         "cut off");
    char *bytes = memcpy(allocate(size, 1), whole, size);
    bytes[80] ^= 1; /* within the first file's deflated data */
    expect_model_refusal(scratch_write_bytes("b.3mf", bytes, size), STATUS_BAD_SCENE,
                         "the compressed data is damaged");
    release(bytes);
}
