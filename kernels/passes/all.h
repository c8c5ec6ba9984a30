/* The functions that list.h names. Only a back end includes this. */
#pragma once

#include "kernels/passes/accumulate.h"
#include "kernels/passes/adapt.h"
#include "kernels/passes/generate.h"
#include "kernels/passes/locate.h"
#include "kernels/passes/record.h"
#include "kernels/passes/shade.h"
#include "kernels/passes/sort.h"
#include "kernels/passes/splat.h"
#include "kernels/passes/whitted.h"
#include "kernels/photons/scatter.h"
