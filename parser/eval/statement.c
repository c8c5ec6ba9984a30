/* Statements, and the running of whole files. */
#include "parser/eval/evaluator.h"

/* The approximate cost in steps of including a file that has been read before. */
enum { STEPS_TO_INCLUDE = 60 };

/* A loop iteration's cost in steps, beyond its statements. */
enum { STEPS_TO_LOOP = 2 };

static void run_for(Evaluator *evaluator, const Ast *loop)
{
    const Ast *name = ast_part(loop, 0);
    const Ast *body = ast_part(loop, 2);
    Span head = {loop->span.start, body->span.start + 1};
    Value list = evaluate_loop_list(evaluator, ast_part(loop, 1));
    for (uint32_t i = 0; i < list.count; i++) {
        spend_steps(evaluator, head, STEPS_TO_LOOP);
        Scope scope = open_scope(evaluator);
        bind_name(evaluator, name->symbol, name->span, list.items[i]);
        run_statements(evaluator, body);
        close_scope(evaluator, scope);
    }
}

static void run_if(Evaluator *evaluator, const Ast *branch)
{
    while (branch && branch->kind == AST_IF) {
        const Ast *block = ast_part(branch, 1);
        branch = evaluate_condition(evaluator, ast_part(branch, 0)) ? block : ast_next(block);
    }
    if (branch) {
        Scope scope = open_scope(evaluator);
        run_statements(evaluator, branch);
        close_scope(evaluator, scope);
    }
}

/* The file gets no scope for names, so that they stay visible after it. */
static void run_file(Evaluator *evaluator, Unit *unit)
{
    FileScope file;
    builder_begin_file(&evaluator->builder, &file, unit->source);
    if (unit->front_end) {
        run_foreign_scene(evaluator, unit);
    } else {
        run_statements(evaluator, unit->root);
    }
    builder_end_file(&evaluator->builder);
}

void run_program(Evaluator *evaluator)
{
    for (size_t i = 0; i < evaluator->program->parts.count; i++) {
        ProgramPart part = evaluator->program->parts.items[i];
        if (part.node) {
            place_value(evaluator, node_place(part.node).span, node_value(part.node));
        } else if (part.unit->source->kind == SOURCE_TEXT) {
            run_statements(evaluator, part.unit->root);
        } else {
            run_file(evaluator, part.unit);
        }
    }
    list_foreign_params(evaluator);
    stop_unless(evaluator, builder_finish_scene(&evaluator->builder));
}

static const char *find_include(Evaluator *evaluator, const Ast *name)
{
    Value value = evaluate(evaluator, name);
    if (value.kind != VALUE_STRING) {
        fail_kind(evaluator, name->span, "what follows 'include'", "a file name", value);
    }
    Builder *builder = &evaluator->builder;
    const char *path = search_file(&builder->description->search, diagnostics_of(evaluator),
                                   builder_string_source(builder, value, name->span),
                                   value_text(evaluator, name->span, value).text,
                                   builder_place_of(builder, name->span));
    stop_unless(evaluator, path);
    return path;
}

static void run_include(Evaluator *evaluator, const Ast *statement)
{
    const Ast *name = ast_part(statement, 0);
    spend_steps(evaluator, name->span, STEPS_TO_INCLUDE);
    const char *path = find_include(evaluator, name);
    Trace trace = {.outer = builder_place_of(&evaluator->builder, name->span).trace,
                   .site = name->span};
    Unit *unit = program_include(evaluator->program, path, &trace);
    stop_unless(evaluator, unit);
    for (const FileScope *file = evaluator->builder.file; file->includer; file = file->includer) {
        if (file->source == unit->source) {
            fail_at(evaluator, name->span, "including '%s' here makes a cycle", path);
        }
        evaluator->builder.steps++;
    }
    push_call(evaluator, NULL, name->span);
    run_file(evaluator, unit);
    pop_call(evaluator);
}

static void define(Evaluator *evaluator, const Ast *statement)
{
    const Ast *name = ast_part(statement, 0);
    Value value = {
        .kind = VALUE_FUNCTION,
        .count = (uint32_t)evaluator->bindings.count,
        .callee = statement,
    };
    if (statement->kind == AST_LET) {
        Scope scope = open_scope(evaluator);
        value = close_scope_with(evaluator, scope, evaluate(evaluator, ast_part(statement, 1)));
    }
    bind_name(evaluator, name->symbol, name->span, value);
    record_name(evaluator, name->symbol, value);
}

/* Runs a statement that defines no name, and frees what it used. */
static void run_action(Evaluator *evaluator, const Ast *statement)
{
    ScratchMark mark = evaluator->scratch.top;
    switch (statement->kind) {
    case AST_PROPERTY:
        set_property(evaluator, statement);
        break;
    case AST_FOR:
        run_for(evaluator, statement);
        break;
    case AST_IF:
        run_if(evaluator, statement);
        break;
    case AST_CALL:
        place_value(evaluator, statement->span, evaluate_call(evaluator, statement, true));
        break;
    case AST_NODE:
        place_value(evaluator, name_span(evaluator, statement), evaluate(evaluator, statement));
        break;
    default:
        place_value(evaluator, statement->span, evaluate(evaluator, statement));
    }
    evaluator->scratch.top = mark;
}

void run_statements(Evaluator *evaluator, const Ast *parent)
{
    descend(evaluator, parent->span);
    for (const Ast *statement = ast_child(parent); statement; statement = ast_next(statement)) {
        evaluator->builder.steps++;
        if (statement->kind == AST_LET || statement->kind == AST_FUNCTION) {
            define(evaluator, statement);
        } else if (statement->kind == AST_PARAM) {
            declare_param(evaluator, statement);
        } else if (statement->kind == AST_INCLUDE) {
            run_include(evaluator, statement);
        } else {
            run_action(evaluator, statement);
        }
    }
    ascend(evaluator);
}
