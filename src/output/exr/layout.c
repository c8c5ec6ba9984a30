#include "src/output/exr/layout.h"

#include <stdlib.h>
#include <string.h>

#include "src/base/memory.h"

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const Channel *)a)->name, ((const Channel *)b)->name);
}

Channel *exr_sorted_channels(const FilmSettings *settings, size_t *count)
{
    *count = film_channel_count(settings);
    Channel *channels = allocate(*count, sizeof(Channel));
    for (size_t i = 0; i < *count; i++) {
        channels[i] = film_channel(settings, i);
    }
    qsort(channels, *count, sizeof(Channel), compare_names);
    return channels;
}

exr_attr_box2i_t exr_box_of(Window window)
{
    exr_attr_box2i_t box;
    box.min.x = (int32_t)window.x;
    box.min.y = (int32_t)window.y;
    box.max.x = (int32_t)(window.x + window.width - 1);
    box.max.y = (int32_t)(window.y + window.height - 1);
    return box;
}
