/* Photons, and the uniform grid that finds those near a point.
 *
 * The cells are twice the gathering radius wide, so a search meets eight. There may be any number
 * of cells, so they are hashed into buckets. The photons are sorted by bucket with a counting sort:
 * each counts itself as it is stored, a scan adds the counts up, and each moves to its place. */
#pragma once

#include "kernels/medium/volume_stack.h"
#include "kernels/sampling/hash.h"

typedef struct {
    Vec4 place; /* w: the packed direction that it came from */
    Vec4 power; /* in the map's units; w: its label */
} Photon;

/* A label is the bounces before the photon got here, then this flag, then a coarse normal. The flag
 * says that it comes from a sharp light by smooth lobes alone, which no camera path can retrace. */
enum { PHOTON_BOUNCE_MASK = (1 << 15) - 1, PHOTON_SHARP_CAUSTIC = 1 << 15 };

/* Where photons from afar are aimed: most at a disk that covers this ball, and the rest, ever more
 * thinly, out to the reach. */
typedef struct {
    Vec3 center;
    float radius;
    float reach;
    float clear_distance; /* from the centre; nothing finite lies beyond it */
} PhotonTarget;

typedef struct {
    /* The placed lights, and then the distant ones. */
    const float *source_cdf;           /* cumulative, from 0 to 1 */
    VolumeStack *source_volume_stacks; /* of the placed ones, if the scene has volumes */
    uint32_t placed_count;
    uint32_t source_count;
    float per_unit_power; /* scales a photon's power to about 1 */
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
DEVICE Vec3 photon_grid_place(const PhotonMap *map, Vec3 position)
{
    return min3(max3(scale(position, 0.5f / map->radius), broadcast(-1e9f)), broadcast(1e9f));
}

/* The low bits are the coordinates' own, so no two of eight neighbours share a bucket. */
DEVICE uint32_t photon_bucket(const PhotonMap *map, Vec3 place, uint32_t neighbour)
{
    uint32_t x = (uint32_t)(int32_t)floorf(place.x) + (neighbour & 1u);
    uint32_t y = (uint32_t)(int32_t)floorf(place.y) + (neighbour >> 1 & 1u);
    uint32_t z = (uint32_t)(int32_t)floorf(place.z) + (neighbour >> 2);
    uint32_t block = hash_word((x >> 1) + 0x9E3779B1u * (y >> 1) + 0x85EBCA77u * (z >> 1));
    return (block << 3 | (z & 1u) << 2 | (y & 1u) << 1 | (x & 1u)) & map->bucket_mask;
}

/* There is room for every bounce of every photon, so none is ever turned away. */
DEVICE void store_photon(const PhotonMap *map, Photon photon)
{
    uint64_t slot = claim_shared_slot(map->stored_count);
    uint32_t bucket = photon_bucket(map, photon_grid_place(map, xyz(photon.place)), 0);
    map->stored[slot] = photon;
    map->ranks[slot] = (uint32_t)claim_shared_slot(map->counts + bucket);
}

/* For each stored photon, once the counts have been added up. */
DEVICE void file_photon(const PhotonMap *map, uint32_t slot)
{
    Photon photon = map->stored[slot];
    uint32_t bucket = photon_bucket(map, photon_grid_place(map, xyz(photon.place)), 0);
    map->sorted[map->counts[bucket] + map->ranks[slot]] = photon;
}

DEVICE uint32_t coarse_normal_bits(uint32_t packed)
{
    return (packed & 0xFF000000u) | (packed & 0xFF00u) << 8;
}

DEVICE uint32_t packed_normal_of_label(uint32_t label)
{
    return (label & 0xFF000000u) | (label >> 8 & 0xFF00u) | 0x00800080u;
}
