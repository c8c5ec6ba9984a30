#include "src/render/grid/partition/core.h"

#include "src/base/compare.h"

/* Tighter bounds save steps and descents: about one test's worth for shrinking by this much. */
#define SHRINK_PER_TEST 1.2f

/* What one more grid costs a ray, with the slower search that a second grid brings. */
#define TESTS_PER_VISIT 48.0f

/* Most rays miss a loose primitive's box, and then skip its test. */
#define TESTS_PER_LOOSE 0.4f

enum {
    CENTER_SAMPLES = 31,
    FEWEST_WORTH_A_VISIT = 64,
    SHELL_SHIFT = 21, /* of a float's bits, which leaves four shells to each power of two */
    SHELL_COUNT = 1 << (31 - SHELL_SHIFT),
};

/* The items whose farthest corners are about equally far from the centre. */
typedef struct {
    Box bounds;
    uint32_t count;
} Shell;

static Vec3 median_center(const Items *items, Members members)
{
    float centers[3][CENTER_SAMPLES] = {0};
    uint32_t size = min_word(members.count, CENTER_SAMPLES);
    size_t count = 0;
    for (uint32_t i = 0; i < size; i++) {
        Box bounds = item_bounds(items, sample_member(members, i, size));
        for (uint32_t axis = 0; axis < 3; axis++) {
            centers[axis][count] = box_is_empty(bounds) ? 0 : component(box_center(bounds), axis);
        }
        count += !box_is_empty(bounds);
    }
    for (uint32_t axis = 0; axis < 3; axis++) {
        qsort(centers[axis], count, sizeof(float), compare_floats);
    }
    return vec3(centers[0][count / 2], centers[1][count / 2], centers[2][count / 2]);
}

static uint32_t shell_of(Box bounds, Vec3 center)
{
    float reach = max_component(max3(sub(bounds.high, center), sub(center, bounds.low)));
    return box_is_empty(bounds) ? 0 : float_bits(fabsf(reach)) >> SHELL_SHIFT;
}

/* Each shell's bounds and count include those of the shells within it. */
static void fill_shells(const Items *items, Members members, Vec3 center, Shell *shells)
{
    for (uint32_t i = 0; i < SHELL_COUNT; i++) {
        shells[i] = (Shell){box_empty(), 0};
    }
    for (uint32_t i = 0; i < members.count; i++) {
        Box bounds = item_bounds(items, members.ids[i]);
        Shell *shell = &shells[shell_of(bounds, center)];
        shell->bounds = box_union(shell->bounds, bounds);
        shell->count++;
    }
    for (uint32_t i = 1; i < SHELL_COUNT; i++) {
        shells[i].bounds = box_union(shells[i].bounds, shells[i - 1].bounds);
        shells[i].count += shells[i - 1].count;
    }
}

/* In tests a ray, taking the rays to be where the items are. */
static float saving_of_split(Shell core, Shell all, uint32_t loose_room)
{
    uint32_t rest = all.count - core.count;
    if (box_is_empty(core.bounds) || (rest > loose_room && core.count < FEWEST_WORTH_A_VISIT)) {
        return 0.0f;
    }
    float shrink = max_component(box_size(all.bounds)) / max_component(box_size(core.bounds));
    float share = (float)core.count / (float)all.count;
    float cost = rest <= loose_room ? TESTS_PER_LOOSE * (float)rest : TESTS_PER_VISIT;
    return share * logf(shrink) / logf(SHRINK_PER_TEST) - cost;
}

static uint32_t outermost_core_shell(const Shell *shells, uint32_t loose_room)
{
    uint32_t best = SHELL_COUNT - 1;
    float best_saving = 0.0f;
    for (uint32_t i = 1; i < SHELL_COUNT; i++) {
        if (shells[i].count > shells[i - 1].count) {
            float saving = saving_of_split(shells[i], shells[SHELL_COUNT - 1], loose_room);
            best = saving > best_saving ? i : best;
            best_saving = maxf(saving, best_saving);
        }
    }
    return best;
}

static void move_core_to_front(const Items *items, Members members, Vec3 center,
                               uint32_t last_shell)
{
    ARRAY(uint32_t) rest = {0};
    uint32_t kept = 0;
    for (uint32_t i = 0; i < members.count; i++) {
        uint32_t id = members.ids[i];
        if (shell_of(item_bounds(items, id), center) <= last_shell) {
            members.ids[kept++] = id;
        } else {
            array_push(&rest, id);
        }
    }
    for (size_t i = 0; i < rest.count; i++) {
        members.ids[kept + i] = rest.items[i];
    }
    array_free(&rest);
}

Core split_core(const Items *items, Members members, uint32_t loose_room)
{
    if (loose_room == 0 && members.count <= FEWEST_WORTH_A_VISIT) {
        return (Core){members, members_bounds(items, members)};
    }
    Shell shells[SHELL_COUNT];
    Vec3 center = median_center(items, members);
    fill_shells(items, members, center, shells);
    uint32_t last_shell = outermost_core_shell(shells, loose_room);
    Shell core = shells[last_shell];
    if (core.count < members.count) {
        move_core_to_front(items, members, center, last_shell);
    }
    return (Core){{members.ids, core.count}, core.bounds};
}
