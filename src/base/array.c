#include "src/base/array.h"

void *array_grow(void *items, size_t *capacity, size_t needed, size_t item_size)
{
    size_t grown = *capacity + *capacity / 2 + 64 / item_size;
    grown = grown > needed ? grown : needed;
    items = reallocate(items, grown, item_size);
    *capacity = grown;
    return items;
}
