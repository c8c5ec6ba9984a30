/* Text that an image's header must carry for its channels to be understood. */
#pragma once

#include "src/base/array.h"

typedef struct {
    char *name;
    char *value; /* UTF-8, of any length */
} FilmAttribute;

/* It owns the strings. */
typedef ARRAY(FilmAttribute) FilmAttributes;

static inline void film_attributes_free(FilmAttributes *attributes)
{
    for (size_t i = 0; i < attributes->count; i++) {
        release(attributes->items[i].name);
        release(attributes->items[i].value);
    }
    array_free(attributes);
}
