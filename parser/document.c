/* A document: a parsed program, and the description that it is evaluated into. */
#include "parser/document.h"

#include "parser/eval/evaluation.h"

struct Document {
    Program program;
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
    return evaluate_program(&document->program, frame, error);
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
