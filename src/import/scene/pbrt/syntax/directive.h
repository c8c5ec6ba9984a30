/* A pbrt file as it is written: a flat list of directives. */
#pragma once

#include "src/base/arena.h"
#include "src/import/scene/importer.h"

/* ROW(ID, word, form, numbers). The form is the grammar's token for what follows the word. */
#define PBRT_KEYWORDS(ROW)                                  \
    ROW(SHAPE, "Shape", TYPED, 0)                           \
    ROW(ATTRIBUTE_BEGIN, "AttributeBegin", BARE, 0)         \
    ROW(ATTRIBUTE_END, "AttributeEnd", BARE, 0)             \
    ROW(TRANSLATE, "Translate", NUMERIC, 3)                 \
    ROW(ROTATE, "Rotate", NUMERIC, 4)                       \
    ROW(SCALE, "Scale", NUMERIC, 3)                         \
    ROW(TRANSFORM, "Transform", NUMERIC, 16)                \
    ROW(CONCAT_TRANSFORM, "ConcatTransform", NUMERIC, 16)   \
    ROW(OBJECT_INSTANCE, "ObjectInstance", NAMED, 0)        \
    ROW(NAMED_MATERIAL, "NamedMaterial", NAMED, 0)          \
    ROW(ACCELERATOR, "Accelerator", TYPED, 0)               \
    ROW(ACTIVE_TRANSFORM, "ActiveTransform", ACTIVE, 0)     \
    ROW(AREA_LIGHT_SOURCE, "AreaLightSource", TYPED, 0)     \
    ROW(ATTRIBUTE, "Attribute", TYPED, 0)                   \
    ROW(CAMERA, "Camera", TYPED, 0)                         \
    ROW(COLOR_SPACE, "ColorSpace", NAMED, 0)                \
    ROW(COORDINATE_SYSTEM, "CoordinateSystem", NAMED, 0)    \
    ROW(COORD_SYS_TRANSFORM, "CoordSysTransform", NAMED, 0) \
    ROW(FILM, "Film", TYPED, 0)                             \
    ROW(IDENTITY, "Identity", BARE, 0)                      \
    ROW(IMPORT, "Import", NAMED, 0)                         \
    ROW(INCLUDE, "Include", NAMED, 0)                       \
    ROW(INTEGRATOR, "Integrator", TYPED, 0)                 \
    ROW(LIGHT_SOURCE, "LightSource", TYPED, 0)              \
    ROW(LOOK_AT, "LookAt", NUMERIC, 9)                      \
    ROW(MAKE_NAMED_MATERIAL, "MakeNamedMaterial", TYPED, 0) \
    ROW(MAKE_NAMED_MEDIUM, "MakeNamedMedium", TYPED, 0)     \
    ROW(MATERIAL, "Material", TYPED, 0)                     \
    ROW(MEDIUM_INTERFACE, "MediumInterface", INTERFACE, 0)  \
    ROW(OBJECT_BEGIN, "ObjectBegin", NAMED, 0)              \
    ROW(OBJECT_END, "ObjectEnd", BARE, 0)                   \
    ROW(OPTION, "Option", OPTION, 0)                        \
    ROW(PIXEL_FILTER, "PixelFilter", TYPED, 0)              \
    ROW(RENDERER, "Renderer", TYPED, 0)                     \
    ROW(REVERSE_ORIENTATION, "ReverseOrientation", BARE, 0) \
    ROW(SAMPLER, "Sampler", TYPED, 0)                       \
    ROW(SURFACE_INTEGRATOR, "SurfaceIntegrator", TYPED, 0)  \
    ROW(TEXTURE, "Texture", TEXTURE, 0)                     \
    ROW(TRANSFORM_BEGIN, "TransformBegin", BARE, 0)         \
    ROW(TRANSFORM_END, "TransformEnd", BARE, 0)             \
    ROW(TRANSFORM_TIMES, "TransformTimes", NUMERIC, 2)      \
    ROW(VOLUME, "Volume", TYPED, 0)                         \
    ROW(VOLUME_INTEGRATOR, "VolumeIntegrator", TYPED, 0)    \
    ROW(WORLD_BEGIN, "WorldBegin", BARE, 0)                 \
    ROW(WORLD_END, "WorldEnd", BARE, 0)

#define AS_KEYWORD_ID(id, ...) KEYWORD_##id,
typedef enum { PBRT_KEYWORDS(AS_KEYWORD_ID) KEYWORD_COUNT } Keyword;

typedef enum {
    PARAMETER_NUMBERS, /* integers, floats, points, vectors and normals */
    PARAMETER_RGB,
    PARAMETER_XYZ,
    PARAMETER_BLACKBODY,
    PARAMETER_SPECTRUM, /* samples, or else one string: a name or a file */
    PARAMETER_BOOL,     /* one string, "true" or "false" */
    PARAMETER_STRING,
    PARAMETER_TEXTURE,
} ParameterType;

typedef struct {
    const char *name;
    Span span; /* of its declaration */
    ParameterType type;
    bool is_used;
    size_t count;
    const double *numbers; /* one of these two is NULL */
    const char *const *strings;
} Parameter;

typedef struct Directive {
    struct Directive *next;
    Keyword keyword;
    Span span;            /* of the keyword, and of the words after it */
    const char *words[3]; /* the strings before its parameters; NULL where there are fewer */
    const double *numbers;
    Parameter *parameters;
    size_t parameter_count;
} Directive;

/* Returns the file's first directive. The list lives in the arena, and ends at the first error. */
const Directive *pbrt_parse(Importer *importer, const Source *source, Arena *arena);

const char *pbrt_keyword_name(Keyword keyword);
