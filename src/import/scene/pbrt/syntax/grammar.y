/* The grammar of pbrt's files, for both versions. Nothing nests in it: the blocks that begin and
 * end are a matter of state. Values go straight into the parser's packed arrays. */

%require "3.8"
%define api.pure full
%define api.prefix {pbrt_grammar_}
%define api.token.prefix {PBRT_}
%define api.value.type {PbrtSemantic}
%define api.location.type {Span}
%define parse.error custom
%locations
%expect 0
%param {PbrtParser *parser}

%code requires {
#include "src/import/scene/pbrt/syntax/parser.h"
}

%code {
#define YYMALLOC(size) allocate(size, 1)
#define YYFREE release

#define YYLLOC_DEFAULT(span, parts, count) \
    ((span) = (Span){(count) ? (parts)[1].start : (parts)[0].end, (parts)[count].end})

#define pbrt_grammar_error(span, parser, message) \
    importer_error((parser)->importer, *(span), "%s", message)

#define CHECK(call) \
    if (!(call))    \
    YYABORT
#define DIRECTIVE(keyword, from, to, ...) \
    CHECK(pbrt_end_directive(parser, keyword, (Span){(from).start, (to).end}, __VA_ARGS__))

static int pbrt_grammar_lex(PbrtSemantic *value, Span *span, PbrtParser *parser)
{
    int token = pbrt_scan(value, parser->scanner);
    *span = parser->token;
    return token;
}
}

%token END 0 "the end of the file"
%token <number> NUMBER "a number"
%token <text> STRING "a quoted string" TRUTH "true or false" TIME "All, StartTime or EndTime"
%token <keyword> BARE NUMERIC NAMED TYPED TEXTURE INTERFACE ACTIVE OPTION

%%

file: %empty | file directive ;

directive:
    BARE                                     { DIRECTIVE($1, @1, @1, NULL, NULL, NULL); }
  | NUMERIC numbers                          { DIRECTIVE($1, @1, @2, NULL, NULL, NULL); }
  | NUMERIC '[' numbers ']'                  { DIRECTIVE($1, @1, @4, NULL, NULL, NULL); }
  | NAMED STRING                             { DIRECTIVE($1, @1, @2, $2, NULL, NULL); }
  | TYPED STRING parameters                  { DIRECTIVE($1, @1, @2, $2, NULL, NULL); }
  | TEXTURE STRING STRING STRING parameters  { DIRECTIVE($1, @1, @4, $2, $3, $4); }
  | INTERFACE STRING                         { DIRECTIVE($1, @1, @2, $2, $2, NULL); }
  | INTERFACE STRING STRING                  { DIRECTIVE($1, @1, @3, $2, $3, NULL); }
  | ACTIVE TIME                              { DIRECTIVE($1, @1, @2, $2, NULL, NULL); }
  | OPTION option                            { DIRECTIVE($1, @1, @1, NULL, NULL, NULL); }
  ;

parameters: %empty | parameters parameter ;

parameter: STRING values  { CHECK(pbrt_end_parameter(parser, $1, @1)); } ;

option: STRING values  { CHECK(pbrt_end_option(parser, $1, @1)); } ;

values: number | string | '[' ']' | '[' numbers ']' | '[' strings ']' ;

numbers: number | numbers number ;

strings: string | strings string ;

number: NUMBER  { array_push(&parser->numbers, $1); } ;

string:
    STRING  { array_push(&parser->strings, $1); }
  | TRUTH   { array_push(&parser->strings, $1); }
  ;

%%

/* The tokens for the forms of directives come last, and have one name. */
static const char *symbol_words(yysymbol_kind_t symbol)
{
    return symbol >= YYSYMBOL_BARE && symbol <= YYSYMBOL_OPTION ? "a directive"
                                                                : yysymbol_name(symbol);
}

static int yyreport_syntax_error(const yypcontext_t *context, PbrtParser *parser)
{
    yysymbol_kind_t symbols[YYNTOKENS];
    int count = yypcontext_expected_tokens(context, symbols, YYNTOKENS);
    const char *expected[YYNTOKENS];
    size_t distinct = 0;
    for (int i = 0; i < count; i++) {
        const char *words = symbol_words(symbols[i]);
        bool is_repeat = distinct > 0 && strcmp(words, expected[distinct - 1]) == 0;
        if (symbols[i] != YYSYMBOL_YYEOF && !is_repeat) {
            expected[distinct++] = words;
        }
    }
    Phrase list = {0};
    for (size_t i = 0; i < distinct; i++) {
        phrase_append(&list, "%s%s", or_separator(i, distinct), expected[i]);
    }
    importer_error(parser->importer, *yypcontext_location(context), "expected %s, not %s",
                   list.text, symbol_words(yypcontext_token(context)));
    return 0;
}
