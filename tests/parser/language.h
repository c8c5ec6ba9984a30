/* Evaluates a scene's text in the test's own process, and keeps all that it wrote. */
#pragma once

#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "parser/document.h"
#include "src/base/memory.h"
#include "src/base/runtime.h"
#include "tests/support/scratch.h"

/* It lasts until the next one is made. */
typedef struct {
    Document *document; /* NULL if it did not open */
    Error error;
    char *output; /* diagnostics, and what the scene printed */
    size_t output_size;
    FILE *stream;
    Log log;
} Outcome;

static inline void write_to_stream(void *stream, LogLevel level, const char *text)
{
    (void)level;
    fputs(text, stream);
    fflush(stream);
}

/* Closes the last outcome, and sends the thread's log to a new one. */
static inline Outcome *new_outcome(void)
{
    static Outcome outcome;
    if (outcome.stream) {
        document_close(outcome.document);
        fclose(outcome.stream);
        free(outcome.output);
    }
    outcome = (Outcome){0};
    outcome.stream = open_memstream(&outcome.output, &outcome.output_size);
    fflush(outcome.stream);
    outcome.log = (Log){.write = write_to_stream, .user = outcome.stream};
    runtime_set_log(&outcome.log);
    return &outcome;
}

static inline Outcome *evaluate_with(DocumentOptions options)
{
    Outcome *outcome = new_outcome();
    outcome->document = document_open(&options, &outcome->error);
    if (outcome->document) {
        document_evaluate(outcome->document, 1, &outcome->error);
    }
    return outcome;
}

/* The text becomes scene.scn in the scratch folder, which becomes the current one. */
static inline DocumentOptions scene_options(const char *text)
{
    scratch_write("scene.scn", text);
    cr_assert_eq(chdir(scratch_folder()), 0);
    return (DocumentOptions){.path = "scene.scn"};
}

static inline Outcome *evaluate_text(const char *text)
{
    return evaluate_with(scene_options(text));
}

static inline Outcome *expect_valid(Outcome *outcome)
{
    cr_assert_eq(outcome->error.status, STATUS_OK, "%s%s", outcome->output, outcome->error.message);
    return outcome;
}

static inline Document *sound_document(const char *text)
{
    return expect_valid(evaluate_text(text))->document;
}

static inline const Node *only_node(const char *text)
{
    NodeList nodes = description_nodes(document_description(sound_document(text)));
    cr_assert_eq(nodes.count, 1, "%s", text);
    return nodes.items[0];
}

static inline void expect_printed(const char *text, const char *expected)
{
    const char *output = expect_valid(evaluate_text(text))->output;
    cr_expect_str_eq(output, expected, "%.200s\nprinted: %s\nexpected: %s", text, output, expected);
}

#define expect_value(expression, expected) expect_printed("print(" expression ")", expected "\n")

static inline int count_errors(const Outcome *outcome)
{
    int count = 0;
    for (const char *at = outcome->output; (at = strstr(at, ": error: ")); at++) {
        count++;
    }
    return count;
}

static inline void expect_shown(const Outcome *outcome, const char *words)
{
    cr_expect(strstr(outcome->output, words), "no \"%s\" in:\n%s", words, outcome->output);
}

/* The scene must fail with exactly one error, and `words` among its messages. */
static inline Outcome *expect_error(const char *text, const char *words)
{
    Outcome *outcome = evaluate_text(text);
    cr_expect_eq(outcome->error.status, STATUS_BAD_SCENE, "%.200s", text);
    cr_expect_str_empty(outcome->error.message);
    cr_expect_eq(count_errors(outcome), 1, "%.200s\n%s", text, outcome->output);
    expect_shown(outcome, words);
    return outcome;
}

/* `start`, `opening` so many times, `middle`, and `closing` as often. It lasts until the next call.
 */
static inline const char *nest(const char *start, const char *opening, int times,
                               const char *middle, const char *closing)
{
    static char *text;
    size_t size = 0;
    free(text);
    FILE *stream = open_memstream(&text, &size);
    fputs(start, stream);
    for (int i = 0; i < times; i++) {
        fputs(opening, stream);
    }
    fputs(middle, stream);
    for (int i = 0; i < times; i++) {
        fputs(closing, stream);
    }
    fclose(stream);
    return text;
}
