#include "src/import/image/exr/exr_color.h"

#include "src/base/memory.h"
#include "src/import/image/color_space.h"

/* The Color Interop Forum's names for linear spaces, which Blender writes. NULL for any other. */
static const Primaries *primaries_named(const char *name)
{
    static const struct {
        const char *name;
        const Primaries *primaries;
    } SPACES[] = {{"lin_rec709_", &REC_709},   {"lin_rec2020_", &REC_2020},
                  {"lin_p3d65_", &DISPLAY_P3}, {"lin_ap0_", &ACES_AP0},
                  {"lin_ap1_", &ACES_AP1},     {"data", &REC_709},
                  {"unknown", &REC_709}};
    for (size_t i = 0; i < COUNT_OF(SPACES); i++) {
        if (strncmp(name, SPACES[i].name, strlen(SPACES[i].name)) == 0) {
            return SPACES[i].primaries;
        }
    }
    return NULL;
}

/* By OpenEXR's convention, these primaries mean XYZ itself, whose "white" nothing is adapted to. */
static bool is_xyz(const exr_attr_chromaticities_t *c)
{
    return c->red_x == 1 && c->red_y == 0 && c->green_x == 0 && c->green_y == 1 && c->blue_x == 0 &&
           c->blue_y == 0;
}

static void declare_chromaticities(Texels *texels, const exr_attr_chromaticities_t *c)
{
    Primaries primaries = {{{(double)c->red_x, (double)c->red_y},
                            {(double)c->green_x, (double)c->green_y},
                            {(double)c->blue_x, (double)c->blue_y},
                            {(double)c->white_x, (double)c->white_y}}};
    declare_color_space(texels, NULL,
                        is_xyz(c) ? xyz_to_rec_709() : adapted_to_rec_709(rgb_to_xyz(&primaries)));
}

static bool declare_from_part(Texels *texels, exr_const_context_t file, int part)
{
    exr_attr_chromaticities_t chromaticities;
    const char *name = NULL;
    if (exr_attr_get_chromaticities(file, part, "chromaticities", &chromaticities) ==
        EXR_ERR_SUCCESS) {
        declare_chromaticities(texels, &chromaticities);
        return true;
    }
    if (exr_attr_get_string(file, part, "colorInteropID", NULL, &name) != EXR_ERR_SUCCESS ||
        !name) {
        return false;
    }
    const Primaries *primaries = primaries_named(name);
    if (primaries) {
        declare_color_space(texels, NULL, adapted_to_rec_709(rgb_to_xyz(primaries)));
    } else {
        texels->unhonoured = "a colorInteropID that is no common linear space";
    }
    return true;
}

void exr_declare_color_space(Texels *texels, exr_const_context_t file, int part)
{
    if (!declare_from_part(texels, file, part)) {
        declare_from_part(texels, file, 0);
    }
}
