/* The nodes that a converted scene holds, and which of them get a `let`. */
#pragma once

#include "src/base/array.h"
#include "src/base/map.h"
#include "src/description/description.h"

typedef struct {
    const Node *node;
    uint32_t uses;
    uint32_t depth;         /* of the braces in its text */
    const char *given_name; /* by the source; or NULL */
    const char *name;       /* of its `let`; NULL if it is written where it is used */
    const char *file;       /* as the converted scene names it; or NULL */
} OutlineEntry;

/* A zeroed one is empty. */
typedef struct {
    const Description *description;
    ARRAY(OutlineEntry) entries; /* each after the nodes that it holds */
    ARRAY(const Node *) top_level;
    Map entry_by_node;
    Arena strings;
} Outline;

void outline_build(Outline *outline, const Description *description);
void outline_free(Outline *outline);

/* NULL for a node that is not written. */
OutlineEntry *outline_entry(const Outline *outline, const Node *node);

/* False for a film, an integrator and an overridden camera, wherever a group holds one. */
bool outline_keeps_child(const Outline *outline, const Node *parent, const Node *child);

/* The letters, digits and single underscores of the text, which may be none. */
char *plain_word(const char *text);
