/* What the film asks of a scene. */
#pragma once

#include "src/scene/compiler.h"

FilmSettings film_settings(const Node *node, const SceneOverrides *overrides);

/* A crop that reaches outside the film is the command line's fault. */
bool check_window(const FilmSettings *film, Error *error);
