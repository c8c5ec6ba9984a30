/* Emitters whose light comes from a small part of their texture. */
#include <stb_image_write.h>

#include "tests/lights/lit_point.h"
#include "tests/support/scratch.h"

#define PANEL "quad { corner = [-1, 2, -1]; u = [2, 0, 0]; v = [0, 0, 2] }"

/* It is black but for a square, which is off the middle. */
static void write_lamp_map(int side, int lamp_side)
{
    float *texels = allocate((size_t)side * side, sizeof *texels);
    for (int i = 0; i < lamp_side * lamp_side; i++) {
        texels[(side * 5 / 8 + i / lamp_side) * side + side / 4 + i % lamp_side] = 1.0f;
    }
    cr_assert(stbi_write_hdr(scratch_path("lamp.hdr"), side, side, 1, texels));
    release(texels);
}

/* By a grid of rays through a square above the point, which holds every shape here. */
static double irradiance_by_rays(const LitPoint *lit)
{
    enum { SIDE = 400 };
    const float reach = 0.7f;
    float step = 2.0f * reach / SIDE;
    double sum = 0;
    for (int row = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++) {
            Vec3 direction = normalize(vec3(((float)column + 0.5f) * step - reach, 1.0f,
                                            ((float)row + 0.5f) * step - reach));
            sum += (double)(eval_along(lit, direction).radiance.x * powf(direction.y, 4.0f));
        }
    }
    return sum * (double)square(step);
}

/* An even density would give a relative deviation of 10 or more. */
static void check_emitter(const char *shape, const char *emission)
{
    char *text = format_text("let lamp = image { file = \"%s\" }\ngroup { %s; emission = %s }",
                             scratch_path("lamp.hdr"), shape, emission);
    LitPoint lit;
    light_point(&lit, text);
    expect_samples_match_rays(&lit);
    cr_expect_lt(expect_irradiance(&lit, irradiance_by_rays(&lit)), 1.0, "%s", text);
    compiled_free(&lit.compiled);
    release(text);
}

Test(emission_texture, is_followed_on_every_kind_of_primitive)
{
    write_lamp_map(64, 4);
    check_emitter(PANEL, "lamp");
    check_emitter("disk { center = [0, 2, 0]; normal = [0, -1, 0] }", "lamp");
    check_emitter("sphere { rotate = [0, 0, 75]; translate = [0, 2, 0] }", "lamp");
    check_emitter("cylinder { from = [0, -1, 0]; to = [0, 1, 0]; radius = 0.5; capped = false\n"
                  "    rotate = [0, 0, 90]; translate = [0, 2, 0] }",
                  "lamp");
}

Test(emission_texture, is_followed_through_arithmetic_and_patterns)
{
    write_lamp_map(64, 4);
    check_emitter(PANEL, "lamp * [3, 2, 1] + 1e-4");
    check_emitter(PANEL, "max(noise { scale = 2; octaves = 1 } - 0.72, 0)");
}

Test(emission_texture, a_mild_one_needs_no_quadtree)
{
    LitPoint lit;
    light_point(&lit, "group { " PANEL "; emission = checker { a = 1; b = 4 } }");
    cr_expect_eq(lit.scene->features & FEATURE_EMISSION_QUADTREES, 0);
    compiled_free(&lit.compiled);
}

Test(emission_texture, a_lamp_of_one_texel_in_a_million_is_found)
{
    enum { SIDE = 1024 };
    write_lamp_map(SIDE, 1);
    char *text = format_text("group { " PANEL "; emission = image { file = \"%s\" } }",
                             scratch_path("lamp.hdr"));
    LitPoint lit;
    light_point(&lit, text);
    double squared_distance = pow(0.5 - 1.0 / SIDE, 2) + pow(0.25 + 1.0 / SIDE, 2) + 4;
    double expected = pow(2.0 / SIDE, 2) * 4 / pow(squared_distance, 2);
    cr_expect_lt(expect_irradiance(&lit, expected), 1.5);
    compiled_free(&lit.compiled);
    release(text);
}
