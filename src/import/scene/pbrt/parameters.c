#include "src/import/scene/pbrt/parameters.h"

#include <strings.h>

/* Of two with one name, the later counts, as in pbrt-v3. */
const Parameter *pbrt_find(const Parameters *parameters, const char *name, unsigned types)
{
    Parameter *found = NULL;
    for (; parameters && !found; parameters = parameters->defaults) {
        const Directive *directive = parameters->directive;
        for (size_t i = 0; i < directive->parameter_count; i++) {
            Parameter *parameter = &directive->parameters[i];
            if (types >> parameter->type & 1 && strcmp(parameter->name, name) == 0) {
                found = parameter;
                found->is_used = true;
            }
        }
    }
    return found;
}

double pbrt_number(const Parameters *parameters, const char *name, double fallback)
{
    return *pbrt_numbers(parameters, name, 1, &fallback);
}

bool pbrt_bool(const Parameters *parameters, const char *name, bool fallback)
{
    const Parameter *parameter = pbrt_find(parameters, name, TYPE_BIT(BOOL));
    return parameter ? strcasecmp(parameter->strings[0], "true") == 0 : fallback;
}

const char *pbrt_string(const Parameters *parameters, const char *name, const char *fallback)
{
    const Parameter *parameter = pbrt_find(parameters, name, TYPE_BIT(STRING));
    return parameter ? parameter->strings[0] : fallback;
}

const double *pbrt_numbers(const Parameters *parameters, const char *name, size_t count,
                           const double *fallback)
{
    const Parameter *parameter = pbrt_find(parameters, name, TYPE_BIT(NUMBERS));
    if (parameter && parameter->count != count) {
        importer_error(parameters->importer, parameter->span, "'%s' takes %zu number%s, not %zu",
                       name, count, plural(count), parameter->count);
        return fallback;
    }
    return parameter ? parameter->numbers : fallback;
}

Draft pbrt_at(Draft draft, const Parameters *parameters, const char *name)
{
    const Parameter *parameter = pbrt_find(parameters, name, ANY_TYPE);
    return parameter ? draft_at(draft, parameter->span) : draft;
}

bool pbrt_is_among(const char *word, const char *words)
{
    size_t length = strlen(word);
    while (*words) {
        size_t other = strcspn(words, " ");
        if (other == length && memcmp(word, words, length) == 0) {
            return true;
        }
        words += other + (words[other] == ' ');
    }
    return false;
}

void pbrt_ignore(const Parameters *parameters, const char *names)
{
    const Directive *directive = parameters->directive;
    for (size_t i = 0; i < directive->parameter_count; i++) {
        Parameter *parameter = &directive->parameters[i];
        parameter->is_used = parameter->is_used || pbrt_is_among(parameter->name, names);
    }
}

void pbrt_mark_unused(const Parameters *parameters)
{
    for (size_t i = 0; i < parameters->directive->parameter_count; i++) {
        parameters->directive->parameters[i].is_used = false;
    }
}

bool pbrt_has_unused(const Parameters *parameters)
{
    for (size_t i = 0; i < parameters->directive->parameter_count; i++) {
        if (!parameters->directive->parameters[i].is_used) {
            return true;
        }
    }
    return false;
}

void pbrt_warn_unused(const Parameters *parameters, const char *type)
{
    const Directive *directive = parameters->directive;
    for (size_t i = 0; i < directive->parameter_count; i++) {
        const Parameter *parameter = &directive->parameters[i];
        if (!parameter->is_used) {
            importer_warn(parameters->importer, parameter->span,
                          "the parameter '%s' of '%s' is left out", parameter->name, type);
        }
    }
}
