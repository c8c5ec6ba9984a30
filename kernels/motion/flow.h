/* Optical flow: how far a point of a surface has moved on the film, a frame later or earlier. */
#pragma once

#include "kernels/camera/camera.h"
#include "kernels/geometry/shape.h"
#include "kernels/scene.h"

/* The flow of a point that a camera cannot show, in pixels: past the edge of any film. */
#define OFF_FILM 1e6f

/* A hit's point in one of the other frames. The hit is at time 0. */
DEVICE Vec3 point_in_frame(const SceneView *scene, Hit hit, const Surface *surface, uint32_t frame)
{
    const SceneFlow *flow = &scene->flow;
    SurfaceFlow own = flow->surfaces[surface - scene->surfaces];
    PrimitiveVectors p = primitive_read(
        geometry_of(scene, hit.instance, scene->features)->primitives + hit.primitive);
    if (own.primitives != NONE) {
        size_t pair = own.primitives + 2 * (size_t)(hit.primitive - surface->first_primitive);
        p = blend_primitives(p, primitive_read(flow->primitives + pair + frame), 1.0f);
    }
    Vec3 point = primitive_hit_point(p, hit.uv, scene->features).position;
    if (own.matrices != NONE) {
        point = map_point(flow->matrices[own.matrices + frame], point);
    }
    uint32_t placed = flow->instances[hit.instance];
    return map_point(placed != NONE ? flow->matrices[placed + frame]
                                    : scene->instances[hit.instance].to_world,
                     point);
}

DEVICE bool is_still(const SceneView *scene, Hit hit, const Surface *surface)
{
    const SceneFlow *flow = &scene->flow;
    if (!flow->surfaces) {
        return true;
    }
    SurfaceFlow own = flow->surfaces[surface - scene->surfaces];
    return (own.matrices & own.primitives & flow->instances[hit.instance]) == NONE;
}

/* It leads toward the side of the camera that the point is on, or else down. */
DEVICE Vec2 flow_off_film(const Camera *camera, Vec3 point)
{
    Vec3 local = to_local(camera->axes, sub(point, camera->position));
    Vec3 aside = vec3(local.x, -local.y, 0.0f);
    aside = max_component(abs3(aside)) > 0.0f ? normalize_any(aside) : vec3(0.0f, 1.0f, 0.0f);
    return vec2(OFF_FILM * aside.x, OFF_FILM * aside.y);
}

/* From where `camera` shows `point` to where `other` shows `moved`. Both are projected, so that
 * what is still has a flow of exactly 0. In a panorama it goes the shorter way round. */
DEVICE Vec2 flow_between(const Camera *camera, Vec3 point, Vec2 pixel, const Camera *other,
                         Vec3 moved)
{
    Vec2 start = pixel;
    Vec2 end = pixel;
    /* A pixel that its lens never reaches shows a point on the fold, which may round past it. */
    project_point(camera, point, &start);
    if (!project_point(other, moved, &end)) {
        return flow_off_film(other, moved);
    }
    Vec2 flow = vec2(end.x - start.x, end.y - start.y);
    if (camera->projection == PROJECTION_EQUIRECTANGULAR) {
        float width = 2.0f * camera->center.x;
        flow.x -= width * roundf(flow.x / width);
    }
    return maxf(fabsf(flow.x), fabsf(flow.y)) <= OFF_FILM ? flow : flow_off_film(other, moved);
}
