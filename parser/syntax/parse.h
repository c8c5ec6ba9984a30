/* Text in, syntax tree out. */
#pragma once

#include "parser/syntax/ast.h"
#include "src/diagnostics/diagnostics.h"

typedef struct {
    const Source *source;
    Symbols *symbols;
    Diagnostics *diagnostics;
    const Trace *trace; /* the includes that led to the source */
} ParseInput;

/* Each fills an empty tree and gives its root, or shows what is wrong and gives NULL. */
const Ast *parse_scene(const ParseInput *input, Tree *tree);

/* The expression runs from byte `start` to the end of the source. */
const Ast *parse_expression(const ParseInput *input, uint32_t start, Tree *tree);
