/* Runs the grammar over the scanner's tokens. Between the two it keeps track of open brackets, and
 * after a syntax error it finds the next statement, so that one slip makes one message. */
#include <string.h>

#include "parser/syntax/grammar.h"
#include "parser/syntax/scanner.h"
#include "parser/syntax/tree_check.h"
#include "src/description/limits.h"

enum { MAX_LOOK_BACK = 200 };

static void scan(Parser *parser)
{
    parser->previous = parser->token;
    parser->token.kind = parser->abandoned ? TOKEN_END : scan_token(parser->scanner);
}

static bool starts_line(const Parser *parser)
{
    const char *gap = source_at(parser->input.source, parser->previous.span.end);
    for (; gap < source_at(parser->input.source, parser->token.span.start); gap++) {
        if (is_line_break(*gap)) {
            return true;
        }
    }
    return false;
}

/* The indentation of the line that holds the offset; -1 for a line so long that it must be
 * generated. */
static int indentation(const Source *source, uint32_t offset)
{
    const char *start = source_at(source, offset);
    for (int i = 0; start > source->text && !is_line_break(start[-1]); i++, start--) {
        if (i == MAX_LOOK_BACK) {
            return -1;
        }
    }
    return (int)strspn(start, " \t");
}

/* When a '}' is missing, each later one closes the wrong brace. Indentation shows the first. */
static void compare_indentation(Parser *parser, uint32_t opening)
{
    const Source *source = parser->input.source;
    if (!parser->odd_brace && starts_line(parser) &&
        indentation(source, opening) > indentation(source, parser->token.span.start)) {
        parser->odd_brace = opening;
    }
}

static bool ends_value(int kind)
{
    return kind == TOKEN_NAME || kind == TOKEN_NUMBER || kind == TOKEN_STRING || kind == ')' ||
           kind == ']' || kind == '}';
}

/* Called once the grammar has accepted the token, so a closing bracket always matches. */
static void track_brackets(Parser *parser)
{
    int kind = parser->token.kind;
    if (kind == '(' || kind == '[' || kind == '{') {
        bool continues = ends_value(parser->previous.kind);
        array_push(&parser->open, (Bracket){(char)kind, continues, parser->token.span.start});
        if (parser->open.count > LIMIT_DEPTH) {
            parser_error(parser, parser->token.span,
                         "brackets are nested past the limit of %d levels", LIMIT_DEPTH);
            parser->abandoned = true;
        }
    } else if (kind == ')' || kind == ']') {
        parser->open.count--;
    } else if (kind == '}') {
        compare_indentation(parser, parser->open.items[--parser->open.count].offset);
    }
}

/* Inside an unclosed list or call, a line that starts with a name may be just another item. */
static bool starts_statement(const Parser *parser, bool in_brackets)
{
    const char *after = source_at(parser->input.source, parser->token.span.end);
    switch (parser->token.kind) {
    case TOKEN_LET:
    case TOKEN_PARAM:
    case TOKEN_FN:
    case TOKEN_INCLUDE:
        return starts_line(parser);
    case TOKEN_FOR:
    case TOKEN_IF:
        return starts_line(parser) && (!in_brackets || after[strspn(after, " \t")] == '(');
    case TOKEN_NAME:
        return starts_line(parser) && (!in_brackets || parser->previous.kind != ',');
    default:
        return false;
    }
}

/* The grammar has gone back to the statements of the innermost open brace. */
static void skip_to_statement(Parser *parser)
{
    int brackets = 0;
    while (parser->open.count > 0 && parser->open.items[parser->open.count - 1].kind != '{') {
        parser->open.count--;
        brackets++;
    }
    for (int braces = 0; parser->token.kind != TOKEN_END; scan(parser)) {
        int kind = parser->token.kind;
        bool ends_statement =
            (kind == '}' && parser->open.count > 0) || (kind == ';' && brackets <= 0);
        if (braces == 0 && (ends_statement || starts_statement(parser, brackets > 0))) {
            return;
        }
        braces += (kind == '{') - (kind == '}' && braces > 0);
        brackets += (kind == '(' || kind == '[') - (kind == ')' || kind == ']');
    }
    /* The same syntax error may have swallowed the end of any brace that is still open. */
    parser->abandoned = true;
}

static void recover(Parser *parser)
{
    if (parser->error_count == LIMIT_ERRORS && !parser->abandoned) {
        hint_at(parser->input.diagnostics, parser->token.span, "stopping after %d errors",
                LIMIT_ERRORS);
        parser->abandoned = true;
    }
    skip_to_statement(parser);
    parser->recovering = false;
    parser->held = true;
}

int parser_next_token(Parser *parser, Semantic *value, Span *span)
{
    if (parser->recovering) {
        recover(parser);
        return TOKEN_RESUME;
    }
    if (!parser->held) {
        track_brackets(parser);
        scan(parser);
    }
    parser->held = false;
    *value = parser->token.value;
    *span = parser->token.span;
    return parser->token.kind;
}

static const Ast *parse(const ParseInput *input, int first_token, uint32_t start, Tree *tree)
{
    uint32_t offset = input->source->base + start;
    Parser parser = {
        .input = *input,
        .bytes_fed = start,
        .token = {.kind = first_token, .span = {offset, offset}},
        .held = true,
    };
    if (!check_encoding(&parser)) {
        return NULL;
    }
    scanner_lex_init_extra(&parser, &parser.scanner);
    grammar_parse(&parser, tree);
    scanner_lex_destroy(parser.scanner);
    array_free(&parser.open);
    if (parser.error_count > 0 || !check_tree(input, tree)) {
        return NULL;
    }
    return &tree->items[tree->count - 1];
}

const Ast *parse_scene(const ParseInput *input, Tree *tree)
{
    return parse(input, TOKEN_START_SCENE, 0, tree);
}

const Ast *parse_expression(const ParseInput *input, uint32_t start, Tree *tree)
{
    return parse(input, TOKEN_START_EXPRESSION, start, tree);
}
