/* Placing nodes in groups and in the scene, and choosing the scene's singletons: its one film, one
 * camera and one integrator. A file's own overrides those of the files that it includes, wherever
 * the include stands. So candidates are only gathered while a file runs, and compared as it ends.
 */
#include "src/description/builder/builder.h"
#include "src/description/node_table.h"

enum { PLACEABLE_CLASSES = SINGLETON_CLASSES | CLASS_SHAPE | CLASS_LIGHT };

static const struct {
    NodeClass class;
    const char *name;
} singletons[SINGLETON_COUNT] = {
    [SINGLETON_FILM] = {CLASS_FILM, "film"},
    [SINGLETON_CAMERA] = {CLASS_CAMERA, "camera"},
    [SINGLETON_INTEGRATOR] = {CLASS_INTEGRATOR, "integrator"},
};

static bool fail_duplicate(Builder *builder, Singleton kind, Candidates both)
{
    Diagnostics *diagnostics = &builder->description->diagnostics;
    const char *name = singletons[kind].name;
    error_at(diagnostics, both.second->place, "a scene has one %s, and this is a second", name);
    if (both.first->place.span.start == both.second->place.span.start) {
        hint_at(diagnostics, both.first->place.span, "the first is this one too, placed twice");
    } else {
        note_at(diagnostics, both.first->place.span, "the first %s is here", name);
    }
    if (kind == SINGLETON_CAMERA) {
        hint_at(diagnostics, both.second->place.span,
                "for an image from each, put them all in one views { ... }");
    }
    return false;
}

static void add_candidate(Candidates *candidates, const Node *node)
{
    if (!candidates->first) {
        candidates->first = node;
    } else if (!candidates->second) {
        candidates->second = node;
    }
}

/* A scene's texts and built nodes all count as written in the root scope. */
static bool is_written_in(const Builder *builder, const FileScope *scope, const Node *node)
{
    const Source *source = sources_find(&builder->description->sources, node->place.span.start);
    return scope->source == (source && source->kind != SOURCE_TEXT ? source : NULL);
}

static bool nominate(Builder *builder, Singleton kind, const Node *node)
{
    bool is_own = is_written_in(builder, builder->file, node);
    Candidates *candidates =
        &builder->file->candidates[kind][is_own ? PRECEDENCE_OWN : PRECEDENCE_BORROWED];
    add_candidate(candidates, node);
    return !is_own || !candidates->second || fail_duplicate(builder, kind, *candidates);
}

/* Makes each singleton in the node's subtree a candidate, as often as it is placed there. */
static bool gather_singletons(Builder *builder, const Node *node, Span span)
{
    if (!builder_spend_steps(builder, span, 2)) {
        return false;
    }
    if (!node->has_singleton) {
        return true;
    }
    for (Singleton kind = 0; kind < SINGLETON_COUNT; kind++) {
        if (node_class(node) == singletons[kind].class) {
            return nominate(builder, kind, node);
        }
    }
    if (node_is_set(node, PROP_OF)) {
        return gather_singletons(builder, node_node(node, PROP_OF), span);
    }
    NodeList children = node_children(node);
    for (size_t i = 0; i < children.count; i++) {
        if (!gather_singletons(builder, children.items[i], span)) {
            return false;
        }
    }
    return true;
}

static Candidates best_candidates(const FileScope *scope, Singleton kind)
{
    Precedence precedence = PRECEDENCE_OWN;
    while (precedence < PRECEDENCE_INCLUDED && !scope->candidates[kind][precedence].first) {
        precedence++;
    }
    return scope->candidates[kind][precedence];
}

void builder_begin_file(Builder *builder, FileScope *scope, const Source *source)
{
    *scope = (FileScope){.includer = builder->file, .source = source};
    builder->file = scope;
    if (source->kind == SOURCE_FILE &&
        map_add(&builder->files_listed, &source->index, sizeof source->index)) {
        array_push(&builder->description->files, source->name);
    }
}

void builder_end_file(Builder *builder)
{
    const FileScope *scope = builder->file;
    builder->file = scope->includer;
    for (Singleton kind = 0; kind < SINGLETON_COUNT; kind++) {
        Candidates best = best_candidates(scope, kind);
        add_candidate(&builder->file->candidates[kind][PRECEDENCE_INCLUDED], best.first);
        add_candidate(&builder->file->candidates[kind][PRECEDENCE_INCLUDED], best.second);
    }
}

bool builder_finish_scene(Builder *builder)
{
    for (Singleton kind = 0; kind < SINGLETON_COUNT; kind++) {
        Candidates best = best_candidates(&builder->root, kind);
        if (best.second) {
            return fail_duplicate(builder, kind, best);
        }
        builder->description->singletons[kind] = best.first;
    }
    return true;
}

/* "; write material = diffuse { ... }", if the type has a property that takes such a node. */
static Phrase property_advice(NodeType type, const Node *node)
{
    for (Property property = PROP_NONE; property < PROPERTY_COUNT; property++) {
        if (field_of(type, property)->classes & node_class(node)) {
            return phrase("; write %s = %s { ... }", property_name(property),
                          node_type_name(node->type));
        }
    }
    return (Phrase){0};
}

__attribute__((cold, noinline)) static bool
fail_misplaced(Builder *builder, const NodeDraft *parent, const Node *node, Span span)
{
    Phrase what = class_words(node_class(node));
    if (!parent) {
        return builder_fail(builder, span, "%s cannot stand alone; give it to a node as a property",
                            what.text);
    }
    if (parent->type == NODE_VIEWS) {
        return builder_fail(builder, span, "views holds only camera nodes, not %s %s",
                            article_for(node_type_name(node->type)), node_type_name(node->type));
    }
    const char *outer = node_type_name(parent->type);
    Phrase advice = property_advice(parent->type, node);
    return builder_fail(
        builder, span, "%s cannot stand alone inside %s %s%s", what.text, article_for(outer), outer,
        advice.text[0] || parent->type == NODE_GROUP ? advice.text : "; only a group holds nodes");
}

/* A NULL parent is the top level. */
static bool can_hold(const NodeDraft *parent, const Node *node)
{
    if (parent && parent->type == NODE_VIEWS) {
        return node->type == NODE_CAMERA;
    }
    return (node_class(node) & PLACEABLE_CLASSES) && (!parent || parent->type == NODE_GROUP);
}

bool builder_place_node(Builder *builder, NodeDraft *parent, const Node *node, Span span)
{
    NodeClass class = node_table[node->type].class;
    if (!can_hold(parent, node)) {
        return fail_misplaced(builder, parent, node, span);
    }
    if (!builder_check_node_count(builder, span, builder->nodes_placed + 1)) {
        return false;
    }
    if (parent) {
        array_push(&parent->children, node);
        builder->nodes_placed++;
        return true;
    }
    if (!(class & SINGLETON_CLASSES)) {
        array_push(&builder->description->nodes, node);
        builder->nodes_placed++;
    }
    return !node->has_singleton || gather_singletons(builder, node, span);
}
