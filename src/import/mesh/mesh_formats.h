/* One reader for each mesh format. A new one is declared here and listed in mesh.c. Each fills a
 * zeroed mesh, which the caller releases if it fails. */
#pragma once

#include "src/import/contents.h"
#include "src/import/mesh/mesh.h"

bool obj_read(Mesh *mesh, const Contents *contents, Error *error);
bool ply_read(Mesh *mesh, const Contents *contents, Error *error);
bool stl_read(Mesh *mesh, const Contents *contents, Error *error);
bool xyz_read(Mesh *mesh, const Contents *contents, Error *error);

/* A material with default values and no maps. It takes over `name`. */
MeshMaterial mesh_material_make(char *name);

/* Appends such a material, and gives its index. */
uint32_t mesh_add_material(Mesh *mesh, char *name);

/* Appends the material, with its own copies of the name and the paths, and gives its index. */
uint32_t mesh_copy_material(Mesh *mesh, MeshMaterial material);

/* The roughness whose highlight is as wide as that of a Phong exponent. */
float roughness_of_exponent(float exponent);

/* Makes the material anisotropic. Its GGX alpha is multiplied by `along` in the direction of its
 * anisotropy, and by the smaller `across` in the other. The roughness must have been read. */
void mesh_material_stretch(MeshMaterial *material, float along, float across);

/* The same for an anisotropy as Burley's Disney BRDF has it, and Blender and Arnold after it. */
void mesh_material_stretch_as_disney(MeshMaterial *material, float anisotropy);

/* Brings whatever values the file had into the ranges that a renderer expects. */
void mesh_material_clamp(MeshMaterial *material);

void mesh_material_free(MeshMaterial *material);
