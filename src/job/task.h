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
    bool has_memory;
    bool succeeded;
    Error error;
} Task;

/* The task must be idle. It gets the caller's heap and log, and as many OpenMP threads. */
bool task_start(Task *task, TaskWork *work, void *argument, Error *error);

bool task_is_busy(const Task *task);

/* Gives the work's result once, and leaves the task idle. An idle task succeeds. If the work ran
 * out of memory, so does the caller. */
bool task_wait(Task *task, Error *error);

/* Waits, and leaves the result in the task. False if the work ran out of memory. */
bool task_join(Task *task);

/* Waits for any work, and drops its result. */
void task_free(Task *task);
