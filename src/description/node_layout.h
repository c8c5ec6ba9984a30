/* How a node lies in memory. It holds only the properties that were set, as a scene may have
 * millions of nodes that each set two or three. */
#pragma once

#include "src/description/node.h"

/* A group's children are kept as a setting that has no name. */
#define PROP_CHILDREN PROP_NONE

/* A scene has at most one node of each. */
enum { SINGLETON_CLASSES = CLASS_FILM | CLASS_CAMERA | CLASS_INTEGRATOR };

typedef enum { HOLDS_NUMBER, HOLDS_NUMBERS, HOLDS_NODE, HOLDS_CHILDREN, HOLDS_OTHER } Holds;

/* A pair of choices is held as u + CHOICE_PAIR_BASE * (u ^ v). So a pair of equal choices holds the
 * same number as the one choice, and hashes alike. */
enum { CHOICE_PAIR_BASE = 256 };

/* A property that is set. */
typedef struct {
    uint16_t property;
    uint16_t holds;
    uint32_t count; /* of a list's items; for a file name, the source that it was written in */
    Span span;      /* of the value */
    union {
        double number; /* also a bool, a choice's index, or the bits of a list of choices */
        const double *numbers;
        const Node *node;
        const char *text;
        const uint32_t *faces; /* count + 1 starts, then the indices */
        const NamedNode *named_nodes;
        const Pixels *pixels;
        const Node *const *children;
    };
} Setting;

struct Node {
    uint16_t type;
    uint16_t setting_count;
    uint16_t height;    /* of its subtree, itself included */
    bool has_singleton; /* it is a film, camera or integrator, or places one */
    bool is_scalar;     /* it is a texture whose three components are sure to be alike */
    Place place;
    Setting settings[];
};

/* NULL if the property is unset. */
static inline const Setting *find_setting(const Setting *settings, size_t count, Property property)
{
    for (size_t i = 0; i < count; i++) {
        if (settings[i].property == property) {
            return &settings[i];
        }
    }
    return NULL;
}

static inline const Setting *node_setting(const Node *node, Property property)
{
    return find_setting(node->settings, node->setting_count, property);
}
