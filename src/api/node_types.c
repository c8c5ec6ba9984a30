/* The calls that read the node table, from which another language's bindings can be made. */
#include <stdio.h>

#include "src/api/render.h"
#include "src/description/describe.h"
#include "src/diagnostics/plain_locale.h"

bool render_get_type(size_t index, render_type_info *info)
{
    if (index >= NODE_TYPE_COUNT || !info) {
        return false;
    }
    *info = (render_type_info){.name = node_table[index].name,
                               .summary = node_table[index].doc,
                               .has_children = index == NODE_GROUP || index == NODE_VIEWS};
    return true;
}

static unsigned forms_of_kind(Kind kind)
{
    switch (kind) {
    case KIND_NUMBER:
    case KIND_INTEGER:
    case KIND_NODE:
        return 0;
    case KIND_BOOL:
        return RENDER_FORM_BOOL;
    case KIND_STRING:
    case KIND_CHOICE:
        return RENDER_FORM_STRING;
    case KIND_FILE:
        return RENDER_FORM_FILE;
    case KIND_NAME_OR_INDEX:
        return RENDER_FORM_STRING | RENDER_FORM_INTEGER;
    case KIND_CHOICE_PAIR:
        return RENDER_FORM_STRING | RENDER_FORM_STRINGS;
    case KIND_CHOICE_LIST:
        return RENDER_FORM_STRINGS;
    case KIND_MATRIX:
        return RENDER_FORM_MATRIX;
    case KIND_VECTOR_LIST:
    case KIND_VECTOR2_LIST:
    case KIND_COLOR_LIST:
    case KIND_FACE_LIST:
        return RENDER_FORM_ROWS;
    case KIND_RAMP_COLORS:
        return RENDER_FORM_ROWS | RENDER_FORM_NODES;
    case KIND_NAMED_NODES:
        return RENDER_FORM_NAMED_NODES;
    case KIND_PIXELS:
        return RENDER_FORM_PIXELS;
    default:
        return RENDER_FORM_VECTOR;
    }
}

static unsigned forms_of(const Field *field)
{
    const KindInfo *kind = &kind_table[field->kind];
    unsigned forms = forms_of_kind(field->kind);
    if (kind->broadcasts && field->kind != KIND_RAMP_COLORS) {
        forms |= kind->whole ? RENDER_FORM_INTEGER : RENDER_FORM_NUMBER;
    }
    if (field->classes && field->kind != KIND_NAMED_NODES) {
        forms |= RENDER_FORM_NODE;
    }
    if ((field->classes & CLASS_TEXTURE) && kind->width == 3) {
        forms |= RENDER_FORM_NODES;
    }
    return forms;
}

/* PROP_NONE past the type's last. */
static Property property_at(NodeType type, size_t index)
{
    for (Property property = PROP_NONE + 1; property < PROPERTY_COUNT; property++) {
        if (field_of(type, property)->kind != KIND_NONE && index-- == 0) {
            return property;
        }
    }
    return PROP_NONE;
}

bool render_get_property(const char *type_name, size_t index, render_property_info *info)
{
    NodeType type = type_name ? find_node_type(type_name) : NODE_TYPE_COUNT;
    Property property = type < NODE_TYPE_COUNT ? property_at(type, index) : PROP_NONE;
    if (property == PROP_NONE || !info) {
        return false;
    }
    const Field *field = field_of(type, property);
    *info = (render_property_info){.name = property_name(property),
                                   .summary = field->doc,
                                   .forms = forms_of(field),
                                   .choices = field->choices};
    Cleanup locale;
    plain_locale_push(&locale);
    snprintf(info->takes, sizeof info->takes, "%s", describe_accepted(field).text);
    snprintf(info->unset, sizeof info->unset, "%s", describe_default(field).text);
    cleanup_pop(&locale);
    return true;
}
