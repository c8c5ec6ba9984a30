/* What each integrator needs of a scene, and what it cannot do with one. */
#pragma once

#include "src/compile/compiler.h"

/* The path settings, but for the camera and those that depend on the lights. */
PathSettings integrator_settings(const Node *node, const FilmSettings *film, int frame);

/* Compiles the lights, unless the integrator has no use for any, and all else that it needs. */
bool compile_integrator(Compiler *compiler);
