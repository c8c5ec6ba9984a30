/* Density estimation: the indirect light at a camera path's hit, from the photons around it. */
#pragma once

#include "kernels/integrators/shadow_ray.h"
#include "kernels/integrators/surface_hit.h"
#include "kernels/material/scattering.h"

/* On a glossy surface few photons fall within the lobe. There the path goes on, and gathers only
 * the delta caustics, which it cannot sample. */
DEVICE bool gathers_all_photons(const Bsdf *bsdf)
{
    return diffuse_share(bsdf) > 0.0f || bsdf->roughness >= 0.7f;
}

/* Photons lie in their buckets in no fixed order, so they are added up in fixed point. */
#define PHOTON_SUM_SCALE 16777216.0f

typedef struct {
    uint64_t red, green, blue;
    uint64_t representative_rank; /* a hash; the photon with the highest gets the shadow ray */
    PhotonPoint representative;
} PhotonSum;

typedef struct {
    const SurfaceInteraction *interaction;
    Vec3 position;
    uint32_t max_bounces;
    uint32_t required_flags;
    uint32_t seed;
} PhotonQuery;

DEVICE void add_photon(PhotonSum *sum, const PhotonQuery *query, PhotonPoint point,
                       PhotonPower power)
{
    const SurfaceInteraction *interaction = query->interaction;
    uint32_t label = power.label;
    Vec3 normal = label_normal(label);
    if (label_bounces(label) > query->max_bounces || (~label & query->required_flags) ||
        fabsf(dot(normal, interaction->facing_normal)) < 0.5f) {
        return;
    }
    Vec3 wi = unpack_direction(point.wi);
    float inv_cosine =
        quick_divide(PHOTON_SUM_SCALE, maxf(fabsf(dot(wi, interaction->facing_normal)), 0.01f));
    Vec3 light = scale(mul(interaction_eval(interaction, wi).value, power.color), inv_cosine);
    if (!(max_component(light) > 0.0f)) {
        return;
    }
    sum->red += fixed_point(light.x);
    sum->green += fixed_point(light.y);
    sum->blue += fixed_point(light.z);
    uint32_t identity = point.wi ^ float_bits(point.position.x);
    uint64_t rank =
        (uint64_t)(hash_with(query->seed, identity) | 1u) << 32 | float_bits(point.position.z);
    if (rank > sum->representative_rank) {
        sum->representative_rank = rank;
        sum->representative = point;
    }
}

DEVICE PhotonSum sum_photons(const PhotonMap *map, const PhotonQuery *query)
{
    PhotonSum sum = {0, 0, 0, 0, {{0.0f, 0.0f, 0.0f}, 0}};
    Vec3 corner = sub(photon_grid_position(map, query->position), broadcast(0.5f));
    for (uint32_t neighbour = 0; neighbour < 8; neighbour++) {
        const uint64_t *starts = map->counts + photon_bucket(map, corner, neighbour);
        uint32_t end = (uint32_t)starts[1];
        for (uint32_t i = (uint32_t)starts[0]; i < end; i++) {
            PhotonPoint point = read_aligned(&map->sorted[i].point);
            Vec3 offset = sub(point.position, query->position);
            if (dot(offset, offset) < square(map->radius)) {
                add_photon(&sum, query, point, read_aligned(&map->sorted[i].power));
            }
        }
    }
    return sum;
}

/* On a convex surface, the surface itself hides a photon below the tangent plane. So the shadow ray
 * to one is lifted a little, though no higher than the path's last origin. Any other ray starts on
 * the surface, since a lift could take it through a wall that leans over the point. */
DEVICE float lift_toward(Vec3 offset, Vec3 up, float headroom)
{
    return dot(offset, up) < 0.0f ? 0.25f * minf(length(offset), headroom) : 0.0f;
}

/* Photons behind a thin wall would leak light. So one shadow ray, to a photon picked at random,
 * carries the whole estimate, and on average only the visible photons count. */
DEVICE void gather_photons(const Wave *wave, const Path *path,
                           const SurfaceInteraction *interaction, uint32_t seed, uint32_t features)
{
    HitPoint point = interaction->point;
    PhotonQuery query = {
        interaction, point.position, wave->settings.max_bounces - path->bounces - 1,
        gathers_all_photons(&interaction->bsdf) ? 0 : (uint32_t)PHOTON_DELTA_CAUSTIC, seed};
    PhotonSum sum = sum_photons(&wave->photons, &query);
    if (sum.representative_rank == 0) {
        return;
    }
    Vec3 side = unpack_direction(sum.representative.wi);
    Path from = spawn_ray(path, interaction, side, true);
    float headroom = interaction->hit.t * fabsf(dot(path->direction, point.normal));
    Vec3 up = facing(point.normal, side);
    float lift = lift_toward(sub(sum.representative.position, point.position), up, headroom);
    from.origin = add_scaled(from.origin, up, lift);
    Vec3 light = vec3((float)sum.red, (float)sum.green, (float)sum.blue);
    ShadowRay ray = {
        from.origin,
        from.volume_stack,
        sub(sum.representative.position, from.origin),
        1.0f,
        mul(path->throughput, scale(light, wave->photons.unit_irradiance / PHOTON_SUM_SCALE)),
        seed,
        LAYER_INDIRECT};
    queue_shadow_ray(wave, path, &ray, 1, features);
}

/* Where it gathered all the photons, the path lacks only the BSDF sample's share of the direct
 * light. So the ray of this sample is its last. */
DEVICE void end_path_after_gathering(const Wave *wave, Path *path, const Bsdf *bsdf,
                                     BsdfSample scatter)
{
    if (scatter.pdf > 0.0f && gathers_all_photons(bsdf)) {
        path->bounces = wave->settings.max_bounces;
    }
}
