/* What the scanner, the grammar and parse.c share. */
#pragma once

#include "src/base/array.h"
#include "src/import/scene/pbrt/syntax/directive.h"

typedef struct {
    Importer *importer;
    const Source *source;
    Arena *arena;
    void *scanner;
    uint32_t bytes_fed;
    Span token;

    const Directive *first;
    Directive *last;

    /* These collect the directive that is being read. */
    ARRAY(double) numbers;
    ARRAY(const char *) strings;
    ARRAY(Parameter) parameters;
} PbrtParser;

typedef union {
    double number;
    const char *text;
    Keyword keyword;
} PbrtSemantic;

/* For the scanner. Each gives a token. */
int pbrt_scan(PbrtSemantic *value, void *scanner);
int pbrt_word_token(PbrtParser *parser, const char *word, PbrtSemantic *value);
int pbrt_string_token(PbrtParser *parser, const char *quoted, size_t length, PbrtSemantic *value);
int pbrt_invalid_token(PbrtParser *parser, const char *problem);

/* For the grammar. Each takes what has been collected, and is false after an error. */
bool pbrt_end_parameter(PbrtParser *parser, const char *declaration, Span span);
bool pbrt_end_option(PbrtParser *parser, const char *declaration, Span span);
bool pbrt_end_directive(PbrtParser *parser, Keyword keyword, Span span, const char *first,
                        const char *second, const char *third);
