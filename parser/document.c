/* A document: a program, and its latest evaluation. */
#include "parser/document.h"

#include "parser/eval/evaluation.h"
#include "src/base/memory.h"
#include "src/description/node_layout.h"

struct Document {
    Program program;
    Evaluation evaluation;
};

Document *document_open(const DocumentOptions *options, Error *error)
{
    Document *document = allocate(1, sizeof *document);
    if (!program_open(&document->program, options, error)) {
        document_close(document);
        return NULL;
    }
    return document;
}

bool document_evaluate(Document *document, int frame, Error *error)
{
    evaluation_free(&document->evaluation);
    return evaluate_program(&document->program, frame, &document->evaluation, error);
}

void document_close(Document *document)
{
    if (document) {
        evaluation_free(&document->evaluation);
        program_free(&document->program);
        free(document);
    }
}

NodeList document_nodes(const Document *document)
{
    return (NodeList){document->evaluation.nodes.items, document->evaluation.nodes.count};
}

bool document_reads_frame(const Document *document)
{
    return document->evaluation.reads_frame;
}

const Node *document_film(const Document *document)
{
    static const Node plain_film = {.type = NODE_FILM};
    const Node *film = document->evaluation.setup[SETUP_FILM];
    return film ? film : &plain_film;
}

const Node *document_integrator(const Document *document)
{
    static const Node plain_path = {.type = NODE_PATH};
    const Node *integrator = document->evaluation.setup[SETUP_INTEGRATOR];
    return integrator ? integrator : &plain_path;
}

const Node *document_camera(const Document *document)
{
    return document->evaluation.setup[SETUP_CAMERA];
}

const char *const *document_files(const Document *document, size_t *count)
{
    *count = document->evaluation.files.count;
    return document->evaluation.files.items;
}

const DocumentParam *document_params(const Document *document, size_t *count)
{
    *count = document->evaluation.params.count;
    return document->evaluation.params.items;
}

bool document_error(Document *document, Error *error, Place place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report_list(&document->program.diagnostics, SEVERITY_ERROR, place, format, arguments);
    va_end(arguments);
    return fail(error, STATUS_BAD_SCENE, "%s", "");
}

void document_warning(Document *document, Place place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report_list(&document->program.diagnostics, SEVERITY_WARNING, place, format, arguments);
    va_end(arguments);
}

void document_note(Document *document, Place place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report_list(&document->program.diagnostics, SEVERITY_NOTE, place, format, arguments);
    va_end(arguments);
}

const char *document_find_file(Document *document, const Node *node, Property property,
                               Error *error)
{
    const Setting *name = node_setting(node, property);
    const char *path = program_find_file(&document->program, name->count, name->text,
                                         node_property_place(node, property));
    if (!path) {
        error_set(error, STATUS_BAD_SCENE, "%s", "");
    }
    return path;
}
