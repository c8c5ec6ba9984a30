/* Each shape's texture coordinates, as the manual gives them. Under a white sky, a convex diffuse
 * shape shows its own colour. */
#include "tests/render/pngs.h"
#include "tests/render/readings.h"

#define SHARED                                                                      \
    UV_TEXTURE "sky\n"                                                              \
               "fn show(shape, point, side) { look(point + 5 * side, point)\n"      \
               "    instance { of = shape; material = diffuse { color = uv } } }\n" \
               "fn mirrored(shape) = instance { of = shape; scale = [-1, 1, 1] }\n" \
               "let x = [1, 0, 0]; let y = [0, 1, 0]; let z = [0, 0, 1]\n"

TestSuite(uv, .init = write_uv_png);

Test(uv, spheres)
{
    const Reading readings[] = {
        {"show(sphere { }, 0, z)", {0.5, 0.5}},
        {"show(sphere { center = 3; radius = 2 }, 3, x)", {0.75, 0.5}},
        {"show(sphere { }, 0, y - x)", {0.25, 0.75}},
        {"show(sphere { rotate = [0, 90, 0] }, 0, x)", {0.5, 0.5}},
        {"show(mirrored(sphere { }), 0, x)", {0.25, 0.5}},
        {"show(mirrored(stored(sphere { })), 0, x)", {0.25, 0.5}},
        {"show(sphere { scale = [2, 1, 1] }, x, z)", {0.5 + 1.0 / 12, 0.5}},
    };
    expect_readings(SHARED, readings, 16);
}

Test(uv, flat_shapes)
{
    const Reading readings[] = {
        {"show(box { }, [0.5, -0.5, 0], z)", {0.75, 0.25}},
        {"show(box { }, [0, -0.5, -0.5], x)", {0.75, 0.25}},
        {"show(box { }, [-0.5, -0.5, 0], -z)", {0.75, 0.25}},
        {"show(box { }, [0, -0.5, 0.5], -x)", {0.75, 0.25}},
        {"show(box { }, [0.5, 0, 0.5], y)", {0.75, 0.25}},
        {"show(box { }, [0.5, 0, -0.5], -y)", {0.75, 0.25}},
        {"show(quad { }, [0.5, -0.5, 0], z)", {0.75, 0.25}},
        {"show(quad { }, [-0.5, 0.5, 0], -z)", {0.25, 0.75}},
        {"show(mirrored(quad { }), [0.5, 0.5, 0], z)", {0.25, 0.75}},
        {"show(plane { point = [0.5, 0, 0] }, [0.75, 0, -0.5], y)", {0.25, 0.5}},
        {"show(plane { normal = x }, [0, 0.25, -0.75], x)", {0.75, 0.25}},
        {"show(disk { radius = 2 }, [1, 0, 0.5], y)", {0.75, 0.375}},
        {"show(disk { normal = z }, [0.5, -0.5, 0], z)", {0.75, 0.25}},
        {"show(mesh { positions = [0 * x, x, y]; faces = [[0, 1, 2]] }, [0.5, 0.25, 0], z)",
         {0.75, 0.25}},
        {"show(mesh { positions = [0 * x, x, y]; faces = [[0, 1, 2]]\n"
         "    uvs = [[1, 1], [1, 0], [0, 1]] }, [0.5, 0.25, 0], z)",
         {0.75, 0.5}},
    };
    expect_readings(SHARED, readings, 16);
}

Test(uv, cylinders_and_their_caps)
{
    const Reading readings[] = {
        {"show(cylinder { }, 0.25 * y, z)", {0.5, 0.25}},
        {"show(cylinder { to = 2 * y }, 1.5 * y, x)", {0.75, 0.75}},
        {"show(mirrored(cylinder { }), 0.25 * y, x)", {0.25, 0.25}},
        {"show(mirrored(stored(cylinder { })), 0.25 * y, x)", {0.25, 0.25}},
        {"show(cylinder { }, [0.5, 0, 0.25], y)", {0.75, 0.375}},
        {"show(cylinder { }, [0.5, 0, 0.25], -y)", {0.75, 0.625}},
        {"show(cylinder { to = z }, [0.5, 0.25, 0], z)", {0.75, 0.625}},
        {"show(mirrored(cylinder { }), [0.5, 0, 0.25], y)", {0.25, 0.375}},
        {"show(mirrored(stored(cylinder { })), [0.5, 0, 0.25], y)", {0.25, 0.375}},
    };
    expect_readings(SHARED, readings, 16);
}

Test(uv, environments)
{
    const Reading readings[] = {
        {"environment { color = uv } look(0, [0, 0, -1])", {0.5, 0.5}},
        {"environment { color = uv; strength = 2 } look(0, [1, 1, 0])", {1.5, 1.5}},
        {"environment { color = uv; rotate = [0, 90, 0] } look(0, [0, 0, -1])", {0.75, 0.5}},
        {"environment { color = uv; rotate = [45, 90, 0] } look(0, [-1, 0, 0])", {0.5, 0.25}},
        {"group { rotate = [0, 90, 0]; environment { color = uv; rotate = [45, 0, 0] } }\n"
         "look(0, [-1, 0, 0])",
         {0.5, 0.25}},
        {"environment { color = uv } sky; look(0, [-1, 0, 0])", {1.25, 1.5, 1}},
    };
    expect_readings(UV_TEXTURE, readings, 1);
}
