/* A document: a parsed program, and the description that it is evaluated into. */
#include "parser/document.h"

#include "parser/keys.h"

struct Document {
    Program program;
    Evaluation evaluation; /* the last, at its frame's own time */
    double shutter;        /* that the description's timeline is for; below 0 before it has one */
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
    description_clear(document->program.description);
    document->evaluation = (Evaluation){.frame = frame, .time = frame};
    document->shutter = -1;
    if (!evaluate_program(&document->program, &document->evaluation, error)) {
        return false;
    }
    if (!document->evaluation.reads_time) {
        warn_of_stillness(document->program.description);
    }
    return document_open_shutter(document, 0, error);
}

static double shutter_of_view(const Document *document, size_t view)
{
    NodeList cameras = description_cameras(document->program.description);
    return view < cameras.count ? node_number(cameras.items[view], PROP_SHUTTER) : 0;
}

bool document_suits_view(const Document *document, size_t view)
{
    return !document->evaluation.reads_time || shutter_of_view(document, view) == document->shutter;
}

bool document_open_shutter(Document *document, size_t view, Error *error)
{
    if (document_suits_view(document, view)) {
        return true;
    }
    document->shutter = shutter_of_view(document, view);
    return evaluate_keys(&document->program, &document->evaluation, document->shutter, error);
}

void document_close(Document *document)
{
    if (document) {
        program_free(&document->program);
        release(document);
    }
}

Description *document_description(Document *document)
{
    return document->program.description;
}
