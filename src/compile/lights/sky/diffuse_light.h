/* The light in the air that has been scattered or reflected already, for a sun of irradiance 1. It
 * depends only on the height and on the sun's angle there, so one table serves every time of day.
 */
#pragma once

#include "src/compile/lights/sky/air.h"

enum { LIGHT_HEIGHTS = 16, LIGHT_SUN_ANGLES = 56 };

typedef struct {
    Spectrum mean_radiance[LIGHT_HEIGHTS][LIGHT_SUN_ANGLES]; /* over all directions */
    Spectrum ground_irradiance[LIGHT_SUN_ANGLES];
} DiffuseLight;

void find_diffuse_light(DiffuseLight *light, const Air *air);

Spectrum mean_radiance_at(const DiffuseLight *light, double radius, double sun_mu);
