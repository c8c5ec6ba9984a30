/* Cameras made by hand, saved as a transforms.json. */
#include "src/output/transforms.h"

#include <criterion/criterion.h>
#include <jansson.h>
#include <math.h>
#include <unistd.h>

#include "tests/support/command.h"
#include "tests/support/scratch.h"

static const ImageCamera CAMERA = {{0, 0, 1, 0.1, 0, 1, 0, 2, -1, 0, 0, 3, 0, 0, 0, 1},
                                   .intrinsics = {50, 60, 50, 40}};

static Transforms transforms;
static json_t *root;

static void free_all(void)
{
    transforms_free(&transforms);
    json_decref(root);
}

TestSuite(transforms, .fini = free_all);

static void add_camera(ImageCamera camera, Window crop, const char *picture)
{
    Film film = {.settings = {100, 80, .window = crop}};
    transforms_add(&transforms, &(Image){.film = &film, .camera = camera}, picture);
}

static void save(const char *path)
{
    Error error;
    cr_assert(transforms_save(&transforms, path, &error), "%s", error.message);
    json_error_t problem;
    root = json_load_file(path, JSON_REJECT_DUPLICATES, &problem);
    cr_assert_not_null(root, "%s", problem.text);
}

static json_t *member(size_t frame, const char *key)
{
    return json_object_get(json_array_get(json_object_get(root, "frames"), frame), key);
}

static void expect_number(size_t frame, const char *key, double expected)
{
    cr_expect(json_is_number(member(frame, key)), "no %s", key);
    cr_expect_eq(json_number_value(member(frame, key)), expected, "%s", key);
}

Test(transforms, describes_the_picture_that_was_written)
{
    add_camera(CAMERA, (Window){0}, NULL);
    add_camera(CAMERA, (Window){10, 5, 30, 20}, NULL);
    save(scratch_path("a.json"));
    const char *keys[] = {"fl_x", "fl_y", "cx", "cy", "w", "h"};
    const double expected[2][6] = {{50, 60, 50, 40, 100, 80}, {50, 60, 40, 35, 30, 20}};
    for (size_t i = 0; i < 12; i++) {
        expect_number(i / 6, keys[i % 6], expected[i / 6][i % 6]);
    }
    for (size_t i = 0; i < 16; i++) {
        json_t *row = json_array_get(member(1, "transform_matrix"), i / 4);
        cr_expect_eq(json_real_value(json_array_get(row, i % 4)), CAMERA.to_world[i]);
    }
    cr_expect_float_eq(json_real_value(json_object_get(root, "camera_angle_x")), M_PI / 2, 1e-15);
    cr_expect_null(json_object_get(root, "w"), "the frames' lenses differ");
    cr_expect(!member(0, "k1") && !member(0, "camera_model") && !member(0, "file_path"));
}

Test(transforms, has_a_shared_lens_at_the_top_too)
{
    ImageCamera camera = CAMERA;
    camera.distortion[2] = 0.01;
    add_camera(camera, (Window){0}, NULL);
    add_camera(camera, (Window){0}, NULL);
    save(scratch_path("a.json"));
    cr_expect_eq(json_integer_value(json_object_get(root, "h")), 80);
    cr_expect_eq(json_real_value(json_object_get(root, "p1")), 0.01);
    cr_expect_str_eq(json_string_value(json_object_get(root, "camera_model")), "OPENCV");
}

Test(transforms, gives_every_frame_distortion_if_one_has_it)
{
    ImageCamera camera = CAMERA;
    memcpy(camera.distortion, (double[]){1, 2, 3, 4, 5}, sizeof camera.distortion);
    add_camera(CAMERA, (Window){0}, NULL);
    add_camera(camera, (Window){0}, NULL);
    save(scratch_path("a.json"));
    const char *keys[] = {"k1", "k2", "p1", "p2", "k3"};
    for (int i = 0; i < 5; i++) {
        expect_number(0, keys[i], 0);
        expect_number(1, keys[i], i + 1);
    }
}

Test(transforms, marks_a_camera_that_is_no_perspective)
{
    ImageCamera camera = CAMERA;
    camera.projection = PROJECTION_ORTHOGRAPHIC;
    add_camera(camera, (Window){0}, NULL);
    save(scratch_path("a.json"));
    cr_expect_str_eq(json_string_value(member(0, "camera_model")), "ORTHOGRAPHIC");
}

Test(transforms, names_pictures_from_its_own_folder)
{
    expect_success(run_shell("mkdir -p deep/set other && ln -s deep/set set && "
                             "ln -s ../../other set/images"));
    cr_assert_eq(chdir(scratch_folder()), 0);
    const char *cases[][2] = {
        {"set/\"a\\\" \xC3\xA9%s.png", "\"a\\\" \xC3\xA9%s.png"},
        {"set/images/a.png", "images/a.png"},
        {"a.png", "../../a.png"},
        {"deep/settle/not/yet/a.png", "../settle/not/yet/a.png"},
        {scratch_path("set/b/a.png"), "b/a.png"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        add_camera(CAMERA, (Window){0}, cases[i][0]);
    }
    save("set/a.json");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cr_expect_str_eq(json_string_value(member(i, "file_path")), cases[i][1]);
    }
}

Test(transforms, refuses_a_name_that_json_cannot_hold)
{
    add_camera(CAMERA, (Window){0}, scratch_path("caf\xE9.png"));
    Error error;
    cr_assert_not(transforms_save(&transforms, scratch_path("a.json"), &error));
    cr_assert(contains(error.message, "not UTF-8"), "%s", error.message);
    cr_assert_str_empty(scratch_list("."));
}
