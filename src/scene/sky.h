/* Makes the tables that kernels/lights/sky_map.h samples a textured sky with. */
#pragma once

#include "src/scene/compiler.h"

/* Completes a map whose texture is set and has been read. Gives the sky's average radiance. */
float add_sky_tables(Compiler *compiler, SkyMap *map);
