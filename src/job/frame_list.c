#include "src/job/frame_list.h"

uint64_t frame_list_count(const FrameList *list)
{
    uint64_t count = 0;
    for (size_t i = 0; i < list->count; i++) {
        count += list->items[i].count;
    }
    return count;
}

int frame_list_at(const FrameList *list, uint64_t index)
{
    const render_frames *range = list->items;
    while (index >= range->count) {
        index -= range->count;
        range++;
    }
    return (int)(range->first + index * range->step);
}
