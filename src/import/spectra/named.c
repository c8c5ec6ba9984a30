/* Metals, dielectrics and illuminants by name. */
#include <strings.h>

#include "src/base/colorimetry.h"
#include "src/base/memory.h"
#include "src/import/spectra/spectra.h"

/* spectrum_to_reflectance of the measurements that Luxpop collected, many of them from Palik's
 * "Handbook of Optical Constants of Solids". Brass is as pbrt-v4 tabulates it. An "-e" is the
 * extraordinary ray. */
static const struct {
    const char *name;
    double eta[3];
    double k[3];
} metals[] = {
    {"a-C", {2.443, 2.349, 2.165}, {0.7374, 0.8423, 0.8967}},
    {"Ag", {0.1288, 0.1231, 0.1522}, {3.998, 3.299, 2.361}},
    {"Al", {1.369, 0.9327, 0.5729}, {7.643, 6.621, 5.319}},
    {"AlAs", {2.993, 3.407, 2.439}, {0.0005, 0, 0.008}},
    {"AlSb", {3.919, 4.279, 5.043}, {0, 0.0967, 1.429}},
    {"Au", {0.1216, 0.3925, 1.587}, {3.296, 2.522, 1.762}},
    {"Be", {3.473, 3.36, 3.062}, {3.183, 3.175, 3.155}},
    {"Cr", {3.62, 3.081, 1.819}, {4.321, 4.462, 4.13}},
    {"CsI", {1.78, 1.795, 1.828}, {0, 0, 0}},
    {"Cu", {0.1699, 0.9709, 1.213}, {3.236, 2.594, 2.356}},
    {"Cu2O", {2.95, 3.11, 3.027}, {0.096, 0.2034, 0.6662}},
    {"CuO", {2.693, 2.583, 2.431}, {0.4346, 0.5997, 0.7943}},
    {"CuZn", {0.4327, 0.514, 1.146}, {3.584, 2.695, 1.75}},
    {"d-C", {2.412, 2.424, 2.45}, {0, 0, 0}},
    {"Hg", {1.985, 1.523, 1}, {5.244, 4.616, 3.763}},
    {"HgTe", {3.964, 3.41, 2.925}, {1.361, 1.663, 1.903}},
    {"Ir", {2.559, 2.198, 1.779}, {4.637, 4.293, 3.593}},
    {"K", {0.0532, 0.049, 0.042}, {1.742, 1.425, 1.004}},
    {"Li", {0.2204, 0.2064, 0.2429}, {2.932, 2.442, 1.835}},
    {"MgO", {1.734, 1.741, 1.754}, {0, 0, 0}},
    {"Mo", {3.719, 3.719, 3.053}, {3.411, 3.608, 3.465}},
    {"Na", {0.0501, 0.0591, 0.0682}, {2.633, 2.231, 1.736}},
    {"Nb", {2.841, 2.941, 2.635}, {2.855, 2.887, 2.838}},
    {"Ni", {1.962, 1.756, 1.613}, {3.728, 3.221, 2.579}},
    {"Rh", {2.143, 1.964, 1.71}, {5.621, 4.965, 4.372}},
    {"Se", {3.393, 2.996, 3.102}, {0.6317, 0.671, 0.5733}},
    {"Se-e", {4.786, 4.388, 4.489}, {0.7327, 1.16, 1.721}},
    {"SiC", {2.633, 2.664, 2.727}, {0, 0, 0}},
    {"SnTe", {3.747, 2.098, 1.408}, {0, 0, 0}},
    {"Ta", {1.72, 2.518, 2.891}, {1.992, 1.84, 2.141}},
    {"Te", {6.126, 4.735, 2.9}, {2.716, 3.711, 3.622}},
    {"Te-e", {6.215, 4.545, 2.605}, {4.646, 5.212, 4.397}},
    {"ThF4", {1.519, 1.521, 1.526}, {0, 0, 0}},
    {"TiC", {3.069, 2.994, 2.84}, {2.708, 2.482, 2.389}},
    {"TiN", {1.367, 1.214, 1.517}, {2.788, 2.055, 1.211}},
    {"TiO2", {2.87, 2.954, 3.195}, {0.0001, 0, 0.0006}},
    {"TiO2-e", {2.579, 2.65, 2.84}, {0, 0, 0.0002}},
    {"V", {3.551, 3.705, 3.037}, {2.897, 3.047, 3.422}},
    {"VC", {3.034, 2.904, 2.785}, {2.544, 2.32, 2.159}},
    {"VN", {2.376, 2.236, 2.134}, {2.514, 2.171, 1.777}},
    {"W", {3.624, 3.482, 3.297}, {2.904, 2.748, 2.5}},
};

/* The optical glasses are from Schott's catalogue; pbrt's F5, F10 and F11 are its SF glasses. The
 * other indices are those that Mitsuba lists, after Hecht's "Optics". */
static const struct {
    const char *name;
    Dielectric dielectric;
} dielectrics[] = {
    {"BK7", {1.5168, 64.17}},       {"BAF10", {1.67003, 47.11}},
    {"FK51A", {1.48656, 84.47}},    {"LASF9", {1.85025, 32.17}},
    {"F5", {1.6727, 32.25}},        {"F10", {1.72828, 28.53}},
    {"F11", {1.78472, 25.68}},      {"vacuum", {1, 0}},
    {"helium", {1.000036, 0}},      {"hydrogen", {1.000132, 0}},
    {"air", {1.000277, 0}},         {"carbon dioxide", {1.00045, 0}},
    {"water", {1.333, 0}},          {"acetone", {1.36, 0}},
    {"ethanol", {1.361, 0}},        {"carbon tetrachloride", {1.461, 0}},
    {"glycerol", {1.4729, 0}},      {"benzene", {1.501, 0}},
    {"silicone oil", {1.52045, 0}}, {"bromine", {1.661, 0}},
    {"water ice", {1.31, 0}},       {"fused quartz", {1.458, 0}},
    {"pyrex", {1.47, 0}},           {"acrylic glass", {1.49, 0}},
    {"polypropylene", {1.49, 0}},   {"sodium chloride", {1.544, 0}},
    {"amber", {1.55, 0}},           {"pet", {1.575, 0}},
    {"diamond", {2.419, 0}},
};

/* CIE 1931 chromaticities. D60 is the white of ACES. */
static const struct {
    const char *name;
    double x, y;
} illuminants[] = {
    {"A", 0.44757, 0.40745},   {"D50", 0.34567, 0.35850}, {"D60", 0.32168, 0.33767},
    {"D65", 0.3127, 0.3290},   {"E", 1.0 / 3, 1.0 / 3},   {"F1", 0.31310, 0.33727},
    {"F2", 0.37208, 0.37529},  {"F3", 0.40910, 0.39430},  {"F4", 0.44018, 0.40329},
    {"F5", 0.31379, 0.34531},  {"F6", 0.37790, 0.38835},  {"F7", 0.31292, 0.32933},
    {"F8", 0.34588, 0.35875},  {"F9", 0.37417, 0.37281},  {"F10", 0.34609, 0.35986},
    {"F11", 0.38052, 0.37713}, {"F12", 0.43695, 0.40441},
};

bool named_metal(const char *name, double eta[3], double k[3])
{
    for (size_t i = 0; i < COUNT_OF(metals); i++) {
        if (strcasecmp(name, metals[i].name) == 0) {
            memcpy(eta, metals[i].eta, sizeof metals[i].eta);
            memcpy(k, metals[i].k, sizeof metals[i].k);
            return true;
        }
    }
    return false;
}

bool named_dielectric(const char *name, Dielectric *dielectric)
{
    for (size_t i = 0; i < COUNT_OF(dielectrics); i++) {
        if (strcasecmp(name, dielectrics[i].name) == 0) {
            *dielectric = dielectrics[i].dielectric;
            return true;
        }
    }
    return false;
}

bool named_illuminant(const char *name, double rgb[3])
{
    for (size_t i = 0; i < COUNT_OF(illuminants); i++) {
        if (strcasecmp(name, illuminants[i].name) == 0) {
            double x = illuminants[i].x;
            double y = illuminants[i].y;
            xyz_to_rec709((double[]){x / y, 1, (1 - x - y) / y}, rgb);
            return true;
        }
    }
    return false;
}
