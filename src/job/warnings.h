/* The warnings of one call of the library. Every frame logs all that apply to it, so that its stats
 * can list them; the user is shown each only once. The errors of a call that goes on after a
 * failure are kept in the same way. */
#pragma once

#include <pthread.h>
#include <stdbool.h>

#include "src/base/arena.h"

typedef struct Warning Warning;

enum { WARNING_BUCKETS = 256 };

/* A zeroed one is empty. Any thread may use it. Its memory is on no heap, since a log must not
 * unwind, and outlives a heap that has run out. */
typedef struct {
    pthread_mutex_t lock;
    Warning *buckets[WARNING_BUCKETS];
    Warning *first_pending; /* logged since the last warnings_take, in order */
    Warning *last_pending;
    _Atomic size_t count; /* of different ones */
} Warnings;

/* Takes a message as it was logged. False if it is a repeat. */
bool warnings_add(Warnings *warnings, const char *lines);

/* Copies out those that were logged since the last time, each as one plain line without the word
 * "warning" or "error". Only the job's own thread may call it. */
const char *const *warnings_take(Warnings *warnings, Arena *arena, size_t *count);

void warnings_clear(Warnings *warnings);
