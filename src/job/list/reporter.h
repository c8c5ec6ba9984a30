/* What a list says of its jobs, in their order: their messages, its stats and depfile, its progress
 * and its closing summary. Nothing here grows with the number of jobs. */
#pragma once

#include "src/job/reports.h"
#include "src/output/staged_file.h"

/* Set the first two, and zero the rest. */
typedef struct {
    const Request *list;
    double started;
    uint64_t job_count; /* 0 if it is not known */
    uint64_t done;
    uint64_t skipped;
    uint64_t failed;
    uint64_t first_failures[FAILURES_NAMED];
    double next_progress;
    StagedFile *stats; /* each is opened by its first line */
    StagedFile *depfile;
} Reporter;

/* Passes on all that the job had to say. */
bool reporter_add(Reporter *reporter, const Ticket *ticket, Error *error);

void reporter_show_progress(Reporter *reporter, Census unreported);

/* Puts the stats and the depfile in their places. */
bool reporter_save(Reporter *reporter, Error *error);

/* Drops them instead, unless they have been saved. */
void reporter_discard(Reporter *reporter);

/* Logs the summary; or fails with it, if any job has failed. */
bool reporter_conclude(const Reporter *reporter, Error *error);
