/* The callbacks and the log of a thread that works on one job of a list after another. Messages are
 * headed with the job's number, and wait in its ticket. */
#pragma once

#include "src/job/list/schedule.h"
#include "src/job/request.h"

/* It must not move. */
typedef struct {
    Callbacks callbacks;
    Log log;
    const Request *list;
    Ticket *ticket;
    bool keeps_only_errors;
} JobLog;

void job_log_init(JobLog *log, const Request *list, bool keeps_only_errors);

/* Forgets all that was said of any earlier job, and lets go of its unsaved work. */
void job_log_begin(JobLog *log, Ticket *ticket);
void job_log_end(JobLog *log);

/* Makes the error the job's outcome, with its message and its record in the stats. */
void job_log_fail(JobLog *log, const Error *error);

/* Why an attempt at the job was unwound: its deadline had passed, or else memory ran out. */
Error job_log_explain_unwinding(const JobLog *log);
