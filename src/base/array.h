/* Growing arrays of any type. A zeroed one is empty. Growing moves the items, so hold on to
 * indices, not pointers. The macros evaluate `array` more than once. */
#pragma once

#include <stddef.h>
#include <stdlib.h>

#include "src/base/memory.h"

#define ARRAY(Type)      \
    struct {             \
        Type *items;     \
        size_t count;    \
        size_t capacity; \
    }

/* Makes room for `more` items past the count. */
#define array_reserve(array, more)                                                              \
    ((array)->count + (more) > (array)->capacity                                                \
         ? (void)((array)->items = array_grow((array)->items, &(array)->capacity,               \
                                              (array)->count + (more), sizeof *(array)->items)) \
         : (void)0)

/* The item must not be computed from this array, which may move first. */
#define array_push(array, ...) \
    (array_reserve(array, 1), (void)((array)->items[(array)->count++] = (__VA_ARGS__)))

/* Appends `more` items that are not zeroed, and gives the first. */
#define array_extend(array, more) \
    (array_reserve(array, more), (array)->count += (more), (array)->items + (array)->count - (more))

#define array_free(array) \
    (release((array)->items), (array)->items = NULL, (void)((array)->count = (array)->capacity = 0))

__attribute__((returns_nonnull)) void *array_grow(void *items, size_t *capacity, size_t needed,
                                                  size_t item_size);
