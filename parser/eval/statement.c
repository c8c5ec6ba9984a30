/* Statements, and the running of whole files. */
#include "parser/eval/evaluator.h"

/* About what it costs to find an included file that has been read before. */
enum { STEPS_TO_INCLUDE = 60 };

/* What a turn of a loop costs beyond its statements. */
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

static void list_file(Evaluator *evaluator, const Source *source)
{
    if (source->is_file && map_add(&evaluator->files_run, &source->index, sizeof source->index)) {
        array_push(&evaluator->result->files, source->name);
    }
}

/* The file gets no scope of its own, so that its names stay visible. */
void run_file(Evaluator *evaluator, const Unit *unit)
{
    FileRun run = {.includer = evaluator->file, .source = unit->source};
    list_file(evaluator, unit->source);
    evaluator->file = &run;
    run_statements(evaluator, unit->root);
    finish_setup(evaluator, &run);
    evaluator->file = run.includer;
}

static const char *find_include(Evaluator *evaluator, const Ast *name)
{
    Value value = evaluate(evaluator, name);
    if (value.kind != VALUE_STRING) {
        fail_kind(evaluator, name->span, "what follows 'include'", "a file name", value);
    }
    const char *path = program_find_file(
        evaluator->program, string_source(evaluator, name->span, value),
        value_text(evaluator, name->span, value).text, place_of(evaluator, name->span));
    if (!path) {
        stop(evaluator);
    }
    return path;
}

static void run_include(Evaluator *evaluator, const Ast *statement)
{
    const Ast *name = ast_part(statement, 0);
    spend_steps(evaluator, name->span, STEPS_TO_INCLUDE);
    const char *path = find_include(evaluator, name);
    Trace trace = {.outer = place_of(evaluator, name->span).trace, .site = name->span};
    const Unit *unit = program_include(evaluator->program, path, &trace);
    if (!unit) {
        stop(evaluator);
    }
    for (const FileRun *run = evaluator->file; run; run = run->includer) {
        if (run->source == unit->source) {
            fail_at(evaluator, name->span, "including '%s' here makes a cycle", path);
        }
        evaluator->steps++;
    }
    begin_visit(evaluator, NULL, name->span);
    run_file(evaluator, unit);
    end_visit(evaluator);
}

static void define(Evaluator *evaluator, const Ast *statement)
{
    const Ast *name = ast_part(statement, 0);
    Value value = {
        .kind = VALUE_FUNCTION,
        .count = (uint32_t)evaluator->bindings.count,
        .function = statement,
    };
    if (statement->kind == AST_LET) {
        Scope scope = open_scope(evaluator);
        value = close_scope_with(evaluator, scope, evaluate(evaluator, ast_part(statement, 1)));
    }
    bind_name(evaluator, name->symbol, name->span, value);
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
        evaluator->steps++;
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
