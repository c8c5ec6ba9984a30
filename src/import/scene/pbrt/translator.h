/* The state of a translation, and what its parts offer each other. */
#pragma once

#include "src/base/array.h"
#include "src/base/map.h"
#include "src/import/rig/affine.h"
#include "src/import/scene/pbrt/operand.h"
#include "src/import/scene/pbrt/transforms.h"

typedef enum {
    NAMES_FLOAT_TEXTURE,
    NAMES_SPECTRUM_TEXTURE,
    NAMES_MATERIAL,
    NAMES_MEDIUM,
    NAMES_OBJECT,
    NAMES_COORDINATE_SYSTEM,
    NAMESPACE_COUNT
} Namespace;

typedef enum {
    TARGET_SHAPE,
    TARGET_LIGHT,
    TARGET_MATERIAL,
    TARGET_MEDIUM,
    TARGET_TEXTURE,
    TARGET_COUNT
} AttributeTarget;

typedef struct {
    Operand value;
    Operand opacity; /* the same, but for an image's alpha */
} PbrtTexture;

enum { MAX_MATERIAL_SETTINGS = 20 };

/* It keeps its node's settings, since a shape's alpha needs a copy with another opacity. */
typedef struct {
    Parameters parameters;
    const char *kind; /* pbrt's type */
    const char *name; /* NULL if it has none */
    NodeType type;
    struct {
        Property property;
        Operand value;
    } settings[MAX_MATERIAL_SETTINGS];
    size_t setting_count;
    Operand opacity;
    bool is_thin;
    bool is_solid; /* light gets inside, so it matters which side that is */
    bool is_textured;
    const Node *node;
} PbrtMaterial;

typedef struct {
    Operand radiance;
    double power; /* of each primitive; not above 0 if it is unset */
    bool is_two_sided;
} PbrtAreaLight;

/* What AttributeBegin saves. */
typedef struct {
    TransformState transform;
    RgbSpace space;
    bool is_reversed;
    const PbrtMaterial *material;    /* NULL is the default */
    const PbrtAreaLight *area_light; /* or NULL */
    const Node *inside;              /* the media; NULL is a vacuum */
    const Node *outside;
    const Parameters *defaults[TARGET_COUNT];
    size_t hidden_count; /* of the translator's `hidden` */
} GraphicsState;

typedef struct {
    const void *meaning;          /* of the type that its namespace has; or NULL */
    const Directive *declaration; /* the first, until it has run, for a use that comes before it */
} Binding;

typedef struct {
    uint32_t binding;
    const void *meaning;
} HiddenMeaning;

typedef struct {
    const Directive *directive;
    Affine to_world;
} PendingInstance;

/* The triangles of the shape that is being translated, in its own space. */
typedef struct {
    ARRAY(double) positions;
    ARRAY(double) normals;
    ARRAY(double) uvs;
    ARRAY(uint32_t) indices;
} PbrtMesh;

/* The directives before WorldBegin. One that is absent has pbrt's default type. */
typedef struct {
    Parameters camera, film, filter, sampler, integrator;
    bool is_given; /* a file of shapes alone has no view */
    Affine camera_to_world;
    const Node *medium;
    bool is_medium_bounded; /* some shape has the camera's medium inside it */
    double seed;
} PbrtView;

struct Translator {
    Importer *importer;
    Arena arena;
    ARRAY(const Directive *) files; /* by the index of their source */
    bool is_v3;
    bool has_ended;

    GraphicsState state;
    ARRAY(GraphicsState) stack;
    Map names[NAMESPACE_COUNT]; /* to indices of `bindings` */
    ARRAY(Binding) bindings;
    ARRAY(HiddenMeaning) hidden; /* what pbrt-v3 gives back at the end of a block */
    size_t early_depth;          /* of declarations that are running before their turn */

    const Directive *object_begin; /* NULL outside an object */
    ARRAY(const Node *) object_shapes;
    ARRAY(PendingInstance) pending_instances;

    PbrtView view;
    Affine to_scene; /* from pbrt's world to ours: the identity, or a mirror */
    double gain[3];  /* the film's exposure, which goes into the lights */

    PbrtMesh mesh;
    const PbrtMaterial *default_material;
    Map cut_out_names; /* from a material and an alpha to an index of `cut_outs` */
    ARRAY(const Node *) cut_outs;
    const Node *vacuum;
};

/* pbrt.c */

Parameters pbrt_parameters(Translator *translator, const Directive *directive);

/* NULL if the name is not defined anywhere in the scene. */
const void *pbrt_look_up(Translator *translator, Namespace space, const char *name);

/* For a fault that pbrt-v3 goes on after, and pbrt-v4 does not: a warning, or an error. */
void pbrt_complain(const Parameters *at, Span span, Phrase problem);

/* The current transform, from an object's space to the scene's. */
Affine pbrt_to_scene(const Parameters *at);

/* Places a shape in the open object, or else in the scene. `local` comes before the current
 * transform, and may be NULL. */
void pbrt_place_shape(const Parameters *at, Draft shape, const Affine *local);

/* view.c */

/* Messages about the defaults point at the span. */
void pbrt_init_view(Translator *translator, Span span);

/* Sets `to_scene` and `gain`. */
void pbrt_begin_world(Translator *translator);
void pbrt_place_view(Translator *translator);

/* camera.c */

/* The part of the film that is rendered, in pixels. */
typedef struct {
    double size[2]; /* of the whole */
    double low[2];
    double high[2];
} FilmWindow;

/* The camera's right, up, back and position, in pbrt's world. */
Affine pbrt_camera_frame(const PbrtView *view);
void pbrt_place_camera(Translator *translator, const FilmWindow *window);

/* textures.c */

const PbrtTexture *pbrt_make_texture(const Parameters *parameters);

/* A parameter that may be a number, a colour or a texture. */
Operand pbrt_operand(const Parameters *parameters, const char *name, double fallback);

/* The same where pbrt takes one number, so that a float texture is looked for first. */
Operand pbrt_scalar(const Parameters *parameters, const char *name, double fallback);
Operand pbrt_alpha(const Parameters *parameters, const char *name);

/* An image of the file that the parameter names, which must be set. */
Draft pbrt_begin_image(const Parameters *parameters, const char *name);

/* patterns.c: the procedural textures. False if the type is not one of them. */
bool pbrt_make_pattern(const Parameters *parameters, const char *type, Operand *pattern);

/* materials.c */

const PbrtMaterial *pbrt_make_material(const Parameters *parameters, const char *kind,
                                       const char *name);
const PbrtMaterial *pbrt_find_material(const Parameters *at, Span span, const char *name);
const PbrtMaterial *pbrt_default_material(const Parameters *at);
const Node *pbrt_material_node(const Parameters *at, const PbrtMaterial *material, Operand alpha);

/* media.c */

const Node *pbrt_make_medium(const Parameters *parameters);

/* Sets the two coefficients, for a millimetre, if the parameter names a measured medium. */
bool pbrt_measured_medium(const Parameters *parameters, const char *name, double absorption[3],
                          double scattering[3]);

/* lights.c and environment.c */

void pbrt_add_light(const Parameters *parameters);
void pbrt_add_environment(const Parameters *parameters);
const PbrtAreaLight *pbrt_make_area_light(const Parameters *parameters);

/* The colour of that name, times the light's scale and the film's gain. */
Operand pbrt_light_color(const Parameters *parameters, const char *name);

/* shapes.c */

void pbrt_add_shape(const Parameters *parameters);
