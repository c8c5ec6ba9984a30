/* The library's threads. */
#pragma once

#include <pthread.h>

#include "src/base/error.h"

/* The stack has this size, whatever `ulimit -s` says. The thread takes no signals but those of a
 * crash: they are the program's to handle, and a broken pipe must be a failed write. */
bool thread_start(pthread_t *thread, size_t stack_bytes, void *(*run)(void *), void *argument,
                  Error *error);
