#include "src/render/device_film.h"

#include <unistd.h>

static size_t sum_bytes(uint32_t pixels)
{
    return 3 * sizeof(double) * pixels;
}

/* So that a length which is exactly where a bin begins falls into that bin. */
static float inverse_rounded_up(double width)
{
    float inverse = (float)(1 / width);
    return (double)inverse * width < 1 ? nextafterf(inverse, INFINITY) : inverse;
}

/* The film is copied to the host to be written, and on the CPU both copies are in one memory. */
static bool check_room(Device *device, const FilmSettings *settings, size_t bytes, Error *error)
{
    size_t host_bytes = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE) / 2;
    size_t device_bytes = device_free_bytes(device);
    if (bytes <= device_bytes && bytes <= host_bytes) {
        return true;
    }
    bool is_host = host_bytes < device_bytes;
    return device_finish(device, error) &&
           fail(error, STATUS_MACHINE,
                "a film of %ux%u with %u bins needs %.1f GB, but %s has room for %.1f GB",
                settings->width, settings->height, settings->bins.count, 1e-9 * (double)bytes,
                is_host ? "this machine" : device_name(device),
                1e-9 * (double)(is_host ? host_bytes : device_bytes));
}

bool device_film_clear(DeviceFilm *film, Device *device, const FilmSettings *settings,
                       bool needs_spare_bin, Error *error)
{
    const BinSettings *bins = &settings->bins;
    uint32_t pixels = film_pixel_count(settings);
    size_t bin_bytes = bins->count > 0 || needs_spare_bin ? film_bin_bytes(settings) : 0;
    if (pixels != film->pixels || bin_bytes != film->bin_bytes) {
        device_film_free(film, device);
        if (!check_room(device, settings, sum_bytes(pixels) + bin_bytes, error)) {
            return false;
        }
        *film = (DeviceFilm){pixels,
                             device_allocate(device, sum_bytes(pixels)),
                             {.sums = device_allocate(device, bin_bytes)},
                             bin_bytes};
    }
    film->bins = (Bins){.sums = film->bins.sums,
                        .count = bins->count,
                        .start = (float)bins->start,
                        .per_width = bins->count > 0 ? inverse_rounded_up(bins->width) : 0.0f,
                        .clamps = bins->clamps,
                        .unwarps = bins->unwarps};
    device_zero(device, film->sums, sum_bytes(pixels));
    device_zero(device, film->bins.sums, bin_bytes);
    return true;
}

void device_film_read(const DeviceFilm *film, Device *device, Film *copy)
{
    device_copy(device, copy->sums, film->sums, sum_bytes(film->pixels));
    if (copy->bins) {
        device_copy(device, copy->bins, film->bins.sums, film->bin_bytes);
        copy->bin_unit = 1 / (double)film->bins.per_unit;
    }
}

void device_film_write(DeviceFilm *film, Device *device, const Film *copy)
{
    device_copy(device, film->sums, copy->sums, sum_bytes(film->pixels));
    if (copy->bins) {
        device_copy(device, film->bins.sums, copy->bins, film->bin_bytes);
    }
}

void device_film_free(DeviceFilm *film, Device *device)
{
    device_release(device, film->sums);
    device_release(device, film->bins.sums);
    *film = (DeviceFilm){0};
}
