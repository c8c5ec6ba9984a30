/* The tone maps. Each takes scene radiance to a display's light, both in linear sRGB, in place. The
 * result may stray outside [0, 1], and is then to be clipped. */
#pragma once

void tonemap_neutral(double color[3]);
void tonemap_agx(double color[3]);
void tonemap_aces(double color[3]);
