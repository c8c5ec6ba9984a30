/* The volumes that a path is inside. Where solids overlap, the one of highest priority owns the
 * space, and of equals the one entered last; the others' surfaces are not there. Schmidt and Budge,
 * "Simple Nested Dielectrics in Ray Traced Images", 2002. */
#pragma once

#include "kernels/features.h"
#include "kernels/medium/volume.h"

/* Up to six volumes, packed with the latest in the lowest bits. A seventh pushes out the first. */
__extension__ typedef unsigned __int128 VolumeStack;

enum { VOLUME_INDEX_BITS = 6 * VOLUME_BITS };

DEVICE uint32_t latest_volume(VolumeStack volume_stack)
{
    return (uint32_t)volume_stack & (MAX_VOLUMES - 1u);
}

DEVICE VolumeStack volume_stack_push(VolumeStack volume_stack, uint32_t volume)
{
    return (volume_stack << VOLUME_BITS | volume) & (((VolumeStack)1 << VOLUME_INDEX_BITS) - 1u);
}

DEVICE VolumeStack volume_stack_remove(VolumeStack volume_stack, uint32_t volume)
{
    VolumeStack rest = volume_stack;
    for (uint32_t shift = 0; rest != 0; shift += VOLUME_BITS) {
        uint32_t entry = latest_volume(rest);
        rest >>= VOLUME_BITS;
        if (entry == volume) {
            return rest << shift | (volume_stack & (((VolumeStack)1 << shift) - 1u));
        }
    }
    return volume_stack;
}

DEVICE VolumeStack volume_stack_cross(VolumeStack volume_stack, uint32_t volume, bool is_entering)
{
    if (volume == NO_VOLUME) {
        return volume_stack;
    }
    return is_entering ? volume_stack_push(volume_stack, volume)
                       : volume_stack_remove(volume_stack, volume);
}

typedef struct {
    uint32_t solid;  /* the one that owns the space, or NO_VOLUME */
    uint32_t medium; /* the one whose medium is there: that solid, or a medium entered after it */
} VolumeOwners;

DEVICE VolumeOwners owners_of(const Volume *volumes, VolumeStack volume_stack)
{
    VolumeOwners owners = {NO_VOLUME, NO_VOLUME};
    uint32_t latest_medium = NO_VOLUME;
    for (; volume_stack != 0; volume_stack >>= VOLUME_BITS) {
        uint32_t volume = latest_volume(volume_stack);
        if (volumes[volume].ior == 0.0f) {
            latest_medium = latest_medium == NO_VOLUME ? volume : latest_medium;
        } else if (owners.solid == NO_VOLUME ||
                   volumes[volume].priority > volumes[owners.solid].priority) {
            owners.solid = volume;
            owners.medium = latest_medium == NO_VOLUME ? volume : latest_medium;
        }
    }
    owners.medium = owners.solid == NO_VOLUME ? latest_medium : owners.medium;
    return owners;
}

DEVICE const Medium *medium_within(const Volume *volumes, VolumeStack volume_stack)
{
    return &volumes[owners_of(volumes, volume_stack).medium].medium;
}

DEVICE VolumeStack without_hidden(const Volume *volumes, VolumeStack volume_stack)
{
    VolumeStack seen = volume_stack;
    for (; volume_stack != 0; volume_stack >>= VOLUME_BITS) {
        uint32_t volume = latest_volume(volume_stack);
        seen = volumes[volume].is_hidden ? volume_stack_remove(seen, volume) : seen;
    }
    return seen;
}

/* For a ray that will not see the boundaries of such volumes, and so could never leave them. */
DEVICE VolumeStack without_shadowless(const Volume *volumes, VolumeStack volume_stack,
                                      uint32_t features)
{
    VolumeStack kept = volume_stack;
    for (; (features & FEATURE_SHADOWLESS) && volume_stack != 0; volume_stack >>= VOLUME_BITS) {
        uint32_t volume = latest_volume(volume_stack);
        kept = volumes[volume].is_shadowless ? volume_stack_remove(kept, volume) : kept;
    }
    return kept;
}

/* The index of what surrounds a shape that encloses `volume`. */
DEVICE float ior_around(const Volume *volumes, VolumeStack volume_stack, uint32_t volume,
                        bool is_entering)
{
    VolumeStack others = is_entering ? volume_stack : volume_stack_remove(volume_stack, volume);
    uint32_t solid = owners_of(volumes, others).solid;
    return solid == NO_VOLUME ? 1.0f : volumes[solid].ior;
}

/* Whether a solid's surface lies in space that another owns. */
DEVICE bool is_false_intersection(const Volume *volumes, VolumeStack volume_stack, uint32_t volume,
                                  bool is_entering)
{
    if (volume_stack == 0 || volumes[volume].ior == 0.0f) {
        return false;
    }
    bool was_entered = !is_entering && volume_stack_remove(volume_stack, volume) != volume_stack;
    return owners_of(volumes, was_entered ? volume_stack : volume_stack_push(volume_stack, volume))
               .solid != volume;
}
