#include "src/base/memory.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "src/base/runtime.h"

enum { HUGE_PAGE_BYTES = 2 << 20 };

void ask_for_huge_pages(void *memory, size_t size)
{
    size_t into_page = (uintptr_t)memory % (size_t)sysconf(_SC_PAGESIZE);
    if (size >= HUGE_PAGE_BYTES) {
        madvise((char *)memory - into_page, into_page + size, MADV_HUGEPAGE);
    }
}

size_t memory_capacity(void)
{
    size_t installed = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    struct rlimit allowed = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &allowed);
    return allowed.rlim_cur < installed ? allowed.rlim_cur : installed;
}

void describe_lack_of_memory(Error *error)
{
    error_set(error, STATUS_MACHINE,
              "out of memory: the render needs more than the %.1f GB that this process can have",
              1e-9 * (double)memory_capacity());
}

void *try_reallocate(void *items, size_t count, size_t item_size)
{
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, item_size, &bytes)) {
        return NULL;
    }
    return items ? heap_resize(items, bytes) : heap_allocate(runtime_current().heap, bytes);
}

void *reallocate(void *items, size_t count, size_t item_size)
{
    check_deadline();
    void *memory = try_reallocate(items, count, item_size);
    if (!memory) {
        out_of_memory();
    }
    return memory;
}

void *allocate(size_t count, size_t item_size)
{
    return reallocate(NULL, count, item_size);
}

void release(void *memory)
{
    if (memory) {
        heap_release(memory);
    }
}

char *format_text(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = allocate(size, 1);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}
