/* OBJ text for the tests of a mesh's topology. */
#pragma once

#include "kernels/math/vector.h"
#include "src/base/text.h"
#include "tests/import/meshes.h"

typedef enum { AS_IT_IS, FLIPPED, DOUBLED, LEFT_OUT } Winding;

/* With vertices of its own. A doubled one's back is split along the other diagonal. */
static inline void add_quad(Text *obj, const Vec3 corners[4], Winding winding)
{
    for (int i = 0; i < 4; i++) {
        text_append(obj, "v %.9g %.9g %.9g\n", (double)corners[i].x, (double)corners[i].y,
                    (double)corners[i].z);
    }
    text_append(obj, "%s%s", winding == AS_IT_IS || winding == DOUBLED ? "f -4 -3 -2 -1\n" : "",
                winding == FLIPPED || winding == DOUBLED ? "f -1 -2 -3 -4\n" : "");
}

/* Its sides are -x, +x, -y and so on. Each falls short of its edges by the fraction `crack`. */
static inline void add_box(Text *obj, Vec3 center, Vec3 half_size, float crack,
                           const Winding windings[6])
{
    for (int side = 0; side < 6; side++) {
        float sign = side % 2 ? 1.0f : -1.0f;
        Vec3 corners[4];
        for (int i = 0; i < 4; i++) {
            float p[3];
            p[side / 2] = sign;
            p[(side / 2 + 1) % 3] = (i == 1 || i == 2 ? sign : -sign) * (1 - crack);
            p[(side / 2 + 2) % 3] = (i >= 2 ? 1.0f : -1.0f) * (1 - crack);
            corners[i] = add(center, mul(half_size, vec3(p[0], p[1], p[2])));
        }
        add_quad(obj, corners, windings[side]);
    }
}

/* Frees the text. */
static inline Mesh read_obj_text(Text *obj)
{
    Mesh mesh = read_mesh(scratch_write("a.obj", obj->items));
    array_free(obj);
    return mesh;
}
