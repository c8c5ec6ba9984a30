/* Normal maps, bump maps and smooth meshes. */
#include "kernels/texture/noise.h"
#include "tests/render/pngs.h"
#include "tests/render/readings.h"
#include "tests/support/chi_square.h"

/* Red, green and blue suns, 37 degrees from +Z toward +X, +Y and -X, show where a normal leans. */
#define SUNS                                                                             \
    UV_TEXTURE                                                                           \
    "at(0, 0)\n"                                                                         \
    "sun { direction = [-3, 0, -4]; irradiance = [pi, 0, 0] }\n"                         \
    "sun { direction = [0, -3, -4]; irradiance = [0, pi, 0] }\n"                         \
    "sun { direction = [3, 0, -4]; irradiance = [0, 0, pi] }\n"                          \
    "fn lean(n) = checker { a = 0.5 + n / 2; b = 0.5 + n / 2 }\n"                        \
    "let to_u = diffuse { color = 1; normal_map = lean([0.6, 0, 0.8]) }\n"               \
    "let to_v = diffuse { color = 1; normal_map = lean([0, 0.6, 0.8]) }\n"               \
    "fn ramp(run, t = uv) = diffuse { color = 1; bump = t; bump_height = 0.75 * run }\n" \
    "let can = cylinder { from = [0, -1, 0] }\n"

#define RIGHT         \
    {                 \
        1, 0.64, 0.28 \
    }
#define LEFT          \
    {                 \
        0.28, 0.64, 1 \
    }
#define UP            \
    {                 \
        0.64, 1, 0.64 \
    }
#define DOWN             \
    {                    \
        0.64, 0.28, 0.64 \
    }

TestSuite(bump, .init = write_uv_png);

Test(bump, a_normal_map_leans_along_u_and_v)
{
    write_png("normal.png", 1, 3, (uint8_t[]){204, 128, 230});
    const Reading readings[] = {
        {"quad { material = to_u }", RIGHT},
        {"quad { material = to_v; scale = [3, 1, 1] }", UP},
        {"quad { material = to_u; rotate = [0, 0, 90] }", UP},
        {"quad { material = to_u; scale = [-1, 1, 1] }", LEFT},
        {"quad { material = to_v; scale = [-1, 1, 1] }", UP},
        {"instance { of = stored(quad { }); material = to_v; scale = [2, -1, 1] }", DOWN},
        {"sphere { material = to_u }", RIGHT},
        {"sphere { material = to_v; scale = [1, -2, 1] }", DOWN},
        {"instance { of = can; material = to_u; scale = [-1, 1, 1] }", LEFT},
        {"disk { normal = [0, 0, 1]; material = to_v }", UP},
        {"quad { material = mix { a = white; b = white; normal_map = lean([0.6, 0, 0.8]) } }",
         RIGHT},
        {"quad { material = diffuse { color = 1; normal_map = image { file = \"normal.png\" } } }",
         {1, 0.6438, 0.2830}},
    };
    expect_readings(SUNS, readings, 256);
}

/* After a turn of 90 degrees the image's x is -v, so its red leans toward -Y. */
Test(bump, maps_turn_with_a_rotated_image)
{
    write_png("normal.png", 1, 3, (uint8_t[]){204, 128, 230});
    const Reading readings[] = {
        {"quad { material = diffuse { color = 1\n"
         "    normal_map = image { file = \"normal.png\"; rotate = 90 } } }",
         {0.6438, 0.2830, 0.6391}},
        {"quad { material = ramp(2, image { file = \"uv.png\"; scale = 0.5; rotate = 90\n"
         "    offset = [0.75, 0.25] }) }",
         UP},
    };
    expect_readings(SUNS, readings, 256);
}

Test(bump, a_bump_leans_away_from_the_rise)
{
#define V_RAMP "ramp(2, image { file = \"uv.png\"; scale = 0.5; offset = 0.25; channel = \"g\" })"
    const Reading readings[] = {
        {"quad { material = ramp(2) }", LEFT},
        {"quad { material = ramp(-2) }", RIGHT},
        {"quad { material = " V_RAMP " }", DOWN},
        {"quad { material = ramp(6); scale = [-3, 1, 1] }", RIGHT},
        {"instance { of = stored(quad { }); material = ramp(6); scale = [-3, 1, 1] }", RIGHT},
        {"sphere { material = ramp(4 * pi); radius = 2 }", LEFT},
        {"instance { of = can; material = ramp(2 * pi) }", LEFT},
        {"instance { of = can; material = " V_RAMP " }", DOWN},
    };
    expect_readings(SUNS, readings, 256);
}

#define SHARD                                                                                \
    "fn shard(m) { positions = [[-1, -1, 0], [3, -1, 0], [-1, 3, 0]]; faces = [[0, 1, 2]]\n" \
    "    material = m }\n"                                                                   \
    "let flat = [[0, 0], [0, 0], [0, 0]]\n"

Test(bump, a_program_is_differenced_in_the_spaces_that_it_reads)
{
    const Reading readings[] = {
        {"quad { material = ramp(2, coordinate { }.y) }", DOWN},
        {"quad { material = ramp(1, 2 * uv) }", LEFT},
        {"mesh { shard(ramp(1, own.x)) }", LEFT},
        {"mesh { shard(ramp(1, own.y + coordinate { }.x)); uvs = flat }", DOWN},
        {"mesh { shard(ramp(1, own.x)); rotate = [0, 0, 90] }", DOWN},
        {"mesh { shard(ramp(1, world.x)); rotate = [0, 0, 90]; scale = 1000 }", LEFT},
        {"instance { of = stored(quad { }); material = ramp(3, own.x); scale = [-3, 1, 1] }",
         RIGHT},
        {"instance { of = stored(quad { }); material = ramp(1, world.x); scale = [-3, 1, 1] }",
         LEFT},
        {"quad { material = ramp(1, coordinate { }.x + world.x / 2) }", LEFT},
        {"sphere { material = ramp(1, sin(400 * own.y) / 400) }", DOWN},
        {"mesh { shard(ramp(2, image { file = \"uv.png\"; projection = \"triplanar\"; scale = "
         "0.25\n"
         "    offset = 0.5 })); uvs = flat }",
         LEFT},
    };
    expect_readings(SUNS SHARD "let own = coordinate { space = \"object\" }\n"
                               "let world = coordinate { space = \"world\" }",
                    readings, 256);
}

/* The map leans along its own x, which is the object's X on the faces across Z and Y, and else Z.
 */
Test(bump, a_triplanar_normal_map_leans_along_the_axes_of_its_object)
{
    cr_assert(stbi_write_hdr(scratch_path("lean.hdr"), 1, 1, 3, (float[]){0.875f, 0.5f, 1.0f}));
    const Reading readings[] = {
        {"mesh { shard(cube) }", RIGHT},
        {"mesh { shard(cube); uvs = flat }", RIGHT},
        {"mesh { shard(cube); uvs = [[5, 1], [0, 0], [9, 3]]; rotate = [0, 0, 90] }", UP},
        {"box { material = cube; rotate = [0, -90, 0] }", LEFT},
        {"box { material = cube; rotate = [90, 0, 0]; scale = [-2, 1, 3] }", LEFT},
        {"instance { of = stored(box { }); material = cube; rotate = [0, 90, 90] }", UP},
        {"sphere { material = cube; rotate = [90, 0, 0] }", RIGHT},
        {"quad { material = diffuse { color = 1; normal_map = [0.5, 0.8 + 0 * uv, 0.9] } }", UP},
    };
    expect_readings(SUNS SHARD
                    "let cube = diffuse { color = 1\n"
                    "    normal_map = image { file = \"lean.hdr\"; projection = \"triplanar\" } }",
                    readings, 256);
}

Test(bump, the_slopes_of_noise_are_its_differences)
{
    const float step = 1.0f / 2048;
    for (uint32_t i = 0; i < 200; i++) {
        Vec3 p = vec3(seeded_uniform(1, i), seeded_uniform(2, i), seeded_uniform(3, i));
        p = sub(scale(p, 6.0f), broadcast(3.0f));
        Vec3 along = vec3(i % 3 == 0, i % 3 == 1, i % 3 == 2);
        uint32_t octaves = 1 + i % 4;
        float rise = fractal_noise(add_scaled(p, along, step), octaves) -
                     fractal_noise(add_scaled(p, along, -step), octaves);
        cr_expect_float_eq(dot(fractal_noise_slopes(p, octaves), along), rise / (2 * step), 2e-3f);
    }
}

static double noise_height(float x, float y)
{
    return 0.2 * (double)fractal_noise(vec3(x, y, 0.0f), 1);
}

Test(bump, a_noise_bump_follows_its_gradient_whatever_the_texture_coordinates)
{
    double dx = (noise_height(0.31f, 0.4f) - noise_height(0.29f, 0.4f)) / 0.02;
    double dy = (noise_height(0.3f, 0.41f) - noise_height(0.3f, 0.39f)) / 0.02;
    double size = sqrt(1 + dx * dx + dy * dy);
#define LEANED                                                                    \
    {                                                                             \
        (0.8 - 0.6 * dx) / size, (0.8 - 0.6 * dy) / size, (0.8 + 0.6 * dx) / size \
    }
    const Reading readings[] = {
        {"mesh { shard() }", LEANED},
        {"mesh { shard(); uvs = [[5, 1], [0, 0], [9, 3]] }", LEANED},
        {"mesh { shard(); uvs = [[0, 0], [0, 0], [0, 0]] }", LEANED},
    };
    expect_readings(SUNS "fn shard() { positions = [[0, 0, 0], [2, 0, 0], [0, 2, 0]]\n"
                         "    faces = [[0, 1, 2]]; translate = [-0.3, -0.4, 0]\n"
                         "    material = diffuse { color = 1; bump = noise { octaves = 1 }\n"
                         "        bump_height = 0.2 } }",
                    readings, 256);
}

Test(bump, white_loses_nothing_at_grazing_angles)
{
#define LEANING "color = 1; normal_map = checker { a = [0.9, 0.5, 0.8]; b = [0.9, 0.5, 0.8] }"
#define ROUGH "color = 1; bump = noise { scale = 30 }; bump_height = 0.1"
    const Reading readings[] = {
        {"look([-5, 0, 0.05]); quad { material = diffuse { " LEANING " } }", GREY(1)},
        {"look([-5, 0, 0.05]); quad { material = metal { " LEANING " } }", GREY(1)},
        {"look([5, 0, 0.05]); quad { material = metal { " LEANING " } }", GREY(1)},
        {"look([-5, 0, -0.05]); quad { material = plastic { " LEANING " } }", GREY(1)},
        {"look([-5, 0, 0.05]); quad { material = glass { thin = true; " LEANING " } }", GREY(1)},
        {"look([0, 0, 5], 0, 2); sphere { material = metal { roughness = 0.4; " ROUGH " } }",
         GREY(1)},
        {"look([0, 0, 5], 0, 2); sphere { material = glass { " ROUGH " } }", GREY(1)},
    };
    expect_readings("sky; path { bounces = 500 }", readings, 128);
}

Test(bump, white_loses_nothing_on_a_coarse_smooth_mesh)
{
    const Reading readings[] = {
        {"gem(white)", GREY(1)},
        {"gem(metal { color = 1 })", GREY(1)},
        {"gem(principled { color = 1; clearcoat = 1 })", GREY(1)},
        {"gem(glass { })", GREY(1)},
        {"gem(glass { roughness = 0.4 })", GREY(1)},
    };
    expect_readings("sky; path { bounces = 500 } look([1, 2, 5], 0, 1.5)\n"
                    "fn gem(m) = mesh { material = m; smooth = true\n"
                    "    positions = [[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]]\n"
                    "    faces = [[0, 1, 2], [0, 3, 1], [0, 2, 3], [1, 3, 2]] }",
                    readings, 256);
}

Test(bump, smooth_says_which_normals_are_used)
{
    const Reading readings[] = {
        {"mesh { sheet(); normals = [[3, 0, 4] for i in range(4)] }", RIGHT},
        {"mesh { sheet(); normals = [[3, 0, 4] for i in range(4)]; smooth = false }", GREY(0.8)},
        {"mesh { sheet(); normals = [[3, 0, 2] for i in range(4)]; scale = [-2, 1, 1] }", LEFT},
        {"instance { of = stored(mesh { sheet(); normals = [[3, 0, 2] for i in range(4)] })\n"
         "    scale = [-2, 1, 1] }",
         LEFT},
        {"mesh { roof() }", RIGHT},
        {"mesh { roof(); smooth = true }", GREY(0.8)},
    };
    expect_readings(SUNS "fn sheet() { material = white; faces = [[0, 1, 2, 3]]\n"
                         "    positions = [[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]] }\n"
                         "fn roof() { material = white; translate = [-1e-4, 0, 0]\n"
                         "    positions = [[0, -1, 0], [0, 1, 0], [4, 0, -3], [-4, 0, -3]]\n"
                         "    faces = [[0, 2, 1], [0, 1, 3]] }",
                    readings, 256);
}
