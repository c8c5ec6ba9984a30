/* A crash within assimp is a message about the file; any other stays a crash. */
#include <criterion/criterion.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "src/base/error.h"
#include "src/import/assimp/crash_guard.h"
#include "tests/support/scratch.h"

#ifdef ASSIMP_MAJOR

static int status_after(int signal_number, bool ends_guard)
{
    int log = open(scratch_write("log", ""), O_WRONLY);
    pid_t child = fork();
    if (child == 0) {
        dup2(log, STDERR_FILENO);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        signal(signal_number, SIG_DFL);
        crash_guard_begin("a\033[2J.fbx");
        if (ends_guard) {
            crash_guard_end();
        }
        raise(signal_number);
        _exit(0);
    }
    close(log);
    int status = 0;
    cr_assert_eq(waitpid(child, &status, 0), child);
    return status;
}

Test(crash_guard, names_the_file_and_exits_as_a_bad_scene_does)
{
    const int crashes[] = {SIGSEGV, SIGABRT};
    for (int i = 0; i < 2; i++) {
        int status = status_after(crashes[i], false);
        cr_expect(WIFEXITED(status) && WEXITSTATUS(status) == STATUS_BAD_SCENE, "%#x", status);
        size_t size = 0;
        cr_expect_str_eq(scratch_read("log", &size),
                         "render: error: a?[2J.fbx: the file is damaged "
                         "or unusual: assimp crashed on it\n");
    }
}

Test(crash_guard, hides_no_later_crash)
{
    int status = status_after(SIGSEGV, true);
    cr_expect(WIFSIGNALED(status) && WTERMSIG(status) == SIGSEGV, "%#x", status);
}

#endif
