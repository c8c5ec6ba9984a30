/* Makes the marginal and conditional CDFs with which kernels/light/environment_map.h samples a
 * textured sky. */
#pragma once

#include "src/compile/compiler.h"

/* Completes a map whose texture is set and bound. Gives the sky's average radiance. */
float add_sky_tables(Compiler *compiler, EnvironmentMap *map);
