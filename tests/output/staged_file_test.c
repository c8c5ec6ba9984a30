#include <criterion/criterion.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "src/base/memory.h"
#include "src/cli/signals.h"
#include "src/output/staged_file.h"
#include "tests/support/command.h"
#include "tests/support/scratch.h"

static Error error;

Test(staged_file, replaces_the_old_file_only_when_committed)
{
    const char *path = scratch_write("a", "old");
    StagedFile *discarded = staged_file_open(path, &error);
    StagedFile *committed = staged_file_open(path, &error);
    staged_file_write(discarded, "bad", 3);
    staged_file_write(committed, "new", 3);
    staged_file_discard(discarded);
    cr_assert_str_eq(scratch_read("a", NULL), "old");

    cr_assert(staged_file_commit(committed, &error));
    cr_assert_str_eq(scratch_read("a", NULL), "new");
    cr_assert_str_eq(scratch_list("."), "a");
}

Test(staged_file, makes_folders_and_obeys_the_umask)
{
    umask(027);
    cr_assert(staged_file_save(scratch_path("a//b/c"), "x", 1, &error));
    struct stat status;
    cr_assert_eq(stat(scratch_path("a/b/c"), &status), 0);
    cr_assert_eq(status.st_mode & 0777, 0640);
}

Test(staged_file, a_check_finds_what_would_fail_and_leaves_no_file)
{
    scratch_write("folder/file", "");
    char *long_name = format_text("%0300d", 0);
    cr_assert(staged_file_check_writable(scratch_path("fine"), &error));
    cr_assert_not(staged_file_check_writable(scratch_path(long_name), &error));
    cr_assert_not(staged_file_check_writable(scratch_path("folder/file/below"), &error));
    cr_assert_not(staged_file_check_writable(scratch_path("folder"), &error));
    cr_assert_eq(error.status, STATUS_MACHINE);
    cr_assert(contains(error.message, "folder': Is a directory"));
    cr_assert_str_eq(scratch_list("."), "folder");
    release(long_name);
}

Test(staged_file, writes_through_a_link)
{
    cr_assert_eq(symlink(scratch_write("real/file", "old"), scratch_path("link")), 0);
    cr_assert(staged_file_save(scratch_path("link"), "new", 3, &error));
    cr_assert_str_eq(scratch_read("real/file", NULL), "new");
}

Test(staged_file, writes_into_a_pipe)
{
    const char *path = scratch_path("pipe");
    cr_assert_eq(mkfifo(path, 0600), 0);
    int reader = open(path, O_RDONLY | O_NONBLOCK);
    cr_assert(staged_file_save(path, "text", 4, &error));
    char text[8] = "";
    cr_assert_eq(read(reader, text, sizeof text), 4);
    cr_assert_str_eq(text, "text");
    close(reader);
}

Test(staged_file, a_signal_in_the_middle_of_a_write_leaves_only_the_old_file)
{
    const char *path = scratch_write("a", "old");
    const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        pid_t child = fork();
        if (child == 0) {
            signal(signals[i], SIG_DFL);
            if (signals_watch() && staged_file_open(path, &error)) {
                kill(getpid(), signals[i]);
                sleep(60);
            }
            _exit(1);
        }
        int status = 0;
        cr_assert_eq(waitpid(child, &status, 0), child);
        cr_assert(WIFSIGNALED(status) && WTERMSIG(status) == signals[i]);
        cr_assert_str_eq(scratch_list("."), "a");
        cr_assert_str_eq(scratch_read("a", NULL), "old");
    }
}

Test(staged_file, what_sigkill_leaves_is_removed_by_the_next_to_come)
{
    const char *path = scratch_write("a", "old");
    for (int i = 0; i < 3; i++) {
        pid_t child = fork();
        if (child == 0) {
            staged_file_open(path, &error);
            raise(SIGKILL);
        }
        cr_assert_eq(waitpid(child, NULL, 0), child);
        cr_assert_eq(count_occurrences(scratch_list("."), ".tmp"), 1);
    }
    cr_assert(staged_file_check_writable(path, &error));
    cr_assert_str_eq(scratch_list("."), "a");
}

static void hold_through_a_signal(const char *path)
{
    signal(SIGTERM, SIG_DFL);
    signals_watch();
    signals_set_unsaved_work(NULL, true);
    kill(getpid(), SIGTERM);
    while (!signals_are_pending(NULL)) {
        usleep(1000);
    }
    kill(getpid(), SIGTERM);
    usleep(20000);
    staged_file_save(path, "new", 3, &error);
    signals_set_unsaved_work(NULL, false);
    signals_yield();
}

Test(staged_file, a_signal_and_its_echo_wait_for_a_hold)
{
    const char *path = scratch_write("a", "old");
    pid_t child = fork();
    if (child == 0) {
        hold_through_a_signal(path);
        _exit(1);
    }
    int status = 0;
    cr_assert_eq(waitpid(child, &status, 0), child);
    cr_assert(WIFSIGNALED(status) && WTERMSIG(status) == SIGTERM);
    cr_assert_str_eq(scratch_read("a", NULL), "new");
}
