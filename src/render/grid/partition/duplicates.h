/* Finds exact copies, as when a mesh is placed twice. No grid can tell them apart, and the first
 * always wins the tie, so the later ones can be left out. */
#pragma once

#include "src/render/grid/partition/items.h"

/* Items with equal keys have the same hits. */
typedef struct {
    Matrix numbers;
    uint32_t kind;
} ItemKey;

typedef struct {
    const void *source;
    ItemKey (*key_of)(const void *source, uint32_t id);
    /* Whether no ray can see a later copy of the item, as it can of a hidden or cut-out one. */
    bool (*hides_copies)(const void *source, uint32_t id);
} ItemKeys;

/* Gives the members that no earlier copy hides. If a sample shows few copies, it
 * leaves them all. */
Members drop_duplicates(const ItemKeys *keys, Members members);
