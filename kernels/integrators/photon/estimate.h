/* The light that the photons around a point bring to a camera path. */
#pragma once

#include "kernels/bsdf/delta_lobes.h"
#include "kernels/integrators/bounce.h"
#include "kernels/integrators/surface_hit.h"

/* On a glossy surface few photons would count, so the path goes on from there, and takes only the
 * photons that it could never find. */
DEVICE bool is_matte(const Bsdf *bsdf)
{
    return diffuse_share(bsdf) > 0.0f || bsdf->roughness >= 0.7f;
}

/* Photons lie in their buckets in no fixed order, so they are added up in fixed point. */
#define PHOTON_SUM_SCALE 16777216.0f

typedef struct {
    uint64_t red, green, blue;
    uint64_t witness_rank; /* the witness is one of the photons, picked by a hash */
    Vec4 witness;
} PhotonSum;

typedef struct {
    const Shading *shading;
    Vec3 position;
    uint32_t most_bounces;
    uint32_t required_flags;
    uint32_t noise;
} PhotonQuery;

DEVICE void add_photon(PhotonSum *sum, const PhotonQuery *query, Vec4 place, Vec4 power)
{
    const Shading *shading = query->shading;
    uint32_t label = float_bits(power.w);
    Vec3 normal = unpack_direction(packed_normal_of_label(label));
    if ((label & PHOTON_BOUNCE_MASK) > query->most_bounces || (~label & query->required_flags) ||
        fabsf(dot(normal, shading->normal)) < 0.5f) {
        return;
    }
    Vec3 wi = unpack_direction(float_bits(place.w));
    float per_cosine = quick_divide(PHOTON_SUM_SCALE, maxf(fabsf(dot(wi, shading->normal)), 0.01f));
    Vec3 light = scale(mul(shading_eval(shading, wi).value, xyz(power)), per_cosine);
    if (!(max_component(light) > 0.0f)) {
        return;
    }
    sum->red += fixed_point(light.x);
    sum->green += fixed_point(light.y);
    sum->blue += fixed_point(light.z);
    uint32_t identity = float_bits(place.w) ^ float_bits(place.x);
    uint64_t rank = (uint64_t)(hash_with(query->noise, identity) | 1u) << 32 | float_bits(place.z);
    if (rank > sum->witness_rank) {
        sum->witness_rank = rank;
        sum->witness = place;
    }
}

DEVICE PhotonSum sum_photons(const PhotonMap *map, const PhotonQuery *query)
{
    PhotonSum sum = {0, 0, 0, 0, {0.0f, 0.0f, 0.0f, 0.0f}};
    Vec3 corner = sub(photon_grid_place(map, query->position), broadcast(0.5f));
    for (uint32_t neighbour = 0; neighbour < 8; neighbour++) {
        const uint64_t *starts = map->counts + photon_bucket(map, corner, neighbour);
        uint32_t end = (uint32_t)starts[1];
        for (uint32_t i = (uint32_t)starts[0]; i < end; i++) {
            Vec4 place = read_vec4(&map->sorted[i].place);
            Vec3 offset = sub(xyz(place), query->position);
            if (dot(offset, offset) < square(map->radius)) {
                add_photon(&sum, query, place, read_vec4(&map->sorted[i].power));
            }
        }
    }
    return sum;
}

/* A photon below the horizon may be behind a bulge, so the ray to it starts a little above the
 * surface, though no higher than the path itself has been. Any other ray starts on the surface,
 * since a lift could take it through a wall that leans over the point. */
DEVICE float lift_toward(Vec3 offset, Vec3 up, float headroom)
{
    return dot(offset, up) < 0.0f ? 0.25f * minf(length(offset), headroom) : 0.0f;
}

/* Some of the photons may lie behind a thin wall. A shadow ray to one of them, picked by chance,
 * carries the light of all, so on average just those in sight count. */
DEVICE void gather_photons(const Wave *wave, const Path *path,
                           const SurfaceInteraction *interaction, const Shading *shading,
                           uint32_t noise, uint32_t features)
{
    HitPoint contact = interaction->point.contact;
    PhotonQuery query = {shading, contact.position, wave->settings.max_bounces - path->bounces - 1,
                         is_matte(&shading->bsdf) ? 0 : (uint32_t)PHOTON_SHARP_CAUSTIC, noise};
    PhotonSum sum = sum_photons(&wave->photons, &query);
    if (sum.witness_rank == 0) {
        return;
    }
    Vec3 side = unpack_direction(float_bits(sum.witness.w));
    RayOrigin from = spawn_ray(path, interaction, side, true);
    float headroom = interaction->hit.t * fabsf(dot(path->direction, contact.normal));
    Vec3 up = facing(contact.normal, side);
    float lift = lift_toward(sub(xyz(sum.witness), contact.position), up, headroom);
    from.origin = add_scaled(from.origin, up, lift);
    Vec3 light = vec3((float)sum.red, (float)sum.green, (float)sum.blue);
    ShadowRay ray = {
        from, vec4(sub(xyz(sum.witness), from.origin), 1.0f),
        mul(path->throughput, scale(light, wave->photons.unit_irradiance / PHOTON_SUM_SCALE)),
        noise, LAYER_INDIRECT};
    queue_shadow_ray(wave, path, &ray, 1, features);
}
