/* Making a node. Its settings and children gather in a draft, and are then copied to memory of just
 * the right size. Finished drafts are reused, so most nodes cost no call to the allocator. */
#include "src/description/builder/builder.h"

#include "src/base/runtime.h"
#include "src/description/builder/convert.h"
#include "src/description/builder/node_rules.h"
#include "src/description/builder/texture_math.h"

/* A spare draft keeps room for at most this many children. */
enum { MAX_SPARE_CHILDREN = 4096 };

bool builder_check_steps(Builder *builder, Span span)
{
    enum { STEPS_BETWEEN_CHECKS = 1 << 20 };
    check_deadline();
    uint64_t next = builder->steps + STEPS_BETWEEN_CHECKS;
    builder->steps_until_check = next < LIMIT_STEPS ? next : LIMIT_STEPS;
    return builder->steps <= LIMIT_STEPS ||
           builder_fail(builder, span,
                        "the scene is past the limit of %d steps; is a loop running away?",
                        LIMIT_STEPS);
}

void builder_init(Builder *builder, Description *description)
{
    static const size_t no_scratch = 0;
    *builder = (Builder){
        .description = description,
        .file = &builder->root,
        .scratch_bytes = &no_scratch,
    };
}

void builder_free(Builder *builder)
{
    for (size_t i = 0; i < builder->drafts.count; i++) {
        array_free(&builder->drafts.items[i]->settings);
        array_free(&builder->drafts.items[i]->children);
        release(builder->drafts.items[i]);
    }
    array_free(&builder->drafts);
    map_free(&builder->files_listed);
    trace_stack_free(&builder->traces);
}

Place builder_place_of(Builder *builder, Span span)
{
    return (Place){span, trace_stack_snapshot(&builder->traces, &builder->description->arena)};
}

void builder_error(Builder *builder, Span span, const char *format, ...)
{
    Place place = builder_place_of(builder, span);
    va_list arguments;
    va_start(arguments, format);
    report_list(&builder->description->diagnostics, SEVERITY_ERROR, place, format, arguments);
    va_end(arguments);
}

void *builder_allocate(Builder *builder, Span span, size_t size)
{
    if (!builder_spend_memory(builder, span, size)) {
        return NULL;
    }
    return arena_allocate(&builder->description->arena, size);
}

const char *builder_copy_string(Builder *builder, Span span, Value string)
{
    char *copy = builder_allocate(builder, span, (size_t)string.count + 1);
    return copy ? memcpy(copy, string.text, string.count) : NULL;
}

uint32_t builder_string_source(const Builder *builder, Value string, Span span)
{
    if (string.origin) {
        return string.origin - 1u;
    }
    const Source *source = sources_find(&builder->description->sources, span.start);
    return source ? source->index : NO_SOURCE;
}

NodeDraft *builder_begin_node(Builder *builder, NodeType type, Span span)
{
    if (!builder_check_node_count(builder, span, ++builder->nodes_made)) {
        return NULL;
    }
    if (!builder->spare_drafts) {
        builder->spare_drafts = allocate(1, sizeof(NodeDraft));
        array_push(&builder->drafts, builder->spare_drafts);
    }
    NodeDraft *draft = builder->spare_drafts;
    builder->spare_drafts = draft->next_spare;
    draft->type = type;
    draft->span = span;
    return draft;
}

static void recycle_draft(Builder *builder, NodeDraft *draft)
{
    if (draft->children.capacity > MAX_SPARE_CHILDREN) {
        array_free(&draft->children);
    }
    draft->children.count = 0;
    draft->settings.count = 0;
    draft->next_spare = builder->spare_drafts;
    builder->spare_drafts = draft;
}

__attribute__((cold, noinline)) void report_unknown_property(Diagnostics *diagnostics, Place place,
                                                             NodeType type, const char *name)
{
    Suggestion suggestion = {.written = name};
    Phrase all = {0};
    for (Property property = PROP_NONE + 1; property < PROPERTY_COUNT; property++) {
        if (field_of(type, property)->kind != KIND_NONE) {
            suggestion_consider(&suggestion, property_name(property));
            phrase_append(&all, "%s%s", all.text[0] ? ", " : "", property_name(property));
        }
    }
    error_at(diagnostics, place, "%s has no property '%s'%s", node_type_name(type), name,
             did_you_mean(&suggestion).text);
    if (strcmp(name, "color") == 0 && field_of(type, PROP_MATERIAL)->kind != KIND_NONE) {
        hint_at(diagnostics, place.span, "write material = diffuse { color = ... }");
    } else if (strcmp(name, "emission") == 0 && type == NODE_PLANE) {
        hint_at(diagnostics, place.span,
                "an endless plane cannot shine; use a large quad or disk, or an environment");
    } else if (strcmp(name, "emission") == 0 && node_table[type].class == CLASS_MATERIAL) {
        hint_at(diagnostics, place.span, "set 'emission' on the shape, not on its material");
    } else if (!suggestion.best && all.text[0]) {
        hint_at(diagnostics, place.span, "its properties are %s", all.text);
    }
}

bool builder_begin_property(Builder *builder, NodeDraft *draft, Property property, const char *name,
                            Span span)
{
    Diagnostics *diagnostics = &builder->description->diagnostics;
    if (field_of(draft->type, property)->kind == KIND_NONE) {
        report_unknown_property(diagnostics, builder_place_of(builder, span), draft->type, name);
        return false;
    }
    const Setting *earlier = find_setting(draft->settings.items, draft->settings.count, property);
    if (earlier) {
        builder_error(builder, span, "'%s' is set twice", name);
        note_at(diagnostics, earlier->span, "it was first set here");
        return false;
    }
    draft->property = property;
    return true;
}

bool builder_set_value(Builder *builder, NodeDraft *draft, Value value, Span span)
{
    Setting *setting = array_extend(&draft->settings, 1);
    *setting = (Setting){.property = (uint16_t)draft->property, .span = span};
    return convert_value(builder, field_of(draft->type, draft->property), value, setting);
}

static bool pack_children(Builder *builder, NodeDraft *draft)
{
    size_t size = draft->children.count * sizeof(const Node *);
    void *children = builder_allocate(builder, draft->span, size);
    if (!children) {
        return false;
    }
    Setting setting = {
        .property = PROP_CHILDREN,
        .holds = HOLDS_CHILDREN,
        .count = (uint32_t)draft->children.count,
        .span = draft->span,
        .children = memcpy(children, draft->children.items, size),
    };
    array_push(&draft->settings, setting);
    builder->nodes_placed -= draft->children.count;
    return true;
}

static void add_to_summary(Node *node, const Node *part)
{
    node->height = part->height < node->height ? node->height : part->height + 1;
    node->has_singleton |= part->has_singleton;
}

static void summarize_subtree(Node *node)
{
    node->height = 1;
    node->has_singleton = (node_table[node->type].class & SINGLETON_CLASSES) != 0;
    for (size_t i = 0; i < node->setting_count; i++) {
        const Setting *setting = &node->settings[i];
        if (setting->holds == HOLDS_NODE) {
            add_to_summary(node, setting->node);
        }
        for (uint32_t j = 0; setting->holds == HOLDS_CHILDREN && j < setting->count; j++) {
            add_to_summary(node, setting->children[j]);
        }
    }
    node->is_scalar = node_class(node) == CLASS_TEXTURE && is_scalar_texture(node);
}

const Node *builder_finish_node(Builder *builder, NodeDraft *draft)
{
    if (draft->children.count > 0 && !pack_children(builder, draft)) {
        return NULL;
    }
    size_t count = draft->settings.count;
    Node *node = builder_allocate(builder, draft->span, sizeof(Node) + count * sizeof(Setting));
    if (!node) {
        return NULL;
    }
    node->type = (uint16_t)draft->type;
    node->setting_count = (uint16_t)count;
    node->place = builder_place_of(builder, draft->span);
    for (size_t i = 0; i < count; i++) {
        node->settings[i] = draft->settings.items[i];
    }
    recycle_draft(builder, draft);
    summarize_subtree(node);
    /* Limiting the height here lets later passes recurse over the nodes without a depth check. */
    if (node->height > LIMIT_DEPTH) {
        builder_error(builder, node->place.span, "nodes are nested past the limit of %d levels",
                      LIMIT_DEPTH);
        return NULL;
    }
    return check_node_rules(&builder->description->diagnostics, node) ? node : NULL;
}
