/* Put before every file of the fuzzer's build. A runaway scene then meets its limit within
 * milliseconds, and the fuzzer's short inputs can reach the code that enforces each one. */
#pragma once

#include "src/description/limits.h"

#define LIMIT_DEPTH 64
#define LIMIT_LEVELS 500
#define LIMIT_ITEMS 5000
#define LIMIT_NODES 1000
#define LIMIT_NAMES 1000
#define LIMIT_STEPS 50000
#define LIMIT_VALUE_MIB 2
