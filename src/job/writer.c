#include "src/job/writer.h"

#include <sys/resource.h>

#include "src/base/clock.h"
#include "src/base/log.h"

static const double PREVIEW_SECONDS = 2;
enum { BACKGROUND_NICENESS = 10 };

bool writer_probe(const Writer *writer, const Frame *frame, Error *error)
{
    for (size_t i = 0; i < frame->outputs.count; i++) {
        if (!image_probe(frame->outputs.items[i], &frame->film, error)) {
            return false;
        }
    }
    return !writer->preview || image_probe(writer->preview, &frame->film, error);
}

static bool fetch_film(Film *film, const Frame *frame, Renderer *renderer, Error *error)
{
    const FilmSettings *held = &film->settings;
    if (held->width != frame->film.width || held->height != frame->film.height ||
        held->bins.count != frame->film.bins.count) {
        film_free(film);
        *film = film_create(&frame->film);
    }
    film->settings = frame->film;
    return renderer_read_film(renderer, film, error);
}

static bool start_writing(Writer *writer, TaskWork *work, const Frame *frame, Error *error)
{
    writer->image = frame->image;
    writer->image.film = &writer->film;
    writer->next_preview = clock_seconds() + PREVIEW_SECONDS;
    return task_start(&writer->task, work, writer, error);
}

static bool write_preview(void *argument, Error *error)
{
    Writer *writer = argument;
    return !writer->preview || image_write(writer->preview, &writer->image, error);
}

static bool write_frame(void *argument, Error *error)
{
    Writer *writer = argument;
    Frame *frame = &writer->frame;
    /* The encoder's threads fill every core, and must not hold up the one that feeds the device. On
     * Linux this is for the calling thread, and those that it starts. */
    setpriority(PRIO_PROCESS, 0, BACKGROUND_NICENESS);
    double started = clock_seconds();
    for (size_t i = 0; i < frame->outputs.count; i++) {
        if (!image_write(frame->outputs.items[i], &writer->image, error)) {
            return false;
        }
        log_verbose("wrote %s", frame->outputs.items[i]);
    }
    frame->stats.seconds.write += clock_seconds() - started;
    return reports_finish_frame(writer->reports, frame, error) && write_preview(writer, error);
}

bool writer_poll(Writer *writer, const Frame *frame, Renderer *renderer, Error *error)
{
    if (task_is_busy(&writer->task)) {
        return true;
    }
    if (!task_wait(&writer->task, error)) {
        return false;
    }
    if (!writer->preview || clock_seconds() < writer->next_preview) {
        return true;
    }
    return fetch_film(&writer->film, frame, renderer, error) &&
           start_writing(writer, write_preview, frame, error);
}

bool writer_take_frame(Writer *writer, Frame *frame, Renderer *renderer, Error *error)
{
    /* A film with bins is too large to hold twice. */
    bool overlaps = task_is_busy(&writer->task) && frame->film.bins.count == 0;
    if (!overlaps && !task_wait(&writer->task, error)) {
        return false;
    }
    double started = clock_seconds();
    if (!fetch_film(overlaps ? &writer->spare : &writer->film, frame, renderer, error)) {
        return false;
    }
    frame->stats.seconds.write = clock_seconds() - started;
    if (!task_wait(&writer->task, error)) {
        return false;
    }
    if (overlaps) {
        Film written = writer->film;
        writer->film = writer->spare;
        writer->spare = written;
    }
    frame_free(&writer->frame);
    writer->frame = *frame;
    *frame = (Frame){0};
    return start_writing(writer, write_frame, &writer->frame, error);
}

bool writer_finish(Writer *writer, Error *error)
{
    return task_wait(&writer->task, error);
}

void writer_free(Writer *writer)
{
    frame_free(&writer->frame);
    film_free(&writer->film);
    film_free(&writer->spare);
    task_free(&writer->task);
}
