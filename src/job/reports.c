#include "src/job/reports.h"

#include <errno.h>
#include <stdio.h>

#include "src/base/log.h"
#include "src/base/path.h"
#include "src/job/list/receipt.h"
#include "src/output/staged_file.h"

bool write_to_stream(FILE *stream, const char *text, Error *error)
{
    fputs(text, stream);
    return (fflush(stream) == 0 && !ferror(stream)) ||
           fail(error, STATUS_MACHINE, "cannot write to standard output: %s", strerror(errno));
}

static bool save(const Reports *reports, NoteKind kind, const Text *text, Error *error)
{
    const Request *request = reports->request;
    const char *path = kind == NOTE_STATS ? request->stats : request->depfile;
    if (!path || text->count == 0) {
        return true;
    }
    if (request->ticket) {
        ticket_note(request->ticket, (int)kind, "", text->items);
        return true;
    }
    return is_standard_stream(path) ? write_to_stream(request->stream, text->items, error)
                                    : staged_file_save(path, text->items, text->count, error);
}

static bool check_is_not(const char *path, const char *input, Error *error)
{
    return !path || !input || is_standard_stream(path) || !paths_name_one_file(path, input) ||
           fail(error, STATUS_BAD_COMMAND, "will not write over '%s', which the scene reads", path);
}

static bool check_neither_is(const Request *request, const char *input, Error *error)
{
    return check_is_not(request->stats, input, error) &&
           check_is_not(request->depfile, input, error);
}

static bool check_writable(const char *path, Error *error)
{
    return !path || is_standard_stream(path) || staged_file_check_writable(path, error);
}

bool reports_check_places(const Request *request, Error *error)
{
    return request->ticket ||
           (check_neither_is(request, request->scene_file, error) &&
            check_neither_is(request, request->jobs_file, error) &&
            check_writable(request->stats, error) && check_writable(request->depfile, error));
}

bool reports_check_not_read(const Reports *reports, const Frame *frame, Error *error)
{
    Ticket *ticket = reports->request->ticket;
    for (size_t i = 0; ticket && i < frame->inputs.count; i++) {
        if (!check_neither_is(reports->request, frame->inputs.items[i], error)) {
            ticket->outcome.is_fatal = true;
            return false;
        }
    }
    return true;
}

bool reports_add_rule(Reports *reports, const Frame *frame, const char *target, Error *error)
{
    const Request *request = reports->request;
    if (request->ticket) {
        receipt_add_output(request->ticket->receipt, target, frame->inputs.items,
                           frame->inputs.count);
    }
    return !request->depfile || depfile_add_rule(&reports->depfile, target, request->scene_file,
                                                 frame->inputs.items, frame->inputs.count, error);
}

bool reports_begin_frame(Reports *reports, const Frame *frame, Error *error)
{
    bool is_good = true;
    for (size_t i = 0; is_good && i < frame->outputs.count; i++) {
        is_good = reports_add_rule(reports, frame, frame->outputs.items[i], error);
    }
    for (size_t i = 0; is_good && frame->views.first == 0 && i < frame->archives.count; i++) {
        is_good = reports_add_rule(reports, frame, frame->archives.items[i], error);
    }
    return is_good;
}

static void log_stats(const FrameStats *stats)
{
    const FrameSeconds *seconds = &stats->seconds;
    log_verbose("frame %d: %ux%u, %u samples, %ju primitives, %ju rays, %.1f MB on the device",
                stats->frame, stats->width, stats->height, stats->samples,
                (uintmax_t)stats->primitives, (uintmax_t)stats->rays,
                (double)stats->peak_device_bytes / 1e6);
    const TraceStats *tracing = &stats->tracing;
    if (tracing->tests > 0) {
        log_verbose("frame %d: a ray takes %.1f visits to grids, %.1f steps and %.1f tests; "
                    "the longest list has %u items",
                    stats->frame, tracing->visits, tracing->steps, tracing->tests,
                    tracing->longest_list);
    }
    log_verbose("frame %d: parse %.3f, load %.3f, open %.3f, build %.3f, render %.3f, write %.3f s",
                stats->frame, seconds->parse, seconds->load, seconds->open, seconds->build,
                seconds->render, seconds->write);
}

/* A ticket takes each line at once too, so that it has them if a later frame is unwound. */
static bool finish_record(Reports *reports, Error *error)
{
    const Request *request = reports->request;
    reports->frames_finished++;
    if (request->stats && !is_standard_stream(request->stats) && !request->ticket) {
        return true;
    }
    bool written = save(reports, NOTE_STATS, &reports->stats, error);
    reports->stats.count = 0;
    return written;
}

static bool has_failed_already(const Reports *reports, int frame)
{
    return reports->frames_failed > 0 && reports->failed_frame == frame;
}

bool reports_finish_frame(Reports *reports, const Frame *frame, Error *error)
{
    if (has_failed_already(reports, frame->number)) {
        return true;
    }
    FrameStats stats = frame->stats;
    stats_include(&stats, &reports->earlier);
    reports->earlier = ends_frame(frame->views) ? (FrameStats){0} : stats;
    if (!ends_frame(frame->views)) {
        return true;
    }
    log_stats(&stats);
    if (reports->request->stats) {
        stats_append_json(&reports->stats, &stats);
    }
    return finish_record(reports, error);
}

/* A job of a list that the machine has failed is first tried again, alone. */
bool reports_may_excuse(const Reports *reports, const Error *error)
{
    const Ticket *ticket = reports->request->ticket;
    return reports->request->keeps_going &&
           (error->status == STATUS_BAD_SCENE ||
            (error->status == STATUS_MACHINE && (!ticket || ticket->runs_alone)));
}

bool reports_fail_frame(Reports *reports, int frame, const char *reason, Error *error)
{
    const Ticket *ticket = reports->request->ticket;
    if (has_failed_already(reports, frame)) {
        return true;
    }
    reports->failed_frame = frame;
    reports->earlier = (FrameStats){0};
    if (reports->frames_failed < FAILURES_NAMED) {
        reports->first_failures[reports->frames_failed] = (uint64_t)frame;
    }
    reports->frames_failed++;
    stats_append_failure(&reports->stats, ticket ? ticket->number : 0, frame, reason);
    return finish_record(reports, error);
}

bool reports_excuse_frame(Reports *reports, int frame, Error *error)
{
    if (!reports_may_excuse(reports, error)) {
        return false;
    }
    char *reason = callbacks_take_failure(reports->request->callbacks, error);
    bool is_reported = reports_fail_frame(reports, frame, reason, error);
    release(reason);
    return is_reported;
}

void append_failures(Text *text, const char *noun, const uint64_t *first, uint64_t count)
{
    text_append(text, "%s%s", noun, count == 1 ? "" : "s");
    for (uint64_t i = 0; i < count && i < FAILURES_NAMED; i++) {
        text_append(text, "%s %ju", i > 0 ? "," : "", (uintmax_t)first[i]);
    }
    text_append(text, "%s", count > FAILURES_NAMED ? " and more" : "");
}

bool reports_check_no_failures(const Reports *reports, Error *error)
{
    if (reports->frames_failed == 0) {
        return true;
    }
    if (reports->request->ticket) {
        reports->request->ticket->outcome.has_failed_frames = true;
    }
    Text words = {0};
    text_append(&words, "%ju of %ju frames failed: ", (uintmax_t)reports->frames_failed,
                (uintmax_t)reports->frames_finished);
    append_failures(&words, "frame", reports->first_failures, reports->frames_failed);
    error_set(error, STATUS_BAD_SCENE, "%s", reports->frames_finished > 1 ? words.items : "");
    array_free(&words);
    return false;
}

void reports_skip_frame(Reports *reports)
{
    reports->frames_finished++;
}

bool reports_save(const Reports *reports, Error *error)
{
    return reports->frames_finished == 0 ||
           (save(reports, NOTE_RULES, &reports->depfile.text, error) &&
            save(reports, NOTE_STATS, &reports->stats, error));
}

void reports_free(Reports *reports)
{
    depfile_free(&reports->depfile);
    array_free(&reports->stats);
}
