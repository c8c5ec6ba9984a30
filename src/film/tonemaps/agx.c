/* AgX, by Troy Sobotka, with the parameters of Eary Chow's version, which is Blender 4's base look.
 * Blender applies it as a 3D table; these are the steps that the table samples. */
#include "src/film/tonemaps/color.h"
#include "src/film/tonemaps/tonemaps.h"

static const double SRGB_TO_REC2020[3][3] = {{0.6274039, 0.3292830, 0.0433131},
                                             {0.0690973, 0.9195404, 0.0113623},
                                             {0.0163914, 0.0880133, 0.8955953}};
static const double REC2020_TO_SRGB[3][3] = {{1.6604910, -0.5876411, -0.0728499},
                                             {-0.1245505, 1.1328999, -0.0083494},
                                             {-0.0181508, -0.1005789, 1.1187297}};

/* The inset mixes some of each channel into the others, so that bright colours go to white. The
 * outset restores some of the saturation after the curve. */
static const double INSET[3][3] = {{0.8566272, 0.0951212, 0.0482516},
                                   {0.1373190, 0.7612420, 0.1014390},
                                   {0.1118982, 0.0767994, 0.8113024}};
static const double OUTSET[3][3] = {{1.1271006, -0.1106067, -0.0164939},
                                    {-0.1413298, 1.1578237, -0.0164939},
                                    {-0.1413298, -0.1106066, 1.2519364}};

/* One half of the sigmoid, from its pivot: it leaves with this slope, and passes through (width,
 * height). */
static inline double sigmoid_half(double x, double width, double height)
{
    const double slope = 2.4;
    const double power = 1.5;
    double limit = pow(pow(height, -power) - pow(slope * width, -power), -1 / power);
    double ratio = slope * x / limit;
    double ratio_to_power = ratio * sqrt(ratio);
    return slope * x * pow(1 + ratio_to_power, -1 / power);
}

/* A sigmoid over the stops around middle grey, which it keeps; the sigmoid's result has a gamma of
 * 2.4. Each step is a loop of its own, so that the processor overlaps the channels' slow calls. */
static void apply_tone_curve(double color[3])
{
    const double grey = 0.18;
    const double stops_below = 10;
    const double stops_above = 6.5;
    const double range = stops_below + stops_above;
    const double gamma = 2.4;
    double pivot = pow(grey, 1 / gamma);
    double stops[3];
    for (int i = 0; i < 3; i++) {
        stops[i] = min_double(log2(max_double(color[i] / grey, exp2(-stops_below))), stops_above);
    }
    double encoded[3];
    for (int i = 0; i < 3; i++) {
        double x = stops[i] / range;
        encoded[i] = x < 0 ? pivot - sigmoid_half(-x, stops_below / range, pivot)
                           : pivot + sigmoid_half(x, stops_above / range, 1 - pivot);
    }
    for (int i = 0; i < 3; i++) {
        color[i] = pow(max_double(encoded[i], 0), gamma);
    }
}

/* As in HSV, but in sixths of a turn. */
static double hue_of(const double color[3])
{
    int top = color[0] == max_channel(color) ? 0 : color[1] == max_channel(color) ? 1 : 2;
    double chroma = color[top] - min_channel(color);
    return chroma > 0 ? 2 * top + (color[(top + 1) % 3] - color[(top + 2) % 3]) / chroma : 0;
}

/* Into [-3, 3]. */
static double wrap_hue(double hue)
{
    return hue - 6 * nearbyint(hue / 6);
}

static void set_hue(double color[3], double hue)
{
    double top = max_channel(color);
    double chroma = top - min_channel(color);
    for (int i = 0; i < 3; i++) {
        color[i] = top - chroma * clamp_double(fabs(wrap_hue(hue - 2 * i)) - 1, 0, 1);
    }
}

/* Brings a colour into sRGB's gamut by adding white, and keeps its luminance. */
static void remove_negatives(double color[3])
{
    const double weights[3] = {0.2126, 0.7152, 0.0722};
    double lift = -min_channel(color);
    double luminance = weigh_channels(weights, color);
    for (int i = 0; lift > 0 && i < 3; i++) {
        color[i] = luminance > 0 ? (color[i] + lift) * luminance / (luminance + lift) : 0;
    }
}

void tonemap_agx(double color[3])
{
    const double hue_shift_kept = 0.4;
    convert_color(SRGB_TO_REC2020, color);
    convert_color(INSET, color);
    double hue = hue_of(color);
    apply_tone_curve(color);
    set_hue(color, hue + hue_shift_kept * wrap_hue(hue_of(color) - hue));
    convert_color(OUTSET, color);
    convert_color(REC2020_TO_SRGB, color);
    remove_negatives(color);
}
