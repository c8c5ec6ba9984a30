#include "src/job/batch.h"

#include <math.h>

static const double BATCH_SECONDS = 0.25;

/* A sample of a tiny film takes longer than its paths suggest. */
enum { MOST_IN_FIRST_BATCH = 64 };

uint32_t first_batch(uint64_t paths_per_sample, uint32_t filling_paths, uint32_t remaining)
{
    double filling = fmin(filling_paths / fmax((double)paths_per_sample, 1), MOST_IN_FIRST_BATCH);
    return (uint32_t)fmin(fmax(filling, 1), remaining);
}

uint32_t next_batch(uint32_t samples, double seconds, uint32_t remaining)
{
    /* A small batch overestimates the cost of a sample, so scaling from it never overshoots
     * much. */
    double wanted = fmax(1, floor(samples * BATCH_SECONDS / seconds));
    /* A few samples left over would cost a call of their own. */
    return remaining <= 1.5 * wanted ? remaining : (uint32_t)wanted;
}

uint32_t samples_in_time(uint32_t samples, double seconds, uint32_t remaining, double seconds_left)
{
    return seconds_left > 0 ? (uint32_t)fmin(ceil(samples * seconds_left / seconds), remaining) : 0;
}
