/* A finished frame that stays in memory, as an array for each layer. It has a heap of its own, so
 * it outlives its renderer. */
#pragma once

#include "src/base/heap.h"
#include "src/device/card_buffer.h"
#include "src/job/frame.h"
#include "src/job/workspace.h"

typedef struct {
    Image image; /* without a film */
    uint32_t samples;
} ResultView;

/* A zeroed one is empty. */
typedef struct {
    Heap heap;
    FilmSettings settings; /* of one view */
    bool has_views;
    uint32_t view_count;
    ResultView *views;
    CardBuffer on_card; /* empty if the pixels are the host's */
    float *pixels;      /* one layer after another */
    Arena strings;
    FrameStats earlier; /* the stats of the views so far */
    Text stats;         /* as JSON */
} Result;

/* Develops the frame's views on the device, and denoises them if the scene asks for that. */
bool result_take_frame(Result *result, Frame *frame, const Request *request, Workspace *workspace,
                       Error *error);

/* The floats of one view of a layer. */
size_t result_view_floats(const Result *result, size_t layer);

/* As [views][height][width][channels], on the card or the host. */
float *result_layer(const Result *result, size_t layer);

/* Copies some of those floats to the host. */
bool result_read(const Result *result, float *target, const float *source, size_t count,
                 Error *error);

/* It needs no runtime. */
void result_clear(Result *result);
