#include "tests/support/command.h"

#include <criterion/criterion.h>
#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "src/base/arena.h"
#include "tests/support/scratch.h"

/* The first line forgets what the make that runs the tests would pass to a make that they run. */
#define PROLOGUE                                                         \
    "unset MAKEFLAGS MFLAGS MAKELEVEL\n"                                 \
    "export ROOT=\"$PWD\" RENDER=\"$(realpath \"$1\")\" DEVICE=\"$2\"\n" \
    "render() { \"$RENDER\" -d \"$DEVICE\" \"$@\"; }\n"                  \
    "cd \"$3\" && exec </dev/null && eval \"$4\""

static Arena outputs;

static const char *setting(const char *name, const char *otherwise)
{
    const char *value = getenv(name);
    return value && *value ? value : otherwise;
}

const char *test_device(void)
{
    return setting("RENDER_TEST_DEVICE", "cpu");
}

static const char *read_and_close(FILE *file)
{
    cr_assert_eq(fseek(file, 0, SEEK_END), 0);
    size_t size = ftell(file);
    char *text = arena_allocate(&outputs, size + 1);
    cr_assert_eq(fseek(file, 0, SEEK_SET), 0);
    cr_assert_eq(fread(text, 1, size, file), size);
    fclose(file);
    return text;
}

static pid_t spawn_shell(const char *script, FILE *out, FILE *err)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(out), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(err), STDERR_FILENO);

    /* Whatever started the tests may be ignoring signals that they send. */
    sigset_t every_signal;
    sigfillset(&every_signal);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &every_signal);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);

    const char *prologue = PROLOGUE;
    const char *program = setting("RENDER_TEST_PROGRAM", "build/render");
    const char *words[] = {"sh",   "-c", prologue, "sh", program, test_device(), scratch_folder(),
                           script, NULL};
    pid_t child = 0;
    cr_assert_eq(posix_spawnp(&child, "sh", &actions, &attributes, (char **)words, environ), 0);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return child;
}

Run run_shell(const char *format, ...)
{
    char *script = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&script, format, arguments);
    va_end(arguments);
    FILE *out = tmpfile();
    FILE *err = tmpfile();
    cr_assert(length >= 0 && out && err);

    int status = 0;
    pid_t child = spawn_shell(script, out, err);
    cr_assert_eq(TEMP_FAILURE_RETRY(waitpid(child, &status, 0)), child);
    free(script);
    return (Run){.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                 .out = read_and_close(out),
                 .err = read_and_close(err)};
}

Run expect_success(Run run)
{
    cr_assert_eq(run.status, 0, "exit %d:\n%s%s", run.status, run.out, run.err);
    return run;
}

Run expect_failure(Run run, int status, const char *words)
{
    cr_assert_eq(run.status, status, "exit %d, not %d, for \"%s\":\n%s", run.status, status, words,
                 run.err);
    cr_assert_eq(count_occurrences(run.err, "error: "), 1, "not one error:\n%s", run.err);
    cr_assert(contains(run.err, words), "no \"%s\" in:\n%s", words, run.err);
    return run;
}

int count_occurrences(const char *text, const char *part)
{
    int count = 0;
    for (const char *found = strstr(text, part); found; found = strstr(found + 1, part)) {
        count++;
    }
    return count;
}
