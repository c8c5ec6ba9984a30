/* Triplanar mapping: an image is projected along each of the object's axes, and the three lookups
 * are weighted by the fourth powers of the normal. */
#pragma once

#include "kernels/texture/image.h"

/* How a surface lies among the object's axes. */
typedef struct {
    Vec3 normal; /* in the object's space, of unit length */

    /* Only for a normal map: how far each axis runs along the two tangents of the map's frame. */
    Vec3 along_tangent;
    Vec3 along_bitangent;
} TriplanarFrame;

/* The axis as it lies on the surface, in the normal map's frame. */
DEVICE Vec3 projected_axis(const TriplanarFrame *frame, uint32_t axis)
{
    return normalize_any(
        vec3(component(frame->along_tangent, axis), component(frame->along_bitangent, axis), 0.0f));
}

/* A projected normal map's red and green lie along two of the object's axes. They are turned to lie
 * along the tangents, where the three projections can be blended. */
DEVICE Vec3 reoriented_normal(Vec3 texel, const TriplanarFrame *frame, uint32_t u_axis,
                              uint32_t v_axis)
{
    Vec3 turned =
        add_scaled(vec3(0.5f, 0.5f, texel.z), projected_axis(frame, u_axis), texel.x - 0.5f);
    return add_scaled(turned, projected_axis(frame, v_axis), texel.y - 0.5f);
}

DEVICE Vec3 triplanar_image_at(const Texture *image, Vec3 position, const TriplanarFrame *frame)
{
    /* A flat face along the axes takes one lookup, even if rounding has tilted its normal. */
    const float negligible_weight = 1e-7f;
    Vec3 sum = broadcast(0.0f);
    float total = 0.0f;
    for (uint32_t axis = 0; axis < 3; axis++) {
        float weight = square(square(component(frame->normal, axis)));
        if (!(weight > negligible_weight)) {
            continue;
        }
        uint32_t u_axis = axis == 0 ? 2 : 0;
        uint32_t v_axis = axis == 1 ? 2 : 1;
        Vec3 texel =
            upright_image_at(image, vec2(component(position, u_axis), component(position, v_axis)));
        if (image->flags & IMAGE_NORMALS) {
            texel = reoriented_normal(texel, frame, u_axis, v_axis);
        }
        sum = add_scaled(sum, texel, weight);
        total += weight;
    }
    return scale(sum, quick_inverse(total));
}
