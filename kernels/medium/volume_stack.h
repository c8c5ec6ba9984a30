/* The volumes that a path is inside. Where solids overlap, the one of highest priority owns the
 * space, and of equals the one entered last; the others' surfaces are not there. Schmidt and Budge,
 * "Simple Nested Dielectrics in Ray Traced Images", 2002. */
#pragma once

#include "kernels/medium/volume.h"

/* Up to six volumes, packed with the latest in the lowest bits. A seventh pushes out the first. */
__extension__ typedef unsigned __int128 Interior;

enum { INTERIOR_BITS = 6 * VOLUME_BITS };

DEVICE uint32_t latest_volume(Interior interior)
{
    return (uint32_t)interior & (MAX_VOLUMES - 1u);
}

DEVICE Interior interior_with(Interior interior, uint32_t volume)
{
    return (interior << VOLUME_BITS | volume) & (((Interior)1 << INTERIOR_BITS) - 1u);
}

DEVICE Interior interior_without(Interior interior, uint32_t volume)
{
    Interior rest = interior;
    for (uint32_t shift = 0; rest != 0; shift += VOLUME_BITS) {
        uint32_t entry = latest_volume(rest);
        rest >>= VOLUME_BITS;
        if (entry == volume) {
            return rest << shift | (interior & (((Interior)1 << shift) - 1u));
        }
    }
    return interior;
}

DEVICE Interior interior_beyond(Interior interior, uint32_t volume, bool is_entering)
{
    if (volume == NO_VOLUME) {
        return interior;
    }
    return is_entering ? interior_with(interior, volume) : interior_without(interior, volume);
}

typedef struct {
    uint32_t solid;  /* the one that owns the space, or NO_VOLUME */
    uint32_t filler; /* the one whose medium is there: that solid, or a cloud entered after it */
} Owners;

DEVICE Owners owners_of(const Volume *volumes, Interior interior)
{
    Owners owners = {NO_VOLUME, NO_VOLUME};
    uint32_t latest_cloud = NO_VOLUME;
    for (; interior != 0; interior >>= VOLUME_BITS) {
        uint32_t volume = latest_volume(interior);
        if (volumes[volume].ior == 0.0f) {
            latest_cloud = latest_cloud == NO_VOLUME ? volume : latest_cloud;
        } else if (owners.solid == NO_VOLUME ||
                   volumes[volume].priority > volumes[owners.solid].priority) {
            owners.solid = volume;
            owners.filler = latest_cloud == NO_VOLUME ? volume : latest_cloud;
        }
    }
    owners.filler = owners.solid == NO_VOLUME ? latest_cloud : owners.filler;
    return owners;
}

DEVICE const Medium *medium_within(const Volume *volumes, Interior interior)
{
    return &volumes[owners_of(volumes, interior).filler].medium;
}

DEVICE Interior without_hidden(const Volume *volumes, Interior interior)
{
    Interior seen = interior;
    for (; interior != 0; interior >>= VOLUME_BITS) {
        uint32_t volume = latest_volume(interior);
        seen = volumes[volume].is_hidden ? interior_without(seen, volume) : seen;
    }
    return seen;
}

/* The index of what surrounds a shape that encloses `volume`. */
DEVICE float ior_around(const Volume *volumes, Interior interior, uint32_t volume, bool is_entering)
{
    Interior others = is_entering ? interior : interior_without(interior, volume);
    uint32_t solid = owners_of(volumes, others).solid;
    return solid == NO_VOLUME ? 1.0f : volumes[solid].ior;
}

/* Whether a solid's surface lies in space that another owns. */
DEVICE bool is_overruled(const Volume *volumes, Interior interior, uint32_t volume,
                         bool is_entering)
{
    if (interior == 0 || volumes[volume].ior == 0.0f) {
        return false;
    }
    bool was_entered = !is_entering && interior_without(interior, volume) != interior;
    return owners_of(volumes, was_entered ? interior : interior_with(interior, volume)).solid !=
           volume;
}
