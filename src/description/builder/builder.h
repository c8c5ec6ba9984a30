/* The checked builder: the only way to make nodes and put them in a description. The scene
 * language and the library's calls are front ends that feed it.
 *
 *   builder.c       making a node, and the limits
 *   convert.c       a value checked against the table
 *   node_rules.c    rules between properties
 *   placement.c     groups, the scene, its singletons
 *   texture_math.c  arithmetic on textures
 *
 * A span says where in the description's sources something stands, or which built node it is. A
 * call that fails has reported why at that span, and gives false or NULL; after that, the builder
 * is good only for builder_free. Numbers in messages follow the thread's locale, so a front end
 * runs under plain_locale_push. */
#pragma once

#include "src/description/builder/value.h"
#include "src/description/description_layout.h"
#include "src/description/limits.h"
#include "src/description/node_layout.h"
#include "src/diagnostics/trace_stack.h"

/* A node that has been begun and not finished. Any number may be open, in any order. */
typedef struct NodeDraft {
    NodeType type;
    Property property; /* the one that has been begun */
    Span span;
    ARRAY(Setting) settings;
    ARRAY(const Node *) children;
    struct NodeDraft *next_spare;
} NodeDraft;

/* How a film, camera or integrator came to a file. An earlier one overrides a later one. */
typedef enum {
    PRECEDENCE_OWN,      /* the file places it, and it is written there */
    PRECEDENCE_BORROWED, /* the file places it, but it is written elsewhere, as in a function */
    PRECEDENCE_INCLUDED, /* a file that it includes places it */
    PRECEDENCE_COUNT
} Precedence;

/* Two of one precedence are an error, unless a third overrides both. */
typedef struct {
    const Node *first;
    const Node *second;
} Candidates;

/* One run of one file. */
typedef struct FileScope {
    struct FileScope *includer;
    const Source *source; /* NULL for the root scope, which holds a scene's texts and built nodes */
    Candidates candidates[SINGLETON_COUNT][PRECEDENCE_COUNT];
} FileScope;

typedef struct {
    Description *description;
    TraceStack traces; /* the front end pushes its calls and includes */
    FileScope root;
    FileScope *file; /* the innermost */
    Map files_listed;
    ARRAY(NodeDraft *) drafts;
    NodeDraft *spare_drafts;

    /* What counts against the limits. The front end adds its own steps and memory. */
    uint64_t steps;
    uint64_t steps_until_check;
    const size_t *scratch_bytes;
    uint32_t nodes_made;
    size_t nodes_placed; /* in the scene and in open groups */
} Builder;

/* Starts on an empty description. The builder must not move afterwards. */
void builder_init(Builder *builder, Description *description);

/* Leaves the nodes, which are the description's. */
void builder_free(Builder *builder);

/* Nodes */

NodeDraft *builder_begin_node(Builder *builder, NodeType type, Span span);

/* Checks that the draft may set the property, before the front end works out its value. `name` is
 * as it was written, and `property` is PROP_NONE if that is no property's name. */
bool builder_begin_property(Builder *builder, NodeDraft *draft, Property property, const char *name,
                            Span span);

/* Checks the value, and gives it to the property that was begun last. */
bool builder_set_value(Builder *builder, NodeDraft *draft, Value value, Span span);

/* Checks the rules between properties. The draft is gone afterwards. */
const Node *builder_finish_node(Builder *builder, NodeDraft *draft);

/* The scene */

/* Adds the node to a group, or to the scene if `parent` is NULL. */
bool builder_place_node(Builder *builder, NodeDraft *parent, const Node *node, Span span);

/* Brackets what a file places, and lists it in description_files. `scope` must stay where it is. */
void builder_begin_file(Builder *builder, FileScope *scope, const Source *source);
void builder_end_file(Builder *builder);

/* Chooses the scene's film, camera and integrator, once every file has ended. */
bool builder_finish_scene(Builder *builder);

/* Messages */

/* The span, with the calls and includes that are running. */
Place builder_place_of(Builder *builder, Span span);

__attribute__((cold))
PRINTF_LIKE(3) void builder_error(Builder *builder, Span span, const char *format, ...);

/* Reports the error and is false. */
#define builder_fail(builder, span, ...) (builder_error(builder, span, __VA_ARGS__), false)

void report_unknown_property(Diagnostics *diagnostics, Place place, NodeType type,
                             const char *name);

/* The source beside which a file name is looked for: that of its literal, or else of the span. */
uint32_t builder_string_source(const Builder *builder, Value string, Span span);

/* Limits */

/* Checks the limit on steps, and the runtime's deadline. */
bool builder_check_steps(Builder *builder, Span span);

static inline bool builder_spend_steps(Builder *builder, Span span, uint64_t steps)
{
    builder->steps += steps;
    return builder->steps <= builder->steps_until_check || builder_check_steps(builder, span);
}

/* For `size` bytes that are about to be allocated and filled. */
static inline bool builder_spend_memory(Builder *builder, Span span, size_t size)
{
    size_t used = *builder->scratch_bytes + builder->description->arena.used;
    if (used + size > (size_t)LIMIT_VALUE_MIB << 20) {
        return builder_fail(builder, span, "the scene's values are past the limit of %d MiB",
                            LIMIT_VALUE_MIB);
    }
    return builder_spend_steps(builder, span, size / sizeof(Value));
}

static inline bool builder_check_list_length(Builder *builder, Span span, double count)
{
    return count <= LIMIT_ITEMS ||
           builder_fail(builder, span, "a list of %.15g items is past the limit of %d", count,
                        LIMIT_ITEMS);
}

static inline bool builder_check_text_length(Builder *builder, Span span, size_t length)
{
    return length <= LIMIT_ITEMS ||
           builder_fail(builder, span, "this text is past the limit of %d bytes", LIMIT_ITEMS);
}

static inline bool builder_check_node_count(Builder *builder, Span span, size_t count)
{
    return count <= LIMIT_NODES ||
           builder_fail(builder, span, "the scene is past the limit of %d nodes", LIMIT_NODES);
}

/* Zeroed memory that lasts as long as the nodes, and counts against the limits. */
void *builder_allocate(Builder *builder, Span span, size_t size);

/* A terminated copy in such memory. */
const char *builder_copy_string(Builder *builder, Span span, Value string);
