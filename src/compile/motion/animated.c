#include "src/compile/motion/animated.h"

#include "src/compile/motion/blend.h"

/* The chord of this turn, in radians, falls short of its arc by 1.5 parts in 10,000. */
#define MOST_LINEAR_TURN 0.035

enum { MOST_SEGMENTS = 4096 };

/* One node's own transform, or else the product of two. */
struct AnimatedTransform {
    Arena *arena;
    Timeline timeline; /* of a product, that of its part with the most keys */
    bool blurs;
    double turn;

    const Transform *keys; /* NULL in a product */
    Double3 pivot;

    const AnimatedTransform *outer;
    const AnimatedTransform *inner;
    Transform still; /* for whichever of those is NULL */
};

static bool are_all_equal(const Transform *keys, uint32_t count)
{
    for (uint32_t key = 1; key < count; key++) {
        for (int i = 0; i < 12; i++) {
            if (keys[key].m[i / 4][i % 4] != keys[0].m[i / 4][i % 4]) {
                return false;
            }
        }
    }
    return true;
}

const AnimatedTransform *animated_from_keys(Arena *arena, const Timeline *timeline,
                                            const Transform *keys)
{
    if (are_all_equal(keys, key_count(timeline))) {
        return NULL;
    }
    AnimatedTransform *own = arena_allocate(arena, sizeof *own);
    *own = (AnimatedTransform){.arena = arena,
                               .timeline = *timeline,
                               .blurs = !are_all_equal(keys, timeline->segments + 1),
                               .keys = keys};
    for (uint32_t key = 0; own->blurs && key < timeline->segments; key++) {
        own->turn = fmax(own->turn, timeline->segments * turn_between(&keys[key], &keys[key + 1]));
    }
    if (own->turn > 0) {
        own->pivot = find_pivot(keys, timeline->segments + 1);
    }
    return own;
}

const AnimatedTransform *animated_compose(const AnimatedTransform *outer,
                                          const Transform *still_outer,
                                          const AnimatedTransform *inner,
                                          const Transform *still_inner)
{
    if (!outer && !inner) {
        return NULL;
    }
    bool outer_is_finer = outer && (!inner || outer->timeline.segments > inner->timeline.segments);
    const AnimatedTransform *finer = outer_is_finer ? outer : inner;
    AnimatedTransform *product = arena_allocate(finer->arena, sizeof *product);
    *product = (AnimatedTransform){.arena = finer->arena,
                                   .timeline = finer->timeline,
                                   .blurs = animated_blurs(outer) || animated_blurs(inner),
                                   .turn = animated_turn(outer) + animated_turn(inner),
                                   .outer = outer,
                                   .inner = inner,
                                   .still = outer ? *still_inner : *still_outer};
    return product;
}

Transform animated_at(const AnimatedTransform *animated, const Transform *still, Moment moment)
{
    if (!animated) {
        return *still;
    }
    if (animated->keys) {
        KeySpan span = span_at(&animated->timeline, moment);
        const Transform *key = &animated->keys[span.key];
        return span.fraction > 0 ? blend_transforms(key, key + 1, span.fraction, animated->pivot)
                                 : *key;
    }
    Transform outer = animated_at(animated->outer, &animated->still, moment);
    Transform inner = animated_at(animated->inner, &animated->still, moment);
    return transform_compose(&outer, &inner);
}

bool animated_blurs(const AnimatedTransform *animated)
{
    return animated && animated->blurs;
}

double animated_turn(const AnimatedTransform *animated)
{
    return animated ? animated->turn : 0;
}

uint32_t segments_for_turn(double radians, uint32_t fewest)
{
    uint32_t segments = fewest;
    while (segments < MOST_SEGMENTS && radians > MOST_LINEAR_TURN * segments) {
        segments *= 2;
    }
    return segments;
}

uint32_t animated_segments(const AnimatedTransform *animated)
{
    return animated_blurs(animated) ? segments_for_turn(animated->turn, animated->timeline.segments)
                                    : 1;
}
