/* Runs the program, or any other, as a user does: from a shell, in the test's scratch folder.
 *
 * The environment chooses what is tested:
 *   RENDER_TEST_PROGRAM   the program; build/render unless set
 *   RENDER_TEST_DEVICE    as --device takes it; cpu unless set
 */
#pragma once

#include <stdbool.h>
#include <string.h>

#include "src/base/error.h"

/* The strings last as long as the test. */
typedef struct {
    int status; /* the exit code, or 128 plus the signal that ended it */
    const char *out;
    const char *err;
} Run;

const char *test_device(void);

/* Runs a shell script, formatted as by printf. In it, $RENDER is the program, $DEVICE the device
 * and $ROOT the repository; `render` is the program on that device. */
PRINTF_LIKE(1) Run run_shell(const char *format, ...);

/* Runs `render` with these arguments, which the shell splits. */
#define run_render(...) run_shell("render " __VA_ARGS__)

/* Each fails the test, showing the run's messages, unless it ended as said, and gives it back. */
Run expect_success(Run run);
/* With that exit code and exactly one error, which has `words` in it. */
Run expect_failure(Run run, int status, const char *words);

static inline bool contains(const char *text, const char *part)
{
    return strstr(text, part) != NULL;
}

int count_occurrences(const char *text, const char *part);
