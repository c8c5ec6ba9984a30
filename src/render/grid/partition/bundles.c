#include "src/render/grid/partition/bundles.h"

#include "kernels/sampling/hash.h"
#include "src/render/grid/partition/alignment.h"

/* A bundle is at least this many times as long as it is thick. */
#define ELONGATION 32.0f

enum {
    FEWEST_IN_BUNDLE = 8,
    PROBES = 256,
    /* Bundles are made if cubic cells would need more references than this for each member, plus
     * the next. */
    REFERENCES_PER_MEMBER = 48,
    FEWEST_REFERENCES = 1 << 20,
};

typedef struct {
    uint32_t count;
    float elongation;
} Run;

static float distance_apart(const ItemShape *first, const ItemShape *other)
{
    Vec3 offset = sub(other->center, first->center);
    bool is_abreast = fabsf(dot(offset, first->long_axis)) <= 0.25f * first->length &&
                      fabsf(other->length - first->length) <= 0.25f * first->length;
    float spread = 0.5f * other->length * length(cross(other->long_axis, first->long_axis));
    return is_abreast ? length_any(cross(offset, first->long_axis)) + spread + other->width
                      : INFINITY;
}

/* The slivers from members.ids[start] on that lie beside it, up to `most`. */
static Run run_from(const Items *items, Members members, uint32_t start, uint32_t most)
{
    ItemShape first = item_shape(items, members.ids[start]);
    float thickness = first.width;
    uint32_t count = 1;
    while (count < min_word(most, members.count - start) && first.length > ELONGATION * thickness) {
        ItemShape next = item_shape(items, members.ids[start + count]);
        float distance = distance_apart(&first, &next);
        /* A jump to the next pipe is far beyond the steps around one. */
        bool has_jumped = count >= FEWEST_IN_BUNDLE && distance > 1.5f * thickness;
        if (!(first.length > ELONGATION * distance) || has_jumped) {
            break;
        }
        thickness = maxf(distance, thickness);
        count++;
    }
    return (Run){count, first.length / thickness};
}

/* To resolve a bundle, cubic cells must be thinner than it is. */
static bool are_bundles_worth_it(const Items *items, Members members)
{
    if (members.count < PROBES) {
        return false;
    }
    double references = 0;
    for (uint32_t i = 0; i < PROBES; i++) {
        uint32_t start = hash_word(i + 1) % members.count;
        Run run = run_from(items, members, start, FEWEST_IN_BUNDLE);
        references += run.count == FEWEST_IN_BUNDLE ? (double)run.elongation : 0;
    }
    references *= (double)members.count / PROBES;
    return references > (double)REFERENCES_PER_MEMBER * members.count + FEWEST_REFERENCES;
}

Members split_bundles(const Items *items, Members members, MemberGroups *bundles)
{
    if (!are_bundles_worth_it(items, members)) {
        return members;
    }
    uint32_t *labels = allocate(members.count, sizeof *labels);
    uint32_t bundle_count = 0;
    for (uint32_t start = 0; start < members.count;) {
        uint32_t count = run_from(items, members, start, members.count).count;
        uint32_t label = count >= FEWEST_IN_BUNDLE ? bundle_count++ : NONE;
        for (uint32_t end = start + count; start < end; start++) {
            labels[start] = label;
        }
    }
    Members rest = split_by_label(members, labels, bundle_count, bundles);
    release(labels);
    return rest;
}
