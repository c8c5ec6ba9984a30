/* A tree-walking interpreter that feeds the description's builder. These files share its state:
 *
 *   statement.c   loops, conditionals and includes   scope.c    names
 *   expression.c  everything that gives a value      call.c     functions
 *   operators.c   arithmetic and comparison          value.c    lists and strings
 *   nodes.c       nodes and their properties         params.c   `param` and -D
 *   textures.c    arithmetic on textures             foreign.c  other renderers' scenes
 *
 * The first error ends the evaluation with a longjmp. Nothing leaks, as all memory belongs to this
 * state, and so no function has a failure to pass on. */
#pragma once

#include <math.h>
#include <setjmp.h>

#include "parser/eval/scratch.h"
#include "parser/eval/value.h"
#include "parser/program.h"
#include "src/description/builder/texture_math.h"
#include "src/description/node_table.h"

/* One call's part of the bindings. A function cannot outlive the block that defines it, as nothing
 * can be assigned and a node cannot hold one. So frames live on the C stack, and closures are free.
 */
typedef struct Frame {
    const struct Frame *outer; /* where the function was defined; NULL at the top level */
    uint32_t definition;       /* the function's binding in `outer`: the last that it can see */
    uint32_t first_binding;
} Frame;

typedef struct {
    Value value;
    const Frame *frame;
    Span span; /* zero for a built-in */
    SymbolId name;
    uint32_t shadowed; /* the previous binding of the name, or 0 */
    uint32_t block;    /* the first binding of its block */
} Binding;

struct Evaluator {
    Program *program;
    Builder builder; /* also counts the steps, and holds the stack of calls and includes */
    Scratch scratch;

    ARRAY(Binding) bindings; /* the first is unused, so that 0 means none */
    const Frame *frame;
    uint32_t block;
    uint32_t frame_number_binding; /* the binding of the built-in `frame`; `time`'s follows it */
    bool reads_frame;
    bool reads_time;
    bool is_silent; /* as in an Evaluation */

    NodeDraft *open_node; /* the innermost one whose statements are running, or NULL */

    ARRAY(Value) param_values; /* parallel to the description's params */
    Map param_by_name;
    ARRAY(const Translation *) translations; /* those that have been placed */
    Text text;                               /* the buffer that value_text returns */
    Text printed_line;

    uint32_t levels;
    Status failure_status; /* what a failure at this moment would give */
    jmp_buf escape;
};

/* evaluator.c: failures and limits. */

/* The evaluator must not move afterwards. */
void evaluator_init(Evaluator *evaluator, Program *program);
void evaluator_free(Evaluator *evaluator);

/* Ends the evaluation, once an error has been reported. */
__attribute__((cold)) _Noreturn void stop(Evaluator *evaluator);

/* Ends the evaluation if a call to the builder failed. The builder has reported why. */
static inline void stop_unless(Evaluator *evaluator, bool succeeded)
{
    if (!succeeded) {
        stop(evaluator);
    }
}

/* Reports an error and goes on, so that notes can follow before `stop`. */
#define report_error(evaluator, span, ...) builder_error(&(evaluator)->builder, span, __VA_ARGS__)

#define fail_at(evaluator, span, ...) (report_error(evaluator, span, __VA_ARGS__), stop(evaluator))

/* Fails with "SUBJECT must be WANTED, not VALUE". */
_Noreturn void fail_kind(Evaluator *evaluator, Span span, const char *subject, const char *wanted,
                         Value value);

/* Bracket a call, or an include if `function` is NULL. */
void push_call(Evaluator *evaluator, const char *function, Span site);

static inline void pop_call(Evaluator *evaluator)
{
    trace_stack_pop(&evaluator->builder.traces);
}

static inline Diagnostics *diagnostics_of(const Evaluator *evaluator)
{
    return &evaluator->builder.description->diagnostics;
}

static inline Symbol *symbol_for(const Evaluator *evaluator, SymbolId id)
{
    return symbol_of(&evaluator->program->symbols, id);
}

static inline Span name_span(const Evaluator *evaluator, const Ast *ast)
{
    return ast_name_span(ast, &evaluator->program->symbols);
}

static inline void spend_steps(Evaluator *evaluator, Span span, uint64_t steps)
{
    stop_unless(evaluator, builder_spend_steps(&evaluator->builder, span, steps));
}

/* Every recursion in C passes through these, which is what bounds the stack. */
static inline void descend(Evaluator *evaluator, Span span)
{
    if (++evaluator->levels > LIMIT_LEVELS) {
        fail_at(evaluator, span, "this is nested past the limit of %d levels", LIMIT_LEVELS);
    }
}

static inline void ascend(Evaluator *evaluator)
{
    evaluator->levels--;
}

static inline Value finite_number(Evaluator *evaluator, Span span, double number)
{
    if (!isfinite(number)) {
        fail_at(evaluator, span, "the result is not a finite number: it is %s",
                isnan(number) ? "undefined" : "infinite, or too large");
    }
    return number_value(number);
}

/* scope.c */

typedef struct {
    uint32_t binding_count;
    uint32_t outer_block;
    ScratchMark scratch;
} Scope;

Scope open_scope(Evaluator *evaluator);

/* Drops the names and the scratch memory that came after open_scope. */
void close_scope(Evaluator *evaluator, Scope scope);

/* Like close_scope, but returns a copy of the value that outlives the scope. */
Value close_scope_with(Evaluator *evaluator, Scope scope, Value result);

void bind_name(Evaluator *evaluator, SymbolId name, Span span, Value value);
const Binding *look_up(Evaluator *evaluator, const Ast *name);

/* expression.c */
Value evaluate(Evaluator *evaluator, const Ast *expression);
bool evaluate_condition(Evaluator *evaluator, const Ast *expression);
Value evaluate_loop_list(Evaluator *evaluator, const Ast *expression);

/* operators.c */

enum { MAX_OPERANDS = 3 };

/* A function of up to MAX_OPERANDS numbers, and what to call it in messages. */
typedef struct {
    const char *name;
    double (*apply)(const double *operands);
    size_t operand_count;
    int (*extra_steps)(const double *operands); /* NULL if no operands make it slow */
} Formula;

/* Applies the formula to each component of its list operands, and broadcasts scalar ones. */
Value apply_by_component(Evaluator *evaluator, Span span, const Formula *formula,
                         const Value *operands);

/* The same, for operands of which some are lists of `count` items. */
Value apply_to_lists(Evaluator *evaluator, Span span, const Formula *formula, const Value *operands,
                     uint32_t count);

Value apply_operator(Evaluator *evaluator, const Ast *operation, Value left, Value right);
Value apply_sign(Evaluator *evaluator, const Ast *operation, Value operand);

/* textures.c */

/* apply_by_component, for checked operands of which some are textures. */
Value apply_with_textures(Evaluator *evaluator, Span span, const Formula *formula,
                          const Value *operands);

/* Each operand is a number, a texture, or a list of three of those. */
Value apply_to_textures(Evaluator *evaluator, Span span, Operation operation,
                        const Value *operands);

Value texture_component(Evaluator *evaluator, Span span, Value texture, uint32_t axis);

/* A list of the first `count`. */
Value texture_components(Evaluator *evaluator, Span span, Value texture, uint32_t count);

/* call.c: as a statement, a function that gives no value gives an empty list. */
Value evaluate_call(Evaluator *evaluator, const Ast *call, bool as_statement);

/* statement.c */
void run_statements(Evaluator *evaluator, const Ast *parent);

/* Runs each part of the scene, and finishes the description. */
void run_program(Evaluator *evaluator);

/* nodes.c */
const Node *evaluate_node(Evaluator *evaluator, const Ast *node);
void set_property(Evaluator *evaluator, const Ast *statement);

/* Notes what the scene calls a node, if the description keeps that. */
static inline void record_name(Evaluator *evaluator, SymbolId name, Value value)
{
    Description *description = evaluator->builder.description;
    if (description->keeps_names && value.kind == VALUE_NODE) {
        array_push(&description->names, (NamedNode){symbol_for(evaluator, name)->name, value.node});
    }
}

/* Adds a node, or a list of them, to the open group or else to the scene. */
void place_value(Evaluator *evaluator, Span span, Value value);

/* foreign.c */
void run_foreign_scene(Evaluator *evaluator, Unit *unit);

/* Lists the params of those scenes after the others, unless their names are there. */
void list_foreign_params(Evaluator *evaluator);

/* params.c */
void declare_param(Evaluator *evaluator, const Ast *statement);
