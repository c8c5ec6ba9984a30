/* What every part of the evaluator leans on: failing, the chain of calls, and lasting memory. */
#include "parser/eval/evaluator.h"

#include <string.h>

void evaluator_init(Evaluator *evaluator, Program *program, Evaluation *result)
{
    static const Frame top_level = {0};
    *evaluator = (Evaluator){
        .program = program,
        .result = result,
        .frame = &top_level,
        .blame = STATUS_BAD_SCENE,
    };
    array_push(&evaluator->bindings, (Binding){0});
}

void evaluator_free(Evaluator *evaluator)
{
    scratch_free(&evaluator->scratch);
    array_free(&evaluator->bindings);
    array_free(&evaluator->settings);
    array_free(&evaluator->visits);
    array_free(&evaluator->param_values);
    array_free(&evaluator->text);
    array_free(&evaluator->printed_line);
    map_free(&evaluator->param_by_name);
    map_free(&evaluator->files_run);
}

void *keep(Evaluator *evaluator, Span span, size_t size)
{
    spend_steps(evaluator, span, size / sizeof(Value));
    check_memory(evaluator, span, size);
    return arena_allocate(&evaluator->result->arena, size);
}

const char *keep_text(Evaluator *evaluator, Span span, Value string)
{
    return memcpy(keep(evaluator, span, string.count + 1), string.text, string.count);
}

const Setting *open_setting(const Evaluator *evaluator, Property property)
{
    const OpenNode *node = evaluator->open_node;
    if (!node || evaluator->settings.count == node->first_setting) {
        return NULL;
    }
    return find_setting(evaluator->settings.items + node->first_setting,
                        evaluator->settings.count - node->first_setting, property);
}

void begin_visit(Evaluator *evaluator, const char *function, Span site)
{
    if (evaluator->visit_count == LIMIT_DEPTH) {
        fail_at(evaluator, site,
                "calls are nested past the limit of %d levels; does a recursion never end?",
                LIMIT_DEPTH);
    }
    if (evaluator->visit_count == evaluator->visits.count) {
        array_push(&evaluator->visits, (Visit){0});
    }
    Visit *visit = &evaluator->visits.items[evaluator->visit_count++];
    visit->link = (Trace){.function = function, .site = site};
    visit->is_kept = false;
}

void end_visit(Evaluator *evaluator)
{
    evaluator->visit_count--;
}

static bool same_link(const Trace *a, const Trace *b)
{
    return a->outer == b->outer && a->function == b->function && a->site.start == b->site.start;
}

/* A chain is copied only when a node or a message needs it, and a loop's turns share one copy. */
Place place_of(Evaluator *evaluator, Span span)
{
    Visit *visits = evaluator->visits.items;
    size_t first = evaluator->visit_count;
    while (first > 0 && !visits[first - 1].is_kept) {
        first--;
    }
    const Trace *trace = first > 0 ? visits[first - 1].kept : NULL;
    for (size_t i = first; i < evaluator->visit_count; i++) {
        visits[i].link.outer = trace;
        if (!visits[i].kept || !same_link(visits[i].kept, &visits[i].link)) {
            Trace *copy = arena_allocate(&evaluator->result->arena, sizeof *copy);
            *copy = visits[i].link;
            visits[i].kept = copy;
        }
        visits[i].is_kept = true;
        trace = visits[i].kept;
    }
    return (Place){span, trace};
}

void complain_at(Evaluator *evaluator, Span span, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report_list(diagnostics_of(evaluator), SEVERITY_ERROR, place_of(evaluator, span), format,
                arguments);
    va_end(arguments);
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

void hint_decimal_comma(Evaluator *evaluator, Span span)
{
    const Source *source = sources_find(&evaluator->program->sources, span.start);
    for (uint32_t offset = span.start; offset < span.end; offset++) {
        if (source_has_decimal_comma(source, offset)) {
            note_at(diagnostics_of(evaluator), (Span){offset, offset + 1},
                    "if this is a decimal comma, write a point");
            return;
        }
    }
}
