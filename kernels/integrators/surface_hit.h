/* How any kind of path gets to a surface, and away from it again. */
#pragma once

#include "kernels/material/shading.h"
#include "kernels/wavefront/path.h"

/* The material is NULL where another solid overrules the surface, or it is hidden from the ray. */
DEVICE Encounter meet_surface(const Wave *wave, uint32_t slot, const Path *path, Hit hit,
                              uint32_t features)
{
    const SceneView *scene = &wave->scene;
    Encounter encounter;
    encounter.hit = hit;
    encounter.point = surface_point(scene, hit, features);
    const Surface *surface = encounter.point.surface;
    encounter.spot = spot_of_hit(scene, surface, hit, features);
    uint32_t material = features & FEATURE_SORTING ? wave->hits.material[slot] : surface->material;
    encounter.material = material == NONE ? NULL : scene->materials + material;
    encounter.is_entering = dot(path->direction, encounter.point.contact.normal) < 0.0f;
    encounter.outside_ior =
        ior_around(scene->volumes, path->interior, surface->volume, encounter.is_entering);
    return encounter;
}

/* Where a ray sets out. */
typedef struct {
    Vec3 origin;
    Interior interior;
} Departure;

DEVICE Departure depart(const Path *path, const Encounter *encounter, Vec3 direction,
                        bool may_cross)
{
    Contact contact = encounter->point.contact;
    Departure from = {leave_contact(contact, may_cross ? direction : negate(path->direction)),
                      path->interior};
    if (may_cross && (dot(direction, contact.normal) < 0.0f) == encounter->is_entering) {
        from.interior = interior_beyond(path->interior, encounter->point.surface->volume,
                                        encounter->is_entering);
    }
    return from;
}

DEVICE void go_straight_on(Path *path, const Encounter *encounter)
{
    Departure from = depart(path, encounter, path->direction, true);
    path->origin = from.origin;
    path->interior = from.interior;
}

/* The path that goes on along a perfectly smooth lobe, whose direction is in the shading basis. */
DEVICE Path branch(const Path *path, const Encounter *encounter, const Shading *shading, Vec3 local,
                   Vec3 weight)
{
    Vec3 direction = normalize(out_of_basis(shading->basis, local));
    if ((dot(direction, shading->normal) > 0.0f) != (local.z > 0.0f)) {
        direction = mirror_in_surface(shading, direction);
    }
    Departure from = depart(path, encounter, direction, true);
    Path next = *path;
    next.bounces++;
    next.layer++;
    next.origin = from.origin;
    next.interior = from.interior;
    next.direction = direction;
    next.throughput = mul(path->throughput, weight);
    return next;
}
