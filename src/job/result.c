#include "src/job/result.h"

#include "src/base/clock.h"
#include "src/film/denoised_film.h"

static bool fetch_film(Result *result, const Frame *frame, Workspace *workspace, Error *error)
{
    Heap *renderers_heap = runtime_set_heap(&result->heap);
    result->film = film_create(&frame->film);
    runtime_set_heap(renderers_heap);
    return renderer_read_film(workspace->renderer, &result->film, error);
}

bool result_take_frame(Result *result, Frame *frame, Workspace *workspace, Error *error)
{
    double started = clock_seconds();
    if (!fetch_film(result, frame, workspace, error)) {
        return false;
    }
    frame_fingerprint(frame);

    Heap *renderers_heap = runtime_set_heap(&result->heap);
    bool succeeded =
        !frame->film.denoise || denoise_film(workspace->denoiser, &result->film, error);
    result->image = frame->image;
    result->image.film = &result->film;
    image_keep_strings(&result->image, &result->strings);
    frame->stats.seconds.write = clock_seconds() - started;
    frame->stats.seconds.total = clock_seconds() - frame->started;
    stats_append_json(&result->stats, &frame->stats);
    runtime_set_heap(renderers_heap);
    return succeeded;
}
