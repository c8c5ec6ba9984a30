/* Paths through delta thin glass.
 *
 * Shadow rays pass through it, so a light sample finds the lights behind a window. For the MIS
 * weights to sum to 1, the BSDF ray that competes with that sample must pass through it too, with
 * its pdf and light-sample context unchanged, even after the last bounce. */
#pragma once

#include "kernels/bsdf/scatter.h"
#include "kernels/bsdf/thin_sheet.h"
#include "kernels/material/shading.h"
#include "kernels/wavefront/path.h"

/* Whether a path that has no bounces left may yet have to pass this hit. */
DEVICE bool may_pass_thin_glass(const Path *path, const Material *material, ShadeKind kind,
                                uint32_t features)
{
    return is_thin(material, kind, features) && path->pdf > 0.0f;
}

/* Makes a sample that passes the glass a continuation of the path's ray. */
DEVICE void continue_through_thin_glass(const Wave *wave, uint32_t slot, Path *path, float distance,
                                        BsdfSample *scatter, PackedLightContext *context)
{
    scatter->wi = path->direction;
    scatter->pdf = path->pdf;
    if (path->pdf > 0.0f) {
        *context = light_context_left_behind(wave, slot, distance);
        /* The emission that it finds belongs to the same layer as the light sample's. */
        path->layer--;
    }
}
