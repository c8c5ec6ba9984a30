/* Writing messages: the heading, the excerpt, and the chain of calls and includes. */
#include "src/diagnostics/diagnostics.h"

#include <string.h>

#include "src/description/node.h"
#include "src/diagnostics/excerpt.h"
#include "src/diagnostics/phrase.h"
#include "src/diagnostics/plain_locale.h"

/* A long chain is shown by its two ends. */
enum { CHAIN_END_LINKS = 3, MESSAGE_SIZE = 2048 };

static const struct {
    const char *label;
    const char *color;
} severities[] = {
    [SEVERITY_ERROR] = {"error", "\033[1;31m"},
    [SEVERITY_WARNING] = {"warning", "\033[1;35m"},
    [SEVERITY_NOTE] = {"note", "\033[1;36m"},
};

void diagnostics_free(Diagnostics *diagnostics)
{
    array_free(&diagnostics->text);
    map_free(&diagnostics->warnings);
}

/* "scene.scn:3:7", "node 3 (sphere)", or the scene's name. */
static void write_location(Diagnostics *diagnostics, const Source *source, Span span)
{
    Text *text = &diagnostics->text;
    if (is_built_offset(span.start)) {
        text_append(text, "node %u (%s)", span.start - FIRST_BUILT_OFFSET,
                    node_type_name(span.end));
        return;
    }
    const char *name = source ? source->name : diagnostics->scene_name;
    text_append_printable(text, name, strlen(name));
    if (source) {
        text_append(text, ":%u:%u", source_line_number(source, span.start),
                    excerpt_column(source, span.start));
    }
}

static void write_message(Diagnostics *diagnostics, Severity severity, Span span,
                          const char *message, bool with_excerpt)
{
    Text *text = &diagnostics->text;
    const char *bold = log_has_color() ? "\033[1m" : "";
    const char *color = log_has_color() ? severities[severity].color : "";
    const char *reset = log_has_color() ? "\033[0m" : "";
    const Source *source = sources_find(diagnostics->sources, span.start);

    text_append(text, "%s", bold);
    write_location(diagnostics, source, span);
    text_append(text, ": %s%s:%s ", color, severities[severity].label, reset);
    text_append_printable(text, message, strlen(message));
    text_append(text, "\n");
    if (source && with_excerpt) {
        excerpt_write(text, source, span, color, reset);
    }
}

/* Skips the links of a recursion, which all have one site, and counts them. */
static const Trace *skip_run(const Trace *trace, int *count)
{
    uint32_t site = trace->site.start;
    for (*count = 0; trace && trace->site.start == site; trace = trace->outer) {
        ++*count;
    }
    return trace;
}

static void write_run(Diagnostics *diagnostics, const Trace *link, int count)
{
    char message[MESSAGE_SIZE];
    if (!link->function) {
        snprintf(message, sizeof message, "in the file included from here");
    } else {
        snprintf(message, sizeof message, "in '%s', called from here%s", link->function,
                 count == 1 ? "" : phrase(", %d calls deep", count).text);
    }
    write_message(diagnostics, SEVERITY_NOTE, link->site, message, true);
}

static void write_chain(Diagnostics *diagnostics, const Trace *trace)
{
    int run_count = 0;
    int count = 0;
    for (const Trace *link = trace; link; link = skip_run(link, &count)) {
        run_count++;
    }
    int hidden = 0;
    for (int i = 0; trace; i++) {
        const Trace *link = trace;
        trace = skip_run(link, &count);
        if (i >= CHAIN_END_LINKS && i < run_count - CHAIN_END_LINKS) {
            hidden += count;
            continue;
        }
        if (hidden > 0) {
            write_message(diagnostics, SEVERITY_NOTE, link->site,
                          phrase("(and %d more in between)", hidden).text, false);
            hidden = 0;
        }
        write_run(diagnostics, link, count);
    }
}

static bool is_repeat(Diagnostics *diagnostics, Span span, const char *message)
{
    uint64_t key = hash_bytes(span.start, message, strlen(message));
    return !map_add(&diagnostics->warnings, &key, sizeof key);
}

static void show(Diagnostics *diagnostics, Severity severity, Place place, bool with_excerpt,
                 const char *format, va_list arguments)
{
    Cleanup locale;
    plain_locale_push(&locale);
    char message[MESSAGE_SIZE];
    vsnprintf(message, sizeof message, format, arguments);
    if (severity != SEVERITY_NOTE) {
        diagnostics->span = place.span;
        diagnostics->level = severity == SEVERITY_ERROR ? LOG_ERROR : LOG_WARNING;
        diagnostics->muted =
            severity == SEVERITY_WARNING && is_repeat(diagnostics, place.span, message);
    }
    if (!diagnostics->muted) {
        diagnostics->text.count = 0;
        write_message(diagnostics, severity, place.span, message, with_excerpt);
        write_chain(diagnostics, place.trace);
        log_text(diagnostics->level, diagnostics->text.items);
    }
    cleanup_pop(&locale);
}

void report_list(Diagnostics *diagnostics, Severity severity, Place place, const char *format,
                 va_list arguments)
{
    show(diagnostics, severity, place, true, format, arguments);
}

void error_at(Diagnostics *diagnostics, Place place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    show(diagnostics, SEVERITY_ERROR, place, true, format, arguments);
    va_end(arguments);
}

void note_at(Diagnostics *diagnostics, Span span, const char *format, ...)
{
    if (is_built_offset(span.start) && span.start == diagnostics->span.start) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    show(diagnostics, SEVERITY_NOTE, (Place){span, NULL}, true, format, arguments);
    va_end(arguments);
}

void hint_at(Diagnostics *diagnostics, Span span, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    show(diagnostics, SEVERITY_NOTE, (Place){span, NULL}, false, format, arguments);
    va_end(arguments);
}

void note_decimal_comma(Diagnostics *diagnostics, Span span)
{
    const Source *source = sources_find(diagnostics->sources, span.start);
    for (uint32_t offset = span.start; source && offset < span.end; offset++) {
        if (source_has_decimal_comma(source, offset)) {
            note_at(diagnostics, (Span){offset, offset + 1},
                    "if this is a decimal comma, write a point");
            return;
        }
    }
}
