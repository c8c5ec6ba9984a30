/* What a scene uses. Each pass is compiled for a few constant sets of these, and the smallest set
 * that covers the scene is launched, so a scene does not pay for what it lacks. */
#pragma once

enum {
    FEATURE_CURVED = 1 << 0,     /* primitives other than triangles */
    FEATURE_INSTANCES = 1 << 1,  /* geometry in a space of its own */
    FEATURE_HIT_FILTER = 1 << 2, /* hidden or cut-out surfaces, whose hits a ray may reject */
    FEATURE_TEXTURES = 1 << 3,
    FEATURE_SORTING = 1 << 4,       /* materials other than diffuse, so paths are queued by kind */
    FEATURE_VOLUMES = 1 << 5,       /* solid glass or media, so paths know what they are inside */
    FEATURE_TRANSMITTANCE = 1 << 6, /* thin glass or media attenuate shadow rays */
    FEATURE_COMPLEX_CUT_OUTS = 1 << 7,   /* opacity from a pattern, a mix or vertex attributes */
    FEATURE_TRANSIENT = 1 << 8,          /* the film has bins, so paths know their length */
    FEATURE_PHOTONS = 1 << 9,            /* camera paths gather from a photon map */
    FEATURE_LAYERS = 1 << 10,            /* light is kept apart by how often it has bounced */
    FEATURE_TRANSPARENT_FILM = 1 << 11,  /* camera rays that miss give an alpha of 0 */
    FEATURE_VERTEX_ATTRIBUTES = 1 << 12, /* textures read further uv sets, or vertex alphas */
    FEATURE_PRINCIPLED_EXTENSIONS = 1 << 13, /* materials of the kind MATERIAL_EXTENDED */
    FEATURE_COARSE_MESHES = 1 << 14,         /* see kernels/material/terminator.h */
    FEATURE_TEXTURE_PROGRAMS = 1 << 15,      /* textures that are computed from others */
    FEATURE_SHADOW_CATCHER = 1 << 16,
    FEATURE_TRANSPARENT_GLASS = 1 << 17,  /* the sky behind smooth glass gives an alpha of 0 too */
    FEATURE_SUBSURFACE = 1 << 18,         /* paths may walk inside shapes */
    FEATURE_EMISSION_QUADTREES = 1 << 19, /* see kernels/light/emission_quadtree.h */
    FEATURE_LIGHT_GUIDE = 1 << 20,        /* see kernels/light/guide.h */
    FEATURE_SHADOWLESS = 1 << 21,         /* some shapes cast no shadow */
    FEATURE_MANIFOLDS = 1 << 22,          /* sharp lights are sampled through smooth glass */
    FEATURE_MOTION = 1 << 23,             /* shapes or lights are blurred; see kernels/motion/ */
    FEATURE_ALL = (1 << 24) - 1,

    /* Only among a scene's trace_features. */
    FEATURE_OPENED = 1 << 28,     /* see kernels/grid/opened.h */
    FEATURE_PLANE_TREE = 1 << 29, /* see kernels/grid/plane_tree.h */

    /* Never among a scene's. A subsurface walk adds it, so that shapes are closed. */
    FEATURE_FILLED_CUT_OUTS = 1 << 30,
};
