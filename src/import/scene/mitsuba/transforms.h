/* What the translation does with transforms. */
#pragma once

#include "src/compile/double3.h"
#include "src/import/rig/affine.h"
#include "src/import/scene/importer.h"

enum { AXIS_X, AXIS_Y, AXIS_Z, ORIGIN };

Double3 affine_column(const Affine *affine, int column);
Affine affine_of_axes(Double3 x, Double3 y, Double3 z, Double3 origin);

/* `w` is 1 for a point and 0 for a direction. */
Double3 affine_times(const Affine *affine, const double vector[3], double w);

/* Axes of length 1 at right angles, whose Z is `z`, as Mitsuba 3 chooses them. */
Affine frame_around(Double3 z, Double3 origin);

void draft_affine(Draft draft, const Affine *affine);
void draft_double3(Draft draft, Property property, Double3 vector);
