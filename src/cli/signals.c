#include "src/cli/signals.h"

#include <pthread.h>
#include <render.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "src/cli/complain.h"

static const int ENDING_SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};

/* timeout and make forward a signal that the whole process group has had already. A repeat within
 * this time is such an echo, and not a user's request to stop at once. */
static const double ECHO_SECONDS = 1;

static _Atomic bool has_unsaved_work;
static _Atomic bool is_pending;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void wait_for_unsaved_work(const sigset_t *signals)
{
    const struct timespec moment = {.tv_nsec = 2000000};
    double echoes_end = now() + ECHO_SECONDS;
    while (has_unsaved_work) {
        if (sigtimedwait(signals, NULL, &moment) > 0 && now() > echoes_end) {
            return;
        }
    }
}

/* A thread waits for the signals, since a handler could take no lock. */
static void *watch(void *signals)
{
    int number = 0;
    sigwait(signals, &number);
    is_pending = true;
    wait_for_unsaved_work(signals);
    render_abandon_files();

    /* Erases the progress bar. Only a terminal has one, and a full pipe must not hold us up. */
    if (isatty(STDERR_FILENO)) {
        fflush(stderr);
    }
    sigset_t first;
    sigemptyset(&first);
    sigaddset(&first, number);
    pthread_sigmask(SIG_UNBLOCK, &first, NULL);
    raise(number);
    return NULL;
}

/* As under nohup, or in the background of a script. */
static bool is_ignored(int number)
{
    struct sigaction action;
    return sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

bool signals_watch(void)
{
    static sigset_t signals;

    sigemptyset(&signals);
    for (size_t i = 0; i < sizeof ENDING_SIGNALS / sizeof *ENDING_SIGNALS; i++) {
        if (!is_ignored(ENDING_SIGNALS[i])) {
            sigaddset(&signals, ENDING_SIGNALS[i]);
        }
    }
    pthread_sigmask(SIG_BLOCK, &signals, NULL);

    /* These become failed writes, which are reported and tidied up like any other. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    /* OpenMP exits if it cannot start a thread. */
    atexit(render_abandon_files);
    pthread_t watcher;
    int cause = pthread_create(&watcher, NULL, watch, &signals);
    return cause == 0 || complain("cannot start a thread: %s", strerror(cause));
}

void signals_set_unsaved_work(void *unused, bool has_some)
{
    (void)unused;
    has_unsaved_work = has_some;
}

bool signals_are_pending(void *unused)
{
    (void)unused;
    return is_pending;
}

void signals_yield(void)
{
    while (is_pending) {
        pause();
    }
}
