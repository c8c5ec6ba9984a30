/* The state of one parse, which the scanner, the grammar and the error handling share. */
#pragma once

#include "parser/syntax/parse.h"

typedef union {
    double number;
    SymbolId symbol;
    const char *problem; /* why a token is invalid */
    AstId item;
    Chain chain;
} Semantic;

typedef struct {
    int kind;
    Span span;
    Semantic value;
} Token;

typedef struct {
    char kind;
    bool continues; /* what precedes it: it begins a call's arguments, or an index */
    uint32_t offset;
} Bracket;

typedef struct {
    ParseInput input;
    void *scanner;
    uint32_t bytes_fed; /* to the scanner */
    Token token;        /* the newest */
    Token previous;
    bool held;             /* the grammar is yet to be given the newest token */
    ARRAY(Bracket) open;   /* those that the grammar has accepted, and that are not closed yet */
    uint32_t odd_brace;    /* the first '{' whose '}' is indented otherwise, or 0 */
    uint32_t last_invalid; /* the offset of the last invalid token that was reported, or 0 */
    int error_count;
    bool recovering; /* from a syntax error */
    bool abandoned;  /* the rest of the source is left unread */
} Parser;

/* What the grammar would have accepted in place of a token. */
typedef struct {
    bool statement;
    bool value;
    bool name;
    const char *marks[4]; /* the first few other tokens, operators aside */
    size_t mark_count;
} Expected;

/* scanner.l: sets the span and value of the parser's token, and gives its kind. */
int scan_token(void *scanner);

/* parse.c: the grammar's source of tokens. */
int parser_next_token(Parser *parser, Semantic *value, Span *span);

/* syntax_errors.c: shows and counts an error, unless the parse has been abandoned. */
PRINTF_LIKE(3) void parser_error(Parser *parser, Span span, const char *format, ...);

/* syntax_errors.c: says why the newest token cannot stand where it does. */
void explain_syntax_error(Parser *parser, const Expected *expected);

/* syntax_errors.c: reports text that is not UTF-8 at all. */
bool check_encoding(Parser *parser);

/* number.c: the value of a numeral that the scanner has matched and terminated. */
double read_number(const char *text);
