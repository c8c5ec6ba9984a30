/* `laser` nodes; see kernels/light/laser.h. */
#pragma once

#include "src/compile/compiler.h"

bool add_laser(Compiler *compiler, const PlacedNode *placed);

/* Once they have all been added. */
void build_laser_cdf(Scene *scene);

/* Of them all, as a mean of the channels. */
double laser_power(const Scene *scene);
