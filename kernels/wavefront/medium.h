/* Distance sampling for a queued path: whether its ray scatters in a medium before its hit. */
#pragma once

#include "kernels/medium/distance.h"
#include "kernels/wavefront/path.h"

/* The medium that the path's ray runs through. Camera rays do not see hidden volumes. */
DEVICE const Medium *path_medium(const SceneView *scene, const Path *path)
{
    VolumeStack seen = path->bounces == 0 ? without_hidden(scene->volumes, path->volume_stack)
                                          : path->volume_stack;
    return medium_within(scene->volumes, seen);
}

DEVICE bool has_media(const SceneView *scene, uint32_t features)
{
    return (features & FEATURE_VOLUMES) && (scene->shade_kinds >> SHADE_MEDIUM & 1u);
}

DEVICE DistanceSample draw_distance(const Wave *wave, const Path *path, const Medium *medium,
                                    float t_max)
{
    Vec2 u = sample_pair(path_sampler(wave, path->number),
                         step_dimension(path->steps, DIMENSION_DISTANCE));
    return sample_distance(medium, path->throughput, t_max, u);
}

/* Multiplies the queued throughput by the distance sample's weight. True if the ray scatters before
 * `t_max`, and then the queued hit's t is where. */
DEVICE bool sample_medium(const Wave *wave, uint32_t slot, float t_max, uint32_t features)
{
    if (!has_media(&wave->scene, features)) {
        return false;
    }
    Path path = load_path(&wave->paths, slot, features);
    const Medium *medium = path_medium(&wave->scene, &path);
    if (is_vacuum(medium)) {
        return false;
    }
    DistanceSample sample = draw_distance(wave, &path, medium, t_max);
    PathThroughput throughput = {mul(path.throughput, sample.weight), path.pdf};
    wave->paths.throughput[slot] = throughput;
    wave->hits.hit[slot].t = sample.distance;
    return sample.scatters;
}
