#include "src/job/list/schedule.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "src/base/runtime.h"

/* How many jobs may sample at once. One fills a device, and its times then mean what they say. */
enum { MAX_SAMPLERS = 1 };

bool schedule_open(Schedule *schedule, bool keeps_going, Error *error)
{
    *schedule = (Schedule){.heap = runtime_current().heap,
                           .keeps_going = keeps_going,
                           .change_event = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
                           .lock = PTHREAD_MUTEX_INITIALIZER,
                           .changed = PTHREAD_COND_INITIALIZER,
                           .last_wanted = UINT64_MAX};
    return schedule->change_event >= 0 ||
           fail(error, STATUS_MACHINE, "cannot start the jobs: %s", strerror(errno));
}

static void lock(Schedule *schedule)
{
    pthread_mutex_lock(&schedule->lock);
}

static void unlock(Schedule *schedule)
{
    pthread_mutex_unlock(&schedule->lock);
}

static void unlock_and_announce(Schedule *schedule)
{
    pthread_cond_broadcast(&schedule->changed);
    unlock(schedule);
}

static void await_change(Schedule *schedule)
{
    pthread_cond_wait(&schedule->changed, &schedule->lock);
}

void schedule_close(Schedule *schedule)
{
    lock(schedule);
    schedule->last_wanted = 0;
    schedule->is_closed = true;
    unlock_and_announce(schedule);
}

void schedule_free(Schedule *schedule)
{
    close(schedule->change_event);
    pthread_cond_destroy(&schedule->changed);
}

bool ticket_is_stopped(const Ticket *ticket)
{
    return ticket->number > ticket->schedule->last_wanted;
}

static void mark_done(Ticket *ticket)
{
    Schedule *schedule = ticket->schedule;
    const JobOutcome *outcome = &ticket->outcome;
    bool ends_list = outcome->is_fatal || (outcome->status != STATUS_OK && !schedule->keeps_going);
    if (ends_list && !ticket_is_stopped(ticket)) {
        schedule->last_wanted = ticket->number;
    }
    ticket->state = TICKET_DONE;
    eventfd_write(schedule->change_event, 1);
}

void schedule_add(Schedule *schedule, Ticket *ticket)
{
    lock(schedule);
    *(schedule->first ? &schedule->last->next : &schedule->first) = ticket;
    schedule->last = ticket;
    if (ticket->outcome.status != STATUS_OK) {
        mark_done(ticket);
    }
    unlock_and_announce(schedule);
}

Ticket *schedule_collect(Schedule *schedule)
{
    lock(schedule);
    Ticket *ticket = schedule->first;
    if (ticket && ticket->state == TICKET_DONE) {
        schedule->first = ticket->next;
    } else {
        ticket = NULL;
    }
    unlock(schedule);
    return ticket;
}

Census schedule_census(Schedule *schedule)
{
    Census census = {0};
    lock(schedule);
    for (const Ticket *ticket = schedule->first; ticket; ticket = ticket->next) {
        bool is_done = ticket->state == TICKET_DONE;
        census.tickets++;
        census.waiting += ticket->state == TICKET_WAITING;
        census.done += is_done;
        census.failed += is_done && ticket->outcome.status != STATUS_OK;
        census.running += ticket->state == TICKET_RUNNING ? ticket->fraction : 0;
    }
    unlock(schedule);
    return census;
}

/* The oldest unfinished job that is to run alone, or NULL. No later job starts before it ends. */
static const Ticket *find_loner(const Schedule *schedule)
{
    const Ticket *ticket = schedule->first;
    while (ticket && (!ticket->runs_alone || ticket->state == TICKET_DONE)) {
        ticket = ticket->next;
    }
    return ticket;
}

static Ticket *find_runnable(const Schedule *schedule)
{
    bool is_oldest = true;
    for (Ticket *ticket = schedule->first; ticket && !ticket_is_stopped(ticket);
         ticket = ticket->next) {
        if (ticket->state == TICKET_DONE) {
            continue;
        }
        if (ticket->runs_alone) {
            return ticket->state == TICKET_WAITING && is_oldest && schedule->equipped == 0 ? ticket
                                                                                           : NULL;
        }
        if (ticket->state == TICKET_WAITING) {
            return ticket;
        }
        is_oldest = false;
    }
    return NULL;
}

static WorkOrder await_order(Schedule *schedule, bool is_equipped, Ticket **ticket)
{
    for (; !schedule->is_closed; await_change(schedule)) {
        *ticket = find_runnable(schedule);
        if (*ticket) {
            (*ticket)->state = TICKET_RUNNING;
            schedule->equipped += !is_equipped;
            return ORDER_RUN;
        }
        if (is_equipped && find_loner(schedule)) {
            return ORDER_VACATE;
        }
    }
    return ORDER_QUIT;
}

WorkOrder schedule_next(Schedule *schedule, bool is_equipped, Ticket **ticket)
{
    lock(schedule);
    WorkOrder order = await_order(schedule, is_equipped, ticket);
    unlock(schedule);
    if (order == ORDER_RUN) {
        /* The reader keeps a few jobs waiting. */
        eventfd_write(schedule->change_event, 1);
    }
    return order;
}

void schedule_equip(Schedule *schedule)
{
    lock(schedule);
    schedule->equipped++;
    unlock(schedule);
}

void schedule_vacate(Schedule *schedule)
{
    lock(schedule);
    schedule->equipped--;
    unlock_and_announce(schedule);
}

static void give_up_turn(Ticket *ticket)
{
    ticket->schedule->samplers -= ticket->has_turn;
    ticket->has_turn = false;
}

void ticket_finish(Ticket *ticket)
{
    Schedule *schedule = ticket->schedule;
    lock(schedule);
    give_up_turn(ticket);
    mark_done(ticket);
    unlock_and_announce(schedule);
}

static void drop_notes(Ticket *ticket)
{
    while (ticket->first_note) {
        JobNote *note = ticket->first_note;
        ticket->first_note = note->next;
        heap_release(note);
    }
    ticket->has_lost_note = false;
}

void ticket_requeue(Ticket *ticket)
{
    Schedule *schedule = ticket->schedule;
    lock(schedule);
    give_up_turn(ticket);
    drop_notes(ticket);
    ticket->runs_alone = !ticket->has_yielded;
    ticket->has_yielded = false;
    ticket->outcome = (JobOutcome){0};
    ticket->fraction = 0;
    ticket->stage = STAGE_BEGUN;
    ticket->state = TICKET_WAITING;
    unlock_and_announce(schedule);
}

static bool trails_none(const Ticket *ticket)
{
    const Ticket *other = ticket->schedule->first;
    while (other != ticket && (other->state == TICKET_DONE || other->stage >= ticket->stage)) {
        other = other->next;
    }
    return other == ticket;
}

bool ticket_pass(Ticket *ticket, JobStage stage, Error *error)
{
    if (!ticket || ticket->schedule->keeps_going || ticket->stage >= stage) {
        return true;
    }
    Schedule *schedule = ticket->schedule;
    lock(schedule);
    ticket->stage = stage;
    pthread_cond_broadcast(&schedule->changed);
    while (!ticket_is_stopped(ticket) && !trails_none(ticket)) {
        /* The earlier job is waiting for this one's memory. */
        const Ticket *loner = find_loner(schedule);
        if (loner && loner->number < ticket->number) {
            ticket->has_yielded = true;
            break;
        }
        await_change(schedule);
    }
    bool goes_on = !ticket->has_yielded && !ticket_is_stopped(ticket);
    unlock(schedule);
    return goes_on || fail(error, STATUS_CANCELLED, "%s", "");
}

/* If the turns went round, all the jobs would end together, and the device would then be idle while
 * the next ones load. */
static bool is_next_to_sample(const Ticket *ticket)
{
    const Ticket *oldest = ticket->schedule->first;
    while (!oldest->wants_turn) {
        oldest = oldest->next;
    }
    return oldest == ticket && ticket->schedule->samplers < MAX_SAMPLERS;
}

bool ticket_take_turn(Ticket *ticket, Error *error)
{
    if (!ticket) {
        return true;
    }
    Schedule *schedule = ticket->schedule;
    lock(schedule);
    ticket->wants_turn = true;
    while (!ticket_is_stopped(ticket) && !is_next_to_sample(ticket)) {
        await_change(schedule);
    }
    bool has_turn = !ticket_is_stopped(ticket);
    ticket->wants_turn = false;
    ticket->has_turn = has_turn;
    schedule->samplers += has_turn;
    if (schedule->samplers < MAX_SAMPLERS) {
        pthread_cond_broadcast(&schedule->changed);
    }
    unlock(schedule);
    return has_turn || fail(error, STATUS_CANCELLED, "%s", "");
}

void ticket_end_turn(Ticket *ticket)
{
    if (ticket) {
        lock(ticket->schedule);
        give_up_turn(ticket);
        unlock_and_announce(ticket->schedule);
    }
}

void ticket_note(Ticket *ticket, int kind, const char *heading, const char *text)
{
    Schedule *schedule = ticket->schedule;
    size_t size = strlen(heading) + strlen(text) + 1;
    JobNote *note = heap_allocate(schedule->heap, sizeof *note + size);
    if (note) {
        note->kind = kind;
        snprintf(note->text, size, "%s%s", heading, text);
    }
    lock(schedule);
    if (note) {
        *(ticket->first_note ? &ticket->last_note->next : &ticket->first_note) = note;
        ticket->last_note = note;
    } else {
        ticket->has_lost_note = true;
    }
    unlock(schedule);
}

void ticket_free(Ticket *ticket)
{
    drop_notes(ticket);
    array_free(&ticket->params);
    array_free(&ticket->fields);
    arena_free(&ticket->strings);
    release(ticket);
}
