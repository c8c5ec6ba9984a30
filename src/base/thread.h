/* Threads with a stack of known size, whatever `ulimit -s` says. */
#pragma once

#include <pthread.h>

#include "src/base/error.h"

bool thread_start(pthread_t *thread, size_t stack_bytes, void *(*run)(void *), void *argument,
                  Error *error);

/* Call before any thread starts. Each of OpenMP's would otherwise reserve 8 MB for a stack and 64
 * MB for a heap, so that a machine with many cores could not start under `ulimit -v`. */
void threads_spare_address_space(void);
