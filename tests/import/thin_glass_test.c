/* Which faces of a file's glass are a sheet, and which bound a solid. */
#include "tests/import/boxes.h"

static const Winding CLEAN[6] = {AS_IT_IS};

static Text glass_obj(void)
{
    scratch_write("a.mtl", "newmtl glass\nKs 1\nNi 1.5\nillum 7\nnewmtl wall\nKd 1\n");
    Text obj = {0};
    text_append(&obj, "mtllib a.mtl\nusemtl glass\n");
    return obj;
}

/* The thin triangles must be the first `count`. */
static void expect_thin(Text *obj, uint32_t count)
{
    Mesh mesh = read_obj_text(obj);
    for (uint32_t i = 0; i < mesh.triangle_count; i++) {
        const MeshMaterial *material = &mesh.materials.items[mesh.triangle_materials[i]];
        cr_expect_eq(material->thin, i < count, "triangle %u", i);
        cr_expect(!material->thin || strcmp(material->name, "glass") == 0);
    }
    mesh_free(&mesh);
}

static void add_pane(Text *obj, float z, Winding winding)
{
    add_quad(obj, (Vec3[]){{-5, -5, z}, {5, -5, z}, {5, 5, z}, {-5, 5, z}}, winding);
}

Test(thin_glass, panes_are_thin_even_if_stacked_or_doubled)
{
    Text obj = glass_obj();
    add_pane(&obj, 0, AS_IT_IS);
    add_pane(&obj, 0.01f, AS_IT_IS);
    add_pane(&obj, 20, DOUBLED);
    expect_thin(&obj, 8);
}

Test(thin_glass, a_tube_a_bowl_and_a_doubled_box_are_thin)
{
    const Winding shapes[][6] = {
        {LEFT_OUT, LEFT_OUT}, {LEFT_OUT}, {DOUBLED, DOUBLED, DOUBLED, DOUBLED, DOUBLED, DOUBLED}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        Text obj = glass_obj();
        add_box(&obj, broadcast(0.0f), broadcast(1.0f), 0, shapes[i]);
        expect_thin(&obj, UINT32_MAX);
    }
}

Test(thin_glass, a_solid_stays_one_beside_a_pane_of_the_same_material)
{
    const float cracks[] = {0, 1e-4f, 0.005f};
    const Vec3 sizes[] = {{1, 1, 1}, {1, 1, 0.1f}, {1e-4f, 1e-4f, 1e-4f}};
    for (size_t i = 0; i < COUNT_OF(cracks) * COUNT_OF(sizes); i++) {
        Text obj = glass_obj();
        add_pane(&obj, 1.1f, AS_IT_IS);
        add_box(&obj, broadcast(0.0f), sizes[i / 3], cracks[i % 3], CLEAN);
        expect_thin(&obj, 2);
    }
}

Test(thin_glass, solids_that_touch_stay_solid)
{
    Text obj = glass_obj();
    for (int i = 0; i < 3; i++) {
        add_box(&obj, vec3(2.0f * (float)i, 0, 0), broadcast(1.0f), 0, CLEAN);
    }
    expect_thin(&obj, 0);
}

Test(thin_glass, walls_do_not_close_a_window)
{
    Text obj = glass_obj();
    add_box(&obj, broadcast(0.0f), broadcast(1.0f), 0,
            (Winding[6]){AS_IT_IS, LEFT_OUT, LEFT_OUT, LEFT_OUT, LEFT_OUT, LEFT_OUT});
    text_append(&obj, "usemtl wall\n");
    add_box(&obj, broadcast(0.0f), broadcast(1.0f), 0, (Winding[6]){LEFT_OUT});
    expect_thin(&obj, 2);
}
