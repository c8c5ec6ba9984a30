/* A document: a program, and its latest evaluation. */
#include "parser/document.h"

#include "parser/eval/evaluation.h"
#include "src/base/memory.h"
#include "src/description/node_layout.h"

struct Description {
    Program program;
    Evaluation evaluation;
};

struct Document {
    Description description;
};

Document *document_open(const DocumentOptions *options, Error *error)
{
    Document *document = allocate(1, sizeof *document);
    if (!program_open(&document->description.program, options, error)) {
        document_close(document);
        return NULL;
    }
    return document;
}

bool document_evaluate(Document *document, int frame, Error *error)
{
    evaluation_free(&document->description.evaluation);
    return evaluate_program(&document->description.program, frame,
                            &document->description.evaluation, error);
}

void document_close(Document *document)
{
    if (document) {
        evaluation_free(&document->description.evaluation);
        program_free(&document->description.program);
        release(document);
    }
}

Description *document_description(Document *document)
{
    return &document->description;
}

NodeList description_nodes(const Description *description)
{
    return (NodeList){description->evaluation.nodes.items, description->evaluation.nodes.count};
}

bool description_reads_frame(const Description *description)
{
    return description->evaluation.reads_frame;
}

const Node *description_film(const Description *description)
{
    static const Node plain_film = {.type = NODE_FILM};
    const Node *film = description->evaluation.setup[SETUP_FILM];
    return film ? film : &plain_film;
}

const Node *description_integrator(const Description *description)
{
    static const Node plain_path = {.type = NODE_PATH};
    const Node *integrator = description->evaluation.setup[SETUP_INTEGRATOR];
    return integrator ? integrator : &plain_path;
}

const Node *description_camera(const Description *description)
{
    return description->evaluation.setup[SETUP_CAMERA];
}

const char *const *description_files(const Description *description, size_t *count)
{
    *count = description->evaluation.files.count;
    return description->evaluation.files.items;
}

const Param *description_params(const Description *description, size_t *count)
{
    *count = description->evaluation.params.count;
    return description->evaluation.params.items;
}

bool description_error(Description *description, Error *error, Place place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report_list(&description->program.diagnostics, SEVERITY_ERROR, place, format, arguments);
    va_end(arguments);
    return fail(error, STATUS_BAD_SCENE, "%s", "");
}

void description_warning(Description *description, Place place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report_list(&description->program.diagnostics, SEVERITY_WARNING, place, format, arguments);
    va_end(arguments);
}

void description_note(Description *description, Place place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report_list(&description->program.diagnostics, SEVERITY_NOTE, place, format, arguments);
    va_end(arguments);
}

const char *description_find_file(Description *description, const Node *node, Property property,
                                  Error *error)
{
    const Setting *name = node_setting(node, property);
    const char *path = program_find_file(&description->program, name->count, name->text,
                                         node_property_place(node, property));
    if (!path) {
        error_set(error, STATUS_BAD_SCENE, "%s", "");
    }
    return path;
}
