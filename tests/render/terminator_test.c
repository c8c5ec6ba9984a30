/* The shadow terminator of a coarse mesh with smooth normals. */
#include "tests/render/readings.h"

/* A tube of 12 facets about Y, with one facet toward +Z. The camera sees the point of that facet
 * that is 0.8 of the way to its edge. Suns are at angles from +Z toward +X. */
#define TUBE                                                                        \
    "fn around(degrees) = [sin(degrees * pi / 180), 0, cos(degrees * pi / 180)]\n"  \
    "fn light(degrees) = sun { direction = -around(degrees); irradiance = pi }\n"   \
    "let ring = [around(30 * floor(i / 2) - 15) for i in range(26)]\n"              \
    "fn tube() { material = white; normals = ring\n"                                \
    "    positions = [ring[i] + [0, i % 2 * 2 - 1, 0] for i in range(26)]\n"        \
    "    faces = [[2 * i, 2 * i + 2, 2 * i + 3, 2 * i + 1] for i in range(12)] }\n" \
    "let x = 0.8 * around(15).x\n"

static double lambert(double sun_degrees)
{
    return cos(sun_degrees * M_PI / 180 - atan(0.8 * tan(M_PI / 12)));
}

Test(terminator, light_from_below_a_facet_follows_the_smooth_normal)
{
    const Reading readings[] = {
        {"direct; at(x, 0); light(60); mesh { tube() }", GREY(lambert(60))},
        {"direct; at(x, 0); light(95); mesh { tube() }", GREY(lambert(95))},
        {"direct; at(x, 0); light(105); mesh { tube() }", GREY(0)},
        {"direct; at(x, 0); light(95); mesh { tube(); smooth = false }", GREY(0)},
        {"whitted { }; at(x, 0); light(95); mesh { tube() }", GREY(lambert(95))},
        {"direct; at(3 * x, 0); light(95)\n"
         "instance { of = stored(mesh { tube() }); scale = [-3, 1, 3] }",
         GREY(lambert(95))},
    };
    expect_readings(TUBE, readings, 16);
}

/* The lid is 0.001 above the facet, far lower than the curved surface that the normals imply. The
 * camera looks in from the side. */
Test(terminator, no_light_leaks_through_a_surface_close_above)
{
    const Reading readings[] = {
        {"light(88)", GREY(0)},
        {"light(30)", GREY(0)},
    };
    expect_readings(TUBE "direct; mesh { tube() }; let z = around(15).z\n"
                         "look([x, 0.5, z + 5e-4], [x, 0, z], 1e-6)\n"
                         "quad { scale = 9; translate = [0, 0, z + 1e-3]; material = black }",
                    readings, 16);
}
