/* The scanner. It reports nothing itself: a slip becomes an INVALID token that carries its
 * explanation, so that those passed over after another error stay silent. */

%option reentrant prefix="scanner_" extra-type="Parser *"
%option 8bit full never-interactive nodefault warn
%option noyywrap noinput nounput noyyalloc noyyrealloc noyyfree

%top{
#include "parser/syntax/parser.h"
}

%{
#include <math.h>

#include "parser/syntax/grammar.h"
#include "src/base/memory.h"
#include "src/base/runtime.h"
#include "src/description/limits.h"

/* Every character matches a rule, so only a buffer that cannot grow is fatal. Flex's own handler
 * would exit; naming it here keeps it from being reported as unused. */
#define YY_FATAL_ERROR(message) ((void)yy_fatal_error, out_of_memory())

#define YY_DECL int scan_token(yyscan_t yyscanner)
#define YY_USER_ACTION step_over(yyextra, (uint32_t)yyleng);

/* Flex writes into its buffer, so it gets a copy, piece by piece. It scans a token again after each
 * piece, so the pieces must grow with its buffer or a long token would take quadratic time. */
#define YY_INPUT(buffer, result, room) ((result) = feed(yyextra, buffer, (uint32_t)(room)))
#define YY_READ_BUF_SIZE LIMIT_TEXT_BYTES

static int feed(Parser *parser, char *buffer, uint32_t room)
{
    uint32_t left = parser->input.source->length - parser->bytes_fed;
    uint32_t size = left < room ? left : room;
    memcpy(buffer, parser->input.source->text + parser->bytes_fed, size);
    parser->bytes_fed += size;
    return (int)size;
}

static void step_over(Parser *parser, uint32_t length)
{
    parser->token.span.start = parser->token.span.end;
    parser->token.span.end += length;
}

static int invalid(Parser *parser, const char *problem)
{
    parser->token.value.problem = problem;
    return TOKEN_INVALID;
}

static int number(Parser *parser, const char *text)
{
    parser->token.value.number = read_number(text);
    if (!isfinite(parser->token.value.number)) {
        return invalid(parser, "this number is too large");
    }
    return TOKEN_NUMBER;
}

static int name(Parser *parser, const char *text, int length)
{
    parser->token.value.symbol = symbols_intern(parser->input.symbols, text, (size_t)length);
    return TOKEN_NAME;
}
%}

NAME      [A-Za-z_][A-Za-z0-9_]*
NUMBER    ([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?
COMMENT   "/*"([^*]|\*+[^*/])*\**

/* In UTF-8: U+2018 to U+201F and the guillemets; U+2010 to U+2015 and U+2212; the no-break, thin
 * and zero-width spaces. */
CURLY     \xE2\x80[\x98-\x9F]|\xC2[\xAB\xBB]
DASH      \xE2\x80[\x90-\x95]|\xE2\x88\x92
ODD_SPACE \xC2\xA0|\xE2\x80[\x80-\x8D\xAF]|\xE3\x80\x80|\xEF\xBB\xBF
FOREIGN   [\xC0-\xFF][\x80-\xBF]*|[\x80-\xBF]

%%

[ \t\r\n\f\v]+       |
("#"|"//")[^\r\n]*   |
{COMMENT}"*/"        { }

"let"                { return TOKEN_LET; }
"param"              { return TOKEN_PARAM; }
"fn"                 { return TOKEN_FN; }
"for"                { return TOKEN_FOR; }
"in"                 { return TOKEN_IN; }
"if"                 { return TOKEN_IF; }
"else"               { return TOKEN_ELSE; }
"include"            { return TOKEN_INCLUDE; }
"true"               { return TOKEN_TRUE; }
"false"              { return TOKEN_FALSE; }

"||"                 { return TOKEN_OR; }
"&&"                 { return TOKEN_AND; }
"=="                 { return TOKEN_EQUAL; }
"!="                 { return TOKEN_NOT_EQUAL; }
"<="                 { return TOKEN_LESS_EQUAL; }
">="                 { return TOKEN_GREATER_EQUAL; }
[-+*/%<>!?:=.,;(){}\[\]] { return yytext[0]; }

{NAME}               { return name(yyextra, yytext, yyleng); }
{NUMBER}             { return number(yyextra, yytext); }
\"[^"\r\n]*\"        { return TOKEN_STRING; }

\"[^"\r\n]*          { return invalid(yyextra, "this string is never closed; it must end on the line where it starts"); }
{COMMENT}            { return invalid(yyextra, "this comment is never closed with '*/'"); }
{NUMBER}{NAME}       { return invalid(yyextra, "a number takes no unit or suffix; to multiply, write '*'"); }
'[^'\r\n]*'?         { return invalid(yyextra, "a string stands in double quotes, not single ones"); }
"^"|"**"             { return invalid(yyextra, "there is no power operator; write pow(a, b)"); }
"&"                  { return invalid(yyextra, "'and' is written '&&'"); }
"|"                  { return invalid(yyextra, "'or' is written '||'"); }
[-+*/]"="            { return invalid(yyextra, "values never change; name a new one with 'let'"); }
{CURLY}([^\xC2\xE2"\r\n]*({CURLY}|\"))? { return invalid(yyextra, "these are curly quotes; a string stands in straight ones: \"...\""); }
{DASH}               { return invalid(yyextra, "this is a typographic dash; write a plain '-'"); }
{ODD_SPACE}          { return invalid(yyextra, "this is a no-break or invisible space; write a plain one"); }
{FOREIGN}            { return invalid(yyextra, "only strings and comments may hold characters that are not ASCII"); }
.                    { return invalid(yyextra, "this character has no meaning in a scene"); }

<<EOF>>              { step_over(yyextra, 0); return TOKEN_END; }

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
