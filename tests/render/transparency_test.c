/* Surfaces that rays pass through: cut-outs, mixes, hidden shapes and thin glass. */
#include "tests/render/pngs.h"
#include "tests/render/readings.h"

/* The camera looks, from under all else, at a white speck that faces up. `lamp` fills half of its
 * sky, so light samples and scattered rays both count. */
#define SPECK                                                                   \
    "look([0.1, 0.1, 0]); disk { radius = 1e-3; material = white }\n"           \
    "let noon = sun { irradiance = pi }\n"                                      \
    "let lamp = disk { center = [0, 2, 0]; normal = [0, -1, 0]; radius = 2 }\n" \
    "let lit = instance { of = lamp; emission = 2; material = black }\n"        \
    "fn roof(m, y = 1) = plane { point = [0, y, 0]; material = m }\n"           \
    "let veil = diffuse { color = 0; opacity = 0.25 }\n"                        \
    "let tint = glass { thin = true; ior = 1; color = [0.5, 0.25, 1] }\n"

Test(transparency, camera_rays)
{
#define LEAF(more) "image { file = \"four.png\"; filter = \"nearest\"; " more " }"
    write_four_png();
    write_png("grey.png", 1, 3, (uint8_t[]){102, 0, 0});
    const Reading readings[] = {
        {"quad { material = cut(0.25) }", GREY(0.75)},
        {"sphere { material = cut(0.25) }", GREY(0.75 * 0.75)},
        {"cylinder { from = [0, -1, 0]; material = cut(0.25); scale = [1, 1, 2] }",
         GREY(0.75 * 0.75)},
        {"let q = quad { material = cut(0.25) }\n"
         "let g = stored(q); g; instance { of = g; translate = [0, 0, 1] }",
         GREY(0.75 * 0.75)},
        {"quad { material = cut(" LEAF("") ") }", GREY(0.8)},
        {"quad { material = cut(" LEAF("channel = \"g\"") ") }", GREY(1 - 64.0 / 255)},
        {"quad { material = cut(image { file = \"grey.png\" }) }", GREY(0.6)},
        {"quad { material = mix { a = cut(0.5); b = black; amount = 0.2; opacity = 0.5 } }",
         GREY(0.7)},
        {"quad { material = mix { a = black; b = invisible { }; amount = 0.6 } }", GREY(0.6)},
        {"sphere { material = black; visible = false }", GREY(1)},
        {"group { visible = false; sphere { material = black; visible = true } }", GREY(1)},
        {"quad { material = cut(0.25); emission = 5 }", GREY(2)},
    };
    expect_readings("sky; at(0.5, -0.5); path { bounces = 0 }\n"
                    "fn cut(opacity) = diffuse { color = 0; opacity = opacity }",
                    readings, 1024);
}

Test(transparency, a_mix_blends_its_parts)
{
    const Reading readings[] = {
        {"quad { material = mix { a = red; b = green; amount = 0.25 } }", {0.75, 0.25, 0}},
        {"quad { material = mix { a = mix { a = red; b = green }; b = blue; amount = 0.2 } }",
         {0.4, 0.4, 0.2}},
        {"quad { material = mix { a = diffuse { color = [1, 0, 0]; opacity = 0.5 }; b = green } }",
         {0.5, 0.75, 0.25}},
    };
    expect_readings("sky; at(0, 0); let red = diffuse { color = [1, 0, 0] }\n"
                    "let green = metal { color = [0, 1, 0] }\n"
                    "let blue = diffuse { color = [0, 0, 1] }",
                    readings, 2048);
}

Test(transparency, shadow_rays)
{
    const Reading readings[] = {
        {"noon; roof(veil)", GREY(0.75)},
        {"noon; sphere { center = [0, 2, 0]; material = veil }", GREY(0.75 * 0.75)},
        {"lit; roof(veil)", GREY(0.75)},
        {"lit; roof(invisible { })", GREY(1)},
        {"lit; roof(mix { a = black; b = invisible { } })", GREY(0.5)},
        {"instance { of = lamp; emission = 4; material = diffuse { opacity = 0.75 } }", GREY(1.5)},
        {"instance { of = lamp; emission = 2; material = invisible { } }", GREY(1)},
        {"instance { of = lit; visible = false }", GREY(1)},
        {"noon; instance { of = lamp; visible = false }", GREY(0)},
        {"noon; roof(glass { })", GREY(0)},
    };
    expect_readings(SPECK "direct", readings, 1024);
}

Test(transparency, thin_glass)
{
    const double pane = (1 - 0.04) / (1 + 0.04);
    const Reading readings[] = {
        {"direct; noon; roof(glass { thin = true })", GREY(pane)},
        {"direct; noon; roof(glass { thin = true; roughness = 0.3 })", GREY(0)},
        {"direct; noon; roof(tint); roof(tint, 1.5)", {0.25, 0.0625, 1}},
        {"lit; roof(tint)", {0.5, 0.25, 1}},
        {"direct; lit; roof(tint)", {0.5, 0.25, 1}},
        {"direct; sky; roof(tint); roof(tint, 1.5)", {0.25, 0.0625, 1}},
        {"path { bounces = 2 } lit; roof(tint); roof(tint, 1.5)", {0.25, 0.0625, 1}},
        {"direct; lit; roof(mix { a = tint; b = black })", {0.25, 0.125, 0.5}},
        {"sky; roof(glass { thin = true }); roof(white, -1)", GREY(1)},
    };
    expect_readings(SPECK, readings, 1024);
}
