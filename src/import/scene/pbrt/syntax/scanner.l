/* The scanner of pbrt's files. Tokens end at white space, brackets, quotes and comments. */

%option reentrant prefix="pbrt_scanner_" extra-type="PbrtParser *"
%option 8bit full never-interactive nodefault warn
%option noyywrap noinput nounput noyyalloc noyyrealloc noyyfree

%top{
#include "src/import/scene/pbrt/syntax/parser.h"
}

%{
#include <math.h>

#include "src/base/runtime.h"
#include "src/description/limits.h"
#include "src/import/cursor.h"
#include "src/import/scene/pbrt/syntax/grammar.h"

/* Every character matches a rule, so only a buffer that cannot grow is fatal. */
#define YY_FATAL_ERROR(message) ((void)yy_fatal_error, out_of_memory())

#define YY_DECL int pbrt_scan(PbrtSemantic *value, yyscan_t yyscanner)
#define YY_USER_ACTION yyextra->token = (Span){yyextra->token.end, yyextra->token.end + yyleng};

/* The pieces grow with flex's buffer, or a long token would take quadratic time. */
#define YY_INPUT(buffer, result, room) ((result) = feed(yyextra, buffer, (uint32_t)(room)))
#define YY_READ_BUF_SIZE LIMIT_TEXT_BYTES

static int feed(PbrtParser *parser, char *buffer, uint32_t room)
{
    uint32_t left = parser->source->length - parser->bytes_fed;
    uint32_t size = left < room ? left : room;
    memcpy(buffer, parser->source->text + parser->bytes_fed, size);
    parser->bytes_fed += size;
    return (int)size;
}

static int number(PbrtParser *parser, const char *text, PbrtSemantic *value)
{
    scan_number(text, '.', &value->number);
    return isfinite(value->number) ? PBRT_NUMBER
                                   : pbrt_invalid_token(parser, "this number is too large");
}
%}

NUMBER     [-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?
NOT_FINITE [-+]?(?i:nan|inf|infinity|1\.#[a-z0-9]+)
STRING     \"([^"\\\r\n\0]|\\[^\r\n\0])*\"
OTHER      [^ \t\r\n\f\v\[\]"#]

%%

[ \t\r\n\f\v]+       { }
#[^\r\n]*            { }
{NUMBER}             { return number(yyextra, yytext, value); }
{NOT_FINITE}         { return pbrt_invalid_token(yyextra, "this number is not finite"); }
[\[\]]               { return yytext[0]; }
{STRING}             { return pbrt_string_token(yyextra, yytext, (size_t)yyleng, value); }
[A-Za-z]+            { return pbrt_word_token(yyextra, yytext, value); }
\"                   { return pbrt_invalid_token(yyextra, "this string does not end on its line"); }
{NUMBER},{OTHER}*    { return pbrt_invalid_token(yyextra, "pbrt's numbers have a decimal point, and no commas between them"); }
\xE2\x80[\x9C\x9D]{OTHER}* { return pbrt_invalid_token(yyextra, "these are curly quotes; a string stands in straight ones"); }
(\xFF\xFE|\xFE\xFF){OTHER}* { return pbrt_invalid_token(yyextra, "this file is UTF-16; save it as UTF-8"); }
{OTHER}+             { return pbrt_invalid_token(yyextra, "this is not a directive, a number or a quoted string"); }

<<EOF>>              { yyextra->token.start = yyextra->token.end; return PBRT_END; }

%%

void *yyalloc(yy_size_t size, yyscan_t scanner)
{
    return yyrealloc(NULL, size, scanner);
}

void *yyrealloc(void *memory, yy_size_t size, yyscan_t scanner)
{
    (void)scanner;
    return reallocate(memory, size, 1);
}

void yyfree(void *memory, yyscan_t scanner)
{
    (void)scanner;
    release(memory);
}
