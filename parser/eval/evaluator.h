/* The evaluator walks a syntax tree and makes nodes. This is its state, which these files share:
 *
 *   statement.c   loops, choices and includes       scope.c      names
 *   expression.c  everything that gives a value     call.c       functions
 *   operators.c   arithmetic and comparison         builtins.c   the built-in names
 *   builder.c     nodes and their properties        convert.c    a value checked against the table
 *   params.c      `param` and -D                    setup.c      which film, camera and integrator
 *
 * The first error ends the evaluation with a longjmp. Nothing leaks, as all memory belongs to this
 * state, and so no function has a failure to pass on. */
#pragma once

#include <math.h>
#include <setjmp.h>

#include "parser/eval/evaluation.h"
#include "parser/eval/scratch.h"
#include "parser/eval/setup.h"
#include "parser/eval/value.h"
#include "src/description/limits.h"
#include "src/description/node_layout.h"
#include "src/description/node_table.h"

/* One call's part of the bindings. A function cannot outlive the block that defines it, as nothing
 * can be assigned and a node cannot hold one. So frames live on the C stack, and closures are free.
 */
typedef struct Frame {
    const struct Frame *outer; /* where the function was defined; NULL at the top level */
    uint32_t definition;       /* its binding there, the last that it can see */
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

/* A node whose statements are running. */
typedef struct {
    NodeType type;
    size_t first_setting;
} OpenNode;

/* A call or include that is running. */
typedef struct {
    Trace link;
    const Trace *kept; /* the lasting copy of the last link made at this depth, for reuse */
    bool is_kept;      /* that copy is of this link */
} Visit;

struct Evaluator {
    Program *program;
    Evaluation *result;
    Scratch scratch;

    ARRAY(Binding) bindings; /* the first is unused, so that 0 means none */
    const Frame *frame;
    uint32_t block;
    uint32_t frame_number_binding; /* that of the built-in `frame` */

    const OpenNode *open_node; /* NULL outside any node */
    ARRAY(Setting) settings;   /* of the open nodes */
    FileRun *file;
    ARRAY(Visit) visits; /* those past `visit_count` have ended */
    size_t visit_count;

    ARRAY(Value) param_values; /* beside result->params */
    Map param_by_name;
    Map files_run;
    ARRAY(char) text; /* value_text's */
    Text printed_line;

    uint64_t steps;
    uint32_t levels;
    uint32_t nodes_made;
    Status blame; /* for a failure at this moment */
    jmp_buf escape;
};

/* evaluator.c: failures, limits, and memory that lasts. */

void evaluator_init(Evaluator *evaluator, Program *program, Evaluation *result);
void evaluator_free(Evaluator *evaluator);

Place place_of(Evaluator *evaluator, Span span);

/* Shows an error and goes on, so that notes can follow before `stop`. */
__attribute__((cold))
PRINTF_LIKE(3) void complain_at(Evaluator *evaluator, Span span, const char *format, ...);
_Noreturn void stop(Evaluator *evaluator);

#define fail_at(evaluator, span, ...) (complain_at(evaluator, span, __VA_ARGS__), stop(evaluator))

/* Fails with "SUBJECT must be WANTED, not VALUE". */
_Noreturn void fail_kind(Evaluator *evaluator, Span span, const char *subject, const char *wanted,
                         Value value);

/* Adds a note if the text holds what looks like a number with a decimal comma. */
void hint_decimal_comma(Evaluator *evaluator, Span span);

/* What the innermost open node has for the property so far, or NULL. */
const Setting *open_setting(const Evaluator *evaluator, Property property);

/* `function` is NULL for an include. */
void begin_visit(Evaluator *evaluator, const char *function, Span site);
void end_visit(Evaluator *evaluator);

/* Zeroed memory that lasts as long as the nodes. */
void *keep(Evaluator *evaluator, Span span, size_t size);
const char *keep_text(Evaluator *evaluator, Span span, Value string);

static inline Diagnostics *diagnostics_of(const Evaluator *evaluator)
{
    return &evaluator->program->diagnostics;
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
    evaluator->steps += steps;
    if (evaluator->steps > LIMIT_STEPS) {
        fail_at(evaluator, span, "the scene is past the limit of %d steps; is a loop running away?",
                LIMIT_STEPS);
    }
}

static inline void check_memory(Evaluator *evaluator, Span span, size_t more)
{
    size_t used = evaluator->scratch.size + evaluator->result->arena.used;
    if (used + more > (size_t)LIMIT_VALUE_MIB << 20) {
        fail_at(evaluator, span, "the scene's values are past the limit of %d MiB",
                LIMIT_VALUE_MIB);
    }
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

/* Likewise, but gives a value that is still good afterwards. */
Value close_scope_with(Evaluator *evaluator, Scope scope, Value result);

void bind_name(Evaluator *evaluator, SymbolId name, Span span, Value value);
const Binding *look_up(Evaluator *evaluator, const Ast *name);

/* expression.c */
Value evaluate(Evaluator *evaluator, const Ast *expression);
bool evaluate_condition(Evaluator *evaluator, const Ast *expression);
Value evaluate_loop_list(Evaluator *evaluator, const Ast *expression);

/* operators.c */

enum { MOST_OPERANDS = 3 };

/* A function of up to MOST_OPERANDS numbers, and what to call it in messages. */
typedef struct {
    const char *name;
    double (*apply)(const double *operands);
    size_t operand_count;
    int (*extra_steps)(const double *operands); /* NULL if no operands make it slow */
} Formula;

/* Applies it to each component of any lists, with numbers standing for all of theirs. */
Value apply_by_component(Evaluator *evaluator, Span span, const Formula *formula,
                         const Value *operands);

Value apply_operator(Evaluator *evaluator, const Ast *operation, Value left, Value right);
Value apply_sign(Evaluator *evaluator, const Ast *operation, Value operand);

/* call.c: as a statement, a function that gives no value gives an empty list. */
Value evaluate_call(Evaluator *evaluator, const Ast *call, bool as_statement);

/* statement.c */
void run_statements(Evaluator *evaluator, const Ast *parent);
void run_file(Evaluator *evaluator, const Unit *unit);

/* builder.c */
const Node *build_node(Evaluator *evaluator, const Ast *node);
void set_property(Evaluator *evaluator, const Ast *statement);

/* Adds a node, or a list of them, to the open group or else to the scene. */
void place_value(Evaluator *evaluator, Span span, Value value);

/* convert.c */
Setting convert_value(Evaluator *evaluator, Property property, const Field *field, Span span,
                      Value value);

/* params.c */
void declare_param(Evaluator *evaluator, const Ast *statement);
