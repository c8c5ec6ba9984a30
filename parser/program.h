/* What a document keeps from frame to frame: its sources, their trees, and the files found. */
#pragma once

#include "parser/document.h"
#include "parser/syntax/ast.h"
#include "src/diagnostics/diagnostics.h"

/* A source, parsed. */
typedef struct {
    const Source *source;
    Tree tree;
    const Ast *root; /* NULL if it has errors */
} Unit;

/* One -D option. */
typedef struct {
    const char *text; /* "name=value" */
    SymbolId name;
    const char *value;
    Unit *unit; /* parsed only once the value is needed as an expression */
    bool used;
} Definition;

typedef struct {
    DocumentOptions options;
    Sources sources;
    Symbols symbols;
    Diagnostics diagnostics;
    ARRAY(Unit *) units; /* one for each source */
    ARRAY(const Unit *) parts;
    ARRAY(Definition) definitions;
    Map unit_by_inode;
    Map unit_by_path;
    char *library_folder; /* NULL if there is none */
    ARRAY(char *) found_paths;
    Map found_by_name;
} Program;

/* The program must not move afterwards, and must be freed even after a failure. */
bool program_open(Program *program, const DocumentOptions *options, Error *error);
void program_free(Program *program);

/* Each of these shows any failure, and then gives NULL. */

/* Looks for a file by the name that a string in the given source holds. */
const char *program_find_file(Program *program, uint32_t source, const char *name, Place place);

/* `trace` starts with the include statement. */
const Unit *program_include(Program *program, const char *path, const Trace *trace);

const Ast *program_parse_definition(Program *program, const Definition *definition);
