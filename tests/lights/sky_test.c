/* The `sky` node: where its sun is, how its light is sampled, and that its air is physical. */
#include "src/compile/lights/sky/radiance.h"
#include "tests/cache/pipeline.h"
#include "tests/lights/lit_point.h"
#include "tests/support/picture.h"

static Vec3 radiance_toward(const char *text, Vec3 direction)
{
    LitPoint lit;
    light_point(&lit, text);
    Vec3 radiance = eval_sky(&lit, normalize(direction)).radiance;
    compiled_free(&lit.compiled);
    return radiance;
}

Test(sky, its_sun_is_where_the_angles_say_and_the_ground_is_black)
{
    Vec3 toward = vec3(0.75f, 0.5f, -0.25f * sqrtf(3));
    cr_expect_gt(radiance_toward("sky { elevation = 30; azimuth = 60 }", toward).y, 3e4);
    cr_expect_lt(radiance_toward("sky { elevation = 30.3; azimuth = 60 }", toward).y, 10);
    cr_expect_gt(
        radiance_toward("group { rotate = [0, -60, 0]; sky { elevation = 30 } }", toward).y, 3e4);
    Vec3 glow = radiance_toward("sky { elevation = 30; azimuth = 60; sun = false }", toward);
    Vec3 away = radiance_toward("sky { elevation = 30; azimuth = -120 }", toward);
    cr_expect(glow.y < 10 && glow.y > 5 * away.y);
    Vec3 above = vec3(0, 1e-3f, -1);
    cr_expect_gt(radiance_toward("sky { elevation = 0 }", above).x,
                 2 * radiance_toward("sky { elevation = 0; sun = false }", above).x);
    cr_expect_eq(max_component(radiance_toward("sky { elevation = 0 }", vec3(0, -1e-3f, -1))), 0);
}

Test(sky, its_samples_follow_their_density)
{
    LitPoint lit;
    light_point(&lit, "sky { elevation = 10; azimuth = 70; sun = false }");
    expect_samples_follow_pdf(&lit, vec3(0, 1, 0), PI / 2);
    expect_samples_match_rays(&lit);
    compiled_free(&lit.compiled);
}

/* Of a sun of irradiance 1 at the zenith, on level ground. */
static double sky_irradiance(const Atmosphere *atmosphere, int wavelength_index)
{
    enum { RINGS = 200 };
    double irradiance = 0;
    for (int ring = 0; ring < RINGS; ring++) {
        double angle = M_PI / 2 * (ring + 0.5) / RINGS;
        AirRay view;
        trace_view(&view, atmosphere, cos(angle));
        SkyLobes lobes = sky_lobes(atmosphere, &view, 1, cos(angle));
        float phases[LOBES];
        lobe_phases((float)cos(angle), phases);
        for (int lobe = 0; lobe < LOBES; lobe++) {
            double radiance = (double)(lobes.weights[lobe].at[wavelength_index] * phases[lobe]);
            irradiance += radiance * cos(angle) * sin(angle) * M_PI * M_PI / RINGS;
        }
    }
    return irradiance;
}

/* Pure air absorbs no blue. The two-stream solution for such a layer, of optical depth t, lets
 * through 1 / (1 + t / 2) of a high sun, and sends t / (1 + t) of the ground's light back down. */
Test(sky, pure_air_keeps_the_energy_that_it_scatters)
{
    static Atmosphere atmosphere;
    atmosphere_init(&atmosphere, 0);
    double depth = (double)atmosphere.air.rayleigh.at[1];
    double total = 1 / (1 + depth / 2) / (1 - (double)GROUND_ALBEDO * depth / (1 + depth));
    cr_expect_float_eq(sky_irradiance(&atmosphere, 1) / (total - exp(-depth)), 1, 0.05);
}

Test(sky, dusk_is_dim_and_blue_and_haze_whitens_the_day)
{
    Vec3 up = vec3(0, 1, 0);
    Vec3 clear = radiance_toward("sky { }", up);
    Vec3 hazy = radiance_toward("sky { haze = 8 }", up);
    Vec3 dusk = radiance_toward("sky { elevation = -4 }", up);
    cr_expect(hazy.y > clear.y && hazy.z / hazy.x < 0.7f * clear.z / clear.x);
    cr_expect(dusk.y > 1e-4f * clear.y && dusk.y < 0.03f * clear.y && dusk.z > 1.5f * dusk.x);
    cr_expect_eq(max_component(radiance_toward("sky { elevation = -90 }", up)), 0);
}

Test(sky, only_a_new_elevation_or_haze_is_computed_anew)
{
    Pipeline pipeline = pipeline_open(0);
    expect_loads(&pipeline, "sphere { } sky { }");
    expect_as_fresh(&pipeline, "sphere { } sky { azimuth = 40; strength = 2 }");
    cr_expect_eq(pipeline.host_builds, 0);
    uint64_t film = expect_as_fresh(&pipeline, "sphere { } sky { elevation = 20 }");
    cr_expect_eq(pipeline.host_builds, 2, "the image and its tables");

    expect_loads(&pipeline, "sphere { } sky { elevation = 20 } environment { }");
    cr_expect(contains(pipeline.messages, "takes the place of this environment"));
    cr_expect_eq(hash_render(&pipeline), film);
    pipeline_close(&pipeline);
}

Test(sky, under_whitted_its_sun_has_a_shadow_ray_of_its_own)
{
    Picture picture =
        render_picture("film { size = 16; samples = 1 } whitted { } plane { } sky { }\n"
                       "camera { position = [0, 1, 0] }",
                       "");
    for (int i = 0; i < 16 * 16; i++) {
        cr_assert_gt((double)picture.planes[RED][i], 0.8 * picture_mean(&picture, RED));
    }
}
