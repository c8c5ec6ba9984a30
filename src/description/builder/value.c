#include "src/description/builder/value.h"

enum { MAX_QUOTE_BYTES = 40 };

Phrase value_words(Value value)
{
    if (is_any_list(value)) {
        return value.count == 0 ? phrase("an empty list")
                                : phrase("a list of %u item%s", value.count, plural(value.count));
    }
    switch (value.kind) {
    case VALUE_NUMBER:
        return phrase("the number %.15g", value.number);
    case VALUE_BOOL:
        return phrase("%s", value.truth ? "true" : "false");
    case VALUE_STRING:
        return value.count > MAX_QUOTE_BYTES
                   ? phrase("a string")
                   : phrase("the string \"%.*s\"", (int)value.count, value.text);
    case VALUE_NODE: {
        if (node_type(value.node) == NODE_MATH) {
            return phrase("a texture");
        }
        const char *name = node_type_name(node_type(value.node));
        return phrase("%s %s node", article_for(name), name);
    }
    case VALUE_PIXELS:
        return phrase("an array of pixels");
    default:
        return phrase("a function");
    }
}
