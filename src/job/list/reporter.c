#include "src/job/list/reporter.h"

#include "src/base/clock.h"
#include "src/base/runtime.h"
#include "src/job/progress.h"

static const double PROGRESS_SECONDS = 0.05;

static bool append_report(const Reporter *reporter, const char *path, StagedFile **file,
                          const char *text, Error *error)
{
    if (!path) {
        return true;
    }
    if (is_standard_stream(path)) {
        return write_to_stream(reporter->list->stream, text, error);
    }
    if (!*file) {
        *file = staged_file_open(path, error);
    }
    if (*file) {
        staged_file_write(*file, text, strlen(text));
    }
    return *file != NULL;
}

static bool pass_on(Reporter *reporter, const JobNote *note, Error *error)
{
    const Request *list = reporter->list;
    switch (note->kind) {
    case NOTE_STATS:
        return append_report(reporter, list->stats, &reporter->stats, note->text, error);
    case NOTE_RULES:
        return append_report(reporter, list->depfile, &reporter->depfile, note->text, error);
    case NOTE_LISTING:
        return write_to_stream(list->stream, note->text, error);
    default:
        callbacks_message(list->callbacks, (render_message_kind)note->kind, note->text);
        return true;
    }
}

bool reporter_add(Reporter *reporter, const Ticket *ticket, Error *error)
{
    if (ticket->has_lost_note) {
        out_of_memory();
    }
    if (ticket->outcome.status != STATUS_OK) {
        if (reporter->failed < FAILURES_NAMED) {
            reporter->first_failures[reporter->failed] = ticket->number;
        }
        reporter->failed++;
    }
    reporter->done++;
    reporter->skipped += ticket->outcome.was_skipped;
    for (const JobNote *note = ticket->first_note; note; note = note->next) {
        if (!pass_on(reporter, note, error)) {
            return false;
        }
    }
    return true;
}

/* Jobs that were skipped say nothing of the pace. */
static void estimate(render_progress *progress, double done, uint64_t skipped, Text *words)
{
    double count = (double)progress->job_count;
    progress->fraction = done < count ? done / count : 1;
    text_append(words, "%d%%, ", (int)(100 * progress->fraction));
    if (done > (double)skipped && done < count) {
        progress->seconds_left = progress->seconds * (count - done) / (done - (double)skipped);
        text_append(words, "%s left, ", describe_duration(progress->seconds_left).text);
    }
}

void reporter_show_progress(Reporter *reporter, Census unreported)
{
    double now = clock_seconds();
    if (now < reporter->next_progress && unreported.tickets > 0) {
        return;
    }
    reporter->next_progress = now + PROGRESS_SECONDS;
    render_progress progress = {.seconds = now - reporter->started,
                                .jobs_done = reporter->done + unreported.done,
                                .jobs_failed = reporter->failed + unreported.failed,
                                .job_count = reporter->job_count};
    Text words = {0};
    if (reporter->job_count > 0) {
        estimate(&progress, (double)progress.jobs_done + unreported.running, reporter->skipped,
                 &words);
        text_append(&words, "%ju/%ju jobs", (uintmax_t)progress.jobs_done,
                    (uintmax_t)reporter->job_count);
    } else {
        text_append(&words, "%ju jobs", (uintmax_t)progress.jobs_done);
    }
    if (progress.jobs_failed > 0) {
        text_append(&words, ", %ju failed", (uintmax_t)progress.jobs_failed);
    }
    progress.text = words.items;
    callbacks_progress(reporter->list->callbacks, &progress);
    array_free(&words);
}

static bool commit(StagedFile **place, Error *error)
{
    StagedFile *file = *place;
    *place = NULL;
    return !file || staged_file_commit(file, error);
}

bool reporter_save(Reporter *reporter, Error *error)
{
    return commit(&reporter->depfile, error) && commit(&reporter->stats, error);
}

static void discard(StagedFile **file)
{
    if (*file) {
        staged_file_discard(*file);
        *file = NULL;
    }
}

void reporter_discard(Reporter *reporter)
{
    discard(&reporter->depfile);
    discard(&reporter->stats);
}

/* The summary must not be what is cut from the end of the library's message. */
static void make_room_for_summary(char *error_text)
{
    char *line_end = strlen(error_text) > ERROR_TEXT_BYTES / 2
                         ? memrchr(error_text, '\n', ERROR_TEXT_BYTES / 2)
                         : NULL;
    if (line_end) {
        line_end[1] = '\0';
    }
}

bool reporter_conclude(const Reporter *reporter, Error *error)
{
    uint64_t fresh = reporter->done - reporter->failed - reporter->skipped;
    Text words = {0};
    text_append(&words, "%s %ju", reporter->list->check_only ? "checked" : "finished",
                (uintmax_t)fresh);
    if (fresh < reporter->done) {
        text_append(&words, " of %ju", (uintmax_t)reporter->done);
    }
    text_append(&words, " job%s in %s", reporter->done == 1 ? "" : "s",
                describe_duration(clock_seconds() - reporter->started).text);
    if (reporter->skipped > 0) {
        text_append(&words, "; %ju had been finished already", (uintmax_t)reporter->skipped);
    }
    if (reporter->failed > 0) {
        text_append(&words, "; %ju failed: ", (uintmax_t)reporter->failed);
        append_failures(&words, "job", reporter->first_failures, reporter->failed);
        make_room_for_summary(reporter->list->callbacks->error_text);
        error_set(error, STATUS_BAD_SCENE, "%s", words.items);
    } else {
        log_info("%s", words.items);
    }
    array_free(&words);
    return reporter->failed == 0;
}
