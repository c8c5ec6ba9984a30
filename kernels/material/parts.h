/* A principled material is a blend of three parts: metal, glass and coated diffuse. With
 * extensions, a kernel for all three is much slower than one for each. So the path tracer shades a
 * material with MATERIAL_BY_PARTS as one part alone, under the material's layers. If it has
 * several, a hit chooses one by its share, as it would of a mix. */
#pragma once

#include "kernels/material/material.h"
#include "kernels/sampling/distributions.h"

DEVICE bool is_part(ShadeKind kind)
{
    return kind == SHADE_METAL_PART || kind == SHADE_GLASS_PART || kind == SHADE_DIFFUSE_PART;
}

/* A bit for the ShadeKind of each part that the material has, if no texture sets their shares. */
DEVICE uint32_t parts_of(const Material *material)
{
    bool has_dielectric = material->metallic.value < 1.0f;
    return (material->metallic.value > 0.0f ? 1u << SHADE_METAL_PART : 0) |
           (has_dielectric && material->transmission > 0.0f ? 1u << SHADE_GLASS_PART : 0) |
           (has_dielectric && material->transmission < 1.0f ? 1u << SHADE_DIFFUSE_PART : 0);
}

DEVICE bool is_one_part(uint32_t parts)
{
    return (parts & (parts - 1u)) == 0;
}

/* `u` is the number that chooses a lobe, so the parts are stratified along with their lobes and the
 * lights. It is then uniform again. */
DEVICE ShadeKind choose_part(const Material *material, float *u)
{
    if (choose(u, clampf(material->metallic.value, 0.0f, 1.0f))) {
        return SHADE_METAL_PART;
    }
    return choose(u, clampf(material->transmission, 0.0f, 1.0f)) ? SHADE_GLASS_PART
                                                                 : SHADE_DIFFUSE_PART;
}

/* The shares become constants, so a part's kernel has no code for the others. */
DEVICE void keep_only_part(Bsdf *bsdf, ShadeKind part)
{
    bsdf->is_lone_part = true;
    bsdf->metallic = part == SHADE_METAL_PART ? 1.0f : 0.0f;
    bsdf->transmission = part == SHADE_GLASS_PART ? 1.0f : 0.0f;
    if (part != SHADE_DIFFUSE_PART) {
        bsdf->diffuse_transmission = 0.0f;
        bsdf->subsurface = 0.0f;
    }
}
