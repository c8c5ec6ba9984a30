/* Every node type and property. A row stands here only if the renderer acts on it, as nothing may
 * be accepted and then ignored.
 *
 * To add a type: name it and any new properties in node.h, give it an entry here, and describe it
 * in man/scn.5. A rule that relates the values of two properties goes in node_rules.c. */
#include "parser/node_table.h"

/* clang-format off */
const KindInfo kind_table[KIND_COUNT] = {
    [KIND_NUMBER]       = {.words = "a number", .width = 1, .spreads = true},
    [KIND_INTEGER]      = {.words = "a whole number", .width = 1, .spreads = true, .whole = true},
    [KIND_VECTOR]       = {.words = "a vector", .width = 3, .spreads = true},
    [KIND_COLOR]        = {.words = "a colour", .width = 3, .spreads = true},
    [KIND_VECTOR2]      = {.words = "two numbers", .width = 2, .spreads = true},
    [KIND_SIZE]         = {.words = "two whole numbers", .width = 2, .spreads = true, .whole = true},
    [KIND_ANGLES]       = {.words = "three angles [x, y, z]", .width = 3},
    [KIND_DIRECTION]    = {.words = "a direction [x, y, z]", .width = 3},
    [KIND_VECTOR4]      = {.words = "four numbers", .width = 4},
    [KIND_MATRIX]       = {.words = "16 numbers", .width = 16},
    [KIND_BOOL]         = {.words = "true or false"},
    [KIND_STRING]       = {.words = "a string"},
    [KIND_FILE]         = {.words = "a file name"},
    [KIND_CHOICE]       = {.words = ""},
    [KIND_CHOICE_LIST]  = {.words = "a list of "},
    [KIND_NODE]         = {.words = ""},
    [KIND_VECTOR_LIST]  = {.words = "a list of [x, y, z] lists", .width = 3},
    [KIND_VECTOR2_LIST] = {.words = "a list of [u, v] lists", .width = 2},
    [KIND_FACE_LIST]    = {.words = "a list of faces, each a list of three or more indices"},
    [KIND_NAMED_NODES]  = {.words = "a list of pairs, each a name and "},
};

#define DEFAULT(...) .fallback = {__VA_ARGS__}
#define ALL(number) DEFAULT(number, number, number)
#define NOT_ZERO .range = {RANGE_NOT_ZERO, 0, 0}
#define AT_LEAST(low) .range = {RANGE_AT_LEAST, low, 0}
#define ABOVE(low) .range = {RANGE_ABOVE, low, 0}
#define FROM_TO(low, high) .range = {RANGE_FROM_TO, low, high}
#define BETWEEN(low, high) .range = {RANGE_BETWEEN, low, high}
#define CHOICES(...) .choices = (const char *const[]){__VA_ARGS__, NULL}

#define ROTATE_FIELD \
    [PROP_ROTATE] = {KIND_ANGLES, "degrees about X, then Y, then Z", ALL(0)}

#define TRANSFORM_FIELDS                                                                        \
    [PROP_SCALE] = {KIND_VECTOR, "applied first; a negative factor mirrors", ALL(1), NOT_ZERO}, \
    ROTATE_FIELD,                                                                               \
    [PROP_TRANSLATE] = {KIND_VECTOR, "applied last", ALL(0)},                                   \
    [PROP_MATRIX] = {KIND_MATRIX, "the whole transform, row by row", .unset = "none",           \
                     .excludes = {PROP_SCALE, PROP_ROTATE, PROP_TRANSLATE}}

#define OBJECT_FIELDS                                                                     \
    TRANSFORM_FIELDS,                                                                     \
    [PROP_MATERIAL] = {KIND_NODE, "what surfaces are made of", .classes = CLASS_MATERIAL, \
                       .unset = "that of the group or instance around it, else grey"},    \
    [PROP_NAME] = {KIND_STRING, "a label for the object", .unset = "none"},               \
    [PROP_VISIBLE] = {KIND_BOOL, "false hides it from camera rays only", DEFAULT(true)}

#define SHAPE_FIELDS \
    OBJECT_FIELDS,   \
    [PROP_EMISSION] = {KIND_COLOR, "the radiance that its front gives off", ALL(0), AT_LEAST(0)}

const TypeInfo node_table[NODE_TYPE_COUNT] = {
    [NODE_FILM] = {"film", CLASS_FILM, "the image: its size, samples and encoding", .fields = {
        [PROP_SIZE] = {KIND_SIZE, "width and height in pixels", DEFAULT(1280, 720), FROM_TO(1, 32768)},
        [PROP_SAMPLES] = {KIND_INTEGER, "paths for each pixel", DEFAULT(64), FROM_TO(1, INT32_MAX)},
        [PROP_FILTER] = {KIND_CHOICE, "how a pixel weighs the light around its centre",
                         CHOICES([CHOICE_FILTER_GAUSSIAN] = "gaussian", [CHOICE_FILTER_BOX] = "box")},
        [PROP_SEED] = {KIND_INTEGER, "picks the noise pattern", DEFAULT(0), FROM_TO(0, UINT32_MAX)},
        [PROP_PRECISION] = {KIND_CHOICE, "16 or 32 bits for each EXR channel",
                            CHOICES([CHOICE_PRECISION_HALF] = "half", [CHOICE_PRECISION_FLOAT] = "float")},
        [PROP_EXPOSURE] = {KIND_NUMBER, "brightens a PNG, in stops", DEFAULT(0), FROM_TO(-100, 100)},
        [PROP_TONEMAP] = {KIND_CHOICE, "how a PNG rolls off highlights",
                          CHOICES([CHOICE_TONEMAP_NONE] = "none", [CHOICE_TONEMAP_NEUTRAL] = "neutral")},
    }},
    [NODE_CAMERA] = {"camera", CLASS_CAMERA, "the point of view", .fields = {
        [PROP_POSITION] = {KIND_VECTOR, "where it stands", DEFAULT(0, 0, 5)},
        [PROP_LOOK_AT] = {KIND_VECTOR, "the point in the middle of the image", ALL(0)},
        [PROP_UP] = {KIND_DIRECTION, "the way that is up in the image", DEFAULT(0, 1, 0)},
        [PROP_PROJECTION] = {KIND_CHOICE, "whether rays spread or are parallel",
                             CHOICES([CHOICE_PROJECTION_PERSPECTIVE] = "perspective",
                                     [CHOICE_PROJECTION_ORTHOGRAPHIC] = "orthographic")},
        [PROP_FOV] = {KIND_NUMBER, "a perspective view's height, in degrees", DEFAULT(40), BETWEEN(0, 180)},
        [PROP_HEIGHT] = {KIND_NUMBER, "an orthographic view's height, as a length", DEFAULT(2), ABOVE(0)},
    }},
    [NODE_PATH] = {"path", CLASS_INTEGRATOR, "unbiased path tracing; the default", .fields = {
        [PROP_BOUNCES] = {KIND_INTEGER, "0 shows only emitters, 1 adds direct light", DEFAULT(16), FROM_TO(0, 10000)},
        [PROP_CLAMP] = {KIND_NUMBER, "caps a sample's brightness, with bias; 0 is off", DEFAULT(0), AT_LEAST(0)},
    }},

    [NODE_SPHERE] = {"sphere", CLASS_SHAPE, "an exact sphere", .fields = {
        [PROP_CENTER] = {KIND_VECTOR, "its middle", ALL(0)},
        [PROP_RADIUS] = {KIND_NUMBER, "from its middle to its surface", DEFAULT(1), ABOVE(0)},
        SHAPE_FIELDS,
    }},
    [NODE_BOX] = {"box", CLASS_SHAPE, "a box along the axes", .fields = {
        [PROP_MIN] = {KIND_VECTOR, "the corner with the lowest coordinates", ALL(-1)},
        [PROP_MAX] = {KIND_VECTOR, "the corner with the highest", ALL(1)},
        SHAPE_FIELDS,
    }},
    [NODE_PLANE] = {"plane", CLASS_SHAPE, "an infinite plane, which cannot emit", .fields = {
        [PROP_POINT] = {KIND_VECTOR, "any point on it", ALL(0)},
        [PROP_NORMAL] = {KIND_DIRECTION, "the way it faces", DEFAULT(0, 1, 0)},
        OBJECT_FIELDS,
    }},
    [NODE_QUAD] = {"quad", CLASS_SHAPE, "a parallelogram, whose front is cross(u, v)", .fields = {
        [PROP_CORNER] = {KIND_VECTOR, "where its two edges start", DEFAULT(-1, -1, 0)},
        [PROP_U] = {KIND_DIRECTION, "the first edge", DEFAULT(2, 0, 0)},
        [PROP_V] = {KIND_DIRECTION, "the second edge", DEFAULT(0, 2, 0)},
        SHAPE_FIELDS,
    }},
    [NODE_MESH] = {"mesh", CLASS_SHAPE, "polygons, from a file or written out", .fields = {
        [PROP_FILE] = {KIND_FILE, "the mesh to read", .unset = "none",
                       .excludes = {PROP_POSITIONS, PROP_FACES, PROP_NORMALS, PROP_UVS}},
        [PROP_POSITIONS] = {KIND_VECTOR_LIST, "the vertices", .unset = "none", .needs = PROP_FACES},
        [PROP_FACES] = {KIND_FACE_LIST, "positions counted from 0, counter-clockwise from the front",
                        .unset = "none", .needs = PROP_POSITIONS},
        [PROP_NORMALS] = {KIND_VECTOR_LIST, "one for each position", .unset = "none"},
        [PROP_UVS] = {KIND_VECTOR2_LIST, "texture coordinates, one for each position", .unset = "none"},
        [PROP_SMOOTH] = {KIND_BOOL, "true computes missing normals, false makes faces flat",
                         .unset = "the mesh's normals, else flat"},
        SHAPE_FIELDS,
    }, .required = {PROP_FILE}},
    [NODE_GROUP] = {"group", CLASS_SHAPE, "moves the nodes written inside it as one", .fields = {
        OBJECT_FIELDS,
    }},
    [NODE_INSTANCE] = {"instance", CLASS_SHAPE, "places a shape or group again, without copying it", .fields = {
        [PROP_OF] = {KIND_NODE, "what to place", .classes = CLASS_SHAPE, .unset = "none"},
        OBJECT_FIELDS,
    }, .required = {PROP_OF}},

    [NODE_POINT_LIGHT] = {"point_light", CLASS_LIGHT, "light from one point, equal in all directions", .fields = {
        [PROP_POSITION] = {KIND_VECTOR, "where it is", ALL(0)},
        [PROP_INTENSITY] = {KIND_COLOR, "in W/sr", ALL(1), AT_LEAST(0)},
    }},
    [NODE_SUN] = {"sun", CLASS_LIGHT, "light from one direction, infinitely far away", .fields = {
        [PROP_DIRECTION] = {KIND_DIRECTION, "the way its light travels", DEFAULT(0, -1, 0)},
        [PROP_IRRADIANCE] = {KIND_COLOR, "on a surface that faces it", ALL(1), AT_LEAST(0)},
        [PROP_ANGLE] = {KIND_NUMBER, "its diameter in degrees; 0 casts sharp shadows", DEFAULT(0), FROM_TO(0, 180)},
    }},
    [NODE_ENVIRONMENT] = {"environment", CLASS_LIGHT, "light from all around", .fields = {
        [PROP_COLOR] = {KIND_COLOR, "the sky's radiance", ALL(1), AT_LEAST(0)},
        [PROP_STRENGTH] = {KIND_NUMBER, "multiplies the colour", DEFAULT(1), AT_LEAST(0)},
        ROTATE_FIELD,
    }},

    [NODE_DIFFUSE] = {"diffuse", CLASS_MATERIAL, "a matte, Lambertian surface", .fields = {
        [PROP_COLOR] = {KIND_COLOR, "the share of light that it reflects", ALL(0.5), FROM_TO(0, 1)},
    }},
};
/* clang-format on */
