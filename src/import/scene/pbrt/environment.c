/* Infinite lights. pbrt-v3's maps are latitude and longitude, as ours are. pbrt-v4's are the
 * equal-area octahedral squares of Clarberg, "Fast Equal-Area Mapping of the (Hemi)Sphere using
 * SIMD", 2008, and are resampled. */
#include "src/base/runtime.h"
#include "src/import/image/texels_view.h"
#include "src/import/scene/pbrt/translator.h"

/* Each way in a pixel, so that a sun of a few texels keeps its power. */
enum { SUBSAMPLES = 2 };

/* A column's longitude: its quadrant, and how far it has turned there from X to Y, from 0 to 1. */
typedef struct {
    float turn;
    float x_sign, y_sign;
} Longitude;

typedef struct {
    const Texels *square;
    float decoded[256]; /* for 8-bit texels */
    size_t width, height;
    Longitude *longitudes;
    float *rgb;
} Resampler;

static float decode(const Texels *texels, float value)
{
    if (texels->format == TEXELS_FLOAT || texels->is_linear) {
        return value;
    }
    return value <= 0.04045f ? value / 12.92f : powf((value + 0.055f) / 1.055f, 2.4f);
}

/* Each edge of the square is folded about its middle. */
static void add_texel(const Resampler *resampler, int x, int y, float weight, float sum[3])
{
    const Texels *square = resampler->square;
    int last = (int)square->width - 1;
    if (x < 0 || x > last) {
        x = x < 0 ? 0 : last;
        y = last - y;
    }
    if (y < 0 || y > last) {
        y = y < 0 ? 0 : last;
        x = last - x;
    }
    size_t first = 4 * ((size_t)y * square->width + (size_t)x);
    for (size_t i = 0; i < 3; i++) {
        sum[i] += weight * (square->format == TEXELS_U8
                                ? resampler->decoded[((const uint8_t *)square->rgba)[first + i]]
                                : decode(square, texel_value(square, first + i)));
    }
}

/* `z` is the direction's height, and `radius` is the square root of 1 - |z|. */
static void add_sample(const Resampler *resampler, float z, float radius, Longitude longitude,
                       float sum[3])
{
    float v = longitude.turn * radius;
    float u = radius - v;
    float half = 0.5f * (float)resampler->square->width;
    float x = half * (1 + longitude.x_sign * (z < 0 ? 1 - v : u)) - 0.5f;
    float y = half * (1 + longitude.y_sign * (z < 0 ? 1 - u : v)) - 0.5f;
    float left = floorf(x);
    float top = floorf(y);
    for (int corner = 0; corner < 4; corner++) {
        float weight = (corner & 1 ? x - left : 1 - (x - left)) *
                       (corner & 2 ? y - top : 1 - (y - top)) / (SUBSAMPLES * SUBSAMPLES);
        add_texel(resampler, (int)left + (corner & 1), (int)top + corner / 2, weight, sum);
    }
}

static void resample_row(void *argument, size_t row)
{
    const Resampler *resampler = argument;
    float *rgb = resampler->rgb + 3 * row * resampler->width;
    for (size_t i = 0; i < SUBSAMPLES; i++) {
        double z =
            cos(M_PI * ((double)row + ((double)i + 0.5) / SUBSAMPLES) / (double)resampler->height);
        float radius = (float)sqrt(1 - fabs(z));
        for (size_t column = 0; column < SUBSAMPLES * resampler->width; column++) {
            add_sample(resampler, (float)z, radius, resampler->longitudes[column],
                       rgb + 3 * (column / SUBSAMPLES));
        }
    }
}

/* The result is laid out as a map of pbrt-v3's. The caller releases its values. */
static Pixels resample(const Texels *square)
{
    size_t height = square->width < 64 ? 64 : square->width;
    height = height < PIXELS_MAX_SIDE / 2 ? height : PIXELS_MAX_SIDE / 2;
    size_t columns = 2 * height * SUBSAMPLES;
    Resampler resampler = {
        .square = square,
        .width = 2 * height,
        .height = height,
        .longitudes = allocate(columns, sizeof(Longitude)),
        .rgb = allocate(2 * height * height, 3 * sizeof(float)),
    };
    for (size_t i = 0; i < COUNT_OF(resampler.decoded); i++) {
        resampler.decoded[i] = decode(square, (float)i / 255);
    }
    for (size_t i = 0; i < columns; i++) {
        double phi = 2 * M_PI * ((double)i + 0.5) / (double)columns;
        resampler.longitudes[i] = (Longitude){(float)(atan(fabs(tan(phi))) / M_PI_2),
                                              cos(phi) < 0 ? -1 : 1, sin(phi) < 0 ? -1 : 1};
    }
    parallel_for(height, resample_row, &resampler);
    release(resampler.longitudes);
    return (Pixels){PIXELS_FLOAT, height, 2 * height, 3, .values = resampler.rgb};
}

/* On a surface that faces the map's top. */
static double illuminance_of(const Pixels *map)
{
    const float *rgb = map->values;
    double sum = 0;
    for (size_t row = 0; row < map->height / 2; row++) {
        double theta = M_PI * ((double)row + 0.5) / (double)map->height;
        double weight = sin(theta) * cos(theta);
        for (size_t i = 0; i < 3 * map->width; i++) {
            sum += weight * PBRT_LUMINANCE[i % 3] * (double)*rgb++;
        }
    }
    return sum * 2 * M_PI * M_PI / (double)(map->width * map->height);
}

static bool read_texels(const Parameters *parameters, Texels *texels)
{
    const Parameter *file = pbrt_find(parameters, "filename", TYPE_BIT(STRING));
    const Contents *contents =
        importer_read_bytes(parameters->importer, file->strings[0], file->span);
    Error error = {0};
    return contents &&
           (texels_decode(texels, contents->bytes, contents->size, contents->path, &error) ||
            importer_fail(parameters->importer, file->span, "%s", error.message));
}

static Draft begin_equal_area_image(const Parameters *parameters, double *illuminance)
{
    Texels texels = {0};
    if (!read_texels(parameters, &texels) || texels.width != texels.height) {
        importer_warn(parameters->importer, parameters->span,
                      "an environment map that is not square is taken as latitude and longitude");
        texels_free(&texels);
        return pbrt_begin_image(parameters, "filename");
    }
    unsigned steps = texels_view_steps(&texels, VIEW_UPRIGHT | VIEW_REC_709);
    Pixels map = resample(texels_view(&texels, steps));
    texels_free(&texels);
    *illuminance = illuminance_of(&map);
    Draft image = draft_begin(parameters->importer, NODE_IMAGE, parameters->span);
    draft_pixels(image, PROP_PIXELS, &map);
    release((void *)map.values);
    return image;
}

/* Turns the light as the transform does, and mirrors the image if that mirrors. */
static void orient(Draft light, Draft image, const Parameters *parameters)
{
    /* Our maps have +Y on top, and run from +Z toward -X; pbrt's have +Z on top, and run from +X
     * toward +Y. */
    static const Affine map_to_light = {{{0, 0, 1, 0}, {-1, 0, 0, 0}, {0, 1, 0, 0}}};
    Affine to_scene = pbrt_to_scene(parameters);
    Affine turn = affine_compose(&to_scene, &map_to_light);
    if (affine_determinant(&turn) < 0) {
        draft_numbers(image, PROP_SCALE, (double[]){-1, 1}, 2);
        draft_numbers(image, PROP_OFFSET, (double[]){1, 0}, 2);
    }
    /* This also makes X the cross product of Y and Z, which undoes that mirror. */
    if (!affine_remove_scale(&turn)) {
        importer_error(light.importer, light.span, "this light's transform flattens it");
    }
    double cos_y = hypot(turn.m[0][0], turn.m[1][0]);
    bool is_locked = cos_y < 1e-7;
    double angles[3] = {
        is_locked ? atan2(-turn.m[1][2], turn.m[1][1]) : atan2(turn.m[2][1], turn.m[2][2]),
        atan2(-turn.m[2][0], cos_y),
        is_locked ? 0 : atan2(turn.m[1][0], turn.m[0][0]),
    };
    for (int i = 0; i < 3; i++) {
        angles[i] /= RADIANS_PER_DEGREE;
    }
    draft_vector(light, PROP_ROTATE, angles);
}

static bool has_panorama(const Parameters *parameters)
{
    const char *name = pbrt_string(parameters, "mapname", "");
    bool is_found = *name && importer_find(parameters->importer, name, parameters->span);
    if (*name && !is_found) {
        pbrt_complain(parameters, parameters->span, phrase("the map '%s' is not found", name));
    }
    return is_found;
}

void pbrt_add_environment(const Parameters *parameters)
{
    Draft light = draft_begin(parameters->importer, NODE_ENVIRONMENT, parameters->span);
    Operand color = pbrt_light_color(parameters, "L");
    Operand map = grey(1);
    double own_illuminance = M_PI;
    bool is_equal_area = *pbrt_string(parameters, "filename", "");
    if (is_equal_area || has_panorama(parameters)) {
        Draft image = is_equal_area ? begin_equal_area_image(parameters, &own_illuminance)
                                    : pbrt_begin_image(parameters, "mapname");
        orient(light, image, parameters);
        map = textured(draft_finish(image));
    }
    double illuminance = pbrt_number(parameters, "illuminance", 0);
    if (illuminance > 0) {
        color = APPLY(parameters, MULTIPLY, color, grey(illuminance / own_illuminance));
    }
    if (map.node && is_grey(color)) {
        pbrt_set(light, PROP_STRENGTH, color);
        color = grey(1);
    }
    pbrt_set(light, PROP_COLOR, APPLY(parameters, MULTIPLY, map, color));
    /* The light guide finds the openings itself. */
    pbrt_ignore(parameters, "portal");
    importer_place(parameters->importer, draft_finish(light));
}
