#include "src/base/thread.h"

#include <signal.h>
#include <string.h>

#include "src/base/memory.h"

static sigset_t all_but_crashes(void)
{
    static const int CRASHES[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    sigset_t signals;
    sigfillset(&signals);
    for (size_t i = 0; i < COUNT_OF(CRASHES); i++) {
        sigdelset(&signals, CRASHES[i]);
    }
    return signals;
}

bool thread_start(pthread_t *thread, size_t stack_bytes, void *(*run)(void *), void *argument,
                  Error *error)
{
    sigset_t blocked = all_but_crashes();
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_bytes);
    pthread_attr_setsigmask_np(&attributes, &blocked);
    int cause = pthread_create(thread, &attributes, run, argument);
    pthread_attr_destroy(&attributes);
    return cause == 0 || fail(error, STATUS_MACHINE, "cannot start a thread: %s", strerror(cause));
}
