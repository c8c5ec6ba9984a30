/* OBBs around all the places that something passes through. */
#pragma once

#include "src/compile/scene.h"

/* As blend_primitives takes one to the other. */
Primitive obb_swept_by_primitive(PrimitiveVectors from, PrimitiveVectors to);

/* During one of some equal slices of the shutter, whose number is a power of two. */
Primitive obb_swept_by_movement(const Scene *scene, uint32_t movement, uint32_t slice,
                                uint32_t slices);

/* Those give a zeroed OBB where there is nothing to hit. */
bool obb_has_size(Primitive obb);

double area_of_sides(Vec3 size);
double obb_area(Primitive obb);
Primitive widened_obb(Primitive obb, float margin);
