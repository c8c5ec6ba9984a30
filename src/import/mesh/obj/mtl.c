/* Finds an OBJ's libraries and their images, and sorts a library's lines into materials. */
#include "src/import/mesh/obj/mtl.h"

#include <string.h>

#include "src/base/log.h"
#include "src/base/memory.h"
#include "src/import/companion.h"
#include "src/import/mesh/mesh_formats.h"
#include "src/import/mesh/obj/mtl_statements.h"

typedef struct {
    MaterialSet *set;
    Cursor cursor;
    bool is_from_blender;
    uint32_t material; /* the one being described, or MESH_NONE */
    MtlStatements statements;
} MtlReader;

typedef struct {
    const char *name;
    MtlKey key;
    bool is_map;
} Keyword;

/* Any other statement, such as Ka, describes nothing that the renderer's materials have. */
static const Keyword keywords[] = {
    {"Kd", MTL_KD, false},        {"Ks", MTL_KS, false},      {"Ke", MTL_KE, false},
    {"Tf", MTL_TF, false},        {"Kt", MTL_TF, false},      {"Ns", MTL_NS, false},
    {"Ni", MTL_NI, false},        {"d", MTL_D, false},        {"Tr", MTL_TR, false},
    {"illum", MTL_ILLUM, false},  {"Pr", MTL_PR, false},      {"Pm", MTL_PM, false},
    {"Pc", MTL_PC, false},        {"Pcr", MTL_PCR, false},    {"map_Kd", MTL_KD, true},
    {"map_Ks", MTL_KS, true},     {"map_Ke", MTL_KE, true},   {"map_d", MTL_D, true},
    {"map_Pr", MTL_PR, true},     {"map_Pm", MTL_PM, true},   {"norm", MTL_NORM, true},
    {"map_norm", MTL_NORM, true}, {"map_Kn", MTL_NORM, true}, {"bump", MTL_BUMP, true},
    {"map_bump", MTL_BUMP, true},
};

uint32_t mtl_material(MaterialSet *set, Word name)
{
    uint32_t index = MESH_NONE;
    if (name.length > 0 && !map_find(&set->indices, name.start, name.length, &index)) {
        index = mesh_add_material(set->mesh, word_copy(name));
        map_put(&set->indices, name.start, name.length, index);
    }
    return index;
}

static bool is_new_file(MaterialSet *set, Word file)
{
    size_t count = set->files_seen.count;
    map_put(&set->files_seen, file.start, file.length, 0);
    return set->files_seen.count > count;
}

static void warn_of_missing(MaterialSet *set, const Cursor *cursor, const char *what, Word name)
{
    if (is_new_file(set, name)) {
        log_warning("%s:%zu: cannot find the %s '%.*s'", cursor->contents->path,
                    cursor_line_number(cursor), what, (int)name.length, name.start);
    }
}

static bool read_map(MtlReader *reader, MtlKey key)
{
    /* Blender writes its normal maps as map_Bump, and has no way to write a height. */
    key = key == MTL_BUMP && reader->is_from_blender ? MTL_NORM : key;
    MtlEntry *entry = &reader->statements.entries[key];
    release(entry->map.path);
    Word name;
    if (!mtl_read_map(entry, &reader->cursor, &name)) {
        return false;
    }
    if (name.length > 0) {
        entry->map.path =
            companion_find(&reader->set->mesh->sources, reader->cursor.contents->path, name);
        if (!entry->map.path) {
            warn_of_missing(reader->set, &reader->cursor, "image", name);
        }
    }
    return true;
}

/* Of two definitions the first stands, since libraries are searched in order. */
static void end_material(MtlReader *reader)
{
    if (reader->material != MESH_NONE) {
        MeshMaterial *material = &reader->set->mesh->materials.items[reader->material];
        if (!material->defined) {
            mtl_convert(&reader->statements, material);
        }
    }
    for (MtlKey key = 0; key < MTL_KEY_COUNT; key++) {
        release(reader->statements.entries[key].map.path);
    }
    reader->statements = (MtlStatements){0};
}

static bool read_statement(void *context)
{
    MtlReader *reader = context;
    Word word = cursor_word(&reader->cursor);
    if (word_is(word, "newmtl")) {
        end_material(reader);
        reader->material = mtl_material(reader->set, cursor_rest_of_line(&reader->cursor));
    }
    for (const Keyword *keyword = keywords; keyword < keywords + COUNT_OF(keywords); keyword++) {
        if (word_is(word, keyword->name)) {
            return keyword->is_map
                       ? read_map(reader, keyword->key)
                       : mtl_read_value(&reader->statements.entries[keyword->key], &reader->cursor);
        }
    }
    return true;
}

/* Takes over the path. */
static bool read_library(MaterialSet *set, char *path, Error *error)
{
    if (!is_new_file(set, (Word){path, strlen(path)})) {
        release(path);
        return true;
    }
    array_push(&set->mesh->companions, path);
    Contents contents;
    MtlReader reader = {.set = set, .material = MESH_NONE};
    bool ok =
        contents_read(&contents, path, error) && cursor_open(&reader.cursor, &contents, error);
    if (ok) {
        contents_add_record(&contents, &set->mesh->sources);
        reader.is_from_blender = strncmp(reader.cursor.at, "# Blender", strlen("# Blender")) == 0;
        ok = cursor_read_lines(&reader.cursor, read_statement, &reader);
        end_material(&reader);
    }
    contents_free(&contents);
    return ok;
}

/* The next name of a list whose names may have spaces: the words up to one that ends in ".mtl". */
static Word next_library_name(Cursor *obj)
{
    const char *suffix = ".mtl";
    size_t length = strlen(suffix);
    Word name = cursor_word(obj);
    while (cursor_line_has_more(obj) &&
           (name.length < length ||
            !word_is((Word){name.start + name.length - length, length}, suffix))) {
        cursor_word(obj);
        name.length = (size_t)(obj->at - name.start);
    }
    return name;
}

bool mtl_read_libraries(MaterialSet *set, Cursor *obj)
{
    Cursor line = *obj;
    char *path =
        companion_find(&set->mesh->sources, obj->contents->path, cursor_rest_of_line(&line));
    if (path) {
        return read_library(set, path, obj->error);
    }
    for (Word name = next_library_name(obj); name.length > 0; name = next_library_name(obj)) {
        path = companion_find(&set->mesh->sources, obj->contents->path, name);
        if (!path) {
            warn_of_missing(set, obj, "material library", name);
            set->lacks_library = true;
        } else if (!read_library(set, path, obj->error)) {
            return false;
        }
    }
    return true;
}

void mtl_warn_of_undefined(const MaterialSet *set, const char *obj_path)
{
    const Mesh *mesh = set->mesh;
    if (set->lacks_library || mesh->companions.count == 0) {
        return;
    }
    for (size_t i = 0; i < mesh->materials.count; i++) {
        const MeshMaterial *material = &mesh->materials.items[i];
        /* Blender writes a placeholder name for faces that have no material. */
        bool is_none = strcmp(material->name, "None") == 0 || strcmp(material->name, "(null)") == 0;
        if (!material->defined && !is_none) {
            log_warning("%s: no library defines the material '%s'", obj_path, material->name);
            return;
        }
    }
}

void mtl_free(MaterialSet *set)
{
    map_free(&set->indices);
    map_free(&set->files_seen);
}
