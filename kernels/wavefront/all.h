/* The functions that list.h names. Only a back end includes this. */
#pragma once

#include "kernels/film/accumulate.h"
#include "kernels/film/adaptive.h"
#include "kernels/integrators/aovs.h"
#include "kernels/integrators/path_tracer.h"
#include "kernels/integrators/photon/scatter.h"
#include "kernels/integrators/splat.h"
#include "kernels/integrators/whitted.h"
#include "kernels/wavefront/generate.h"
#include "kernels/wavefront/locate.h"
#include "kernels/wavefront/sort.h"
