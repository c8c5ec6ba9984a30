#include "src/job/writer.h"

#include "src/base/clock.h"
#include "src/base/log.h"

static const double PREVIEW_SECONDS = 2;

bool writer_probe(const Writer *writer, const Frame *frame, Error *error)
{
    for (size_t i = 0; i < frame->outputs.count; i++) {
        if (!image_probe(frame->outputs.items[i], &frame->film, error)) {
            return false;
        }
    }
    return !writer->preview || image_probe(writer->preview, &frame->film, error);
}

static bool fetch_image(Writer *writer, const Frame *frame, Renderer *renderer, Error *error)
{
    const FilmSettings *held = &writer->film.settings;
    if (held->width != frame->film.width || held->height != frame->film.height ||
        held->bins.count != frame->film.bins.count) {
        film_free(&writer->film);
        writer->film = film_create(&frame->film);
    }
    writer->film.settings = frame->film;
    writer->image = frame->image;
    writer->image.film = &writer->film;
    return renderer_read_film(renderer, &writer->film, error);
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
    writer->next_preview = clock_seconds() + PREVIEW_SECONDS;
    return fetch_image(writer, frame, renderer, error) &&
           task_start(&writer->task, write_preview, writer, error);
}

bool writer_take_frame(Writer *writer, Frame *frame, Renderer *renderer, Error *error)
{
    if (!task_wait(&writer->task, error)) {
        return false;
    }
    frame_free(&writer->frame);
    writer->frame = *frame;
    *frame = (Frame){0};

    double started = clock_seconds();
    if (!fetch_image(writer, &writer->frame, renderer, error)) {
        return false;
    }
    writer->frame.stats.seconds.write = clock_seconds() - started;
    writer->next_preview = clock_seconds() + PREVIEW_SECONDS;
    return task_start(&writer->task, write_frame, writer, error);
}

bool writer_finish(Writer *writer, Error *error)
{
    return task_wait(&writer->task, error);
}

void writer_free(Writer *writer)
{
    frame_free(&writer->frame);
    film_free(&writer->film);
}
