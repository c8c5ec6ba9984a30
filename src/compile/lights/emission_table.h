/* Tabulates a textured emitter: the mean radiance of each primitive, for the light tree, and the
 * quadtrees of kernels/light/emission_quadtree.h for those whose radiance is uneven. */
#pragma once

#include "src/base/map.h"
#include "src/compile/lights/light_tree.h"
#include "src/compile/lights/texel_ranges.h"

typedef struct {
    float radiance; /* above 0 unless the primitive has no area, since samples can miss a lamp */
    uint32_t root;  /* of its quadtree, or NONE */
} PrimitiveEmission;

/* What the emitters of one scene share. Set the first two, and zero the rest. */
typedef struct {
    QuadtreeNodes *nodes;
    size_t table_count; /* that will be made: the more, the coarser each is */
    ARRAY(TexelRanges) images;
    Map image_by_texture;
} EmissionTabulator;

/* Gives an entry for each of the surface's primitives, which the caller releases. The surface is in
 * the view's world. */
PrimitiveEmission *tabulate_emission(EmissionTabulator *tabulator, const SceneView *view,
                                     const Surface *surface, uint32_t primitive_count);

void emission_tabulator_free(EmissionTabulator *tabulator);
