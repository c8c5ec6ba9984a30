#include "src/job/frame_list.h"

#include <limits.h>

#include "src/base/decimal.h"

static bool read_range(const char **text, FrameRange *range)
{
    *range = (FrameRange){.step = 1, .count = 1};
    if (!read_decimal(text, 0, INT_MAX, &range->first)) {
        return false;
    }
    if (!read_character(text, '-')) {
        return true;
    }
    uint32_t last = 0;
    if (!read_decimal(text, range->first, INT_MAX, &last)) {
        return false;
    }
    if (read_character(text, ':') && !read_decimal(text, 1, INT_MAX, &range->step)) {
        return false;
    }
    range->count = (last - range->first) / range->step + 1;
    return true;
}

bool frame_list_parse(FrameList *list, const char *text)
{
    do {
        FrameRange range;
        if (!read_range(&text, &range)) {
            return false;
        }
        array_push(list, range);
    } while (read_character(&text, ','));
    return *text == '\0';
}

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
    const FrameRange *range = list->items;
    while (index >= range->count) {
        index -= range->count;
        range++;
    }
    return (int)(range->first + index * range->step);
}
