/* ICC profiles for the tests' images to carry. */
#pragma once

#include "tests/image/images.h"

/* The XYZ of red, green and blue, adapted to D50 as a profile has them. */
static const double SRGB_COLORANTS[] = {0.4361, 0.2225, 0.0139, 0.3851, 0.7169,
                                        0.0971, 0.1431, 0.0606, 0.7141};
static const double P3_COLORANTS[] = {0.5151, 0.2412, -0.0011, 0.2920, 0.6922,
                                      0.0419, 0.1571, 0.0666,  0.7841};

#define LINEAR_CURVE "curv\0\0\0\0\0\0\0\0"

/* `curve` is the whole data of the tag that every channel shares. */
static inline File make_profile(const char *space, const double *colorants, const char *curve,
                                size_t curve_size)
{
    static const char *const TAGS[] = {"rXYZ", "gXYZ", "bXYZ", "rTRC", "gTRC", "bTRC", "kTRC"};
    enum { XYZ_AT = 132 + 12 * COUNT_OF(TAGS), XYZ_BYTES = 20, CURVE_AT = XYZ_AT + 3 * XYZ_BYTES };
    File profile = {0};
    put(&profile, (uint8_t[128]){0}, 128);
    memcpy(profile.items + 16, space, 4);
    memcpy(profile.items + 36, BYTES("acsp"));
    put_big_endian(&profile, COUNT_OF(TAGS), 4);
    for (uint32_t i = 0; i < COUNT_OF(TAGS); i++) {
        put(&profile, TAGS[i], 4);
        put_big_endian(&profile, i < 3 ? XYZ_AT + i * XYZ_BYTES : CURVE_AT, 4);
        put_big_endian(&profile, i < 3 ? XYZ_BYTES : (uint32_t)curve_size, 4);
    }
    for (size_t i = 0; i < 9; i++) {
        put(&profile, "XYZ \0\0\0\0", i % 3 == 0 ? 8 : 0);
        put_big_endian(&profile, (uint32_t)lround(colorants[i] * 65536), 4);
    }
    put(&profile, curve, curve_size);
    return profile;
}

static inline File make_linear_profile(void)
{
    return make_profile("RGB ", SRGB_COLORANTS, BYTES(LINEAR_CURVE));
}
