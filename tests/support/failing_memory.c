#include "tests/support/failing_memory.h"

#include <malloc.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker and the sanitizer fix these names. */
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *memory, size_t size);
__attribute__((weak)) size_t __sanitizer_get_current_allocated_bytes(void);

static _Atomic long countdown = -1;

void *__wrap_calloc(size_t count, size_t size)
{
    return countdown-- == 0 ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *memory, size_t size)
{
    return countdown-- == 0 ? NULL : __real_realloc(memory, size);
}
/* NOLINTEND(bugprone-reserved-identifier) */

void fail_allocation_after(long count)
{
    countdown = count;
}

bool stop_failing_allocations(void)
{
    bool was_reached = countdown < 0;
    countdown = -1;
    return was_reached;
}

size_t bytes_allocated(void)
{
    if (__sanitizer_get_current_allocated_bytes) {
        return __sanitizer_get_current_allocated_bytes();
    }
    struct mallinfo2 usage = mallinfo2();
    return usage.uordblks + usage.hblkhd;
}
