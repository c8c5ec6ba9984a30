#include "src/import/scene/mitsuba/tree.h"

#include <ctype.h>
#include <strings.h>

#include "src/base/text.h"
#include "src/description/limits.h"
#include "src/import/xml.h"

enum {
    MAX_DEPTH = 256,
    MAX_NAME_LENGTH = 128,
    MAX_INCLUDES = 100000, /* each takes a parser of its own */
    /* Defaults that each name the one before twice would otherwise double without end. */
    MAX_SUBSTITUTED_BYTES = 64 << 20,
    /* Includes that each name the next twice do the same with elements. */
    MAX_ELEMENTS = LIMIT_NODES / 2,
};

typedef struct {
    Tree *tree;
    Importer *importer;
    Element *open; /* the innermost */
    int depth;
    int includes;
    size_t substituted_bytes;
    Map index_by_id; /* among the tree's elements */
    Text text;
} TreeReader;

typedef struct {
    TreeReader *reader;
    uint32_t base;  /* the offset of the first byte that expat gets */
    Element *outer; /* what holds the <include>; NULL for the main file */
    Element *root;  /* NULL until it starts */
    bool is_legacy;
} FileReader;

const char *element_attribute(const Element *element, const char *name)
{
    for (const char **attribute = element->attributes; *attribute; attribute += 2) {
        if (strcmp(attribute[0], name) == 0) {
            return attribute[1];
        }
    }
    return NULL;
}

const char *required_attribute(Importer *importer, const Element *element, const char *name)
{
    const char *value = element_attribute(element, name);
    if (!value) {
        importer_error(importer, element->span, "<%s> needs the attribute '%s'", element->tag,
                       name);
    }
    return value ? value : "";
}

bool has_tag(const Element *element, const char *tag)
{
    return strcasecmp(element->tag, tag) == 0;
}

static char *keep(TreeReader *reader, const char *text)
{
    return arena_text(&reader->tree->arena, text, strlen(text));
}

static size_t name_length(const char *text)
{
    size_t length = 0;
    while (length < MAX_NAME_LENGTH &&
           (isalnum((unsigned char)text[length]) || text[length] == '_')) {
        length++;
    }
    return length;
}

/* The longest name with a value wins, so "$sizex" may be "$size" and an "x". */
static const char *value_of_name(Importer *importer, const char *text, size_t *length)
{
    char name[MAX_NAME_LENGTH + 1];
    *length = name_length(text);
    memcpy(name, text, *length);
    for (; *length > 0; --*length) {
        name[*length] = '\0';
        const char *value = importer_param(importer, name, NULL);
        if (value) {
            return value;
        }
    }
    return NULL;
}

/* Appends what the '$' stands for, and gives the number of bytes after it that this takes. */
static size_t append_value(TreeReader *reader, const char *dollar, Span span)
{
    size_t length = 0;
    const char *value = value_of_name(reader->importer, dollar + 1, &length);
    int whole = (int)name_length(dollar + 1);
    /* The labels of Mitsuba 0.6's films have variables of their own, such as $film['width']. */
    if (!value && whole > 0 && dollar[whole + 1] != '[') {
        importer_error(reader->importer, span,
                       "'$%.*s' has no value; give it a <default>, or set it with -D %.*s=VALUE",
                       whole, dollar + 1, whole, dollar + 1);
    }
    value = value ? value : "$";
    reader->substituted_bytes += strlen(value);
    if (reader->substituted_bytes > MAX_SUBSTITUTED_BYTES) {
        importer_error(reader->importer, span,
                       "the values of '$' names are past the limit of %d MiB",
                       MAX_SUBSTITUTED_BYTES >> 20);
    }
    text_append(&reader->text, "%s", value);
    return length;
}

static const char *substitute(TreeReader *reader, const char *text, Span span)
{
    if (!strchr(text, '$')) {
        return keep(reader, text);
    }
    reader->text.count = 0;
    for (const char *at = text; *at && !importer_failed(reader->importer); at++) {
        if (at[0] == '$') {
            at += append_value(reader, at, span);
        } else {
            at += at[0] == '\\' && at[1] == '$';
            array_push(&reader->text, *at);
        }
    }
    array_push(&reader->text, '\0');
    return keep(reader, reader->text.items);
}

static Element *make_element(const FileReader *file, const XmlElement *xml)
{
    TreeReader *reader = file->reader;
    size_t count = 0;
    while (xml->attributes[count]) {
        count += 2;
    }
    Element *element = arena_allocate(&reader->tree->arena, sizeof *element);
    uint32_t start = file->base + (uint32_t)xml_offset(xml);
    *element = (Element){
        .tag = keep(reader, xml->name),
        .attributes = arena_allocate(&reader->tree->arena, (count + 1) * sizeof(char *)),
        .span = {start, start + (uint32_t)xml_length(xml)},
        .parent = reader->open,
        .target = element,
    };
    for (size_t i = 0; i < count; i += 2) {
        element->attributes[i] = keep(reader, xml->attributes[i]);
        element->attributes[i + 1] = substitute(reader, xml->attributes[i + 1], element->span);
    }
    const char *name = element_attribute(element, "name");
    const char *type = element_attribute(element, "type");
    char *lowered = keep(reader, type ? type : "");
    for (char *at = lowered; *at; at++) {
        *at = (char)tolower((unsigned char)*at);
    }
    element->name = name ? name : "";
    element->type = lowered;
    return element;
}

/* An included file need not have a <scene> around its plugin, nor a version of its own. */
static void read_root(FileReader *file, Element *root)
{
    Importer *importer = file->reader->importer;
    const char *version = element_attribute(root, "version");
    file->root = root;
    if (!file->outer && !has_tag(root, "scene")) {
        importer_error(importer, root->span,
                       "this is not a Mitsuba scene, which would start with <scene>");
    } else if (version ? !isdigit((unsigned char)version[0]) : !file->outer) {
        importer_error(importer, root->span,
                       "a Mitsuba scene gives its version, as in <scene version=\"3.0.0\">");
    } else if (version) {
        file->is_legacy = strtol(version, NULL, 10) < 2;
    }
}

static void define_id(TreeReader *reader, const char *id, uint32_t index, Span span)
{
    uint32_t earlier = 0;
    if (map_find(&reader->index_by_id, id, strlen(id), &earlier)) {
        importer_error(reader->importer, span, "the id '%s' is already taken", id);
    }
    map_put(&reader->index_by_id, id, strlen(id), index);
}

/* The index of the plugin that a <ref> or an <alias> names. */
static bool find_id(TreeReader *reader, const Element *element, uint32_t *index)
{
    const char *id = required_attribute(reader->importer, element, "id");
    return map_find(&reader->index_by_id, id, strlen(id), index) ||
           importer_fail(reader->importer, element->span, "nothing has the id '%s'", id);
}

static void read_file(TreeReader *reader, const Source *source, Element *outer);

static void include_file(TreeReader *reader, const Element *include)
{
    if (++reader->includes > MAX_INCLUDES) {
        importer_error(reader->importer, include->span, "files are included more than %d times",
                       MAX_INCLUDES);
        return;
    }
    const char *name = required_attribute(reader->importer, include, "filename");
    const Source *source = importer_begin_include(reader->importer, name, include->span);
    if (source) {
        read_file(reader, source, include->parent);
        importer_end_include(reader->importer);
    }
}

/* False if the element is no directive, and so belongs in the tree. */
static bool run_directive(TreeReader *reader, const Element *element)
{
    Importer *importer = reader->importer;
    uint32_t index = 0;
    if (has_tag(element, "default")) {
        const char *name = required_attribute(importer, element, "name");
        importer_param(importer, name, required_attribute(importer, element, "value"));
    } else if (has_tag(element, "path")) {
        importer_add_folder(importer, required_attribute(importer, element, "value"),
                            element->span);
    } else if (has_tag(element, "include")) {
        include_file(reader, element);
    } else if (!has_tag(element, "alias")) {
        return has_tag(element, "null");
    } else if (find_id(reader, element, &index)) {
        define_id(reader, required_attribute(importer, element, "as"), index, element->span);
    }
    return true;
}

static void add_to_tree(TreeReader *reader, Element *element)
{
    Tree *tree = reader->tree;
    Element *parent = element->parent;
    const char *id = element_attribute(element, "id");
    if (id && id[0] && !has_tag(element, "ref")) {
        define_id(reader, id, (uint32_t)tree->elements.count, element->span);
    }
    array_push(&tree->elements, element);
    if (!parent) {
        tree->scene = element;
        return;
    }
    *(parent->last_child ? &parent->last_child->next : &parent->first_child) = element;
    parent->last_child = element;
}

static bool is_included_scene(const FileReader *file, const Element *element)
{
    return element == file->root && file->outer && has_tag(element, "scene");
}

static bool is_within_limits(const TreeReader *reader, Span span)
{
    if (reader->depth > MAX_DEPTH) {
        return importer_fail(reader->importer, span,
                             "elements are nested past the limit of %d levels", MAX_DEPTH);
    }
    return reader->tree->arena.used < (size_t)MAX_ELEMENTS * sizeof(Element) ||
           importer_fail(reader->importer, span, "the scene's XML is past the limit of %zu MiB",
                         (size_t)MAX_ELEMENTS * sizeof(Element) >> 20);
}

static bool start_element(void *argument, const XmlElement *xml)
{
    FileReader *file = argument;
    TreeReader *reader = file->reader;
    Element *element = make_element(file, xml);
    if (!file->root) {
        read_root(file, element);
    }
    element->is_legacy = file->is_legacy;
    reader->depth++;
    if (importer_failed(reader->importer) || !is_within_limits(reader, element->span)) {
        return false;
    }
    if (!is_included_scene(file, element)) {
        if (!run_directive(reader, element)) {
            add_to_tree(reader, element);
        }
        reader->open = element;
    }
    return !importer_failed(reader->importer);
}

static bool end_element(void *argument, const XmlElement *xml)
{
    (void)xml;
    FileReader *file = argument;
    TreeReader *reader = file->reader;
    reader->depth--;
    if (reader->open != file->outer) {
        reader->open = reader->open->parent;
    }
    return true;
}

/* Mitsuba 2 and 3 take comments that XML forbids: with "--" in them, or before the declaration. */
static void blank_comments(char *text)
{
    for (char *start = strstr(text, "<!--"); start; start = strstr(start, "<!--")) {
        const char *end = strstr(start + strlen("<!--"), "-->");
        if (!end) {
            return;
        }
        size_t length = (size_t)(end - start) + strlen("-->");
        memset(start, ' ', length);
        start += length;
    }
}

static void read_file(TreeReader *reader, const Source *source, Element *outer)
{
    char *text = memcpy(allocate(source->length + 1, 1), source->text, source->length);
    blank_comments(text);
    size_t blanks = strspn(text, " \t\r\n");
    Contents contents = {
        .path = source->name, .bytes = text + blanks, .size = source->length - blanks};
    FileReader file = {.reader = reader,
                       .base = source->base + (uint32_t)blanks,
                       .outer = outer,
                       .is_legacy = outer && outer->is_legacy};
    size_t fault = 0;
    Error *error = allocate(1, sizeof *error); /* too large for the stack, as includes nest */
    if (!xml_read(&contents, (XmlHandlers){start_element, end_element, &file, &fault}, error)) {
        uint32_t at = file.base + (uint32_t)fault;
        importer_error(reader->importer, (Span){at, at + (fault < contents.size)}, "%s",
                       error->message);
    }
    release(error);
    release(text);
}

/* Mitsuba 3 lets a reference come before its target. */
static void resolve_references(TreeReader *reader)
{
    const Tree *tree = reader->tree;
    for (size_t i = 0; i < tree->elements.count && !importer_failed(reader->importer); i++) {
        Element *element = tree->elements.items[i];
        uint32_t index = 0;
        if (has_tag(element, "ref") && find_id(reader, element, &index)) {
            element->target = tree->elements.items[index];
        }
    }
}

bool tree_read(Tree *tree, Importer *importer, const Source *source)
{
    TreeReader reader = {.tree = tree, .importer = importer};
    read_file(&reader, source, NULL);
    resolve_references(&reader);
    map_free(&reader.index_by_id);
    array_free(&reader.text);
    return !importer_failed(importer);
}

void tree_free(Tree *tree)
{
    array_free(&tree->elements);
    arena_free(&tree->arena);
}
