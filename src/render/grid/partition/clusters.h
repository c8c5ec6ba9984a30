/* Sorts items into clusters by size and place. One lattice spans about five powers of ten, so each
 * cluster gets its own, with tight bounds, and a cluster may lie within another to any depth. */
#pragma once

#include "src/render/grid/partition/items.h"

/* They are in the order that a ray meets them, as in Grid: the finer before those around them. */
typedef struct {
    Members members; /* none, in a node that only bounds the clusters after it */
    Box bounds;
    uint32_t end; /* the index that follows those */
} Cluster;

typedef struct {
    ARRAY(Cluster) clusters;
    ARRAY(uint32_t) loose; /* items in groups that are cheaper to test than to visit */
} Clustering;

/* Reorders the members. */
Clustering find_clusters(const Items *items, Members members, bool may_be_loose);

void clustering_free(Clustering *clustering);
