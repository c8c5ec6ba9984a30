/* Transforms that change with time. Each node's own is interpolated between its keys, and only then
 * are they composed, so what a turning group holds follows its arc. */
#pragma once

#include "src/base/arena.h"
#include "src/compile/transform.h"
#include "src/description/timeline/timeline.h"

/* They live in an arena, and never change. NULL stands for a transform that is still. */
typedef struct AnimatedTransform AnimatedTransform;

/* `keys` has one for each of the timeline's, and must last as long as the arena. */
const AnimatedTransform *animated_from_keys(Arena *arena, const Timeline *timeline,
                                            const Transform *keys);

/* First `inner`, then `outer`. Each has its transform beside it, for when it is still. */
const AnimatedTransform *animated_compose(const AnimatedTransform *outer,
                                          const Transform *still_outer,
                                          const AnimatedTransform *inner,
                                          const Transform *still_inner);

Transform animated_at(const AnimatedTransform *animated, const Transform *still, Moment moment);

/* Whether it changes while the shutter is open, and not only between frames. */
bool animated_blurs(const AnimatedTransform *animated);

/* At most how far it turns while the shutter is open, in radians. */
double animated_turn(const AnimatedTransform *animated);

/* Into how many equal parts the shutter must be cut for it to be linear in each: a power of two. */
uint32_t animated_segments(const AnimatedTransform *animated);

/* The same, for a turn that is known at the ends of `fewest` parts. */
uint32_t segments_for_turn(double radians, uint32_t fewest);
