/* Union-find over items that may each be flipped relative to the others of their set, as the
 * windings of neighbouring faces are. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint32_t parent;
    bool is_flipped; /* relative to the parent */
} SetLink;

/* Each item starts in a set of its own. The caller releases them. */
SetLink *sets_make(size_t count);

/* The item's link to the root of its set, which is the set's first item. */
SetLink sets_find(SetLink *links, uint32_t item);

/* Does nothing if they are in one set already. */
void sets_unite(SetLink *links, uint32_t a, uint32_t b, bool are_opposed);
