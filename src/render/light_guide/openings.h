/* Finds the openings through which enclosed parts of a scene see the sky. */
#pragma once

#include "src/render/light_guide/cells.h"
#include "src/render/light_guide/portal_fit.h"

/* Gives how many portals it takes to cover them. */
uint32_t find_openings(const Surveyor *surveyor, const CellTree *tree, Portal portals[MAX_PORTALS]);
