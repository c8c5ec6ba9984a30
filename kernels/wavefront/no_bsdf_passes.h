/* The functions that NO_BSDF_PASSES names. Only a back end includes this. */
#pragma once

#define BSDF_KINDS(X)

#include "kernels/film/accumulate.h"
#include "kernels/film/adaptive.h"
#include "kernels/integrators/centers.h"
#include "kernels/integrators/laser/emit.h"
#include "kernels/integrators/path_tracer.h"
#include "kernels/integrators/photon/emit.h"
#include "kernels/integrators/splat.h"
#include "kernels/wavefront/clip.h"
#include "kernels/wavefront/generate.h"
#include "kernels/wavefront/locate.h"
#include "kernels/wavefront/plan.h"
