/* The jobs of a list that have been read and not yet reported, and who may do what when: which job
 * a worker takes, whose turn it is to sample, and when a job gets the machine to itself. Any thread
 * may call these functions, and none of them allocates. */
#pragma once

#include <pthread.h>

#include "src/base/heap.h"
#include "src/base/log.h"
#include "src/job/json_params.h"
#include "src/job/output_name.h"

typedef struct Schedule Schedule;
typedef struct Receipt Receipt;

/* The first kinds are the levels of messages. */
typedef enum { NOTE_STATS = LOG_VERBOSE + 1, NOTE_RULES, NOTE_LISTING } NoteKind;

/* Something that a job has to say, kept until the jobs before it have been reported. */
typedef struct JobNote {
    struct JobNote *next;
    int kind; /* a LogLevel or a NoteKind */
    char text[];
} JobNote;

/* How far a job's first frame has come. Most failures come before the last of these. */
typedef enum { STAGE_BEGUN, STAGE_LOADED, STAGE_BUILT } JobStage;

typedef enum { TICKET_WAITING, TICKET_RUNNING, TICKET_DONE } TicketState;

/* What one attempt at a job has left. Only the thread that runs the job changes it. */
typedef struct {
    Status status;
    bool is_fatal;          /* no later job should be tried, even with --keep-going */
    bool was_skipped;       /* an earlier run had finished all of it */
    bool has_failed_frames; /* it went on past them, and each has its record already */
    double deadline;        /* by which it must be ready to sample; 0 unless it is getting ready */
} JobOutcome;

/* One job, from the reading of its line until it is reported. */
typedef struct Ticket {
    Schedule *schedule;
    uint64_t number; /* of its line */
    JobParams params;
    ARRAY(NameField) fields;
    Arena strings;
    JobOutcome outcome;
    Receipt *receipt;        /* takes its files' names while it runs */
    _Atomic double fraction; /* that has been rendered */

    /* The schedule's lock guards the rest. */
    struct Ticket *next;
    JobNote *first_note;
    JobNote *last_note;
    bool has_lost_note;
    TicketState state;
    JobStage stage;
    bool wants_turn;
    bool has_turn;
    bool runs_alone;
    bool has_yielded; /* to an earlier job that is to run alone */
} Ticket;

struct Schedule {
    Heap *heap; /* for the notes */
    bool keeps_going;
    int change_event; /* an eventfd, which is signalled whenever a job is taken or done */
    pthread_mutex_t lock;
    pthread_cond_t changed;
    Ticket *first;
    Ticket *last;
    int samplers;
    int equipped; /* workers that may hold memory */
    _Atomic uint64_t last_wanted;
    bool is_closed;
};

bool schedule_open(Schedule *schedule, bool keeps_going, Error *error);

/* Stops every job, and sends the workers home. */
void schedule_close(Schedule *schedule);

/* Once the workers have gone. Tickets that are left stay on their heap. */
void schedule_free(Schedule *schedule);

/* The reader's side */

/* A ticket whose outcome is a failure already is not run. */
void schedule_add(Schedule *schedule, Ticket *ticket);

/* Takes out the oldest ticket if it is done, or else gives NULL. */
Ticket *schedule_collect(Schedule *schedule);

typedef struct {
    size_t tickets;
    size_t waiting;
    size_t done;
    size_t failed;
    double running; /* the sum of the running jobs' fractions */
} Census;

Census schedule_census(Schedule *schedule);

/* The workers' side */

typedef enum {
    ORDER_RUN,
    ORDER_VACATE, /* free all memory, and call schedule_vacate */
    ORDER_QUIT,
} WorkOrder;

/* Waits for something to do. A worker is equipped from its first job until it vacates. */
WorkOrder schedule_next(Schedule *schedule, bool is_equipped, Ticket **ticket);

void schedule_equip(Schedule *schedule);
void schedule_vacate(Schedule *schedule);

/* Hands back a ticket with its outcome. The worker must not touch it again. */
void ticket_finish(Ticket *ticket);

/* The same, for a job that is to start afresh. Unless it has yielded, it will then run alone. */
void ticket_requeue(Ticket *ticket);

/* A running job's side. Those that wait accept NULL, for a render that is in no list. */

/* Whether the list has been cancelled, or has ended at an earlier job. */
bool ticket_is_stopped(const Ticket *ticket);

/* Without --keep-going, waits until every earlier job has come as far, so that a job does not write
 * files after one that is about to fail. Fails with STATUS_CANCELLED if it is not to go on. */
bool ticket_pass(Ticket *ticket, JobStage stage, Error *error);

/* Waits for a turn to sample, which goes to the oldest job that wants one. Fails likewise. */
bool ticket_take_turn(Ticket *ticket, Error *error);
void ticket_end_turn(Ticket *ticket);

/* Keeps `heading` and `text`, joined, until the job is reported. */
void ticket_note(Ticket *ticket, int kind, const char *heading, const char *text);

void ticket_free(Ticket *ticket);
