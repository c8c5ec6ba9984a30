/* A triangle mesh as a file describes it: plain arrays that know nothing of scenes or devices. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "kernels/bsdf/parameter_table.h"
#include "src/base/array.h"
#include "src/base/error.h"
#include "src/import/image/texels.h"

#define MESH_NONE UINT32_MAX

/* Values that the triangles' corners refer to. Each attribute has indices of its own, as in OBJ,
 * so that a seam in the texture does not split the surface. */
typedef struct {
    float *values;     /* NULL if the mesh lacks this attribute */
    uint32_t count;    /* of vectors, not of floats */
    uint32_t *indices; /* three a triangle, MESH_NONE at a corner that has no value; NULL means
                          the same as the positions' */
} MeshAttribute;

enum { MESH_UV_SETS = 8 };

typedef enum { MESH_REPEAT, MESH_CLAMP, MESH_MIRROR } MeshWrap;

/* An image that a material names. Texture coordinates are scaled, turned and then offset. */
typedef struct {
    char *path; /* ready to open, or a label unique to an embedded image; NULL if there is none */
    uint32_t uv_set;
    float scale[2];
    float rotation; /* in radians, counter-clockwise about (0, 0) */
    float offset[2];
    MeshWrap wrap[2];  /* along u and v */
    int channel;       /* 0 to 3 for r, g, b, a; -1 if the file does not say */
    bool is_as_stored; /* the image's own orientation and colour space do not count, as in glTF */
    bool nearest;
    const char *embedded; /* the image's undecoded bytes, which its Model owns; or NULL */
    size_t image;         /* the index of those among the Model's images */
    size_t embedded_size;
    uint64_t embedded_hash; /* what the hash of a file with those bytes would be */
} MeshMap;

typedef enum {
    MESH_DIFFUSE,
    MESH_GLASS,
    MESH_PRINCIPLED,
    /* `color` is the diffuse colour, `specular_color` what is reflected head on, and `roughness`
     * the glossiness, as in KHR_materials_pbrSpecularGlossiness. */
    MESH_SPECULAR_GLOSSINESS,
} MeshMaterialKind;

#define MESH_FIELD_Number(name) float name;
#define MESH_FIELD_Index(name) float name;
#define MESH_FIELD_Color(name) float name[3];
#define MESH_FIELD_Lengths(name) float name[3];
#define AS_MESH_FIELDS(ID, name, type, ...) MESH_FIELD_##type(name)
#define AS_MESH_MAPS(ID, name, ...) MeshMap name##_map;

/* Colours are linear. A map multiplies the value beside it. */
typedef struct {
    char *name;
    bool defined; /* false if faces use the name but no library describes it */
    MeshMaterialKind kind;
    float color[3];
    float emission[3];
    float opacity;
    float roughness;
    float metallic;
    float ior;
    float bump_height;
    bool thin;               /* what transmits is a sheet, not the boundary of a solid */
    float absorption[3];     /* inside the solid, for each unit of length in the model's space */
    bool two_sided;          /* its emission leaves the back too */
    bool faded_by_vertices;  /* the mesh's alphas multiply `opacity` */
    float alpha_cutoff;      /* if above 0, an opacity below it is 0, and any other is 1 */
    float normal_scale;      /* multiplies the normal map's x and y */
    bool tinted_by_vertices; /* the mesh's colours multiply `color` */
    bool emission_tinted_by_vertices;
    bool is_unlit; /* its `emission` is the base colour, and its `color` is black */
    MeshMap color_map;
    MeshMap emission_map;
    MeshMap opacity_map;
    MeshMap roughness_map;
    MeshMap metallic_map;
    MeshMap normal_map;
    MeshMap bump_map;

    LOBE_PARAMETERS(AS_MESH_MAPS)     /* such as `sheen_map` */
    MeshMap anisotropy_direction_map; /* red and green hold a direction, as a normal map's do */
    MeshMap clearcoat_normal_map;     /* only with has_clearcoat_normal */
    LOBE_PARAMETERS(AS_MESH_FIELDS)   /* such as `sheen` */
    float thinnest_film;              /* what a 0 in iridescence_thickness_map stands for */
    float clearcoat_normal_scale;
    bool has_clearcoat_normal; /* the clearcoat does not follow normal_map and bump_map */
} MeshMaterial;

#define AS_MESH_MAP_ID(ID, ...) MESH_MAP_##ID,
enum { MESH_LAST_OTHER_MAP = 8, LOBE_PARAMETERS(AS_MESH_MAP_ID) MESH_MAP_COUNT };

/* For a loop over all of a material's maps. */
MeshMap *mesh_material_map(MeshMaterial *material, int index);

/* Triangles that belong to one object of a file. They last until the next such run starts. */
typedef struct {
    uint32_t first_triangle;
    uint32_t part; /* 1 + the object's index */
} MeshPart;

typedef struct {
    uint32_t triangle_count; /* 0 for points or lines, whose attributes have no indices */
    MeshAttribute positions; /* x, y, z; finite; counter-clockwise is the front */
    MeshAttribute normals;   /* x, y, z; finite, but of any length */
    MeshAttribute tangents;  /* x, y, z along u, then w: cross(normal, xyz) * w is along v */
    MeshAttribute uvs[MESH_UV_SETS]; /* u, v; (0, 0) is the bottom left */
    MeshAttribute colors;            /* linear r, g, b */
    MeshAttribute alphas;            /* one number, from 0 to 1 */
    uint32_t *triangle_materials;    /* an index or MESH_NONE for each triangle; or NULL */
    ARRAY(MeshMaterial) materials;   /* with those that a library defines and no face uses */
    ARRAY(MeshPart) parts;           /* none, or they cover all the triangles and none is empty */
    ARRAY(char *) companions;        /* other files that were read, such as an OBJ's MTL */
    FileRecords sources;             /* as a Model's, which takes them over */
    uint32_t line_count;
    uint32_t *line_ends; /* two vertices a line */
    float radius;        /* of points or lines that are part of a model; 0 for a bare cloud */
    uint64_t pose_key; /* in a rig's pose, a hash of all that it depends on but the file; else 0 */
} Mesh;

/* Reads an OBJ, PLY, STL or XYZ file. The error names the file, and the line or byte offset.
 * Safe to call from several threads at once. */
bool mesh_read(Mesh *mesh, const char *path, Error *error);

/* The suffixes that mesh_read knows, such as ".obj"; NULL past the last. */
const char *mesh_suffix(size_t index);

/* The memory that it holds, but for its materials. */
size_t mesh_bytes(const Mesh *mesh);

void mesh_free(Mesh *mesh);

/* Reads a map's image, be it a file or embedded. Safe to call from several threads at once. */
bool mesh_map_read(Texels *texels, const MeshMap *map, Error *error);
