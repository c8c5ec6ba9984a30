/* The inside of an Importer. */
#pragma once

#include "src/description/builder/builder.h"
#include "src/import/scene/translation.h"

typedef struct {
    ARRAY(const Source *) open; /* the main file, and the includes that are being translated */
    ARRAY(const char *) folders;
    FolderIndex listings;
    ARRAY(const char *) paths;
    Map path_by_name;
    Map source_by_path; /* with links followed; the values index the description's sources */
    ARRAY(Contents *) binaries;
    Map binary_by_path;
    Map listed;
    size_t bytes_included; /* counting a file each time that it is included */
} ImporterFiles;

struct Importer {
    const TranslationRequest *request;
    Translation *translation;
    Builder builder;
    ImporterFiles files;
    Map approximation_by_words;
    Map param_by_name;
    bool has_failed;
};

/* A copy that lasts as long as the nodes. */
const char *importer_keep(Importer *importer, const char *text);

/* Records the outcome of a call to the builder, and gives it back. */
static inline bool importer_check(Importer *importer, bool succeeded)
{
    importer->has_failed |= !succeeded;
    return succeeded;
}

/* The main file's text, or NULL on failure. */
const Source *importer_open_files(Importer *importer);
void importer_close_files(Importer *importer);

/* Like importer_find, but a missing file is an error. */
const char *importer_require(Importer *importer, const char *name, Span span);
