/* Writing messages: the heading, the excerpt, and the chain of calls and includes. */
#include "src/diagnostics/diagnostics.h"

#include <string.h>
#include <unistd.h>

#include "src/base/printable.h"
#include "src/diagnostics/excerpt.h"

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

static bool wants_color(FILE *stream)
{
    const char *no_color = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    bool refused = (no_color && *no_color) || (terminal && strcmp(terminal, "dumb") == 0);
    return !refused && isatty(fileno(stream));
}

void diagnostics_init(Diagnostics *diagnostics, FILE *stream, const Sources *sources)
{
    *diagnostics = (Diagnostics){
        .stream = stream,
        .sources = sources,
        .locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0),
        .color = wants_color(stream),
    };
}

void diagnostics_free(Diagnostics *diagnostics)
{
    if (diagnostics->locale) {
        freelocale(diagnostics->locale);
    }
    map_free(&diagnostics->warnings);
}

static void write_message(const Diagnostics *diagnostics, Severity severity, Span span,
                          const char *message, bool with_excerpt)
{
    FILE *stream = diagnostics->stream;
    const char *bold = diagnostics->color ? "\033[1m" : "";
    const char *color = diagnostics->color ? severities[severity].color : "";
    const char *reset = diagnostics->color ? "\033[0m" : "";
    const Source *source = sources_find(diagnostics->sources, span.start);
    const char *name = (source ? source : diagnostics->sources->items[0])->name;

    fputs(bold, stream);
    write_printable(stream, name, strlen(name));
    if (source) {
        fprintf(stream, ":%u:%u", source_line_number(source, span.start),
                excerpt_column(source, span.start));
    }
    fprintf(stream, ": %s%s:%s ", color, severities[severity].label, reset);
    write_printable(stream, message, strlen(message));
    fputc('\n', stream);
    if (source && with_excerpt) {
        excerpt_write(stream, source, span, color, reset);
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
    if (!link->function) {
        note_at(diagnostics, link->site, "in the file included from here");
    } else if (count == 1) {
        note_at(diagnostics, link->site, "in '%s', called from here", link->function);
    } else {
        note_at(diagnostics, link->site, "in '%s', called from here, %d calls deep", link->function,
                count);
    }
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
            hint_at(diagnostics, link->site, "(and %d more in between)", hidden);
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
    locale_t users_locale = uselocale(diagnostics->locale);
    char message[MESSAGE_SIZE];
    vsnprintf(message, sizeof message, format, arguments);
    if (severity != SEVERITY_NOTE) {
        diagnostics->muted =
            severity == SEVERITY_WARNING && is_repeat(diagnostics, place.span, message);
    }
    if (!diagnostics->muted) {
        flockfile(diagnostics->stream);
        write_message(diagnostics, severity, place.span, message, with_excerpt);
        write_chain(diagnostics, place.trace);
        funlockfile(diagnostics->stream);
    }
    uselocale(users_locale);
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
