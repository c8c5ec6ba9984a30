#include "src/import/scene/mitsuba/parameters.h"

#include <ctype.h>
#include <math.h>
#include <strings.h>

#include "src/base/text.h"
#include "src/import/cursor.h"

/* These choose how Mitsuba samples, stores or caches, and change no picture that has converged. */
static const char *const tuning[] = {"accel",
                                     "attach_log",
                                     "banner",
                                     "block_size",
                                     "bsdf_samples",
                                     "cache",
                                     "clearcoat_sampling_rate",
                                     "collapse",
                                     "compensate",
                                     "diffuse_reflectance_sampling_rate",
                                     "diffuse_transmittance_sampling_rate",
                                     "dimension",
                                     "emitter_samples",
                                     "file_format",
                                     "flip_invalid_normals",
                                     "format",
                                     "has_spectral_extinction",
                                     "high_quality_edges",
                                     "jitter",
                                     "main_specular_sampling_rate",
                                     "max_anisotropy",
                                     "medium_sampling_weight",
                                     "method",
                                     "mis_compensation",
                                     "resolution",
                                     "rr_depth",
                                     "sample_border",
                                     "sample_emitters",
                                     "sample_visible",
                                     "samples_per_pass",
                                     "sampling_density",
                                     "sampling_weight",
                                     "scramble",
                                     "shading_samples",
                                     "shutter_close",
                                     "shutter_open",
                                     "silhouette_sampling_weight",
                                     "specular_reflectance_sampling_rate",
                                     "specular_transmittance_sampling_rate",
                                     "step_size",
                                     "strategy",
                                     "strength",
                                     "strict_normals",
                                     "timeout",
                                     "use_fast_approx",
                                     "use_shadowing_function",
                                     NULL};

static bool names_match(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += *a == '_';
        b += *b == '_';
        if (tolower((unsigned char)*a) != tolower((unsigned char)*b)) {
            return false;
        }
        if (*a == '\0') {
            return true;
        }
    }
}

bool is_among(const char *word, const char *const *list)
{
    while (*list && !names_match(word, *list)) {
        list++;
    }
    return *list != NULL;
}

/* Of two with one name the last counts, as in Mitsuba 0.6. */
Element *find_parameter(Element *plugin, const char *name)
{
    Element *found = NULL;
    FOR_EACH_CHILD(child, plugin)
    {
        if (names_match(child->name, name)) {
            child->is_read = true;
            found = child;
        }
    }
    return found;
}

Element *next_plugin(Element *parent, const char *tag)
{
    FOR_EACH_CHILD(child, parent)
    {
        if (!child->is_read && has_tag(child->target, tag)) {
            child->is_read = true;
            return child->target;
        }
    }
    return NULL;
}

Span parameter_span(Element *plugin, const char *name)
{
    const Element *parameter = find_parameter(plugin, name);
    return parameter ? parameter->span : plugin->span;
}

/* NULL, after an error, if the parameter has none of the tags. */
static const Element *typed_parameter(Importer *importer, Element *plugin, const char *name,
                                      const char *const *tags)
{
    const Element *parameter = find_parameter(plugin, name);
    if (parameter && !is_among(parameter->tag, tags)) {
        importer_error(importer, parameter->span, "'%s' must be given by <%s>, not <%s>",
                       parameter->name, tags[0], parameter->tag);
        return NULL;
    }
    return parameter;
}

Numbers attribute_numbers(Importer *importer, const Element *element, const char *name)
{
    static const char separators[] = " \t\r\n,:";
    Numbers numbers = {0};
    const char *at = required_attribute(importer, element, name);
    for (at += strspn(at, separators); *at; at += strspn(at, separators)) {
        double number = 0;
        Word word = {at, strcspn(at, separators)};
        at += word.length;
        if (scan_number(word.start, '.', &number) != at || !isfinite(number)) {
            importer_error(importer, element->span, "'%.*s' is not a finite number", QUOTED(word));
            break;
        }
        array_push(&numbers, number);
    }
    return numbers;
}

double attribute_number(Importer *importer, const Element *element, const char *name,
                        const char *unit)
{
    const char *text = required_attribute(importer, element, name);
    double number = 0;
    const char *end = scan_number(text + strspn(text, " "), '.', &number);
    if (end) {
        end += strspn(end, " ");
        end += strncasecmp(end, unit, strlen(unit)) == 0 ? strlen(unit) : 0;
    }
    if (!end || end[strspn(end, " ")] != '\0' || !isfinite(number)) {
        importer_error(importer, element->span, "'%.60s' is not a finite number%s", text,
                       end && *end == ',' ? "; decimals follow a point" : "");
        return 0;
    }
    return number;
}

void attribute_vector(Importer *importer, const Element *element, const char *name,
                      double vector[3])
{
    Numbers numbers = attribute_numbers(importer, element, name);
    if (numbers.count == 1 || numbers.count == 3) {
        for (size_t i = 0; i < 3; i++) {
            vector[i] = numbers.items[i % numbers.count];
        }
    } else {
        importer_error(importer, element->span, "'%s' needs one number or three, but has %zu", name,
                       numbers.count);
    }
    array_free(&numbers);
}

void element_vector(Importer *importer, const Element *element, double vector[3])
{
    static const char *const axes[] = {"x", "y", "z"};
    if (element_attribute(element, "value")) {
        attribute_vector(importer, element, "value", vector);
        return;
    }
    for (int i = 0; i < 3; i++) {
        if (element_attribute(element, axes[i])) {
            vector[i] = attribute_number(importer, element, axes[i], "");
        }
    }
}

double number_parameter(Importer *importer, Element *plugin, const char *name, double fallback)
{
    const Element *parameter = typed_parameter(importer, plugin, name, WORDS("float", "integer"));
    return parameter ? attribute_number(importer, parameter, "value", "") : fallback;
}

static int choose(Importer *importer, const Element *parameter, const char *const *choices)
{
    const char *value = required_attribute(importer, parameter, "value");
    for (int i = 0; choices[i]; i++) {
        if (strcasecmp(value, choices[i]) == 0) {
            return i;
        }
    }
    Text list = {0};
    for (int i = 0; choices[i]; i++) {
        text_append(&list, "%s'%s'", i == 0 ? "" : choices[i + 1] ? ", " : " or ", choices[i]);
    }
    importer_error(importer, parameter->span, "'%s' must be %s, not '%.60s'", parameter->name,
                   list.items, value);
    array_free(&list);
    return 0;
}

bool bool_parameter(Importer *importer, Element *plugin, const char *name, bool fallback)
{
    const Element *parameter = typed_parameter(importer, plugin, name, WORDS("boolean"));
    return parameter ? choose(importer, parameter, WORDS("false", "true")) == 1 : fallback;
}

int choice_parameter(Importer *importer, Element *plugin, const char *name,
                     const char *const *choices, int fallback)
{
    const Element *parameter = typed_parameter(importer, plugin, name, WORDS("string"));
    return parameter ? choose(importer, parameter, choices) : fallback;
}

const char *string_parameter(Importer *importer, Element *plugin, const char *name,
                             const char *fallback)
{
    const Element *parameter = typed_parameter(importer, plugin, name, WORDS("string"));
    if (parameter) {
        return required_attribute(importer, parameter, "value");
    }
    if (!fallback) {
        importer_error(importer, plugin->span, "the %s '%s' needs a '%s'", plugin->tag,
                       plugin->type, name);
    }
    return fallback ? fallback : "";
}

bool vector_parameter(Importer *importer, Element *plugin, const char *name, double vector[3])
{
    const Element *parameter = typed_parameter(importer, plugin, name, WORDS("point", "vector"));
    if (parameter) {
        vector[0] = vector[1] = vector[2] = 0;
        element_vector(importer, parameter, vector);
    }
    return parameter != NULL;
}

void ignore_parameters(Element *plugin)
{
    FOR_EACH_CHILD(child, plugin)
    {
        child->is_read = true;
    }
}

void warn_of_unread(Importer *importer, Element *plugin)
{
    FOR_EACH_CHILD(child, plugin)
    {
        if (child->is_read || is_among(child->name, tuning)) {
            continue;
        }
        if (child->name[0]) {
            importer_warn(importer, child->span, "the '%s' of the %s '%s' is ignored", child->name,
                          plugin->tag, plugin->type);
        } else {
            importer_warn(importer, child->span, "a <%s> in the %s '%s' is ignored",
                          child->target->tag, plugin->tag, plugin->type);
        }
    }
}
