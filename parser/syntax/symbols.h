/* Names as small numbers. Each is looked up once, by the scanner, and never compared again. */
#pragma once

#include "src/base/array.h"
#include "src/base/map.h"
#include "src/description/node.h"

typedef uint32_t SymbolId;

typedef struct {
    const char *name; /* never moves */
    uint32_t length;
    NodeType type;     /* NODE_TYPE_COUNT if it names none */
    Property property; /* PROP_NONE if it names none */
    uint32_t binding;  /* during an evaluation, the newest binding of this name; else 0 */
} Symbol;

typedef struct {
    ARRAY(Symbol) all;
    Map ids;
    Arena names;
} Symbols;

/* Starts with the names of the node table. */
void symbols_init(Symbols *symbols);
void symbols_free(Symbols *symbols);

SymbolId symbols_intern(Symbols *symbols, const char *name, size_t length);

/* Good until the next name is added. */
static inline Symbol *symbol_of(const Symbols *symbols, SymbolId id)
{
    return &symbols->all.items[id];
}
