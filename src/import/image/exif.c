#include "src/import/image/exif.h"

#include "src/base/memory.h"
#include "src/import/image/texels.h"

enum { PREFIX_BYTES = 6, ENTRY_BYTES = 12, ORIENTATION_TAG = 274, TYPE_LONG = 4 };

unsigned orientation_of_tag(uint32_t value)
{
    static const unsigned ORIENTATIONS[] = {
        [2] = ORIENT_MIRROR_X,
        [3] = ORIENT_MIRROR_X | ORIENT_MIRROR_Y,
        [4] = ORIENT_MIRROR_Y,
        [5] = ORIENT_TRANSPOSE,
        [6] = ORIENT_TRANSPOSE | ORIENT_MIRROR_Y,
        [7] = ORIENT_TRANSPOSE | ORIENT_MIRROR_X | ORIENT_MIRROR_Y,
        [8] = ORIENT_TRANSPOSE | ORIENT_MIRROR_X,
    };
    return value < COUNT_OF(ORIENTATIONS) ? ORIENTATIONS[value] : 0;
}

static uint32_t number_at(Bytes tiff, size_t at, size_t size)
{
    return bytes_match(tiff, 0, "MM") ? big_endian_at(tiff, at, size)
                                      : little_endian_at(tiff, at, size);
}

/* The data is a TIFF header, and a directory whose entries are a tag, a type, a count and a value.
 */
unsigned exif_orientation(Bytes exif)
{
    Bytes tiff = bytes_match(exif, 0, "Exif") ? bytes_from(exif, PREFIX_BYTES) : exif;
    size_t directory = number_at(tiff, 4, 4);
    size_t count = number_at(tiff, directory, 2);
    for (size_t i = 0; i < count; i++) {
        size_t entry = directory + 2 + i * ENTRY_BYTES;
        if (number_at(tiff, entry, 2) == ORIENTATION_TAG) {
            size_t size = number_at(tiff, entry + 2, 2) == TYPE_LONG ? 4 : 2;
            return orientation_of_tag(number_at(tiff, entry + 8, size));
        }
    }
    return 0;
}
