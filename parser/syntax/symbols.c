/* The table of names. */
#include "parser/syntax/symbols.h"

#include <string.h>

SymbolId symbols_intern(Symbols *symbols, const char *name, size_t length)
{
    SymbolId id = (SymbolId)symbols->all.count;
    if (!map_find(&symbols->ids, name, length, &id)) {
        Symbol symbol = {
            .name = arena_text(&symbols->names, name, length),
            .length = (uint32_t)length,
            .type = NODE_TYPE_COUNT,
        };
        array_push(&symbols->all, symbol);
        map_put(&symbols->ids, name, length, id);
    }
    return id;
}

static Symbol *add_name(Symbols *symbols, const char *name)
{
    return symbol_of(symbols, symbols_intern(symbols, name, strlen(name)));
}

void symbols_init(Symbols *symbols)
{
    *symbols = (Symbols){0};
    for (NodeType type = 0; type < NODE_TYPE_COUNT; type++) {
        add_name(symbols, node_type_name(type))->type = type;
    }
    for (Property property = PROP_NONE + 1; property < PROPERTY_COUNT; property++) {
        add_name(symbols, property_name(property))->property = property;
    }
}

void symbols_free(Symbols *symbols)
{
    array_free(&symbols->all);
    map_free(&symbols->ids);
    arena_free(&symbols->names);
}
