#include "src/job/writer.h"

#include <omp.h>

#include "src/base/clock.h"
#include "src/output/staged_file.h"

static const double PREVIEW_SECONDS = 2;
/* Small OpenMP teams spend the least time waiting for their slowest thread. */
enum { THREADS_PER_SLOT = 2 };

static bool has_checkpoints(const Request *request)
{
    return request->checkpoint_seconds > 0;
}

bool writer_check_writable(const Writer *writer, const Frame *frame, Error *error)
{
    const Request *request = writer->request;
    for (size_t i = 0; i < frame->outputs.count; i++) {
        if (!image_check_writable(frame->outputs.items[i], &frame->film, error)) {
            return false;
        }
    }
    for (size_t i = 0; frame->views.first == 0 && i < frame->archives.count; i++) {
        if (!image_check_writable(frame->archives.items[i], &frame->film, error)) {
            return false;
        }
    }
    bool may_save = frame->checkpoint && (has_checkpoints(request) || request->keeps_checkpoint);
    return (!may_save || staged_file_check_writable(frame->checkpoint, error)) &&
           (!request->preview || image_check_writable(request->preview, &frame->film, error));
}

void writer_start_clock(Writer *writer)
{
    writer->next_checkpoint = clock_seconds() + writer->request->checkpoint_seconds;
}

static bool fetch_film(Film *film, const Frame *frame, Renderer *renderer, Error *error)
{
    if (!film_fits(film, &frame->film)) {
        film_free(film);
        *film = film_create(&frame->film);
    }
    film_drop_denoised(film);
    film->settings = frame->film;
    return renderer_read_film(renderer, film, error);
}

/* Waits for the oldest slot, and frees it. */
static bool collect_oldest(Writer *writer, Error *error)
{
    WriterSlot *slot = writer->busy[0];
    writer->busy_count--;
    memmove(writer->busy, writer->busy + 1, (size_t)writer->busy_count * sizeof(WriterSlot *));
    if (!task_wait(&slot->task, error) ||
        (slot->has_frame && !camera_files_add(writer->camera_files, &slot->frame, error))) {
        return slot->has_frame && reports_excuse_frame(writer->reports, slot->frame.number, error);
    }
    return !slot->has_frame || reports_finish_frame(writer->reports, &slot->frame, error);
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

/* Takes the first free slot, so that the other slots' films are allocated only when needed. */
static WriterSlot *free_slot(Writer *writer)
{
    WriterSlot *slot = writer->slots;
    while (slot->task.is_started) {
        slot++;
    }
    return slot;
}

static bool start_writing(Writer *writer, WriterSlot *slot, Frame *frame, Error *error)
{
    frame_fingerprint(frame, 0);
    slot->request = writer->request;
    slot->archives = &writer->archives;
    slot->image = frame_image(frame, frame->views.first, &slot->film);
    if (slot->preview) {
        writer->next_preview = clock_seconds() + PREVIEW_SECONDS;
    }
    writer->busy[writer->busy_count++] = slot;
    return writer_slot_start(slot, error);
}

/* No slot may be busy. */
static bool write_unfinished(Writer *writer, Frame *frame, Renderer *renderer, bool previews,
                             bool saves, Error *error)
{
    if (!previews && !saves) {
        return true;
    }
    WriterSlot *slot = free_slot(writer);
    slot->has_frame = false;
    slot->preview = previews ? writer->request->preview : NULL;
    slot->checkpoint = saves ? frame->checkpoint : NULL;
    if (saves) {
        frame->has_checkpoint = true;
        writer_start_clock(writer);
    }
    return fetch_film(&slot->film, frame, renderer, error) &&
           start_writing(writer, slot, frame, error);
}

static bool is_worth_saving(const Writer *writer, const Frame *frame)
{
    return has_checkpoints(writer->request) && frame->stats.samples > frame->samples_to_beat;
}

bool writer_poll(Writer *writer, Frame *frame, Renderer *renderer, Error *error)
{
    if (!collect(writer, MAX_WRITER_SLOTS, error)) {
        return false;
    }
    double now = clock_seconds();
    bool previews = writer->request->preview && now >= writer->next_preview;
    bool saves = is_worth_saving(writer, frame) && now >= writer->next_checkpoint;
    return writer->busy_count > 0 ||
           write_unfinished(writer, frame, renderer, previews, saves, error);
}

bool writer_save_checkpoint(Writer *writer, Frame *frame, Renderer *renderer, Error *error)
{
    return collect(writer, 0, error) &&
           write_unfinished(writer, frame, renderer, false, is_worth_saving(writer, frame), error);
}

/* A core is left to feed the device. Previews, and the views of an archive, must come in order; and
 * a film with bins is too large to hold twice. */
static int slot_count(const Writer *writer, const Frame *frame)
{
    int count = (omp_get_max_threads() - 1) / THREADS_PER_SLOT;
    bool has_several_films = writer->is_animation || frame->views.count < frame->views.total;
    if (!has_several_films || writer->request->preview || frame->writes_archives ||
        frame->film.bins.count > 0 || count < 1) {
        return 1;
    }
    return count < MAX_WRITER_SLOTS ? count : MAX_WRITER_SLOTS;
}

static bool fetch_denoised(Film *film, Renderer *renderer, Denoiser *denoiser, Error *error)
{
    Developer developer = renderer_developer(renderer, &film->settings);
    bool is_denoised = developer_denoise(&developer, denoiser, error);
    if (is_denoised) {
        developer_read_denoised(&developer, film);
    }
    return developer_end(&developer, error) && is_denoised;
}

/* A denoiser on the card takes the film from there, now. One on the CPU runs in the background. */
bool writer_take_frame(Writer *writer, Frame *frame, Renderer *renderer, Denoiser *denoiser,
                       Error *error)
{
    int slots = slot_count(writer, frame);
    /* A checkpoint that is being written must be finished before it can be removed. */
    if (!collect(writer, frame->has_checkpoint ? 0 : slots - 1, error)) {
        return false;
    }
    WriterSlot *slot = free_slot(writer);
    frame_free(&slot->frame);
    slot->frame = *frame;
    *frame = (Frame){0};
    slot->has_frame = true;
    slot->preview = writer->request->preview;
    slot->checkpoint = NULL;
    bool denoises_now = denoiser && denoiser_is_on_card(denoiser);
    slot->denoiser = denoises_now ? NULL : denoiser;
    slot->threads = omp_get_max_threads() / slots;

    double started = clock_seconds();
    if (!fetch_film(&slot->film, &slot->frame, renderer, error) ||
        (denoises_now && !fetch_denoised(&slot->film, renderer, denoiser, error))) {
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

void writer_stop(Writer *writer)
{
    for (int i = 0; i < MAX_WRITER_SLOTS; i++) {
        task_free(&writer->slots[i].task);
    }
    archives_abandon(&writer->archives);
}

void writer_free(Writer *writer)
{
    for (WriterSlot *slot = writer->slots; slot < writer->slots + MAX_WRITER_SLOTS; slot++) {
        frame_free(&slot->frame);
        film_free(&slot->film);
    }
    array_free(&writer->archives.files);
}
