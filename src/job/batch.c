#include "src/job/batch.h"

#include <math.h>

static const double BATCH_SECONDS = 0.25;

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
