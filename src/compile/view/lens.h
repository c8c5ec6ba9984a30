/* How a camera maps directions to pixels: its focal lengths, principal point and distortion. */
#pragma once

#include "src/compile/view/viewpoint.h"
#include "src/film/settings.h"

/* A centred lens whose picture has this height, at a distance of 1 if it is a perspective. */
void set_view_height(Viewpoint *view, const FilmSettings *film, double height);

/* [fx, fy, cx, cy] are in pixels of an image of `size`. They are scaled by the heights, and stay
 * centred across, so that a film of another size keeps the view. */
void set_intrinsics(Viewpoint *view, const FilmSettings *film, const double intrinsics[4],
                    const double size[2]);

/* [k1, k2, p1, p2, k3]. Call it last. False if some of the film's edge gets no direction, since the
 * distortion folds back before it. */
bool set_distortion(Viewpoint *view, const FilmSettings *film, const double coefficients[5]);
