#include "src/job/list/worker.h"

#include <omp.h>

#include "src/device/compute.h"
#include "src/job/list/receipt.h"

/* A CPU needs only to cover the parts of loading and writing that use one thread. A card is kept
 * busy while a model loads for as long as the other workers' jobs take to sample. */
enum { FEW_WORKERS = 3, MAX_WORKERS = 12 };

/* What one worker's waves and a typical model take of a card. */
static const size_t CARD_BYTES_PER_WORKER = (size_t)4 << 30;

/* And of the host, where the stacks of its threads count under `ulimit -v`. */
static const size_t HOST_BYTES_PER_WORKER = (size_t)1 << 30;

struct Worker {
    Crew *crew;
    Task task;
    Heap heap;
    Workspace workspace;
    JobLog log;
    bool is_equipped;
    Request request;
    Error error;
    bool succeeded;
};

static void drop_workspace(Worker *worker)
{
    workspace_abandon(&worker->workspace);
    heap_clear(&worker->heap);
}

static void vacate(Worker *worker)
{
    drop_workspace(worker);
    worker->is_equipped = false;
    schedule_vacate(worker->crew->schedule);
}

static size_t share_of(size_t bytes, int workers)
{
    return (bytes + (size_t)workers - 1) / (size_t)workers;
}

static void size_workspace(Worker *worker, bool is_alone)
{
    const Crew *crew = worker->crew;
    Workspace *workspace = &worker->workspace;
    workspace->choice = crew->choice;
    workspace->choice.memory_limit =
        share_of(crew->choice.memory_limit, is_alone ? 1 : crew->count);
    workspace->cache_bytes = share_of(crew->cache_bytes, crew->count);
    workspace->is_quiet = true;
}

static void make_request(Worker *worker, Ticket *ticket)
{
    const Request *list = worker->crew->list;
    Request *request = &worker->request;
    *request = *list;
    request->ticket = ticket;
    request->callbacks = &worker->log.callbacks;
    request->outputs.items = NULL;
    request->outputs.count = request->outputs.capacity = 0;
    for (size_t i = 0; i < list->outputs.count; i++) {
        OutputName name = list->outputs.items[i];
        name.fields = (NameFields){ticket->fields.items, ticket->fields.count};
        array_push(&request->outputs, name);
    }
}

static bool render_job(Worker *worker, const Receipt *receipt)
{
    workspace_expect_many_jobs(&worker->workspace);
    if (!job_run(&worker->workspace, worker->crew->opener, &worker->request, NULL,
                 &worker->error)) {
        return false;
    }
    /* A warning must be given again, and may be of a missing file that is found later. */
    if (worker->log.callbacks.warnings.count == 0) {
        receipt_issue(receipt, &worker->request);
    }
    return true;
}

static void run_job(void *argument)
{
    Worker *worker = argument;
    Ticket *ticket = worker->log.ticket;
    make_request(worker, ticket);
    Receipt receipt = receipt_begin(&worker->request, worker->crew->opener.hash);
    ticket->receipt = &receipt;
    ticket->outcome.was_skipped = receipt_redeem(&receipt, &worker->request);
    worker->succeeded = ticket->outcome.was_skipped || render_job(worker, &receipt);
    ticket->receipt = NULL;
    receipt_free(&receipt);
    array_free(&worker->request.outputs);
}

static void attempt_job(Worker *worker)
{
    Runtime runtime = {.heap = &worker->heap, .log = &worker->log.log};
    omp_set_num_threads(worker->crew->threads);
    if (!attempt(runtime, run_job, worker)) {
        worker->succeeded = false;
        worker->error = job_log_explain_unwinding(&worker->log);
        drop_workspace(worker);
    }
}

/* Memory that other jobs hold may be behind any failure of the machine's. */
static bool deserves_retry(const Worker *worker, const Ticket *ticket)
{
    return !worker->succeeded && !ticket_is_stopped(ticket) &&
           (ticket->has_yielded || (worker->error.status == STATUS_MACHINE && !ticket->runs_alone));
}

static void take_job(Worker *worker, Ticket *ticket)
{
    bool is_alone = ticket->runs_alone;
    worker->is_equipped = true;
    size_workspace(worker, is_alone);
    job_log_begin(&worker->log, ticket);
    attempt_job(worker);
    bool is_retried = deserves_retry(worker, ticket);
    if (!worker->succeeded && !is_retried) {
        ticket->outcome.is_fatal |= worker->workspace.has_no_device;
        job_log_fail(&worker->log, &worker->error);
    }
    job_log_end(&worker->log);
    if (is_retried || is_alone) {
        vacate(worker);
    }
    if (is_retried) {
        ticket_requeue(ticket);
    } else {
        ticket_finish(ticket);
    }
}

static bool work(void *argument, Error *unused)
{
    (void)unused;
    Worker *worker = argument;
    Schedule *schedule = worker->crew->schedule;
    Ticket *ticket = NULL;
    WorkOrder order = ORDER_QUIT;
    while ((order = schedule_next(schedule, worker->is_equipped, &ticket)) != ORDER_QUIT) {
        if (order == ORDER_RUN) {
            take_job(worker, ticket);
        } else {
            vacate(worker);
        }
    }
    drop_workspace(worker);
    return true;
}

static int clamp_count(uint64_t count, int most)
{
    return count < 1 ? 1 : count < (uint64_t)most ? (int)count : most;
}

/* The threads that feed a card must not wait for a core, so its workers get half of them each. */
static void suit_card(Crew *crew, Device *device)
{
    int wanted = clamp_count((uint64_t)crew->threads * 3 / 4, MAX_WORKERS);
    crew->count = clamp_count(device_free_bytes(device) / CARD_BYTES_PER_WORKER,
                              wanted > FEW_WORKERS ? wanted : FEW_WORKERS);
    crew->threads = crew->threads > 4 ? (crew->threads + 1) / 2 : crew->threads;
    crew->choice.kind = DEVICE_CUDA;
}

/* The first worker inherits the device, unless that was opened with a limit that is to be shared.
 */
static bool suit_device(Crew *crew, Error *error)
{
    Worker *first = crew->workers;
    Workspace *workspace = &first->workspace;
    workspace->choice = crew->choice;
    Heap *lists_heap = runtime_set_heap(&first->heap);
    bool is_open =
        workspace_start_device(workspace, error) && workspace_need_renderer(workspace, error);
    runtime_set_heap(lists_heap);
    if (!is_open) {
        return false;
    }
    if (strcmp(device_name(workspace->device), "cpu") == 0) {
        crew->count = clamp_count((uint64_t)crew->threads, FEW_WORKERS);
        crew->choice.kind = DEVICE_CPU;
    } else {
        suit_card(crew, workspace->device);
    }
    if (crew->choice.memory_limit > 0) {
        drop_workspace(first);
    }
    first->is_equipped = true;
    schedule_equip(crew->schedule);
    return true;
}

bool crew_start(Crew *crew, const Workspace *model, uint64_t most, Error *error)
{
    crew->workers = allocate(MAX_WORKERS, sizeof *crew->workers);
    crew->choice = model->choice;
    crew->cache_bytes = model->cache_bytes > 0 ? model->cache_bytes : store_default_budget();
    crew->threads = omp_get_max_threads();
    crew->count = clamp_count((uint64_t)crew->threads, MAX_WORKERS);
    if (!crew->list->check_only && !suit_device(crew, error)) {
        return false;
    }
    crew->count = clamp_count(most, crew->count);
    crew->count = clamp_count(memory_capacity() / HOST_BYTES_PER_WORKER, crew->count);
    for (Worker *worker = crew->workers; worker < crew->workers + crew->count; worker++) {
        worker->crew = crew;
        job_log_init(&worker->log, crew->list, false);
        if (!task_start(&worker->task, work, worker, error)) {
            return false;
        }
    }
    return true;
}

void crew_stop(Crew *crew)
{
    for (int i = 0; crew->workers && i < MAX_WORKERS; i++) {
        task_free(&crew->workers[i].task);
        drop_workspace(&crew->workers[i]);
    }
}
