/* The files that a frame writes. */
#pragma once

#include "src/job/frame.h"

/* What one of the request's outputs gives. */
typedef enum {
    OUTPUT_IMAGES,  /* a file for each view */
    OUTPUT_ARCHIVE, /* one file with every view of a frame */
    OUTPUT_CAMERAS, /* a transforms.json */
} OutputKind;

OutputKind output_kind(const OutputName *name, bool has_views);

/* Refuses a name that would put several views' images in one file. */
bool check_names_views(const OutputName *name, uint32_t view_count, Error *error);

/* Names the frame's outputs, archives and checkpoint, once it has recorded its scene. */
bool frame_name_files(Frame *frame, const Request *request, Error *error);

typedef struct {
    const char *const *items;
    size_t count;
} PathList;

/* The images of a view in the frame's range. */
PathList frame_view_outputs(const Frame *frame, uint32_t view);

/* Refuses to write this file, which may be NULL, over one that the frame reads. */
bool frame_check_not_input(const Frame *frame, const Request *request, const char *path,
                           Error *error);

/* The same for all that the frame has named, and for the request's preview and reports. */
bool frame_check_overwrites(const Frame *frame, const Request *request, Error *error);
