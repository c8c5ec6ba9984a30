/* The statements of a converted scene. */
#pragma once

#include "src/base/text.h"
#include "src/compile/scene.h"
#include "src/convert/outline.h"

/* The overrides' size, samples and seed replace the film's. */
void write_statements(Text *text, const Outline *outline, const SceneOverrides *overrides);
