#include "src/convert/outline.h"

#include <string.h>

#include "src/description/node_layout.h"
#include "src/description/node_table.h"

enum {
    MAX_DEPTH = 8, /* of braces, past which a node gets a name for the reader's sake */
    MAX_WORD = 60,
    /* A name that more nodes have comes from a loop or a function, and tells none of them apart. */
    MAX_NAMESAKES = 3,
};

OutlineEntry *outline_entry(const Outline *outline, const Node *node)
{
    uint32_t index = 0;
    bool is_listed = map_find(&outline->entry_by_node, &node, sizeof node, &index);
    return is_listed ? &outline->entries.items[index] : NULL;
}

bool outline_keeps_child(const Outline *outline, const Node *parent, const Node *child)
{
    return node_type(parent) != NODE_GROUP || !(node_class(child) & SINGLETON_CLASSES) ||
           child == description_camera(outline->description);
}

typedef void PartVisitor(Outline *outline, const Node *whole, const Node *part);

static void visit_parts(Outline *outline, const Node *node, PartVisitor *visit)
{
    for (const Setting *setting = node->settings; setting < node->settings + node->setting_count;
         setting++) {
        bool has_pairs = field_of(node->type, setting->property)->kind == KIND_NAMED_NODES;
        if (setting->holds == HOLDS_NODE) {
            visit(outline, node, setting->node);
        }
        for (uint32_t i = 0; has_pairs && i < setting->count; i++) {
            visit(outline, node, setting->named_nodes[i].node);
        }
        for (uint32_t i = 0; setting->holds == HOLDS_CHILDREN && i < setting->count; i++) {
            if (outline_keeps_child(outline, node, setting->children[i])) {
                visit(outline, node, setting->children[i]);
            }
        }
    }
}

static void add_use(Outline *outline, const Node *whole, const Node *node)
{
    (void)whole;
    OutlineEntry *entry = outline_entry(outline, node);
    if (entry) {
        entry->uses++;
        return;
    }
    visit_parts(outline, node, add_use);
    map_put(&outline->entry_by_node, &node, sizeof node, (uint32_t)outline->entries.count);
    array_push(&outline->entries, (OutlineEntry){.node = node, .uses = 1, .depth = 1});
}

static void add_top_level(Outline *outline, const Node *node)
{
    array_push(&outline->top_level, node);
    add_use(outline, NULL, node);
}

static bool holds_node(const Node *whole, const Node *node)
{
    if (whole == node || !whole->has_singleton) {
        return whole == node;
    }
    NodeList children = node_children(whole);
    for (size_t i = 0; i < children.count; i++) {
        if (holds_node(children.items[i], node)) {
            return true;
        }
    }
    return node_type(whole) == NODE_INSTANCE && holds_node(node_node(whole, PROP_OF), node);
}

static void list_nodes(Outline *outline)
{
    const Description *description = outline->description;
    NodeList nodes = description_nodes(description);
    const Node *camera = description_camera(description);
    for (size_t i = 0; camera && i < nodes.count; i++) {
        camera = holds_node(nodes.items[i], camera) ? NULL : camera;
    }
    add_top_level(outline, description_film(description));
    add_top_level(outline, description_integrator(description));
    if (camera) {
        add_top_level(outline, camera);
    }
    for (size_t i = 0; i < nodes.count; i++) {
        add_top_level(outline, nodes.items[i]);
    }
}

static bool is_letter_or_digit(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
}

char *plain_word(const char *text)
{
    char *word = allocate(MAX_WORD + 2, 1);
    size_t length = 0;
    for (const char *c = text; *c && length < MAX_WORD; c++) {
        if (!is_letter_or_digit(*c)) {
            continue;
        }
        if (length > 0 && !is_letter_or_digit(c[-1])) {
            word[length++] = '_';
        }
        word[length++] = *c;
    }
    return word;
}

/* The value of a name is the last number that was put after it. */
typedef struct {
    Map taken;
    Map reserved;
    Map namesakes;
} Names;

static void reserve_names(Names *names, const Outline *outline)
{
    static const char *const keywords[] = {"let",  "param",   "fn",   "for",   "in",   "if",
                                           "else", "include", "true", "false", "frame"};
    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
        map_add(&names->reserved, keywords[i], strlen(keywords[i]));
    }
    const char *const *functions = field_of(NODE_MATH, PROP_OPERATION)->choices;
    for (size_t i = 0; i < outline->entries.count; i++) {
        const Node *node = outline->entries.items[i].node;
        if (node_type(node) == NODE_MATH) {
            const char *function = functions[node_choice(node, PROP_OPERATION)];
            map_add(&names->reserved, function, strlen(function));
        }
    }
}

static uint32_t value_of(const Map *map, const char *key)
{
    uint32_t value = 0;
    map_find(map, key, strlen(key), &value);
    return value;
}

static void note_given_names(Names *names, Outline *outline)
{
    NamedNodes given = description_names(outline->description);
    for (size_t i = 0; i < given.count; i++) {
        OutlineEntry *entry = outline_entry(outline, given.items[i].node);
        const char *name = given.items[i].name;
        if (entry && !entry->given_name && name[0]) {
            entry->given_name = name;
            map_put(&names->namesakes, name, strlen(name), value_of(&names->namesakes, name) + 1);
        }
    }
}

static char *wanted_name(const Names *names, const OutlineEntry *entry)
{
    const char *type =
        node_type(entry->node) == NODE_MATH ? "texture" : node_type_name(node_type(entry->node));
    const char *label = entry->given_name ? entry->given_name : node_string(entry->node, PROP_NAME);
    char *word = plain_word(label ? label : "");
    uint32_t unused = 0;
    char *name = NULL;
    if (word[0] >= '0' && word[0] <= '9') {
        name = format_text("%s_%s", type, word);
    } else if (map_find(&names->reserved, word, strlen(word), &unused)) {
        name = format_text("%s_%s", word, type);
    } else {
        name = format_text("%s", word[0] ? word : type);
    }
    release(word);
    return name;
}

static void name_entry(Names *names, Outline *outline, OutlineEntry *entry)
{
    char *base = wanted_name(names, entry);
    bool is_anonymous =
        strcmp(base, node_type_name(node_type(entry->node))) == 0 && !entry->given_name;
    uint32_t number = value_of(&names->taken, base);
    char *name = NULL;
    do {
        release(name);
        number++;
        name = number > 1 || is_anonymous ? format_text("%s_%u", base, number)
                                          : format_text("%s", base);
    } while (value_of(&names->taken, name) > 0);
    map_put(&names->taken, name, strlen(name), 1);
    map_put(&names->taken, base, strlen(base), number);
    entry->name = arena_text(&outline->strings, name, strlen(name));
    release(name);
    release(base);
}

static bool has_own_name(const Names *names, const OutlineEntry *entry)
{
    return entry->given_name && value_of(&names->namesakes, entry->given_name) <= MAX_NAMESAKES;
}

static void add_depth(Outline *outline, const Node *whole, const Node *part)
{
    OutlineEntry *outer = outline_entry(outline, whole);
    const OutlineEntry *inner = outline_entry(outline, part);
    if (!inner->name && inner->depth >= outer->depth) {
        outer->depth = inner->depth + 1;
    }
}

/* The source's own names come first, so that no made-up one takes their place. */
static void choose_names(Outline *outline)
{
    Names names = {0};
    reserve_names(&names, outline);
    note_given_names(&names, outline);
    OutlineEntry *end = outline->entries.items + outline->entries.count;
    for (OutlineEntry *entry = outline->entries.items; entry < end; entry++) {
        if (has_own_name(&names, entry)) {
            name_entry(&names, outline, entry);
        }
    }
    for (OutlineEntry *entry = outline->entries.items; entry < end; entry++) {
        visit_parts(outline, entry->node, add_depth);
        if (!entry->name && (entry->uses > 1 || entry->depth >= MAX_DEPTH)) {
            name_entry(&names, outline, entry);
        }
    }
    map_free(&names.taken);
    map_free(&names.reserved);
    map_free(&names.namesakes);
}

void outline_build(Outline *outline, const Description *description)
{
    outline->description = description;
    list_nodes(outline);
    choose_names(outline);
}

void outline_free(Outline *outline)
{
    array_free(&outline->entries);
    array_free(&outline->top_level);
    map_free(&outline->entry_by_node);
    arena_free(&outline->strings);
}
