/* NumPy's .npz: a float32 array for each layer and two for the cameras, each with every view of a
 * frame along its first axis. The stamp is the archive's comment. Views go to the file as they
 * come, so memory does not grow with their number. */
#pragma once

#include "src/output/image.h"
#include "src/output/staged_file.h"

#define NPZ_SUFFIX ".npz"

/* One thread at a time may use it. It lives on the heap of the thread that began it, and holds a
 * file: whoever may run out of memory meanwhile must see that it is abandoned. */
typedef struct NpzWriter NpzWriter;

/* `first` gives the layers, the size and the fingerprint; it must still be added. NULL on failure.
 */
NpzWriter *npz_begin(const char *path, const Image *first, size_t view_count, Error *error);

/* Takes the next view, whose film has the first one's settings. A failure to write is reported by
 * npz_finish. */
void npz_add(NpzWriter *writer, const Image *image);

/* Each of these two frees the writer. Finishing fails unless every view was added. Abandoning
 * leaves any old file as it was, allocates nothing, and accepts NULL. */
bool npz_finish(NpzWriter *writer, Error *error);
void npz_abandon(NpzWriter *writer);

/* The file of a single view. Gives NULL, or what went wrong. */
const char *encode_npz(StagedFile *file, const Image *image);

bool read_npz_stamp(const char *path, ImageStamp *stamp);
