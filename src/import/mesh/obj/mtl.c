/* Finds an OBJ's libraries and their images, and sorts a library's lines into materials. */
#include "src/import/mesh/obj/mtl.h"

#include <string.h>

#include "src/base/log.h"
#include "src/base/memory.h"
#include "src/import/companion.h"
#include "src/import/mesh/mesh_formats.h"
#include "src/import/mesh/obj/mtl_convert.h"

typedef struct {
    uint32_t material;
    MtlStatements statements;
} Definition;

typedef struct {
    MaterialSet *set;
    Cursor cursor;
    MtlDialect dialect;
    ARRAY(Definition) definitions; /* the last is the one being read */
    Words ignored;                 /* on this line */
    LineCounter lines;
} MtlReader;

typedef enum {
    STATEMENT_VALUE,
    STATEMENT_MAP,
    STATEMENT_HARMLESS, /* it could not change a physically based picture */
    STATEMENT_UNKNOWN,
} StatementKind;

typedef struct {
    const char *name;
    StatementKind kind;
    MtlKey key;
    Exporter since; /* it has this meaning only from this exporter on */
} Keyword;

#define VALUE(name, key)                             \
    {                                                \
        name, STATEMENT_VALUE, key, EXPORTER_UNKNOWN \
    }
#define MAP(name, key)                             \
    {                                              \
        name, STATEMENT_MAP, key, EXPORTER_UNKNOWN \
    }
#define BLENDER_MAP(name, key)                         \
    {                                                  \
        name, STATEMENT_MAP, key, EXPORTER_BLENDER_2_8 \
    }
#define HARMLESS(name)                                \
    {                                                 \
        name, STATEMENT_HARMLESS, 0, EXPORTER_UNKNOWN \
    }

static const Keyword keywords[] = {
    VALUE("Ka", MTL_KA),
    VALUE("Kd", MTL_KD),
    VALUE("Ks", MTL_KS),
    VALUE("Ke", MTL_KE),
    VALUE("Tf", MTL_TF),
    VALUE("Kt", MTL_TF),
    VALUE("Ns", MTL_NS),
    VALUE("Ni", MTL_NI),
    VALUE("d", MTL_D),
    VALUE("Tr", MTL_TR),
    VALUE("illum", MTL_ILLUM),
    VALUE("Pr", MTL_PR),
    VALUE("Pm", MTL_PM),
    VALUE("Pc", MTL_PC),
    VALUE("Pcr", MTL_PCR),
    VALUE("Ps", MTL_PS),
    VALUE("aniso", MTL_ANISO),
    VALUE("anisor", MTL_ANISOR),
    MAP("map_Kd", MTL_KD),
    MAP("map_Ks", MTL_KS),
    MAP("map_Ke", MTL_KE),
    MAP("map_d", MTL_D),
    MAP("map_Pr", MTL_PR),
    MAP("map_Pm", MTL_PM),
    MAP("map_Pc", MTL_PC),
    MAP("map_Pcr", MTL_PCR),
    MAP("map_Ps", MTL_PS),
    MAP("norm", MTL_NORM),
    MAP("map_norm", MTL_NORM),
    MAP("map_Kn", MTL_NORM),
    MAP("bump", MTL_BUMP),
    MAP("map_bump", MTL_BUMP),
    BLENDER_MAP("map_Ns", MTL_PR),
    BLENDER_MAP("refl", MTL_PM),
    BLENDER_MAP("map_refl", MTL_PM),
    HARMLESS("map_Ka"),
    HARMLESS("map_ao"),
    HARMLESS("map_aat"),
    HARMLESS("sharpness"),
    HARMLESS("Km"),
};

static Keyword find_keyword(Word word, Exporter exporter)
{
    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
        if (exporter >= keywords[i].since && word_is(word, keywords[i].name)) {
            return keywords[i];
        }
    }
    return (Keyword){.kind = STATEMENT_UNKNOWN};
}

/* The rest of the line, up to any comment. A '#' may be part of a name, as in 3ds Max's
 * "Material #25", so a comment's must stand alone, and no number may follow it. */
static Word read_material_name(Cursor *cursor)
{
    Word line = cursor_rest_of_line(cursor);
    size_t length = 0;
    for (size_t i = 0; i < line.length; i++) {
        const char *at = line.start + i;
        if (length < i && *at == '#' && is_blank(at[1]) && !is_digit(at[2])) {
            break;
        }
        length = is_blank(*at) ? length : i + 1;
    }
    return (Word){line.start, length};
}

uint32_t mtl_material(MaterialSet *set, Cursor *cursor)
{
    Word name = read_material_name(cursor);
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

static void warn_of_missing(const Cursor *cursor, size_t line, const char *what, Word name)
{
    log_warning("%s:%zu: cannot find the %s '%.*s'", cursor->contents->path, line, what,
                (int)name.length, name.start);
}

static bool read_map(MtlReader *reader, MtlEntry *entry, MtlKey key)
{
    Cursor *cursor = &reader->cursor;
    release(entry->map.path);
    Word name;
    if (!mtl_read_map(entry, key, cursor, &name, &reader->ignored)) {
        return false;
    }
    if (name.length > 0) {
        entry->map.path = companion_find(&reader->set->mesh->sources, cursor->contents->path, name);
        if (!entry->map.path && is_new_file(reader->set, name)) {
            warn_of_missing(cursor, cursor_count_lines(cursor, &reader->lines), "image", name);
        }
    }
    return true;
}

/* Exporters write statements of their own with a 0, which turns a feature off. */
static bool has_effect(Cursor *cursor)
{
    double number = 0;
    while (number == 0 && cursor_try_number(cursor, &number)) {
    }
    return number != 0 || cursor_line_has_more(cursor);
}

static bool read_property(MtlReader *reader, Definition *definition, Word word)
{
    Keyword keyword = find_keyword(word, reader->dialect.exporter);
    MtlEntry *entry = &definition->statements.entries[keyword.key];
    if (keyword.kind == STATEMENT_VALUE) {
        return mtl_read_value(entry, &reader->cursor, &reader->ignored);
    }
    if (keyword.kind == STATEMENT_UNKNOWN && has_effect(&reader->cursor)) {
        array_push(&reader->ignored, word);
    }
    return keyword.kind != STATEMENT_MAP || read_map(reader, entry, keyword.key);
}

static bool read_statement(void *context)
{
    MtlReader *reader = context;
    Word word = cursor_word(&reader->cursor);
    if (word_is(word, "newmtl")) {
        uint32_t material = mtl_material(reader->set, &reader->cursor);
        array_push(&reader->definitions, (Definition){.material = material});
        return true;
    }
    if (word.length == 0 || reader->definitions.count == 0) {
        return true;
    }
    Definition *definition = &reader->definitions.items[reader->definitions.count - 1];
    reader->ignored.count = 0;
    bool ok = read_property(reader, definition, word);
    for (size_t i = 0; i < reader->ignored.count; i++) {
        MtlOmission omission = {definition->material, reader->cursor.contents->path,
                                cursor_count_lines(&reader->cursor, &reader->lines),
                                format_text("%.*s", QUOTED(reader->ignored.items[i]))};
        array_push(&reader->set->omissions, omission);
    }
    return ok;
}

/* Of two definitions the first stands, since libraries are searched in order. */
static void define_materials(MtlReader *reader)
{
    for (size_t i = 0; i < reader->definitions.count; i++) {
        mtl_dialect_observe(&reader->dialect, &reader->definitions.items[i].statements);
    }
    MeshMaterial *materials = reader->set->mesh->materials.items;
    for (size_t i = 0; i < reader->definitions.count; i++) {
        const Definition *definition = &reader->definitions.items[i];
        if (definition->material != MESH_NONE && !materials[definition->material].defined) {
            mtl_convert(&reader->dialect, definition->statements, &materials[definition->material]);
        }
        for (MtlKey key = 0; key < MTL_KEY_COUNT; key++) {
            release(definition->statements.entries[key].map.path);
        }
    }
}

/* Takes over the path. */
static bool read_library(MaterialSet *set, char *path, const Cursor *obj)
{
    if (!is_new_file(set, (Word){path, strlen(path)})) {
        release(path);
        return true;
    }
    array_push(&set->mesh->companions, path);
    Contents contents;
    MtlReader reader = {.set = set};
    Cursor obj_start;
    bool ok = contents_read(&contents, path, obj->error) &&
              cursor_open(&reader.cursor, &contents, obj->error) &&
              cursor_open(&obj_start, obj->contents, obj->error);
    if (ok) {
        contents_add_record(&contents, &set->mesh->sources);
        reader.dialect.exporter = exporter_of(reader.cursor.at, obj_start.at);
        ok = cursor_read_lines(&reader.cursor, read_statement, &reader);
        define_materials(&reader);
    }
    array_free(&reader.definitions);
    array_free(&reader.ignored);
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
        return read_library(set, path, obj);
    }
    for (Word name = next_library_name(obj); name.length > 0; name = next_library_name(obj)) {
        path = companion_find(&set->mesh->sources, obj->contents->path, name);
        if (!path) {
            if (is_new_file(set, name)) {
                warn_of_missing(obj, cursor_line_number(obj), "material library", name);
            }
            set->lacks_library = true;
        } else if (!read_library(set, path, obj)) {
            return false;
        }
    }
    return true;
}

static void warn_of_undefined(const MaterialSet *set, const char *obj_path)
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

/* Each name once, and only from materials that a face has. */
static void warn_of_omissions(const MaterialSet *set)
{
    const Mesh *mesh = set->mesh;
    bool *is_used = allocate(mesh->materials.count, sizeof *is_used);
    for (size_t i = 0; mesh->triangle_materials && i < mesh->triangle_count; i++) {
        if (mesh->triangle_materials[i] != MESH_NONE) {
            is_used[mesh->triangle_materials[i]] = true;
        }
    }
    Map named = {0};
    for (size_t i = 0; i < set->omissions.count; i++) {
        const MtlOmission *omission = &set->omissions.items[i];
        if (omission->material != MESH_NONE && is_used[omission->material] &&
            map_add(&named, omission->name, strlen(omission->name))) {
            log_warning("%s:%zu: ignored '%s', which is not supported", omission->library,
                        omission->line, omission->name);
        }
    }
    map_free(&named);
    release(is_used);
}

void mtl_warn(const MaterialSet *set, const char *obj_path)
{
    warn_of_undefined(set, obj_path);
    if (set->omissions.count > 0) {
        warn_of_omissions(set);
    }
}

void mtl_free(MaterialSet *set)
{
    for (size_t i = 0; i < set->omissions.count; i++) {
        release(set->omissions.items[i].name);
    }
    array_free(&set->omissions);
    map_free(&set->indices);
    map_free(&set->files_seen);
}
