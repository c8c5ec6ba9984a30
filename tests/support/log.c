/* Sends the errors and warnings of code that a test calls directly to standard error. */
#include <stdio.h>

#include "src/base/runtime.h"

static void write_problems(void *user, LogLevel level, const char *text)
{
    (void)user;
    if (level <= LOG_WARNING) {
        fputs(text, stderr);
    }
}

__attribute__((constructor)) static void start_log(void)
{
    static const Log LOG = {.write = write_problems};
    runtime_set_log(&LOG);
}
