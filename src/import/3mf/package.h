/* What the parts of the 3MF reader share. A package has one or more model parts. Each lists
 * resources, which are objects and groups of properties, by ids of its own. */
#pragma once

#include "src/import/3mf/archive.h"
#include "src/import/mesh/mesh_builder.h"
#include "src/import/model.h"
#include "src/import/rig/affine.h"
#include "src/import/xml.h"

typedef struct {
    uint32_t part; /* its entry in the archive */
    uint32_t id;
} ResourceKey;

/* What a triangle's corner can refer to. */
typedef struct {
    uint32_t material; /* among the package's */
    float color[3];    /* sRGB, from 0 to 255 */
    float uv[2];
} SurfaceProperty;

typedef struct {
    size_t first, count; /* among the package's properties */
    uint32_t material;   /* a texture's, or that of its group's coordinates */
} PropertyGroup;

/* A use of an object, by another or by the build. */
typedef struct {
    ResourceKey object;
    Affine transform;
} Component;

typedef ARRAY(Component) Components;

typedef struct {
    char *name;
    Mesh mesh;           /* until the model takes it over */
    uint32_t model_mesh; /* MESH_NONE until then */
    Components components;
} Object;

typedef struct {
    Model *model;
    const char *path;
    Error *error;
    Archive *archive;
    Map warnings;
    ARRAY(uint32_t) parts; /* the root first, and then those that it refers to */
    Map known_parts;
    uint32_t part; /* the one being read */
    double metres; /* in the root's unit */
    Components build;

    Mesh palette; /* has only materials, which meshes copy */
    ARRAY(SurfaceProperty) properties;
    ARRAY(PropertyGroup) groups; /* the last is the one being read */
    Map group_by_key;
    IndexArray sources; /* the base materials of its composites, or its layers' groups */

    ARRAY(Object) objects; /* the last is the one being read, if `is_in_object` */
    Map object_by_key;
    bool is_in_object;
    MeshBuilder builder;
    Map material_in_mesh; /* from the palette's index */
    uint32_t default_group, default_index;
} Package;

/* Each reads the element if it is one of its own. */
bool read_property_element(Package *package, const XmlElement *element);
bool read_object_element(Package *package, const XmlElement *element);

/* At the end of any element. */
bool end_object_element(void *package, const XmlElement *element);

/* `group_id` is one of the current part's. NULL if there is no such property. */
const SurfaceProperty *find_surface_property(const Package *package, uint32_t group_id,
                                             uint32_t index);

/* An attribute that is an id or an index. MESH_NONE if it is missing, or no such number. */
uint32_t index_attribute(const XmlElement *element, const char *name);

/* Warns once for each name. */
void warn_of_unsupported(Package *package, const char *name);
