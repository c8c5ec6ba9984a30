/* A finished frame that stays in memory. It has a heap of its own, so it outlives its renderer. */
#pragma once

#include "src/base/heap.h"
#include "src/job/frame.h"
#include "src/job/workspace.h"

/* A zeroed one is empty. Clearing its heap releases the rest. */
typedef struct {
    Heap heap;
    Film film;
    Image image; /* of that film */
    Arena strings;
    Text stats; /* as JSON */
} Result;

/* Fetches the frame's film from the device, and denoises it if the scene asks for that. */
bool result_take_frame(Result *result, Frame *frame, Workspace *workspace, Error *error);
