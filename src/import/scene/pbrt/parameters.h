/* The parameters of a directive, by name. A getter gives its fallback if the parameter is absent or
 * has another type. What no getter has taken is named by pbrt_warn_unused. */
#pragma once

#include "src/import/scene/pbrt/syntax/directive.h"

typedef struct Translator Translator;

typedef enum { SPACE_SRGB, SPACE_REC2020, SPACE_ACES, SPACE_DCI_P3, SPACE_COUNT } RgbSpace;

typedef struct Parameters {
    Translator *translator;
    Importer *importer;
    const Directive *directive;
    Span span;
    RgbSpace space;
    const struct Parameters *defaults; /* where to look next; or NULL */
} Parameters;

#define TYPE_BIT(type) (1u << PARAMETER_##type)
#define ANY_COLOR (TYPE_BIT(RGB) | TYPE_BIT(XYZ) | TYPE_BIT(BLACKBODY) | TYPE_BIT(SPECTRUM))
#define ANY_TYPE (~0u)

/* Marks the parameter as used. NULL if there is none of those types. */
const Parameter *pbrt_find(const Parameters *parameters, const char *name, unsigned types);

double pbrt_number(const Parameters *parameters, const char *name, double fallback);
bool pbrt_bool(const Parameters *parameters, const char *name, bool fallback);
const char *pbrt_string(const Parameters *parameters, const char *name, const char *fallback);

/* It is an error if the parameter has another count of numbers. */
const double *pbrt_numbers(const Parameters *parameters, const char *name, size_t count,
                           const double *fallback);

/* The draft, at the parameter's place if there is one. */
Draft pbrt_at(Draft draft, const Parameters *parameters, const char *name);

/* Marks as used those that do not change the picture. Spaces separate the names. */
void pbrt_ignore(const Parameters *parameters, const char *names);

/* For a directive that runs again, as in a file that is included twice. */
void pbrt_mark_unused(const Parameters *parameters);

bool pbrt_has_unused(const Parameters *parameters);
void pbrt_warn_unused(const Parameters *parameters, const char *type);

/* Whether the word is among those that spaces separate. */
bool pbrt_is_among(const char *word, const char *words);

/* From colors.c. Each leaves `rgb` as it is if the parameter is absent. */

/* For a reflectance, a coefficient or an index. */
bool pbrt_color(const Parameters *parameters, const char *name, double rgb[3]);

/* For what a light gives off. */
bool pbrt_radiance(const Parameters *parameters, const char *name, double rgb[3]);

/* An index of refraction, and the dispersion that `glass` takes. */
bool pbrt_index(const Parameters *parameters, const char *name, double *ior, double *dispersion);

/* SPACE_COUNT if there is none. */
RgbSpace pbrt_find_color_space(const char *name);
