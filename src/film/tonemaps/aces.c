/* The Academy's ACES 1 output transform for an sRGB monitor of 100 nits: the Reference Rendering
 * Transform (RRT), and then the Output Device Transform (ODT). The constants are the Academy's. */
#include "src/film/tonemaps/color.h"
#include "src/film/tonemaps/tonemaps.h"

/* AP0 and AP1 are ACES's two sets of primaries. White is adapted by the Bradford transform. */
static const double SRGB_TO_AP0[3][3] = {{0.4396330, 0.3829887, 0.1773783},
                                         {0.0897764, 0.8134394, 0.0967841},
                                         {0.0175412, 0.1115466, 0.8709123}};
static const double AP0_TO_AP1[3][3] = {{1.4514393, -0.2365107, -0.2149286},
                                        {-0.0765538, 1.1762297, -0.0996759},
                                        {0.0083161, -0.0060324, 0.9977163}};
static const double AP1_TO_SRGB[3][3] = {{1.7050510, -0.6217921, -0.0832589},
                                         {-0.1302564, 1.1408047, -0.0105483},
                                         {-0.0240034, -0.1289690, 1.1529723}};
static const double AP1_LUMINANCE[3] = {0.2722287, 0.6740818, 0.0536895};

/* A uniform quadratic B-spline over the log10 of the input, which gives that of the output. */
typedef struct {
    double start;
    double end;
    int segments;
    double points[9];
} Spline;

/* Each tone scale has one spline below middle grey, and one above. */
static const Spline RRT_SCALE[2] = {
    {-5.2601774, -0.7447275, 3, {-4.0, -4.0, -3.1573766, -0.4852500, 1.8477325}},
    {-0.7447275, 4.6738124, 3, {-0.7185482, 2.0810307, 3.6681241, 4.0, 4.0}},
};
static const Spline ODT_SCALE[2] = {
    {-2.5406236,
     0.6812412,
     7,
     {-1.6989700, -1.6989700, -1.4779, -1.2291, -0.8648, -0.448, 0.00518, 0.4511080, 0.9113744}},
    {0.6812412,
     3.0024768,
     7,
     {0.5154387, 0.8470438, 1.1358, 1.3802, 1.5197, 1.5985, 1.6467, 1.6746091, 1.6878733}},
};

/* It is held beyond its ends, which are black and white. */
static double tone_scale(const Spline halves[2], double x)
{
    const Spline *spline = &halves[x >= halves[1].start];
    double along = clamp_double((x - spline->start) / (spline->end - spline->start), 0, 1);
    double segment = min_double(floor(along * spline->segments), spline->segments - 1);
    double t = along * spline->segments - segment;
    const double weights[3] = {0.5 * (1 - t) * (1 - t), 0.5 + t * (1 - t), 0.5 * t * t};
    return weigh_channels(weights, spline->points + (int)segment);
}

/* Each step is a loop of its own, so that the processor overlaps the channels' slow calls. */
static void apply_tone_scales(double color[3])
{
    const double black_nits = 0.02;
    const double white_nits = 48;
    double logs[3];
    for (int i = 0; i < 3; i++) {
        logs[i] = log(max_double(color[i], 1e-10)) * M_LOG10E;
    }
    for (int i = 0; i < 3; i++) {
        logs[i] = tone_scale(RRT_SCALE, logs[i]);
    }
    for (int i = 0; i < 3; i++) {
        logs[i] = tone_scale(ODT_SCALE, logs[i]);
    }
    for (int i = 0; i < 3; i++) {
        color[i] = (exp(logs[i] * M_LN10) - black_nits) / (white_nits - black_nits);
    }
}

static double saturation_of(const double color[3])
{
    double top = max_channel(color);
    return (max_double(top, 1e-10) - max_double(min_channel(color), 1e-10)) / max_double(top, 1e-2);
}

/* Lifts dark, saturated colours a little. */
static void add_glow(double color[3], double saturation)
{
    const double middle = 0.08;
    double r = color[0];
    double g = color[1];
    double b = color[2];
    double chroma = sqrt(max_double(b * (b - g) + g * (g - r) + r * (r - b), 0));
    double brightness = (r + g + b + 1.75 * chroma) / 3;
    double ease = max_double(1 - fabs(saturation - 0.4) / 0.4, 0);
    double gain = 0.05 * 0.5 * (1 + copysign(1 - ease * ease, saturation - 0.4));
    gain *= max_double(middle / max_double(brightness, 2 * middle / 3) - 0.5, 0);
    for (int i = 0; i < 3; i++) {
        color[i] *= 1 + gain;
    }
}

static double cube(double x)
{
    return x * x * x;
}

/* Darkens saturated reds, over a cubic B-spline of hues that is 135 degrees wide. */
static void tame_red(double color[3], double saturation)
{
    double hue = atan2(sqrt(3) * (color[1] - color[2]), 2 * color[0] - color[1] - color[2]);
    double knots = fabs(hue) * (180 / M_PI) / (135.0 / 4);
    double weight = 0.25 * cube(max_double(2 - knots, 0)) - cube(max_double(1 - knots, 0));
    color[0] += weight * saturation * (0.03 - color[0]) * (1 - 0.82);
}

static void desaturate(double color[3], double saturation)
{
    double luminance = weigh_channels(AP1_LUMINANCE, color);
    for (int i = 0; i < 3; i++) {
        color[i] = luminance + saturation * (color[i] - luminance);
    }
}

/* The RRT is for a dark cinema, and a monitor stands in a dim room. */
static void adapt_to_dim_surround(double color[3])
{
    double luminance = weigh_channels(AP1_LUMINANCE, color);
    double gain = luminance > 0 ? pow(luminance, 0.9811 - 1) : 0;
    for (int i = 0; i < 3; i++) {
        color[i] *= gain;
    }
}

void tonemap_aces(double color[3])
{
    convert_color(SRGB_TO_AP0, color);
    double saturation = saturation_of(color);
    add_glow(color, saturation);
    tame_red(color, saturation);
    convert_color(AP0_TO_AP1, color);
    desaturate(color, 0.96);
    apply_tone_scales(color);
    adapt_to_dim_surround(color);
    desaturate(color, 0.93);
    convert_color(AP1_TO_SRGB, color);
}
