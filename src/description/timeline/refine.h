/* Judges whether the keys lie close enough to follow the motion. */
#pragma once

#include "src/description/timeline/snapshots.h"

typedef struct {
    double factor;        /* by which the segments should be multiplied; at most 1 if they do */
    const Node *too_fast; /* a node that turns so far in a segment that its way is lost; or NULL */
} Refinement;

/* The snapshots must have blur, and have been matched. */
Refinement judge_keys(const Snapshots *snapshots);

/* About how many segments one property needs, which may be fewer than the timeline has. */
double segments_for_property(const Timeline *timeline, const NodeKeys *keys, Property property);
