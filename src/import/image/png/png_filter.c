/* Three of the filters predict from the pixel to the left, so only a pixel's own bytes can be
 * worked on at once. They are the lanes of a vector, wide enough not to overflow. */
#include "src/import/image/png/png_filter.h"

#include <string.h>

enum { FILTER_NONE, FILTER_SUB, FILTER_UP, FILTER_AVERAGE, FILTER_PAETH };

typedef int16_t Pixel __attribute__((vector_size(16)));

#ifdef __SSE4_1__
#include <smmintrin.h>

/* The compiler makes several times as many instructions of the plain forms below. */
static Pixel load(const uint8_t *bytes)
{
    return (Pixel)_mm_cvtepu8_epi16(_mm_loadu_si64(bytes));
}

static void store(uint8_t *bytes, Pixel pixel)
{
    _mm_storeu_si64(bytes, _mm_packus_epi16((__m128i)pixel, (__m128i)pixel));
}

static Pixel magnitude(Pixel a)
{
    return (Pixel)_mm_abs_epi16((__m128i)a);
}
#else
typedef uint8_t PackedPixel __attribute__((vector_size(PNG_ROW_SLACK)));

static Pixel load(const uint8_t *bytes)
{
    PackedPixel packed;
    memcpy(&packed, bytes, sizeof packed);
    return __builtin_convertvector(packed, Pixel);
}

static void store(uint8_t *bytes, Pixel pixel)
{
    PackedPixel packed = __builtin_convertvector(pixel, PackedPixel);
    memcpy(bytes, &packed, sizeof packed);
}

static Pixel magnitude(Pixel a)
{
    return (a ^ (a >> 15)) - (a >> 15);
}
#endif

/* The neighbour that is nearest to left + up - corner. Ties go to the left, and then up. */
static Pixel paeth(Pixel left, Pixel up, Pixel corner)
{
    Pixel left_error = magnitude(up - corner);
    Pixel up_error = magnitude(left - corner);
    Pixel corner_error = magnitude(left + (up - corner - corner));
    Pixel takes_corner = up_error > corner_error;
    Pixel other = (corner & takes_corner) | (up & ~takes_corner);
    Pixel takes_other = (left_error > up_error) | (left_error > corner_error);
    return (other & takes_other) | (left & ~takes_other);
}

/* The lanes past `step` hold rubbish, which the next pixel writes over. */
__attribute__((always_inline)) static inline void
add_predictions(uint8_t *row, const uint8_t *above, const uint8_t *differences, size_t size,
                size_t step, int filter)
{
    Pixel left = {0};
    Pixel corner = {0};
    for (size_t i = 0; i < size; i += step) {
        Pixel up = load(above + i);
        Pixel prediction = filter == FILTER_SUB       ? left
                           : filter == FILTER_AVERAGE ? (left + up) >> 1
                                                      : paeth(left, up, corner);
        left = (load(differences + i) + prediction) & 255;
        corner = up;
        store(row + i, left);
    }
}

bool png_unfilter(uint8_t *restrict row, const uint8_t *restrict above,
                  const uint8_t *restrict stored, size_t size, size_t step)
{
    const uint8_t *differences = stored + 1;
    switch (stored[0]) {
    case FILTER_NONE:
        memcpy(row, differences, size);
        return true;
    case FILTER_UP:
#pragma omp simd
        for (size_t i = 0; i < size; i++) {
            row[i] = (uint8_t)(differences[i] + above[i]);
        }
        return true;
    case FILTER_SUB:
        add_predictions(row, above, differences, size, step, FILTER_SUB);
        return true;
    case FILTER_AVERAGE:
        add_predictions(row, above, differences, size, step, FILTER_AVERAGE);
        return true;
    case FILTER_PAETH:
        add_predictions(row, above, differences, size, step, FILTER_PAETH);
        return true;
    default:
        return false;
    }
}
