#include "src/import/xml.h"

#include <expat.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "src/base/runtime.h"
#include "src/base/shared_library.h"
#include "src/import/cursor.h"

enum { PIECE_BYTES = 1 << 20 }; /* expat copies what it is given */

#define FUNCTIONS(X)                  \
    X(XML_ErrorString)                \
    X(XML_GetCurrentByteCount)        \
    X(XML_GetCurrentByteIndex)        \
    X(XML_GetCurrentLineNumber)       \
    X(XML_GetErrorCode)               \
    X(XML_Parse)                      \
    X(XML_ParserCreate)               \
    X(XML_ParserFree)                 \
    X(XML_SetElementHandler)          \
    X(XML_SetStartDoctypeDeclHandler) \
    X(XML_SetUserData)                \
    X(XML_StopParser)

struct XmlParser {
    struct {
        FUNCTIONS(SHARED_POINTER)
    } expat;
    XML_Parser handle;
    const Contents *contents;
    XmlHandlers handlers;
    Error *error;
    bool has_failed;
};

static const char *without_prefix(const char *name)
{
    const char *colon = strchr(name, ':');
    return colon ? colon + 1 : name;
}

size_t xml_offset(const XmlElement *element)
{
    XML_Index index = element->parser->expat.XML_GetCurrentByteIndex(element->parser->handle);
    return index > 0 ? (size_t)index : 0;
}

size_t xml_length(const XmlElement *element)
{
    return (size_t)element->parser->expat.XML_GetCurrentByteCount(element->parser->handle);
}

const char *xml_attribute(const XmlElement *element, const char *name)
{
    for (const char **attribute = element->attributes; *attribute; attribute += 2) {
        if (strcmp(without_prefix(attribute[0]), name) == 0 &&
            strncmp(attribute[0], "xmlns:", strlen("xmlns:")) != 0) {
            return attribute[1];
        }
    }
    return NULL;
}

/* expat has made all white space in an attribute into spaces. */
size_t xml_numbers(const XmlElement *element, const char *name, double *numbers, size_t most)
{
    const char *at = xml_attribute(element, name);
    for (size_t count = 0; at; count++) {
        at += strspn(at, " ");
        if (*at == '\0') {
            return count;
        }
        at = count < most ? scan_number(at, '.', &numbers[count]) : NULL;
        at = at && isfinite(numbers[count]) ? at : NULL;
    }
    return 0;
}

void xml_set_error(const XmlElement *element, const char *format, ...)
{
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    const XmlParser *parser = element->parser;
    if (parser->handlers.fault) {
        *parser->handlers.fault = xml_offset(element);
        error_set(parser->error, STATUS_BAD_SCENE, "%s", message);
        return;
    }
    error_set(parser->error, STATUS_BAD_SCENE, "%s:%lu: %s", parser->contents->path,
              (unsigned long)parser->expat.XML_GetCurrentLineNumber(parser->handle), message);
}

static void on_start(void *user, const char *name, const char **attributes)
{
    XmlParser *parser = user;
    XmlElement element = {without_prefix(name), attributes, parser};
    parser->has_failed =
        parser->has_failed || !parser->handlers.start(parser->handlers.reader, &element);
}

static void on_end(void *user, const char *name)
{
    XmlParser *parser = user;
    XmlElement element = {without_prefix(name), (const char *[]){NULL}, parser};
    parser->has_failed =
        parser->has_failed ||
        (parser->handlers.end && !parser->handlers.end(parser->handlers.reader, &element));
}

static void on_doctype(void *user, const char *name, const char *system_id, const char *public_id,
                       int has_internal_subset)
{
    (void)name;
    (void)public_id;
    XmlParser *parser = user;
    if (system_id || has_internal_subset) {
        xml_set_error(&(XmlElement){.parser = parser},
                      "a DOCTYPE with declarations is refused, since it may define entities");
        parser->has_failed = true;
        parser->expat.XML_StopParser(parser->handle, XML_FALSE);
    }
}

static bool parse(XmlParser *parser)
{
    const Contents *contents = parser->contents;
    bool is_well_formed = true;
    for (size_t at = 0; at <= contents->size && is_well_formed && !parser->has_failed;
         at += PIECE_BYTES) {
        bool is_last = contents->size - at < PIECE_BYTES;
        int size = is_last ? (int)(contents->size - at) : PIECE_BYTES;
        is_well_formed = parser->expat.XML_Parse(parser->handle, contents->bytes + at, size,
                                                 is_last) == XML_STATUS_OK;
    }
    if (is_well_formed || parser->has_failed) {
        return !parser->has_failed;
    }
    enum XML_Error code = parser->expat.XML_GetErrorCode(parser->handle);
    if (code == XML_ERROR_NO_MEMORY) {
        out_of_memory();
    }
    return xml_fail(&(XmlElement){.parser = parser}, "the XML is damaged: %s",
                    parser->expat.XML_ErrorString(code));
}

static void free_parser(void *argument)
{
    XmlParser *parser = argument;
    parser->expat.XML_ParserFree(parser->handle);
}

bool xml_read(const Contents *contents, XmlHandlers handlers, Error *error)
{
    static const char *const names[] = {FUNCTIONS(SHARED_NAME) NULL};
    static const SharedLibrary expat = {EXPAT_SONAME, "XML", "libexpat1", names};
    XmlParser parser = {.contents = contents, .handlers = handlers, .error = error};
    if (!shared_library_load(&expat, &parser.expat, contents->path, error)) {
        return false;
    }
    parser.handle = parser.expat.XML_ParserCreate(NULL);
    if (!parser.handle) {
        out_of_memory();
    }
    Cleanup cleanup;
    cleanup_push(&cleanup, free_parser, &parser);
    parser.expat.XML_SetUserData(parser.handle, &parser);
    parser.expat.XML_SetElementHandler(parser.handle, on_start, on_end);
    parser.expat.XML_SetStartDoctypeDeclHandler(parser.handle, on_doctype);
    bool ok = parse(&parser);
    cleanup_pop(&cleanup);
    return ok;
}
