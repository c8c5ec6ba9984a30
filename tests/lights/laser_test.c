/* Lasers, under each integrator. */
#include "tests/integrators/estimates.h"

/* A white spot at the origin, of power pi^2, makes the wall that faces it from 2 away a radiance of
 * 1 / 4. A beam from `side` is 1.25 long, and the camera is 0.5 from the wall. */
#define STAGE                                                                       \
    "let watts = pi * pi\n"                                                         \
    "let side = [0.75, 0, 1]\n"                                                     \
    "fn card(material = white) = quad { scale = 0.1; material = material }\n"       \
    "fn beam(from = side, to = 0, power = watts) =\n"                               \
    "    laser { position = from; direction = to - from; power = power }\n"         \
    "let wall = quad { scale = 0.01; translate = [0, 0, 2]; material = white }\n"   \
    "let view = look([0, 0, 1.5], [0, 0, 2])\n"                                     \
    "fn across(material) = disk { center = side / 2; normal = side; radius = 0.1\n" \
    "    material = material }\n"                                                   \
    "fn slab(material, medium = medium { }) = cylinder { from = 0.4 * side\n"       \
    "    to = 0.8 * side; radius = 0.1; material = material; medium = medium }\n"

static const Reading spots[] = {
    {"card(); beam()", GREY(0.25)},
    {"card(diffuse { color = [1, 0.5, 0.2] }); beam(power = watts * [1, 2, 3])",
     {0.25, 0.25, 0.15}},
    {"card(); beam(-side)", GREY(0)},
    {"card(); beam(to = 2 * side)", GREY(0)},
    {"card(); beam(); sphere { center = [0, 0, 1]; radius = 0.1 }", GREY(0)},
    {"card(); beam(power = [watts, 0, 0]); beam([0, 1, 1], power = [0, 0, 3 * watts])",
     {0.25, 0, 0.75}},
    {"card(); group { rotate = [0, 90, 0]; scale = 2; laser { position = [-0.5, 0, 0]\n"
     "    direction = [1, 0, 0]; power = watts } }",
     GREY(0.25)},
    /* Two faces of glass let through (1 - R) / (1 + R), where R = 0.04. */
    {"card(); across(metal { color = 0.5 }); beam(side / 4, side)", GREY(0.125)},
    {"card(); across(glass { thin = true }); beam()", GREY(0.25 * 0.96 / 1.04)},
    {"card(); slab(glass { }); beam()", GREY(0.25 * 0.96 / 1.04)},
    {"card(); slab(invisible { }, medium { absorption = 2 }); beam()", GREY(0.25 / M_E)},
    {"card(); slab(invisible { }, medium { absorption = 4 }); beam(0.6 * side)", GREY(0.25 / M_E)},
    {"card(); across(plastic { color = 0; roughness = 0 }); beam(side / 4, side)", GREY(0.01)},
};

Test(laser, its_spot_lights_the_scene_and_costs_no_bounce)
{
    expect_readings(STAGE "wall; view; direct", spots, 256);
    expect_readings(STAGE "wall; view; whitted { bounces = 1 }", spots, 256);
}

Test(laser, the_spot_is_not_seen_and_a_confocal_one_follows_the_camera)
{
#define CONFOCAL "laser { position = side; power = watts; confocal = true }\n"
    /* In a white sphere of radius 2, the spot gives the dome a radiance of cos / 4. The mean of
     * that cosine, as the card sees it, is 2 / 3. */
    const Reading readings[] = {
        {"card(); beam(); look([0, 0, 1]); direct", GREY(0)},
        {"sphere { material = white; radius = 0.1 }; look([0, 0, 1], 0, 0.1); direct\n" CONFOCAL,
         GREY(0)},
        {"card(); wall; beam(); view; path { bounces = 0 }", GREY(0)},
        {"card(); look([0, 0, 1]); path { bounces = 2 }; sphere { radius = 2; material = white }\n"
         "sphere { center = [0, 0, 0.5]; radius = 0.2; material = invisible { } }\n" CONFOCAL,
         GREY(1.0 / 6)},
    };
    expect_readings(STAGE, readings, 256);
}

Test(laser, a_medium_scatters_the_beam_and_the_spots_light)
{
    /* The ball scatters 1 - exp(-0.02) of the beam equally in all directions, and that light
     * crosses a mean of pi / 4 of its radius. */
    double way_out = exp(-0.01 * M_PI / 4);
    const Reading readings[] = {
        {"wall; view; direct; beam([1, 0, 0], power = 200 * watts)\n"
         "sphere { radius = 0.01; material = invisible { }; medium = medium { scattering = 1 } }",
         GREY(0.25 * 200 / 4 * (1 - exp(-0.02)) * way_out)},
        /* And this one lights the camera's ray over 0.02 of its length. */
        {"card(); beam(); look([0, 1, 2], [0, 0, 2]); direct; sphere { center = [0, 0, 2]\n"
         "    radius = 0.01; material = invisible { }; medium = medium { scattering = 1 } }",
         GREY((1 - exp(-0.02)) * way_out / 16)},
    };
    expect_readings(STAGE, readings, 4096);
}

Test(laser, the_beams_optical_length_counts_in_bins)
{
    const char *scenes[] = {"beam()", "beam(); slab(glass { ior = 3 })"};
    render_frames(STAGE "card(); wall; view; direct\n"
                        "film { size = 2; samples = 16; precision = \"float\"\n"
                        "    transient = bins { count = 12; width = 0.5 } }",
                  scenes);
    const int first_bins[] = {7, 9};
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        for (int bin = 0; bin < 12; bin++) {
            Picture layer = read_bin(i + 1, bin);
            cr_expect_eq(picture_mean(&layer, RED) > 0, bin == first_bins[i], "bin %d of %s", bin,
                         scenes[i]);
        }
    }
}

Test(laser, photons_leave_its_spot)
{
#define ROOM "sphere { radius = 2 }; look([0, 0, 1], [1, 1, 2], 0.5); integrate(3, 128)\n"
    const char *scenes[] = {
        ROOM "card(); beam(); slab(glass { })",
        ROOM "card(plastic { color = 0.6; roughness = 0; ior = 3 }); beam(); point_light { "
             "position = [0, -1, 1] }",
    };
    expect_like_path(STAGE "fn tested(bounces) { tiny(8); photon { photons = 2000; radius = 0.5; "
                           "bounces = bounces } }",
                     scenes);
    scratch_write("a.scn", "photon { } plane { } laser { confocal = true }");
    expect_failure(run_render("a.scn --check"), STATUS_BAD_SCENE, "use path or whitted");
}
