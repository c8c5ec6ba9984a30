/* Finding, reading and parsing each source once. */
#include "parser/program.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "parser/library.h"
#include "parser/syntax/parse.h"
#include "src/base/memory.h"
#include "src/base/path.h"
#include "src/base/runtime.h"
#include "src/description/limits.h"
#include "src/diagnostics/phrase.h"

/* Tells one file from another, by whatever path it is reached. */
typedef struct {
    uint64_t device;
    uint64_t inode;
} FileId;

static Unit *add_unit(Program *program, const Source *source)
{
    Unit *unit = allocate(1, sizeof *unit);
    unit->source = source;
    array_push(&program->units, unit);
    return unit;
}

static ParseInput parse_input(Program *program, const Source *source, const Trace *trace)
{
    return (ParseInput){source, &program->symbols, &program->diagnostics, trace};
}

/* Gives NULL, and leaves the cause in errno, if the stream cannot be read. */
static const Unit *load_stream(Program *program, FILE *stream, const char *path, const Trace *trace)
{
    const Source *source = sources_read(&program->sources, stream, path);
    if (!source) {
        return NULL;
    }
    Unit *unit = add_unit(program, source);
    ParseInput input = parse_input(program, source, trace);
    unit->root = parse_scene(&input, &unit->tree);
    return unit;
}

static void close_stream(void *stream)
{
    int cause = errno;
    fclose(stream);
    errno = cause;
}

static const Unit *load_file(Program *program, const char *path, const Trace *trace)
{
    FILE *stream = fopen(path, "rbe");
    struct stat status;
    if (!stream) {
        return NULL;
    }
    Cleanup closing;
    cleanup_push(&closing, close_stream, stream);
    const Unit *unit = NULL;
    if (fstat(fileno(stream), &status) == 0) {
        FileId id = {status.st_dev, status.st_ino};
        uint32_t index = 0;
        bool known = map_find(&program->unit_by_inode, &id, sizeof id, &index);
        unit = known ? program->units.items[index] : load_stream(program, stream, path, trace);
        if (unit) {
            map_put(&program->unit_by_inode, &id, sizeof id, unit->source->index);
        }
    }
    cleanup_pop(&closing);
    return unit;
}

static Phrase read_failure(int cause)
{
    if (cause == EFBIG) {
        return phrase("the scene's text is past the limit of %d MiB", LIMIT_TEXT_BYTES >> 20);
    }
    return phrase("%s", strerror(cause));
}

static bool add_definition(Program *program, const char *text, Error *error)
{
    const char *equals = strchr(text, '=');
    if (!equals || equals == text) {
        return fail(error, STATUS_BAD_COMMAND, "-D takes name=value, not '%s'", text);
    }
    SymbolId name = symbols_intern(&program->symbols, text, (size_t)(equals - text));
    array_push(&program->definitions,
               (Definition){.text = text, .name = name, .value = equals + 1});
    return true;
}

static bool add_part(Program *program, ScenePart part, Error *error)
{
    const Unit *unit = strcmp(part.name, "-") == 0 ? load_stream(program, stdin, NULL, NULL)
                                                   : load_file(program, part.name, NULL);
    if (!unit) {
        return fail(error, STATUS_BAD_SCENE, "cannot read '%s': %s", part.name,
                    read_failure(errno).text);
    }
    array_push(&program->parts, unit);
    return unit->root || fail(error, STATUS_BAD_SCENE, "%s", "");
}

static const char *scene_name(const ScenePart *parts, size_t count)
{
    if (count == 0) {
        return "<scene>";
    }
    return strcmp(parts[0].name, "-") == 0 ? "<stdin>" : parts[0].name;
}

bool program_open(Program *program, const DocumentOptions *options, Error *error)
{
    const ScenePart only_file = {.name = options->path};
    const ScenePart *parts = options->path ? &only_file : options->parts;
    size_t part_count = options->path ? 1 : options->part_count;
    *program = (Program){
        .options = *options,
        .diagnostics = {.sources = &program->sources, .scene_name = scene_name(parts, part_count)},
        .library_folder = library_find_folder(),
    };
    symbols_init(&program->symbols);
    for (size_t i = 0; i < options->definition_count; i++) {
        if (!add_definition(program, options->definitions[i], error)) {
            return false;
        }
    }
    for (size_t i = 0; i < part_count; i++) {
        if (!add_part(program, parts[i], error)) {
            return false;
        }
    }
    for (size_t i = 0; i < program->definitions.count; i++) {
        Definition *definition = &program->definitions.items[i];
        const Source *source =
            sources_add_text(&program->sources, "<command line>", definition->text);
        definition->unit = add_unit(program, source);
    }
    return true;
}

void program_free(Program *program)
{
    for (size_t i = 0; i < program->units.count; i++) {
        array_free(&program->units.items[i]->tree);
        release(program->units.items[i]);
    }
    for (size_t i = 0; i < program->found_paths.count; i++) {
        release(program->found_paths.items[i]);
    }
    release(program->library_folder);
    array_free(&program->units);
    array_free(&program->parts);
    array_free(&program->definitions);
    array_free(&program->found_paths);
    map_free(&program->unit_by_inode);
    map_free(&program->unit_by_path);
    map_free(&program->found_by_name);
    diagnostics_free(&program->diagnostics);
    symbols_free(&program->symbols);
    sources_free(&program->sources);
}

static size_t search_folder_count(const Program *program, const char *name)
{
    bool with_library = program->library_folder && library_may_hold(name);
    return 1 + program->options.include_folder_count + with_library;
}

/* Folder 0 is the source's own, then come those of -I, and last the library's. */
static const char *search_folder(const Program *program, uint32_t source, size_t index)
{
    if (index > program->options.include_folder_count) {
        return program->library_folder;
    }
    return index == 0 ? program->sources.items[source]->folder
                      : program->options.include_folders[index - 1];
}

static char *search(const Program *program, uint32_t source, const char *name)
{
    for (size_t i = 0; i < search_folder_count(program, name); i++) {
        char *path = path_join(search_folder(program, source, i), name);
        struct stat status;
        if (stat(path, &status) == 0 && !S_ISDIR(status.st_mode)) {
            return path;
        }
        release(path);
    }
    return NULL;
}

static void report_missing(Program *program, uint32_t source, const char *name, Place place)
{
    error_at(&program->diagnostics, place, "cannot find '%s'", name);
    bool is_absolute = name[0] == '/' || name[0] == '\\';
    for (size_t i = 0; !is_absolute && i < search_folder_count(program, name); i++) {
        const char *folder = search_folder(program, source, i);
        hint_at(&program->diagnostics, place.span, "looked in %s",
                folder[0] ? folder : "the current folder");
    }
}

const char *program_find_file(Program *program, uint32_t source, const char *name, Place place)
{
    char *key = format_text("%u %s", source, name);
    uint32_t index = 0;
    char *path = NULL;
    if (map_find(&program->found_by_name, key, strlen(key), &index)) {
        path = program->found_paths.items[index];
    } else {
        path = search(program, source, name);
        if (path) {
            map_put(&program->found_by_name, key, strlen(key),
                    (uint32_t)program->found_paths.count);
            array_push(&program->found_paths, path);
        } else {
            report_missing(program, source, name, place);
        }
    }
    release(key);
    return path;
}

const Unit *program_include(Program *program, const char *path, const Trace *trace)
{
    uint32_t index = 0;
    if (map_find(&program->unit_by_path, path, strlen(path), &index)) {
        return program->units.items[index];
    }
    const Unit *unit = load_file(program, path, trace);
    if (!unit) {
        error_at(&program->diagnostics, (Place){trace->site, trace->outer}, "cannot read '%s': %s",
                 path, read_failure(errno).text);
        return NULL;
    }
    if (!unit->root) {
        return NULL;
    }
    map_put(&program->unit_by_path, path, strlen(path), unit->source->index);
    return unit;
}

const Ast *program_parse_definition(Program *program, const Definition *definition)
{
    Unit *unit = definition->unit;
    if (!unit->root) {
        ParseInput input = parse_input(program, unit->source, NULL);
        uint32_t start = (uint32_t)(definition->value - definition->text);
        unit->tree.count = 0;
        unit->root = parse_expression(&input, start, &unit->tree);
    }
    return unit->root;
}
