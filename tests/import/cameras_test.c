/* transforms.json files, as the common tools write them. */
#include "src/import/cameras.h"

#include <criterion/criterion.h>
#include <math.h>

#include "src/base/runtime.h"
#include "src/output/transforms.h"
#include "tests/support/command.h"
#include "tests/support/scratch.h"

#define POSE "'transform_matrix': [[0, 0, 1, 4], [0, 1, 0, 5], [-1, 0, 0, 6], [0, 0, 0, 1]]"
static const double TO_WORLD[16] = {0, 0, 1, 4, 0, 1, 0, 5, -1, 0, 0, 6, 0, 0, 0, 1};

static CameraFile file;
static Error error;
static int warnings;

static void free_file(void)
{
    camera_file_free(&file);
}

TestSuite(cameras, .fini = free_file);

static void count_warning(void *user, LogLevel level, const char *text)
{
    (void)user;
    warnings += level == LOG_WARNING && contains(text, "ignored the other terms");
}

/* The text has single quotes for double ones. */
static bool try_to_read(const char *text)
{
    static const Log LOG = {.write = count_warning};
    runtime_set_log(&LOG);
    char *json = format_text("%s", text);
    for (char *quote = strchr(json, '\''); quote; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    const char *path = scratch_write("a.json", json);
    release(json);
    camera_file_free(&file);
    return camera_file_read(&file, path, &error);
}

static const FileCamera *read_cameras(const char *text)
{
    cr_assert(try_to_read(text), "%s", error.message);
    return file.cameras.items;
}

static void expect_intrinsics(const FileCamera *camera, uint32_t width, uint32_t height,
                              const double expected[4])
{
    double found[4];
    file_camera_intrinsics(camera, width, height, found);
    for (int i = 0; i < 4; i++) {
        cr_expect_float_eq(found[i], expected[i], 1e-9, "%d is %g, not %g", i, found[i],
                           expected[i]);
    }
}

Test(cameras, of_blender_have_only_an_angle)
{
    const FileCamera *camera =
        read_cameras("\xEF\xBB\xBF{'camera_angle_x': 1.5707963267948966,\r\n"
                     "'frames': [{'file_path': './r_0', 'rotation': 1, " POSE "}]}");
    cr_assert(file.cameras.count == 1 && camera->width == 0 && file.sources.count == 1);
    cr_expect_str_eq(camera->file_path, "./r_0");
    cr_expect_arr_eq(camera->to_world, TO_WORLD, sizeof TO_WORLD);
    expect_intrinsics(camera, 800, 600, (double[]){400, 400, 400, 300});
}

Test(cameras, of_instant_ngp_scale_with_the_films_height)
{
    const FileCamera *camera = read_cameras(
        "{'camera_angle_x': 1, 'camera_angle_y': 1, 'fl_x': 100, 'fl_y': 110, 'cx': 90, 'cy': 55,"
        "'w': 200.0, 'h': 100.0, 'k1': 0.1, 'k2': 0.2, 'k3': 0.3, 'k4': 0, 'p1': 0.01, 'p2': "
        "'0.02',"
        "'is_fisheye': false, 'aabb_scale': 16, 'frames': [{" POSE "}]}");
    cr_assert(camera->width == 200 && camera->height == 100 && !camera->file_path);
    cr_expect_arr_eq(camera->distortion, ((double[]){0.1, 0.2, 0.01, 0.02, 0.3}),
                     sizeof(double[5]));
    expect_intrinsics(camera, 200, 100, (double[]){100, 110, 90, 55});
    expect_intrinsics(camera, 500, 200, (double[]){200, 220, 230, 110});
    cr_expect_eq(warnings, 0);
}

Test(cameras, take_a_frames_lens_before_the_tops)
{
    const FileCamera *cameras = read_cameras(
        "{'camera_model': 'OPENCV', 'fl_x': 100, 'fl_y': 110, 'w': 40, 'h': 30, 'k1': 0.5, "
        "'frames': ["
        "{'fl_x': null, " POSE "}, {'fl_x': 7, 'fl_y': 8, 'w': 20, 'cx': 3, 'k1': 0, " POSE "},"
        "{'x_fov': 90, " POSE "}, {'camera_angle_y': 1.5707963267948966, " POSE "}]}");
    expect_intrinsics(&cameras[0], 40, 30, (double[]){100, 110, 20, 15});
    expect_intrinsics(&cameras[1], 20, 30, (double[]){7, 8, 3, 15});
    expect_intrinsics(&cameras[2], 40, 30, (double[]){20, 20, 20, 15});
    expect_intrinsics(&cameras[3], 40, 30, (double[]){15, 15, 20, 15});
    cr_expect(cameras[0].distortion[0] == 0.5 && cameras[1].distortion[0] == 0);
}

Test(cameras, without_a_size_keep_their_pixels_square)
{
    const FileCamera *camera = read_cameras("{'x_fov': 90, 'y_fov': 90, 'frames': [{" POSE "}]}");
    expect_intrinsics(camera, 40, 30, (double[]){20, 20, 20, 15});
}

Test(cameras, take_a_matrix_in_any_of_its_shapes)
{
    const FileCamera *cameras = read_cameras(
        "{'fl_x': 1, 'frames': [{'transform_matrix': [[0, 0, 1, 4], [0, 1, 0, 5], [-1, 0, 0, 6]]},"
        "{'transform_matrix': [0, 0, 1, 4, 0, 1, 0, 5, -1, 0, 0, 6]},"
        "{'transform_matrix': [0, 0, 1, 4, 0, 1, 0, 5, -1, 0, 0, 6, 0, 1e-17, 0, 0.001]}]}");
    for (int i = 0; i < 3; i++) {
        cr_expect_arr_eq(cameras[i].to_world, TO_WORLD, sizeof TO_WORLD);
    }
}

Test(cameras, warn_once_of_terms_that_the_lens_lacks)
{
    const FileCamera *cameras =
        read_cameras("{'fl_x': 1, 'k4': 0.1, 'frames': [{" POSE "},"
                     "{'distortion_params': [1, 2, 3, 4, 5, 6], " POSE "}]}");
    cr_expect_arr_eq(cameras[1].distortion, ((double[]){1, 2, 5, 6, 3}), sizeof(double[5]));
    cr_expect_eq(warnings, 1);
}

#define WITH_TOP(members) "{" members ", 'frames': [{" POSE "}]}"
#define WITH_SECOND(members) "{'fl_x': 1, 'frames': [{" POSE "}, {" members "}]}"

Test(cameras, that_are_wrong_are_refused_by_their_json_path)
{
    const char *cases[][2] = {
        {"{'frames': [\n", "a.json:2: the JSON is cut off"},
        {"{'fl_x': NaN}", "a.json:1: the JSON is not well formed"},
        {"\xFF\xFE{", "UTF-16"},
        {"[]", "frames: expected a list"},
        {"{'frames': []}", "frames: expected a list"},
        {"{'frames': [1]}", "frames[0]: expected an object"},
        {WITH_TOP("'w': 4, 'h': 4"), "frames[0]: there is no 'fl_x'"},
        {WITH_TOP("'camera_angle_x': 40"),
         ": camera_angle_x: expected an angle between 0 and 3.14"},
        {WITH_TOP("'fl_x': 0"), ": fl_x: a focal length must be above 0"},
        {WITH_TOP("'fl_x': '1,5'"), ": fl_x: expected a number"},
        {WITH_TOP("'fl_x': 'nan'"), ": fl_x: nan is out of range"},
        {WITH_TOP("'fl_x': 1, 'h': 4"), ": h: 'w' and 'h' must be given together"},
        {WITH_TOP("'fl_x': 1, 'is_fisheye': true"), ": is_fisheye: only perspective"},
        {WITH_TOP("'camera_model': 'OPENCV_FISHEYE'"), ": camera_model: it is \"OPENCV_FISHEYE\""},
        {WITH_SECOND("'w': 1e9, " POSE), "frames[1].w: expected from 1 to 32768"},
        {WITH_SECOND("'file_path': 3, " POSE), "frames[1].file_path: expected a string"},
        {WITH_SECOND(""), "frames[1].transform_matrix: expected 3 or 4 rows"},
        {WITH_SECOND("'transform_matrix': [[1, 0, 0], [], []]"),
         "frames[1].transform_matrix[0]: expected a list of 4"},
        {WITH_SECOND("'transform_matrix': [[1, 0, 0, 0], [0, 1, null, 0], []]"),
         "frames[1].transform_matrix[1][2]: expected a number"},
        {WITH_SECOND("'transform_matrix': [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, 0]"), "mirror"},
        {WITH_SECOND("'transform_matrix': [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 4, 5, 6, 1]"),
         "the position belongs in the last column"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cr_assert_not(try_to_read(cases[i][0]), "%s", cases[i][0]);
        cr_expect_eq(error.status, STATUS_BAD_SCENE);
        cr_expect(contains(error.message, cases[i][1]), "%s", error.message);
    }
}

Test(cameras, come_back_exactly_from_a_file_that_we_wrote)
{
    Film film = {.settings = {30, 20}};
    Image image = {.film = &film,
                   .camera = {{0}, {10.0 / 3, 7.1, 15.5, 9.25}, {0.1, 0, 0.3, 0, 0.5}}};
    memcpy(image.camera.to_world, TO_WORLD, sizeof TO_WORLD);
    Transforms transforms = {0};
    transforms_add(&transforms, &image, scratch_path("a.png"));
    cr_assert(transforms_save(&transforms, scratch_path("a.json"), &error));
    transforms_free(&transforms);
    cr_assert(camera_file_read(&file, scratch_path("a.json"), &error), "%s", error.message);
    double intrinsics[4];
    file_camera_intrinsics(file.cameras.items, 30, 20, intrinsics);
    cr_expect_arr_eq(intrinsics, image.camera.intrinsics, sizeof intrinsics);
    cr_expect_arr_eq(file.cameras.items->distortion, image.camera.distortion, sizeof(double[5]));
    cr_expect_arr_eq(file.cameras.items->to_world, TO_WORLD, sizeof TO_WORLD);
}
