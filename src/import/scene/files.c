/* Finding, reading and including the files of another renderer's scene. */
#include <sys/stat.h>

#include "src/base/path.h"
#include "src/import/gzip.h"
#include "src/import/scene/importer_state.h"

/* Files that each include the next one twice pass no limit on depth, nor soon one on bytes. So an
 * inclusion counts as at least this many. */
enum { LEAST_BYTES_INCLUDED = 1024 };

static Sources *sources_of(const Importer *importer)
{
    return &importer->builder.description->sources;
}

static const Source *source_of_span(const Importer *importer, Span span)
{
    const Source *source = sources_find(sources_of(importer), span.start);
    return source ? source : importer->files.open.items[0];
}

/* NULL past the last. */
static const char *folder_at(const Importer *importer, const Source *holder, size_t index)
{
    const ImporterFiles *files = &importer->files;
    const FileSearch *search = &importer->builder.description->search;
    if (index < 2) {
        return index == 0 ? files->open.items[0]->folder : holder->folder;
    }
    index -= 2;
    if (index < files->folders.count) {
        return files->folders.items[index];
    }
    index -= files->folders.count;
    return index < search->folders.count ? search->folders.items[index] : NULL;
}

static char *search_folders(Importer *importer, const Source *holder, const char *name)
{
    for (size_t i = 0; folder_at(importer, holder, i); i++) {
        char *path = path_join(folder_at(importer, holder, i), name);
        struct stat status;
        if (stat(path, &status) == 0 && S_ISREG(status.st_mode)) {
            return path;
        }
        release(path);
    }
    char *path = NULL;
    for (size_t i = 0; !path && folder_at(importer, holder, i); i++) {
        path = path_search(&importer->files.listings, folder_at(importer, holder, i), name);
    }
    return path;
}

const char *importer_find(Importer *importer, const char *name, Span span)
{
    if (importer->has_failed) {
        return NULL;
    }
    ImporterFiles *files = &importer->files;
    const Source *holder = source_of_span(importer, span);
    char *key = format_text("%u %zu %s", holder->index, files->folders.count, name);
    uint32_t index = (uint32_t)files->paths.count;
    if (!map_find(&files->path_by_name, key, strlen(key), &index)) {
        char *path = search_folders(importer, holder, name);
        map_put(&files->path_by_name, key, strlen(key), index);
        array_push(&files->paths, path ? importer_keep(importer, path) : NULL);
        release(path);
    }
    release(key);
    return files->paths.items[index];
}

const char *importer_require(Importer *importer, const char *name, Span span)
{
    const char *path = importer_find(importer, name, span);
    if (path || importer->has_failed) {
        return path;
    }
    importer_error(importer, span, "cannot find '%s'", name);
    const Source *holder = source_of_span(importer, span);
    for (size_t i = 0; name[0] != '/' && folder_at(importer, holder, i); i++) {
        const char *folder = folder_at(importer, holder, i);
        if (i == 0 || strcmp(folder, folder_at(importer, holder, i - 1)) != 0) {
            hint_at(&importer->builder.description->diagnostics, span, "looked in %s",
                    folder[0] ? folder : "the current folder");
        }
    }
    return NULL;
}

void importer_add_folder(Importer *importer, const char *name, Span span)
{
    enum { MAX_FOLDERS = 256 };
    if (importer->files.folders.count == MAX_FOLDERS) {
        importer_error(importer, span, "there are more than %d folders to search", MAX_FOLDERS);
        return;
    }
    char *folder = path_join(source_of_span(importer, span)->folder, name);
    array_push(&importer->files.folders, importer_keep(importer, folder));
    release(folder);
}

static void list_file(Importer *importer, const char *path)
{
    if (map_add(&importer->files.listed, path, strlen(path))) {
        array_push(&importer->translation->files, path);
    }
}

static bool report_text_limit(Importer *importer, Span span)
{
    return importer_fail(importer, span, "the scene's text is past the limit of %d MiB",
                         LIMIT_TEXT_BYTES >> 20);
}

/* Takes over the contents. */
static const Source *add_source(Importer *importer, Contents *contents, Span span)
{
    const Source *source =
        sources_adopt(sources_of(importer), contents->path, contents->bytes, contents->size);
    if (!source) {
        report_text_limit(importer, span);
    }
    return source;
}

/* The file's path with its links followed, so that it is known by whatever name it is reached. */
static char *identity_of(const char *path)
{
    char *resolved = path_resolve(path);
    return resolved ? resolved : format_text("%s", path);
}

static void remember_source(Importer *importer, const Source *source)
{
    char *identity = identity_of(source->name);
    map_put(&importer->files.source_by_path, identity, strlen(identity), source->index);
    map_put(&importer->files.source_by_path, source->name, strlen(source->name), source->index);
    release(identity);
}

static const Source *recall_source(const Importer *importer, const char *path)
{
    const Map *known = &importer->files.source_by_path;
    uint32_t index = 0;
    bool is_known = map_find(known, path, strlen(path), &index);
    if (!is_known) {
        char *identity = identity_of(path);
        is_known = map_find(known, identity, strlen(identity), &index);
        release(identity);
    }
    return is_known ? sources_of(importer)->items[index] : NULL;
}

const Source *importer_read_text(Importer *importer, const char *name, Span span)
{
    const char *path = importer_require(importer, name, span);
    if (!path) {
        return NULL;
    }
    list_file(importer, path);
    const Source *source = recall_source(importer, path);
    if (source) {
        return source;
    }
    Contents contents;
    Error error;
    if (!contents_read(&contents, path, &error)) {
        importer_error(importer, span, "%s", error.message);
        return NULL;
    }
    source = add_source(importer, &contents, span);
    if (source) {
        remember_source(importer, source);
    }
    return source;
}

static bool may_include(Importer *importer, const Source *source, Span span)
{
    ImporterFiles *files = &importer->files;
    for (size_t i = 0; i < files->open.count; i++) {
        if (files->open.items[i] == source) {
            return importer_fail(importer, span, "including '%s' here makes a cycle", source->name);
        }
    }
    if (importer->builder.traces.depth >= LIMIT_DEPTH) {
        return importer_fail(importer, span, "includes are nested past the limit of %d levels",
                             LIMIT_DEPTH);
    }
    files->bytes_included +=
        source->length > LEAST_BYTES_INCLUDED ? source->length : LEAST_BYTES_INCLUDED;
    return files->bytes_included <= LIMIT_TEXT_BYTES ||
           importer_fail(importer, span,
                         "files are included so often that their text is past the limit of %d MiB",
                         LIMIT_TEXT_BYTES >> 20);
}

const Source *importer_begin_include(Importer *importer, const char *name, Span span)
{
    const Source *source = importer_read_text(importer, name, span);
    if (!source || !may_include(importer, source, span)) {
        return NULL;
    }
    array_push(&importer->files.open, source);
    trace_stack_push(&importer->builder.traces, NULL, span);
    return source;
}

void importer_end_include(Importer *importer)
{
    importer->files.open.count--;
    trace_stack_pop(&importer->builder.traces);
}

const Contents *importer_read_bytes(Importer *importer, const char *name, Span span)
{
    ImporterFiles *files = &importer->files;
    const char *path = importer_require(importer, name, span);
    uint32_t index = (uint32_t)files->binaries.count;
    if (path && !map_find(&files->binary_by_path, path, strlen(path), &index)) {
        Error error;
        array_push(&files->binaries, allocate(1, sizeof(Contents)));
        map_put(&files->binary_by_path, path, strlen(path), index);
        list_file(importer, path);
        if (!contents_read_raw(files->binaries.items[index], path, &error)) {
            importer_error(importer, span, "%s", error.message);
        }
    }
    return importer->has_failed ? NULL : files->binaries.items[index];
}

static const Source *unpack(Importer *importer, const Source *packed)
{
    Contents contents = {.path = packed->name};
    Error error;
    if (!gzip_decompress(&contents, packed->text, packed->length, &error)) {
        importer_error(importer, (Span){0}, "%s", error.message);
        contents_free(&contents);
        return NULL;
    }
    return add_source(importer, &contents, (Span){0});
}

/* An earlier translation, such as one that failed in an earlier frame, may have read some files. */
const Source *importer_open_files(Importer *importer)
{
    const Sources *sources = sources_of(importer);
    for (size_t i = 0; i < sources->count; i++) {
        if (sources->items[i]->kind == SOURCE_FILE) {
            remember_source(importer, sources->items[i]);
        }
    }
    const Source *source = recall_source(importer, importer->request->source->name);
    if (gzip_has_magic(source->text, source->length)) {
        source = unpack(importer, source);
    }
    if (source) {
        remember_source(importer, source);
        array_push(&importer->files.open, source);
    }
    return source;
}

void importer_close_files(Importer *importer)
{
    ImporterFiles *files = &importer->files;
    for (size_t i = 0; i < files->binaries.count; i++) {
        contents_free(files->binaries.items[i]);
        release(files->binaries.items[i]);
    }
    array_free(&files->binaries);
    array_free(&files->open);
    array_free(&files->folders);
    array_free(&files->paths);
    folder_index_free(&files->listings);
    map_free(&files->path_by_name);
    map_free(&files->source_by_path);
    map_free(&files->binary_by_path);
    map_free(&files->listed);
}
