/* ICC profiles (ICC.1:2022) that are tone curves and a matrix, as those of displays, cameras and
 * working spaces are. Printers' profiles are lookup tables, which are not applied. */
#include "src/import/image/color_space.h"

enum { SPACE_AT = 16, SIGNATURE_AT = 36, TAG_COUNT_AT = 128, TAG_ENTRY_BYTES = 12 };

/* Every tag's data starts with its type and four reserved bytes. */
enum { TAG_HEADER_BYTES = 8, CURVE_VALUES_AT = 12 };

/* Empty if the profile lacks it. */
static Bytes find_tag(Bytes profile, const char *name)
{
    size_t count = big_endian_at(profile, TAG_COUNT_AT, 4);
    for (size_t at = TAG_COUNT_AT + 4; count > 0 && at < profile.size; at += TAG_ENTRY_BYTES) {
        if (bytes_match(profile, at, name)) {
            return bytes_part(profile, big_endian_at(profile, at + 4, 4),
                              big_endian_at(profile, at + 8, 4));
        }
        count--;
    }
    return (Bytes){0};
}

static double fixed_point_at(Bytes bytes, size_t at)
{
    return (int32_t)big_endian_at(bytes, at, 4) / 65536.0;
}

/* No entry means linear, one is a gamma, and more are a table. */
static bool read_table_curve(ToneCurve *curve, Bytes tag)
{
    size_t count = big_endian_at(tag, TAG_HEADER_BYTES, 4);
    if (count < 2) {
        double gamma = count == 1 ? big_endian_at(tag, CURVE_VALUES_AT, 2) / 256.0 : 1;
        tone_curve_sample(curve, (CurveParameters){.gamma = gamma, .a = 1});
    }
    for (size_t i = 0; count >= 2 && i < CURVE_SAMPLES; i++) {
        double position = (double)(i * (count - 1)) / (CURVE_SAMPLES - 1);
        size_t index = (size_t)position;
        double before = big_endian_at(tag, CURVE_VALUES_AT + 2 * index, 2);
        double after = big_endian_at(tag, CURVE_VALUES_AT + 2 * index + 2, 2);
        curve->samples[i] =
            (float)((before + (position - (double)index) * (after - before)) / 65535);
    }
    return bytes_hold(tag, CURVE_VALUES_AT, 2 * count);
}

static bool read_parametric_curve(ToneCurve *curve, Bytes tag)
{
    static const size_t COUNTS[] = {1, 3, 4, 5, 7};
    uint32_t kind = big_endian_at(tag, TAG_HEADER_BYTES, 2);
    if (kind > 4 || !bytes_hold(tag, CURVE_VALUES_AT, 4 * COUNTS[kind])) {
        return false;
    }
    double v[7] = {1, 1};
    for (size_t i = 0; i < COUNTS[kind]; i++) {
        v[i] = fixed_point_at(tag, CURVE_VALUES_AT + 4 * i);
    }
    /* Kind 2's fourth number is an offset, and it has no straight part. */
    tone_curve_sample(curve, kind == 2
                                 ? (CurveParameters){v[0], v[1], v[2], .e = v[3]}
                                 : (CurveParameters){v[0], v[1], v[2], v[3], v[4], v[5], v[6]});
    return true;
}

static bool read_curve(ToneCurve *curve, Bytes tag)
{
    return bytes_match(tag, 0, "curv")
               ? read_table_curve(curve, tag)
               : bytes_match(tag, 0, "para") && read_parametric_curve(curve, tag);
}

static bool read_matrix(ColorMatrix *to_xyz, Bytes profile)
{
    static const char *const NAMES[] = {"rXYZ", "gXYZ", "bXYZ"};
    bool is_whole = true;
    for (size_t column = 0; column < 3; column++) {
        Bytes tag = find_tag(profile, NAMES[column]);
        is_whole &= bytes_hold(tag, TAG_HEADER_BYTES, 12);
        for (size_t row = 0; row < 3; row++) {
            to_xyz->m[row][column] = fixed_point_at(tag, TAG_HEADER_BYTES + 4 * row);
        }
    }
    return is_whole;
}

static bool declare_curves_and_matrix(Texels *texels, Bytes profile)
{
    static const char *const NAMES[] = {"rTRC", "gTRC", "bTRC"};
    bool is_grey = bytes_match(profile, SPACE_AT, "GRAY");
    ColorMatrix to_xyz = rgb_to_xyz(&REC_709);
    ToneCurve curves[3];
    bool is_read = is_grey || read_matrix(&to_xyz, profile);
    for (size_t i = 0; is_read && i < 3; i++) {
        is_read = read_curve(&curves[i], find_tag(profile, is_grey ? "kTRC" : NAMES[i]));
    }
    if (is_read) {
        declare_color_space(texels, curves, adapted_to_rec_709(to_xyz));
    }
    return is_read;
}

/* The ICC's own version 4 profiles of sRGB are lookup tables. Their names are in UTF-16. */
static bool is_named_srgb(Bytes profile)
{
    Bytes name = find_tag(profile, "desc");
    return name.size > 0 && memmem(name.start, name.size, "s\0R\0G\0B", 7) != NULL;
}

void declare_icc_profile(Texels *texels, Bytes profile)
{
    if (profile.size == 0) {
        return;
    }
    if (!bytes_match(profile, SIGNATURE_AT, "acsp")) {
        texels->unhonoured = "a damaged ICC profile";
    } else if (bytes_match(profile, SPACE_AT, "CMYK")) {
        texels->unhonoured = "an ICC profile for CMYK";
    } else if (!declare_curves_and_matrix(texels, profile) && !is_named_srgb(profile)) {
        texels->unhonoured = "an ICC profile that is not tone curves and a matrix";
    }
}
