/* The part of a scene that photons from distant lights are aimed at. */
#pragma once

#include "src/compile/compiler.h"

/* The scene's bounds without its backdrop: planes, and a few vast or distant primitives. It is
 * empty if there is nothing else. */
Box foreground_bounds(Compiler *compiler);
