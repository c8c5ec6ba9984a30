/* Running a scene in another renderer's format: it is translated the first time, and every
 * evaluation places the same nodes. */
#include <string.h>

#include "parser/eval/evaluator.h"

static const char *definition_text(void *context, const char *name)
{
    Program *program = context;
    const Definition *found = NULL;
    for (size_t i = 0; i < program->definitions.count; i++) {
        Definition *definition = &program->definitions.items[i];
        if (!definition->node &&
            strcmp(symbol_of(&program->symbols, definition->name)->name, name) == 0) {
            definition->used = true;
            found = definition;
        }
    }
    return found ? found->value : NULL;
}

static size_t bytes_in_use(const Evaluator *evaluator)
{
    const Program *program = evaluator->program;
    size_t bytes = evaluator->scratch.size + program->description->arena.used;
    for (size_t i = 0; i < program->units.count; i++) {
        const Translation *translation = program->units.items[i]->translation;
        bytes += translation ? translation->arena.used : 0;
    }
    return bytes;
}

static const Translation *translation_of(Evaluator *evaluator, Unit *unit)
{
    if (!unit->translation) {
        unit->translation = translate_scene(&(TranslationRequest){
            .front_end = unit->front_end,
            .source = unit->source,
            .description = evaluator->builder.description,
            .includes = &evaluator->builder.traces,
            .bytes_in_use = bytes_in_use(evaluator),
            .definition = definition_text,
            .context = evaluator->program,
        });
    }
    stop_unless(evaluator, unit->translation);
    return unit->translation;
}

/* What is said of a translation once an evaluation, however often it is included. */
static void introduce(Evaluator *evaluator, const Translation *translation)
{
    Description *description = evaluator->builder.description;
    for (size_t i = 0; i < evaluator->translations.count; i++) {
        if (evaluator->translations.items[i] == translation) {
            return;
        }
    }
    array_push(&evaluator->translations, translation);
    for (size_t i = 0; i < translation->files.count; i++) {
        array_push(&description->files, translation->files.items[i]);
    }
    for (size_t i = 0; description->keeps_names && i < translation->names.count; i++) {
        array_push(&description->names, translation->names.items[i]);
    }
    translation_warn(translation, description);
}

void run_foreign_scene(Evaluator *evaluator, Unit *unit)
{
    const Translation *translation = translation_of(evaluator, unit);
    introduce(evaluator, translation);
    for (size_t i = 0; i < translation->nodes.count; i++) {
        const Node *node = translation->nodes.items[i];
        spend_steps(evaluator, node_place(node).span, 1);
        place_value(evaluator, node_place(node).span, node_value(node));
    }
}

void list_foreign_params(Evaluator *evaluator)
{
    Description *description = evaluator->builder.description;
    Map listed = {0};
    for (size_t i = 0; evaluator->translations.count > 0 && i < description->params.count; i++) {
        const char *name = description->params.items[i].name;
        map_add(&listed, name, strlen(name));
    }
    for (size_t i = 0; i < evaluator->translations.count; i++) {
        const Translation *translation = evaluator->translations.items[i];
        for (size_t j = 0; j < translation->params.count; j++) {
            Param param = translation->params.items[j];
            if (map_add(&listed, param.name, strlen(param.name))) {
                array_push(&description->params, param);
            }
        }
    }
    map_free(&listed);
}
