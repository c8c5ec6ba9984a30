/* Where shapes are, and that they do not shadow themselves. */
#include "tests/render/readings.h"

/* `area` reads the area of a shape's front as seen down Z: one pixel's view is spread over the
 * whole of a wide lens that is focused on infinity. */
Test(shape, outlines_have_their_areas)
{
    const Reading readings[] = {
        {"area(disk { normal = [0, 3, 4]; radius = 2 })", GREY(0.8 * 4 * M_PI)},
        {"area(disk { normal = [0, 0, -1] })", GREY(0)},
        {"area(disk { normal = [0, 0, -1]; scale = [2, 1, -1] })", GREY(2 * M_PI)},
        {"area(cylinder { from = [-1, 0, 0]; to = [2, 0, 0]; radius = 1.5 })", GREY(9)},
        {"area(cylinder { to = [0, 1.2, 1.6] })", GREY(2.4 + 0.8 * M_PI)},
        {"area(cylinder { to = [0, 1.2, 1.6]; capped = false })", GREY(2.4)},
        {"area(cylinder { to = [0, 1.2, 1.6]; scale = -1 })", GREY(2.4 + 0.8 * M_PI)},
        {"area(points { positions = [[-1, 0, 0], [1, 0, 0]]; radius = 0.8 })",
         GREY(2 * M_PI * 0.8 * 0.8)},
        {"area(points { positions = [[0, 0, z] for z in [0, 0, -2, -4, -6, -30, -30.1]] })",
         GREY(M_PI * 1.5 * 1.5)},
        {"area(points { positions = [[0, 0, 0], [0, 0, -2]]; scale = [1, 0.5, 1] })",
         GREY(M_PI * 1.5 * 0.75)},
    };
    expect_readings("path { bounces = 0 } camera { fov = 1e-3; aperture = 3; focus = 1e9 }\n"
                    "fn area(shape) = instance { of = shape; emission = 9 * pi }",
                    readings, 1024);
}

Test(shape, fit_stands_a_mesh_on_the_origin_before_its_transform)
{
    const Reading readings[] = {
        {"at(0.99, 0.99); mesh { card() }", GREY(1)},
        {"at(-0.99, 0.01); mesh { card() }", GREY(1)},
        {"at(1.01, 0.5); mesh { card() }", GREY(0)},
        {"at(0, -0.01); mesh { card() }", GREY(0)},
        {"at(-2.99, 2.99); mesh { card(); scale = 3; rotate = [0, 0, 90] }", GREY(1)},
    };
    expect_readings("fn card() { fit = 2; emission = 1; faces = [[0, 1, 2, 3]]\n"
                    "    positions = [[10, 7, 90], [50, 7, 90], [50, 27, 90], [10, 27, 90]] }",
                    readings, 1);
}

/* [1, 1, 1, 1] turns X to Y, Y to Z and Z to X. */
Test(shape, a_quaternion_of_any_length_turns_between_scale_and_translate)
{
    const Reading readings[] = {
        {"at(0, 1); sphere { ball(); quaternion = [0, 0, sqrt(0.5), sqrt(0.5)] }", GREY(1)},
        {"at(0, -1); sphere { ball(); quaternion = [0, 0, 1e-30, -1e-30] }", GREY(1)},
        {"at(0, 1); group { quaternion = [1, 1, 1, 1]; sphere { ball() } }", GREY(1)},
        {"at(1, 0); group { quaternion = [1, 1, 1, 1]; sphere { ball([0, 0, 1]) } }", GREY(1)},
        {"at(5, 3); instance { of = sphere { ball() }; scale = [3, 1, 1]\n"
         "    quaternion = [0, 0, 2, 2]; translate = [5, 0, 0] }",
         GREY(1)},
    };
    expect_readings("fn ball(place = [1, 0, 0]) { center = place; radius = 0.01; emission = 1 }",
                    readings, 1);
}

Test(shape, points_are_drawn_in_their_colors)
{
    scratch_write("cloud.xyz", "x y z r g b\n0 0 0 255 0 0\n900 0 0 0 255 0\n");
    const Reading readings[] = {
        {"points { pair() }", GREY(1)},
        {"points { pair(); colors = [[1, 0, 0], [0.2, 0.4, 0.6]] }", {0.2, 0.4, 0.6}},
        {"points { pair(); colors = [0.2, 0.4, 0.6]; material = diffuse { } }", GREY(0.5)},
        {"group { material = diffuse { }; points { pair() } }", GREY(0.5)},
        {"points { file = \"cloud.xyz\"; radius = 1 }", {0, 1, 0}},
        {"points { file = \"cloud.xyz\"; radius = 1; colors = [0, 0, 1] }", {0, 0, 1}},
    };
    expect_readings(
        "sky; at(900, 0); fn pair() { positions = [[0, 0, 0], [900, 0, 0]]; radius = 1 }", readings,
        16);
}

/* A white convex shape vanishes under a white sky, unless rays that leave it meet it again. */
static void expect_no_self_shadowing(const char *size_and_place)
{
    const Reading readings[] = {
        {"put(sphere { })", GREY(1)},
        {"put(sphere { scale = [1, 0.2, -3] })", GREY(1)},
        {"put(box { })", GREY(1)},
        {"put(stored(box { scale = [1, -2, 1] }))", GREY(1)},
        {"put(disk { })", GREY(1)},
        {"put(plane { })", GREY(1)},
        {"put(cylinder { from = [0, -30, 0]; to = [0, 30, 0] })", GREY(1)},
    };
    char *shared = format_text("%s\nsky; direct; look(place + size * [1, 2, 9], place, size)\n"
                               "fn put(shape) = instance { of = shape; material = white\n"
                               "    scale = size; rotate = [40, 25, 10]; translate = place }",
                               size_and_place);
    expect_readings(shared, readings, 64);
    release(shared);
}

Test(shape, no_self_shadowing_at_any_scale_or_place)
{
    expect_no_self_shadowing("let size = 1e-4; let place = 0");
    expect_no_self_shadowing("let size = 1e4; let place = 0");
    expect_no_self_shadowing("let size = 1; let place = [1e4, -2e4, 3e4]");
}

/* A sphere of half its distance in radius lights a wall that faces it to a quarter. */
Test(shape, lights_do_not_shadow_themselves_at_any_scale_or_place)
{
    const Reading readings[] = {
        {"room(1e-4, 0, ball)", GREY(0.25)},
        {"room(1e4, 0, ball)", GREY(0.25)},
        {"room(1, [1e3, -2e3, 3e3], ball)", GREY(0.25)},
        {"room(1e-4, 0, lamp)", GREY(0.2)},
        {"room(1e4, 0, lamp)", GREY(0.2)},
        {"room(1, [1e3, -2e3, 3e3], lamp)", GREY(0.2)},
    };
    expect_readings("direct; let ball = sphere { center = [0, 0, 2] }\n"
                    "let lamp = disk { center = [0, 0, 2]; normal = [0, 0, -1] }\n"
                    "fn room(size, place, light) = group {\n"
                    "    scale = size; rotate = [40, 25, 10]; translate = place\n"
                    "    camera { position = [0, 0, 0.5]; fov = 0.01 } quad { material = white }\n"
                    "    instance { of = light; emission = 1 } }",
                    readings, 256);
}
