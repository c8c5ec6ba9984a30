/* The .npz files that take every view of a frame, as those come from one film after another. */
#pragma once

#include "src/job/frame.h"
#include "src/output/npz.h"

/* Those that are open. A zeroed one is empty. */
typedef ARRAY(NpzWriter *) Archives;

/* Adds the film's views, which must follow the last call's. The frame's first view begins the
 * files, and its last one finishes them. */
bool archives_add(Archives *archives, const Frame *frame, const Film *film, Error *error);

/* It allocates nothing. */
void archives_abandon(Archives *archives);
