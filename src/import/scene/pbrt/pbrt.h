/* The front end for the scenes of pbrt-v3 and pbrt-v4.
 *
 *   syntax/        a file's text becomes a list of directives
 *   pbrt.c         runs them: the graphics state, includes, names and instances
 *   transforms.c   the directives that change the current transform
 *   parameters.c   a directive's parameters, by name
 *   colors.c       colour spaces and spectra, as Rec. 709
 *   operand.c      arithmetic on constants and textures
 *   view.c         the film, the camera and the integrator
 *
 * The other files each translate one kind of thing, and are declared in translator.h. */
#pragma once

#include "src/import/scene/importer.h"

void pbrt_import(Importer *importer, const Source *source);
