/* How the command ends when it is told to: with its work saved, and without unfinished files. */
#pragma once

#include <stdbool.h>

/* From now on SIGINT, SIGTERM and SIGHUP tidy up and then kill the process, so that make and the
 * shell see it die of that signal. Call it once, before any other thread starts. If it fails, it
 * says why. */
bool signals_watch(void);

/* These two are callbacks of a render_config. While there is unsaved work a signal waits, unless it
 * is sent again. */
void signals_set_unsaved_work(void *unused, bool has_some);
bool signals_are_pending(void *unused);

/* Does not return if a signal has come. */
void signals_yield(void);
