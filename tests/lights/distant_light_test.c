/* Suns, uniform skies and environment maps. */
#include <stb_image_write.h>

#include "tests/lights/lit_point.h"
#include "tests/support/scratch.h"

enum { MAP_WIDTH = 128, MAP_HEIGHT = 64, SUN_COLUMN = 95, SUN_ROW = 15 };

/* Both are exact in an HDR file. */
static const float SKY = 32.0f;
static const float SUN = 131072.0f;

Test(distant_light, a_sun_of_any_angle_gives_its_irradiance)
{
    static const double angles[] = {0.53, 20, 70};
    for (size_t i = 0; i < COUNT_OF(angles); i++) {
        char *text =
            format_text("sun { direction = [-3, -4, 0]; irradiance = 5; angle = %g }", angles[i]);
        LitPoint lit;
        light_point(&lit, text);
        expect_samples_follow_pdf(&lit, vec3(3, 4, 0), (float)(angles[i] * M_PI / 300));
        expect_samples_match_rays(&lit);
        expect_irradiance(&lit, 4);
        compiled_free(&lit.compiled);
        release(text);
    }
}

Test(distant_light, a_sun_that_is_half_set_still_shines)
{
    LitPoint lit;
    light_point(&lit, "sun { direction = [1, 1e-6, 0]; angle = 60 }");
    double radius = M_PI / 6;
    expect_irradiance(&lit, (radius - sin(radius) * cos(radius)) / (M_PI * pow(sin(radius), 2)));
    compiled_free(&lit.compiled);
}

Test(distant_light, a_uniform_sky_from_a_surface_and_from_a_medium)
{
    LitPoint lit;
    light_point(&lit, "environment { color = 2; strength = 1.5 }");
    expect_irradiance(&lit, 3 * M_PI);
    for (int i = 0; i < 2; i++) {
        lit.context.normal = scale(vec3(0.6f, 0, -0.8f), (float)i);
        expect_samples_follow_pdf(&lit, vec3(0.6f, 0, -0.8f), PI);
        expect_samples_match_rays(&lit);
    }
    compiled_free(&lit.compiled);
}

/* Its sun is two texels square, 45 degrees above +X. */
static void write_sky_map(void)
{
    static float texels[MAP_HEIGHT][MAP_WIDTH];
    for (int row = 0; row < MAP_HEIGHT; row++) {
        for (int column = 0; column < MAP_WIDTH; column++) {
            bool is_sun = (unsigned)(row - SUN_ROW) < 2 && (unsigned)(column - SUN_COLUMN) < 2;
            texels[row][column] = is_sun ? SUN : SKY;
        }
    }
    cr_assert(stbi_write_hdr(scratch_path("sky.hdr"), MAP_WIDTH, MAP_HEIGHT, 1, texels[0]));
}

static void check_sky_map(const char *text, Vec3 toward_sun)
{
    double solid_angle = 4 * (2 * M_PI / MAP_WIDTH) * (M_PI / MAP_HEIGHT) * sqrt(0.5);
    double from_sun = (double)((SUN - SKY) * normalize(toward_sun).y) * solid_angle;
    LitPoint lit;
    write_sky_map();
    light_point(&lit, text);
    expect_samples_follow_pdf(&lit, toward_sun, PI);
    expect_samples_follow_pdf(&lit, toward_sun, 0.15f);
    expect_samples_match_rays(&lit);
    cr_expect_lt(expect_irradiance(&lit, M_PI * (double)SKY + from_sun), 1.5, "the sun is noisy");
    compiled_free(&lit.compiled);
}

Test(distant_light, a_map_with_a_small_sun_past_the_range_of_halves)
{
    check_sky_map("environment { color = image { file = \"sky.hdr\" } }", vec3(1, 1, 0));
}

/* Near its sun, a sample's radiance over its density must be the same wherever it falls. */
Test(distant_light, a_maps_density_follows_its_bilinear_lookup)
{
    LitPoint lit;
    write_sky_map();
    light_point(&lit, "environment { color = image { file = \"sky.hdr\" } }");
    DistantEval middle = eval_sky(&lit, normalize(vec3(1, 1, 0)));
    for (uint32_t i = 0; i < 1000; i++) {
        LightSample sample = unoccluded_sample(&lit, seeded_draw(i));
        float ratio = sample.radiance.x / sample.pdf * middle.pdf / middle.radiance.x;
        cr_assert(fabsf(sample.direction.y) > 0.9f || fabsf(ratio - 1) < 0.06f, "%g",
                  (double)ratio);
    }
    compiled_free(&lit.compiled);
}

Test(distant_light, a_map_that_is_turned_and_mirrored)
{
    check_sky_map("group { scale = [-2, 2, 2]; environment { rotate = [0, 0, 15]\n"
                  "    color = image { file = \"sky.hdr\"; filter = \"nearest\" } } }",
                  vec3(-1, sqrtf(3), 0));
}

Test(distant_light, lights_of_all_kinds_share_the_samples)
{
    LitPoint lit;
    light_point(&lit, "environment { }\n"
                      "sun { direction = [-4, -3, 0]; irradiance = 5; angle = 20 }\n"
                      "sun { direction = [0, 1, 0]; irradiance = 50 }\n"
                      "sphere { center = [0, 4, 0]; emission = 17 }");
    expect_samples_follow_pdf(&lit, vec3(0, 1, 0), PI / 2);
    expect_irradiance(&lit, M_PI + 3 + M_PI);
    compiled_free(&lit.compiled);
}
