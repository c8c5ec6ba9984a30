/* Every kernel, once. Each back end makes its launches from these lists. */
#pragma once

/* X(name, function of a GridBuild and an index) */
#define BUILD_STEPS(X)                      \
    X(COUNT_CANDIDATES, count_candidates)   \
    X(PLACE_CANDIDATES, place_candidate)    \
    X(FIND_FIRST_PLACED, find_first_placed) \
    X(PLAN_CELLS, plan_cell)                \
    X(WRITE_CELLS, write_cell)              \
    X(FILE_PAIRS, file_pair)                \
    X(GROW_EXIT_BOXES, grow_exit_box)

/* X(name, function of a Wave, an index and features, how many indices, the features it heeds) */
#define WAVE_PASSES(X)                                           \
    X(GENERATE, generate_path, wave->counts->fresh, 0)           \
    X(SHADE, shade_path, wave->counts->paths, FEATURE_INSTANCES) \
    X(ACCUMULATE, accumulate_pixel, wave->batch.pixel_count, 0)

#define AS_STEP_ID(name, ...) STEP_##name,
typedef enum { BUILD_STEPS(AS_STEP_ID) } BuildStep;

/* The three that are not in the list each have a shape of their own on a card. */
#define AS_PASS_ID(name, ...) PASS_##name,
typedef enum { PASS_PLAN, PASS_TRAVERSE, PASS_SHADOW, WAVE_PASSES(AS_PASS_ID) } Pass;
