#include "src/import/mesh/bump_kind.h"

#include "kernels/math/vector.h"

enum { SAMPLES_A_SIDE = 31 }; /* a prime, so as not to keep in step with a pattern */

/* Bluer than any grey, and decoding to a vector of about unit length that points outwards. The
 * length tells it from a dark blue photograph that serves as heights. */
static bool is_encoded_normal(Vec3 color)
{
    Vec3 normal = add_scaled(broadcast(-1.0f), color, 2.0f);
    return color.z > fminf(color.x, color.y) + 0.1f && normal.z > 0.2f && length(normal) > 0.7f;
}

/* Black texels have no vote, since a baked map is black between its islands. */
bool looks_like_normal_map(const Texels *image)
{
    int votes = 0;
    for (size_t row = 0; row < SAMPLES_A_SIDE; row++) {
        size_t y = (2 * row + 1) * image->height / SAMPLES_A_SIDE / 2;
        for (size_t column = 0; column < SAMPLES_A_SIDE; column++) {
            size_t x = (2 * column + 1) * image->width / SAMPLES_A_SIDE / 2;
            size_t first = 4 * (y * image->width + x);
            Vec3 color = vec3(texel_value(image, first), texel_value(image, first + 1),
                              texel_value(image, first + 2));
            if (max_component(color) > 0.02f) {
                votes += is_encoded_normal(color) ? 1 : -1;
            }
        }
    }
    return votes > 0;
}
