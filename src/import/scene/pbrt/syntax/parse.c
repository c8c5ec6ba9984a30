/* Runs the scanner and the grammar, and makes the directives that they find. */
#include <strings.h>

#include "src/description/limits.h"
#include "src/import/scene/pbrt/syntax/grammar.h"
#include "src/import/scene/pbrt/syntax/scanner.h"

#define AS_KEYWORD(id, word, form, numbers) {word, PBRT_##form, numbers},
static const struct {
    const char *word;
    int token;
    size_t number_count;
} keywords[] = {PBRT_KEYWORDS(AS_KEYWORD)};

static const struct {
    const char *word;
    ParameterType type;
    size_t width; /* the numbers in each value */
} types[] = {
    {"float", PARAMETER_NUMBERS, 1},     {"integer", PARAMETER_NUMBERS, 1},
    {"point", PARAMETER_NUMBERS, 3},     {"point3", PARAMETER_NUMBERS, 3},
    {"point2", PARAMETER_NUMBERS, 2},    {"normal", PARAMETER_NUMBERS, 3},
    {"normal3", PARAMETER_NUMBERS, 3},   {"vector", PARAMETER_NUMBERS, 3},
    {"vector3", PARAMETER_NUMBERS, 3},   {"vector2", PARAMETER_NUMBERS, 2},
    {"rgb", PARAMETER_RGB, 3},           {"color", PARAMETER_RGB, 3},
    {"xyz", PARAMETER_XYZ, 3},           {"blackbody", PARAMETER_BLACKBODY, 1},
    {"spectrum", PARAMETER_SPECTRUM, 2}, {"bool", PARAMETER_BOOL, 0},
    {"string", PARAMETER_STRING, 0},     {"texture", PARAMETER_TEXTURE, 0},
};

const char *pbrt_keyword_name(Keyword keyword)
{
    return keywords[keyword].word;
}

int pbrt_invalid_token(PbrtParser *parser, const char *problem)
{
    importer_error(parser->importer, parser->token, "%s", problem);
    return PBRT_PBRT_GRAMMAR_error;
}

static int unknown_word(PbrtParser *parser, const char *word)
{
    Suggestion suggestion = {.written = word};
    for (size_t i = 0; i < KEYWORD_COUNT; i++) {
        suggestion_consider(&suggestion, keywords[i].word);
    }
    Phrase problem =
        phrase("pbrt has no directive '%.60s'%s", word, did_you_mean(&suggestion).text);
    return pbrt_invalid_token(parser, problem.text);
}

int pbrt_word_token(PbrtParser *parser, const char *word, PbrtSemantic *value)
{
    for (Keyword keyword = 0; keyword < KEYWORD_COUNT; keyword++) {
        if (strcasecmp(word, keywords[keyword].word) == 0) {
            value->keyword = keyword;
            return keywords[keyword].token;
        }
    }
    static const char *const others[] = {"true", "false", "All", "StartTime", "EndTime"};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        if (strcasecmp(word, others[i]) == 0) {
            value->text = others[i];
            return i < 2 ? PBRT_TRUTH : PBRT_TIME;
        }
    }
    return unknown_word(parser, word);
}

/* A backslash escapes only a quote or another, since any other is from a Windows path. */
int pbrt_string_token(PbrtParser *parser, const char *quoted, size_t length, PbrtSemantic *value)
{
    char *text = arena_allocate(parser->arena, length - 1);
    value->text = text;
    for (size_t i = 1; i + 1 < length; i++) {
        i += quoted[i] == '\\' && (quoted[i + 1] == '"' || quoted[i + 1] == '\\');
        *text++ = quoted[i];
    }
    return PBRT_STRING;
}

static void *keep(PbrtParser *parser, const void *items, size_t size)
{
    return size > 0 ? memcpy(arena_allocate(parser->arena, size), items, size) : NULL;
}

static bool check_values(Importer *importer, const Parameter *parameter, size_t width)
{
    const char *name = parameter->name;
    Span span = parameter->span;
    if (parameter->count > 3 * (size_t)LIMIT_ITEMS) {
        return importer_fail(importer, span, "this list is past the limit of %d items",
                             LIMIT_ITEMS);
    }
    if (parameter->numbers && width == 0) {
        return importer_fail(importer, span, "'%s' takes no numbers with this type", name);
    }
    if (parameter->numbers && parameter->count % width != 0) {
        return importer_fail(importer, span, "'%s' has %zu number%s, but takes them %zu at a time",
                             name, parameter->count, plural(parameter->count), width);
    }
    if (parameter->strings && width > 0 && parameter->type != PARAMETER_SPECTRUM) {
        return importer_fail(importer, span, "'%s' takes numbers, without quotes", name);
    }
    if (parameter->strings && parameter->type == PARAMETER_BOOL) {
        const char *truth = parameter->strings[0];
        return strcasecmp(truth, "true") == 0 || strcasecmp(truth, "false") == 0 ||
               importer_fail(importer, span, "'%s' must be true or false", name);
    }
    return true;
}

bool pbrt_end_parameter(PbrtParser *parser, const char *declaration, Span span)
{
    const char *type = declaration + strspn(declaration, " \t");
    size_t type_length = strcspn(type, " \t");
    const char *name = type + type_length + strspn(type + type_length, " \t");
    size_t row = 0;
    while (row < COUNT_OF(types) && (strlen(types[row].word) != type_length ||
                                     strncasecmp(types[row].word, type, type_length) != 0)) {
        row++;
    }
    if (row == COUNT_OF(types) || !*name) {
        return importer_fail(parser->importer, span,
                             "a parameter starts with one of pbrt's types and a name, as in "
                             "\"float radius\"");
    }
    Parameter parameter = {
        .name = arena_text(parser->arena, name, strcspn(name, " \t")),
        .span = span,
        .type = types[row].type,
        .count = parser->numbers.count + parser->strings.count,
        .numbers = keep(parser, parser->numbers.items, parser->numbers.count * sizeof(double)),
        .strings = keep(parser, parser->strings.items, parser->strings.count * sizeof(char *)),
    };
    parser->numbers.count = parser->strings.count = 0;
    if (parameter.count > 0) {
        array_push(&parser->parameters, parameter);
    }
    return check_values(parser->importer, &parameter, types[row].width);
}

/* An option may be written without a type. */
bool pbrt_end_option(PbrtParser *parser, const char *declaration, Span span)
{
    Phrase typed = phrase("%s %s", parser->numbers.count > 0 ? "float" : "string", declaration);
    return pbrt_end_parameter(parser, strchr(declaration, ' ') ? declaration : typed.text, span);
}

bool pbrt_end_directive(PbrtParser *parser, Keyword keyword, Span span, const char *first,
                        const char *second, const char *third)
{
    if (parser->numbers.count != keywords[keyword].number_count) {
        return importer_fail(parser->importer, span, "%s takes %zu numbers, not %zu",
                             keywords[keyword].word, keywords[keyword].number_count,
                             parser->numbers.count);
    }
    Directive *directive = arena_allocate(parser->arena, sizeof *directive);
    *directive = (Directive){
        .keyword = keyword,
        .span = span,
        .words = {first, second, third},
        .numbers = keep(parser, parser->numbers.items, parser->numbers.count * sizeof(double)),
        .parameters =
            keep(parser, parser->parameters.items, parser->parameters.count * sizeof(Parameter)),
        .parameter_count = parser->parameters.count,
    };
    parser->numbers.count = parser->parameters.count = 0;
    if (parser->last) {
        parser->last->next = directive;
    } else {
        parser->first = directive;
    }
    parser->last = directive;
    return parser->arena->used <= (size_t)LIMIT_VALUE_MIB << 20 ||
           importer_fail(parser->importer, span, "the scene's values are past the limit of %d MiB",
                         LIMIT_VALUE_MIB);
}

const Directive *pbrt_parse(Importer *importer, const Source *source, Arena *arena)
{
    PbrtParser parser = {
        .importer = importer,
        .source = source,
        .arena = arena,
        .token = {source->base, source->base},
    };
    pbrt_scanner_lex_init_extra(&parser, &parser.scanner);
    pbrt_grammar_parse(&parser);
    pbrt_scanner_lex_destroy(parser.scanner);
    array_free(&parser.numbers);
    array_free(&parser.strings);
    array_free(&parser.parameters);
    return parser.first;
}
