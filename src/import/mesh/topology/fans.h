/* The fans of triangles around each vertex, and which of their faces are wound against the rest. */
#pragma once

#include "src/import/mesh/topology/disjoint_sets.h"
#include "src/import/mesh/topology/edges.h"

/* Each array has an item for each corner. */
typedef struct {
    SetLink *links;  /* a set is a fan: the corners at one vertex that edges join */
    uint8_t *copies; /* how many other faces lie on top of the corner's own */
} Fans;

Fans fans_find(const Triangles *triangles);

void fans_free(Fans *fans);
