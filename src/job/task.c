#include "src/job/task.h"

#include <omp.h>
#include <string.h>

static void *run(void *argument)
{
    Task *task = argument;
    omp_set_num_threads(task->openmp_threads);
    task->succeeded = task->work(task->argument, &task->error);
    task->is_done = true;
    return NULL;
}

bool task_start(Task *task, TaskWork *work, void *argument, Error *error)
{
    task->work = work;
    task->argument = argument;
    task->openmp_threads = omp_get_max_threads();
    task->is_done = false;
    int failure = pthread_create(&task->thread, NULL, run, task);
    task->is_started = !failure;
    return !failure || fail(error, STATUS_MACHINE, "cannot start a thread: %s", strerror(failure));
}

bool task_is_busy(const Task *task)
{
    return task->is_started && !task->is_done;
}

bool task_wait(Task *task, Error *error)
{
    if (!task->is_started) {
        return true;
    }
    pthread_join(task->thread, NULL);
    task->is_started = false;
    if (!task->succeeded) {
        *error = task->error;
    }
    return task->succeeded;
}
