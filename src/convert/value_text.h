/* Values that hold no node, as the scene language writes them. */
#pragma once

#include "src/base/text.h"
#include "src/description/node_layout.h"

enum { LINE_WIDTH = 100, INDENT_WIDTH = 4 };

/* In place of an indent, for text that must stay on one line. */
enum { ONE_LINE = -1 };

void write_line_break(Text *text, int indent);

/* The fewest digits that read back as the same number. */
void write_number(Text *text, double number);

/* "[1, 2, 3]", or "1" if that may stand for all and they are alike. */
void write_vector(Text *text, const double *numbers, size_t count, bool may_broadcast);

/* The language has no escapes, so a string cannot hold a quote or a line break. */
bool is_quotable(const char *string);

/* Puts an apostrophe or a space for those. */
void write_string(Text *text, const char *string);

/* "# words", with '?' for whatever could end the line or drive a terminal. */
void write_comment(Text *text, const char *words);

/* Whether leaving the setting out would change nothing. */
bool is_default(NodeType type, const Setting *setting);

/* `indent` is that of the line on which the value begins. With ONE_LINE, a list stops once it is
 * longer than a line, and the text is then of no use. */
void write_plain_value(Text *text, NodeType type, const Setting *setting, int indent);
