/* A plugin's parameters. A name is given as Mitsuba 3 spells it, and also finds the older spelling:
 * "int_ior" finds "intIOR". Whatever is found is marked as read. A value of the wrong kind is an
 * error at its place, and then gives the fallback. */
#pragma once

#include "src/import/rig/affine.h"
#include "src/import/scene/mitsuba/tree.h"

typedef ARRAY(double) Numbers;

/* The child of that name, or NULL. It may be a <ref>. */
Element *find_parameter(Element *plugin, const char *name);

/* The first plugin with that tag, given or referred to, that has not been read; or NULL. */
Element *next_plugin(Element *parent, const char *tag);

/* The parameter's place, or the plugin's if it has no such parameter. */
Span parameter_span(Element *plugin, const char *name);

double number_parameter(Importer *importer, Element *plugin, const char *name, double fallback);
bool bool_parameter(Importer *importer, Element *plugin, const char *name, bool fallback);

/* With a NULL fallback the parameter is required, and gives "" if it is missing. */
const char *string_parameter(Importer *importer, Element *plugin, const char *name,
                             const char *fallback);

/* The index of the value, in any letter case, in a list that NULL ends. */
int choice_parameter(Importer *importer, Element *plugin, const char *name,
                     const char *const *choices, int fallback);

/* Leaves `vector` as it is, and is false, if there is no such parameter. */
bool vector_parameter(Importer *importer, Element *plugin, const char *name, double vector[3]);

/* The identity if there is no such parameter. It is in transforms.c. */
Affine transform_parameter(Importer *importer, Element *plugin, const char *name);

/* The finite numbers of an attribute, between commas, colons or spaces. The caller frees them. */
Numbers attribute_numbers(Importer *importer, const Element *element, const char *name);

/* An attribute that holds one number, which `unit` may follow. */
double attribute_number(Importer *importer, const Element *element, const char *name,
                        const char *unit);

/* An attribute of three numbers, or of one for all. */
void attribute_vector(Importer *importer, const Element *element, const char *name,
                      double vector[3]);

/* From `value`, or else from those of `x`, `y` and `z` that it has. */
void element_vector(Importer *importer, const Element *element, double vector[3]);

/* Whether the word is in a list that NULL ends, however either is capitalized or underscored. */
bool is_among(const char *word, const char *const *list);

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* For a plugin that is left out or replaced, whose parameters need no warnings of their own. */
void ignore_parameters(Element *plugin);

/* Warns of each child that has not been read, unless it only steers Mitsuba's own workings. */
void warn_of_unread(Importer *importer, Element *plugin);
