/* What a scene uses. Each pass is compiled for a few constant sets of these, and the smallest set
 * that covers the scene is launched, so a scene does not pay for what it lacks. */
#pragma once

enum {
    FEATURE_CURVED = 1 << 0,    /* primitives other than triangles */
    FEATURE_INSTANCES = 1 << 1, /* geometry in a space of its own */
    FEATURE_PASSABLE = 1 << 2,  /* hidden or cut-out surfaces, which some rays ignore */
    FEATURE_TEXTURES = 1 << 3,
    FEATURE_SORTING = 1 << 4,     /* materials other than diffuse, so paths are queued by kind */
    FEATURE_VOLUMES = 1 << 5,     /* solid glass or media, so paths know what they are inside */
    FEATURE_SEE_THROUGH = 1 << 6, /* windows or media, which dim shadow rays */
    FEATURE_ELABORATE_CUT_OUTS = 1 << 7, /* by a pattern, or within a mix */
    FEATURE_TRANSIENT = 1 << 8,          /* the film has bins, so paths know their length */
    FEATURE_PHOTONS = 1 << 9,            /* camera paths gather from a photon map */
    FEATURE_LAYERS = 1 << 10,            /* light is kept apart by how often it has bounced */
    FEATURE_TRANSPARENT = 1 << 11,       /* camera rays do not see the sky */
    FEATURE_ALL = (1 << 12) - 1,
};
