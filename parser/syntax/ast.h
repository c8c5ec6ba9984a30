/* The syntax tree. A generated scene has tens of millions of items, so they are small, share one
 * shape, and lie in one array. Links are distances in that array, which stay true as it grows. */
#pragma once

#include <stdbool.h>

#include "parser/syntax/symbols.h"
#include "src/base/array.h"
#include "src/diagnostics/place.h"

/* Each comment lists the children. Those in brackets may be missing. */
typedef enum {
    AST_NUMBER,
    AST_STRING, /* its text is its span, less the quotes */
    AST_TRUE,
    AST_FALSE,
    AST_NAME,          /* has a symbol */
    AST_LIST,          /* the items; has a count */
    AST_COMPREHENSION, /* element, name, list, [condition] */
    AST_NODE,          /* the statements; its symbol is the type */
    AST_CALL,          /* function, the arguments */
    AST_INDEX,         /* list, index */
    AST_COMPONENT,     /* vector, name */
    AST_NEGATE,        /* operand */
    AST_PLUS,          /* operand */
    AST_NOT,           /* operand */
    AST_CONDITIONAL,   /* condition, if true, if false */

    /* left, right */
    AST_OR,
    AST_AND,
    AST_EQUAL,
    AST_NOT_EQUAL,
    AST_LESS,
    AST_LESS_EQUAL,
    AST_GREATER,
    AST_GREATER_EQUAL,
    AST_ADD,
    AST_SUBTRACT,
    AST_MULTIPLY,
    AST_DIVIDE,
    AST_MODULO,

    AST_NAMED_ARGUMENT, /* value; has a symbol */
    AST_PARAMETER,      /* [default]; has a symbol */
    AST_BLOCK,          /* the statements */
    AST_PROPERTY,       /* value; has a symbol */
    AST_LET,            /* name, value */
    AST_PARAM,          /* name, default */
    AST_FOR,            /* name, list, block */
    AST_IF,             /* condition, block, [block or if] */
    AST_FUNCTION,       /* name, block or expression, the parameters */
    AST_INCLUDE,        /* file name */
} AstKind;

typedef struct {
    AstKind kind;
    int32_t to_next; /* 0 for the last child */
    Span span;
    union {
        double number;
        struct {
            int32_t to_child; /* 0 if it has none */
            union {
                SymbolId symbol;
                uint32_t count;
            };
        };
    };
} Ast;

/* The item must not be an AST_NUMBER. */
static inline const Ast *ast_child(const Ast *ast)
{
    return ast->to_child ? ast + ast->to_child : NULL;
}

static inline const Ast *ast_next(const Ast *ast)
{
    return ast->to_next ? ast + ast->to_next : NULL;
}

/* Counts an item and those after it. Accepts NULL. */
static inline uint32_t ast_count_from(const Ast *item)
{
    uint32_t count = 0;
    for (; item; item = ast_next(item)) {
        count++;
    }
    return count;
}

/* A child that the grammar guarantees, counted from 0. */
static inline const Ast *ast_part(const Ast *ast, int index)
{
    const Ast *part = ast + ast->to_child;
    for (int i = 0; i < index; i++) {
        part += part->to_next;
    }
    return part;
}

/* The name with which a node, property, parameter or named argument begins. */
static inline Span ast_name_span(const Ast *ast, const Symbols *symbols)
{
    return (Span){ast->span.start, ast->span.start + symbol_of(symbols, ast->symbol)->length};
}

/* What the grammar's actions build with. Children come before parents, so the root is last. */
typedef ARRAY(Ast) Tree;

/* An item's index plus one; 0 is none. */
typedef uint32_t AstId;

/* Siblings. A zeroed chain is empty. */
typedef struct {
    AstId first;
    AstId last;
} Chain;

Chain ast_append(Tree *tree, Chain chain, AstId item);

AstId ast_number(Tree *tree, Span span, double number);
AstId ast_negate(Tree *tree, Span span, AstId operand);

AstId ast_list(Tree *tree, Span span, Chain items);

/* An item with up to three children, of which the last may have siblings already. */
AstId ast_make(Tree *tree, AstKind kind, Span span, AstId first, AstId second, AstId third);

/* An item with a symbol or a count, and the children that begin at `first`. */
AstId ast_tagged(Tree *tree, AstKind kind, Span span, uint32_t tag, AstId first);

/* Makes `next` follow `item`, and gives `item`. */
AstId ast_link(Tree *tree, AstId item, AstId next);
