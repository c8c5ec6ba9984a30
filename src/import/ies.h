/* Reads a luminaire's photometry from an IES LM-63 file of type C, of any edition. */
#pragma once

#include "src/base/array.h"
#include "src/base/error.h"
#include "src/import/file_record.h"

enum { IES_MAX_ANGLES = 4096 };

typedef ARRAY(float) FloatList;

/* Angles are in degrees, and rise. Any symmetry is written out, so the last horizontal angle is 360
 * more than the first. No light leaves outside the vertical angles, of which there are two or more.
 */
typedef struct {
    FloatList vertical;
    FloatList horizontal;
    FloatList values; /* for each horizontal angle, one for each vertical one; the peak is 1 */
    FileRecords sources;
} Photometry;

/* The photometry must be freed, even after a failure. */
bool ies_read(Photometry *photometry, const char *path, Error *error);

void photometry_free(Photometry *photometry);
