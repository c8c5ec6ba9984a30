/* How a job ends when it is told to, or runs out of memory: with its work saved, and without
 * leaving unfinished files. */
#pragma once

#include <stdbool.h>

#include "src/base/error.h"

/* From now on SIGINT, SIGTERM and SIGHUP tidy up and then kill the process, so that make and the
 * shell see it die of that signal. Call it once, before any other thread starts. */
bool signals_watch(Error *error);

/* A signal waits until every hold is released, unless it is sent again. */
void signals_hold(void);

/* Any thread may do it. If the work failed, give its error: after a signal it is shown here, since
 * the process will not live to report it. */
void signals_release(const Error *failure);

/* Whether a signal has come. Whoever has a hold should then save its work and release it. */
bool signals_are_pending(void);

/* Does not return if a signal has come. The caller must have no hold. */
void signals_yield(void);
