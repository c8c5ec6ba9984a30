/* The two files that describe a whole job, its stats and its depfile. They grow a frame at a time
 * and are saved at the end; stats for standard output go there at once. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "src/base/text.h"
#include "src/job/frame.h"
#include "src/job/request.h"
#include "src/output/depfile.h"

/* Set `request`, and zero the rest. */
typedef struct {
    const Request *request;
    Depfile depfile;
    Text stats;
    uint64_t frames_finished;
} Reports;

/* Finds out now whether they can be saved later. */
bool reports_check_writable(const Reports *reports, Error *error);

bool reports_begin_frame(Reports *reports, const Frame *frame, Error *error);
bool reports_finish_frame(Reports *reports, const Frame *frame, Error *error);

/* For one that an earlier run finished: it keeps its rules, and has no stats. */
void reports_skip_frame(Reports *reports);

/* Leaves the old files alone if no frame was finished. */
bool reports_save(const Reports *reports, Error *error);

void reports_free(Reports *reports);
