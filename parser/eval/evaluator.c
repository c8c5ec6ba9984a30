/* The evaluator's lifetime, and its ways to fail. */
#include "parser/eval/evaluator.h"

void evaluator_init(Evaluator *evaluator, Program *program)
{
    static const Frame top_level = {0};
    *evaluator = (Evaluator){
        .program = program,
        .frame = &top_level,
        .failure_status = STATUS_BAD_SCENE,
    };
    builder_init(&evaluator->builder, program->description);
    evaluator->builder.scratch_bytes = &evaluator->scratch.size;
    array_push(&evaluator->bindings, (Binding){0});
}

void evaluator_free(Evaluator *evaluator)
{
    builder_free(&evaluator->builder);
    scratch_free(&evaluator->scratch);
    array_free(&evaluator->bindings);
    array_free(&evaluator->param_values);
    array_free(&evaluator->translations);
    array_free(&evaluator->text);
    array_free(&evaluator->printed_line);
    map_free(&evaluator->param_by_name);
}

void push_call(Evaluator *evaluator, const char *function, Span site)
{
    if (evaluator->builder.traces.depth == LIMIT_DEPTH) {
        fail_at(evaluator, site,
                "calls are nested past the limit of %d levels; does a recursion never end?",
                LIMIT_DEPTH);
    }
    trace_stack_push(&evaluator->builder.traces, function, site);
}

void stop(Evaluator *evaluator)
{
    longjmp(evaluator->escape, 1);
}

void fail_kind(Evaluator *evaluator, Span span, const char *subject, const char *wanted,
               Value value)
{
    fail_at(evaluator, span, "%s must be %s, not %s", subject, wanted, value_words(value).text);
}
