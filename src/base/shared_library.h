/* Libraries that are loaded when a file first needs them, so that other scenes do not wait for them
 * as they start. A user lists its functions in a macro, and makes a struct and a table of that:
 *
 *     #define FUNCTIONS(X) X(WebPDecode) X(WebPFree)
 *     struct { FUNCTIONS(SHARED_POINTER) } webp;
 *     const char *const names[] = {FUNCTIONS(SHARED_NAME) NULL}; */
#pragma once

#include "src/base/error.h"

#define SHARED_POINTER(name) __typeof__(name) *(name);
#define SHARED_NAME(name) #name,

typedef struct {
    const char *soname;
    const char *needed_for; /* such as "a WebP image" */
    const char *to_install;
    const char *const *names; /* of functions; NULL ends them */
} SharedLibrary;

/* Fills a struct that has a pointer for each name. The library stays loaded, so a second call is
 * quick. The error names the file at `path` as the one that needs it. */
bool shared_library_load(const SharedLibrary *library, void *functions, const char *path,
                         Error *error);
