/* The grammar. It only builds a tree: scope, checks and files belong to the evaluator.
 *
 * Line breaks are white space and separators are optional, yet there are no conflicts, because a
 * statement always begins with a name or a keyword, and neither can continue an expression. So '(',
 * '[', '{', '+' and '-' always belong to what precedes them. */

%require "3.8"
%define api.pure full
%define api.prefix {grammar_}
%define api.token.prefix {TOKEN_}
%define api.value.type {Semantic}
%define api.location.type {Span}
%define parse.error custom
%locations
%expect 0
%param {Parser *parser}
%parse-param {Tree *tree}

%code requires {
#include "parser/syntax/parser.h"
}

%code {
#include <string.h>

#include "src/base/memory.h"
#include "src/description/limits.h"

#define YYMALLOC(size) allocate(size, 1)
#define YYFREE release

#define grammar_lex(value, span, parser) parser_next_token(parser, value, span)

/* Only a full stack gets here; yyreport_syntax_error takes the rest. */
#define grammar_error(span, parser, tree, message) \
    parser_error(parser, *(span), "this is nested past the limit of %d levels", LIMIT_LEVELS)
#define YYMAXDEPTH LIMIT_LEVELS

#define YYLLOC_DEFAULT(span, parts, count) \
    ((span) = (Span){(count) ? (parts)[1].start : (parts)[0].end, (parts)[count].end})

#define LEAF(kind, span) ast_tagged(tree, kind, span, 0, 0)
#define BINARY(kind, span, left, right) ast_make(tree, kind, span, left, right, 0)
}

%token END 0 "the end of the text"
%token <number> NUMBER "a number"
%token <symbol> NAME "a name"
%token STRING "a string"
%token LET "let" PARAM "param" FN "fn" FOR "for" IF "if" INCLUDE "include"
%token IN "in" ELSE "else" TRUE "true" FALSE "false"
%token OR "||" AND "&&" EQUAL "==" NOT_EQUAL "!=" LESS_EQUAL "<=" GREATER_EQUAL ">="

/* No rule accepts INVALID. The others come from parse.c, not from the text. */
%token INVALID START_SCENE START_EXPRESSION RESUME

%type <item> statement choice block name parameter use node expression operand list argument
%type <chain> statements parameters some_parameters expressions arguments some_arguments

%precedence ':'
%precedence '?'
%left "||"
%left "&&"
%left "==" "!="
%left '<' "<=" '>' ">="
%left '+' '-'
%left '*' '/' '%'
%precedence '!'

%%

text
    : START_SCENE statements                { ast_tagged(tree, AST_BLOCK, @$, 0, $2.first); }
    | START_EXPRESSION expression
    ;

/* After an error, parse.c skips to the next likely statement and marks it with RESUME. */
statements
    : %empty                                { $$ = (Chain){0}; }
    | statements statement                  { $$ = ast_append(tree, $1, $2); }
    | statements ';'
    | statements ','
    | statements error RESUME               { $$ = $1; yyerrok; }
    ;

statement
    : "let" name '=' expression             { $$ = BINARY(AST_LET, @$, $2, $4); }
    | "param" name '=' expression           { $$ = BINARY(AST_PARAM, @$, $2, $4); }
    | NAME '=' expression                   { $$ = ast_tagged(tree, AST_PROPERTY, @$, $1, $3); }
    | "include" expression                  { $$ = ast_make(tree, AST_INCLUDE, @$, $2, 0, 0); }
    | "for" '(' name "in" expression ')' block
                                            { $$ = ast_make(tree, AST_FOR, @$, $3, $5, $7); }
    | "fn" name '(' parameters ')' '=' expression
                                            { $$ = ast_make(tree, AST_FUNCTION, @$, $2, $7, $4.first); }
    | "fn" name '(' parameters ')' block    { $$ = ast_make(tree, AST_FUNCTION, @$, $2, $6, $4.first); }
    | choice
    | node
    | use
    ;

choice
    : "if" '(' expression ')' block         { $$ = ast_make(tree, AST_IF, @$, $3, $5, 0); }
    | "if" '(' expression ')' block "else" block
                                            { $$ = ast_make(tree, AST_IF, @$, $3, $5, $7); }
    | "if" '(' expression ')' block "else" choice
                                            { $$ = ast_make(tree, AST_IF, @$, $3, $5, $7); }
    ;

block
    : '{' statements '}'                    { $$ = ast_tagged(tree, AST_BLOCK, @$, 0, $2.first); }
    ;

node
    : NAME '{' statements '}'               { $$ = ast_tagged(tree, AST_NODE, @$, $1, $3.first); }
    ;

/* The expressions that may stand as statements, to add the nodes that they give. */
use
    : name
    | use '(' arguments ')'                 { $$ = BINARY(AST_CALL, @$, $1, $3.first); }
    | use '[' expression ']'                { $$ = BINARY(AST_INDEX, @$, $1, $3); }
    ;

name
    : NAME                                  { $$ = ast_tagged(tree, AST_NAME, @$, $1, 0); }
    ;

parameters
    : %empty                                { $$ = (Chain){0}; }
    | some_parameters optional_comma
    ;

some_parameters
    : parameter                             { $$ = ast_append(tree, (Chain){0}, $1); }
    | some_parameters ',' parameter         { $$ = ast_append(tree, $1, $3); }
    ;

parameter
    : NAME                                  { $$ = ast_tagged(tree, AST_PARAMETER, @$, $1, 0); }
    | NAME '=' expression                   { $$ = ast_tagged(tree, AST_PARAMETER, @$, $1, $3); }
    ;

expression
    : operand
    | '-' expression %prec '!'              { $$ = ast_negate(tree, @$, $2); }
    | '+' expression %prec '!'              { $$ = ast_make(tree, AST_PLUS, @$, $2, 0, 0); }
    | '!' expression                        { $$ = ast_make(tree, AST_NOT, @$, $2, 0, 0); }
    | expression '*' expression             { $$ = BINARY(AST_MULTIPLY, @$, $1, $3); }
    | expression '/' expression             { $$ = BINARY(AST_DIVIDE, @$, $1, $3); }
    | expression '%' expression             { $$ = BINARY(AST_MODULO, @$, $1, $3); }
    | expression '+' expression             { $$ = BINARY(AST_ADD, @$, $1, $3); }
    | expression '-' expression             { $$ = BINARY(AST_SUBTRACT, @$, $1, $3); }
    | expression '<' expression             { $$ = BINARY(AST_LESS, @$, $1, $3); }
    | expression "<=" expression            { $$ = BINARY(AST_LESS_EQUAL, @$, $1, $3); }
    | expression '>' expression             { $$ = BINARY(AST_GREATER, @$, $1, $3); }
    | expression ">=" expression            { $$ = BINARY(AST_GREATER_EQUAL, @$, $1, $3); }
    | expression "==" expression            { $$ = BINARY(AST_EQUAL, @$, $1, $3); }
    | expression "!=" expression            { $$ = BINARY(AST_NOT_EQUAL, @$, $1, $3); }
    | expression "&&" expression            { $$ = BINARY(AST_AND, @$, $1, $3); }
    | expression "||" expression            { $$ = BINARY(AST_OR, @$, $1, $3); }
    | expression '?' expression ':' expression
                                            { $$ = ast_make(tree, AST_CONDITIONAL, @$, $1, $3, $5); }
    ;

operand
    : NUMBER                                { $$ = ast_number(tree, @$, $1); }
    | STRING                                { $$ = LEAF(AST_STRING, @$); }
    | "true"                                { $$ = LEAF(AST_TRUE, @$); }
    | "false"                               { $$ = LEAF(AST_FALSE, @$); }
    | name
    | node
    | list
    | '(' expression ')'                    { $$ = $2; }
    | operand '(' arguments ')'             { $$ = BINARY(AST_CALL, @$, $1, $3.first); }
    | operand '[' expression ']'            { $$ = BINARY(AST_INDEX, @$, $1, $3); }
    | operand '.' name                      { $$ = BINARY(AST_COMPONENT, @$, $1, $3); }
    ;

list
    : '[' ']'                               { $$ = ast_list(tree, @$, (Chain){0}); }
    | '[' expressions optional_comma ']'    { $$ = ast_list(tree, @$, $2); }
    | '[' expression "for" name "in" expression ']'
                                            { $$ = ast_make(tree, AST_COMPREHENSION, @$, $2, $4, $6); }
    | '[' expression "for" name "in" expression "if" expression ']'
                                            { $$ = ast_make(tree, AST_COMPREHENSION, @$, $2, $4, ast_link(tree, $6, $8)); }
    ;

expressions
    : expression                            { $$ = ast_append(tree, (Chain){0}, $1); }
    | expressions ',' expression            { $$ = ast_append(tree, $1, $3); }
    ;

arguments
    : %empty                                { $$ = (Chain){0}; }
    | some_arguments optional_comma
    ;

some_arguments
    : argument                              { $$ = ast_append(tree, (Chain){0}, $1); }
    | some_arguments ',' argument           { $$ = ast_append(tree, $1, $3); }
    ;

argument
    : expression
    | NAME '=' expression                   { $$ = ast_tagged(tree, AST_NAMED_ARGUMENT, @$, $1, $3); }
    ;

optional_comma
    : %empty
    | ','
    ;

%%

static void add_expected(Expected *expected, yysymbol_kind_t symbol)
{
    const char *name = yysymbol_name(symbol);
    bool is_mark = name[0] == '\'' && strchr("=:()]{", name[1]);
    expected->statement |= symbol == YYSYMBOL_LET;
    expected->value |= symbol == YYSYMBOL_NUMBER;
    expected->name |= symbol == YYSYMBOL_NAME;
    if (expected->mark_count == COUNT_OF(expected->marks)) {
        return;
    }
    if (is_mark) {
        expected->marks[expected->mark_count++] = name;
    } else if (symbol == YYSYMBOL_IN) {
        expected->marks[expected->mark_count++] = "'in'";
    }
}

static int yyreport_syntax_error(const yypcontext_t *context, Parser *parser, Tree *tree)
{
    (void)tree;
    yysymbol_kind_t symbols[YYNTOKENS];
    int count = yypcontext_expected_tokens(context, symbols, YYNTOKENS);
    Expected expected = {0};
    for (int i = 0; i < count; i++) {
        add_expected(&expected, symbols[i]);
    }
    explain_syntax_error(parser, &expected);
    parser->recovering = true;
    return 0;
}
