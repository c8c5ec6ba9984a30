/* Photons, and the uniform grid that finds those near a point.
 *
 * The cells are twice the gathering radius wide, so a search meets eight. There may be any number
 * of cells, so they are hashed into buckets. The photons are sorted by bucket with a counting sort:
 * each counts itself as it is stored, a scan adds the counts up, and each moves to its slot. */
#pragma once

#include "kernels/math/octahedral.h"
#include "kernels/medium/volume_stack.h"
#include "kernels/sampling/hash.h"

/* A photon is stored in two halves, so that a search can reject it on reading the first. */
typedef struct ALIGNED(16) {
    Vec3 position;
    uint32_t wi; /* toward where it came from, as from pack_direction */
} PhotonPoint;

typedef struct ALIGNED(16) {
    Vec3 color; /* in the map's units */
    uint32_t label;
} PhotonPower;

typedef struct {
    PhotonPoint point;
    PhotonPower power;
} Photon;

/* A label packs, from its low bits up: the bounces before the photon landed, the flag below, and
 * the surface's normal with 8 bits a coordinate. The flag marks a photon that came from a delta
 * light by delta lobes alone, a path that no camera ray can sample. */
enum { PHOTON_BOUNCE_MASK = (1 << 15) - 1, PHOTON_DELTA_CAUSTIC = 1 << 15 };

/* Where distant lights' photons are aimed: most at a disk that covers this sphere, and the rest
 * with falling density out to `reach`. */
typedef struct {
    Vec3 center;
    float radius;
    float reach;
    float clear_distance; /* from the centre; nothing finite lies beyond it */
} PhotonTarget;

typedef struct {
    /* The bounded lights, and then the distant ones. */
    const float *source_cdf;           /* by power */
    VolumeStack *source_volume_stacks; /* of the bounded ones, if the scene has volumes */
    uint32_t bounded_count;
    uint32_t source_count;
    float inv_unit_power; /* scales a photon's power to about 1 */
    PhotonTarget target;

    Photon *stored;  /* in the order of their arrival */
    uint32_t *ranks; /* beside them, within their buckets */
    Photon *sorted;
    uint64_t *counts; /* of each bucket; after the scan, where each begins */
    uint64_t *stored_count;
    uint32_t bucket_mask;
    float radius;
    float unit_irradiance; /* what a power of 1 adds within the radius */
} PhotonMap;

/* In cell widths. The limit keeps the cell's number within an integer. */
DEVICE Vec3 photon_grid_position(const PhotonMap *map, Vec3 position)
{
    return min3(max3(scale(position, 0.5f / map->radius), broadcast(-1e9f)), broadcast(1e9f));
}

/* The bucket's low bits are those of the cell's coordinates, so no two of eight neighbours share a
 * bucket. */
DEVICE uint32_t photon_bucket(const PhotonMap *map, Vec3 position, uint32_t neighbour)
{
    uint32_t x = (uint32_t)(int32_t)floorf(position.x) + (neighbour & 1u);
    uint32_t y = (uint32_t)(int32_t)floorf(position.y) + (neighbour >> 1 & 1u);
    uint32_t z = (uint32_t)(int32_t)floorf(position.z) + (neighbour >> 2);
    uint32_t block = hash_word((x >> 1) + 0x9E3779B1u * (y >> 1) + 0x85EBCA77u * (z >> 1));
    return (block << 3 | (z & 1u) << 2 | (y & 1u) << 1 | (x & 1u)) & map->bucket_mask;
}

/* There is room for every bounce of every photon, so none is ever turned away. */
DEVICE void store_photon(const PhotonMap *map, Photon photon)
{
    uint64_t slot = claim_shared_slot(map->stored_count);
    uint32_t bucket = photon_bucket(map, photon_grid_position(map, photon.point.position), 0);
    map->stored[slot] = photon;
    map->ranks[slot] = (uint32_t)claim_shared_slot(map->counts + bucket);
}

/* For each stored photon, once the counts have been added up. */
DEVICE void sort_photon(const PhotonMap *map, uint32_t slot)
{
    Photon photon = map->stored[slot];
    uint32_t bucket = photon_bucket(map, photon_grid_position(map, photon.point.position), 0);
    map->sorted[map->counts[bucket] + map->ranks[slot]] = photon;
}

DEVICE uint32_t pack_photon_label(uint32_t bounces, bool is_delta_caustic, Vec3 normal)
{
    uint32_t packed = pack_direction(normal);
    uint32_t coarse_normal = (packed & 0xFF000000u) | (packed & 0xFF00u) << 8;
    return bounces | (is_delta_caustic ? (uint32_t)PHOTON_DELTA_CAUSTIC : 0u) | coarse_normal;
}

DEVICE uint32_t label_bounces(uint32_t label)
{
    return label & PHOTON_BOUNCE_MASK;
}

DEVICE Vec3 label_normal(uint32_t label)
{
    return unpack_direction((label & 0xFF000000u) | (label >> 8 & 0xFF00u) | 0x00800080u);
}
