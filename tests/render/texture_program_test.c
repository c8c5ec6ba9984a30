/* Arithmetic on textures, coordinates, ramps and triplanar images, in each place that reads one. */
#include "tests/render/pngs.h"
#include "tests/render/readings.h"

/* `color` shows a texture as a colour, and `number` as data, at these coordinates. */
#define SHARED                                                                             \
    "let unit = quad { corner = 0; u = [1, 0, 0]; v = [0, 1, 0] }\n"                       \
    "fn color(t, u = 0.25, v = 0.75) { at(u, v); instance { of = unit; emission = t } }\n" \
    "fn number(t, u = 0.25, v = 0.75) { at(u, v); sky\n"                                   \
    "    instance { of = unit; material = mix { a = black; b = white; amount = t } } }\n"  \
    "fn space(name) = coordinate { space = name }\n"                                       \
    "let p = coordinate { }\n"                                                             \
    "let four = image { file = \"four.png\"; filter = \"nearest\" }\n"                     \
    "let cube = image { file = \"four.png\"; filter = \"nearest\"; projection = \"triplanar\" }\n"

TestSuite(texture_program, .init = write_four_png);

Test(texture_program, coordinates_follow_shapes_and_instances)
{
#define MOVED "; scale = [-2, 4, 1]; translate = [1, 1, -3]"
#define SLOPE "quad { u = [2, 0, -3]; corner = [-1, -1, 1.5] }"
    const Reading readings[] = {
        {"color(p)", {0.25, 0.75, 0}},
        {"at(2, 3); quad { emission = 5 + space(\"object\")" MOVED " }", {4.5, 5.5, 5}},
        {"at(2, 3); quad { emission = 5 + space(\"world\")" MOVED " }", {7, 8, 2}},
        {"at(2, 3); instance { of = stored(quad { scale = 2 }); emission = 5 + "
         "space(\"object\")" MOVED " }",
         {4.75, 5.25, 5}},
        {"at(2, 3); instance { of = stored(quad { }); emission = 5 + space(\"world\")" MOVED " }",
         {7, 8, 2}},
        {"at(0.6, 0); sphere { emission = 1 + space(\"normal\") }", {1.6, 1, 1.8}},
        {"at(1, 1); group { " SLOPE "; emission = 1 + space(\"normal\")" MOVED " }", {0.4, 1, 1.8}},
        {"at(1, 1); instance { of = stored(" SLOPE "); emission = 1 + space(\"normal\")" MOVED " }",
         {0.4, 1, 1.8}},
        {"at(0.2, 0.2); mesh { positions = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]; faces = [[0, 1, 2]]\n"
         "    normals = [[0, 3, 4] for i in range(3)]; emission = space(\"normal\") }",
         {0, 0.6, 0.8}},
        {"look([0, 0, -5]); quad { two_sided = true; emission = 1 + space(\"normal\") }",
         {1, 1, 2}},
    };
    expect_readings(SHARED, readings, 4);
}

Test(texture_program, ramps)
{
    const Reading readings[] = {
        {"color(ramp { of = p })", GREY(0.25)},
        {"color(ramp { of = p; colors = [1, 3, 0] })", GREY(2)},
        {"color(ramp { of = p.y; colors = [9, [4, 0, 0], [0, 2, 0]] })", {2, 1, 0}},
        {"color(ramp { of = p; colors = [[1, 2, 3]] })", {1, 2, 3}},
        {"color(ramp { of = p; colors = [2, 3]; low = 0.5; high = 0.6 })", GREY(2)},
        {"color(ramp { of = p; colors = [2, 3]; low = -1; high = 0 })", GREY(3)},
        {"color(ramp { of = p; low = 1; high = 0 })", GREY(0.75)},
        {"color(ramp { of = p; colors = [2, 3]; low = 0.3; high = 0.3 })", GREY(2)},
        {"color(ramp { of = p; colors = [2, 3]; low = 0.2; high = 0.2 })", GREY(3)},
        {"color(ramp { of = 0.5; low = p.x; high = p.y })", GREY(0.5)},
        {"color(ramp { of = p; colors = [four, [0, 2, 0], 7] })", {0.5, 1, 0}},
        {"color(ramp { of = p.y; colors = [7, [p.x, 0, 1], p] })", {0.25, 0.375, 0.5}},
    };
    expect_readings(SHARED, readings, 4);
}

Test(texture_program, an_image_is_decoded_for_what_it_ends_up_in)
{
    const double red = 128.0 / 255;
#define VEIL(opacity)                                                                     \
    "at(0.75, 0.25); sky; instance { of = unit; material = diffuse { color = 0; opacity " \
    "= " opacity " } }"
    const Reading readings[] = {
        {"color(2 * four / 2, 0.75, 0.25)", BROWN},
        {"color(four.x, 0.75, 0.25)", GREY(from_srgb(red))},
        {"number(2 * four / 2, 0.75, 0.25)", GREY(red)},
        {"color(ramp { of = four }, 0.75, 0.25)", GREY(red)},
        {"color(four.x + ramp { of = four }, 0.75, 0.25)", GREY(from_srgb(red) + red)},
        {VEIL("2 * four"), GREY(0.6)},
        {VEIL("four.y"), GREY(1 - 64.0 / 255)},
    };
    expect_readings(SHARED, readings, 1024);
}

Test(texture_program, results_are_finite_and_within_range)
{
    const Reading readings[] = {
        {"color(0.5 + p.z / p.z)", GREY(0.5)},
        {"color(0.5 + sqrt(-p.x) + log(-p.x) + pow(-p.x, 0.5) + asin(9 * p.x) + p.x % 0)",
         GREY(0.5)},
        {"color(0.5 + normalize(0 * p))", GREY(0.5)},
        {"color([-p.x, -1 / p.z, 1])", {0, 0, 1}},
        {"color(exp(1000 * p.x) - exp(2000 * p.x) + 2)", GREY(2)},
        {"color(1 / p.z)", GREY(1e18)},
        {"at(0, 0); sky; quad { material = diffuse { color = [1 / p.z, -1 / p.z, 7 * p.x] } }",
         {1, 0, 1}},
        {"at(0, 0); environment { color = [-1 - p.x, sqrt(-1 - p.x), 1] }", {0, 0, 1}},
        {"at(0, 0); sky; quad { material = diffuse { color = 1; normal_map = 1 / p.z\n"
         "    bump = exp(1000 * p.x) * sin(1 / p.z) / 1e-30 } }",
         GREY(1)},
    };
    expect_readings(SHARED, readings, 256);
}

/* Adding 0 to a texture makes a program of it. */
Test(texture_program, patterns_mean_the_same_in_a_program)
{
#define PATTERNS(more)                                                                     \
    "film { size = 24; samples = 1; precision = \"float\" }\n"                             \
    "let cloud = noise { a = [1, 0, 2]; b = image { file = \"four.png\" }; scale = 3 }\n"  \
    "plane { normal = [0, 1, 9]; material = diffuse { color = checker { scale = [3, -2]\n" \
    "    a = cloud; b = noise { b = vertex_color { }; octaves = 2 } } " more " } }\n"      \
    "sun { direction = [0, 0, -1] }"
    Picture plain = render_picture(PATTERNS(""), "");
    Picture program = render_picture(PATTERNS("+ 0"), "");
    cr_assert_gt(picture_mean(&plain, BLUE), 0.1);
    for (int i = 0; i < 3 * 24 * 24; i++) {
        cr_assert_float_eq(plain.planes[i % 3][i / 3], program.planes[i % 3][i / 3], 1e-5f);
    }
}

Test(texture_program, a_noise_can_be_looked_up_elsewhere)
{
    const Reading readings[] = {
        {"color(noise { position = [0.3, 0.4, 0] })", GREY(0.3542)},
        {"color(noise { position = p * [0.6, 0.4 / 1.5, 1]; scale = 2 })", GREY(0.3542)},
    };
    expect_readings(SHARED, readings, 4);
}

/* Each level reads the one below twice, so a walk of the tree would never end. */
Test(texture_program, shared_parts_are_worked_out_once)
{
    const Reading readings[] = {
        {"fn up(t, n) = n == 0 ? t : up(lerp(t, t, 0.3), n - 1); color(up(p, 63))",
         {0.25, 0.75, 0}},
        {"fn up(t, n) = n == 0 ? t : up(noise { a = t; b = t; scale = n }, n - 1)\n"
         "color(up(four, 63))",
         {1, 0, 0}},
        {"fn up(n) = n == 0 ? p : sin(n * p) * 0 + up(n - 1); color(up(59))", {0.25, 0.75, 0}},
        {"color(max([p.x * i / 500 for i in range(1001)]))", GREY(0.5)},
    };
    expect_readings(SHARED, readings, 4);
}

/* At (0.25, 0.75) the image is red, at (0.75, 0.75) green, and at (0.25, 0.25) blue. */
Test(texture_program, triplanar_images)
{
#define FACE(normal)                                                             \
    "look([0.25, 0.75, 0.75] + " normal ", [0.25, 0.75, 0.75] + [1e-6, 0, 0])\n" \
    "disk { center = [0.25, 0.75, 0.75]; normal = " normal "; emission = cube }"
    const Reading readings[] = {
        {FACE("[0, 0, 1]"), {1, 0, 0}},
        {FACE("[-1, 0, 0]"), {0, 1, 0}},
        {FACE("[2, 0, 1]"), {1.0 / 17, 16.0 / 17, 0}},
        {FACE("[1, -2, 0]"), {16.0 / 17, 1.0 / 17, 0}},
        {"look([0.25, 3, 0.2501], [0.25, 0, 0.25]); box { emission = cube }", {0, 0, 1}},
        {"at(2.5, 0.75); instance { scale = [10, 1, 1]; emission = cube\n"
         "    of = stored(disk { center = [0.25, 0.75, 0.75]; normal = [2, 0, 1] }) }",
         {1.0 / 17, 16.0 / 17, 0}},
        {"at(2.5, 0.75); disk { center = [0.25, 0.75, 0.75]; normal = [2, 0, 1]\n"
         "    scale = [10, 1, 1]; emission = cube }",
         {1.0 / 17, 16.0 / 17, 0}},
        {"color(image { file = \"four.png\"; projection = \"triplanar\"; scale = [3, 1] })",
         {0, 1, 0}},
    };
    expect_readings(SHARED, readings, 4);
}

Test(texture_program, cut_outs_and_thin_glass_stop_shadow_rays_too)
{
#define UNDER(roof)                                                         \
    "direct; look([0.5, 0, 0.5], [0.5, 0, 0]); quad { material = white }\n" \
    "sun { direction = [0, 0, -1]; irradiance = pi }\n"                     \
    "instance { of = stored(quad { }); translate = [0, 0, 1]; material = " roof " }"
    const Reading readings[] = {
        {UNDER("diffuse { opacity = space(\"world\").z * p.x / 3 }"), GREY(0.75)},
        {UNDER("mix { a = black; b = invisible { }; amount = p.x }"), GREY(0.75)},
        {UNDER("glass { thin = true; ior = 1; color = space(\"world\") }"), {0.5, 0, 1}},
    };
    expect_readings(SHARED, readings, 512);
}

/* A card under a black sky with a cap of radiance L and angular radius a shows L sin^2 a. */
Test(texture_program, lights_are_sampled_where_they_are_bright)
{
#define CARD "direct; at(0, 0); quad { material = white }\n"
#define CAP(direction) \
    "ramp { of = " direction "; low = cos(0.05); high = cos(0.05); colors = [0, 400] }"
    const double shown = 400 * pow(sin(0.05), 2);
    const Reading readings[] = {
        {CARD "environment { color = " CAP("space(\"world\").z") " }", GREY(shown)},
        {CARD "environment { color = " CAP("space(\"world\").z") "; rotate = [0, 90, 0] }",
         GREY(shown)},
        {CARD "environment { color = " CAP("space(\"object\").y") "; rotate = [90, 0, 0] }",
         GREY(shown)},
        {"direct; look([0, 0, 1]); quad { material = white }\n"
         "instance { of = stored(quad { corner = -0.01; u = [0, 0.02, 0]; v = [0.02, 0, 0] })\n"
         "    translate = [0, 0, 2.01]; emission = pi * 1e4 * [space(\"world\").z, "
         "-space(\"normal\").z, 0] }",
         {2, 1, 0}},
    };
    expect_readings(SHARED, readings, 256);
}

Test(texture_program, every_integrator_reads_them)
{
#define LIT                                                       \
    "at(0, 0); sun { direction = [0, 0, -1]; irradiance = pi }\n" \
    "quad { material = diffuse { color = p * [1, 0.5, 1] } }"
    const Reading readings[] = {
        {"whitted { }; " LIT, {0.5, 0.25, 0}},
        {"photon { photons = 100 }; " LIT, {0.5, 0.25, 0}},
    };
    expect_readings(SHARED, readings, 4);
}
