/* The two files that describe a whole job, its stats and its depfile. They grow a frame at a time
 * and are saved at the end; stats for standard output go there at once. A job of a list leaves
 * both with its ticket instead. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "src/base/text.h"
#include "src/job/frame.h"
#include "src/job/request.h"
#include "src/output/depfile.h"

enum { FAILURES_NAMED = 10 };

/* Set `request`, and zero the rest. */
typedef struct {
    const Request *request;
    Depfile depfile;
    Text stats;
    FrameStats earlier;       /* of the views so far of the frame that is being written */
    int failed_frame;         /* the latest; its other views go unreported */
    uint64_t frames_finished; /* those that failed too, with --keep-going */
    uint64_t frames_failed;
    uint64_t first_failures[FAILURES_NAMED];
} Reports;

/* Finds out now whether they can be saved later. */
bool reports_check_places(const Request *request, Error *error);

/* Refuses to let a list's stats or depfile replace a file that one of its frames reads. */
bool reports_check_not_read(const Reports *reports, const Frame *frame, Error *error);

/* Gives the depfile a rule for a file that is made from the frame's inputs. */
bool reports_add_rule(Reports *reports, const Frame *frame, const char *target, Error *error);

/* Each takes the frame's range of views. The last range completes the frame's record. */
bool reports_begin_frame(Reports *reports, const Frame *frame, Error *error);
bool reports_finish_frame(Reports *reports, const Frame *frame, Error *error);

/* For one that an earlier run finished: it keeps its rules, and has no stats. */
void reports_skip_frame(Reports *reports);

/* Whether a job may go on past a frame that has failed so. */
bool reports_may_excuse(const Reports *reports, const Error *error);

/* For such a frame. `reason` is from callbacks_take_failure. */
bool reports_fail_frame(Reports *reports, int frame, const char *reason, Error *error);

/* Those two together: false, with the error as it was, unless the job is to go on. */
bool reports_excuse_frame(Reports *reports, int frame, Error *error);

/* Fails, naming them, if any frames have. */
bool reports_check_no_failures(const Reports *reports, Error *error);

/* Leaves the old files alone if no frame was finished. */
bool reports_save(const Reports *reports, Error *error);

void reports_free(Reports *reports);

/* Appends "frame 7", "frames 2, 3", or the first FAILURES_NAMED and "and more". */
void append_failures(Text *text, const char *noun, const uint64_t *first, uint64_t count);

bool write_to_stream(FILE *stream, const char *text, Error *error);
