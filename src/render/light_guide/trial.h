/* Decides whether a light guide is used, by rendering a few pixels with it and without. */
#pragma once

#include "src/render/light_guide/surveyor.h"

/* The most efficient way to render. */
typedef enum { VERDICT_UNGUIDED, VERDICT_UNSTEERED, VERDICT_GUIDED } Verdict;

Verdict try_guide(const Surveyor *surveyor, const LightGuide *guide);
