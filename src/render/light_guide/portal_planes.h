/* Finds the planes that openings lie in, from rays that narrowly miss them. */
#pragma once

#include "src/render/light_guide/portal_fit.h"
#include "src/render/light_guide/surveyor.h"

/* `points` tell which ways the scene's surfaces face. The rays that turn out not to miss are added
 * to `strays`. */
PortalPlanes find_portal_planes(const Surveyor *surveyor, const SurveyPoints *points,
                                const EscapedRays *rays, EscapedRays *strays);
