/* How a job hears that it should stop, and says whether it could be killed without loss. */
#pragma once

#include <pthread.h>

#include "src/api/render.h"
#include "src/base/log.h"
#include "src/job/warnings.h"

enum { ERROR_TEXT_BYTES = 32 << 10 };

/* Set `config`, and zero the rest. Any thread may use it; the callbacks run one at a time. */
typedef struct {
    render_config config;
    pthread_mutex_t lock;
    Warnings warnings;
    bool collects_errors; /* in `errors`, so that they are shown once and can go in the stats */
    Warnings errors;
    char error_text[ERROR_TEXT_BYTES]; /* those shown; not on the heap, which may be what failed */
    int holds;
    bool is_cancelled; /* once true, it stays so until the library's call returns */
} Callbacks;

/* The `write` of a Log whose `user` is a Callbacks. It drops repeats, and applies --strict. */
void callbacks_log(void *user, LogLevel level, const char *text);

/* Logs the error's own message, and gives all the errors since the last time, as plain lines. The
 * caller releases it. The warnings so far go in no later record, and --strict forgets them, so as
 * to judge what follows afresh. */
char *callbacks_take_failure(Callbacks *callbacks, const Error *error);

void callbacks_message(Callbacks *callbacks, render_message_kind kind, const char *text);
void callbacks_progress(Callbacks *callbacks, const render_progress *progress);

bool is_cancelled(Callbacks *callbacks);

/* Fails with STATUS_CANCELLED if the job has been cancelled. */
bool check_not_cancelled(Callbacks *callbacks, Error *error);

/* Fails with STATUS_BAD_SCENE if the renderer is strict, and there has been a warning. */
bool check_strict(Callbacks *callbacks, Error *error);

/* Between these two there are samples that a cancelled job would save, so the command lets a signal
 * wait. Holds are counted. If the work failed, give its error: after a cancellation it is logged
 * here, since the process may not live until the call returns. */
void hold_unsaved_work(Callbacks *callbacks);
void release_unsaved_work(Callbacks *callbacks, Error *failure);

/* Between two calls of the library: forgets the warnings, a cancellation, and holds that a failure
 * left. */
void callbacks_reset(Callbacks *callbacks);
