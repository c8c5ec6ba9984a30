/* Unknown types and properties, misplaced params, and repeated parameters. */
#include "parser/syntax/tree_check.h"

#include "src/description/builder/builder.h"
#include "src/description/node_table.h"

typedef struct {
    const ParseInput *input;
    int error_count;
} Checker;

/* Counts an error, and tells whether there is room to show it. */
static bool admit_error(Checker *checker)
{
    return ++checker->error_count <= LIMIT_ERRORS;
}

static Place name_place(const Checker *checker, const Ast *ast)
{
    return (Place){ast_name_span(ast, checker->input->symbols), checker->input->trace};
}

static void check_property(Checker *checker, const Ast *property, NodeType type)
{
    const Symbol *name = symbol_of(checker->input->symbols, property->symbol);
    if (field_of(type, name->property)->kind == KIND_NONE && admit_error(checker)) {
        report_unknown_property(checker->input->diagnostics, name_place(checker, property), type,
                                name->name);
    }
}

/* Follows the statements that can only be setting this node's properties. */
static void check_body(Checker *checker, const Ast *body, NodeType type)
{
    for (const Ast *item = ast_child(body); item; item = ast_next(item)) {
        if (item->kind == AST_PROPERTY) {
            check_property(checker, item, type);
        } else if (item->kind == AST_BLOCK || item->kind == AST_FOR || item->kind == AST_IF) {
            check_body(checker, item, type);
        }
    }
}

static void check_node(Checker *checker, const Ast *node)
{
    const Symbol *name = symbol_of(checker->input->symbols, node->symbol);
    if (name->type != NODE_TYPE_COUNT) {
        check_body(checker, node, name->type);
    } else if (admit_error(checker)) {
        error_at(checker->input->diagnostics, name_place(checker, node), "%s",
                 unknown_type_message(name->name).text);
    }
}

static void check_no_params(Checker *checker, const Ast *body)
{
    for (const Ast *item = ast_child(body); item; item = ast_next(item)) {
        if (item->kind == AST_PARAM && admit_error(checker)) {
            error_at(checker->input->diagnostics, (Place){item->span, checker->input->trace},
                     "a param must stand at the top level of its file; here, use 'let'");
        }
    }
}

static void check_parameters(Checker *checker, const Ast *function)
{
    Map seen = {0};
    for (const Ast *item = ast_next(ast_part(function, 1)); item; item = ast_next(item)) {
        if (!map_add(&seen, &item->symbol, sizeof item->symbol) && admit_error(checker)) {
            error_at(checker->input->diagnostics, name_place(checker, item),
                     "two parameters are named '%s'",
                     symbol_of(checker->input->symbols, item->symbol)->name);
        }
    }
    map_free(&seen);
}

bool check_tree(const ParseInput *input, const Tree *tree)
{
    Checker checker = {.input = input};
    const Ast *root = &tree->items[tree->count - 1];
    for (const Ast *ast = tree->items; ast <= root; ast++) {
        if (ast->kind == AST_NODE) {
            check_node(&checker, ast);
            check_no_params(&checker, ast);
        } else if (ast->kind == AST_BLOCK && ast != root) {
            check_no_params(&checker, ast);
        } else if (ast->kind == AST_FUNCTION) {
            check_parameters(&checker, ast);
        }
    }
    if (checker.error_count > LIMIT_ERRORS) {
        hint_at(input->diagnostics, (Span){0}, "%d more errors are not shown",
                checker.error_count - LIMIT_ERRORS);
    }
    return checker.error_count == 0;
}
