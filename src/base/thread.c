#include "src/base/thread.h"

#include <malloc.h>
#include <string.h>

enum { MOST_HEAPS = 4, DEFAULT_STACK_BYTES = 2 << 20 };

bool thread_start(pthread_t *thread, size_t stack_bytes, void *(*run)(void *), void *argument,
                  Error *error)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_bytes);
    int cause = pthread_create(thread, &attributes, run, argument);
    pthread_attr_destroy(&attributes);
    return cause == 0 || fail(error, STATUS_MACHINE, "cannot start a thread: %s", strerror(cause));
}

void threads_spare_address_space(void)
{
    mallopt(M_ARENA_MAX, MOST_HEAPS);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, DEFAULT_STACK_BYTES);
    pthread_setattr_default_np(&attributes);
    pthread_attr_destroy(&attributes);
}
