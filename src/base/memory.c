#include "src/base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

size_t memory_capacity(void)
{
    size_t installed = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    struct rlimit allowed = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &allowed);
    return allowed.rlim_cur < installed ? allowed.rlim_cur : installed;
}

static void *checked(void *memory)
{
    if (!memory) {
        fprintf(stderr,
                "render: error: out of memory: the render needs more than the %.1f GB that this "
                "process can have\n",
                1e-9 * (double)memory_capacity());
        exit(STATUS_MACHINE);
    }
    return memory;
}

void *allocate(size_t count, size_t item_size)
{
    return checked(calloc(count ? count : 1, item_size));
}

void *reallocate(void *items, size_t count, size_t item_size)
{
    return checked(reallocarray(items, count ? count : 1, item_size));
}

char *format_text(const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return checked(length < 0 ? NULL : text);
}
