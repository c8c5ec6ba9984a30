/* A piece of work that runs on a thread of its own while the job goes on. */
#pragma once

#include <pthread.h>
#include <stdbool.h>

#include "src/base/error.h"

typedef bool TaskWork(void *argument, Error *error);

/* A zeroed one is idle. */
typedef struct {
    TaskWork *work;
    void *argument;
    int openmp_threads;
    pthread_t thread;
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
