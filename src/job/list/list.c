/* The calling thread reads the lines, makes a ticket of each, and reports the finished ones in
 * order. Workers take the tickets and run each as an ordinary job. While one of them samples, the
 * others load, build and write. */
#include "src/job/list/list.h"

#include <errno.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/stat.h>

#include "src/base/clock.h"
#include "src/diagnostics/source.h"
#include "src/job/list/lines.h"
#include "src/job/list/names.h"
#include "src/job/list/reporter.h"
#include "src/job/list/worker.h"

/* This many jobs can be done and wait to be reported, behind one that is slow. */
enum { MAX_TICKETS = 1024 };

/* How often it looks for a cancellation, and shows progress, if nothing else happens. */
enum { POLL_MILLISECONDS = 100 };

typedef struct {
    Request request;
    SceneOpener opener;
    Lines lines;
    uint64_t jobs_read; /* of every part */
    bool wants_lines;   /* no whole one is left in the buffer */
    Sources piped_scene;
    JobLog log; /* for what is wrong with a line */
    Names names;
    Schedule schedule;
    Crew crew;
    Reporter reporter;
} JobList;

static void close_stream(void *stream)
{
    fclose(stream);
}

/* Every job opens the scene, but a pipe can be read only once. */
static bool read_piped_scene(JobList *list, Error *error)
{
    const char *path = list->opener.main_file;
    struct stat status;
    bool is_stdin = path && is_standard_stream(path);
    if (!is_stdin && !(path && stat(path, &status) == 0 && S_ISFIFO(status.st_mode))) {
        return true;
    }
    const Source *source = NULL;
    FILE *stream = is_stdin ? NULL : fopen(path, "rbe");
    if (is_stdin) {
        source = sources_read(&list->piped_scene, stdin, NULL);
    } else if (stream) {
        Cleanup cleanup;
        cleanup_push(&cleanup, close_stream, stream);
        source = sources_read(&list->piped_scene, stream, path);
        cleanup_pop(&cleanup);
    }
    if (!source) {
        return fail(error, STATUS_BAD_SCENE, "cannot read '%s': %s", path, strerror(errno));
    }
    list->request.piped_scene =
        (ScenePart){.name = source->name, .text = source->text, .stands_for_file = !is_stdin};
    return true;
}

/* A slip in the scene's syntax is reported once, and not for every job. */
static bool check_scene_opens(const JobList *list, Error *error)
{
    const Request *request = &list->request;
    if (request->scene_file && studio_takes_file(request->scene_file)) {
        return true;
    }
    Document *document = list->opener.open(list->opener.source, request, NULL, error);
    document_close(document);
    return document != NULL;
}

static bool count_jobs(JobList *list, Error *error)
{
    Request *request = &list->request;
    uint64_t count = 0;
    if (!list->lines.is_regular) {
        return true;
    }
    request->jobs_file = request->jobs;
    if (!lines_count(request->jobs, &count, error)) {
        return false;
    }
    list->reporter.job_count = part_size(request->part, count);
    return count <= 1 || names_check_vary(&list->names, error);
}

static bool prepare(JobList *list, const Workspace *model, Error *error)
{
    const char *scene = list->opener.main_file;
    if (scene && is_standard_stream(scene) && is_standard_stream(list->request.jobs)) {
        return fail(error, STATUS_BAD_COMMAND,
                    "the scene and its jobs cannot both come from standard input");
    }
    return count_jobs(list, error) && read_piped_scene(list, error) &&
           check_scene_opens(list, error) && reports_check_places(&list->request, error) &&
           crew_start(&list->crew, model,
                      list->lines.is_regular ? list->reporter.job_count : UINT64_MAX, error);
}

static bool read_params(const JobList *list, Ticket *ticket, Line line, Error *error)
{
    Error fault;
    return json_params_read(&ticket->params, &ticket->strings, line.text, line.length, &fault) ||
           fail(error, fault.status, "%s:%ju: %s", list->lines.name, (uintmax_t)line.number,
                fault.message);
}

static void add_job(JobList *list, Line line)
{
    bool is_ours = part_includes(list->request.part, list->jobs_read++);
    Ticket *ticket = allocate(1, sizeof *ticket);
    ticket->schedule = &list->schedule;
    ticket->number = line.number;
    job_log_begin(&list->log, ticket);
    Error error;
    if (!read_params(list, ticket, line, &error) ||
        !names_assign(&list->names, &list->log, is_ours, &error)) {
        job_log_fail(&list->log, &error);
    }
    job_log_end(&list->log);
    if (is_ours) {
        schedule_add(&list->schedule, ticket);
    } else {
        ticket_free(ticket);
    }
}

static bool has_room(JobList *list)
{
    Census census = schedule_census(&list->schedule);
    return census.tickets < MAX_TICKETS && census.waiting < (size_t)list->crew.count &&
           list->schedule.last_wanted == UINT64_MAX;
}

static void add_jobs(JobList *list)
{
    while (!list->wants_lines && has_room(list) && !is_cancelled(list->request.callbacks)) {
        Line line;
        list->wants_lines = !lines_next(&list->lines, &line);
        if (!list->wants_lines) {
            add_job(list, line);
        }
    }
}

/* Fails, with no message of its own, at a job that ends the list. */
static bool report_job(JobList *list, const Ticket *ticket, Error *error)
{
    const JobOutcome *outcome = &ticket->outcome;
    if (outcome->status == STATUS_CANCELLED) {
        return fail(error, STATUS_CANCELLED, "%s", "");
    }
    if (!reporter_add(&list->reporter, ticket, error)) {
        return false;
    }
    if (outcome->is_fatal && outcome->status == STATUS_BAD_COMMAND) {
        reporter_discard(&list->reporter); /* the scene reads one of them */
    }
    return ticket->number != list->schedule.last_wanted || fail(error, outcome->status, "%s", "");
}

static bool report_jobs(JobList *list, Error *error)
{
    bool goes_on = true;
    for (Ticket *ticket = NULL; goes_on && (ticket = schedule_collect(&list->schedule));) {
        goes_on = report_job(list, ticket, error);
        ticket_free(ticket);
    }
    return goes_on;
}

/* Waits for a worker or for more of the list, but not for long. */
static bool await_news(JobList *list, Error *error)
{
    bool reads = list->wants_lines && !list->lines.has_ended;
    struct pollfd sources[] = {{.fd = list->schedule.change_event, .events = POLLIN},
                               {.fd = reads ? list->lines.descriptor : -1, .events = POLLIN}};
    poll(sources, COUNT_OF(sources), POLL_MILLISECONDS);
    eventfd_t unused = 0;
    eventfd_read(list->schedule.change_event, &unused);
    if (!sources[1].revents) {
        return true;
    }
    list->wants_lines = false;
    return lines_read(&list->lines, error);
}

static bool run_jobs(JobList *list, Error *error)
{
    while (report_jobs(list, error) && check_not_cancelled(list->request.callbacks, error)) {
        add_jobs(list);
        Census census = schedule_census(&list->schedule);
        reporter_show_progress(&list->reporter, census);
        if (list->wants_lines && list->lines.has_ended && census.tickets == 0) {
            return true;
        }
        if (!await_news(list, error)) {
            return false;
        }
    }
    return false;
}

/* Ends the threads and closes the files. It also runs when a failed allocation unwinds. */
static void stop_list(void *argument)
{
    JobList *list = argument;
    schedule_close(&list->schedule);
    crew_stop(&list->crew);
    schedule_free(&list->schedule);
    reporter_discard(&list->reporter);
    callbacks_reset(&list->log.callbacks);
    lines_close(&list->lines);
}

/* As with frames, what was finished before a failure is still reported. */
static bool finish(JobList *list, bool succeeded, Error *error)
{
    Error later;
    if (!succeeded && error->status == STATUS_CANCELLED) {
        return false;
    }
    succeeded &= reporter_save(&list->reporter, succeeded ? error : &later);
    return succeeded && reporter_conclude(&list->reporter, error);
}

static bool run_list(const Workspace *model, SceneOpener scene, const Request *request,
                     Error *error)
{
    JobList *list = allocate(1, sizeof *list);
    list->request = *request;
    list->opener = scene;
    list->names = (Names){.list = &list->request, .opener = scene};
    list->crew = (Crew){.list = &list->request, .opener = scene, .schedule = &list->schedule};
    list->reporter = (Reporter){.list = &list->request, .started = clock_seconds()};
    job_log_init(&list->log, &list->request, true);
    if (!lines_open(&list->lines, request->jobs, error)) {
        return false;
    }
    Cleanup cleanup;
    cleanup_push(&cleanup, stop_list, list);
    bool succeeded = schedule_open(&list->schedule, request->keeps_going, error) &&
                     prepare(list, model, error) && run_jobs(list, error);
    succeeded = finish(list, succeeded, error);
    cleanup_pop(&cleanup);
    return succeeded;
}

static void clear_heap(void *heap)
{
    heap_clear(heap);
}

/* Clearing a heap of the list's own frees its parts, and the tickets that were left when it ended.
 */
bool list_run(const Workspace *model, SceneOpener scene, const Request *request, Error *error)
{
    Heap heap = {0};
    Heap *callers_heap = runtime_set_heap(&heap);
    Cleanup cleanup;
    cleanup_push(&cleanup, clear_heap, &heap);
    bool succeeded = run_list(model, scene, request, error);
    cleanup_pop(&cleanup);
    runtime_set_heap(callers_heap);
    return succeeded;
}
