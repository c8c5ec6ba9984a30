/* What the parent makes of a model that arrives whole, cut off or corrupted. */
#include "src/import/isolation/model_transfer.h"

#include "tests/import/models.h"

static Model textured_triangle(void)
{
    scratch_write("a.png", "");
    scratch_write("a.mtl", "newmtl red\nKd 1 0 0\nmap_Kd a.png\n");
    return read_model(scratch_write("a.obj", "mtllib a.mtl\nusemtl red\n" TRIANGLE_VERTICES
                                             "vt 0 1\nf 1/1 2/1 3/1\n"));
}

/* Leaves out the last `lost` bytes on the way. */
static bool arrives(Model *model, size_t lost, Model *copy)
{
    static char bytes[4096];
    Channel sender = {.stream = fmemopen(bytes, sizeof bytes, "w"), .is_sender = true};
    model_transfer(&sender, model);
    size_t size = (size_t)ftell(sender.stream);
    fclose(sender.stream);
    Channel receiver = {.stream = fmemopen(bytes, size > lost ? size - lost : 0, "r")};
    *copy = (Model){0};
    model_transfer(&receiver, copy);
    fclose(receiver.stream);
    return !receiver.is_broken;
}

static void expect_rejection(Model *model, size_t lost)
{
    Model copy;
    cr_expect_not(arrives(model, lost, &copy));
    model_free(&copy);
}

Test(model_transfer, gives_a_deep_copy)
{
    Model model = textured_triangle();
    Model copy;
    cr_assert(arrives(&model, 0, &copy));
    model_free(&model);
    const Mesh *mesh = copy.meshes.items;
    expect_floats(mesh->uvs[0].values, 0, 1);
    cr_expect_eq(mesh->positions.indices[2], 2);
    cr_expect_str_eq(mesh->materials.items[0].color_map.path, scratch_path("a.png"));
    cr_expect(file_records_are_current(&copy.sources));
    model_free(&copy);
}

Test(model_transfer, a_model_cut_off_anywhere_is_rejected_and_can_be_freed)
{
    Model model = textured_triangle();
    for (size_t lost = 1; lost < 2048; lost++) {
        expect_rejection(&model, lost);
    }
    model_free(&model);
}

Test(model_transfer, a_bad_index_or_coordinate_is_rejected)
{
    for (int damage = 0; damage < 4; damage++) {
        Model model = textured_triangle();
        Mesh *mesh = model.meshes.items;
        mesh->positions.indices[1] = damage == 0 ? 3 : 1;
        mesh->positions.values[4] = damage == 1 ? NAN : 0;
        mesh->triangle_materials[0] = damage == 2;
        model.placements.items[0].mesh = damage == 3;
        expect_rejection(&model, 0);
        model_free(&model);
    }
}
