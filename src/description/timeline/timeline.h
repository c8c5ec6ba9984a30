/* How a scene moves. For motion blur and flow it is evaluated at several values of `time`, which
 * are its keys. Key 0 is the frame's own time, and its nodes are the description's. */
#pragma once

#include "src/description/description.h"

/* All zero if the frame has neither blur nor flow, or if nothing moves. */
typedef struct {
    double shutter;    /* in frames */
    uint32_t segments; /* a power of two, or 0: keys 0 to this are spread evenly over the shutter */
    bool has_flow;     /* two more keys follow those */
} Timeline;

/* A frame later and a frame earlier. */
enum { FLOW_KEYS = 2 };

static inline uint32_t flow_key(const Timeline *timeline, uint32_t index)
{
    return timeline->segments + 1 + index;
}

static inline uint32_t key_count(const Timeline *timeline)
{
    return flow_key(timeline, timeline->has_flow ? FLOW_KEYS : 0);
}

/* A time at which the scene is wanted, on any timeline. */
typedef struct {
    double share; /* of the shutter, from 0 to 1 */
    int flow;     /* above 0 for one of the flow keys instead, counting from 1 */
} Moment;

static inline Moment shutter_moment(double share)
{
    return (Moment){share, 0};
}

static inline Moment flow_moment(uint32_t index)
{
    return (Moment){0, 1 + (int)index};
}

Moment moment_of_key(const Timeline *timeline, uint32_t key);

/* A moment, as a key and the fraction of the way from there to the next. */
typedef struct {
    uint32_t key;
    double fraction;
} KeySpan;

KeySpan span_at(const Timeline *timeline, Moment moment);

/* A node whose own properties differ between keys. */
typedef struct {
    const Node *const *nodes; /* what it is at each key */
    uint64_t hash;            /* of those properties, at every key */
} NodeKeys;

const Timeline *description_timeline(const Description *description);

/* NULL if the node's own properties are the same at every key, whatever its children do. */
const NodeKeys *description_keys(const Description *description, const Node *node);

/* A copy of `from` whose movable numbers are a `fraction` of the way to those of `to`, which is the
 * same node at another key. It has `matrix`, if that is not NULL, for its own. The caller releases
 * it. */
Node *node_between(const Node *from, const Node *to, double fraction, const double *matrix);
