/* Reads XML with expat, an element at a time. Names come without their namespaces. A document
 * type with declarations is refused, so no entity is ever expanded or fetched. */
#pragma once

#include "src/import/contents.h"

typedef struct XmlParser XmlParser;

typedef struct {
    const char *name;
    const char **attributes; /* names and values in turn, and then NULL */
    const XmlParser *parser;
} XmlElement;

/* Each gives false, having set the error, to stop. */
typedef struct {
    bool (*start)(void *reader, const XmlElement *element);
    bool (*end)(void *reader, const XmlElement *element); /* gets no attributes; may be NULL */
    void *reader;
    size_t *fault; /* unless NULL, it gets an error's offset, which the message then lacks */
} XmlHandlers;

bool xml_read(const Contents *contents, XmlHandlers handlers, Error *error);

/* Where the tag that is being handled lies in the file, in bytes. */
size_t xml_offset(const XmlElement *element);
size_t xml_length(const XmlElement *element);

/* NULL if the element lacks it. */
const char *xml_attribute(const XmlElement *element, const char *name);

/* Reads a list of at most `most` finite numbers. Gives their count, which is 0 if the attribute is
 * missing or has anything else. */
size_t xml_numbers(const XmlElement *element, const char *name, double *numbers, size_t most);

/* Sets the error, with the file's name and the element's line. */
PRINTF_LIKE(2) void xml_set_error(const XmlElement *element, const char *format, ...);
#define xml_fail(element, ...) (xml_set_error(element, __VA_ARGS__), false)
