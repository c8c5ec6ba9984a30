/* Surfaces that coincide. Each is seen over an area, and in several places and turns, so that a
 * choice which depended on rounding would show. */
#include "tests/render/readings.h"

#define SHAPES                                                                               \
    "let corners = [[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]\n"                       \
    "fn sheet(faces, glow) = mesh { positions = corners; faces = faces; material = black\n"  \
    "    emission = glow }\n"                                                                \
    "let front = sheet([[0, 1, 2], [0, 2, 3]], [1, 0, 0])\n"                                 \
    "let back = sheet([[1, 0, 3], [1, 3, 2]], [0, 0, 1])\n"                                  \
    "let above = look([0, 0, 5], 0, 1)\n"                                                    \
    "let below = look([0, 0, -5], 0, 1)\n"                                                   \
    "fn turned(items) = group { items; rotate = [31, 47, 13]; translate = [3.3, 70, 1] }\n"  \
    "fn block(material) = box { min = [-2, -2, 0]; max = [2, 2, 1]; material = material }\n" \
    "let smoke = group { block(invisible { }); medium = medium { absorption = 1 } }\n"

Test(coincidence, each_of_two_faces_back_to_back_shows_on_its_own_side)
{
    const Reading readings[] = {
        {"above; back; front", {1, 0, 0}},
        {"below; front; back", {0, 0, 1}},
        {"turned(group { above; back; front })", {1, 0, 0}},
        {"turned(group { below; back; front })", {0, 0, 1}},
        {"turned(group { above; stored(back); front })", {1, 0, 0}},
        {"turned(group { below; stored(back); stored(front) })", {0, 0, 1}},
        {"turned(group { look([0, 0, 100], 0, 1); stored(back); front })", {1, 0, 0}},
        {"above; group { front; scale = [1, 1, -1] }; quad { scale = 3; emission = 2 }", GREY(2)},
        {"below; quad { scale = 3; emission = 2 }; group { front; scale = [1, 1, -1] }", {1, 0, 0}},
    };
    expect_readings(SHAPES "direct", readings, 16);
}

Test(coincidence, faces_back_to_back_do_not_shadow_each_other)
{
    const Reading readings[] = {
        {"turned(group { above; lit })", GREY(1)},
        {"turned(group { above; stored(group { sheets }); overhead })", GREY(1)},
    };
    expect_readings(SHAPES "direct\n"
                           "let sheets = mesh { positions = corners; material = white\n"
                           "    faces = [[0, 1, 2], [0, 2, 3], [1, 0, 3], [1, 3, 2]] }\n"
                           "let overhead = sun { direction = [0, 0, -1]; irradiance = pi }\n"
                           "let lit = group { sheets; overhead }",
                    readings, 16);
}

/* Radiance that leaves glass head on loses 4%, and falls by the square of the index. */
Test(coincidence, glass_shows_the_floor_that_it_stands_on)
{
    const double seen = 0.96 / 2.25;
    const Reading readings[] = {
        {"above; front; block(glass { })", {seen, 0, 0}},
        {"turned(group { above; block(glass { }); front })", {seen, 0, 0}},
        {"turned(group { above; stored(block(glass { })); front })", {seen, 0, 0}},
        {"turned(group { above; block(glass { }); stored(front) })", {seen, 0, 0}},
        {"above; front; cylinder { from = 0; to = [0, 0, 1]; radius = 2; material = glass { } }",
         {seen, 0, 0}},
    };
    expect_readings(SHAPES, readings, 256);
}

Test(coincidence, a_label_on_glass_is_seen_from_outside)
{
    const Reading readings[] = {
        {"below; block(glass { }); back", {0, 0, 1}},
        {"turned(group { below; block(glass { }); stored(back) })", {0, 0, 1}},
        {"turned(group { above; sphere { material = glass { } }; ball })", GREY(1)},
        {"turned(group { above; ball; sphere { material = glass { } } })", GREY(1)},
    };
    expect_readings(SHAPES "let ball = sphere { material = black; emission = 1 }", readings, 16);
}

/* The light crosses the smoke twice. A ray from the floor that entered it again would stay in it.
 */
Test(coincidence, a_floor_under_a_medium_is_lit_through_it)
{
    const Reading readings[] = {
        {"above; lit; smoke", GREY(exp(-2))},
        {"turned(group { above; smoke; lit })", GREY(exp(-2))},
        {"turned(group { above; stored(smoke); lit })", GREY(exp(-2))},
        {"above; lit; group { smoke; translate = [0, 0, 1e-9] }", GREY(exp(-2))},
    };
    expect_readings(SHAPES "direct\n"
                           "let lit = group { quad { scale = 3; material = white }\n"
                           "    sun { direction = [0, 0, -1]; irradiance = pi } }",
                    readings, 1024);
}

Test(coincidence, an_opaque_copy_of_glass_is_not_left_out_of_the_grid)
{
    const Reading readings[] = {
        {"for (i in range(200)) { sphere { material = glass { } } }\nball", GREY(1)},
        {"let shape = stored(sphere { })\n"
         "for (i in range(200)) { instance { of = shape; material = glass { } } }\n"
         "instance { of = shape; material = black; emission = 1 }",
         GREY(1)},
    };
    expect_readings(SHAPES "above; let ball = sphere { material = black; emission = 1 }", readings,
                    16);
}

Test(coincidence, surfaces_a_hair_apart_keep_their_order)
{
    const Reading readings[] = {
        {"above; front; group { back; translate = [0, 0, 1e-4] }; sky", GREY(0)},
        {"look([0, 0, 1e6], 0, 1); stored(group { front; group { back; translate = [0, 0, 1e-2] } "
         "})\n"
         "sky",
         GREY(0)},
    };
    expect_readings(SHAPES "direct", readings, 16);
}
