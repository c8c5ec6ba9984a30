/* From a place on the film to a ray. */
#pragma once

#include "kernels/maths/basis.h"
#include "kernels/sampling/distributions.h"
#include "kernels/shapes/ray.h"
#include "kernels/shapes/surface.h"

typedef enum { PROJECTION_PERSPECTIVE, PROJECTION_ORTHOGRAPHIC } Projection;

typedef struct {
    uint32_t projection;
    Vec3 position;
    Basis axes;      /* right, up and backward */
    Vec2 center;     /* where the axis meets the film, in pixels */
    Vec2 pixel_size; /* at a distance of 1 */
} Camera;

/* An offset from the pixel's centre, drawn in proportion to the filter, so that each sample belongs
 * to one pixel and all weigh the same. The Gaussian has a sigma of 0.5 and is cut at three. */
DEVICE Vec2 sample_filter(bool is_box, Vec2 u)
{
    if (is_box) {
        return vec2(u.x - 0.5f, u.y - 0.5f);
    }
    const float mass_within_cut = 0.988891f;
    float radius = 0.5f * safe_sqrt(-2.0f * logf(fmaf(-mass_within_cut, u.x, 1.0f)));
    Vec2 around = sample_circle(u.y);
    return vec2(radius * around.x, radius * around.y);
}

/* `film` is in pixels from the top left. */
DEVICE Ray camera_ray(const Camera *camera, Vec2 film)
{
    float right = (film.x - camera->center.x) * camera->pixel_size.x;
    float up = (camera->center.y - film.y) * camera->pixel_size.y;
    Ray ray = {camera->position, negate(camera->axes.z), INFINITY, SURFACE_HIDDEN};
    if (camera->projection == PROJECTION_ORTHOGRAPHIC) {
        ray.origin = add(ray.origin, out_of_basis(camera->axes, vec3(right, up, 0.0f)));
    } else {
        ray.direction = normalize(out_of_basis(camera->axes, vec3(right, up, -1.0f)));
    }
    return ray;
}
