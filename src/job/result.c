#include "src/job/result.h"

#include "src/base/clock.h"
#include "src/base/memory.h"

/* DLPack asks that an array start at a multiple of 256 bytes. */
enum { ALIGNMENT_FLOATS = 256 / sizeof(float) };

size_t result_view_floats(const Result *result, size_t layer)
{
    FilmLayer found;
    Window window = film_window(&result->settings);
    bool exists = film_layer(&result->settings, layer, &found);
    return exists ? (size_t)window.width * window.height * found.channel_count : 0;
}

static size_t floats_before(const Result *result, size_t layer)
{
    size_t total = 0;
    for (size_t i = 0; i < layer && result_view_floats(result, i) > 0; i++) {
        total += result->view_count * result_view_floats(result, i) + ALIGNMENT_FLOATS - 1;
        total -= total % ALIGNMENT_FLOATS;
    }
    return total;
}

float *result_layer(const Result *result, size_t layer)
{
    return result->pixels + floats_before(result, layer);
}

/* `card` is NULL unless the pixels are to stay on one. */
static bool begin_result(Result *result, const Frame *frame, Device *card, Error *error)
{
    result->settings = frame->film;
    result->settings.views = 1;
    result->has_views = frame->has_views;
    result->view_count = frame->views.total;
    size_t floats = floats_before(result, SIZE_MAX);
    if (card && !card_buffer_allocate(&result->on_card, card, floats * sizeof(float), error)) {
        return false;
    }
    Heap *renderers_heap = runtime_set_heap(&result->heap);
    result->views = allocate(result->view_count, sizeof *result->views);
    result->pixels = card ? result->on_card.data : allocate(floats, sizeof(float));
    runtime_set_heap(renderers_heap);
    return true;
}

static bool develop_views(Result *result, const Frame *frame, Workspace *workspace, Error *error)
{
    Developer developer = renderer_developer(workspace->renderer, &frame->film);
    bool succeeded =
        !frame->film.denoise || developer_denoise(&developer, workspace->denoiser, error);
    for (size_t i = 0; succeeded && result_view_floats(result, i) > 0; i++) {
        float *first = result_layer(result, i) + frame->views.first * result_view_floats(result, i);
        (result->on_card.data ? developer_fill_layer : developer_read_layer)(&developer, i, first);
    }
    return developer_end(&developer, error) && succeeded;
}

static void record_views(Result *result, Frame *frame)
{
    image_keep_strings(&frame->image, &result->strings);
    for (uint32_t i = frame->views.first; i < frame->views.first + frame->views.count; i++) {
        result->views[i] = (ResultView){frame_image(frame, i, NULL), frame->stats.samples};
    }
}

bool result_take_frame(Result *result, Frame *frame, const Request *request, Workspace *workspace,
                       Error *error)
{
    double started = clock_seconds();
    bool stays = request->keeps_on_card && device_card(workspace->device) != NO_CARD;
    Device *card = stays ? workspace->device : NULL;
    if ((frame->views.first == 0 && !begin_result(result, frame, card, error)) ||
        !develop_views(result, frame, workspace, error)) {
        return false;
    }
    frame_fingerprint(frame, 0);

    Heap *renderers_heap = runtime_set_heap(&result->heap);
    record_views(result, frame);
    frame->stats.seconds.write = clock_seconds() - started;
    frame->stats.seconds.total = frame_seconds(frame);
    stats_include(&frame->stats, &result->earlier);
    result->earlier = frame->stats;
    if (ends_frame(frame->views)) {
        stats_append_json(&result->stats, &frame->stats);
    }
    runtime_set_heap(renderers_heap);
    return true;
}

bool result_read(const Result *result, float *target, const float *source, size_t count,
                 Error *error)
{
    if (result->on_card.data) {
        return card_buffer_read(&result->on_card, target, source, count * sizeof(float), error);
    }
    memcpy(target, source, count * sizeof(float));
    return true;
}

void result_clear(Result *result)
{
    card_buffer_free(&result->on_card);
    heap_clear(&result->heap);
}
