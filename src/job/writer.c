#include "src/job/writer.h"

#include <omp.h>

#include "src/base/clock.h"
#include "src/base/log.h"

static const double PREVIEW_SECONDS = 2;
/* Small teams waste the least time waiting for each other. */
enum { THREADS_PER_SLOT = 2 };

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

static bool write_preview(void *argument, Error *error)
{
    WriterSlot *slot = argument;
    return !slot->preview || image_write(slot->preview, &slot->image, error);
}

static bool write_frame(void *argument, Error *error)
{
    WriterSlot *slot = argument;
    Frame *frame = &slot->frame;
    double started = clock_seconds();
    omp_set_num_threads(slot->threads);
    for (size_t i = 0; i < frame->outputs.count; i++) {
        if (!image_write(frame->outputs.items[i], &slot->image, error)) {
            return false;
        }
        log_verbose("wrote %s", frame->outputs.items[i]);
    }
    frame->stats.seconds.write += clock_seconds() - started;
    frame->stats.seconds.total = clock_seconds() - frame->started;
    return write_preview(slot, error);
}

/* Waits for the oldest slot, and frees it. */
static bool collect_oldest(Writer *writer, Error *error)
{
    WriterSlot *slot = writer->busy[0];
    writer->busy_count--;
    memmove(writer->busy, writer->busy + 1, (size_t)writer->busy_count * sizeof(WriterSlot *));
    return task_wait(&slot->task, error) &&
           (!slot->has_frame || reports_finish_frame(writer->reports, &slot->frame, error));
}

/* Frees the slots that have finished, and waits until no more than `most_busy` have not. */
static bool collect(Writer *writer, int most_busy, Error *error)
{
    while (writer->busy_count > 0 &&
           (writer->busy_count > most_busy || !task_is_busy(&writer->busy[0]->task))) {
        if (!collect_oldest(writer, error)) {
            return false;
        }
    }
    return true;
}

/* The first, so that the others' films are never made unless they are needed. */
static WriterSlot *free_slot(Writer *writer)
{
    WriterSlot *slot = writer->slots;
    while (slot->task.is_started) {
        slot++;
    }
    return slot;
}

static bool start_writing(Writer *writer, WriterSlot *slot, const Frame *frame, Error *error)
{
    slot->image = frame->image;
    slot->image.film = &slot->film;
    slot->preview = writer->preview;
    writer->next_preview = clock_seconds() + PREVIEW_SECONDS;
    writer->busy[writer->busy_count++] = slot;
    return task_start(&slot->task, slot->has_frame ? write_frame : write_preview, slot, error);
}

bool writer_poll(Writer *writer, const Frame *frame, Renderer *renderer, Error *error)
{
    if (!collect(writer, MOST_WRITER_SLOTS, error)) {
        return false;
    }
    if (!writer->preview || writer->busy_count > 0 || clock_seconds() < writer->next_preview) {
        return true;
    }
    WriterSlot *slot = free_slot(writer);
    slot->has_frame = false;
    return fetch_film(&slot->film, frame, renderer, error) &&
           start_writing(writer, slot, frame, error);
}

/* A core is left to feed the device. Previews must come in order, and a film with bins is too large
 * to hold twice. */
static int slot_count(const Writer *writer, const Frame *frame)
{
    int count = (omp_get_max_threads() - 1) / THREADS_PER_SLOT;
    if (!writer->is_animation || writer->preview || frame->film.bins.count > 0 || count < 1) {
        return 1;
    }
    return count < MOST_WRITER_SLOTS ? count : MOST_WRITER_SLOTS;
}

bool writer_take_frame(Writer *writer, Frame *frame, Renderer *renderer, Error *error)
{
    int slots = slot_count(writer, frame);
    if (!collect(writer, slots - 1, error)) {
        return false;
    }
    WriterSlot *slot = free_slot(writer);
    frame_free(&slot->frame);
    slot->frame = *frame;
    *frame = (Frame){0};
    slot->has_frame = true;
    slot->threads = omp_get_max_threads() / slots;

    double started = clock_seconds();
    if (!fetch_film(&slot->film, &slot->frame, renderer, error)) {
        return false;
    }
    slot->frame.stats.seconds.write = clock_seconds() - started;
    return start_writing(writer, slot, &slot->frame, error);
}

/* The first failure is the one that is kept. */
bool writer_finish(Writer *writer, Error *error)
{
    Error later;
    bool succeeded = true;
    while (writer->busy_count > 0) {
        succeeded &= collect_oldest(writer, succeeded ? error : &later);
    }
    return succeeded;
}

const Frame *writer_only_frame(const Writer *writer)
{
    return &writer->slots[0].frame;
}

void writer_free(Writer *writer)
{
    for (WriterSlot *slot = writer->slots; slot < writer->slots + MOST_WRITER_SLOTS; slot++) {
        frame_free(&slot->frame);
        film_free(&slot->film);
        task_free(&slot->task);
    }
}
