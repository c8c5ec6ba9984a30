#include "tests/support/failing_memory.h"

#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker and the sanitizer fix these names. */
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *memory, size_t size);
__attribute__((weak)) size_t __sanitizer_get_current_allocated_bytes(void);

/* In shared memory, so that the allocations of the importer's child processes count too. */
static _Atomic long *_Atomic countdown;

static bool must_fail(void)
{
    return countdown && (*countdown)-- == 0;
}

void *__wrap_calloc(size_t count, size_t size)
{
    return must_fail() ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *memory, size_t size)
{
    return must_fail() ? NULL : __real_realloc(memory, size);
}
/* NOLINTEND(bugprone-reserved-identifier) */

void fail_allocation_after(long count)
{
    if (!countdown) {
        _Atomic long *shared =
            mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
        if (shared == MAP_FAILED) {
            abort();
        }
        *shared = -1;
        countdown = shared;
    }
    *countdown = count;
}

bool stop_failing_allocations(void)
{
    bool was_reached = *countdown < 0;
    *countdown = -1;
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
