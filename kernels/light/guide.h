/* The light guide: what src/render/light_guide has learnt of where each part of the scene gets its
 * light from. A k-d tree over position and normal parts the lit points into cells, and a cell has a
 * rate for each source: the probability that a bounce there samples it.
 *
 * A bounce takes two light samples, and each source belongs to one of them. So sources that matter
 * little take no samples from those that matter most. */
#pragma once

#include "kernels/features.h"
#include "kernels/light/portal.h"
#include "kernels/light/sample.h"
#include "kernels/math/octahedral.h"

/* The sources are the distant lights, the portals, the clusters, and last the fallback. That stands
 * for all the lights whose own rate is 0, and chooses among them as if there were no guide. */
DEVICE uint32_t first_cluster_source(const LightGuide *guide)
{
    return guide->first_portal + guide->portal_count;
}

DEVICE uint32_t fallback_source(const LightGuide *guide)
{
    return first_cluster_source(guide) + guide->cluster_count;
}

/* The entries of one cell among the guide's cdfs. */
DEVICE uint32_t cell_cdf_length(const LightGuide *guide)
{
    return fallback_source(guide) + 2;
}

DEVICE float context_coordinate(LightSampleContext context, uint32_t axis)
{
    return axis < 3 ? component(context.position, axis) : component(context.normal, axis - 3);
}

/* Where the cdfs of the cell that holds the context begin. A path stores its context's normal
 * packed, and MIS must find the same cell from that. */
DEVICE uint32_t cell_offset(const LightGuide *guide, LightSampleContext context)
{
    context.normal = unpack_direction(pack_direction(context.normal));
    CellNode node = read_aligned(guide->cells);
    while (node.link % CELL_AXES != CELL_LEAF) {
        bool is_above = context_coordinate(context, node.link % CELL_AXES) > node.split;
        node = read_aligned(guide->cells + node.link / CELL_AXES + (is_above ? 1 : 0));
    }
    return node.link / CELL_AXES * cell_cdf_length(guide);
}

/* Of both samples together. */
DEVICE float rate_of_steps(uint32_t steps)
{
    return (float)((steps & 0xFFFFu) + (steps >> 16)) * (1.0f / RATE_UNIT);
}

DEVICE float source_rate(const uint32_t *cdfs, uint32_t source)
{
    return rate_of_steps(read_word(cdfs + source + 1) - read_word(cdfs + source));
}

DEVICE float total_rate(const LightGuide *guide, const uint32_t *cdfs)
{
    return rate_of_steps(read_word(cdfs + fallback_source(guide) + 1));
}

/* For the bounce's first or second sample. It gives NONE as often as the rates fall short of 1, and
 * else stretches u so that it is uniform again. */
DEVICE uint32_t choose_source(const LightGuide *guide, const uint32_t *cdfs, uint32_t sample_index,
                              float *u)
{
    uint32_t shift = 16 * sample_index;
    uint32_t pick = (uint32_t)(*u * RATE_UNIT);
    uint32_t source = 0;
    for (uint32_t span = cell_cdf_length(guide); span > 1;) {
        uint32_t half = span / 2;
        source += (read_word(cdfs + source + half) >> shift & 0xFFFFu) <= pick ? half : 0;
        span -= half;
    }
    if (source > fallback_source(guide)) {
        return NONE;
    }
    float low = (float)(read_word(cdfs + source) >> shift & 0xFFFFu);
    float high = (float)(read_word(cdfs + source + 1) >> shift & 0xFFFFu);
    *u = minf(quick_divide(*u * RATE_UNIT - low, high - low), BELOW_ONE);
    return source;
}

/* The cluster that holds a leaf of the light tree. */
DEVICE uint32_t cluster_of(const LightGuide *guide, uint32_t leaf)
{
    uint32_t cluster = 0;
    for (uint32_t span = guide->cluster_count; span > 1;) {
        uint32_t half = span / 2;
        cluster += read_word(&guide->clusters[cluster + half].first_node) <= leaf ? half : 0;
        span -= half;
    }
    return cluster;
}

/* The density of a direction over all of a cell's portals. `sampled` is the source that gave it, or
 * NONE. */
DEVICE float portals_pdf(const LightGuide *guide, const uint32_t *cdfs, Vec3 from, Vec3 direction,
                         uint32_t sampled)
{
    float pdf = 0.0f;
    for (uint32_t i = 0; i < guide->portal_count; i++) {
        uint32_t source = guide->first_portal + i;
        float rate = source_rate(cdfs, source);
        if (rate > 0.0f) {
            pdf += rate * portal_pdf(guide->portals + i, from, direction, source == sampled);
        }
    }
    return pdf;
}
