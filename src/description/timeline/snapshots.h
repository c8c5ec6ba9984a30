/* What a description keeps of its evaluations at other times. */
#pragma once

#include "src/base/array.h"
#include "src/base/map.h"
#include "src/description/timeline/timeline.h"

/* The nodes of one evaluation. */
typedef struct {
    double time;
    NodeList nodes;
    const Node *camera;
    const Node *film;
    const Node *integrator;
    Arena arena; /* that holds them; empty at key 0, whose nodes are the description's */
} Snapshot;

/* A zeroed one is empty. */
typedef struct {
    Timeline timeline;
    ARRAY(Snapshot) snapshots; /* one for each key, and then the spot check's if there is blur */
    ARRAY(NodeKeys) movers;    /* in the order of a walk through the scene */
    Map mover_by_node;
    Arena arena;
    uint64_t hash; /* of which nodes move, and how; 0 if none does */
} Snapshots;

/* The spot check is an evaluation between two keys, which shows motion that is too fast for them.
 * It comes this many segments after key 0; no whole number of turns is in step with it. */
#define SPOT_CHECK_SEGMENTS 2.381966011250105

void snapshots_free(Snapshots *snapshots);
