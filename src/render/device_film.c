#include "src/render/device_film.h"

#include "src/base/memory.h"

/* So that a length which is exactly where a bin begins falls into that bin. */
static float inverse_rounded_up(double width)
{
    float inverse = (float)(1 / width);
    return (double)inverse * width < 1 ? nextafterf(inverse, INFINITY) : inverse;
}

/* The film is copied to the host to be written, and on the CPU both copies are in one memory. */
static bool check_room(Device *device, const FilmSettings *settings, size_t bytes, Error *error)
{
    size_t host_bytes = memory_capacity() / 2;
    size_t device_bytes = device_free_bytes(device);
    if (bytes <= device_bytes && bytes <= host_bytes) {
        return true;
    }
    bool is_host = host_bytes < device_bytes;
    Window region = film_region(settings);
    char bins[32] = "";
    if (settings->bins.count > 0) {
        snprintf(bins, sizeof bins, " with %u bins", settings->bins.count);
    }
    return device_finish(device, error) &&
           fail(error, STATUS_MACHINE,
                "a film of %ux%u%s needs %.1f GB, but %s has room for %.1f GB", region.width,
                region.height, bins, 1e-9 * (double)bytes,
                is_host ? "this machine" : device_name(device),
                1e-9 * (double)(is_host ? host_bytes : device_bytes));
}

/* It has the sizes of what it needs, and no memory yet. */
static DeviceFilm measure_film(const FilmSettings *settings, bool needs_spare_bin)
{
    DeviceFilm film = {.buffers = film_buffers(&(Film){.settings = *settings})};
    if (needs_spare_bin) {
        film.buffers.items[FILM_BUFFER_bins].bytes = film_bin_bytes(settings);
    }
    uint32_t pixels = film_pixel_count(settings);
    bool is_cropped = pixels < settings->width * settings->height;
    if (is_cropped || settings->views > 1 || settings->noise > 0.0f) {
        film.list_bytes = pixels * sizeof(Pixel);
    }
    return film;
}

static bool have_same_sizes(const DeviceFilm *a, const DeviceFilm *b)
{
    bool are_same = a->list_bytes == b->list_bytes;
    for (int i = 0; i < FILM_BUFFER_COUNT; i++) {
        are_same &= a->buffers.items[i].bytes == b->buffers.items[i].bytes;
    }
    return are_same;
}

static size_t total_bytes(const DeviceFilm *film)
{
    size_t bytes = film->list_bytes;
    for (int i = 0; i < FILM_BUFFER_COUNT; i++) {
        bytes += film->buffers.items[i].bytes;
    }
    return bytes;
}

#define AS_NAMED_PLANE(Type, name) .name = film->buffers.items[FILM_BUFFER_##name].data,

static void allocate_film(DeviceFilm *film, Device *device)
{
    for (int i = 0; i < FILM_BUFFER_COUNT; i++) {
        film->buffers.items[i].data = device_allocate(device, film->buffers.items[i].bytes);
    }
    film->planes = (FilmPlanes){FILM_PLANES(AS_NAMED_PLANE)};
    film->pixels = device_allocate(device, film->list_bytes);
}

bool device_film_clear(DeviceFilm *film, Device *device, const FilmSettings *settings,
                       bool needs_spare_bin, Error *error)
{
    DeviceFilm needed = measure_film(settings, needs_spare_bin);
    if (!have_same_sizes(film, &needed)) {
        device_film_free(film, device);
        if (!check_room(device, settings, total_bytes(&needed), error)) {
            return false;
        }
        *film = needed;
        allocate_film(film, device);
        if (device_has_failed(device)) {
            device_film_free(film, device);
            return device_finish(device, error);
        }
    }
    const BinSettings *bins = &settings->bins;
    film->bins = (Bins){.sums = film->planes.bins,
                        .count = bins->count,
                        .start = (float)bins->start,
                        .inv_width = bins->count > 0 ? inverse_rounded_up(bins->width) : 0.0f,
                        .clamps = bins->clamps,
                        .unwarps = bins->unwarps};
    for (int i = 0; i < FILM_BUFFER_COUNT; i++) {
        device_zero(device, film->buffers.items[i].data, film->buffers.items[i].bytes);
    }
    return true;
}

void device_film_read(const DeviceFilm *film, Device *device, Film *copy)
{
    FilmBuffers host = film_buffers(copy);
    for (int i = 0; i < FILM_BUFFER_COUNT; i++) {
        device_copy(device, host.items[i].data, film->buffers.items[i].data, host.items[i].bytes);
    }
    copy->bin_unit = copy->bins ? 1 / (double)film->bins.per_unit : 0;
}

void device_film_write(DeviceFilm *film, Device *device, const Film *copy)
{
    FilmBuffers host = film_buffers(copy);
    for (int i = 0; i < FILM_BUFFER_COUNT; i++) {
        device_copy(device, film->buffers.items[i].data, host.items[i].data, host.items[i].bytes);
    }
    if (copy->bins) {
        film->bins.per_unit = (float)(1 / copy->bin_unit);
    }
}

void device_film_free(DeviceFilm *film, Device *device)
{
    for (int i = 0; i < FILM_BUFFER_COUNT; i++) {
        device_release(device, film->buffers.items[i].data);
    }
    device_release(device, film->pixels);
    *film = (DeviceFilm){0};
}

void device_film_attach(const DeviceFilm *film, WaveSet *set, const PathSettings *settings)
{
    for (int i = 0; i < set->count; i++) {
        Wave *wave = &set->waves[i];
        wave->settings = *settings;
        wave->pixels = film->pixels;
        wave->film = film->planes;
        wave->bins = film->bins;
    }
}
