#include "src/compile/lights/texel_ranges.h"

#include "kernels/texture/image.h"
#include "src/base/memory.h"

/* The smallest blocks are 4 texels wide. */
enum { FIRST_BLOCK_BITS = 2 };

static uint32_t blocks_across(uint32_t texels, int level)
{
    return ((texels - 1) >> (level + FIRST_BLOCK_BITS)) + 1;
}

static TexelRange range_union(TexelRange a, TexelRange b)
{
    return (TexelRange){minf(a.low, b.low), maxf(a.high, b.high)};
}

static Vec3 stored_value(const Texture *image, uint32_t column, uint32_t row)
{
    Vec4 texel = read_texel(image, (size_t)row * image->width + column);
    if (image->channel == NONE) {
        return xyz(texel);
    }
    return broadcast(image->channel == 3 ? texel.w : component(xyz(texel), image->channel));
}

/* A gamma of 2 is near enough to sRGB's for this purpose. */
static float linear_sum(const Texture *image, Vec3 stored)
{
    return dot(stored, image->flags & IMAGE_SRGB ? stored : broadcast(1.0f));
}

static TexelRange first_block_range(const Texture *image, uint32_t x, uint32_t y)
{
    uint32_t end_column = min_word((x + 1) << FIRST_BLOCK_BITS, image->width);
    uint32_t end_row = min_word((y + 1) << FIRST_BLOCK_BITS, image->height);
    TexelRange range = {INFINITY, -INFINITY};
    for (uint32_t row = y << FIRST_BLOCK_BITS; row < end_row; row++) {
        for (uint32_t column = x << FIRST_BLOCK_BITS; column < end_column; column++) {
            float value = linear_sum(image, stored_value(image, column, row));
            range = range_union((TexelRange){value, value}, range);
        }
    }
    return range;
}

static TexelRange *first_level(const Texture *image)
{
    uint32_t width = blocks_across(image->width, 0);
    uint32_t height = blocks_across(image->height, 0);
    TexelRange *blocks = allocate((size_t)width * height, sizeof *blocks);
#pragma omp parallel for if (height > 64)
    for (uint32_t y = 0; y < height; y++) {
        for (uint32_t x = 0; x < width; x++) {
            blocks[(size_t)y * width + x] = first_block_range(image, x, y);
        }
    }
    return blocks;
}

static TexelRange *coarser_level(const Texture *image, const TexelRange *finer, int level)
{
    uint32_t width = blocks_across(image->width, level);
    uint32_t finer_width = blocks_across(image->width, level - 1);
    TexelRange *blocks =
        allocate((size_t)width * blocks_across(image->height, level), sizeof *blocks);
    for (uint32_t y = 0; y < blocks_across(image->height, level - 1); y++) {
        for (uint32_t x = 0; x < finer_width; x++) {
            TexelRange *block = &blocks[(size_t)(y / 2) * width + x / 2];
            TexelRange part = finer[(size_t)y * finer_width + x];
            *block = x % 2 == 0 && y % 2 == 0 ? part : range_union(*block, part);
        }
    }
    return blocks;
}

/* A texture program may turn a dark spot into a lamp, so dark and bright are treated alike. */
static float typical_value(const TexelRanges *ranges)
{
    size_t count =
        (size_t)blocks_across(ranges->image->width, 0) * blocks_across(ranges->image->height, 0);
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += (double)ranges->levels[0][i].low + (double)ranges->levels[0][i].high;
    }
    double mean = 0.5 * sum / (double)count;
    TexelRange all = *ranges->levels[ranges->level_count - 1];
    return (float)fmin(mean - (double)all.low, (double)all.high - mean);
}

TexelRanges texel_ranges_build(const Texture *image)
{
    TexelRanges ranges = {.image = image, .levels = {first_level(image)}, .level_count = 1};
    uint32_t side = image->width > image->height ? image->width : image->height;
    for (int level = 1; blocks_across(side, level - 1) > 1; level++) {
        ranges.levels[ranges.level_count++] = coarser_level(image, ranges.levels[level - 1], level);
    }
    ranges.typical = typical_value(&ranges);
    return ranges;
}

/* The texels from `first` to `last`. They wrap around the image's edge if `last` is past it. */
typedef struct {
    uint32_t first;
    uint32_t last;
} TexelRun;

typedef struct {
    float low;
    float high;
} Interval;

static Interval mirrored(Interval given)
{
    float a = mirror_repeat(given.low);
    float b = mirror_repeat(given.high);
    bool holds_even = 2.0f * floorf(0.5f * given.high) >= given.low;
    bool holds_odd = 2.0f * floorf(0.5f * (given.high - 1.0f)) + 1.0f >= given.low;
    return (Interval){holds_even ? 0.0f : minf(a, b), holds_odd ? 1.0f : maxf(a, b)};
}

/* With the half texel on each side that the filter reaches. */
static TexelRun run_within(Interval given, uint32_t size, bool clamps)
{
    float low = given.low - 0.5f / (float)size;
    float high = given.high + 0.5f / (float)size;
    if (clamps) {
        low = clampf(low, 0.0f, 1.0f);
        high = clampf(high, 0.0f, 1.0f);
        return (TexelRun){min_word((uint32_t)(low * (float)size), size - 1),
                          min_word((uint32_t)(high * (float)size), size - 1)};
    }
    if (!(high - low < 1.0f)) {
        return (TexelRun){0, size - 1};
    }
    float tile = floorf(low);
    return (TexelRun){min_word((uint32_t)((low - tile) * (float)size), size - 1),
                      min_word((uint32_t)((high - tile) * (float)size), 2 * size - 1)};
}

/* Neither run wraps. */
static TexelRange range_of_blocks(const TexelRanges *ranges, TexelRun columns, TexelRun rows)
{
    uint32_t span = (columns.last - columns.first) | (rows.last - rows.first);
    int level = 0;
    while (span >> (level + FIRST_BLOCK_BITS) > 1) {
        level++;
    }
    int shift = level + FIRST_BLOCK_BITS;
    size_t width = blocks_across(ranges->image->width, level);
    TexelRange range = {INFINITY, -INFINITY};
    for (uint32_t y = rows.first >> shift; y <= rows.last >> shift; y++) {
        for (uint32_t x = columns.first >> shift; x <= columns.last >> shift; x++) {
            range = range_union(range, ranges->levels[level][y * width + x]);
        }
    }
    return range;
}

/* Gives the number of parts, none of which wraps. */
static int unwrap(TexelRun run, uint32_t size, TexelRun parts[2])
{
    parts[0] = (TexelRun){run.first, min_word(run.last, size - 1)};
    parts[1] = (TexelRun){0, run.last - size};
    return run.last < size ? 1 : 2;
}

static TexelRange range_within(const TexelRanges *ranges, Interval u, Interval v)
{
    const Texture *image = ranges->image;
    u = image->flags & IMAGE_MIRROR_U ? mirrored(u) : u;
    v = image->flags & IMAGE_MIRROR_V ? mirrored(v) : v;
    Interval from_top = {1.0f - v.high, 1.0f - v.low};
    TexelRun columns[2];
    TexelRun rows[2];
    int column_parts =
        unwrap(run_within(u, image->width, image->flags & IMAGE_CLAMP_U), image->width, columns);
    int row_parts = unwrap(run_within(from_top, image->height, image->flags & IMAGE_CLAMP_V),
                           image->height, rows);
    TexelRange range = {INFINITY, -INFINITY};
    for (int i = 0; i < column_parts * row_parts; i++) {
        range = range_union(
            range, range_of_blocks(ranges, columns[i % column_parts], rows[i / column_parts]));
    }
    return range;
}

static Interval grown(Interval given, float margin)
{
    float growth = margin * (given.high - given.low);
    return (Interval){given.low - growth, given.high + growth};
}

ImageDetail image_detail(const TexelRanges *ranges, const Vec2 *uvs, int count, float margin)
{
    Texture unmirrored = *ranges->image;
    unmirrored.flags &= ~(uint32_t)(IMAGE_MIRROR_U | IMAGE_MIRROR_V);
    Interval u = {1e9f, -1e9f};
    Interval v = u;
    for (int i = 0; i < count; i++) {
        Vec2 given = image_coordinates(&unmirrored, uvs[i]);
        Vec2 point = vec2(clampf(given.x, -1e9f, 1e9f), clampf(given.y, -1e9f, 1e9f));
        u = (Interval){minf(point.x, u.low), maxf(point.x, u.high)};
        v = (Interval){minf(point.y, v.low), maxf(point.y, v.high)};
    }
    TexelRange range = range_within(ranges, grown(u, margin), grown(v, margin));
    return (ImageDetail){
        range.high > range.low ? (range.high - range.low) / maxf(ranges->typical, 1e-30f) : 0.0f,
        maxf((u.high - u.low) * (float)unmirrored.width,
             (v.high - v.low) * (float)unmirrored.height)};
}

void texel_ranges_free(TexelRanges *ranges)
{
    for (int level = 0; level < ranges->level_count; level++) {
        release(ranges->levels[level]);
    }
}
