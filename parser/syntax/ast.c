/* Building the syntax tree. */
#include "parser/syntax/ast.h"

static Ast *item_of(const Tree *tree, AstId id)
{
    return &tree->items[id - 1];
}

static int32_t distance(AstId from, AstId to)
{
    return to ? (int32_t)to - (int32_t)from : 0;
}

AstId ast_link(Tree *tree, AstId item, AstId next)
{
    if (item) {
        item_of(tree, item)->to_next = distance(item, next);
    }
    return item;
}

Chain ast_append(Tree *tree, Chain chain, AstId item)
{
    ast_link(tree, chain.last, item);
    return (Chain){chain.first ? chain.first : item, item};
}

AstId ast_number(Tree *tree, Span span, double number)
{
    array_push(tree, (Ast){.kind = AST_NUMBER, .span = span, .number = number});
    return (AstId)tree->count;
}

AstId ast_tagged(Tree *tree, AstKind kind, Span span, uint32_t tag, AstId first)
{
    int32_t to_child = distance((AstId)tree->count + 1, first);
    array_push(tree, (Ast){.kind = kind, .span = span, .to_child = to_child, .symbol = tag});
    return (AstId)tree->count;
}

AstId ast_make(Tree *tree, AstKind kind, Span span, AstId first, AstId second, AstId third)
{
    if (third) {
        ast_link(tree, second, third);
    }
    return ast_tagged(tree, kind, span, 0, ast_link(tree, first, second));
}

AstId ast_list(Tree *tree, Span span, Chain items)
{
    uint32_t count = items.first ? ast_count_from(item_of(tree, items.first)) : 0;
    return ast_tagged(tree, AST_LIST, span, count, items.first);
}

/* Half the numbers in a generated file are negative, and need no second item. */
AstId ast_negate(Tree *tree, Span span, AstId operand)
{
    Ast *item = item_of(tree, operand);
    if (item->kind != AST_NUMBER) {
        return ast_make(tree, AST_NEGATE, span, operand, 0, 0);
    }
    item->number = -item->number;
    item->span = span;
    return operand;
}
