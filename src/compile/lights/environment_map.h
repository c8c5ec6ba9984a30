/* Makes the tables that kernels/light/environment_map.h samples a textured sky with. */
#pragma once

#include "src/compile/compiler.h"

/* Completes a map whose texture is set and has been read. Gives the sky's average radiance. */
float add_sky_tables(Compiler *compiler, EnvironmentMap *map);
