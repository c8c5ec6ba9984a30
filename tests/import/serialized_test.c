/* Mitsuba's serialized meshes, and a mesh's `shape`. */
#include "tests/import/models.h"
#include "tests/import/serialized_files.h"
#include "tests/render/readings.h"

Test(serialized, both_versions_and_precisions)
{
    const Square squares[] = {SQUARE(1), {1, false, 0, 3}, {2, true, 2, 3}};
    for (uint16_t version = 3; version <= 4; version++) {
        Model model = read_model(write_squares("a.serialized", version, squares, 3));
        cr_assert_eq(model.placements.count, 2);
        cr_expect_eq(model.placements.items[1].part, 3);
        cr_expect_str_eq(model.placements.items[1].name, version == 4 ? "square" : "");
        const Mesh *mesh = &model.meshes.items[1];
        cr_expect_arr_eq(mesh->positions.values, ((float[]){-2, -2, 0, 2, -2, 0}),
                         6 * sizeof(float));
        cr_expect_arr_eq(mesh->uvs[0].values, ((float[]){0, 1, 1, 1, 1, 0}), 6 * sizeof(float));
        cr_expect_arr_eq(mesh->positions.indices, ((uint32_t[]){0, 1, 2, 0, 2, 3}),
                         6 * sizeof(uint32_t));
        model_free(&model);
    }
}

Test(serialized, one_shape_needs_no_table)
{
    size_t size = 0;
    write_squares("a.serialized", 4, &(Square)SQUARE(1), 1);
    const char *bytes = scratch_read("a.serialized", &size);
    Model model = read_model(scratch_write_bytes("b.serialized", bytes, size - 12));
    cr_expect_eq(model.meshes.items[0].triangle_count, 2);
    model_free(&model);
    expect_model_refusal(scratch_write_bytes("c.serialized", bytes, size / 2), STATUS_BAD_SCENE,
                         "cut off");
}

Test(serialized, damage_is_named)
{
    const struct {
        uint16_t version;
        Square square;
        const char *words;
    } faults[] = {
        {5, SQUARE(1), "version is 5"},
        {4, {1, false, 2, 4}, "the index 4, but the shape has 4 vertices"},
        {4, {1, false, 3, 3}, "too short"},
        {4, {1, false, UINT64_MAX / 3, 3}, "too short"},
        {4, {1e300, true, 2, 3}, "NaN or too large"},
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        expect_model_refusal(write_squares("a.serialized", faults[i].version, &faults[i].square, 1),
                             STATUS_BAD_SCENE, faults[i].words);
    }
    expect_model_refusal(scratch_write("b.serialized", "text"), STATUS_BAD_SCENE, "not one of");
}

Test(serialized, shape_takes_one)
{
    write_squares("a.serialized", 4, (Square[]){SQUARE(1), SQUARE(2), {1, false, 0, 3}}, 3);
    const Reading readings[] = {
        {"at(1.5, 0); square(0)", GREY(0)},
        {"at(0.5, 0); square(0)", GREY(1)},
        {"at(1.5, 0); square(1)", GREY(1)},
        {"at(1.5, 0); square(0); group { translate = [0, 0, -1]; square(1) }", GREY(1)},
        {"at(1.5, 0); mesh { file = \"a.serialized\"; emission = 1 }", GREY(1)},
    };
    expect_readings("fn square(i) = mesh { file = \"a.serialized\"; shape = i; emission = 1; "
                    "material = black }",
                    readings, 1);

    scratch_write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    const char *const faults[][2] = {{"a.serialized\"; shape = 3", "count from 0 to 2"},
                                     {"a.serialized\"; shape = 2", "has no faces"},
                                     {"a.obj\"; shape = 0", "only for a .serialized"}};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        expect_failure(run_shell("echo 'mesh { file = \"%s }' | render --check -", faults[i][0]), 1,
                       faults[i][1]);
    }
}
