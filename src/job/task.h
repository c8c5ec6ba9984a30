/* Work that runs on a thread of its own while the job goes on. The thread lasts from one piece of
 * work to the next, and so do the OpenMP threads that it leads, which are slow to start. */
#pragma once

#include <pthread.h>
#include <semaphore.h>
#include <stdbool.h>

#include "src/base/runtime.h"

typedef bool TaskWork(void *argument, Error *error);

/* A zeroed one is idle. */
typedef struct {
    TaskWork *work; /* NULL ends the thread */
    void *argument;
    int openmp_threads;
    Runtime runtime;
    bool has_thread;
    pthread_t thread;
    sem_t go;
    sem_t finished;
    bool is_started;
    _Atomic bool is_done;
    bool succeeded;
    Error error;
} Task;

/* The task must be idle. Its parallel loops get as many threads as the caller's do. */
bool task_start(Task *task, TaskWork *work, void *argument, Error *error);

bool task_is_busy(const Task *task);

/* Gives the work's result once, and leaves the task idle. An idle task succeeds. */
bool task_wait(Task *task, Error *error);

/* The task must be idle. */
void task_free(Task *task);
