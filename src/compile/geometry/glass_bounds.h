/* A few boxes around all of a scene's smooth solid glass, at which manifold sampling aims. */
#pragma once

#include "src/compile/flat_scene.h"
#include "src/compile/scene.h"

void bound_smooth_glass(FlatScene *flat, const Scene *scene);
