/* Decides whether a light guide is used, by rendering a few pixels with it and without. */
#pragma once

#include "src/render/light_guide/surveyor.h"

bool guide_repays_its_cost(const Surveyor *surveyor, const LightGuide *guide);
