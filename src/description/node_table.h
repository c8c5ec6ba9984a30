/* The one table of node types. It drives the checks, the defaults, the messages and --describe. */
#pragma once

#include "src/description/node.h"
#include "src/diagnostics/phrase.h"

typedef enum {
    KIND_NONE, /* the type has no such property */
    KIND_NUMBER,
    KIND_INTEGER,
    KIND_VECTOR, /* three numbers, or one that stands for all */
    KIND_COLOR,  /* likewise */
    KIND_VECTOR2,
    KIND_SIZE,      /* two whole numbers, or one */
    KIND_ANGLES,    /* three numbers, written out */
    KIND_DIRECTION, /* three numbers, written out and not all zero */
    KIND_VECTOR4,
    KIND_DISTORTION, /* five numbers, of which the last may be left out */
    KIND_MATRIX,     /* 16 numbers of an affine transform */
    KIND_BOOL,
    KIND_STRING,
    KIND_FILE,
    KIND_NAME_OR_INDEX, /* a string, or a whole number */
    KIND_CHOICE,
    KIND_CHOICE_PAIR, /* one for u and one for v, or one for both */
    KIND_CHOICE_LIST,
    KIND_NODE,
    KIND_VECTOR_LIST,
    KIND_VECTOR2_LIST,
    KIND_COLOR_LIST,  /* or one colour, which reads as a list of one */
    KIND_RAMP_COLORS, /* a list of colours, or of nodes if any is a texture */
    KIND_FACE_LIST,
    KIND_NAMED_NODES, /* [["name", node], ...] */
    KIND_PIXELS,
    KIND_COUNT
} Kind;

typedef struct {
    const char *words;
    uint32_t width;  /* the numbers in a value, or in each item of a list of vectors */
    bool broadcasts; /* one number stands for all */
    bool whole;
} KindInfo;

typedef enum {
    RANGE_ANY,
    RANGE_NOT_ZERO,
    RANGE_AT_LEAST, /* low */
    RANGE_ABOVE,    /* low */
    RANGE_FROM_TO,  /* low and high, with both ends */
    RANGE_BETWEEN,  /* low and high, with neither */
} RangeKind;

/* The range that each number of a value must lie in. */
typedef struct {
    RangeKind kind;
    double low;
    double high;
} Range;

enum { MAX_EXCLUDED = 8, MAX_REQUIRED = 2 };

/* One property of one type. */
typedef struct {
    Kind kind;
    const char *doc;
    double fallback[5]; /* the default: numbers, 1 for true, or the index of a choice */
    const char *unset;  /* if there is no plain default, what happens instead */
    Range range;
    const char *const *choices; /* ends in NULL */
    unsigned classes; /* of the nodes it takes; for a number or colour, as an alternative */
    Property excludes[MAX_EXCLUDED];
    Property needs;
} Field;

typedef struct {
    const char *name;
    NodeClass class;
    const char *doc;
    Field fields[PROPERTY_COUNT];
    Property required[MAX_REQUIRED]; /* each, unless a property that it excludes is set */
} TypeInfo;

extern const TypeInfo node_table[NODE_TYPE_COUNT];
extern const KindInfo kind_table[KIND_COUNT];

/* Whether a setting of this kind that holds no number holds text. */
static inline bool is_text_kind(Kind kind)
{
    return kind == KIND_STRING || kind == KIND_FILE || kind == KIND_NAME_OR_INDEX;
}

static inline const Field *field_of(NodeType type, Property property)
{
    return &node_table[type].fields[property];
}

/* From table_words.c. */
Phrase class_words(unsigned classes);                       /* "a material or a texture" */
Phrase field_words(const Field *field);                     /* "a colour or a texture" */
Phrase range_words(Range range);                            /* "from 0 to 1" */
Phrase requirement_words(NodeType type, Property property); /* "'file' or 'positions'" */
Phrase unknown_type_message(const char *name);
