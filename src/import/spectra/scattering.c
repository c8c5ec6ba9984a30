/* Measured media by name. */
#include <strings.h>

#include "src/base/memory.h"
#include "src/import/spectra/spectra.h"

/* The first twelve are from Jensen et al., "A Practical Model for Subsurface Light Transport", and
 * the rest from Narasimhan et al., "Acquiring Scattering Properties of Participating Media by
 * Dilution". The names are spelt as scenes have them. */
static const struct {
    const char *name;
    double scattering[3];
    double absorption[3];
} media[] = {
    {"Apple", {2.29, 2.39, 1.97}, {0.003, 0.0034, 0.046}},
    {"Chicken1", {0.15, 0.21, 0.38}, {0.015, 0.077, 0.19}},
    {"Chicken2", {0.19, 0.25, 0.32}, {0.018, 0.088, 0.2}},
    {"Cream", {7.38, 5.47, 3.15}, {0.0002, 0.0028, 0.0163}},
    {"Ketchup", {0.18, 0.07, 0.03}, {0.061, 0.97, 1.45}},
    {"Marble", {2.19, 2.62, 3}, {0.0021, 0.0041, 0.0071}},
    {"Potato", {0.68, 0.7, 0.55}, {0.0024, 0.009, 0.12}},
    {"Skimmilk", {0.7, 1.22, 1.9}, {0.0014, 0.0025, 0.0142}},
    {"Skin1", {0.74, 0.88, 1.01}, {0.032, 0.17, 0.48}},
    {"Skin2", {1.09, 1.59, 1.79}, {0.013, 0.07, 0.145}},
    {"Spectralon", {11.6, 20.4, 14.9}, {0, 0, 0}},
    {"Wholemilk", {2.55, 3.21, 3.77}, {0.0011, 0.0024, 0.014}},
    {"Lowfat Milk", {0.8919, 1.514, 2.532}, {0.00287, 0.00575, 0.0115}},
    {"Reduced Milk", {2.486, 3.167, 4.521}, {0.00256, 0.00511, 0.01278}},
    {"Regular Milk", {4.551, 5.829, 7.136}, {0.00153, 0.0046, 0.01993}},
    {"Espresso", {0.7238, 0.8456, 1.025}, {4.798, 6.575, 8.849}},
    {"Mint Mocha Coffee", {0.316, 0.3854, 0.4813}, {3.772, 5.823, 7.82}},
    {"Lowfat Soy Milk", {0.3058, 0.3423, 0.6166}, {0.00144, 0.00719, 0.03594}},
    {"Regular Soy Milk", {0.5922, 0.7387, 1.469}, {0.00192, 0.00958, 0.06517}},
    {"Lowfat Chocolate Milk", {0.6492, 0.8392, 1.106}, {0.0115, 0.0368, 0.1564}},
    {"Regular Chocolate Milk", {1.458, 2.129, 2.953}, {0.01006, 0.04313, 0.1437}},
    {"Coke", {8.89e-05, 8.372e-05, 0}, {0.1001, 0.165, 0.2468}},
    {"Pepsi", {6.142e-05, 4.263e-05, 0}, {0.09164, 0.1416, 0.2073}},
    {"Sprite", {6.27e-06, 6.58e-06, 6.72e-06}, {0.00189, 0.00183, 0.002}},
    {"Gatorade", {0.002458, 0.003007, 0.003732}, {0.02479, 0.01929, 0.00888}},
    {"Chardonnay", {1.806e-05, 1.386e-05, 1.2e-05}, {0.01078, 0.01186, 0.024}},
    {"White Zinfandel", {1.782e-05, 1.881e-05, 1.288e-05}, {0.01207, 0.01618, 0.01984}},
    {"Merlot", {2.106e-05, 0, 0}, {0.1163, 0.2519, 0.2943}},
    {"Budweiser Beder", {2.407e-05, 2.42e-05, 1.062e-05}, {0.01149, 0.02491, 0.05779}},
    {"Coors Light Beer", {5.084e-05, 4.318e-05, 0}, {0.00616, 0.01398, 0.03498}},
    {"Clorox", {0.002403, 0.003137, 0.003991}, {0.00335, 0.01489, 0.0263}},
    {"Apple Juice", {0.0001362, 0.0001586, 0.0002272}, {0.01296, 0.02374, 0.05218}},
    {"Cranberry Juice", {0.0001039, 0.0001166, 7.826e-05}, {0.03944, 0.09422, 0.1243}},
    {"Grape Juice", {5.382e-05, 0, 0}, {0.104, 0.2396, 0.2933}},
    {"Ruby Grapefruit Juice", {0.011, 0.01093, 0.01104}, {0.08587, 0.1831, 0.2526}},
    {"White Grapefruit Juice", {0.2283, 0.24, 0.3275}, {0.0138, 0.01883, 0.05678}},
    {"Shampoo", {0.0007173, 0.0008303, 0.0009016}, {0.01411, 0.04569, 0.06172}},
    {"Strawberry Shampoo", {0.0001569, 0.0001592, 1.518e-05}, {0.01449, 0.05796, 0.07582}},
    {"Head & Shoulders Shampoo", {0.0238, 0.0288, 0.03431}, {0.08462, 0.1569, 0.2036}},
    {"Lemon Tea Powder", {0.04022, 0.04526, 0.05108}, {2.429, 4.576, 7.213}},
    {"Orange Juice Powder", {0.0001563, 0.0001747, 0.0001763}, {0.00145, 0.00344, 0.00786}},
    {"Pink Lemonade Powder", {0.0001205, 0.0001303, 0.0001258}, {0.00116, 0.00237, 0.0032}},
    {"Cappuccino Powder", {1.844, 2.585, 2.166}, {35.84, 49.55, 61.08}},
    {"Salt Powder", {0.02733, 0.03245, 0.03198}, {0.2842, 0.3257, 0.3415}},
    {"Sugar Powder", {0.0002228, 0.0002551, 0.0002712}, {0.01264, 0.03105, 0.05012}},
    {"Suisse Mocha Powder", {2.798, 3.545, 4.337}, {17.5, 27, 35.43}},
    {"Pacific Ocean Surface Water", {0.0001764, 0.0003203, 0.0001961}, {0.03184, 0.03132, 0.03015}},
};

bool named_scattering(const char *name, double scattering[3], double absorption[3])
{
    for (size_t i = 0; i < COUNT_OF(media); i++) {
        if (strcasecmp(name, media[i].name) == 0) {
            memcpy(scattering, media[i].scattering, sizeof media[i].scattering);
            memcpy(absorption, media[i].absorption, sizeof media[i].absorption);
            return true;
        }
    }
    return false;
}
