/* Finds slivers that run one way, and sheets that face one way. Cubic cells on the world's axes
 * suit neither: each item fills many cells, and each cell holds many items. */
#pragma once

#include "src/render/grid/partition/items.h"

/* An item's principal axes and sizes. */
typedef struct {
    Vec3 center;
    Vec3 long_axis;
    Vec3 normal;
    float length;
    float width;
    float thickness;
    uint32_t id;
} ItemShape;

/* It has no length if no ray can hit the item. */
ItemShape item_shape(const Items *items, uint32_t id);

typedef struct {
    ARRAY(ItemShape) shapes;
    float weight; /* the members that each stands for */
} ShapeSample;

/* Large enough to have some neighbours within it. Release its shapes. */
ShapeSample sample_shapes(const Items *items, Members members);

typedef enum { ALIGNED_SLIVERS, ALIGNED_SHEETS } AlignmentKind;

/* The slivers whose long axes, or the sheets whose normals, lie within a double cone. */
typedef struct {
    AlignmentKind kind;
    Vec3 axis;
    float cosine;
    float min_length;
} Alignment;

bool is_aligned(const Alignment *alignment, const ItemShape *shape);

/* The cone with this half angle, in radians, that has most of the sample's length. */
Alignment find_alignment(const ShapeSample *sample, AlignmentKind kind, float angle);

/* The share of the length of the sample's slivers, or sheets, that is aligned. */
float aligned_share(const ShapeSample *sample, const Alignment *alignment);

uint32_t count_aligned(const ShapeSample *sample, const Alignment *alignment);

/* Across its thin sides, an item's neighbourhood reaches this share of its length each way. */
#define NEIGHBOURHOOD 0.125f

/* How many aligned members lie in the neighbourhood of one, on average. */
float count_neighbours(const ShapeSample *sample, const Alignment *alignment);
