#include "src/import/assimp/crash_guard.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "src/base/memory.h"
#include "src/base/printable.h"

static const int CRASHES[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};

/* A handler can format nothing, so the message is made beforehand. */
static char *message;
static size_t message_size;
static _Thread_local bool is_guarded;

/* The crash may be that the thread's own stack is full. */
static char spare_stack[1 << 16];
static stack_t earlier_stack;
static struct sigaction earlier_actions[COUNT_OF(CRASHES)];

static void report_crash(int number)
{
    if (is_guarded) {
        (void)!write(STDERR_FILENO, message, message_size);
        _exit(STATUS_BAD_SCENE);
    }
    raise(number);
}

static void prepare_message(const char *path)
{
    FILE *stream = open_memstream(&message, &message_size);
    if (stream) {
        fputs("render: error: ", stream);
        write_printable(stream, path, strlen(path));
        fputs(": the file is damaged or unusual: assimp crashed on it\n", stream);
        fclose(stream);
    }
}

void crash_guard_begin(const char *path)
{
    prepare_message(path);
    sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, &earlier_stack);
    struct sigaction action = {.sa_handler = report_crash, .sa_flags = SA_ONSTACK | SA_RESETHAND};
    for (size_t i = 0; i < COUNT_OF(CRASHES); i++) {
        sigaction(CRASHES[i], &action, &earlier_actions[i]);
    }
    is_guarded = true;
}

void crash_guard_end(void)
{
    is_guarded = false;
    for (size_t i = 0; i < COUNT_OF(CRASHES); i++) {
        sigaction(CRASHES[i], &earlier_actions[i], NULL);
    }
    sigaltstack(&earlier_stack, NULL);
    free(message);
    message = NULL;
}
