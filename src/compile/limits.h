/* How large a scene may be. Each limit lies well above real use, and is stated in man/scn.5. */
#pragma once

enum {
    MAX_NESTING = 4000,                 /* of groups and instances */
    MAX_PLACEMENTS = 50 * 1000 * 1000,  /* of instances and lights, with nesting multiplied out */
    MAX_SURFACES = 100 * 1000 * 1000,   /* shapes, once for each material binding */
    MAX_PRIMITIVES = 500 * 1000 * 1000, /* in one geometry */
    MAX_EMITTERS = 100 * 1000 * 1000,   /* emitting primitives, as placed */
    MAX_SPLAT_POINTS = 1000 * 1000 * 1000,
};

#define MAX_COORDINATE 1e12f
