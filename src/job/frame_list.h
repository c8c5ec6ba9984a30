/* The frames of a job, kept as ranges so that a long list costs nothing. */
#pragma once

#include "src/api/render.h"

/* Every `count`th item of a list, starting with item `index`. A zeroed one is the whole list. */
typedef struct {
    uint32_t index; /* from 1 */
    uint32_t count;
} ListPart;

/* `place` counts from 0. */
bool part_includes(ListPart part, uint64_t place);

/* How many of a list's items are in the part. */
uint64_t part_size(ListPart part, uint64_t whole);

typedef struct {
    const render_frames *items;
    size_t count;
    ListPart part;
} FrameList;

uint64_t frame_list_count(const FrameList *list);

/* `index` counts from 0, in the order given. */
int frame_list_at(const FrameList *list, uint64_t index);
