#include "src/render/developer.h"

#include "src/base/memory.h"

Developer developer_begin(Device *device, const DeviceFilm *film, const FilmSettings *settings,
                          uint32_t samples)
{
    Developer developer = {device, *settings, film_layout(settings)};
    developer.film.planes = film->planes;
    developer.film.samples = samples;
    developer.film.bin_unit = film->planes.bins ? 1 / (double)film->bins.per_unit : 0;
    developer.film.denoised_margin = DENOISER_MARGIN;
    return developer;
}

/* The first three components, for every view. It has no place for its values yet. */
static Development vectors_of(const Developer *developer, ChannelSource source)
{
    return (Development){.film = developer->film,
                         .source = source,
                         .component_count = 3,
                         .view_count = film_view_count(&developer->settings),
                         .width = developer->film.window.width,
                         .height = developer->film.window.height,
                         .stride = 3};
}

static size_t float_count(const Development *work)
{
    return (size_t)work->view_count * work->width * work->height * work->stride;
}

/* Gives a new buffer on the device. */
static float *develop_padded(const Developer *developer, ChannelSource source)
{
    Development work = vectors_of(developer, source);
    work.width = padded_size(work.width);
    work.height = padded_size(work.height);
    work.values = device_allocate(developer->device, float_count(&work) * sizeof(float));
    device_develop(developer->device, &work);
    return work.values;
}

static bool denoise_through_host(Device *device, Denoiser *denoiser, const NoisyImage *image,
                                 float *denoised, Error *error)
{
    size_t floats = padded_floats(image);
    float *copies = allocate(3 * floats, sizeof(float));
    device_copy(device, copies, image->color, floats * sizeof(float));
    device_copy(device, copies + floats, image->albedo, floats * sizeof(float));
    device_copy(device, copies + 2 * floats, image->normal, floats * sizeof(float));
    NoisyImage copy = {image->width, image->height, copies, copies + floats, copies + 2 * floats};
    bool succeeded = denoiser_run(denoiser, &copy, copies, error);
    device_copy(device, denoised, copies, floats * sizeof(float));
    release(copies);
    return succeeded;
}

/* Sets *plane to a denoised source. `guides` has the albedo and normal of the first view. */
static bool denoise_source(const Developer *developer, Denoiser *denoiser, ChannelSource source,
                           NoisyImage guides, const float **plane, Error *error)
{
    Device *device = developer->device;
    float *colors = develop_padded(developer, source);
    *plane = colors;
    bool shares_memory = denoiser_is_on_card(denoiser) == (device_card(device) != NO_CARD);
    bool succeeded = device_finish(device, error);
    uint32_t views =
        is_denoisable(guides.width, guides.height) ? film_view_count(&developer->settings) : 0;
    for (uint32_t view = 0; succeeded && view < views; view++) {
        size_t first = view * padded_floats(&guides);
        NoisyImage image = {guides.width, guides.height, colors + first, guides.albedo + first,
                            guides.normal + first};
        succeeded = shares_memory
                        ? denoiser_run(denoiser, &image, colors + first, error)
                        : denoise_through_host(device, denoiser, &image, colors + first, error);
    }
    return succeeded;
}

/* The shadows go first, for the reason that src/film/denoised_film.c gives. */
bool developer_denoise(Developer *developer, Denoiser *denoiser, Error *error)
{
    Undeveloped *film = &developer->film;
    NoisyImage guides = {.width = film->window.width, .height = film->window.height};
    guides.albedo = develop_padded(developer, CHANNEL_FROM_ALBEDO);
    guides.normal = develop_padded(developer, CHANNEL_FROM_NORMAL);
    bool succeeded =
        (!film->planes.catcher || denoise_source(developer, denoiser, CHANNEL_FROM_DARKNESS, guides,
                                                 &film->denoised_darkness, error)) &&
        denoise_source(developer, denoiser, CHANNEL_FROM_IMAGE, guides, &film->denoised, error);
    device_release(developer->device, guides.albedo);
    device_release(developer->device, guides.normal);
    return succeeded;
}

static Development whole_layer(const Developer *developer, size_t index)
{
    FilmLayer layer;
    film_layer(&developer->settings, index, &layer);
    Development work = vectors_of(developer, CHANNEL_FROM_IMAGE);
    work.stride = (uint32_t)layer.channel_count;
    return work;
}

void developer_fill_layer(const Developer *developer, size_t layer, float *values)
{
    Development work = whole_layer(developer, layer);
    ChannelSpan span;
    for (size_t i = 0; film_channel_span(&developer->settings, i, &span); i++) {
        if (span.layer == layer) {
            work.source = span.source;
            work.first_component = span.first_component;
            work.component_count = span.count;
            work.values = values + span.offset;
            device_develop(developer->device, &work);
        }
    }
}

void developer_read_layer(const Developer *developer, size_t layer, float *values)
{
    Device *device = developer->device;
    if (device_card(device) == NO_CARD) {
        developer_fill_layer(developer, layer, values);
        return;
    }
    Development work = whole_layer(developer, layer);
    size_t bytes = float_count(&work) * sizeof(float);
    float *developed = device_allocate(device, bytes);
    developer_fill_layer(developer, layer, developed);
    device_copy(device, values, developed, bytes);
    device_release(device, developed);
}

static float *read_vectors(const Developer *developer, ChannelSource source)
{
    Development work = vectors_of(developer, source);
    size_t count = float_count(&work);
    float *copy = allocate(count, sizeof(float));
    work.values = device_allocate(developer->device, count * sizeof(float));
    device_develop(developer->device, &work);
    device_copy(developer->device, copy, work.values, count * sizeof(float));
    device_release(developer->device, work.values);
    return copy;
}

void developer_read_denoised(const Developer *developer, Film *copy)
{
    film_drop_denoised(copy);
    copy->denoised = read_vectors(developer, CHANNEL_FROM_IMAGE);
    if (developer->film.denoised_darkness) {
        copy->denoised_darkness = read_vectors(developer, CHANNEL_FROM_DARKNESS);
    }
}

bool developer_end(Developer *developer, Error *error)
{
    device_release(developer->device, developer->film.denoised);
    device_release(developer->device, developer->film.denoised_darkness);
    return device_finish(developer->device, error);
}
