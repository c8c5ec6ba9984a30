/* COLLADA: axes, units, skins, and the materials of the common profile. */
#include "tests/import/models.h"

#ifdef ASSIMP_MAJOR

#define BINDING                                                                    \
    "<bind_material><technique_common><instance_material symbol='s' target='#m'/>" \
    "</technique_common></bind_material>"
#define TRIANGLE_NODE \
    "<node id='n'><instance_geometry url='#g'>" BINDING "</instance_geometry></node>"

typedef struct {
    const char *asset, *shader, *libraries, *nodes;
} Parts;

/* A triangle with sides of 1 along x and y. */
static const char *write_collada(Parts parts)
{
    char *text = format_text(
        "<?xml version='1.0'?>\n<COLLADA version='1.4.1'><asset>%s</asset>"
        "<library_effects><effect id='e'><profile_COMMON><technique sid='t'>%s</technique>"
        "</profile_COMMON></effect></library_effects><library_materials>"
        "<material id='m' name='paint'><instance_effect url='#e'/></material></library_materials>"
        "<library_geometries><geometry id='g'><mesh><source id='p'>"
        "<float_array id='a' count='9'>0 0 0 1 0 0 0 1 0</float_array><technique_common>"
        "<accessor source='#a' count='3' stride='3'><param name='X' type='float'/>"
        "<param name='Y' type='float'/><param name='Z' type='float'/></accessor>"
        "</technique_common></source><vertices id='v'><input semantic='POSITION' source='#p'/>"
        "</vertices><triangles count='1' material='s'>"
        "<input semantic='VERTEX' source='#v' offset='0'/><p>0 1 2</p></triangles></mesh>"
        "</geometry></library_geometries>%s<library_visual_scenes><visual_scene id='scene'>%s"
        "</visual_scene></library_visual_scenes>"
        "<scene><instance_visual_scene url='#scene'/></scene></COLLADA>",
        parts.asset ? parts.asset : "", parts.shader ? parts.shader : "<lambert/>",
        parts.libraries ? parts.libraries : "", parts.nodes ? parts.nodes : TRIANGLE_NODE);
    const char *path = scratch_write("a.dae", text);
    release(text);
    return path;
}

/* The material, without the strings that the model owns. */
static MeshMaterial convert(const char *asset, const char *shader)
{
    Model model = read_model(write_collada((Parts){.asset = asset, .shader = shader}));
    MeshMaterial material = model.meshes.items[0].materials.items[0];
    cr_expect_str_eq(material.name, "paint");
    model_free(&model);
    return material;
}

Test(collada, comes_in_metres_with_y_up)
{
    Model model = read_model(
        write_collada((Parts){.asset = "<unit meter='0.0254'/><up_axis>Z_UP</up_axis>"}));
    expect_bounds(&model, 0, 0, -0.0254, 0.0254, 0, 0);
    model_free(&model);
}

#define SOURCE(id, array, count, values, stride, type)                                     \
    "<source id='" id "'><" array " id='" id "a' count='" count "'>" values "</" array ">" \
    "<technique_common><accessor source='#" id "a' count='1' stride='" stride "'>"         \
    "<param type='" type "'/></accessor></technique_common></source>"

/* Its one joint is 5 up. */
static Model read_skinned(const char *bind_shape)
{
    char *library = format_text(
        "<library_controllers><controller id='c'><skin source='#g'>"
        "%s%s%s%s"
        "<joints><input semantic='JOINT' source='#j'/>"
        "<input semantic='INV_BIND_MATRIX' source='#b'/></joints>"
        "<vertex_weights count='3'><input semantic='JOINT' source='#j' offset='0'/>"
        "<input semantic='WEIGHT' source='#w' offset='1'/><vcount>1 1 1</vcount>"
        "<v>0 0 0 0 0 0</v></vertex_weights></skin></controller></library_controllers>",
        bind_shape, SOURCE("j", "Name_array", "1", "hips", "1", "name"),
        SOURCE("b", "float_array", "16", "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1", "16", "float4x4"),
        SOURCE("w", "float_array", "1", "1", "1", "float"));
    Model model = read_model(write_collada((Parts){
        .libraries = library,
        .nodes = "<node id='hips' sid='hips' type='JOINT'><translate>0 5 0</translate></node>"
                 "<node id='n'><scale>0.01 0.01 0.01</scale><instance_controller url='#c'>"
                 "<skeleton>#hips</skeleton></instance_controller></node>"}));
    release(library);
    return model;
}

Test(collada, a_skin_has_the_size_and_place_of_its_joints)
{
    Model model =
        read_skinned("<bind_shape_matrix>2 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</bind_shape_matrix>");
    expect_bounds(&model, 0, 5, 0, 2, 6, 0);
    model_free(&model);
}

Test(collada, a_skin_need_not_have_a_bind_shape_matrix)
{
    Model model = read_skinned("");
    expect_bounds(&model, 0, 5, 0, 1, 6, 0);
    model_free(&model);
}

Test(collada, a_mesh_with_a_morph_is_read_as_it_is_stored, .init = cr_redirect_stderr)
{
    char *library = format_text(
        "<library_controllers><controller id='c'><morph method='NORMALIZED' source='#g'>%s%s"
        "<targets><input semantic='MORPH_TARGET' source='#t'/>"
        "<input semantic='MORPH_WEIGHT' source='#w'/></targets></morph></controller>"
        "</library_controllers>",
        SOURCE("t", "IDREF_array", "1", "g", "1", "IDREF"),
        SOURCE("w", "float_array", "1", "0.5", "1", "float"));
    Model model = read_model(write_collada(
        (Parts){.libraries = library, .nodes = "<node><instance_controller url='#c'/></node>"}));
    expect_one_warning("a.dae", ": ignored the weights of <morph>");
    expect_bounds(&model, 0, 0, 0, 1, 1, 0);
    model_free(&model);
    release(library);
}

Test(collada, utf16_is_named_as_the_cause)
{
    expect_model_refusal(scratch_write_bytes("a.dae", "\xFF\xFE<\0C\0", 6), STATUS_BAD_SCENE,
                         "save it as UTF-8");
}

Test(collada, a_colour_may_have_white_space_around_it)
{
    MeshMaterial material =
        convert(NULL, "<lambert><diffuse><color>\r\n  0.1 0.2 0.3 1 </color></diffuse></lambert>");
    cr_expect_eq(material.kind, MESH_DIFFUSE);
    expect_floats(material.color, 0.1f, 0.2f, 0.3f);
}

Test(collada, a_highlight_is_as_wide_as_its_exponent_says)
{
    MeshMaterial material = convert(NULL, "<phong><specular><color>1 1 1 1</color></specular>"
                                          "<shininess><float>30</float></shininess></phong>");
    cr_expect_eq(material.kind, MESH_PRINCIPLED);
    expect_floats(&material.roughness, 0.5f);
}

#define TOOL(name) "<contributor><authoring_tool>" name "</authoring_tool></contributor>"
#define SEE_THROUGH(amount)                                            \
    "<transparent opaque='A_ONE'><color>1 1 1 1</color></transparent>" \
    "<transparency><float>" amount "</float></transparency>"

Test(collada, transparency_is_read_as_its_exporter_means_it)
{
    const char *shader = "<lambert>" SEE_THROUGH("0.25") "</lambert>";
    cr_expect_eq(convert(NULL, shader).opacity, 0.25f);
    cr_expect_eq(convert(TOOL("Google SketchUp 6.0"), shader).opacity, 0.75f);
    cr_expect_eq(convert(NULL, "<lambert>" SEE_THROUGH("0") "</lambert>").opacity, 1);
}

Test(collada, an_index_makes_glass_of_what_is_transparent)
{
    const char *shader = "<lambert>" SEE_THROUGH(
        "0.25") "<index_of_refraction><float>1.4</float></index_of_refraction></lambert>";
    MeshMaterial glass = convert(NULL, shader);
    expect_floats(((float[]){glass.transmission, glass.ior, glass.opacity}), 0.75f, 1.4f, 1);
    cr_expect_eq(convert(TOOL("Blender 3.6.0"), shader).transmission, 0);
}

Test(collada, blenders_reflectivity_is_metal)
{
    const char *shader = "<lambert><reflectivity><float>1</float></reflectivity></lambert>";
    cr_expect_eq(convert(TOOL("Blender 3.6.0"), shader).metallic, 1);
    cr_expect_eq(convert(NULL, shader).metallic, 0);
}

Test(collada, an_instance_from_another_file_is_a_warning, .init = cr_redirect_stderr)
{
    Model model = read_model(write_collada(
        (Parts){.nodes = TRIANGLE_NODE "<node><instance_node url='b.dae#n'/></node>"}));
    expect_one_warning("a.dae", ": ignored an instance of a node in another file");
    model_free(&model);
}

Test(collada, damage_is_refused)
{
    expect_model_refusal(write_collada((Parts){.nodes = "<node>"}), STATUS_BAD_SCENE, "XML");
    expect_model_refusal(
        write_collada((Parts){.nodes = "<node id='a'><instance_node url='#a'/></node>"}),
        STATUS_BAD_SCENE, "assimp cannot read the file");
}

#endif
