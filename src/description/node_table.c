/* Every node type and property. A row stands here only if the renderer acts on it, as nothing may
 * be accepted and then ignored.
 *
 * To add a type: name it and any new properties in node.h, give it an entry here, and describe it
 * in man/scn.5. A rule that relates the values of two properties goes in node_rules.c. The
 * parameters of a material's lobes are in kernels/bsdf/parameter_table.h. */
#include "src/description/node_table.h"

#include "kernels/geometry/label.h"

/* clang-format off */
const KindInfo kind_table[KIND_COUNT] = {
    [KIND_NUMBER]       = {.words = "a number", .width = 1, .broadcasts = true},
    [KIND_INTEGER]      = {.words = "a whole number", .width = 1, .broadcasts = true, .whole = true},
    [KIND_VECTOR]       = {.words = "a vector", .width = 3, .broadcasts = true},
    [KIND_COLOR]        = {.words = "a colour", .width = 3, .broadcasts = true},
    [KIND_VECTOR2]      = {.words = "two numbers", .width = 2, .broadcasts = true},
    [KIND_SIZE]         = {.words = "two whole numbers", .width = 2, .broadcasts = true, .whole = true},
    [KIND_ANGLES]       = {.words = "three angles [x, y, z]", .width = 3},
    [KIND_DIRECTION]    = {.words = "a direction [x, y, z]", .width = 3},
    [KIND_VECTOR4]      = {.words = "four numbers", .width = 4},
    [KIND_DISTORTION]   = {.words = "four or five numbers", .width = 5},
    [KIND_MATRIX]       = {.words = "16 numbers", .width = 16},
    [KIND_BOOL]         = {.words = "true or false"},
    [KIND_STRING]       = {.words = "a string"},
    [KIND_FILE]         = {.words = "a file name"},
    [KIND_NAME_OR_INDEX] = {.words = "a name or an index", .width = 1, .whole = true},
    [KIND_CHOICE]       = {.words = ""},
    [KIND_CHOICE_PAIR]  = {.words = "one, or a list of two, of "},
    [KIND_CHOICE_LIST]  = {.words = "a list of "},
    [KIND_NODE]         = {.words = ""},
    [KIND_VECTOR_LIST]  = {.words = "a list of [x, y, z] lists", .width = 3},
    [KIND_VECTOR2_LIST] = {.words = "a list of [u, v] lists", .width = 2},
    [KIND_COLOR_LIST]   = {.words = "a colour, or a list of colours", .width = 3, .broadcasts = true},
    [KIND_RAMP_COLORS]  = {.words = "a list of colours or textures", .width = 3, .broadcasts = true},
    [KIND_FACE_LIST]    = {.words = "a list of faces, each a list of three or more indices"},
    [KIND_NAMED_NODES]  = {.words = "a list of pairs, each a name and "},
    [KIND_PIXELS]       = {.words = "a list of rows of pixels, each of 1 to 4 numbers"},
};

#define DEFAULT(...) .fallback = {__VA_ARGS__}
#define ALL(number) DEFAULT(number, number, number)
#define NOT_ZERO .range = {RANGE_NOT_ZERO, 0, 0}
#define AT_LEAST(low) .range = {RANGE_AT_LEAST, low, 0}
#define ABOVE(low) .range = {RANGE_ABOVE, low, 0}
#define FROM_TO(low, high) .range = {RANGE_FROM_TO, low, high}
#define BETWEEN(low, high) .range = {RANGE_BETWEEN, low, high}
#define CHOICES(...) .choices = (const char *const[]){__VA_ARGS__, NULL}

#define OR_TEXTURE .classes = CLASS_TEXTURE

#define ROTATE_FIELD \
    [PROP_ROTATE] = {KIND_ANGLES, "degrees about X, then Y, then Z", ALL(0)}

#define TRANSFORM_FIELDS                                                                        \
    [PROP_SCALE] = {KIND_VECTOR, "applied first; a negative factor mirrors", ALL(1)},           \
    ROTATE_FIELD,                                                                               \
    [PROP_QUATERNION] = {KIND_VECTOR4, "the rotation as [x, y, z, w]", .unset = "none",         \
                         .excludes = {PROP_ROTATE}},                                            \
    [PROP_TRANSLATE] = {KIND_VECTOR, "applied last", ALL(0)},                                   \
    [PROP_MATRIX] = {KIND_MATRIX, "the whole transform, row by row", .unset = "none",           \
                     .excludes = {PROP_SCALE, PROP_ROTATE, PROP_QUATERNION, PROP_TRANSLATE}}

#define OBJECT_FIELDS                                                                     \
    TRANSFORM_FIELDS,                                                                     \
    [PROP_MATERIAL] = {KIND_NODE, "what surfaces are made of", .classes = CLASS_MATERIAL, \
                       .unset = "that of the group or instance around it, else grey"},    \
    [PROP_MEDIUM] = {KIND_NODE, "what fills its inside", .classes = CLASS_MEDIUM,         \
                     .unset = "that of the group or instance around it, else none"},      \
    [PROP_TWO_SIDED] = {KIND_BOOL, "true makes emission leave the back too",              \
                        .unset = "that of the group or instance around it, else false"},  \
    [PROP_NAME] = {KIND_STRING, "a label for the object", .unset = "none"},               \
    [PROP_ID] = {KIND_INTEGER, "what the id layer shows for it", FROM_TO(0, MAX_LABEL),   \
                 .unset = "that of the group or instance around it, else its number"},    \
    [PROP_SHADOW] = {KIND_BOOL, "false lets light pass it undimmed", DEFAULT(true)},      \
    [PROP_VISIBLE] = {KIND_BOOL, "false hides it from camera rays only", DEFAULT(true)}

#define SHAPE_FIELDS \
    OBJECT_FIELDS,   \
    [PROP_EMISSION] = {KIND_COLOR, "the radiance that its front gives off", ALL(0), AT_LEAST(0), OR_TEXTURE}

#define BOUNCES_FIELD(number) \
    [PROP_BOUNCES] = {KIND_INTEGER, "0 shows only emitters, 1 adds direct light", DEFAULT(number), FROM_TO(0, 10000)}

#define SHARE(doc, number) {KIND_NUMBER, doc, DEFAULT(number), FROM_TO(0, 1), OR_TEXTURE}
#define TINT(doc, number) {KIND_COLOR, doc, ALL(number), FROM_TO(0, 1), OR_TEXTURE}
#define ROUGHNESS(number) SHARE("0 is a perfect polish; its square is GGX's alpha", number)
#define IOR(doc) {KIND_NUMBER, doc, DEFAULT(1.5), FROM_TO(0.25, 4)}

/* A row of LOBE_PARAMETERS, whose open ends are FLT_MAX. */
#define FIELD_Number(doc) KIND_NUMBER, doc, OR_TEXTURE
#define FIELD_Color(doc) KIND_COLOR, doc, OR_TEXTURE
#define FIELD_Lengths(doc) FIELD_Color(doc)
#define FIELD_Index(doc) KIND_NUMBER, doc
#define RANGE_OF(low, high) \
    ((float)(high) < FLT_MAX ? RANGE_FROM_TO : (float)(low) > -FLT_MAX ? RANGE_AT_LEAST : RANGE_ANY)
#define AS_FIELD(ID, name, type, lobe, number, low, high, doc) \
    [PROP_##ID] = {FIELD_##type(doc), ALL(number), .range = {RANGE_OF(low, high), low, high}},

#define MATERIAL_FIELDS                                                                        \
    [PROP_OPACITY] = SHARE("the share of rays that it stops; 0 cuts it out", 1),               \
    [PROP_NORMAL_MAP] = {KIND_NODE, "in tangent space, with green along v", OR_TEXTURE,        \
                         .unset = "none"},                                                     \
    [PROP_BUMP] = {KIND_NODE, "heights that tilt the normal", OR_TEXTURE, .unset = "none"},    \
    [PROP_BUMP_HEIGHT] = {KIND_NUMBER, "the length that a height of 1 stands for", DEFAULT(0.01)}, \
    [PROP_NAME] = {KIND_STRING, "a label for Cryptomatte", .unset = "that of its type"}

#define PROFILE_FIELD \
    [PROP_PROFILE] = {KIND_FILE, "an IES file that shapes its light, with the intensity as its peak", .unset = "none"}

#define PATTERN_FIELDS                                                    \
    [PROP_A] = {KIND_COLOR, "one value", ALL(0), AT_LEAST(0), OR_TEXTURE}, \
    [PROP_B] = {KIND_COLOR, "the other", ALL(1), AT_LEAST(0), OR_TEXTURE}

#define OPERAND(doc) {KIND_VECTOR, doc, OR_TEXTURE, .unset = "none"}
#define AS_OPERATION_NAME(id, name, operands) name,

const TypeInfo node_table[NODE_TYPE_COUNT] = {
    [NODE_FILM] = {"film", CLASS_FILM, "the image: its size, samples and encoding", .fields = {
        [PROP_SIZE] = {KIND_SIZE, "width and height in pixels", DEFAULT(1280, 720), FROM_TO(1, 32768)},
        [PROP_SAMPLES] = {KIND_INTEGER, "paths for each pixel", DEFAULT(64), FROM_TO(1, INT32_MAX)},
        [PROP_FILTER] = {KIND_CHOICE, "how a pixel weighs the light around its centre",
                         CHOICES([CHOICE_FILTER_GAUSSIAN] = "gaussian", [CHOICE_FILTER_BOX] = "box")},
        [PROP_SEED] = {KIND_INTEGER, "picks the noise pattern", DEFAULT(0), FROM_TO(0, UINT32_MAX)},
        [PROP_TRANSPARENT] = {KIND_BOOL, "true leaves the background out, and makes alpha the coverage",
                              DEFAULT(false)},
        [PROP_TRANSPARENT_GLASS] = {KIND_BOOL, "true leaves it out behind smooth glass too", DEFAULT(false)},
        [PROP_AOVS] = {KIND_CHOICE_LIST, "more layers for the EXR", .unset = "none",
                       CHOICES("albedo", "normal", "depth", "position", "uv", "emission", "direct", "indirect",
                               "variance", "samples", "cryptomatte", "id", "part", "surface_normal", "material",
                               "flow")},
        [PROP_NOISE] = {KIND_NUMBER, "the relative error at which a pixel is done; 0 is off", DEFAULT(0),
                        FROM_TO(0, 1)},
        [PROP_DENOISE] = {KIND_BOOL, "true filters the image with Open Image Denoise", DEFAULT(false)},
        [PROP_PRECISION] = {KIND_CHOICE, "16 or 32 bits for each EXR channel",
                            CHOICES([CHOICE_PRECISION_HALF] = "half", [CHOICE_PRECISION_FLOAT] = "float")},
        [PROP_EXPOSURE] = {KIND_NUMBER, "brightens a PNG or JPEG, in stops", DEFAULT(0), FROM_TO(-100, 100)},
        [PROP_TONEMAP] = {KIND_CHOICE, "how a PNG or JPEG rolls off highlights",
                          CHOICES([CHOICE_TONEMAP_NONE] = "none", [CHOICE_TONEMAP_NEUTRAL] = "neutral",
                                  [CHOICE_TONEMAP_AGX] = "agx", [CHOICE_TONEMAP_ACES] = "aces")},
        [PROP_ALPHA_THRESHOLD] = {KIND_NUMBER, "the least opacity that shows in the unfiltered layers",
                                  DEFAULT(0.5), FROM_TO(0, 1)},
        [PROP_TRANSIENT] = {KIND_NODE, "adds a layer for each range of path lengths", .classes = CLASS_BINS,
                            .unset = "none"},
    }},
    [NODE_BINS] = {"bins", CLASS_BINS, "sorts light by its optical path length", .fields = {
        [PROP_COUNT] = {KIND_INTEGER, "of layers", DEFAULT(256), FROM_TO(1, 10000)},
        [PROP_START] = {KIND_NUMBER, "the length at which the first begins", DEFAULT(0)},
        [PROP_WIDTH] = {KIND_NUMBER, "the range of lengths in each", DEFAULT(1), ABOVE(0)},
        [PROP_OVERFLOW] = {KIND_CHOICE, "other light is left out, or goes to the first or last",
                           CHOICES([CHOICE_OVERFLOW_DROP] = "drop", [CHOICE_OVERFLOW_CLAMP] = "clamp")},
        [PROP_UNWARP] = {KIND_BOOL, "true leaves out the last leg, to the camera", DEFAULT(false)},
    }},
    [NODE_CAMERA] = {"camera", CLASS_CAMERA, "the point of view", .fields = {
        [PROP_POSITION] = {KIND_VECTOR, "where it stands", DEFAULT(0, 0, 5)},
        [PROP_LOOK_AT] = {KIND_VECTOR, "the point in the middle of the image", ALL(0)},
        [PROP_UP] = {KIND_DIRECTION, "the way that is up in the image", DEFAULT(0, 1, 0)},
        [PROP_PROJECTION] = {KIND_CHOICE, "whether rays spread, are parallel, or go all around",
                             CHOICES([CHOICE_PROJECTION_PERSPECTIVE] = "perspective",
                                     [CHOICE_PROJECTION_ORTHOGRAPHIC] = "orthographic",
                                     [CHOICE_PROJECTION_EQUIRECTANGULAR] = "equirectangular")},
        [PROP_FOV] = {KIND_NUMBER, "a perspective view's height, in degrees", DEFAULT(40), BETWEEN(0, 180)},
        [PROP_HEIGHT] = {KIND_NUMBER, "an orthographic view's height, as a length", DEFAULT(2), ABOVE(0)},
        [PROP_APERTURE] = {KIND_NUMBER, "the lens's radius; 0 is a pinhole", DEFAULT(0), AT_LEAST(0)},
        [PROP_FOCUS] = {KIND_NUMBER, "the distance along the axis to the plane of focus", ABOVE(0),
                        .unset = "the distance to look_at"},
        [PROP_NEAR] = {KIND_NUMBER, "the depth at which its rays start", AT_LEAST(0),
                       .unset = "that of the file's camera, else 0"},
        [PROP_MEDIUM] = {KIND_NODE, "fills all space outside other media and solids", .classes = CLASS_MEDIUM,
                         .unset = "none"},
        [PROP_SHUTTER] = {KIND_NUMBER, "how many frames it stays open for, which blurs what reads 'time'",
                          DEFAULT(0), FROM_TO(0, 1e6)},
        [PROP_INTRINSICS] = {KIND_VECTOR4, "[fx, fy, cx, cy], in pixels of the film's size", .unset = "none",
                             .excludes = {PROP_FOV}},
        [PROP_DISTORTION] = {KIND_DISTORTION, "OpenCV's [k1, k2, p1, p2, k3]; k3 may be left out", .unset = "none"},
        [PROP_MATRIX] = {KIND_MATRIX, "from the camera, which looks down -Z, to the world", .unset = "none",
                         .excludes = {PROP_POSITION, PROP_LOOK_AT, PROP_UP}},
        [PROP_FILE] = {KIND_FILE, "a glTF file whose camera to take", .unset = "none",
                       .excludes = {PROP_POSITION, PROP_LOOK_AT, PROP_UP, PROP_MATRIX, PROP_PROJECTION,
                                    PROP_FOV, PROP_HEIGHT, PROP_INTRINSICS}},
        [PROP_NAME] = {KIND_STRING, "which of the file's cameras", .unset = "the first", .needs = PROP_FILE},
    }},
    [NODE_VIEWS] = {"views", CLASS_CAMERA, "renders an image for each camera written inside it", .fields = {{0}}},
    [NODE_PATH] = {"path", CLASS_INTEGRATOR, "unbiased path tracing; the default", .fields = {
        BOUNCES_FIELD(16),
        [PROP_CLAMP] = {KIND_NUMBER, "caps a sample's brightness, with bias; 0 is off", DEFAULT(0), AT_LEAST(0)},
    }},
    [NODE_WHITTED] = {"whitted", CLASS_INTEGRATOR, "direct light, mirrors and glass, without noise", .fields = {
        BOUNCES_FIELD(8),
        [PROP_AMBIENT] = {KIND_COLOR, "adds this much of each diffuse colour", ALL(0), AT_LEAST(0)},
    }},
    [NODE_PHOTON] = {"photon", CLASS_INTEGRATOR, "progressive photon mapping, for caustics", .fields = {
        BOUNCES_FIELD(16),
        [PROP_PHOTONS] = {KIND_INTEGER, "sent out for each sample", DEFAULT(1000000), FROM_TO(1, 1e12)},
        [PROP_RADIUS] = {KIND_NUMBER, "within which the first sample gathers", ABOVE(0),
                         .unset = "from the scene's size"},
    }},
    [NODE_SPLAT] = {"splat", CLASS_INTEGRATOR, "adds every point to every pixel, by distance", .fields = {
        [PROP_FALLOFF] = {KIND_NUMBER, "a point's colour is divided by its distance to this power", DEFAULT(0),
                          FROM_TO(0, 8)},
    }},

    [NODE_SPHERE] = {"sphere", CLASS_SHAPE, "an exact sphere", .fields = {
        [PROP_CENTER] = {KIND_VECTOR, "its middle", ALL(0)},
        [PROP_RADIUS] = {KIND_NUMBER, "from its middle to its surface", DEFAULT(1), AT_LEAST(0)},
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
    [NODE_DISK] = {"disk", CLASS_SHAPE, "an exact circle, filled", .fields = {
        [PROP_CENTER] = {KIND_VECTOR, "its middle", ALL(0)},
        [PROP_NORMAL] = {KIND_DIRECTION, "the way it faces", DEFAULT(0, 1, 0)},
        [PROP_RADIUS] = {KIND_NUMBER, "from its middle to its rim", DEFAULT(1), AT_LEAST(0)},
        SHAPE_FIELDS,
    }},
    [NODE_CYLINDER] = {"cylinder", CLASS_SHAPE, "an exact cylinder", .fields = {
        [PROP_FROM] = {KIND_VECTOR, "one end of its axis", ALL(0)},
        [PROP_TO] = {KIND_VECTOR, "the other", DEFAULT(0, 1, 0)},
        [PROP_RADIUS] = {KIND_NUMBER, "from its axis to its side", DEFAULT(1), AT_LEAST(0)},
        [PROP_CAPPED] = {KIND_BOOL, "false leaves its ends open", DEFAULT(true)},
        SHAPE_FIELDS,
    }},
    [NODE_MESH] = {"mesh", CLASS_SHAPE, "polygons, from a file or written out", .fields = {
        [PROP_FILE] = {KIND_FILE, "the mesh to read", .unset = "none",
                       .excludes = {PROP_POSITIONS, PROP_FACES, PROP_NORMALS, PROP_UVS, PROP_COLORS}},
        [PROP_POSITIONS] = {KIND_VECTOR_LIST, "the vertices", .unset = "none", .needs = PROP_FACES},
        [PROP_FACES] = {KIND_FACE_LIST, "positions counted from 0, counter-clockwise from the front",
                        .unset = "none", .needs = PROP_POSITIONS},
        [PROP_NORMALS] = {KIND_VECTOR_LIST, "one for each position", .unset = "none"},
        [PROP_UVS] = {KIND_VECTOR2_LIST, "texture coordinates, one for each position", .unset = "none"},
        [PROP_COLORS] = {KIND_COLOR_LIST, "one for all, or one for each position", AT_LEAST(0), .unset = "none"},
        [PROP_SMOOTH] = {KIND_BOOL, "true computes missing normals, false makes faces flat",
                         .unset = "the mesh's normals, else flat"},
        [PROP_MATERIALS] = {KIND_NAMED_NODES, "replaces some of the file's, by name", .classes = CLASS_MATERIAL,
                            .unset = "none", .needs = PROP_FILE},
        [PROP_FIT] = {KIND_NUMBER, "scales its longest side to this and stands it on the origin", ABOVE(0),
                      .unset = "as it is"},
        [PROP_ANCHOR] = {KIND_CHOICE, "the point of its bounds that fit puts at the origin", .needs = PROP_FIT,
                         CHOICES([CHOICE_ANCHOR_BASE] = "base", [CHOICE_ANCHOR_CENTER] = "center")},
        [PROP_TIME] = {KIND_NUMBER, "seconds into the file's animation, which is held at its ends",
                       .unset = "the rest pose", .needs = PROP_FILE},
        [PROP_ANIMATION] = {KIND_NAME_OR_INDEX, "which of the file's animations", AT_LEAST(0),
                            .unset = "the first", .needs = PROP_FILE},
        [PROP_VARIANT] = {KIND_STRING, "which of a glTF file's material variants", .unset = "none",
                          .needs = PROP_FILE},
        [PROP_SHAPE] = {KIND_INTEGER, "which of a .serialized file's shapes, from 0", FROM_TO(0, INT32_MAX),
                        .unset = "all", .needs = PROP_FILE},
        [PROP_LIGHTS] = {KIND_BOOL, "true brings the file's lights too", DEFAULT(false), .needs = PROP_FILE},
        SHAPE_FIELDS,
    }, .required = {PROP_FILE}},
    [NODE_POINTS] = {"points", CLASS_SHAPE, "a point cloud, drawn as spheres", .fields = {
        [PROP_FILE] = {KIND_FILE, "the cloud to read", .unset = "none", .excludes = {PROP_POSITIONS}},
        [PROP_POSITIONS] = {KIND_VECTOR_LIST, "the points", .unset = "none"},
        [PROP_RADIUS] = {KIND_NUMBER, "of each sphere", AT_LEAST(0), .unset = "from their spacing"},
        [PROP_COLORS] = {KIND_COLOR_LIST, "one for all, or one for each", AT_LEAST(0),
                         .unset = "the file's, else 1"},
        SHAPE_FIELDS,
    }, .required = {PROP_FILE}},
    [NODE_GROUP] = {"group", CLASS_SHAPE, "moves the nodes written inside it as one", .fields = {
        SHAPE_FIELDS,
    }},
    [NODE_INSTANCE] = {"instance", CLASS_SHAPE, "places a shape or group again, without copying it", .fields = {
        [PROP_OF] = {KIND_NODE, "what to place", .classes = CLASS_SHAPE, .unset = "none"},
        SHAPE_FIELDS,
    }, .required = {PROP_OF}},

    [NODE_POINT_LIGHT] = {"point_light", CLASS_LIGHT, "light from one point, equal in all directions", .fields = {
        [PROP_POSITION] = {KIND_VECTOR, "where it is", ALL(0)},
        [PROP_INTENSITY] = {KIND_COLOR, "in W/sr", ALL(1), AT_LEAST(0)},
        PROFILE_FIELD,
    }},
    [NODE_SPOT_LIGHT] = {"spot_light", CLASS_LIGHT, "light from one point, in a cone", .fields = {
        [PROP_POSITION] = {KIND_VECTOR, "where it is", ALL(0)},
        [PROP_INTENSITY] = {KIND_COLOR, "in W/sr, along its axis", ALL(1), AT_LEAST(0)},
        [PROP_DIRECTION] = {KIND_DIRECTION, "the way it points", DEFAULT(0, -1, 0)},
        [PROP_ANGLE] = {KIND_NUMBER, "degrees from its axis to its edge", DEFAULT(30), FROM_TO(0, 180)},
        [PROP_BLEND] = {KIND_NUMBER, "degrees inside the edge over which it fades", DEFAULT(5), FROM_TO(0, 180)},
        PROFILE_FIELD,
    }},
    [NODE_SUN] = {"sun", CLASS_LIGHT, "light from one direction, infinitely far away", .fields = {
        [PROP_DIRECTION] = {KIND_DIRECTION, "the way its light travels", DEFAULT(0, -1, 0)},
        [PROP_IRRADIANCE] = {KIND_COLOR, "on a surface that faces it", ALL(1), AT_LEAST(0)},
        [PROP_ANGLE] = {KIND_NUMBER, "its diameter in degrees; 0 casts hard shadows", DEFAULT(0), FROM_TO(0, 180)},
    }},
    [NODE_ENVIRONMENT] = {"environment", CLASS_LIGHT, "light from all around", .fields = {
        [PROP_COLOR] = {KIND_COLOR, "the sky's radiance; an image is a latitude-longitude map", ALL(1),
                        AT_LEAST(0), OR_TEXTURE},
        [PROP_STRENGTH] = {KIND_NUMBER, "multiplies the colour", DEFAULT(1), AT_LEAST(0)},
        ROTATE_FIELD,
    }},
    [NODE_SKY] = {"sky", CLASS_LIGHT, "the Earth's air and its sun, in place of an environment", .fields = {
        [PROP_ELEVATION] = {KIND_NUMBER, "degrees from the horizon up to the sun; below 0 is twilight", DEFAULT(45),
                            FROM_TO(-90, 90)},
        [PROP_AZIMUTH] = {KIND_NUMBER, "degrees round to the sun: 0 is toward -Z, and 90 toward +X", DEFAULT(0)},
        [PROP_HAZE] = {KIND_NUMBER, "dust and droplets: 0 is pure air, 1 a clear day, and 5 a hazy one", DEFAULT(1),
                       FROM_TO(0, 20)},
        [PROP_STRENGTH] = {KIND_NUMBER, "outside the air, the sun's irradiance is 4 times this", DEFAULT(1), AT_LEAST(0)},
        [PROP_SUN] = {KIND_BOOL, "false leaves out the sun's disc, but not the glow around it", DEFAULT(true)},
    }},
    [NODE_LASER] = {"laser", CLASS_LIGHT, "a beam without width, whose spot lights the scene", .fields = {
        [PROP_POSITION] = {KIND_VECTOR, "where the beam starts", ALL(0)},
        [PROP_DIRECTION] = {KIND_DIRECTION, "the way it points", DEFAULT(0, 0, -1)},
        [PROP_POWER] = {KIND_COLOR, "in watts", ALL(1), AT_LEAST(0)},
        [PROP_CONFOCAL] = {KIND_BOOL, "true aims it, for each sample, at what the camera ray hits", DEFAULT(false)},
    }},

    [NODE_DIFFUSE] = {"diffuse", CLASS_MATERIAL, "a matte, Lambertian surface", .fields = {
        [PROP_COLOR] = TINT("the share of light that it reflects", 0.5),
        MATERIAL_FIELDS,
    }},
    [NODE_METAL] = {"metal", CLASS_MATERIAL, "a conductor, polished or rough", .fields = {
        [PROP_COLOR] = TINT("what it reflects when seen head on", 0.9),
        [PROP_ETA] = {KIND_COLOR, "the real part of its index", FROM_TO(0, 100), .unset = "none",
                      .excludes = {PROP_COLOR}, .needs = PROP_K},
        [PROP_K] = {KIND_COLOR, "the imaginary part", FROM_TO(0, 100), .unset = "none", .needs = PROP_ETA},
        [PROP_ROUGHNESS] = ROUGHNESS(0),
        ANISOTROPY_PARAMETERS(AS_FIELD)
        MATERIAL_FIELDS,
    }},
    [NODE_GLASS] = {"glass", CLASS_MATERIAL, "a clear solid or sheet", .fields = {
        [PROP_COLOR] = TINT("multiplies the light that passes through a surface", 1),
        [PROP_ROUGHNESS] = ROUGHNESS(0),
        [PROP_IOR] = IOR("its own index, whatever surrounds it"),
        [PROP_THIN] = {KIND_BOOL, "true makes each surface a pane that bends no light", DEFAULT(false)},
        [PROP_PRIORITY] = {KIND_INTEGER, "where solids overlap, the highest owns the space", DEFAULT(0),
                           FROM_TO(-1000000, 1000000)},
        DISPERSION_PARAMETERS(AS_FIELD)
        MATERIAL_FIELDS,
    }},
    [NODE_PLASTIC] = {"plastic", CLASS_MATERIAL, "a matte surface under a clear coat", .fields = {
        [PROP_COLOR] = TINT("of the surface under the coat", 0.5),
        [PROP_ROUGHNESS] = ROUGHNESS(0.2),
        [PROP_IOR] = IOR("the coat's index"),
        MATERIAL_FIELDS,
    }},
    [NODE_PRINCIPLED] = {"principled", CLASS_MATERIAL, "glTF's metal-rough model", .fields = {
        [PROP_COLOR] = TINT("the base colour", 0.8),
        [PROP_METALLIC] = SHARE("how much of it is metal", 0),
        [PROP_ROUGHNESS] = ROUGHNESS(0.5),
        [PROP_IOR] = IOR("the index of what is not metal"),
        [PROP_THIN] = {KIND_BOOL, "true makes its glass one interface that bends no light", DEFAULT(false)},
        LOBE_PARAMETERS(AS_FIELD)
        [PROP_CLEARCOAT_NORMAL_MAP] = {KIND_NODE, "tilts the varnish alone", OR_TEXTURE,
                                       .unset = "the varnish follows normal_map and bump"},
        MATERIAL_FIELDS,
    }},
    [NODE_MIX] = {"mix", CLASS_MATERIAL, "a blend of two materials", .fields = {
        [PROP_A] = {KIND_NODE, "one material", .classes = CLASS_MATERIAL, .unset = "none"},
        [PROP_B] = {KIND_NODE, "the other", .classes = CLASS_MATERIAL, .unset = "none"},
        [PROP_AMOUNT] = SHARE("the share of b", 0.5),
        MATERIAL_FIELDS,
    }, .required = {PROP_A, PROP_B}},
    [NODE_INVISIBLE] = {"invisible", CLASS_MATERIAL, "no surface, only the boundary of a medium", .fields = {
        MATERIAL_FIELDS,
    }},
    [NODE_SHADOW_CATCHER] = {"shadow_catcher", CLASS_MATERIAL, "shows the camera only the shadows on it", .fields = {
        [PROP_COLOR] = TINT("the share of light that it reflects to all else", 0.5),
        MATERIAL_FIELDS,
    }},
    [NODE_MEDIUM] = {"medium", CLASS_MEDIUM, "an even fog, smoke or tint", .fields = {
        [PROP_ABSORPTION] = {KIND_COLOR, "for each unit of length", ALL(0), AT_LEAST(0)},
        [PROP_SCATTERING] = {KIND_COLOR, "for each unit of length", ALL(0), AT_LEAST(0)},
        [PROP_ANISOTROPY] = {KIND_NUMBER, "above 0 it scatters forward, below 0 back", DEFAULT(0), BETWEEN(-1, 1)},
    }},

    [NODE_IMAGE] = {"image", CLASS_TEXTURE, "a PNG, JPEG, WebP, TIFF, BMP, TGA, HDR, PFM or EXR file, or an array", .fields = {
        [PROP_FILE] = {KIND_FILE, "the image to read", .unset = "none", .excludes = {PROP_PIXELS}},
        [PROP_PIXELS] = {KIND_PIXELS, "the image itself, top row first", .unset = "none"},
        [PROP_PROJECTION] = {KIND_CHOICE, "triplanar projects it along the object's axes, and needs no uvs",
                             CHOICES([CHOICE_PROJECTION_UV] = "uv", [CHOICE_PROJECTION_TRIPLANAR] = "triplanar")},
        [PROP_SCALE] = {KIND_VECTOR2, "multiplies the texture coordinates", DEFAULT(1, 1), NOT_ZERO},
        [PROP_ROTATE] = {KIND_NUMBER, "degrees by which they then turn, counter-clockwise", DEFAULT(0)},
        [PROP_OFFSET] = {KIND_VECTOR2, "is added to them last", DEFAULT(0, 0)},
        [PROP_UV_SET] = {KIND_INTEGER, "which of a mesh's sets of coordinates", DEFAULT(0), FROM_TO(0, 7)},
        [PROP_CHANNEL] = {KIND_CHOICE, "the one to take", CHOICES("r", "g", "b", "a"),
                          .unset = "all; for a number the first, but for opacity any alpha"},
        [PROP_WRAP] = {KIND_CHOICE_PAIR, "what lies past its edges, along u and along v",
                       CHOICES([CHOICE_WRAP_REPEAT] = "repeat", [CHOICE_WRAP_CLAMP] = "clamp",
                               [CHOICE_WRAP_MIRROR] = "mirror")},
        [PROP_FILTER] = {KIND_CHOICE, "what lies between its texels",
                         CHOICES([CHOICE_FILTER_LINEAR] = "linear", [CHOICE_FILTER_NEAREST] = "nearest")},
        [PROP_ENCODING] = {KIND_CHOICE, "auto takes integers as sRGB in a colour, and else as they are",
                           CHOICES([CHOICE_ENCODING_AUTO] = "auto", [CHOICE_ENCODING_SRGB] = "srgb",
                                   [CHOICE_ENCODING_LINEAR] = "linear")},
    }, .required = {PROP_FILE}},
    [NODE_CHECKER] = {"checker", CLASS_TEXTURE, "squares of a and b", .fields = {
        PATTERN_FIELDS,
        [PROP_SCALE] = {KIND_VECTOR2, "squares for each unit of texture space", DEFAULT(1, 1), NOT_ZERO},
    }},
    [NODE_NOISE] = {"noise", CLASS_TEXTURE, "solid clouds of a and b, in the shape's own space", .fields = {
        PATTERN_FIELDS,
        [PROP_POSITION] = {KIND_VECTOR, "where it is looked up, to stretch or warp it", OR_TEXTURE,
                           .unset = "the point in the shape's own space"},
        [PROP_SCALE] = {KIND_NUMBER, "blotches for each unit of length", DEFAULT(1), ABOVE(0)},
        [PROP_OCTAVES] = {KIND_INTEGER, "layers of ever finer detail", DEFAULT(4), FROM_TO(1, 16)},
    }},
    [NODE_VERTEX_COLOR] = {"vertex_color", CLASS_TEXTURE, "the mesh's or the point's own colour", .fields = {{0}}},
    [NODE_COORDINATE] = {"coordinate", CLASS_TEXTURE, "where on the surface it is looked up", .fields = {
        [PROP_SPACE] = {KIND_CHOICE, "[u, v, 0], the point in the shape's space or the world's, or the world's normal",
                        CHOICES([CHOICE_SPACE_UV] = "uv", [CHOICE_SPACE_OBJECT] = "object",
                                [CHOICE_SPACE_WORLD] = "world", [CHOICE_SPACE_NORMAL] = "normal")},
    }},
    [NODE_RAMP] = {"ramp", CLASS_TEXTURE, "turns a number into a colour", .fields = {
        [PROP_OF] = OPERAND("its first component picks the colour; an image in it is read as data"),
        [PROP_COLORS] = {KIND_RAMP_COLORS, "evenly spaced from low to high, and held beyond", .unset = "[0, 1]"},
        [PROP_LOW] = {KIND_NUMBER, "the number that has the first colour", DEFAULT(0), OR_TEXTURE},
        [PROP_HIGH] = {KIND_NUMBER, "the number that has the last; if it equals low, there is a step", DEFAULT(1),
                       OR_TEXTURE},
    }, .required = {PROP_OF}},
    [NODE_MATH] = {"math", CLASS_TEXTURE, "what an operator or function gives for textures", .fields = {
        [PROP_OPERATION] = {KIND_CHOICE, "as in the language; vector is [a, b, c], and x is a.x", .unset = "none",
                            .choices = (const char *const[]){OPERATIONS(AS_OPERATION_NAME) NULL}},
        [PROP_A] = OPERAND("the first operand"),
        [PROP_B] = OPERAND("the second, if the operation has one"),
        [PROP_C] = OPERAND("the third, likewise"),
    }, .required = {PROP_OPERATION}},
};
/* clang-format on */
