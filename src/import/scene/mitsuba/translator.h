/* What the files that translate Mitsuba's plugins share. */
#pragma once

#include "src/import/scene/mitsuba/input.h"
#include "src/import/scene/mitsuba/parameters.h"
#include "src/import/scene/mitsuba/transforms.h"

/* How a shape's v in Mitsuba, where v = 0 is an image's top, follows from the v of its node. */
typedef enum { V_SAME, V_FLIPPED } VDirection;

/* What a plugin has become. */
typedef struct Translated {
    const Node *node;
    Input input; /* of a texture */
    bool reads_uv;
} Translated;

typedef struct {
    Importer *importer;
    Tree tree;
    Affine to_world; /* mirrors the scene if its sensor mirrors the picture, as no camera can */
    VDirection v_direction; /* of the shape whose plugins are being translated */
    bool reads_uv;          /* whether those depend on texture coordinates */
    int depth;              /* of the plugins that are open */
    Map solid_indices;      /* of the scene's dielectrics, in hundredths */
    bool ignores_media;
    bool hides_emitters;
    bool has_environment;
} Translator;

/* plugins.c */

typedef Translated Translate(Translator *translator, Element *plugin);

/* Translates a plugin once, or once for each direction of v if that matters, and names the node. */
Translated translate_once(Translator *translator, Element *plugin, Translate *translate);

/* Brackets the reading of a plugin. Opening refuses cycles, and is false after any error. */
bool open_plugin(Translator *translator, Element *plugin);
void close_plugin(Translator *translator, Element *plugin);

/* Warns that the plugin is left out. */
void leave_out(Translator *translator, Element *plugin);

/* The plugin's `to_world`, and then the translator's. */
Affine placement_of(Translator *translator, Element *plugin);

/* colors.c */

/* A <float>, <rgb>, <srgb>, <spectrum> or <blackbody>. */
Input constant_of(Translator *translator, Element *element);

/* Mitsuba 3 also takes these as a <texture>. */
bool is_spectrum_plugin(const Element *element);

/* textures.c */

/* Each is a constant or a texture; a number is the luminance of a colour. */
Input color_parameter(Translator *translator, Element *plugin, const char *name, double fallback);
Input scalar_parameter(Translator *translator, Element *plugin, const char *name, double fallback);

/* For what can have no texture. One gets a warning, and gives the fallback. */
Input constant_parameter(Translator *translator, Element *plugin, const char *name,
                         double fallback);

Input color_of(Translator *translator, Element *element);
Input scalar_of(Translator *translator, Element *element);

/* bsdfs.c, which has those that wrap or blend others; and surfaces.c, which has the rest */

const Node *material_of(Translator *translator, Element *bsdf);

/* An open draft of the material, for a wrapper to add its map to. */
Draft begin_surface(Translator *translator, Element *bsdf);
Draft begin_coated_surface(Translator *translator, Element *coating, Element *base);

Draft begin_diffuse(Translator *translator, Input color, Span span);
Draft begin_mix(Translator *translator, const Node *a, const Node *b, Input amount, Span span);

/* A number, or the name of a substance. */
double index_parameter(Translator *translator, Element *plugin, const char *name, double fallback);

/* Fills solid_indices. */
void list_solid_indices(Translator *translator);

/* volumes.c */

/* A constant, or the mean of a grid. */
Input volume_parameter(Translator *translator, Element *medium, const char *name);

/* media.c */

/* NULL if it is left out. */
const Node *medium_of(Translator *translator, Element *medium);
const Node *subsurface_material(Translator *translator, Element *subsurface);

/* shapes.c */

/* NULL if it is left out. `to_world` follows the shape's own transform. */
const Node *shape_of(Translator *translator, Element *shape, const Affine *to_world);

/* emitters.c and daylight.c */

void place_emitter(Translator *translator, Element *emitter);
void place_daylight(Translator *translator, Element *emitter);

/* Turns or mirrors a light that is infinitely far away. */
void place_turned(Translator *translator, const Node *light, const Affine *to_world, Span span);

/* sensors.c */

bool sensor_mirrors(Translator *translator, Element *sensor);

/* Places the camera and the film. */
void place_sensor(Translator *translator, Element *sensor);
