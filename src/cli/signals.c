#include "src/cli/signals.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "src/base/clock.h"
#include "src/base/log.h"
#include "src/base/memory.h"
#include "src/job/task.h"
#include "src/output/staged_file.h"

static const int ENDING_SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};

/* timeout and make pass on a signal that the whole group has had, which is not impatience. */
static const double ECHO_SECONDS = 1;

static _Atomic int holds;
static _Atomic bool is_pending;

static void wait_for_holds(const sigset_t *signals)
{
    const struct timespec moment = {.tv_nsec = 2000000};
    double echoes_end = clock_seconds() + ECHO_SECONDS;
    while (holds > 0) {
        if (sigtimedwait(signals, NULL, &moment) > 0 && clock_seconds() > echoes_end) {
            return;
        }
    }
}

/* A thread waits for the signals, since a handler could take no lock. */
static bool watch(void *signals, Error *error)
{
    (void)error;
    int number = 0;
    sigwait(signals, &number);
    is_pending = true;
    wait_for_holds(signals);
    staged_files_abandon();

    /* Erases the progress bar. Only a terminal has one, and a full pipe must not hold us up. */
    if (isatty(STDERR_FILENO)) {
        fflush(stderr);
    }
    sigset_t first;
    sigemptyset(&first);
    sigaddset(&first, number);
    pthread_sigmask(SIG_UNBLOCK, &first, NULL);
    return raise(number) == 0;
}

/* As under nohup, or in the background of a script. */
static bool is_ignored(int number)
{
    struct sigaction action;
    return sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

bool signals_watch(Error *error)
{
    static sigset_t signals;
    static Task watcher;

    sigemptyset(&signals);
    for (size_t i = 0; i < COUNT_OF(ENDING_SIGNALS); i++) {
        if (!is_ignored(ENDING_SIGNALS[i])) {
            sigaddset(&signals, ENDING_SIGNALS[i]);
        }
    }
    pthread_sigmask(SIG_BLOCK, &signals, NULL);

    /* These become failed writes, which are reported and tidied up like any other. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    atexit(staged_files_abandon);
    return task_start(&watcher, watch, &signals, error);
}

void signals_hold(void)
{
    holds++;
}

void signals_release(const Error *failure)
{
    if (failure && is_pending) {
        log_error("%s", failure->message);
    }
    holds--;
}

bool signals_are_pending(void)
{
    return is_pending;
}

void signals_yield(void)
{
    while (is_pending) {
        pause();
    }
}
