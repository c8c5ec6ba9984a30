#include "src/output/stored/merge.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "kernels/film/shadow_term.h"
#include "src/base/memory.h"
#include "src/base/runtime.h"
#include "src/output/exr/input.h"

/* Some rows of a shard, with a plane for each of its channels. */
typedef struct {
    const ShardFile *shard;
    const float *planes;
    size_t pixel_count;
    size_t first_place; /* in the film */
    double samples;
} Band;

Film merge_begin(const ShardFile *shard)
{
    Film film = film_create(&shard->settings);
    film.bin_unit = shard->bin_unit;
    return film;
}

static const float *find_plane(const Band *band, ChannelSource source, int component)
{
    size_t i = 0;
    while (band->shard->channels[i].source != source ||
           band->shard->channels[i].component != component) {
        i++;
    }
    return band->planes + i * band->pixel_count;
}

/* The plane that a channel cannot be summed without, or NULL. */
static const float *partner_of(const Band *band, const Channel *channel)
{
    if (channel->merge == MERGE_VARIANCE) {
        return find_plane(band, CHANNEL_FROM_IMAGE, channel->component);
    }
    if (channel->merge == MERGE_RANKS) {
        return find_plane(band, channel->source, channel->component ^ 1);
    }
    return NULL;
}

/* Clamps a value from a file, so that its conversion to an integer is defined. */
static double whole_number(double value, double most)
{
    return value > 0 ? fmin(round(value), most) : 0;
}

static void add_share(Matte *matte, int component, float value, float coverage, double samples)
{
    if (component % 2 == 0) {
        matte_add(matte, float_bits(value),
                  (uint32_t)whole_number((double)coverage * samples, samples));
    }
}

static void add_value(Film *film, const Channel *channel, size_t place, float value, float partner,
                      double samples)
{
    int component = channel->component;
    double sum = (double)value * samples;
    switch (channel->source) {
    case CHANNEL_FROM_IMAGE:
    case CHANNEL_FROM_RADIANCE:
        film->sums[3 * place + component] += sum;
        break;
    case CHANNEL_FROM_COVERAGE:
        if (film->escapes) {
            film->escapes[place] += samples - sum;
        }
        break;
    case CHANNEL_FROM_ALBEDO:
        film->guides[6 * place + component] += sum;
        break;
    case CHANNEL_FROM_NORMAL:
        film->guides[6 * place + 3 + component] += sum;
        break;
    case CHANNEL_FROM_DEPTH:
        film->centers[place].depth = value;
        break;
    case CHANNEL_FROM_POSITION:
        film->centers[place].position[component] = value;
        break;
    case CHANNEL_FROM_UV:
        film->centers[place].uv[component] = value;
        break;
    case CHANNEL_FROM_FIRST_SURFACE:
        film->first_surfaces[FIRST_SURFACE_VALUES * place + component] = value;
        break;
    case CHANNEL_FROM_FLOW:
        film->flows[FLOW_VALUES * place + component] = value;
        break;
    case CHANNEL_FROM_EMISSION:
        film->layers[3 * (LAYER_COUNT * place + LAYER_EMISSION) + component] += sum;
        break;
    case CHANNEL_FROM_DIRECT:
        film->layers[3 * (LAYER_COUNT * place + LAYER_DIRECT) + component] += sum;
        break;
    case CHANNEL_FROM_INDIRECT:
        film->layers[3 * (LAYER_COUNT * place + LAYER_INDIRECT) + component] += sum;
        break;
    case CHANNEL_FROM_VARIANCE:
        film->squares[place].sums[component] +=
            sum * (samples - 1) + samples * (double)partner * (double)partner;
        break;
    case CHANNEL_FROM_SAMPLES:
        break;
    case CHANNEL_FROM_OBJECT_MATTE:
        add_share(&film->mattes[MATTE_KINDS * place + MATTE_OBJECT], component, value, partner,
                  samples);
        break;
    case CHANNEL_FROM_MATERIAL_MATTE:
        add_share(&film->mattes[MATTE_KINDS * place + MATTE_MATERIAL], component, value, partner,
                  samples);
        break;
    case CHANNEL_FROM_BINS:
        film->bins[3 * place * (film->settings.bins.count + 1) + component] +=
            (uint64_t)whole_number(sum / film->bin_unit, 0x1.fp63);
        break;
    case CHANNEL_FROM_CATCHER:
        film->catcher[CATCHER_SUMS * place + component] += sum;
        break;
    case CHANNEL_FROM_CATCHER_SQUARES:
        film->catcher_squares[CATCHER_SQUARES * place + component] += sum;
        break;
    case CHANNEL_FROM_DARKNESS:
        break;
    }
}

static void read_sums(const Band *band, ChannelSource source, size_t pixel, double *sums, int count)
{
    for (int i = 0; i < count; i++) {
        sums[i] = (double)find_plane(band, source, i)[pixel] * band->samples;
    }
}

/* Rounding must not leave a sum of light below 0. */
static void take_from(double *sum, double term)
{
    *sum = fmax(*sum - term, 0);
}

/* A shard shows its own shadows, but the merged ones are a ratio of the merged sums. So what its
 * own have added to the other sums is taken out again. */
static void remove_shadow(Film *film, const Band *band, size_t pixel)
{
    const FilmSettings *settings = &film->settings;
    size_t place = band->first_place + pixel;
    double sums[CATCHER_SUMS];
    double squares[CATCHER_SQUARES];
    read_sums(band, CHANNEL_FROM_CATCHER, pixel, sums, CATCHER_SUMS);
    read_sums(band, CHANNEL_FROM_CATCHER_SQUARES, pixel, squares,
              film->squares ? CATCHER_SQUARES : 0);
    PixelShadow shadow = shadow_of_sums(sums, film->squares ? squares : NULL);
    if (film->escapes) {
        take_from(&film->escapes[place],
                  shadow_term(settings->transparent, shadow, CHANNEL_FROM_COVERAGE, 0));
    }
    for (int i = 0; i < 3; i++) {
        take_from(&film->sums[3 * place + i],
                  shadow_term(settings->transparent, shadow, CHANNEL_FROM_IMAGE, i));
        if (film->layers) {
            take_from(&film->layers[3 * (LAYER_COUNT * place + LAYER_EMISSION) + i],
                      shadow_term(settings->transparent, shadow, CHANNEL_FROM_EMISSION, i));
        }
        if (film->squares) {
            take_from(&film->squares[place].sums[i],
                      shadow_term(settings->transparent, shadow, CHANNEL_FROM_VARIANCE, i));
        }
    }
}

static void add_band(Film *film, const Band *band)
{
    for (size_t i = 0; i < band->shard->channel_count; i++) {
        const Channel *channel = &band->shard->channels[i];
        const float *values = band->planes + i * band->pixel_count;
        const float *partners = partner_of(band, channel);
        for (size_t pixel = 0; pixel < band->pixel_count; pixel++) {
            add_value(film, channel, band->first_place + pixel, values[pixel],
                      partners ? partners[pixel] : 0, band->samples);
        }
    }
    for (size_t pixel = 0; film->catcher && pixel < band->pixel_count; pixel++) {
        remove_shadow(film, band, pixel);
    }
}

typedef struct {
    Film *film;
    const ShardFile *shard;
    uint32_t chunk_rows;
    _Atomic bool is_damaged;
} Addition;

static void add_chunk(void *argument, size_t index)
{
    Addition *addition = argument;
    const ShardFile *shard = addition->shard;
    Window window = film_window(&addition->film->settings);
    size_t row = index * addition->chunk_rows;
    exr_chunk_info_t chunk;
    float *planes = exr_input_read_chunk(shard->exr, (int)(window.y + row), &chunk);
    if (!planes) {
        addition->is_damaged = true;
        return;
    }
    Band band = {shard, planes, (size_t)window.width * (size_t)chunk.height, window.width * row,
                 shard_sample_count(shard->image.fingerprint.shard)};
    add_band(addition->film, &band);
    release(planes);
}

bool merge_add(Film *film, const ShardFile *shard, Error *error)
{
    const FilmSettings *settings = &shard->settings;
    Window window = film_window(&film->settings);
    if (memcmp(&window, &settings->window, sizeof window) != 0 || !film_fits(film, settings)) {
        return fail(error, STATUS_BAD_SCENE, "'%s' has other channels than the first shard",
                    shard->path);
    }
    int32_t rows = 1;
    exr_get_scanlines_per_chunk(shard->exr, 0, &rows);
    Addition addition = {film, shard, (uint32_t)rows, false};
    parallel_for((window.height + rows - 1) / rows, add_chunk, &addition);
    film->samples += shard_sample_count(shard->image.fingerprint.shard);
    return !addition.is_damaged ||
           fail(error, STATUS_BAD_SCENE, "the pixels of '%s' are damaged", shard->path);
}
