#include "src/compile/shading/names.h"

#include <iconv.h>

#include "src/base/memory.h"
#include "src/base/text.h"
#include "src/film/cryptomatte.h"

const char *object_name(const Node *shape, const Node *named_node)
{
    if (named_node) {
        return node_string(named_node, PROP_NAME);
    }
    const char *file = node_string(shape, PROP_FILE);
    return file ? basename(file) : node_type_name(node_type(shape));
}

const char *material_name(const Node *material)
{
    const char *name = node_string(material, PROP_NAME);
    return name ? name : node_type_name(node_type(material));
}

static bool is_utf8(const char *text)
{
    char *rest = (char *)text;
    size_t left = strlen(text);
    size_t room = 4 * left + 4;
    char *wide = allocate(room, 1);
    char *end = wide;
    iconv_t converter = iconv_open("UCS-4", "UTF-8");
    iconv(converter, &rest, &left, &end, &room);
    iconv_close(converter);
    release(wide);
    return left == 0;
}

const char *name_in_utf8(Arena *arena, const char *name)
{
    if (is_utf8(name)) {
        return name;
    }
    Text text = {0};
    for (const unsigned char *next = (const unsigned char *)name; *next; next++) {
        if (*next < 0x80) {
            text_append(&text, "%c", *next);
        } else {
            text_append(&text, "%c%c", 0xC0 | *next >> 6, 0x80 | (*next & 0x3F));
        }
    }
    const char *converted = arena_text(arena, text.items, text.count);
    array_free(&text);
    return converted;
}

bool name_matches(const char *in_file, const char *in_scene)
{
    if (strcmp(in_file, in_scene) == 0) {
        return true;
    }
    /* Converting a name from Latin-1 lengthens it, so the lengths rule out most pairs first. */
    Arena arena = {0};
    bool matches =
        strlen(in_file) < strlen(in_scene) && strcmp(name_in_utf8(&arena, in_file), in_scene) == 0;
    arena_free(&arena);
    return matches;
}

uint32_t register_name(Compiler *compiler, int kind, const char *name)
{
    Manifest *manifest = &compiler->manifests[kind];
    uint32_t id = 0;
    if (map_find(&manifest->id_by_name, name, strlen(name) + 1, &id)) {
        return id;
    }
    const char *converted = name_in_utf8(&compiler->arena, name);
    if (converted == name) {
        id = matte_id(name);
        array_push(&manifest->names, name);
    } else {
        id = register_name(compiler, kind, converted);
    }
    map_put(&manifest->id_by_name, name, strlen(name) + 1, id);
    return id;
}

void write_manifests(Compiler *compiler)
{
    for (int kind = 0; kind < MATTE_KINDS; kind++) {
        const Manifest *manifest = &compiler->manifests[kind];
        matte_describe(&compiler->flat->attributes, kind, manifest->names.items,
                       manifest->names.count);
    }
}
