#include "src/base/array.h"

#include "src/base/memory.h"

void *array_grow(void *items, size_t *capacity, size_t needed, size_t item_size)
{
    size_t grown = *capacity + *capacity / 2 + 64 / item_size;
    *capacity = grown > needed ? grown : needed;
    return reallocate(items, *capacity, item_size);
}
