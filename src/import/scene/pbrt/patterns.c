/* The procedural textures, as arithmetic on coordinates and noise. */
#include "src/import/scene/pbrt/translator.h"

static Operand input(const Parameters *p, const char *name, double fallback)
{
    bool is_scalar = strcmp(p->directive->words[1], "float") == 0;
    return is_scalar ? pbrt_scalar(p, name, fallback) : pbrt_operand(p, name, fallback);
}

static Operand coordinate(const Parameters *p, const char *space)
{
    Draft draft = draft_begin(p->importer, NODE_COORDINATE, p->span);
    draft_string(draft, PROP_SPACE, space);
    return textured(draft_finish(draft));
}

static Operand scale_and_shift(const Parameters *p, Operand value, double scale, double shift)
{
    return APPLY(p, ADD, APPLY(p, MULTIPLY, value, grey(scale)), grey(shift));
}

/* The point in the space that was current when the texture was defined. */
static Operand texture_point(const Parameters *p)
{
    Affine to_scene = pbrt_to_scene(p);
    Affine inverse = affine_inverse(&to_scene);
    Operand point = coordinate(p, "world");
    Operand rows[3];
    for (int i = 0; i < 3; i++) {
        rows[i] = APPLY(p, ADD, APPLY(p, DOT, point, triple(inverse.m[i])), grey(inverse.m[i][3]));
    }
    return pbrt_apply(p, OPERATION_VECTOR, rows);
}

/* [s, t, 0]. */
static Operand mapped_point(const Parameters *p)
{
    const char *mapping = pbrt_string(p, "mapping", "uv");
    Operand shift = {.rgb = {pbrt_number(p, "udelta", 0), pbrt_number(p, "vdelta", 0)}};
    Operand scale = {.rgb = {pbrt_number(p, "uscale", 1), pbrt_number(p, "vscale", 1), 1}};
    if (!pbrt_is_among(mapping, "planar spherical cylindrical")) {
        return APPLY(p, ADD, APPLY(p, MULTIPLY, coordinate(p, "uv"), scale), shift);
    }
    Operand point = texture_point(p);
    if (strcmp(mapping, "planar") == 0) {
        Operand s = APPLY(p, DOT, point, triple(pbrt_numbers(p, "v1", 3, PBRT_X)));
        Operand t = APPLY(p, DOT, point, triple(pbrt_numbers(p, "v2", 3, PBRT_Y)));
        return APPLY(p, ADD, APPLY(p, VECTOR, s, t, grey(0)), shift);
    }
    Operand phi = APPLY(p, ATAN2, APPLY(p, Y, point), APPLY(p, X, point));
    if (strcmp(mapping, "cylindrical") == 0) {
        return APPLY(p, VECTOR, scale_and_shift(p, phi, 0.5 / M_PI, 0.5), APPLY(p, Z, point),
                     grey(0));
    }
    Operand theta = APPLY(p, ACOS, APPLY(p, Z, APPLY(p, NORMALIZE, point)));
    Operand turn = APPLY(p, MODULO, scale_and_shift(p, phi, 0.5 / M_PI, 0), grey(1));
    return APPLY(p, VECTOR, scale_and_shift(p, theta, 1 / M_PI, 0), turn, grey(0));
}

static Operand checkerboard(const Parameters *p)
{
    Operand even = input(p, "tex1", 1);
    Operand odd = input(p, "tex2", 0);
    pbrt_ignore(p, "aamode");
    bool is_solid = pbrt_number(p, "dimension", 2) == 3;
    double scale[2] = {pbrt_number(p, "uscale", 1), pbrt_number(p, "vscale", 1)};
    if (!is_solid && strcmp(pbrt_string(p, "mapping", "uv"), "uv") == 0 && scale[0] != 0 &&
        scale[1] != 0 && pbrt_number(p, "udelta", 0) == 0 && pbrt_number(p, "vdelta", 0) == 0) {
        Draft checker = draft_begin(p->importer, NODE_CHECKER, p->span);
        pbrt_set(checker, PROP_A, even);
        pbrt_set(checker, PROP_B, odd);
        draft_numbers(checker, PROP_SCALE, scale, 2);
        return textured(draft_finish(checker));
    }
    Operand cell = APPLY(p, FLOOR, is_solid ? texture_point(p) : mapped_point(p));
    return APPLY(p, LERP, even, odd, APPLY(p, MODULO, APPLY(p, DOT, cell, grey(1)), grey(2)));
}

static Operand bilerp(const Parameters *p)
{
    Operand point = mapped_point(p);
    Operand t = APPLY(p, Y, point);
    Operand left = APPLY(p, LERP, input(p, "v00", 0), input(p, "v01", 1), t);
    Operand right = APPLY(p, LERP, input(p, "v10", 0), input(p, "v11", 1), t);
    return APPLY(p, LERP, left, right, APPLY(p, X, point));
}

static Operand mix(const Parameters *p)
{
    return APPLY(p, LERP, input(p, "tex1", 0), input(p, "tex2", 1), pbrt_scalar(p, "amount", 0.5));
}

static Operand direction_mix(const Parameters *p)
{
    Affine to_scene = pbrt_to_scene(p);
    Operand direction = {0};
    pbrt_transform(&to_scene, pbrt_numbers(p, "dir", 3, PBRT_Y), 0, direction.rgb);
    pbrt_normalize(direction.rgb);
    Operand facing = APPLY(p, ABS, APPLY(p, DOT, coordinate(p, "normal"), direction));
    return APPLY(p, LERP, input(p, "tex2", 1), input(p, "tex1", 0), facing);
}

static Operand uv(const Parameters *p)
{
    return APPLY(p, MODULO, mapped_point(p), grey(1));
}

/* Fractional Brownian motion, whose first octave runs from about -1 to 1. */
static Operand fractal_noise(const Parameters *p, Operand point, double octaves)
{
    Draft noise = draft_begin(p->importer, NODE_NOISE, p->span);
    pbrt_set(noise, PROP_POSITION, point);
    draft_number(noise, PROP_OCTAVES, floor(fmin(fmax(octaves, 1), 16)));
    pbrt_ignore(p, "roughness");
    return scale_and_shift(p, textured(draft_finish(noise)), 2, -1);
}

static Operand fbm(const Parameters *p)
{
    return fractal_noise(p, texture_point(p), pbrt_number(p, "octaves", 8));
}

/* A sum of absolute octaves has about twice the mean of the absolute sum. */
static Operand wrinkled(const Parameters *p)
{
    return scale_and_shift(p, APPLY(p, ABS, fbm(p)), 1, 0.2);
}

static Operand windy(const Parameters *p)
{
    Operand point = texture_point(p);
    Operand wind = APPLY(p, ABS, fractal_noise(p, scale_and_shift(p, point, 0.1, 0), 3));
    return APPLY(p, MULTIPLY, wind, fractal_noise(p, point, 6));
}

static Operand marble(const Parameters *p)
{
    Operand point = scale_and_shift(p, texture_point(p), pbrt_number(p, "scale", 1), 0);
    Operand noise = fractal_noise(p, point, pbrt_number(p, "octaves", 8));
    Operand warp = scale_and_shift(p, noise, pbrt_number(p, "variation", 0.2), 0);
    Operand wave = APPLY(p, SIN, APPLY(p, ADD, APPLY(p, Y, point), warp));
    Operand vein = APPLY(p, POW, scale_and_shift(p, wave, 0.5, 0.5), grey(4));
    const Operand stone = {.rgb = {0.85, 0.85, 0.88}};
    const Operand vein_color = {.rgb = {0.45, 0.45, 0.6}};
    return APPLY(p, LERP, stone, vein_color, vein);
}

/* Noise picks the cells that have a dot. Both versions of pbrt paint the dots with "outside". */
static Operand dots(const Parameters *p)
{
    Operand point = mapped_point(p);
    Operand cell = APPLY(p, ROUND, point);
    Operand distance = APPLY(p, LENGTH, APPLY(p, SUBTRACT, point, cell));
    Operand chance = APPLY(p, X, fractal_noise(p, scale_and_shift(p, cell, 1, 0.4), 1));
    Operand margin = APPLY(p, MIN, APPLY(p, SUBTRACT, grey(0.35), distance), chance);
    Operand is_inside = APPLY(p, CLAMP, APPLY(p, CEIL, margin), grey(0), grey(1));
    return APPLY(p, LERP, input(p, "inside", 1), input(p, "outside", 0), is_inside);
}

bool pbrt_make_pattern(const Parameters *parameters, const char *type, Operand *pattern)
{
    static const struct {
        const char *type;
        Operand (*make)(const Parameters *);
        bool is_exact;
    } patterns[] = {
        {"checkerboard", checkerboard, true},
        {"bilerp", bilerp, true},
        {"mix", mix, true},
        {"directionmix", direction_mix, true},
        {"uv", uv, true},
        {"fbm", fbm, false},
        {"wrinkled", wrinkled, false},
        {"windy", windy, false},
        {"marble", marble, false},
        {"dots", dots, false},
    };
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        if (strcmp(type, patterns[i].type) != 0) {
            continue;
        }
        if (!patterns[i].is_exact) {
            importer_warn(parameters->importer, parameters->span,
                          "the texture '%s' is made of our own noise", type);
        }
        *pattern = patterns[i].make(parameters);
        return true;
    }
    return false;
}
