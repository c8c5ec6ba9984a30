/* What a document keeps from frame to frame: its parts, and the syntax tree of each source. */
#pragma once

#include "parser/document.h"
#include "parser/syntax/ast.h"
#include "src/description/description_layout.h"
#include "src/import/scene/translation.h"

/* A translation unit: one source, parsed. One in another renderer's format has no tree. */
typedef struct {
    const Source *source;
    uint32_t index; /* among the units */
    Tree tree;
    const Ast *root;          /* NULL if it has errors */
    FrontEnd *front_end;      /* NULL for the scene language */
    Translation *translation; /* NULL until the front end has run */
} Unit;

/* A ScenePart, parsed. One of the two is NULL. */
typedef struct {
    Unit *unit;
    const Node *node;
} ProgramPart;

/* One -D option, or one param of a job. */
typedef struct {
    const char *text; /* "name=value" */
    SymbolId name;
    const char *value;
    Unit *unit; /* parsed only once the value is needed as an expression */
    bool used;
    bool is_of_job;
    bool is_string;   /* a job's value that is to be taken as it stands */
    const Node *node; /* as in JobParam */
} Definition;

typedef struct {
    Description *description; /* holds the sources, the diagnostics and the search for files */
    Symbols symbols;
    ARRAY(Unit *) units;
    ARRAY(ProgramPart) parts;
    ARRAY(Definition) definitions;
    Map unit_by_inode;
    Map unit_by_path;
} Program;

/* The program must be freed even after a failure. */
bool program_open(Program *program, const DocumentOptions *options, Error *error);
void program_free(Program *program);

/* Each of these reports any failure, and then gives NULL. */

/* `trace` starts with the include statement. */
Unit *program_include(Program *program, const char *path, const Trace *trace);

const Ast *program_parse_definition(Program *program, const Definition *definition);
