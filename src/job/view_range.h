/* The views of a frame that share a film. A scene without views has just one, of 1. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint32_t first;
    uint32_t count;
    uint32_t total; /* of the frame */
} ViewRange;

static inline bool ends_frame(ViewRange views)
{
    return views.first + views.count == views.total;
}
