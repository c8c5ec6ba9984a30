/* Work in a child process: what comes back, and what cannot reach the parent. */
#include "src/import/isolation/subprocess.h"

#include <criterion/criterion.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "src/base/clock.h"
#include "src/base/memory.h"
#include "src/base/runtime.h"
#include "tests/support/scratch.h"

enum { LONGER_THAN_THE_PIPE = 3 << 20, MOST_BYTES = 256 << 20 };

typedef struct {
    int number; /* a signal or a descriptor */
    char *text;
} Job;

static void transfer_text(Channel *channel, void *argument)
{
    Job *job = argument;
    job->text = channel_text(channel, job->text);
}

static SubprocessEnd run(bool (*work)(void *, Error *), Job *job, Error *error)
{
    SubprocessEnd end = subprocess_run(
        &(Subprocess){work, transfer_text, job, .most_bytes = MOST_BYTES, .most_seconds = 1},
        error);
    cr_expect(waitpid(-1, NULL, WNOHANG) == -1 && errno == ECHILD, "a child is left");
    return end;
}

static bool make_long_text(void *job, Error *error)
{
    (void)error;
    ((Job *)job)->text = memset(allocate(LONGER_THAN_THE_PIPE + 1, 1), 'a', LONGER_THAN_THE_PIPE);
    return true;
}

static bool warn_and_raise(void *job, Error *error)
{
    log_warning("first");
    log_warning("second");
    raise(((Job *)job)->number);
    return fail(error, STATUS_MACHINE, "survived");
}

static void append_line(void *lines, LogLevel level, const char *text)
{
    size_t length = strlen(lines);
    snprintf((char *)lines + length, 100 - length, "%s", level == LOG_WARNING ? text : "?");
}

Test(subprocess, gives_its_result_even_if_the_host_ignores_sigchld)
{
    for (int i = 0; i < 2; i++) {
        signal(SIGCHLD, i == 0 ? SIG_DFL : SIG_IGN);
        Job job = {0};
        cr_assert_eq(run(make_long_text, &job, &(Error){0}), SUBPROCESS_DONE);
        cr_expect_eq(strspn(job.text, "a"), LONGER_THAN_THE_PIPE);
        release(job.text);
    }
}

Test(subprocess, leaves_an_interrupt_to_the_parent_and_gives_its_error)
{
    runtime_set_log(NULL);
    Error error;
    cr_assert_eq(run(warn_and_raise, &(Job){.number = SIGINT}, &error), SUBPROCESS_FAILED);
    cr_expect_eq(error.status, STATUS_MACHINE);
    cr_expect_str_eq(error.message, "survived");
}

static void ignore_signal(int number)
{
    (void)number;
}

Test(subprocess, a_crash_runs_no_handler_and_keeps_the_warnings_in_order)
{
    signal(SIGSEGV, ignore_signal);
    signal(SIGABRT, ignore_signal);
    const int signals[] = {SIGSEGV, SIGABRT, SIGKILL};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        char lines[100] = "";
        const Log log = {.write = append_line, .user = lines};
        const Log *earlier = runtime_set_log(&log);
        Job job = {.number = signals[i]};
        cr_expect_eq(run(warn_and_raise, &job, &(Error){0}), SUBPROCESS_CRASHED);
        runtime_set_log(earlier);
        cr_expect_str_eq(lines, "render: warning: first\nrender: warning: second\n");
    }
}

static bool is_cut_off(void *job, Error *error)
{
    int death_signal = 0;
    prctl(PR_GET_PDEATHSIG, &death_signal);
    return (fcntl(((Job *)job)->number, F_GETFD) < 0 && fcntl(STDERR_FILENO, F_GETFD) < 0 &&
            prctl(PR_GET_DUMPABLE) == 0 && death_signal == SIGKILL) ||
           fail(error, STATUS_MACHINE, "not cut off");
}

Test(subprocess, holds_no_descriptor_dumps_no_core_and_dies_with_its_parent)
{
    int file = open(scratch_write("a", ""), O_RDONLY);
    Job job = {.number = fcntl(file, F_DUPFD, 50)};
    cr_expect_eq(run(is_cut_off, &job, &(Error){0}), SUBPROCESS_DONE);
}

/* The first child to run it waits for a lock that is never released. */
static bool deadlock_once(void *job, Error *error)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    if (unlink(((Job *)job)->text) == 0) {
        pthread_mutex_lock(&lock);
        pthread_mutex_lock(&lock);
    }
    return fail(error, STATUS_MACHINE, "started again");
}

Test(subprocess, a_deadlocked_child_is_replaced)
{
    Job job = {.text = (char *)scratch_write("first", "")};
    Error error;
    cr_assert_eq(run(deadlock_once, &job, &error), SUBPROCESS_FAILED);
    cr_expect_str_eq(error.message, "started again");
    cr_expect_not(scratch_exists("first"));
}

static void give_up_receiving(Channel *channel, void *job)
{
    if (!channel->is_sender) {
        out_of_memory();
    }
    transfer_text(channel, job);
}

static void run_parent_out_of_memory(void *job)
{
    Subprocess child = {make_long_text, give_up_receiving, job, MOST_BYTES, .most_seconds = 1};
    subprocess_run(&child, &(Error){0});
}

Test(subprocess, the_parent_may_run_out_of_memory)
{
    cr_expect_not(attempt(runtime_current(), run_parent_out_of_memory, &(Job){0}));
    cr_expect(waitpid(-1, NULL, WNOHANG) == -1 && errno == ECHILD, "a child is left");
}

static bool spin(void *job, Error *error)
{
    (void)error;
    while (*(volatile int *)&((Job *)job)->number == 0) {
    }
    return true;
}

Test(subprocess, an_endless_loop_ends_as_a_crash_does)
{
    cr_expect_eq(run(spin, &(Job){0}, &(Error){0}), SUBPROCESS_CRASHED);
}

static bool take_too_much_memory(void *job, Error *error)
{
    (void)error;
    ((Job *)job)->text = allocate(2, MOST_BYTES);
    return true;
}

Test(subprocess, cannot_pass_its_limit_of_memory)
{
    cr_expect_eq(run(take_too_much_memory, &(Job){0}, &(Error){0}), SUBPROCESS_CRASHED);
}

static void spin_past_deadline(void *job)
{
    Subprocess child = {spin, transfer_text, job, MOST_BYTES, .most_seconds = 3600};
    runtime_set_deadline(clock_seconds());
    subprocess_run(&child, &(Error){0});
}

Test(subprocess, is_killed_at_the_parents_deadline)
{
    cr_expect_not(attempt(runtime_current(), spin_past_deadline, &(Job){0}));
    cr_expect(waitpid(-1, NULL, WNOHANG) == -1 && errno == ECHILD, "a child is left");
}
