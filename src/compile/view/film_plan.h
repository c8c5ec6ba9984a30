/* What the film asks of a scene. */
#pragma once

#include "src/compile/compiler.h"

FilmSettings film_settings(const Node *node, const SceneOverrides *overrides);

/* A crop that reaches outside the film is the command line's fault. */
bool check_window(const FilmSettings *film, Error *error);

/* Once the integrator is known: the features, lanes and names that the film's planes need. */
bool plan_film(Compiler *compiler);
