/* Principled materials that the path tracer shades one part at a time. A share that is a texture
 * keeps the same material whole, which gives the reference. */
#include "tests/render/readings.h"

/* All the pixels see the same point. The scene's `share` makes a number a texture if `is_whole`. */
static Picture render_point(const char *scene, bool is_whole, int samples)
{
    Text text = {0};
    text_append(&text,
                "film { size = [16, 16]; samples = %d; precision = \"float\" }\n%s"
                "fn share(value) = %s\nlook([0.5, 0.3, 5], [0.5, 0.3, 0])\n%s\n",
                samples, VOCABULARY, is_whole ? "coordinate { } * 0 + value" : "value", scene);
    Picture picture = render_picture(text.items, "");
    array_free(&text);
    return picture;
}

static void expect_same_mean(const char *scene)
{
    Picture by_parts = render_point(scene, false, 512);
    Picture whole = render_point(scene, true, 512);
    for (int channel = RED; channel <= BLUE; channel++) {
        double expected = picture_mean(&whole, channel);
        double tolerance =
            5 * hypot(standard_error(&by_parts, channel), standard_error(&whole, channel));
        cr_expect_lt(tolerance, 0.04 * expected, "too noisy:\n%s", scene);
        cr_expect_float_eq(picture_mean(&by_parts, channel), expected, tolerance,
                           "%g, not %g, in channel %d of\n%s", picture_mean(&by_parts, channel),
                           expected, channel, scene);
    }
}

#define SUN_AND_SKY \
    "sun { direction = [-1, -2, -2]; irradiance = 2 }; environment { color = 0.3 }\n"
#define BLEND \
    "color = [0.8, 0.5, 0.3]; metallic = share(0.3); transmission = 0.4; iridescence = 0.5\n"

Test(parts, add_up_to_the_whole)
{
    static const char *const scenes[] = {
        SUN_AND_SKY "sphere { material = principled { " BLEND "roughness = 0.4; dispersion = 1\n"
                    "    clearcoat = 1; sheen = 0.4; anisotropy = 0.5; diffuse_transmission = 0.3\n"
                    "    subsurface = 0.5; subsurface_radius = 0.2 } }",
        SUN_AND_SKY "quad { material = principled { " BLEND "roughness = 0; thin = true } }\n"
                    "quad { scale = 3; translate = [0, 0, -0.2]; material = white }",
        "sky; sphere { material = principled { " BLEND "roughness = 0 } }",
        SUN_AND_SKY "sphere { material = principled { " BLEND "roughness = 0 } }",
    };
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        expect_same_mean(scenes[i]);
    }
}

Test(parts, only_glass_narrows_a_path_to_one_wavelength)
{
    const char *scene = "sun { direction = [0, 0, -1] }; direct\n"
                        "quad { material = principled { color = 0.8; roughness = 0.5\n"
                        "    transmission = share(0.25); dispersion = 1 } }";
    Picture picture = render_point(scene, false, 1);
    int greys = 0;
    for (int i = 0; i < picture.width * picture.height; i++) {
        float red = picture.planes[RED][i];
        greys += red > 0 && red == picture.planes[GREEN][i] && red == picture.planes[BLUE][i];
    }
    /* Three quarters of 256, within five standard deviations. */
    cr_expect(abs(greys - 192) < 35, "%d grey pixels", greys);
}

/* Such materials would gain less time by choosing a part than they would lose to its noise. */
Test(parts, other_blends_and_single_parts_keep_their_samples)
{
    static const char *const materials[] = {
        "metallic = share(0.5); sheen = 0.3",
        "transmission = share(0.5); specular = 0.5",
        "metallic = share(1); anisotropy = 0.5; clearcoat = 1",
        "transmission = share(1); dispersion = 1",
        "metallic = share(0); anisotropy = 0.8; iridescence = 1; diffuse_transmission = 0.3",
    };
    for (size_t i = 0; i < COUNT_OF(materials); i++) {
        Text scene = {0};
        text_append(&scene,
                    SUN_AND_SKY "sphere { rotate = [20, 30, 40]\n"
                                "    material = principled { roughness = 0.4; %s } }",
                    materials[i]);
        Picture plain = render_point(scene.items, false, 4);
        Picture textured = render_point(scene.items, true, 4);
        cr_expect(pictures_equal(&plain, &textured), "%s", materials[i]);
        array_free(&scene);
    }
}
