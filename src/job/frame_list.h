/* The frames of a job, kept as ranges so that a long list costs nothing. */
#pragma once

#include "src/api/render.h"

typedef struct {
    const render_frames *items;
    size_t count;
} FrameList;

uint64_t frame_list_count(const FrameList *list);

/* `index` counts from 0, in the order given. */
int frame_list_at(const FrameList *list, uint64_t index);
