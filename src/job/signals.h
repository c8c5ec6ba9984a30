/* How a job ends when it is told to, or runs out of memory: without leaving unfinished files. */
#pragma once

#include <stdbool.h>

#include "src/base/error.h"

/* From now on SIGINT, SIGTERM and SIGHUP tidy up and then kill the process, so that make and the
 * shell see it die of that signal. Call it once, before any other thread starts. */
bool signals_watch(Error *error);
