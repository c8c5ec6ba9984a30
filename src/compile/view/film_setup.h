/* The film's settings, and what they require of the kernels. */
#pragma once

#include "src/compile/compiler.h"

FilmSettings film_settings(const Node *node, const SceneOverrides *overrides);

/* A crop that reaches outside the film is the command line's fault. */
bool check_window(const FilmSettings *film, Error *error);

/* Once the integrator is known: sets the features and accumulators that the film's planes need. */
bool set_up_film(Compiler *compiler);
