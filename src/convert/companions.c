#include "src/convert/companions.h"

#include <ctype.h>
#include <string.h>

#include "src/base/path.h"
#include "src/convert/pixels_file.h"
#include "src/convert/ply_file.h"
#include "src/convert/value_text.h"
#include "src/description/description_layout.h"
#include "src/description/node_table.h"
#include "src/output/staged_file.h"

/* Anything smaller is easier to edit in the scene than to open elsewhere. */
enum { MOST_INLINE_VERTICES = 32, MOST_INLINE_FACES = 64, MOST_INLINE_PIXELS = 16 };

bool goes_in_companion(const Node *node, Property property)
{
    if (node_is_set(node, PROP_FILE)) {
        return false;
    }
    return property == PROP_PIXELS || ply_holds_property(node, property);
}

static bool has_cryptomatte(const Description *description)
{
    const char *const *layers = field_of(NODE_FILM, PROP_AOVS)->choices;
    uint32_t chosen = node_choices(description_film(description), PROP_AOVS);
    for (uint32_t i = 0; layers[i]; i++) {
        if ((chosen >> i & 1u) && strcmp(layers[i], "cryptomatte") == 0) {
            return true;
        }
    }
    return false;
}

/* NULL if the node's data stays in the scene. Cryptomatte would call a mesh after its file. */
static const char *companion_suffix(const Description *description, const Node *node)
{
    const Pixels *pixels = node_pixels(node, PROP_PIXELS);
    if (pixels) {
        bool is_small =
            pixels->type == PIXELS_FLOAT && pixels->width * pixels->height <= MOST_INLINE_PIXELS;
        return is_small ? NULL : pixels_file_suffix(pixels);
    }
    bool is_large = node_vectors(node, PROP_POSITIONS).count > MOST_INLINE_VERTICES ||
                    node_index_lists(node, PROP_FACES).count > MOST_INLINE_FACES;
    return is_large && !has_cryptomatte(description) && ply_is_exact(node) ? ".ply" : NULL;
}

/* Meshes with equal contents share a geometry, and files only if they are one file. */
static uint64_t hash_contents(const Node *node)
{
    const Pixels *pixels = node_pixels(node, PROP_PIXELS);
    if (pixels) {
        return pixels->hash;
    }
    Text bytes = ply_encode(node);
    uint64_t hash = hash_bytes(0, bytes.items, bytes.count);
    array_free(&bytes);
    return hash;
}

/* "kitchen-table": the scene's name, and the node's or else its material's. */
static char *companion_stem(const Outline *outline, const OutlineEntry *entry, const char *scene)
{
    const Node *material = node_node(entry->node, PROP_MATERIAL);
    const char *labels[] = {entry->given_name, node_string(entry->node, PROP_NAME),
                            material ? outline_entry(outline, material)->given_name : NULL,
                            node_type_name(node_type(entry->node))};
    char *own = NULL;
    for (size_t i = 0; !own || !own[0]; i++) {
        release(own);
        own = plain_word(labels[i] ? labels[i] : "");
    }
    const char *name = path_file_name(scene);
    char *stem = format_text(
        "%.*s-%s", (int)strnlen(name, 128 + strlen(SCENE_SUFFIX)) - (int)strlen(SCENE_SUFFIX), name,
        own);
    for (char *c = strpbrk(stem, "\"\\\r\n"); c; c = strpbrk(c, "\"\\\r\n")) {
        *c = '_';
    }
    release(own);
    return stem;
}

static uint32_t next_number(Companions *companions, const char *stem)
{
    char *key = format_text("%s", stem);
    for (char *c = key; *c; c++) {
        *c = (char)tolower((unsigned char)*c);
    }
    uint32_t number = 0;
    map_find(&companions->last_number_by_name, key, strlen(key), &number);
    map_put(&companions->last_number_by_name, key, strlen(key), ++number);
    release(key);
    return number;
}

/* A stem's last part has no dash, so a numbered name is no other stem's. */
static char *unused_path(Companions *companions, const ConvertRequest *request, const char *stem,
                         const char *suffix)
{
    char *folder = path_folder(request->path);
    char *path = NULL;
    while (!path || request->is_input(request->context, path)) {
        release(path);
        uint32_t number = next_number(companions, stem);
        path = number == 1 ? format_text("%s%s%s", folder, stem, suffix)
                           : format_text("%s%s-%u%s", folder, stem, number, suffix);
    }
    release(folder);
    return path;
}

static void plan_companion(Companions *companions, const Outline *outline, OutlineEntry *entry,
                           const ConvertRequest *request)
{
    const char *suffix = companion_suffix(request->description, entry->node);
    if (!suffix) {
        return;
    }
    uint64_t hash = hash_contents(entry->node);
    uint32_t index = (uint32_t)companions->files.count;
    if (!map_find(&companions->index_by_content, &hash, sizeof hash, &index)) {
        char *stem = companion_stem(outline, entry, request->path);
        Companion companion = {entry->node, unused_path(companions, request, stem, suffix)};
        map_put(&companions->index_by_content, &hash, sizeof hash, index);
        array_push(&companions->files, companion);
        release(stem);
    }
    entry->file = path_file_name(companions->files.items[index].path);
}

/* The scene library is found from anywhere. */
static bool is_in_library(const Description *description, const char *name, const char *path)
{
    const char *library = description->search.library_folder;
    char *there = library ? path_join(library, name) : NULL;
    bool is_there = there && strcmp(there, path) == 0;
    release(there);
    return is_there;
}

static bool relocate_file(Outline *outline, OutlineEntry *entry, Property property,
                          const ConvertRequest *request, Error *error)
{
    Description *description = request->description;
    const char *path = description_find_file(description, entry->node, property, error);
    if (!path) {
        return false;
    }
    const char *written = node_string(entry->node, property);
    char *folder = path_folder(request->path);
    char *name = is_in_library(description, written, path) ? format_text("%s", written)
                                                           : path_relative(folder, path);
    entry->file = arena_text(&outline->strings, name, strlen(name));
    release(folder);
    release(name);
    return (is_quotable(entry->file) && !strchr(entry->file, '\\')) ||
           description_error(description, error, node_property_place(entry->node, property),
                             "a .scn cannot name '%s', which has a quote, a backslash or a line "
                             "break in it; rename that",
                             entry->file);
}

bool companions_plan(Companions *companions, Outline *outline, const ConvertRequest *request,
                     Error *error)
{
    for (size_t i = 0; i < outline->entries.count; i++) {
        OutlineEntry *entry = &outline->entries.items[i];
        Property property = file_property(entry->node);
        if (!node_is_set(entry->node, property)) {
            plan_companion(companions, outline, entry, request);
        } else if (!relocate_file(outline, entry, property, request, error)) {
            return false;
        }
    }
    return true;
}

static bool save_companion(const Companion *companion, Error *error)
{
    const Pixels *pixels = node_pixels(companion->node, PROP_PIXELS);
    if (pixels) {
        return pixels_file_save(companion->path, pixels, error);
    }
    Text bytes = ply_encode(companion->node);
    bool is_saved = staged_file_save(companion->path, bytes.items, bytes.count, error);
    array_free(&bytes);
    return is_saved;
}

bool companions_save(const Companions *companions, Error *error)
{
    bool is_good = true;
    for (size_t i = 0; is_good && i < companions->files.count; i++) {
        is_good = save_companion(&companions->files.items[i], error);
    }
    return is_good;
}

void companions_free(Companions *companions)
{
    for (size_t i = 0; i < companions->files.count; i++) {
        release(companions->files.items[i].path);
    }
    array_free(&companions->files);
    map_free(&companions->index_by_content);
    map_free(&companions->last_number_by_name);
}
