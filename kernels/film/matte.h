/* Cryptomatte coverage: the ids that a pixel sees, and in how many samples. */
#pragma once

#include "kernels/compat.h"

enum { MATTE_OBJECT, MATTE_MATERIAL, MATTE_KINDS };

/* More ids are counted than an image has ranks, so that those left out are the smallest. */
enum { MATTE_RANKS = 6, MATTE_SLOTS = 10 };

typedef struct {
    uint32_t id;      /* the name's hash; 0 in a free slot */
    uint32_t samples; /* that saw it */
} MatteShare;

/* In the order that they were first seen. A zeroed one is empty. */
typedef struct {
    MatteShare shares[MATTE_SLOTS];
} Matte;

/* A name that finds every slot taken is dropped. */
DEVICE void matte_add(Matte *matte, uint32_t id, uint32_t samples)
{
    for (int i = 0; id != 0 && i < MATTE_SLOTS; i++) {
        MatteShare *share = &matte->shares[i];
        if (share->id == id || share->id == 0) {
            share->id = id;
            share->samples += samples;
            return;
        }
    }
}
