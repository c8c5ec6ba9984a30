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

/* How far a frame's views have come without a gap. With --keep-going, a range that cannot be
 * written leaves one, since the later ranges are already on their way. */
typedef struct {
    int frame;
    uint32_t next_view;
} ViewCursor;

/* False, and the cursor stays, unless the range begins a frame or follows the last one. */
static inline bool view_cursor_advance(ViewCursor *cursor, int frame, ViewRange views)
{
    if (views.first > 0 && (frame != cursor->frame || views.first != cursor->next_view)) {
        return false;
    }
    *cursor = (ViewCursor){frame, views.first + views.count};
    return true;
}
