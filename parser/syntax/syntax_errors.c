/* Wording syntax errors. A common mistake gets a message of its own; for any other, the message
 * lists the expected tokens. */
#include <string.h>

#include "parser/syntax/grammar.h"
#include "src/diagnostics/phrase.h"

#define LIST_ADVICE "a list stands in square brackets, as in [1, 2, 3]"
#define DIGITS "0123456789"

enum { MAX_QUOTE_BYTES = 24 };

void parser_error(Parser *parser, Span span, const char *format, ...)
{
    if (parser->abandoned) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    Place place = {span, parser->input.trace};
    report_list(parser->input.diagnostics, SEVERITY_ERROR, place, format, arguments);
    va_end(arguments);
    parser->error_count++;
}

bool check_encoding(Parser *parser)
{
    const Source *source = parser->input.source;
    const char *text = source->text;
    size_t length = strlen(text);
    bool has_mark = strncmp(text, "\xFF\xFE", 2) == 0 || strncmp(text, "\xFE\xFF", 2) == 0;
    if (length == source->length && !has_mark) {
        return true;
    }
    /* UTF-16 without a byte order mark is recognized by its zeros: every other byte of ASCII
     * text. */
    bool alternates = length < 2 && source->length > 3 && text[length + 1] && !text[length + 2];
    uint32_t offset = source->base + (has_mark || alternates ? 0 : (uint32_t)length);
    parser_error(parser, (Span){offset, offset}, "%s",
                 has_mark || alternates
                     ? "this file is in UTF-16; save it as UTF-8"
                     : "this file holds a zero byte, so it is not a scene's text");
    return false;
}

static Phrase quote_token(const Parser *parser)
{
    Span span = parser->token.span;
    int length = (int)(span.end - span.start);
    if (parser->token.kind == TOKEN_END) {
        return phrase("the end of the text");
    }
    if (length > MAX_QUOTE_BYTES && parser->token.kind == TOKEN_STRING) {
        return phrase("a string");
    }
    return phrase("'%.*s'", length, source_at(parser->input.source, span.start));
}

static const Bracket *innermost_bracket(const Parser *parser)
{
    return parser->open.count > 0 ? &parser->open.items[parser->open.count - 1] : NULL;
}

static Span character_at(uint32_t offset)
{
    return (Span){offset, offset + 1};
}

/* A number has only one decimal mark, so with a second, as in 1,2,3 or 0.5,1, the comma is a
 * separator. */
static bool has_second_mark(const Source *source, uint32_t offset)
{
    const char *comma = source_at(source, offset);
    const char *after = comma + 1 + strspn(comma + 1, DIGITS);
    const char *before = comma - 1;
    while (before > source->text && strchr(DIGITS, *before)) {
        before--;
    }
    return *before == '.' || *after == '.' || (*after == ',' && strspn(after + 1, "-" DIGITS) > 0);
}

static void explain_comma_in_digits(Parser *parser, Span comma)
{
    if (has_second_mark(parser->input.source, comma.start)) {
        parser_error(parser, comma, LIST_ADVICE ", and a number has no commas");
        return;
    }
    parser_error(parser, comma, "this is a decimal comma; write a point, as in 0.5");
    hint_at(parser->input.diagnostics, comma, "if these are two numbers, " LIST_ADVICE);
}

static bool explain_comma(Parser *parser, const Expected *expected)
{
    const Token *comma = parser->token.kind == ',' ? &parser->token : &parser->previous;
    const Bracket *open = innermost_bracket(parser);
    bool starts_number = parser->token.kind == TOKEN_NUMBER || parser->token.kind == '-';
    if (comma->kind != ',' || expected->value) {
        return false;
    }
    if (source_has_decimal_comma(parser->input.source, comma->span.start)) {
        explain_comma_in_digits(parser, comma->span);
        return true;
    }
    if ((starts_number && expected->statement) ||
        (comma == &parser->token && (!open || open->kind == '(') && !expected->statement &&
         !expected->name)) {
        parser_error(parser, comma->span, LIST_ADVICE);
        return true;
    }
    return false;
}

static bool is_keyword(int kind)
{
    return kind >= TOKEN_LET && kind <= TOKEN_FALSE;
}

static bool is_word(const Parser *parser, const Token *token, const char *word)
{
    return token->kind == TOKEN_NAME &&
           strcmp(symbol_of(parser->input.symbols, token->value.symbol)->name, word) == 0;
}

static bool expects_mark(const Expected *expected, char mark)
{
    for (size_t i = 0; i < expected->mark_count; i++) {
        if (expected->marks[i][1] == mark) {
            return true;
        }
    }
    return false;
}

/* The message for syntax that is borrowed from another language, or NULL. */
static const char *name_slip(const Parser *parser, const Expected *expected)
{
    const Token *token = &parser->token;
    int previous = parser->previous.kind;
    if (token->kind == TOKEN_INVALID) {
        return token->value.problem;
    }
    if (token->kind == ':' && previous == TOKEN_NAME) {
        return "write '=' here, not ':'";
    }
    if (token->kind == '=' && !expected->statement && expects_mark(expected, ')')) {
        return "'=' gives a name its value; to compare, write '=='";
    }
    if (token->kind == '{' && expected->value) {
        return "a '{' needs a node type before it; a list stands in square brackets";
    }
    if (token->kind == TOKEN_NUMBER && previous == TOKEN_NUMBER && !expects_mark(expected, ']') &&
        !expects_mark(expected, ')')) {
        return LIST_ADVICE;
    }
    if (token->kind == '}' && parser->open.count == 0 && expected->statement) {
        return "this '}' closes nothing";
    }
    if (token->kind == TOKEN_ELSE && expected->statement) {
        return "this 'else' does not follow the '}' of an 'if'";
    }
    if (is_word(parser, token, "and") || is_word(parser, token, "or") ||
        is_word(parser, &parser->previous, "not")) {
        return "'and', 'or' and 'not' are written '&&', '||' and '!'";
    }
    if (is_word(parser, &parser->previous, "return")) {
        return "there is no 'return'; a function that gives a value is written fn f(x) = ...";
    }
    if (previous == TOKEN_FOR && expects_mark(expected, '(')) {
        return "a loop is written for (x in list) { ... }";
    }
    if (previous == TOKEN_IF && !expected->value) {
        return "a choice is written if (condition) { ... }";
    }
    return NULL;
}

static void explain_unclosed(Parser *parser, const Bracket *open)
{
    if (parser->last_invalid > open->offset) {
        return; /* a string with no end may have swallowed the closing bracket */
    }
    parser_error(parser, character_at(open->offset), "this '%c' is never closed", open->kind);
    if (open->kind == '{' && parser->odd_brace > open->offset) {
        note_at(parser->input.diagnostics, character_at(parser->odd_brace),
                "going by the indentation, it is this brace that lacks its '}'");
    }
}

static Phrase expected_words(const Expected *expected)
{
    if (expected->statement) {
        return phrase("a statement");
    }
    if (expected->value || expected->name) {
        return phrase("%s", expected->value ? "a value" : "a name");
    }
    Phrase words = {0};
    for (size_t i = 0; i < expected->mark_count; i++) {
        phrase_append(&words, "%s%s", or_separator(i, expected->mark_count), expected->marks[i]);
    }
    return expected->mark_count > 0 ? words : phrase("the end of the value");
}

static bool begins_line(const Source *source, uint32_t offset)
{
    uint32_t start = source_line_start(source, offset);
    return start + strspn(source_at(source, start), " \t") == offset;
}

static void explain_missing_closer(Parser *parser, const Bracket *open)
{
    bool has_items = (open->kind == '(') == open->continues && parser->token.kind != ',';
    bool continues_line = open->continues && begins_line(parser->input.source, open->offset);
    parser_error(parser, parser->token.span, "expected %s'%c' before %s",
                 has_items ? "',' or " : "", open->kind == '(' ? ')' : ']',
                 quote_token(parser).text);
    note_at(parser->input.diagnostics, character_at(open->offset), "the '%c' is here%s", open->kind,
            continues_line ? ", and continues the line before: no statement begins with one" : "");
}

static void explain_expectation(Parser *parser, const Expected *expected)
{
    const Token *token = &parser->token;
    const Bracket *open = innermost_bracket(parser);
    Phrase found = quote_token(parser);
    bool wants_name = expected->name && !expected->value && !expected->statement;
    bool wants_end =
        !expected->name && (expects_mark(expected, ')') || expects_mark(expected, ']'));
    if (wants_name && is_keyword(token->kind)) {
        parser_error(parser, token->span, "%s is a keyword, so it cannot be a name", found.text);
    } else if (expected->statement && parser->previous.kind == TOKEN_NAME &&
               (token->kind == TOKEN_NUMBER || token->kind == TOKEN_STRING)) {
        parser_error(parser, token->span, "expected '=' before %s", found.text);
    } else if (wants_end && open) {
        explain_missing_closer(parser, open);
    } else {
        /* The end of the text is often on a line of its own, which would show nothing. */
        Span after = {parser->previous.span.end, parser->previous.span.end};
        parser_error(parser, token->kind == TOKEN_END ? after : token->span,
                     "expected %s before %s", expected_words(expected).text, found.text);
    }
}

void explain_syntax_error(Parser *parser, const Expected *expected)
{
    const Bracket *open = innermost_bracket(parser);
    const char *slip = name_slip(parser, expected);
    if (parser->abandoned) {
        return;
    }
    if (parser->token.kind == TOKEN_INVALID) {
        parser->last_invalid = parser->token.span.start;
    }
    if (parser->token.kind == TOKEN_END && open) {
        explain_unclosed(parser, open);
    } else if (slip) {
        parser_error(parser, parser->token.span, "%s", slip);
    } else if (!explain_comma(parser, expected)) {
        explain_expectation(parser, expected);
    }
}
