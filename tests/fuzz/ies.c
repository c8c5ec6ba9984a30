/* An IES file is refused by name, or else has rising angles and values from 0 to 1. */
#include "src/import/ies.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#include "tests/fuzz/fuzz.h"

/* Gives their span. */
static float check_angles(const FloatList *angles)
{
    assert(angles->count >= 2);
    for (size_t i = 1; i < angles->count; i++) {
        assert(angles->items[i] >= angles->items[i - 1]);
    }
    return angles->items[angles->count - 1] - angles->items[0];
}

static void check_photometry(const Photometry *photometry)
{
    assert(check_angles(&photometry->vertical) > 0.0f);
    assert(fabsf(check_angles(&photometry->horizontal) - 360.0f) < 1.0f);
    assert(photometry->values.count == photometry->vertical.count * photometry->horizontal.count);
    for (size_t i = 0; i < photometry->values.count; i++) {
        assert(photometry->values.items[i] >= 0.0f && photometry->values.items[i] <= 1.0f);
    }
}

void fuzz_ies(const Input *input)
{
    Photometry photometry;
    Error error = {0};
    if (ies_read(&photometry, input->name, &error)) {
        check_photometry(&photometry);
    } else {
        assert(error.status == STATUS_BAD_SCENE);
        assert(strncmp(error.message, input->name, strlen(input->name)) == 0);
    }
    photometry_free(&photometry);
}
