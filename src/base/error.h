/* How a failure travels up to the library's caller: a status, and a message in the user's terms. */
#pragma once

#include <stdbool.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* As render_status in src/api/render.h. They are the command's exit codes, and never change. */
typedef enum {
    STATUS_OK = 0,
    STATUS_BAD_SCENE = 1,   /* the scene or an asset is wrong, or past a limit */
    STATUS_BAD_COMMAND = 2, /* the command line or the call is wrong */
    STATUS_MACHINE = 3,     /* no such device, out of memory, cannot write */
    STATUS_CANCELLED = 4,
} Status;

typedef struct {
    Status status;
    char message[4096]; /* empty if the failure has been shown already, at its place in a scene */
} Error;

PRINTF_LIKE(3) void error_set(Error *error, Status status, const char *format, ...);

/* Sets the error and is false, so that a function can `return fail(...)`. */
#define fail(error, status, ...) (error_set(error, status, __VA_ARGS__), false)
