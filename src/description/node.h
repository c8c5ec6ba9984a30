/* Checked nodes: what a scene evaluates to.
 *
 * A node has passed every check of the table in node_table.c, and never changes. One that is named
 * once and used many times is one pointer. It lives until its description is cleared for the next
 * frame.
 *
 * An accessor gives the value that the scene set, or else the table's default. A property that the
 * node's type lacks reads as unset, and as zero. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "kernels/bsdf/parameter_table.h"
#include "src/description/operations.h"
#include "src/description/pixels.h"
#include "src/diagnostics/place.h"

typedef enum {
    NODE_FILM,
    NODE_BINS,
    NODE_CAMERA,
    NODE_VIEWS,
    NODE_PATH,
    NODE_WHITTED,
    NODE_PHOTON,
    NODE_SPLAT,
    NODE_SPHERE,
    NODE_BOX,
    NODE_PLANE,
    NODE_QUAD,
    NODE_DISK,
    NODE_CYLINDER,
    NODE_MESH,
    NODE_POINTS,
    NODE_GROUP,
    NODE_INSTANCE,
    NODE_POINT_LIGHT,
    NODE_SPOT_LIGHT,
    NODE_SUN,
    NODE_ENVIRONMENT,
    NODE_SKY,
    NODE_LASER,
    NODE_DIFFUSE,
    NODE_METAL,
    NODE_GLASS,
    NODE_PLASTIC,
    NODE_PRINCIPLED,
    NODE_MIX,
    NODE_INVISIBLE,
    NODE_SHADOW_CATCHER,
    NODE_MEDIUM,
    NODE_IMAGE,
    NODE_CHECKER,
    NODE_NOISE,
    NODE_VERTEX_COLOR,
    NODE_COORDINATE,
    NODE_RAMP,
    NODE_MATH,
    NODE_TYPE_COUNT
} NodeType;

/* What a type is for. These are bits, so that a property can accept several. */
typedef enum {
    CLASS_FILM = 1 << 0,
    CLASS_CAMERA = 1 << 1, /* views too */
    CLASS_INTEGRATOR = 1 << 2,
    CLASS_SHAPE = 1 << 3, /* groups and instances too */
    CLASS_LIGHT = 1 << 4,
    CLASS_MATERIAL = 1 << 5,
    CLASS_TEXTURE = 1 << 6,
    CLASS_MEDIUM = 1 << 7,
    CLASS_BINS = 1 << 8,
} NodeClass;

/* Every property name, once. `render --describe` lists a type's properties in this order.
 * The rows of LOBE_PARAMETERS go to a second macro, whose name is X's with _OF_LOBE after it. */
#define PROPERTIES(X)                               \
    X(SIZE, "size")                                 \
    X(SAMPLES, "samples")                           \
    X(FILTER, "filter")                             \
    X(SEED, "seed")                                 \
    X(TRANSPARENT, "transparent")                   \
    X(TRANSPARENT_GLASS, "transparent_glass")       \
    X(AOVS, "aovs")                                 \
    X(NOISE, "noise")                               \
    X(DENOISE, "denoise")                           \
    X(PRECISION, "precision")                       \
    X(EXPOSURE, "exposure")                         \
    X(TONEMAP, "tonemap")                           \
    X(ALPHA_THRESHOLD, "alpha_threshold")           \
    X(TRANSIENT, "transient")                       \
    X(COUNT, "count")                               \
    X(START, "start")                               \
    X(WIDTH, "width")                               \
    X(OVERFLOW, "overflow")                         \
    X(UNWARP, "unwarp")                             \
    X(POSITION, "position")                         \
    X(LOOK_AT, "look_at")                           \
    X(UP, "up")                                     \
    X(PROJECTION, "projection")                     \
    X(FOV, "fov")                                   \
    X(HEIGHT, "height")                             \
    X(APERTURE, "aperture")                         \
    X(FOCUS, "focus")                               \
    X(NEAR, "near")                                 \
    X(SHUTTER, "shutter")                           \
    X(INTRINSICS, "intrinsics")                     \
    X(DISTORTION, "distortion")                     \
    X(BOUNCES, "bounces")                           \
    X(CLAMP, "clamp")                               \
    X(AMBIENT, "ambient")                           \
    X(PHOTONS, "photons")                           \
    X(FALLOFF, "falloff")                           \
    X(CENTER, "center")                             \
    X(FROM, "from")                                 \
    X(TO, "to")                                     \
    X(RADIUS, "radius")                             \
    X(CAPPED, "capped")                             \
    X(MIN, "min")                                   \
    X(MAX, "max")                                   \
    X(POINT, "point")                               \
    X(NORMAL, "normal")                             \
    X(CORNER, "corner")                             \
    X(U, "u")                                       \
    X(V, "v")                                       \
    X(FILE, "file")                                 \
    X(PIXELS, "pixels")                             \
    X(POSITIONS, "positions")                       \
    X(FACES, "faces")                               \
    X(NORMALS, "normals")                           \
    X(UVS, "uvs")                                   \
    X(SMOOTH, "smooth")                             \
    X(COLORS, "colors")                             \
    X(MATERIALS, "materials")                       \
    X(FIT, "fit")                                   \
    X(ANCHOR, "anchor")                             \
    X(TIME, "time")                                 \
    X(ANIMATION, "animation")                       \
    X(VARIANT, "variant")                           \
    X(SHAPE, "shape")                               \
    X(LIGHTS, "lights")                             \
    X(OF, "of")                                     \
    X(LOW, "low")                                   \
    X(HIGH, "high")                                 \
    X(SPACE, "space")                               \
    X(INTENSITY, "intensity")                       \
    X(DIRECTION, "direction")                       \
    X(IRRADIANCE, "irradiance")                     \
    X(ANGLE, "angle")                               \
    X(BLEND, "blend")                               \
    X(POWER, "power")                               \
    X(CONFOCAL, "confocal")                         \
    X(PROFILE, "profile")                           \
    X(ELEVATION, "elevation")                       \
    X(AZIMUTH, "azimuth")                           \
    X(HAZE, "haze")                                 \
    X(SUN, "sun")                                   \
    X(OPERATION, "operation")                       \
    X(A, "a")                                       \
    X(B, "b")                                       \
    X(C, "c")                                       \
    X(AMOUNT, "amount")                             \
    X(COLOR, "color")                               \
    X(STRENGTH, "strength")                         \
    X(ETA, "eta")                                   \
    X(K, "k")                                       \
    X(METALLIC, "metallic")                         \
    X(ROUGHNESS, "roughness")                       \
    X(IOR, "ior")                                   \
    X(THIN, "thin")                                 \
    X(PRIORITY, "priority")                         \
    X(ABSORPTION, "absorption")                     \
    X(SCATTERING, "scattering")                     \
    LOBE_PARAMETERS(X##_OF_LOBE)                    \
    X(CLEARCOAT_NORMAL_MAP, "clearcoat_normal_map") \
    X(OPACITY, "opacity")                           \
    X(NORMAL_MAP, "normal_map")                     \
    X(BUMP, "bump")                                 \
    X(BUMP_HEIGHT, "bump_height")                   \
    X(MATERIAL, "material")                         \
    X(EMISSION, "emission")                         \
    X(TWO_SIDED, "two_sided")                       \
    X(MEDIUM, "medium")                             \
    X(SCALE, "scale")                               \
    X(OFFSET, "offset")                             \
    X(UV_SET, "uv_set")                             \
    X(OCTAVES, "octaves")                           \
    X(CHANNEL, "channel")                           \
    X(WRAP, "wrap")                                 \
    X(ENCODING, "encoding")                         \
    X(ROTATE, "rotate")                             \
    X(QUATERNION, "quaternion")                     \
    X(TRANSLATE, "translate")                       \
    X(MATRIX, "matrix")                             \
    X(ID, "id")                                     \
    X(NAME, "name")                                 \
    X(SHADOW, "shadow")                             \
    X(VISIBLE, "visible")

#define AS_PROPERTY_ID(id, name) PROP_##id,
#define AS_PROPERTY_ID_OF_LOBE(id, ...) PROP_##id,
typedef enum { PROP_NONE, PROPERTIES(AS_PROPERTY_ID) PROPERTY_COUNT } Property;

/* What node_choice gives. */
enum { CHOICE_FILTER_GAUSSIAN, CHOICE_FILTER_BOX };
enum { CHOICE_PRECISION_HALF, CHOICE_PRECISION_FLOAT };
enum { CHOICE_TONEMAP_NONE, CHOICE_TONEMAP_NEUTRAL, CHOICE_TONEMAP_AGX, CHOICE_TONEMAP_ACES };
enum {
    CHOICE_PROJECTION_PERSPECTIVE,
    CHOICE_PROJECTION_ORTHOGRAPHIC,
    CHOICE_PROJECTION_EQUIRECTANGULAR
};
enum { CHOICE_OVERFLOW_DROP, CHOICE_OVERFLOW_CLAMP };
enum { CHOICE_ANCHOR_BASE, CHOICE_ANCHOR_CENTER };
enum { CHOICE_FILTER_LINEAR, CHOICE_FILTER_NEAREST };
enum { CHOICE_WRAP_REPEAT, CHOICE_WRAP_CLAMP, CHOICE_WRAP_MIRROR };
enum { CHOICE_ENCODING_AUTO, CHOICE_ENCODING_SRGB, CHOICE_ENCODING_LINEAR };
enum { CHOICE_PROJECTION_UV, CHOICE_PROJECTION_TRIPLANAR };
enum { CHOICE_SPACE_UV, CHOICE_SPACE_OBJECT, CHOICE_SPACE_WORLD, CHOICE_SPACE_NORMAL };

/* Of a `math` node, whose `operation` is an Operation. */
static inline Property operand_property(uint32_t index)
{
    return index == 0 ? PROP_A : index == 1 ? PROP_B : PROP_C;
}

typedef struct Node Node;

typedef struct {
    const Node *const *items;
    size_t count;
} NodeList;

typedef struct {
    const double *numbers; /* vector after vector: three numbers each, or two for `uvs` */
    size_t count;          /* of vectors */
} VectorList;

/* List i is indices[starts[i]] up to, but without, indices[starts[i + 1]]. */
typedef struct {
    const uint32_t *starts;
    const uint32_t *indices;
    size_t count; /* of lists */
} IndexLists;

typedef struct {
    const char *name;
    const Node *node;
} NamedNode;

typedef struct {
    const NamedNode *items;
    size_t count;
} NamedNodes;

NodeType node_type(const Node *node);
NodeClass node_class(const Node *node);
const char *node_type_name(NodeType type);
const char *property_name(Property property);

/* NODE_TYPE_COUNT if there is no such type. */
NodeType find_node_type(const char *name);

/* PROP_NONE if the type has no such property. */
Property find_property(NodeType type, const char *name);

bool node_is_set(const Node *node, Property property);

double node_number(const Node *node, Property property);
int64_t node_integer(const Node *node, Property property);
bool node_bool(const Node *node, Property property);
void node_vector(const Node *node, Property property, double vector[3]);

/* As many numbers as the table says: 2 for `size`, 16 for `matrix`. */
const double *node_numbers(const Node *node, Property property);

/* NULL if unset, or if a name or index is an index, which node_integer gives. For a file, this is
 * the name as written; see description_find_file. */
const char *node_string(const Node *node, Property property);

int node_choice(const Node *node, Property property);

/* For a pair of choices: that for u if `axis` is 0, and that for v if it is 1. */
int node_axis_choice(const Node *node, Property property, int axis);

/* For a list of choices: bit i is set if choice i is in it. */
uint32_t node_choices(const Node *node, Property property);

/* NULL if unset, or if a property that may be a texture holds plain numbers. While it holds a
 * texture, node_number and node_vector give the default. */
const Node *node_node(const Node *node, Property property);

/* Each of these is empty if unset. */
VectorList node_vectors(const Node *node, Property property);
IndexLists node_index_lists(const Node *node, Property property);
NamedNodes node_named_nodes(const Node *node, Property property);

/* NULL if unset. */
const Pixels *node_pixels(const Node *node, Property property);

/* A ramp's colours, if any of them is a texture; else this is empty, and node_vectors has them. */
NodeList node_nodes(const Node *node, Property property);

/* How many levels of nodes it has, itself included. */
uint32_t node_height(const Node *node);

/* The highest of the nodes that it holds, and the property that holds it; NULL if it holds none. */
const Node *node_deepest_part(const Node *node, Property *property);

/* A group's shapes, groups, instances and lights, in order. Any camera, film or integrator that was
 * written in the group is among them, whether or not it is the scene's. Of `views`, its cameras. */
NodeList node_children(const Node *node);

/* The type's name, where the node was written. */
Place node_place(const Node *node);

/* The property's value, or the node's place if it is unset. */
Place node_property_place(const Node *node, Property property);
