/* A scene's XML as one tree. Each `$name` is replaced, each <include> has given way to the elements
 * of its file, and each <ref> knows its target. */
#pragma once

#include "src/base/map.h"
#include "src/import/scene/importer.h"

/* A plugin, a parameter, or a step of a transform. */
typedef struct Element {
    const char *tag;
    const char *type; /* in lower case; "" if it has none, as for `name` */
    const char *name;
    const char **attributes; /* names and values in turn, and then NULL */
    Span span;               /* of its start tag */
    struct Element *parent, *first_child, *last_child, *next;
    struct Element *target; /* a <ref>'s plugin; else the element itself */
    bool is_legacy;         /* its file is for a version before 2 */

    /* These are the translation's. */
    bool is_read;
    bool is_open;
    bool is_translated;
    bool fills_a_shape;                 /* of a medium */
    struct Translated *translations[2]; /* for each way that v may run */
} Element;

#define FOR_EACH_CHILD(child, element) \
    for (Element * (child) = (element)->first_child; (child); (child) = (child)->next)

typedef struct {
    Element *scene;
    ARRAY(Element *) elements; /* all of them, in the order of their start tags */
    Arena arena;
} Tree;

/* Fills a zeroed tree. False after an error; the tree is to be freed either way. */
bool tree_read(Tree *tree, Importer *importer, const Source *source);

void tree_free(Tree *tree);

/* NULL if the element lacks it. */
const char *element_attribute(const Element *element, const char *name);

/* The same, but it is then an error, and gives "". */
const char *required_attribute(Importer *importer, const Element *element, const char *name);

/* Tags are compared in any letter case, since <lookAt> became <lookat>. */
bool has_tag(const Element *element, const char *tag);

static inline bool has_type(const Element *element, const char *type)
{
    return strcmp(element->type, type) == 0;
}
