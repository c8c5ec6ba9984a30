/* The frames that --frames names, kept as ranges so that a long list costs nothing. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "src/base/array.h"

typedef struct {
    uint32_t first;
    uint32_t step;
    uint32_t count;
} FrameRange;

/* A zeroed one is empty; release it with array_free(). */
typedef ARRAY(FrameRange) FrameList;

/* Appends "7", "1-120", "1-120:2", or several of them with commas between. */
bool frame_list_parse(FrameList *list, const char *text);

uint64_t frame_list_count(const FrameList *list);

/* `index` counts from 0, in the order written. */
int frame_list_at(const FrameList *list, uint64_t index);
