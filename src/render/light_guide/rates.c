/* A sample that chooses among sources has the least variance when each one's probability goes with
 * the root mean square of its estimate. With A the sum of those and M the sum of their means, that
 * variance is A^2 - M^2. The brightest sources share the first sample and the others the second,
 * divided where the two variances have the least sum. */
#include "src/render/light_guide/rates.h"

#include "kernels/light/guide.h"

/* A light that every probe has missed keeps this share of its unguided samples. */
#define FALLBACK_RATE 0.25

typedef struct {
    uint32_t source;
    double mean;
    double rms;
} SourceEstimate;

/* The sources that have been seen, brightest first. */
typedef struct {
    SourceEstimate items[MAX_SOURCES];
    uint32_t count;
} Estimates;

/* One cell's probes. */
typedef struct {
    const LightGuide *guide;
    const float *results;
    uint32_t rows;
    double weights[MAX_PROBE_POINTS]; /* of the rows */
} Probes;

/* Negative if the probe was blocked. */
static double probe_value(const Probes *probes, uint32_t row, uint32_t source)
{
    return probes->weights[row] *
           (double)probes->results[row * fallback_source(probes->guide) + source];
}

/* Noise is judged relative to the light. Otherwise a probe that happens to lie beside a lamp would
 * give it all the cell's samples. */
static void weigh_rows(Probes *probes)
{
    uint32_t sources = fallback_source(probes->guide);
    double totals[MAX_PROBE_POINTS] = {0};
    double mean = 0;
    for (uint32_t row = 0; row < probes->rows; row++) {
        for (uint32_t source = 0; source < sources; source++) {
            totals[row] += (double)maxf(probes->results[row * sources + source], 0.0f);
        }
        mean += totals[row] / probes->rows;
    }
    for (uint32_t row = 0; row < probes->rows; row++) {
        probes->weights[row] = mean > 0 ? mean / (totals[row] + mean) : 1;
    }
}

static bool is_portal(const LightGuide *guide, uint32_t source)
{
    return source >= guide->first_portal && source < first_cluster_source(guide);
}

/* The fallback samples no portal, so one that is hidden from all the probes is taken to be seen
 * from a part of the cell that is too small for them. */
static SourceEstimate estimate_source(const Probes *probes, uint32_t source)
{
    double hidden_weight = is_portal(probes->guide, source) ? 0.125 / probes->rows : 0;
    double sum = 0;
    double squares = 0;
    for (uint32_t row = 0; row < probes->rows; row++) {
        double value = probe_value(probes, row, source);
        sum += value > 0 ? value : 0;
        squares += value * value * (value > 0 ? 1 : hidden_weight);
    }
    return (SourceEstimate){source, sum / probes->rows, sqrt(squares / probes->rows)};
}

static void insert_by_mean(Estimates *seen, SourceEstimate estimate)
{
    uint32_t place = seen->count++;
    for (; place > 0 && seen->items[place - 1].mean < estimate.mean; place--) {
        seen->items[place] = seen->items[place - 1];
    }
    seen->items[place] = estimate;
}

static SourceEstimate sum_of(const SourceEstimate *items, uint32_t count)
{
    SourceEstimate sum = {0};
    for (uint32_t i = 0; i < count; i++) {
        sum.mean += items[i].mean;
        sum.rms += items[i].rms;
    }
    return sum;
}

static double variance_of(SourceEstimate sum)
{
    return fmax(sum.rms * sum.rms - sum.mean * sum.mean, 0);
}

/* How many of the sources share the first sample. */
static uint32_t first_sample_sources(const Estimates *seen)
{
    SourceEstimate first = {0};
    SourceEstimate second = sum_of(seen->items, seen->count);
    uint32_t best = 0;
    double least = INFINITY;
    for (uint32_t i = 0; i < seen->count; i++) {
        first.mean += seen->items[i].mean;
        first.rms += seen->items[i].rms;
        second.mean -= seen->items[i].mean;
        second.rms -= seen->items[i].rms;
        double variance = variance_of(first) + variance_of(second);
        if (variance < least) {
            least = variance;
            best = i + 1;
        }
    }
    return best;
}

/* A shadow ray costs about a quarter of a path, so the second is worth its cost at twice the ratio
 * of what it finds to the noise that is there anyway. Pixels have some that the probes do not see.
 */
static double second_sample_rate(const Estimates *seen, uint32_t first_count)
{
    const double other_noise = 0.02;
    const double least_rate = 0.125;
    SourceEstimate first = sum_of(seen->items, first_count);
    SourceEstimate second = sum_of(seen->items + first_count, seen->count - first_count);
    double noise = sqrt(variance_of(first)) + other_noise * first.rms;
    return fmax(2 * second.rms / noise, least_rate);
}

/* Shares out a sample's rate. Some is shared evenly, since the estimates are rough. */
static void share_rate(const SourceEstimate *items, uint32_t count, double rate, double even_share,
                       double *rates)
{
    double total = sum_of(items, count).rms;
    for (uint32_t i = 0; i < count; i++) {
        rates[items[i].source] =
            rate * ((1 - even_share) * items[i].rms / total + even_share / count);
    }
}

/* Adds one sample's cdf to the entries. Rates must be 0 or well above 1 / RATE_UNIT. */
static void add_cdf(const double *rates, uint32_t sources, uint32_t sample_index, uint32_t *cdfs)
{
    double sum = 0;
    for (uint32_t source = 0; source < sources; source++) {
        sum += rates[source];
        cdfs[source + 1] |= min_word((uint32_t)lround(sum * RATE_UNIT), RATE_UNIT)
                            << 16 * sample_index;
    }
}

static bool is_uniform_sky(const Scene *scene, uint32_t source)
{
    return source < scene->distant_lights.count &&
           scene->distant_lights.items[source].kind == DISTANT_SKY;
}

/* Every light must keep some chance, from its own rate or else the fallback's. But BSDF sampling
 * finds a uniform sky as well as the fallback would, so that gets a token rate of its own. Gives
 * the sum of the rates. */
static double reserve_for_unseen(const Scene *scene, const LightGuide *guide,
                                 const SourceEstimate *estimates, double *rates)
{
    const double token_rate = 2.0 / RATE_UNIT;
    double tokens = 0;
    for (uint32_t source = 0; source < fallback_source(guide); source++) {
        if (estimates[source].rms > 0 || is_portal(guide, source)) {
            continue;
        }
        if (is_uniform_sky(scene, source)) {
            rates[source] = token_rate;
            tokens += token_rate;
        } else {
            rates[fallback_source(guide)] = FALLBACK_RATE;
        }
    }
    return tokens + rates[fallback_source(guide)];
}

void learn_cell_rates(const Scene *scene, const LightGuide *guide, const float *results,
                      uint32_t rows, uint32_t *cdfs)
{
    Probes probes = {guide, results, rows, {0}};
    weigh_rows(&probes);
    SourceEstimate estimates[MAX_SOURCES];
    Estimates seen = {0};
    for (uint32_t source = 0; source < fallback_source(guide); source++) {
        estimates[source] = estimate_source(&probes, source);
        if (estimates[source].rms > 0) {
            insert_by_mean(&seen, estimates[source]);
        }
    }
    double first[MAX_SOURCES] = {0};
    double second[MAX_SOURCES] = {0};
    if (seen.count == 0) {
        first[fallback_source(guide)] = 1;
    } else {
        double room = 1 - reserve_for_unseen(scene, guide, estimates, second);
        uint32_t first_count = first_sample_sources(&seen);
        share_rate(seen.items, first_count, 1, 0.1, first);
        share_rate(seen.items + first_count, seen.count - first_count,
                   fmin(second_sample_rate(&seen, first_count), room), 0.2, second);
    }
    memset(cdfs, 0, cell_cdf_length(guide) * sizeof *cdfs);
    add_cdf(first, fallback_source(guide) + 1, 0, cdfs);
    add_cdf(second, fallback_source(guide) + 1, 1, cdfs);
}

/* A steered path is lost to the light from everywhere else, so the rate goes with the share of the
 * cell's direct light that only a path can find. */
bool learn_steering_rates(const LightGuide *guide, float *results, const float *openings,
                          uint32_t rows, uint32_t *cdfs)
{
    const double most_rate = 0.5;
    const double least_rate = 0.02;
    uint32_t sources = fallback_source(guide);
    double steered[MAX_SOURCES] = {0};
    double all = 0;
    for (uint32_t i = 0; i < rows * sources; i++) {
        all += (double)maxf(results[i], 0.0f);
        if (results[i] < 0.0f && openings[i] > 0.0f) {
            steered[i % sources] += (double)openings[i];
            all += (double)openings[i];
            results[i] = 0.0f;
        }
    }
    Estimates seen = {0};
    for (uint32_t source = 0; source < sources; source++) {
        if (steered[source] > 0) {
            insert_by_mean(&seen, (SourceEstimate){source, steered[source], steered[source]});
        }
    }
    double rate = seen.count > 0 ? most_rate * sum_of(seen.items, seen.count).mean / all : 0;
    double rates[MAX_SOURCES] = {0};
    if (rate >= least_rate) {
        share_rate(seen.items, seen.count, rate, 0.1, rates);
    }
    memset(cdfs, 0, cell_cdf_length(guide) * sizeof *cdfs);
    add_cdf(rates, sources + 1, 0, cdfs);
    return rate >= least_rate;
}
