/* Reading and parsing each source once. */
#include "parser/program.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "parser/syntax/parse.h"
#include "src/base/memory.h"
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
    unit->index = (uint32_t)program->units.count;
    array_push(&program->units, unit);
    return unit;
}

static ParseInput parse_input(Program *program, const Source *source, const Trace *trace)
{
    return (ParseInput){source, &program->symbols, &program->description->diagnostics, trace};
}

/* Returns NULL if `source` is NULL. */
static Unit *parse_unit(Program *program, const Source *source, const Trace *trace)
{
    if (!source) {
        return NULL;
    }
    Unit *unit = add_unit(program, source);
    unit->front_end = source->kind == SOURCE_FILE ? front_end_for(source->name) : NULL;
    if (!unit->front_end) {
        ParseInput input = parse_input(program, source, trace);
        unit->root = parse_scene(&input, &unit->tree);
    }
    return unit;
}

static bool can_run(const Unit *unit)
{
    return unit->root || unit->front_end;
}

/* Each load_ function gives NULL, and leaves the cause in errno, if its text cannot be read. */
static Unit *load_stream(Program *program, FILE *stream, const char *path, const Trace *trace)
{
    return parse_unit(program, sources_read(&program->description->sources, stream, path), trace);
}

static void close_stream(void *stream)
{
    int cause = errno;
    fclose(stream);
    errno = cause;
}

static Unit *load_file(Program *program, const char *path, const Trace *trace)
{
    FILE *stream = fopen(path, "rbe");
    struct stat status;
    if (!stream) {
        return NULL;
    }
    Cleanup closing;
    cleanup_push(&closing, close_stream, stream);
    Unit *unit = NULL;
    if (fstat(fileno(stream), &status) == 0) {
        FileId id = {status.st_dev, status.st_ino};
        uint32_t index = 0;
        bool known = map_find(&program->unit_by_inode, &id, sizeof id, &index);
        unit = known ? program->units.items[index] : load_stream(program, stream, path, trace);
        if (unit) {
            map_put(&program->unit_by_inode, &id, sizeof id, unit->index);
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

static bool fail_to_read(const char *name, Error *error)
{
    return fail(error, STATUS_BAD_SCENE, "cannot read '%s': %s", name, read_failure(errno).text);
}

static bool add_definition(Program *program, const char *text, const JobParam *of_job, Error *error)
{
    const char *equals = strchr(text, '=');
    if (!equals || equals == text) {
        return fail(error, STATUS_BAD_COMMAND, "-D takes name=value, not '%s'", text);
    }
    const char *name = of_job ? "<job>" : "<command line>";
    const Source *source =
        sources_add_text(&program->description->sources, SOURCE_DEFINITION, name, text);
    if (!source) {
        return fail_to_read(name, error);
    }
    Definition definition = {
        .text = text,
        .name = symbols_intern(&program->symbols, text, (size_t)(equals - text)),
        .value = equals + 1,
        .unit = add_unit(program, source),
        .is_of_job = of_job != NULL,
        .is_string = of_job && of_job->is_string,
        .node = of_job ? of_job->node : NULL,
    };
    array_push(&program->definitions, definition);
    return true;
}

static Unit *load_part(Program *program, ScenePart part)
{
    if (part.text) {
        Sources *sources = &program->description->sources;
        SourceKind kind = part.stands_for_file ? SOURCE_FILE : SOURCE_TEXT;
        return parse_unit(program, sources_add_text(sources, kind, part.name, part.text), NULL);
    }
    return strcmp(part.name, "-") == 0 ? load_stream(program, stdin, NULL, NULL)
                                       : load_file(program, part.name, NULL);
}

/* A file that is the whole scene must be at its path. One among other parts is also looked for
 * where `include` would look. */
static bool add_part(Program *program, ScenePart part, bool is_whole_scene, Error *error)
{
    if (part.node) {
        array_push(&program->parts, (ProgramPart){.node = part.node});
        return true;
    }
    if (!is_whole_scene && !part.text && strcmp(part.name, "-") != 0 &&
        access(part.name, F_OK) != 0) {
        Description *description = program->description;
        part.name = search_file(&description->search, &description->diagnostics, NO_SOURCE,
                                part.name, (Place){0});
        if (!part.name) {
            return fail(error, STATUS_BAD_SCENE, "%s", "");
        }
    }
    Unit *unit = load_part(program, part);
    if (!unit) {
        return fail_to_read(part.name, error);
    }
    array_push(&program->parts, (ProgramPart){.unit = unit});
    return can_run(unit) || fail(error, STATUS_BAD_SCENE, "%s", "");
}

/* The scene is named after its first file or text. */
static const char *scene_name(const ScenePart *parts, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (parts[i].name) {
            return !parts[i].text && strcmp(parts[i].name, "-") == 0 ? "<stdin>" : parts[i].name;
        }
    }
    return "<scene>";
}

bool program_open(Program *program, const DocumentOptions *options, Error *error)
{
    const ScenePart only_file = {.name = options->path};
    const ScenePart *parts = options->path ? &only_file : options->parts;
    size_t part_count = options->path ? 1 : options->part_count;
    *program = (Program){.description = description_create(scene_name(parts, part_count))};
    symbols_init(&program->symbols);
    for (size_t i = 0; i < options->include_folder_count; i++) {
        array_push(&program->description->search.folders, options->include_folders[i]);
    }
    for (size_t i = 0; i < options->definition_count; i++) {
        if (!add_definition(program, options->definitions[i], NULL, error)) {
            return false;
        }
    }
    for (size_t i = 0; i < options->job_param_count; i++) {
        if (!add_definition(program, options->job_params[i].text, &options->job_params[i], error)) {
            return false;
        }
    }
    for (size_t i = 0; i < part_count; i++) {
        if (!add_part(program, parts[i], part_count == 1, error)) {
            return false;
        }
    }
    return true;
}

void program_free(Program *program)
{
    for (size_t i = 0; i < program->units.count; i++) {
        array_free(&program->units.items[i]->tree);
        translation_free(program->units.items[i]->translation);
        release(program->units.items[i]);
    }
    array_free(&program->units);
    array_free(&program->parts);
    array_free(&program->definitions);
    map_free(&program->unit_by_inode);
    map_free(&program->unit_by_path);
    symbols_free(&program->symbols);
    description_free(program->description);
}

Unit *program_include(Program *program, const char *path, const Trace *trace)
{
    uint32_t index = 0;
    if (map_find(&program->unit_by_path, path, strlen(path), &index)) {
        return program->units.items[index];
    }
    Unit *unit = load_file(program, path, trace);
    if (!unit) {
        error_at(&program->description->diagnostics, (Place){trace->site, trace->outer},
                 "cannot read '%s': %s", path, read_failure(errno).text);
        return NULL;
    }
    if (!can_run(unit)) {
        return NULL;
    }
    map_put(&program->unit_by_path, path, strlen(path), unit->index);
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
