/* The shapes that become triangles. Each function fills the translator's mesh, which is empty, with
 * faces whose front is pbrt's before any ReverseOrientation. One that is false has no such type. */
#pragma once

#include "src/import/scene/pbrt/translator.h"

/* meshes.c: the shapes that list their vertices. */
bool pbrt_read_mesh(const Parameters *parameters, const char *type, PbrtMesh *mesh);
void pbrt_read_ply(const Parameters *parameters, PbrtMesh *mesh);

/* Winds each face as pbrt sides it: by its normals if it has any. Returns whether any changed. */
bool pbrt_orient_mesh(PbrtMesh *mesh, bool is_reversed);

double pbrt_mesh_area(const PbrtMesh *mesh, const Affine *transform);

/* Adds the faces of a lattice of vertices that starts at `first`, row after row. */
void pbrt_add_lattice(PbrtMesh *mesh, size_t first, size_t columns, size_t rows);

/* The parameter's numbers, `width` at a time. It is an error if there are none. */
const double *pbrt_required(const Parameters *parameters, const char *name, size_t width,
                            size_t *count);

/* tessellate.c: quadrics and NURBS. */
bool pbrt_tessellate(const Parameters *parameters, const char *type, PbrtMesh *mesh);

/* subdivide.c: refines the control mesh that is there. */
void pbrt_subdivide(const Parameters *parameters, PbrtMesh *mesh);

/* curves.c */
void pbrt_sweep_curve(const Parameters *parameters, PbrtMesh *mesh);

#define APPEND_NUMBERS(array, numbers, count) \
    memcpy(array_extend(array, count), numbers, (count) * sizeof(double))
