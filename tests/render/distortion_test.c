/* Lens distortion: a pixel's ray, and the way back to that pixel. */
#include <criterion/criterion.h>

#include "src/compile/view/lens.h"
#include "tests/support/command.h"

static const FilmSettings FILM = {.width = 640, .height = 480};

static Viewpoint viewpoint_with(Projection projection, double height)
{
    Viewpoint view = {.camera = {.projection = projection,
                                 .position = {1, 2, 3},
                                 .axes = basis_from_normal(normalize(vec3(1, 2, -2)))}};
    set_view_height(&view, &FILM, height);
    return view;
}

static void expect_round_trips(const Camera *camera)
{
    for (int y = 0; y <= 10; y++) {
        for (int x = 0; x <= 10; x++) {
            Vec2 pixel = vec2(0.5f + 63.9f * (float)x, 0.5f + 47.9f * (float)y);
            Ray ray = camera_ray(camera, pixel, vec2(0, 0));
            Vec2 back = {0};
            cr_assert(project_point(camera, add_scaled(ray.origin, ray.direction, 7), &back));
            cr_assert_lt(hypotf(back.x - pixel.x, back.y - pixel.y), 0.01f, "at %d, %d", x, y);
        }
    }
}

Test(distortion, projecting_undoes_each_kind_of_camera_ray)
{
    for (Projection kind = 0; kind <= PROJECTION_EQUIRECTANGULAR; kind++) {
        Viewpoint view = viewpoint_with(kind, kind == PROJECTION_EQUIRECTANGULAR ? M_PI : 1);
        expect_round_trips(&view.camera);
    }
}

/* Barrel, pincushion, moustache, and an action camera's. */
Test(distortion, is_inverted_out_to_the_corners)
{
    static const double lenses[][5] = {{-0.2, 0, 0, 0, 0},
                                       {2, 1, 0.02, -0.03, 0.5},
                                       {0.26, -0.95, -0.005, 0.003, 1.16},
                                       {-0.37, 0.2, 0.001, 0.002, -0.04}};
    for (size_t i = 0; i < sizeof lenses / sizeof *lenses; i++) {
        Viewpoint view = viewpoint_with(PROJECTION_PERSPECTIVE, 1);
        cr_assert(set_distortion(&view, &FILM, lenses[i]), "lens %zu", i);
        expect_round_trips(&view.camera);
    }
}

/* x = 0.3 and y = 0.4, so r^2 = 0.25 and the radial gain is 1.040625. */
Test(distortion, is_opencvs_with_y_down)
{
    Viewpoint view = {.camera.axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    set_intrinsics(&view, &FILM, (double[]){500, 400, 300, 200}, (double[]){640, 480});
    set_distortion(&view, &FILM, (double[]){0.1, 0.2, 0.01, 0.02, 0.2});
    Vec2 pixel = {0};
    cr_assert(project_point(&view.camera, vec3(0.6f, -0.8f, -2), &pixel));
    cr_expect_float_eq(pixel.x, 300 + 500 * (0.3121875f + 0.0024f + 0.0086f), 1e-3f);
    cr_expect_float_eq(pixel.y, 200 + 400 * (0.41625f + 0.0057f + 0.0048f), 1e-3f);
    cr_expect_not(project_point(&view.camera, vec3(0, 0, 2), &pixel));
}

static Run check_camera(const char *properties)
{
    return run_shell("echo 'camera { fov = 90; %s }; box { }; sun { }' | render - -q --check",
                     properties);
}

Test(distortion, that_folds_back_is_a_warning)
{
    cr_expect(contains(check_camera("distortion = [-0.5, 0, 0, 0]").err, "folds back"));
    cr_expect_str_empty(check_camera("distortion = [0.5, 0, 0, 0, 0.1]").err);
    expect_failure(check_camera("distortion = [1, 2, 3]"), 1, "four or five numbers");
    expect_failure(check_camera("distortion = [1, 2, 3, 4]; projection = \"orthographic\""), 1,
                   "needs a perspective");
}
