/* The camera: pixel filter sampling, the ray for a position on the film, and the reverse. */
#pragma once

#include "kernels/camera/distortion.h"
#include "kernels/geometry/ray.h"
#include "kernels/geometry/surface.h"
#include "kernels/math/basis.h"
#include "kernels/math/spherical.h"
#include "kernels/sampling/distributions.h"

typedef enum {
    PROJECTION_PERSPECTIVE,
    PROJECTION_ORTHOGRAPHIC,
    PROJECTION_EQUIRECTANGULAR
} Projection;

typedef struct {
    uint32_t projection;
    Vec3 position;
    Basis axes;      /* right, up and backward */
    Vec2 center;     /* where the axis meets the film, in pixels */
    Vec2 pixel_size; /* at a distance of 1; in a panorama, as angles */
    float aperture;  /* the lens's radius */
    float focus;     /* along the axis */
    float near;      /* the depth at which its rays start; see clip.h */
    Distortion distortion;

    /* Its keys are among those of the scene's motion. */
    uint32_t segments;  /* between those that span the shutter; 0 if it is still then */
    uint32_t first_key; /* of those */
    uint32_t has_flow_keys;
    uint32_t first_flow_key; /* a frame later, and then a frame earlier */
} Camera;

/* Between two keys that lie close. Its distortion is that of the first. */
DEVICE Camera blend_cameras(const Camera *from, const Camera *to, float fraction)
{
    Camera camera = *from;
    Vec3 back = normalize(lerp3(from->axes.z, to->axes.z, fraction));
    Vec3 right = normalize(cross(lerp3(from->axes.y, to->axes.y, fraction), back));
    Basis axes = {right, cross(back, right), back};
    camera.position = lerp3(from->position, to->position, fraction);
    camera.axes = axes;
    camera.center = lerp2(from->center, to->center, fraction);
    camera.pixel_size = lerp2(from->pixel_size, to->pixel_size, fraction);
    camera.aperture = lerpf(from->aperture, to->aperture, fraction);
    camera.focus = lerpf(from->focus, to->focus, fraction);
    camera.near = lerpf(from->near, to->near, fraction);
    return camera;
}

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

/* From pixels, counted from the top left, to lengths right of the axis and above it. */
DEVICE Vec2 film_to_plane(const Camera *camera, Vec2 film)
{
    return vec2((film.x - camera->center.x) * camera->pixel_size.x,
                (camera->center.y - film.y) * camera->pixel_size.y);
}

/* The planes of this file have y up, and that of the distortion has it down. */
DEVICE Vec2 flip_y(Vec2 point)
{
    return vec2(point.x, -point.y);
}

/* The lens is a thin one: all the rays of a film position meet in the plane of focus. */
DEVICE Ray camera_ray(const Camera *camera, Vec2 film, Vec2 u_lens)
{
    Vec2 plane = film_to_plane(camera, film);
    if (has_distortion(&camera->distortion)) {
        plane = flip_y(undistort(&camera->distortion, flip_y(plane)));
    }
    Vec3 origin = broadcast(0.0f);
    Vec3 direction = vec3(plane.x, plane.y, -1.0f);
    if (camera->projection == PROJECTION_ORTHOGRAPHIC) {
        origin = vec3(plane.x, plane.y, 0.0f);
        direction = vec3(0.0f, 0.0f, -1.0f);
    } else if (camera->projection == PROJECTION_EQUIRECTANGULAR) {
        direction = direction_at(plane.x, plane.y);
    }
    if (camera->aperture > 0.0f) {
        Vec2 disk = sample_disk(u_lens);
        Vec3 on_lens = vec3(disk.x * camera->aperture, disk.y * camera->aperture, 0.0f);
        origin = add(origin, on_lens);
        direction = add_scaled(direction, on_lens, -quick_inverse(camera->focus));
    }
    Ray ray = {add(camera->position, from_local(camera->axes, origin)),
               normalize(from_local(camera->axes, direction)), INFINITY, SURFACE_HIDDEN, 0};
    return ray;
}

/* Finds where a pinhole shows a point, in pixels from the top left; that may be outside the film.
 * False if it is nowhere: the point is behind a perspective camera, or past its distortion's fold.
 */
DEVICE bool project_point(const Camera *camera, Vec3 point, Vec2 *film)
{
    Vec3 local = to_local(camera->axes, sub(point, camera->position));
    Vec2 plane = vec2(local.x, local.y);
    if (camera->projection == PROJECTION_EQUIRECTANGULAR) {
        plane = vec2(atan2f(local.x, -local.z), atan2f(local.y, cos_latitude(local)));
    } else if (camera->projection == PROJECTION_PERSPECTIVE) {
        if (!(local.z < 0.0f)) {
            return false;
        }
        plane = vec2(local.x / -local.z, local.y / -local.z);
    }
    if (has_distortion(&camera->distortion)) {
        if (radius_squared(plane) > camera->distortion.max_radius_squared) {
            return false;
        }
        plane = flip_y(distort(&camera->distortion, flip_y(plane)));
    }
    *film = vec2(camera->center.x + plane.x / camera->pixel_size.x,
                 camera->center.y - plane.y / camera->pixel_size.y);
    return true;
}
