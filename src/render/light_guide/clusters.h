/* Cuts the light tree into the clusters that a light guide tells apart. */
#pragma once

#include "src/render/light_guide/surveyor.h"

enum { MAX_CLUSTERS = 48 };

/* Gives how many there are, in the order of their first nodes; 0 if the scene has no light tree. */
uint32_t cut_light_tree(const Scene *scene, const SurveyPoints *points,
                        LightCluster clusters[MAX_CLUSTERS]);
