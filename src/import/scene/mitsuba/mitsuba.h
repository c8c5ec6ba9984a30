/* Scenes of Mitsuba 0.5, 0.6, 2 and 3. man/scn-import.7 tells what becomes what.
 *
 *   tree.c        the XML as a tree, with its defaults, includes and references
 *   parameters.c  a plugin's parameters; transforms.c and colors.c read two kinds of them
 *   mitsuba.c     the scene, whose plugins the other files translate, a class each */
#pragma once

#include "src/import/scene/importer.h"

void mitsuba_import(Importer *importer, const Source *source);
