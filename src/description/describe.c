/* `render --describe`, written from the node table. */
#include "src/description/describe.h"

#include "src/diagnostics/plain_locale.h"

static void list_types(FILE *stream)
{
    for (NodeType type = 0; type < NODE_TYPE_COUNT; type++) {
        const TypeInfo *info = &node_table[type];
        fprintf(stream, "%-15s %-14s %s\n", info->name, class_words(info->class).text, info->doc);
    }
    fputs("\n`render --describe TYPE` lists a type's properties.\n", stream);
}

static Phrase default_numbers(const Field *field)
{
    const KindInfo *kind = &kind_table[field->kind];
    bool one_will_do = kind->broadcasts;
    Phrase list = {0};
    for (uint32_t i = 0; i < kind->width; i++) {
        one_will_do = one_will_do && field->fallback[i] == field->fallback[0];
        phrase_append(&list, "%s%.15g", i > 0 ? ", " : "", field->fallback[i]);
    }
    return one_will_do ? phrase("%.15g", field->fallback[0]) : phrase("[%s]", list.text);
}

Phrase describe_default(const Field *field)
{
    if (field->unset) {
        return phrase("%s", field->unset);
    }
    switch (field->kind) {
    case KIND_BOOL:
        return phrase("%s", field->fallback[0] != 0 ? "true" : "false");
    case KIND_CHOICE:
    case KIND_CHOICE_PAIR:
        return phrase("\"%s\"", field->choices[(int)field->fallback[0]]);
    case KIND_CHOICE_LIST:
    case KIND_NAMED_NODES:
        return phrase("[]");
    default:
        return default_numbers(field);
    }
}

Phrase describe_accepted(const Field *field)
{
    Phrase words = field_words(field);
    if (field->range.kind != RANGE_ANY) {
        phrase_append(&words, ", %s", range_words(field->range).text);
    }
    for (size_t i = 0; i < MAX_EXCLUDED && field->excludes[i]; i++) {
        phrase_append(&words, "%s%s", i == 0 ? "; excludes " : ", ",
                      property_name(field->excludes[i]));
    }
    if (field->needs) {
        phrase_append(&words, "; needs %s", property_name(field->needs));
    }
    return words;
}

static void describe_field(FILE *stream, Property property, const Field *field)
{
    fprintf(stream, field->unset ? "\n  %s (default: %s)" : "\n  %s = %s", property_name(property),
            describe_default(field).text);
    fprintf(stream, "\n      %s\n      takes %s\n", field->doc, describe_accepted(field).text);
}

static void describe_type(FILE *stream, NodeType type)
{
    /* The defaults must read as a scene would have them, with decimal points. */
    Cleanup locale;
    plain_locale_push(&locale);
    fprintf(stream, "%s: %s\n", node_table[type].name, node_table[type].doc);
    const Property *required = node_table[type].required;
    for (size_t i = 0; i < MAX_REQUIRED && required[i]; i++) {
        fprintf(stream, "It needs %s.\n", requirement_words(type, required[i]).text);
    }
    for (Property property = PROP_NONE + 1; property < PROPERTY_COUNT; property++) {
        if (field_of(type, property)->kind != KIND_NONE) {
            describe_field(stream, property, field_of(type, property));
        }
    }
    cleanup_pop(&locale);
}

bool describe_nodes(FILE *stream, const char *type_name, Error *error)
{
    if (!type_name) {
        list_types(stream);
        return true;
    }
    NodeType type = find_node_type(type_name);
    if (type == NODE_TYPE_COUNT) {
        return fail(error, STATUS_BAD_COMMAND, "%s", unknown_type_message(type_name).text);
    }
    describe_type(stream, type);
    return true;
}
