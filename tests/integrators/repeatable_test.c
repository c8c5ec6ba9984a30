/* Threads add to photon maps and to bins in no fixed order, which must not show. */
#include "tests/integrators/frames.h"

Test(integrators, give_the_same_file_on_any_number_of_threads)
{
    scratch_write(
        "all.scn",
        "camera { projection = \"orthographic\"; position = [0, 2, 4]; height = 4 }\n"
        "if (frame == 1) { photon { photons = 50000 } }\n"
        "if (frame == 2 || frame == 3) { whitted { } }\n"
        "if (frame == 5) { splat { falloff = 2 } }\n"
        "film { size = [70, 50]; samples = 2; precision = \"float\"\n"
        "    if (frame > 2) { transient = bins { count = 12 } } }\n"
        "plane { point = -1.01 }; sphere { material = glass { } }\n"
        "points { positions = [[2 * sin(i), cos(i), -2] for i in range(300)]; radius = 0.1 }\n"
        "point_light { position = 2 }; sun { }; sphere { center = [-2, 2, 0]; emission = 1 }");
    expect_success(run_render("all.scn -f 1-5 -j 1 -o 'one#.exr'"));
    expect_success(run_render("all.scn -f 1-5 -j 2 -o 'two#.exr'"));
    expect_success(run_render("all.scn -f 1-5 -j 2 -o 'again#.exr'"));
    expect_success(run_shell("for n in 1 2 3 4 5; do\n"
                             "    cmp one$n.exr two$n.exr && cmp two$n.exr again$n.exr || exit 1\n"
                             "done"));
}
