/* An OBJ's materials: finding libraries and images, and what their statements become. */
#include "tests/import/meshes.h"

#define BLENDER_4 "# Blender 4.2.0 MTL File: 'None'\n# www.blender.org\n\n"
#define BLENDER_2 "# Blender MTL File: 'None'\n# Material Count: 1\n\n"
#define MAYA_OBJ "# This file uses centimeters as units for non-parametric coordinates.\n\n"

static const char *write_exported(const char *obj_heading, const char *heading,
                                  const char *statements)
{
    char *library = format_text("%snewmtl m\n%s\n", heading, statements);
    scratch_write("a.mtl", library);
    release(library);
    char *obj =
        format_text("%smtllib a.mtl\n" TRIANGLE_VERTICES "usemtl m\nf 1 2 3\n", obj_heading);
    const char *path = scratch_write("a.obj", obj);
    release(obj);
    return path;
}

static const char *write_library(const char *statements)
{
    return write_exported("", "", statements);
}

/* The material, without the strings that the mesh owns. */
static MeshMaterial convert_exported(const char *obj_heading, const char *heading,
                                     const char *statements)
{
    Mesh mesh = read_mesh(write_exported(obj_heading, heading, statements));
    MeshMaterial material = mesh.materials.items[0];
    mesh_free(&mesh);
    cr_assert(material.defined);
    return material;
}

static MeshMaterial convert(const char *statements)
{
    return convert_exported("", "", statements);
}

static bool is_opaque_paint(MeshMaterial material)
{
    return material.kind == MESH_PRINCIPLED && material.opacity == 1 && material.transmission == 0;
}

Test(mtl, illum_and_ks_pick_the_kind)
{
    cr_expect_eq(convert("Kd 1 0 0").kind, MESH_DIFFUSE);
    cr_expect_eq(convert("Ks 1 1 1\nillum 1").kind, MESH_DIFFUSE);
    cr_expect_eq(convert("Ks 0 0 0\nillum 2\nPr 0.5").kind, MESH_DIFFUSE);
    cr_expect_eq(convert("Ks 0 0 0\nillum 7").kind, MESH_DIFFUSE);
    cr_expect_eq(convert("illum 4\nTf 1 1 1\nNi 1.00").kind, MESH_DIFFUSE);
    cr_expect_eq(convert("Ks 1\nillum 4").kind, MESH_GLASS);
    cr_expect_eq(convert("Ks 1\nillum 6").kind, MESH_GLASS);
    cr_expect_eq(convert("Ni 1.33\nillum 7").kind, MESH_GLASS);
    cr_expect_eq(convert("Ks 1\nillum 9").kind, MESH_GLASS);
    cr_expect_eq(convert("Ks 0.5").kind, MESH_PRINCIPLED);
    cr_expect_eq(convert("Pm 1").kind, MESH_PRINCIPLED);
}

Test(mtl, phong_values_become_physical_ones)
{
    MeshMaterial m = convert("\tkd 0.1 0.2 3\nKs 0.5\nNs 198\nNi 1\nKe 17 12 4\nd 0.25 # faint");
    expect_floats(m.color, 0.1f, 0.2f, 1);
    expect_floats(m.emission, 17, 12, 4);
    expect_floats(&m.roughness, sqrtf(0.1f));
    cr_expect_eq(m.ior, 1.5f);
    cr_expect_eq(m.opacity, 0.25f);
    cr_expect_eq(m.metallic, 0);
    cr_expect_eq(convert("Tr 0.25").opacity, 0.75f);
    cr_expect_eq(convert("d 1\nTr 1").opacity, 1);
}

/* Disney's alphas for these values are 0.25 divided and multiplied by the square root of 0.55. */
Test(mtl, anisotropy_keeps_both_of_disneys_alphas)
{
    MeshMaterial m = convert("Pr 0.5\naniso 0.5\nanisor 0.25");
    float across = m.roughness * m.roughness;
    float along = across + (1 - across) * m.anisotropy * m.anisotropy;
    cr_expect_float_eq(along, 0.25f / sqrtf(0.55f), 1e-6f);
    cr_expect_float_eq(across, 0.25f * sqrtf(0.55f), 1e-6f);
    cr_expect_eq(m.anisotropy_rotation, 90);
    cr_expect_eq(convert("Pr 0.5\naniso 0\nanisor 0.25").roughness, 0.5f);
}

Test(mtl, sheen_needs_no_highlight)
{
    MeshMaterial m = convert("Kd 0.1\nKs 0\nPs 0.2 0.4 0.6");
    cr_expect(m.kind == MESH_PRINCIPLED && m.specular == 0);
    expect_floats(m.sheen, 0.2f, 0.4f, 0.6f);
    cr_expect_eq(convert("Pr 0.5\nPs 0.2").specular, 1);
    cr_expect_eq(convert("Kd 0.1\nPs 0").kind, MESH_DIFFUSE);
}

Test(mtl, sheen_and_clearcoat_have_maps)
{
    scratch_write("a.png", "");
    Mesh mesh = read_mesh(write_library("map_Ps a.png\nmap_Pc a.png\nPcr 0.5\nmap_Pcr a.png"));
    const MeshMaterial *m = mesh.materials.items;
    cr_expect(m->sheen_map.path && m->clearcoat_map.path && m->clearcoat_roughness_map.path);
    cr_expect(m->sheen[2] == 1 && m->clearcoat == 1 && m->clearcoat_roughness == 0.5f);
    mesh_free(&mesh);
}

Test(mtl, pbr_keys_win_over_phong)
{
    MeshMaterial m = convert("Pr 0.2\nKs 1\nNs 10\nPm 0.3\nPc 0.5\nPcr 0.6\nNi 1.45");
    cr_expect_eq(m.roughness, 0.2f);
    cr_expect_eq(m.metallic, 0.3f);
    cr_expect_eq(m.clearcoat, 0.5f);
    cr_expect_eq(m.clearcoat_roughness, 0.6f);
    cr_expect_eq(m.ior, 1.45f);
}

Test(mtl, glass_and_mirrors_do_not_take_the_diffuse_color)
{
    MeshMaterial glass = convert("Kd 0 0 0\nKs 1 1 1\nTf 1 0.5 0.25\nNi 1.33\nillum 7");
    expect_floats(glass.color, 1, 0.5f, 0.25f);
    cr_expect_eq(glass.ior, 1.33f);
    cr_expect_eq(glass.roughness, 0);
    MeshMaterial mirror = convert("Kd 0.01\nKs 0.9 0.8 0.7\nillum 5");
    expect_floats(mirror.color, 0.9f, 0.8f, 0.7f);
    cr_expect_eq(mirror.metallic, 1);
}

Test(mtl, maps_have_options_and_names_with_spaces)
{
    const char *wood = scratch_write("old wood #2.png", "");
    const char *one = scratch_write("1.png", "");
    Mesh mesh = read_mesh(write_library("Kd 0 0 0\n"
                                        "map_Kd -s 2 3 1 -blendu off -o 0.5 old wood #2.png \n"
                                        "map_d -clamp on -imfchan m -mm 0 1 \"1.png\" # mask\n"
                                        "map_Bump -s 4 1.png -bm 3\nnorm 1.png\nmap_Pr 1.png"));
    const MeshMaterial *m = &mesh.materials.items[0];
    cr_expect_str_eq(m->color_map.path, wood);
    expect_floats(m->color, 1, 1, 1);
    expect_floats(m->color_map.scale, 2, 3);
    expect_floats(m->color_map.offset, 0.5f, 0);
    cr_expect(m->color_map.wrap[0] == MESH_REPEAT && m->color_map.channel == -1);
    cr_expect_str_eq(m->opacity_map.path, one);
    cr_expect(m->opacity_map.wrap[0] == MESH_CLAMP && m->opacity_map.channel == 3);
    cr_expect_str_eq(m->bump_map.path, one);
    expect_floats(m->bump_map.scale, 4, 1);
    expect_floats(&m->bump_height, 0.03f);
    cr_expect_str_eq(m->normal_map.path, one);
    cr_expect_str_eq(m->roughness_map.path, one);
    cr_expect_eq(m->roughness, 1);
    mesh_free(&mesh);
}

Test(mtl, maya_writes_illum_4_for_paint_and_tf_for_opacity)
{
    MeshMaterial red = convert("illum 4\nKd 0.8 0.1 0.1\nTf 1 1 1\nNi 1.00\nKs 0.5\nNs 18");
    cr_expect(is_opaque_paint(red));
    expect_floats(red.color, 0.8f, 0.1f, 0.1f);
    cr_expect(is_opaque_paint(convert("illum 4\nKd 0 0 0\nTf 1 1 1\nNi 1.00\nKs 0.5")));
    cr_expect(is_opaque_paint(convert("illum 4\nKd 0.8 0 0\nTf 0 0 0\nNi 1.00\nKs 0.5")));
    cr_expect(is_opaque_paint(convert_exported(MAYA_OBJ, "", "illum 4\nKd 0\nTf 1\nNi 1.5\nKs 1")));
    cr_expect_eq(convert("illum 4\nKd 0.5\nTf 0.25 0.25 0.25\nNi 1.00").opacity, 0.25f);
    MeshMaterial glass = convert_exported(MAYA_OBJ, "", "illum 4\nKd 1\nTf 0.25\nNi 1.5\nKs 1");
    cr_expect(glass.transmission == 0.75f && glass.opacity == 1);
    cr_expect_eq(convert_exported(MAYA_OBJ, "", "illum 4\nKd 0.5\nTf 0\nNi 1\nKs 1").kind,
                 MESH_GLASS);
}

Test(mtl, glass_needs_a_sign_besides_illum_and_is_not_faded)
{
    cr_expect(is_opaque_paint(convert("Kd 0.8 0.1 0.1\nKs 1\nNs 50\nillum 7")));
    cr_expect(is_opaque_paint(convert("Kd 0.8 0.1 0.1\nKs 1\nNi 1.5\nd 1\nillum 9")));
    cr_expect(is_opaque_paint(convert_exported(
        "", "# WaveFront *.mtl file (generated by CINEMA 4D)\n", "Kd 0\nKs 1\nillum 7")));
    cr_expect_eq(convert("Kd 0.8\nKs 1\nNi 1.5\nillum 7").kind, MESH_GLASS);
    cr_expect_eq(convert("Kd 0.8\nKs 1\nNi 1.5\nTf 0.5 1 0.5\nillum 4").kind, MESH_GLASS);
    MeshMaterial clear = convert("Kd 0\nKs 0.02\nd 0.1\nNi 1.5\nillum 4");
    cr_expect(clear.kind == MESH_GLASS && clear.opacity == 1);
    cr_expect_eq(convert("Kd 1 0 0\nKs 1\nd 0.75\nNi 1.5\nillum 9").transmission, 0.25f);
}

Test(mtl, blender_writes_a_principled_bsdf)
{
    MeshMaterial gold = convert_exported(
        "", BLENDER_4, "Ns 640\nKa 1 1 1\nKd 1 0.77 0.34\nKs 0.5\nNi 1.5\nd 1\nillum 3");
    expect_floats(gold.color, 1, 0.77f, 0.34f);
    expect_floats(&gold.roughness, 0.2f);
    cr_expect_eq(gold.metallic, 1);
    MeshMaterial faded =
        convert_exported("", BLENDER_4, "Ka 0.5\nKd 0\nKs 0.25\nNi 1.5\nd 0.5\nillum 6");
    cr_expect(faded.metallic == 0.5f && faded.opacity == 0.5f && faded.transmission == 0);
    expect_floats(faded.specular_color, 0.5f, 0.5f, 0.5f);
    MeshMaterial veil =
        convert_exported("", BLENDER_4, "Ka 1\nKd 0\nKs 0.5\nNi 1.5\nd 0.5\nillum 9");
    cr_expect(veil.kind == MESH_PRINCIPLED && veil.metallic == 0 && veil.opacity == 0.5f);
    cr_expect_eq(convert_exported("", BLENDER_4, "Ks 0.5\nillum 2\nPr 0\nTf 1 1 1").transmission,
                 1);
    cr_expect_eq(convert_exported("", BLENDER_4, "Kd 0\nKs 1\nillum 7").kind, MESH_GLASS);
}

Test(mtl, blenders_exponent_depends_on_its_version)
{
    const char *headings[] = {"# Blender v2.93.1 OBJ File: ''\n", "# Blender v3.1.2 OBJ File: ''\n",
                              "# Blender v2.79 (sub 0) OBJ File: ''\n"};
    const float expected[] = {0.5f, 1 - sqrtf(0.225f), powf(2 / (225 * 0.51f + 3), 0.25f)};
    for (size_t i = 0; i < COUNT_OF(headings); i++) {
        float roughness = convert_exported(headings[i], BLENDER_2, "Ns 225\nKs 0.5").roughness;
        expect_floats(&roughness, expected[i]);
    }
}

Test(mtl, blenders_maps_replace_their_values)
{
    const char *image = scratch_write("n.png", "");
    Mesh mesh = read_mesh(write_exported(
        "", BLENDER_2,
        "Ns 225\nKd 0.8\nKs 0.5\nmap_Kd n.png\nmap_Ns n.png\nrefl n.png\nmap_Bump -bm 0.4 n.png"));
    const MeshMaterial *m = mesh.materials.items;
    cr_expect(m->color[0] == 1 && m->roughness == 1 && m->metallic == 1 && m->normal_scale == 0.4f);
    cr_expect_str_eq(m->roughness_map.path, image);
    cr_expect_str_eq(m->metallic_map.path, image);
    mesh_free(&mesh);
    cr_expect_eq(
        convert_exported("", "# Exported from SketchUp\n", "Kd 0.5\nmap_Kd n.png").color[0], 1);
    cr_expect_eq(convert("Kd 0.5\nmap_Kd -mm 0 0.5 n.png").color[0], 0.25f);
}

Test(mtl, tr_1_is_opaque_unless_the_library_also_has_tr_0)
{
    cr_expect_eq(convert("Tr 1").opacity, 1);
    cr_expect_eq(convert("Tr 1\nnewmtl solid\nTr 0").opacity, 0);
    cr_expect_eq(convert("Tr 0.25\nnewmtl other\nTr 1").opacity, 0.75f);
    const char *meshlab = "#\n# Wavefront material file\n# Converted by Meshlab Group\n#\n";
    cr_expect_eq(convert_exported("", meshlab, "Tr 0.25\nnewmtl other\nTr 1").opacity, 0.25f);
}

Test(mtl, colors_up_to_255_are_srgb_bytes)
{
    MeshMaterial m = convert("Kd 255 128 0\nKe 17 12 4");
    expect_floats(m.color, 1, LINEAR_128, 0);
    expect_floats(m.emission, 17, 12, 4);
    MeshMaterial dark = convert("Kd 2 2 2\nnewmtl other\nKd 200 0 0");
    expect_floats(dark.color, 2 / 255.0f / 12.92f);
}

Test(mtl, names_from_windows_are_found)
{
    const char *image = scratch_write("Maps/Wood.PNG", "");
    Mesh mesh = read_mesh(write_library("map_Kd maps\\wood.png\n"
                                        "map_Ke C:\\My Models\\Chair\\MAPS\\WOOD.png"));
    cr_expect_str_eq(mesh.materials.items[0].color_map.path, image);
    cr_expect_str_eq(mesh.materials.items[0].emission_map.path, image);
    mesh_free(&mesh);
}

Test(mtl, faces_get_their_materials_from_any_library)
{
    const char *first = scratch_write("my first.mtl", "newmtl dark red\r\nKd 0.5 0 0\r\n");
    scratch_write("lib/b.mtl", "newmtl dark red\nKd 1\nnewmtl blue\nKd 0 0 1\nmap_Ke e.png");
    const char *image = scratch_write("lib/e.png", "");
    Mesh mesh = read_mesh(scratch_write(
        "a.obj", TRIANGLE_VERTICES "f 1 2 3\nusemtl blue\nf 1 2 3 3\nusemtl dark red \nf 1 2 3\n"
                                   "usemtl\nf 1 2 3\nmtllib my first.mtl lib\\b.mtl\n"
                                   "mtllib my first.mtl\n"));
    expect_indices(mesh.triangle_materials, MESH_NONE, 0, 0, 1, MESH_NONE);
    cr_assert_eq(mesh.materials.count, 2);
    cr_expect_str_eq(mesh.materials.items[0].emission_map.path, image);
    cr_expect_str_eq(mesh.materials.items[1].name, "dark red");
    expect_floats(mesh.materials.items[1].color, 0.5f, 0, 0);
    cr_assert_eq(mesh.companions.count, 2);
    cr_expect_str_eq(mesh.companions.items[0], first);
    mesh_free(&mesh);
}

Test(mtl, a_comment_may_follow_a_name_which_may_have_a_hash)
{
    scratch_write("a.mtl", "newmtl Red\nnewmtl Paint #1  # mine\nnewmtl Paint # 2\n");
    Mesh mesh = read_mesh(scratch_write("a.obj", "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\n"
                                                 "usemtl Red # the roof\nf 1 2 3\n"));
    cr_assert_eq(mesh.materials.count, 3);
    cr_expect_eq(mesh.triangle_materials[0], 0);
    cr_expect_str_eq(mesh.materials.items[1].name, "Paint #1");
    cr_expect_str_eq(mesh.materials.items[2].name, "Paint # 2");
    mesh_free(&mesh);
}

Test(mtl, a_missing_library_is_one_warning, .init = cr_redirect_stderr)
{
    Mesh mesh = read_mesh(scratch_write("a.obj", "mtllib not here.mtl\nmtllib not here.mtl\n"
                                                 "usemtl m\n" TRIANGLE_VERTICES "f 1 2 3\n"));
    cr_expect_not(mesh.materials.items[0].defined);
    expect_one_warning("a.obj", ":1: cannot find the material library 'not here.mtl'");
    mesh_free(&mesh);
}

Test(mtl, a_missing_image_is_one_warning, .init = cr_redirect_stderr)
{
    Mesh mesh = read_mesh(write_library("map_Kd gone.png\nmap_Ke gone.png"));
    cr_expect_null(mesh.materials.items[0].color_map.path);
    expect_floats(mesh.materials.items[0].emission, 0, 0, 0);
    expect_one_warning("a.mtl", ":2: cannot find the image 'gone.png'");
    mesh_free(&mesh);
}

Test(mtl, what_would_change_the_picture_is_one_warning, .init = cr_redirect_stderr)
{
    scratch_write("a.png", "");
    Mesh mesh = read_mesh(write_library("Ka 1\nmap_Ka a.png\nsharpness 60\nPs 0.0\naniso 0\n"
                                        "map_Kd -blendu on -mm 0 1 -t 0 0 0 a.png\n"
                                        "disp a.png\ndisp a.png\nmap_Ke -mm 0.5 1 a.png\n"
                                        "newmtl unused\nrefl -type sphere a.png"));
    char *rest = format_text(":8: ignored 'disp', which is not supported\nrender: warning: "
                             "%s:10: ignored '-mm', which is not supported",
                             scratch_path("a.mtl"));
    expect_one_warning("a.mtl", rest);
    release(rest);
    mesh_free(&mesh);
}

Test(mtl, vertex_colors_tint_a_material_without_a_texture)
{
    write_library("Kd 1");
    Mesh mesh = read_mesh(scratch_write(
        "a.obj", "mtllib a.mtl\nv 0 0 0 1 0 0\nv 1 0 0 1 0 0\nv 0 1 0 1 0 0\nusemtl m\nf 1 2 3\n"));
    cr_expect(mesh.materials.items[0].tinted_by_vertices);
    mesh_free(&mesh);
}

Test(mtl, a_material_that_no_library_has_is_a_warning, .init = cr_redirect_stderr)
{
    const char *obj = write_library("");
    scratch_write("a.mtl", "newmtl other\n");
    Mesh mesh = read_mesh(obj);
    cr_expect_not(mesh.materials.items[mesh.triangle_materials[0]].defined);
    expect_one_warning("a.obj", ": no library defines the material 'm'");
    mesh_free(&mesh);
}

Test(mtl, a_decimal_comma_is_refused_at_its_line)
{
    Mesh mesh;
    Error error;
    cr_assert_not(mesh_read(&mesh, write_library("Kd 1 0,5 0"), &error));
    cr_expect_eq(error.status, STATUS_BAD_SCENE);
    cr_expect(strstr(error.message, "a.mtl:2: '0,5' has a decimal comma"), "%s", error.message);
}
