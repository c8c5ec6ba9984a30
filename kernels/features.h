/* What a scene uses. Each pass is compiled for a few constant sets of these, and the smallest set
 * that covers the scene is launched, so a scene does not pay for what it lacks. */
#pragma once

enum {
    FEATURE_CURVED = 1 << 0,    /* primitives other than triangles in a grid */
    FEATURE_INSTANCES = 1 << 1, /* geometry in a space of its own */
    FEATURE_PASSABLE = 1 << 2,  /* surfaces that some rays pass through */
    FEATURE_ALL = (1 << 3) - 1,
};
