/* Shapes that the camera does not see. */
#include "tests/render/readings.h"

Test(hidden, a_hidden_medium_still_shadows_what_is_in_it)
{
    const Reading readings[] = {
        {"box { scale = [9, 9, 1]; material = invisible { }; visible = false\n"
         "    medium = medium { absorption = 1 } }",
         GREY(exp(-1))},
    };
    expect_readings("at(0, 0); direct; quad { material = white }\n"
                    "sun { direction = [0, 0, -1]; irradiance = pi }",
                    readings, 4);
}
