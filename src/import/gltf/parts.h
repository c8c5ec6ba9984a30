/* The steps of reading a glTF file into a rig. gltf.c gives their order. */
#pragma once

#include "src/import/gltf/document.h"

/* Refuses a file that requires an unknown extension, and warns of those that it only uses. */
bool gltf_check_extensions(Gltf *gltf);

/* Warns of an extension, unless it is handled or changes no picture. */
void gltf_note_extension(Gltf *gltf, const char *name);

/* The tree of nodes, with their transforms, and which of them the scene shows. Adds the nodes of
 * the scene that have a camera to `cameras`. */
typedef ARRAY(uint32_t) NodeIndices;
bool gltf_read_nodes(Gltf *gltf, NodeIndices *cameras);

bool gltf_read_cameras(Gltf *gltf, const NodeIndices *nodes);
bool gltf_read_lights(Gltf *gltf);

/* The meshes of the shown nodes, with their materials, variants, morph weights and instances. */
bool gltf_read_meshes(Gltf *gltf);

bool gltf_read_skins(Gltf *gltf);
bool gltf_read_animations(Gltf *gltf);

/* What a primitive asks of its material. */
typedef struct {
    bool has_colors;
    bool has_alphas;
    bool has_faces;
} MaterialUse;

/* The index in the rig of the object's `material`; MESH_NONE if it has none. */
uint32_t gltf_material(Gltf *gltf, json_t *object, MaterialUse use);

/* Fills a map from a textureInfo. It stays without a path if there is no image that can be read. */
void gltf_read_map(Gltf *gltf, json_t *texture_info, MeshMap *map);

/* Makes the materials of inverted-hull outlines transparent, with a warning. It needs the model. */
void gltf_hide_outlines(Gltf *gltf);

/* Copies the images that the materials use out of the buffers, and points their maps at them. */
void gltf_keep_images(Gltf *gltf);
