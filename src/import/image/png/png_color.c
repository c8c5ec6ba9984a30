/* A PNG's colour space. Of the chunks that give it, the first of cICP, iCCP, sRGB, and gAMA with
 * cHRM is the one that counts. */
#include "src/import/image/color_space.h"
#include "src/import/image/png/png_chunks.h"
#include "src/import/inflate.h"

enum { MAX_PROFILE_BYTES = 8 << 20 };

/* gAMA and cHRM hold their numbers times this. */
#define FIXED_POINT_ONE 100000.0

/* The code points are those of ITU-T H.273. NULL for the rare ones. */
static const Primaries *primaries_of_code(uint32_t code)
{
    static const Primaries *const PRIMARIES[] = {
        [1] = &REC_709, [2] = &REC_709, [9] = &REC_2020, [12] = &DISPLAY_P3};
    return code < COUNT_OF(PRIMARIES) ? PRIMARIES[code] : NULL;
}

/* Video is shown with a gamma of 2.4 (ITU-R BT.1886). The gamma is 0 for PQ, HLG and rarer ones. */
static CurveParameters curve_of_code(uint32_t code)
{
    static const double GAMMAS[] = {[1] = 2.4, [2] = 2.2,  [4] = 2.2,  [5] = 2.8, [6] = 2.4,
                                    [8] = 1,   [13] = 2.2, [14] = 2.4, [15] = 2.4};
    return curve_of_gamma(code < COUNT_OF(GAMMAS) ? GAMMAS[code] : 0);
}

static void declare_code_points(Texels *texels, Bytes cicp)
{
    const Primaries *primaries = primaries_of_code(byte_at(cicp, 0));
    CurveParameters curve = curve_of_code(byte_at(cicp, 1));
    if (curve.gamma == 0) {
        texels->unhonoured = "a cICP transfer function, such as PQ or HLG";
    } else if (!primaries) {
        texels->unhonoured = "cICP primaries other than Rec. 709, Rec. 2020 or Display P3";
    } else if (byte_at(cicp, 3) == 0) {
        texels->unhonoured = "the narrow range of video, in a cICP chunk";
    } else {
        declare_primaries(texels, curve, primaries);
    }
}

/* The chunk is a name, a zero, the compression method and a zlib stream. */
static void declare_packed_profile(Texels *texels, Bytes chunk)
{
    Bytes packed = bytes_from(chunk, strnlen((const char *)chunk.start, chunk.size) + 2);
    size_t capacity = packed.size * DEFLATE_BEST_RATIO;
    capacity = capacity < MAX_PROFILE_BYTES ? capacity : MAX_PROFILE_BYTES;
    uint8_t *profile = allocate(capacity, 1);
    size_t size = 0;
    if (inflate_zlib(profile, capacity, &size, packed.start, packed.size) == INFLATE_DONE) {
        declare_icc_profile(texels, (Bytes){profile, size});
    } else {
        texels->unhonoured = "a damaged ICC profile";
    }
    release(profile);
}

/* gAMA is the power that encoded the values, and cHRM starts with the white. */
static void declare_gamma_and_primaries(Texels *texels, const PngChunks *png)
{
    uint32_t encoding = big_endian_at(png->gamma, 0, 4);
    Primaries primaries = REC_709;
    for (size_t i = 0; png->chromaticities.size == 32 && i < 8; i++) {
        primaries.xy[(i / 2 + 3) % 4][i % 2] =
            big_endian_at(png->chromaticities, 4 * i, 4) / FIXED_POINT_ONE;
    }
    declare_primaries(
        texels, encoding > 0 ? curve_of_gamma(FIXED_POINT_ONE / encoding) : SRGB_CURVE, &primaries);
}

void png_declare_color_space(Texels *texels, const PngChunks *png)
{
    if (png->cicp.size == 4) {
        declare_code_points(texels, png->cicp);
    } else if (png->icc.size > 0) {
        declare_packed_profile(texels, png->icc);
    } else if (png->srgb.size == 0 && png->gamma.size + png->chromaticities.size > 0) {
        declare_gamma_and_primaries(texels, png);
    }
}
