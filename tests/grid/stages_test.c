/* A card traces the loose primitives, the world's grid and the instances in stages, and a CPU all
 * in one search. These scenes give each stage something to do. */
#include "tests/grid/soup.h"
#include "tests/render/readings.h"

/* The haze is so much larger than the ground that its box is loose. */
#define HAZE                                                                                    \
    "let haze = box { min = [-1e3, -1e3, -1]; max = [1e3, 1e3, 10]; material = invisible { }\n" \
    "    medium = medium { absorption = 0.1 } }\n"                                              \
    "let ground = group { for (i in range(-5, 5)) { for (j in range(-5, 5)) {\n"                \
    "    quad { corner = [i, j, 0]; u = [1, 0, 0]; v = [0, 1, 0]; material = white } } } }\n"   \
    "let tile = quad { scale = 0.3; translate = [2, 0, 2]; material = black }\n"                \
    "fn placed(shape) = instance { of = stored(shape) }\n"                                      \
    "let aside = placed(group { tile; translate = [0, 3, 0] })\n"                               \
    "let pane = quad { scale = 0.3; translate = [2, 0, 2]\n"                                    \
    "    material = glass { thin = true; ior = 1; color = 0.5 } }\n"                            \
    "let lit = group { at(0, 0); haze; ground\n"                                                \
    "    sun { direction = [-1, 0, -1]; irradiance = pi * sqrt(2) } }\n"

Test(stages, whatever_holds_a_surface_it_shades_the_ground_under_a_haze)
{
    const double lit = exp(-0.1 * (5 + 10 * sqrt(2)));
    const Reading readings[] = {
        {"lit", GREY(lit)},
        {"lit; aside", GREY(lit)},
        {"lit; tile", GREY(0)},
        {"lit; aside; tile", GREY(0)},
        {"lit; placed(tile)", GREY(0)},
        {"lit; aside; plane { normal = [0, 0, 1]; point = [0, 0, 20] }", GREY(0)},
        {"lit; aside; pane", GREY(lit / 2)},
        {"lit; placed(pane)", GREY(lit / 2)},
    };
    expect_readings(HAZE "direct", readings, 1024);
}

/* The whole picture is long enough to try both orders, and the crop is not. The floors coincide,
 * so their hits tie. */
Test(stages, the_order_of_the_levels_changes_no_pixel)
{
    if (strcmp(test_device(), "cpu") == 0) {
        cr_skip_test("it needs RENDER_TEST_DEVICE=cuda");
    }
    const char *scene = SOUP_PRELUDE
        "film { size = [1024, 1024]; samples = 256; precision = \"float\" }\n"
        "camera { position = [0, 1, 3]; look_at = 0 }\n"
        "fn shards(k) = soup([[point(i, k) + point(i, k + j) / 9 for j in [1, 2, 3]]\n"
        "    for i in range(5000)])\n"
        "fn rug(color) = quad { corner = [-1, 0, 1]; u = [2, 0, 0]; v = [0, 0, -2]\n"
        "    material = diffuse { color = color } }\n"
        "let thing = group { shards(0); rug([1, 0, 0]) }\n"
        "plane { }; shards(4); rug([0, 1, 0])\n"
        "for (i in range(9)) { instance { of = thing; translate = [i - 4, 0, -i % 2] } }\n";
    Picture whole = render_picture(scene, "");
    Picture part = render_picture(scene, "--crop 448,512,128,128");
    for (int y = 0; y < part.height; y++) {
        for (int x = 0; x < part.width; x++) {
            cr_assert_eq(picture_at(&part, x, y, RED), picture_at(&whole, 448 + x, 512 + y, RED));
        }
    }
}
