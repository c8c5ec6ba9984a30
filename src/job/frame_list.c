#include "src/job/frame_list.h"

bool part_includes(ListPart part, uint64_t place)
{
    return part.count == 0 || place % part.count == part.index - 1;
}

uint64_t part_size(ListPart part, uint64_t whole)
{
    return part.count == 0 ? whole : (whole + part.count - part.index) / part.count;
}

uint64_t frame_list_count(const FrameList *list)
{
    uint64_t count = 0;
    for (size_t i = 0; i < list->count; i++) {
        count += list->items[i].count;
    }
    return part_size(list->part, count);
}

int frame_list_at(const FrameList *list, uint64_t index)
{
    const render_frames *range = list->items;
    if (list->part.count > 0) {
        index = index * list->part.count + list->part.index - 1;
    }
    while (index >= range->count) {
        index -= range->count;
        range++;
    }
    return (int)(range->first + index * range->step);
}
