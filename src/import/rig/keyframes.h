/* Interpolates between an animation's keys, as in appendix C of the glTF 2.0 specification. */
#pragma once

#include "src/import/rig/rig.h"

/* Writes the channel's `width` numbers. It holds its first and last values outside its keys. */
void sample_channel(const RigChannel *channel, double time, double *value);
