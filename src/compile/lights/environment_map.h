/* Makes the marginal and conditional CDFs with which kernels/light/environment_map.h samples a
 * textured sky. */
#pragma once

#include "src/compile/compiler.h"

/* Completes a map whose texture is set and bound. If its width is 0, the texture decides how many
 * cells it has. Gives the sky's average radiance. */
float add_sky_tables(Compiler *compiler, EnvironmentMap *map);
