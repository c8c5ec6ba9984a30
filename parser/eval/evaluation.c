/* An evaluation from start to end. */
#include "parser/eval/evaluation.h"

#include "parser/builtins/builtins.h"
#include "src/base/thread.h"
#include "src/diagnostics/plain_locale.h"

/* Stack for LIMIT_LEVELS levels of recursion, even with a sanitizer's larger frames. Only the pages
 * that are touched take memory. */
enum { STACK_SIZE = 192 << 20 };

typedef struct {
    Evaluator evaluator;
    const Evaluation *evaluation;
    Runtime runtime;
    bool has_memory;
    bool finished;
} Task;

static void run_task(void *argument)
{
    Task *task = argument;
    Evaluator *evaluator = &task->evaluator;
    Cleanup locale;
    plain_locale_push(&locale);
    Scope everything = open_scope(evaluator);
    if (setjmp(evaluator->escape) == 0) {
        bind_builtins(evaluator, task->evaluation->frame, task->evaluation->time);
        run_program(evaluator);
        task->finished = true;
    }
    close_scope(evaluator, everything);
    cleanup_pop(&locale);
}

static void *run_thread(void *argument)
{
    Task *task = argument;
    task->has_memory = attempt(task->runtime, run_task, task);
    return NULL;
}

/* A thread of its own gives the evaluator a stack of known size, whatever `ulimit -s` says. */
static bool run_on_deep_stack(Task *task, Error *error)
{
    pthread_t thread;
    task->runtime = runtime_current();
    if (!thread_start(&thread, STACK_SIZE, run_thread, task, error)) {
        return false;
    }
    pthread_join(thread, NULL);
    if (!task->has_memory) {
        out_of_memory();
    }
    return task->finished || fail(error, task->evaluator.failure_status, "%s", "");
}

static bool check_definitions_used(const Program *program, Error *error)
{
    size_t param_count = 0;
    const Param *params = description_params(program->description, &param_count);
    for (size_t i = 0; i < program->definitions.count; i++) {
        const Definition *definition = &program->definitions.items[i];
        if (definition->used) {
            continue;
        }
        Suggestion suggestion = {.written = symbol_of(&program->symbols, definition->name)->name};
        Phrase all = {0};
        for (size_t j = 0; j < param_count; j++) {
            const char *name = params[j].name;
            suggestion_consider(&suggestion, name);
            phrase_append(&all, "%s%s", j == 0 ? "; it has " : ", ", name);
        }
        Phrase hint = suggestion.best ? did_you_mean(&suggestion) : all;
        if (definition->is_of_job) {
            return fail(error, STATUS_BAD_SCENE, "the scene has no param '%s'%s",
                        suggestion.written, hint.text);
        }
        return fail(error, STATUS_BAD_COMMAND, "-D %s: the scene has no param '%s'%s",
                    definition->text, suggestion.written, hint.text);
    }
    return true;
}

bool evaluate_program(Program *program, Evaluation *evaluation, Error *error)
{
    Task task = {.evaluation = evaluation};
    evaluator_init(&task.evaluator, program);
    task.evaluator.is_silent = evaluation->is_silent;
    bool finished = run_on_deep_stack(&task, error);
    program->description->reads_frame = task.evaluator.reads_frame || task.evaluator.reads_time;
    evaluation->reads_time = task.evaluator.reads_time;
    evaluation->steps = task.evaluator.builder.steps;
    evaluator_free(&task.evaluator);
    return finished && check_definitions_used(program, error);
}
