/* Khronos PBR Neutral. It takes away the 4% that a dielectric's coat reflects, keeps colours as
 * they are up to a knee, and above it rolls the brightest component off towards white. */
#include "src/film/tonemaps/color.h"
#include "src/film/tonemaps/tonemaps.h"

void tonemap_neutral(double color[3])
{
    const double coat = 0.04;
    const double knee = 0.8 - coat;
    const double whitening = 0.15;

    double least = min_channel(color);
    double toe = least < 2 * coat ? least - least * least / (4 * coat) : coat;
    for (int i = 0; i < 3; i++) {
        color[i] -= toe;
    }
    double peak = max_channel(color);
    if (peak <= knee) {
        return;
    }
    double new_peak = 1 - (1 - knee) * (1 - knee) / (peak + 1 - 2 * knee);
    double hue_kept = 1 / (whitening * (peak - new_peak) + 1);
    for (int i = 0; i < 3; i++) {
        color[i] = new_peak * (hue_kept * color[i] / peak + 1 - hue_kept);
    }
}
