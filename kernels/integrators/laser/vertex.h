/* A vertex is where a beam or a camera path scatters next, on a surface or in a medium. */
#pragma once

#include "kernels/integrators/surface_hit.h"
#include "kernels/wavefront/radiance.h"
#include "kernels/wavefront/sort.h"

typedef struct {
    Path path; /* as it arrives: with the throughput and the length that it has there */
    Hit hit;   /* in a medium it has only its t, and its primitive is NONE */
    ShadeKind kind;
    const HitQueue *hits; /* holds the hit's material, */
    uint32_t slot;        /* here */
} PathVertex;

/* For the round's path in `slot`, which is on no subsurface walk. It draws what classify_path does,
 * but leaves the queued path as it is. */
DEVICE PathVertex next_vertex(const Wave *wave, uint32_t slot, uint32_t features)
{
    PathVertex vertex = {load_path(&wave->paths, slot, features),
                         load_hit(&wave->hits, slot, features), SHADE_MISS, &wave->hits, slot};
    const Medium *medium = path_medium(&wave->scene, &vertex.path);
    if (has_media(&wave->scene, features) && !is_vacuum(medium)) {
        DistanceSample sample = draw_distance(wave, &vertex.path, medium, vertex.hit.t);
        vertex.path.throughput = mul(vertex.path.throughput, sample.weight);
        if (sample.scatters) {
            vertex.kind = SHADE_MEDIUM;
            vertex.hit.t = sample.distance;
            vertex.hit.primitive = NONE;
        }
    }
    if (vertex.hit.primitive != NONE) {
        vertex.kind = class_of_hit(wave, slot, vertex.hit, features).kind;
    }
    add_path_length(wave, &vertex.path, vertex.hit.t, features);
    return vertex;
}

/* A spot is one point, so a laser's light takes no subsurface walk. The diffuse base stands in. */
DEVICE void set_bsdf_for_laser(SurfaceInteraction *interaction, const SceneView *scene,
                               const PathVertex *vertex, bool is_beam, uint32_t features)
{
    interaction_set_bsdf(interaction, scene, negate(vertex->path.direction), vertex->kind,
                         features);
    interaction->bsdf.subsurface = 0.0f;
    interaction->bsdf.importance = is_beam;
}
