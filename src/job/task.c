#include "src/job/task.h"

#include <fenv.h>
#include <omp.h>

#include "src/base/thread.h"

/* Hashing and compiling a scene recurse as deep as its nodes are nested. */
enum { STACK_BYTES = 16 << 20 };

/* A signal can cut a wait short. */
static void wait_for(sem_t *semaphore)
{
    while (sem_wait(semaphore) != 0) {
    }
}

static void do_work(void *argument)
{
    Task *task = argument;
    task->succeeded = task->work(task->argument, &task->error);
}

static void *run(void *argument)
{
    Task *task = argument;
    /* The host program may have set another rounding mode or flush-to-zero, which changes
     * pixels. */
    fesetenv(FE_DFL_ENV);
    for (wait_for(&task->go); task->work; wait_for(&task->go)) {
        omp_set_num_threads(task->openmp_threads);
        task->has_memory = attempt(task->runtime, do_work, task);
        task->is_done = true;
        sem_post(&task->finished);
    }
    return NULL;
}

static bool start_thread(Task *task, Error *error)
{
    sem_init(&task->go, 0, 0);
    sem_init(&task->finished, 0, 0);
    task->has_thread = thread_start(&task->thread, STACK_BYTES, run, task, error);
    return task->has_thread;
}

bool task_start(Task *task, TaskWork *work, void *argument, Error *error)
{
    if (!task->has_thread && !start_thread(task, error)) {
        return false;
    }
    task->work = work;
    task->argument = argument;
    task->openmp_threads = omp_get_max_threads();
    task->runtime = runtime_current();
    task->runtime.deadline = 0;
    task->is_done = false;
    task->is_started = true;
    sem_post(&task->go);
    return true;
}

bool task_is_busy(const Task *task)
{
    return task->is_started && !task->is_done;
}

bool task_join(Task *task)
{
    if (!task->is_started) {
        return true;
    }
    wait_for(&task->finished);
    task->is_started = false;
    return task->has_memory;
}

bool task_wait(Task *task, Error *error)
{
    if (!task->is_started) {
        return true;
    }
    if (!task_join(task)) {
        out_of_memory();
    }
    if (!task->succeeded) {
        *error = task->error;
    }
    return task->succeeded;
}

void task_free(Task *task)
{
    if (task->has_thread) {
        task_join(task);
        task->work = NULL;
        sem_post(&task->go);
        pthread_join(task->thread, NULL);
        sem_destroy(&task->go);
        sem_destroy(&task->finished);
    }
    *task = (Task){0};
}
