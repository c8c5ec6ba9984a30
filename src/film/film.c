#include "src/film/film.h"

#include <stdlib.h>

#include "src/base/memory.h"

Window film_window(const FilmSettings *settings)
{
    Window whole = {0, 0, settings->width, settings->height};
    return settings->window.width > 0 ? settings->window : whole;
}

static uint32_t tile_end(uint32_t end, uint32_t limit)
{
    return min_word((end + TILE_SIDE - 1) / TILE_SIDE * TILE_SIDE, limit);
}

Window film_region(const FilmSettings *settings)
{
    Window window = film_window(settings);
    if (settings->noise == 0.0f) {
        return window;
    }
    uint32_t x = window.x / TILE_SIDE * TILE_SIDE;
    uint32_t y = window.y / TILE_SIDE * TILE_SIDE;
    return (Window){x, y, tile_end(window.x + window.width, settings->width) - x,
                    tile_end(window.y + window.height, settings->height) - y};
}

uint32_t film_view_count(const FilmSettings *settings)
{
    return max_word(settings->views, 1);
}

uint32_t film_pixel_count(const FilmSettings *settings)
{
    Window region = film_region(settings);
    return region.width * region.height * film_view_count(settings);
}

size_t film_row_start(const FilmSettings *settings, uint32_t y)
{
    Window window = film_window(settings);
    Window region = film_region(settings);
    return (size_t)(window.y - region.y + y) * region.width + window.x - region.x;
}

#define AS_ITEM_COUNT(Type, name) size_t name;

typedef struct {
    FILM_PLANES(AS_ITEM_COUNT)
} ItemCounts;

static ItemCounts items_in_a_pixel(const FilmSettings *settings)
{
    uint32_t aovs = settings->aovs;
    return (ItemCounts){
        .sums = 3,
        .bins = settings->bins.count > 0 ? 3 * (settings->bins.count + 1) : 0,
        .escapes = settings->transparent,
        .layers = aovs & AOV_ANY_LAYER ? 3 * LAYER_COUNT : 0,
        .guides = settings->denoise || (aovs & (AOV_ALBEDO | AOV_NORMAL)) ? 6 : 0,
        .squares = (aovs & AOV_VARIANCE) != 0,
        .mattes = aovs & AOV_CRYPTOMATTE ? MATTE_KINDS : 0,
        .centers = (aovs & AOV_ANY_CENTER) != 0,
        .tallies = settings->noise > 0.0f,
        .catcher = settings->has_catcher ? CATCHER_SUMS : 0,
        .catcher_squares = settings->has_catcher && (aovs & AOV_VARIANCE) ? CATCHER_SQUARES : 0,
        .first_surfaces = aovs & AOV_ANY_FIRST_SURFACE ? FIRST_SURFACE_VALUES : 0,
        .flows = aovs & AOV_FLOW ? FLOW_VALUES : 0,
    };
}

#define AS_BUFFER(Type, name) {film->name, pixels * counts.name * sizeof(Type)},

FilmBuffers film_buffers(const Film *film)
{
    size_t pixels = film_pixel_count(&film->settings);
    ItemCounts counts = items_in_a_pixel(&film->settings);
    return (FilmBuffers){{FILM_PLANES(AS_BUFFER)}};
}

bool film_fits(const Film *film, const FilmSettings *settings)
{
    FilmBuffers held = film_buffers(film);
    FilmBuffers needed = film_buffers(&(Film){.settings = *settings});
    for (int i = 0; i < FILM_BUFFER_COUNT; i++) {
        if (held.items[i].bytes != needed.items[i].bytes) {
            return false;
        }
    }
    return true;
}

size_t film_bin_bytes(const FilmSettings *settings)
{
    return 3 * sizeof(uint64_t) * (settings->bins.count + 1) * film_pixel_count(settings);
}

/* One thread fills a plane from the device, and would spend most of that time in page faults. */
static void map_pages(FilmBuffer plane)
{
    enum { PAGE_BYTES = 4 << 10, BYTES_WORTH_THREADS = 16 << 20 };
    ask_for_huge_pages(plane.data, plane.bytes);
    if (plane.bytes >= BYTES_WORTH_THREADS) {
#pragma omp parallel for schedule(static)
        for (size_t i = 0; i < plane.bytes; i += PAGE_BYTES) {
            ((char *)plane.data)[i] = 0;
        }
    }
}

#define AS_NEW_PLANE(Type, name) \
    .name = counts.name > 0 ? allocate(pixels * counts.name, sizeof(Type)) : NULL,

Film film_create(const FilmSettings *settings)
{
    size_t pixels = film_pixel_count(settings);
    ItemCounts counts = items_in_a_pixel(settings);
    Film film = {.settings = *settings, FILM_PLANES(AS_NEW_PLANE)};
    FilmBuffers buffers = film_buffers(&film);
    for (int i = 0; i < FILM_BUFFER_COUNT; i++) {
        map_pages(buffers.items[i]);
    }
    return film;
}

#define AS_VIEWS_PLANE(Type, name) part.name = film->name ? film->name + first * counts.name : NULL;

Film film_of_view(const Film *film, uint32_t view)
{
    Film part = *film;
    part.settings.views = 1;
    size_t first = (size_t)view * film_pixel_count(&part.settings);
    ItemCounts counts = items_in_a_pixel(&film->settings);
    FILM_PLANES(AS_VIEWS_PLANE)
    Window window = film_window(&film->settings);
    size_t first_shown = (size_t)view * window.width * window.height;
    part.denoised = film->denoised ? film->denoised + 3 * first_shown : NULL;
    part.denoised_darkness =
        film->denoised_darkness ? film->denoised_darkness + 3 * first_shown : NULL;
    return part;
}

void film_drop_denoised(Film *film)
{
    release(film->denoised);
    release(film->denoised_darkness);
    film->denoised = NULL;
    film->denoised_darkness = NULL;
}

void film_free(Film *film)
{
    FilmBuffers buffers = film_buffers(film);
    for (int i = 0; i < FILM_BUFFER_COUNT; i++) {
        release(buffers.items[i].data);
    }
    film_drop_denoised(film);
    *film = (Film){0};
}
