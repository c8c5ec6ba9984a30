/* The .npz files that take every view of a frame, as those come from one film after another. */
#pragma once

#include "src/job/frame.h"
#include "src/output/npz.h"

/* A zeroed one is empty. */
typedef struct {
    ARRAY(NpzWriter *) files; /* those that are open */
    ViewCursor cursor;
} Archives;

/* Adds the film's views. The frame's first view begins the files, and its last one finishes them.
 * If views before these are missing, their frame has failed, and gets no files. */
bool archives_add(Archives *archives, const Frame *frame, const Film *film, Error *error);

/* It allocates nothing. */
void archives_abandon(Archives *archives);
