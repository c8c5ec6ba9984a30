/* The table's entries in words, for messages and for --describe. */
#include "src/base/memory.h"
#include "src/description/node_table.h"

static const struct {
    NodeClass class;
    const char *words;
} class_names[] = {
    {CLASS_FILM, "a film"},       {CLASS_CAMERA, "a camera"}, {CLASS_INTEGRATOR, "an integrator"},
    {CLASS_SHAPE, "a shape"},     {CLASS_LIGHT, "a light"},   {CLASS_MATERIAL, "a material"},
    {CLASS_TEXTURE, "a texture"}, {CLASS_MEDIUM, "a medium"}, {CLASS_BINS, "a bins node"},
};

Phrase class_words(unsigned classes)
{
    Phrase words = {0};
    for (size_t i = 0; i < COUNT_OF(class_names); i++) {
        if (classes & class_names[i].class) {
            phrase_append(&words, "%s%s", words.text[0] ? " or " : "", class_names[i].words);
        }
    }
    return words;
}

static void append_choices(Phrase *words, const char *const *choices)
{
    size_t count = 0;
    while (choices[count]) {
        count++;
    }
    for (size_t i = 0; i < count; i++) {
        phrase_append(words, "%s\"%s\"", or_separator(i, count), choices[i]);
    }
}

Phrase field_words(const Field *field)
{
    const KindInfo *kind = &kind_table[field->kind];
    Phrase words = phrase("%s", kind->words);
    if (field->choices) {
        append_choices(&words, field->choices);
    }
    if (field->classes) {
        phrase_append(&words, "%s%s", kind->width ? " or " : "", class_words(field->classes).text);
    }
    if (field->classes & CLASS_SHAPE) {
        phrase_append(&words, " or a group");
    }
    return words;
}

Phrase range_words(Range range)
{
    switch (range.kind) {
    case RANGE_NOT_ZERO:
        return phrase("other than 0");
    case RANGE_AT_LEAST:
        return phrase("at least %.15g", range.low);
    case RANGE_ABOVE:
        return phrase("above %.15g", range.low);
    case RANGE_FROM_TO:
        return phrase("from %.15g to %.15g", range.low, range.high);
    case RANGE_BETWEEN:
        return phrase("above %.15g and below %.15g", range.low, range.high);
    default:
        return (Phrase){0};
    }
}

Phrase requirement_words(NodeType type, Property property)
{
    Property alternative = field_of(type, property)->excludes[0];
    if (alternative) {
        return phrase("'%s' or '%s'", property_name(property), property_name(alternative));
    }
    return phrase("'%s'", property_name(property));
}

Phrase unknown_type_message(const char *name)
{
    Suggestion suggestion = {.written = name};
    for (NodeType type = 0; type < NODE_TYPE_COUNT; type++) {
        suggestion_consider(&suggestion, node_table[type].name);
    }
    return phrase("there is no node type '%s'%s", name,
                  suggestion.best ? did_you_mean(&suggestion).text
                                  : "; `render --describe` lists them");
}
