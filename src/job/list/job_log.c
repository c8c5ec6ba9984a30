#include "src/job/list/job_log.h"

#include "src/base/clock.h"
#include "src/base/runtime.h"
#include "src/output/stats.h"

static void take_message(void *user, render_message_kind kind, const char *lines)
{
    static const char PROGRAM[] = "render: ";
    const JobLog *log = user;
    if (log->keeps_only_errors && kind != RENDER_MESSAGE_ERROR) {
        return;
    }
    char heading[64];
    snprintf(heading, sizeof heading, "%sjob %ju: ", PROGRAM, (uintmax_t)log->ticket->number);
    lines += strncmp(lines, PROGRAM, strlen(PROGRAM)) == 0 ? strlen(PROGRAM) : 0;
    if (!is_cancelled(log->list->callbacks)) {
        ticket_note(log->ticket, (int)kind, heading, lines);
        return;
    }
    /* The job will not be reported, but its checkpoint, or the lack of one, is news. */
    char text[sizeof heading + sizeof(Error)];
    snprintf(text, sizeof text, "%s%s", heading, lines);
    callbacks_message(log->list->callbacks, kind, text);
}

static void take_progress(void *user, const render_progress *progress)
{
    const JobLog *log = user;
    log->ticket->fraction = progress->fraction;
}

static bool should_stop(void *user)
{
    const JobLog *log = user;
    return ticket_is_stopped(log->ticket) || is_cancelled(log->list->callbacks);
}

static void pass_on_unsaved_work(void *user, bool has_some)
{
    const JobLog *log = user;
    if (has_some) {
        hold_unsaved_work(log->list->callbacks);
    } else {
        release_unsaved_work(log->list->callbacks, NULL);
    }
}

void job_log_init(JobLog *log, const Request *list, bool keeps_only_errors)
{
    const render_config *config = &list->callbacks->config;
    log->list = list;
    log->keeps_only_errors = keeps_only_errors;
    log->log = (Log){callbacks_log, &log->callbacks, config->color};
    log->callbacks.config = (render_config){.user = log,
                                            .message = take_message,
                                            .progress = take_progress,
                                            .is_cancelled = should_stop,
                                            .unsaved_work = pass_on_unsaved_work,
                                            .strict = config->strict && !keeps_only_errors};
}

void job_log_begin(JobLog *log, Ticket *ticket)
{
    log->ticket = ticket;
    log->callbacks.collects_errors = true;
    log->callbacks.error_text[0] = '\0';
}

void job_log_end(JobLog *log)
{
    callbacks_reset(&log->callbacks);
    log->ticket = NULL;
}

typedef struct {
    JobLog *log;
    const Error *error;
} Failure;

static void note_failure(void *argument)
{
    const Failure *failure = argument;
    Ticket *ticket = failure->log->ticket;
    char *reason = callbacks_take_failure(&failure->log->callbacks, failure->error);
    if (failure->log->list->keeps_going && !ticket->outcome.has_failed_frames) {
        Text json = {0};
        stats_append_failure(&json, ticket->number, NO_FRAME, reason);
        ticket_note(ticket, NOTE_STATS, "", json.items);
        array_free(&json);
    }
    release(reason);
}

void job_log_fail(JobLog *log, const Error *error)
{
    Ticket *ticket = log->ticket;
    ticket->outcome.status = error->status;
    Runtime runtime = {.heap = ticket->schedule->heap, .log = &log->log};
    if (!attempt(runtime, note_failure, &(Failure){log, error})) {
        ticket->has_lost_note = true;
    }
}

Error job_log_explain_unwinding(const JobLog *log)
{
    Error error;
    double deadline = log->ticket->outcome.deadline;
    if (deadline > 0 && clock_seconds() > deadline) {
        error_set(&error, STATUS_BAD_SCENE,
                  "the time limit ran out: after %g s, the scene was still not ready to render",
                  request_seconds_to_prepare(log->list));
    } else {
        describe_lack_of_memory(&error);
    }
    return error;
}
