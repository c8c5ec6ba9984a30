/* A source line with a caret under it. Tabs become spaces and characters are measured in terminal
 * cells, so that the caret lines up whatever precedes it. */
#include "src/diagnostics/excerpt.h"

#include <string.h>
#include <wchar.h>

#include "src/base/printable.h"
#include "src/diagnostics/phrase.h"

/* A generated file may be one enormous line, so only this many bytes around the caret are shown. */
enum { BYTES_BEFORE = 120, BYTES_AFTER = 120, TAB_WIDTH = 4 };

void text_append_printable(Text *out, const char *bytes, size_t length)
{
    array_reserve(out, length + 1);
    char *end = out->items + out->count;
    memcpy(end, bytes, length);
    out->count += make_printable(end, length);
    out->items[out->count] = '\0';
}

uint32_t excerpt_column(const Source *source, uint32_t offset)
{
    uint32_t column = 1;
    for (uint32_t i = source_line_start(source, offset); i < offset; i++) {
        column += !is_utf8_continuation(*source_at(source, i));
    }
    return column;
}

static int cells_of(const char *character, size_t size)
{
    wchar_t code = 0;
    bool is_known = mbrtowc(&code, character, size, &(mbstate_t){0}) == size && wcwidth(code) >= 0;
    return is_known ? wcwidth(code) : 1;
}

/* Writes text that begins in column `cell`, and gives the column after it. */
static int write_cells(Text *out, const char *text, const char *end, int cell)
{
    while (text < end) {
        size_t size = printable_size(text, (size_t)(end - text));
        if (size > 0) {
            text_append(out, "%.*s", (int)size, text);
            cell += cells_of(text, size);
        } else if (*text == '\t') {
            int spaces = TAB_WIDTH - cell % TAB_WIDTH;
            text_append(out, "%*s", spaces, "");
            cell += spaces;
        } else {
            text_append(out, "?");
            cell++;
        }
        text += size > 0 ? size : 1;
    }
    return cell;
}

static const char *character_start(const char *byte, const char *earliest)
{
    while (byte > earliest && is_utf8_continuation(*byte)) {
        byte--;
    }
    return byte;
}

void excerpt_write(Text *out, const Source *source, Span span, const char *color, const char *reset)
{
    const char *line = source_at(source, source_line_start(source, span.start));
    const char *mark = source_at(source, span.start);
    const char *line_end = mark + strcspn(mark, "\r\n");
    const char *first = line;
    const char *last = line_end;
    if (mark - line > BYTES_BEFORE) {
        first = character_start(mark - BYTES_BEFORE / 2, mark - BYTES_BEFORE);
    }
    if (line_end - mark > BYTES_AFTER) {
        last = character_start(mark + BYTES_AFTER, mark);
    }
    const char *mark_end = source_at(source, span.end) < last ? source_at(source, span.end) : last;

    Phrase margin = phrase("%5u", source_line_number(source, span.start));
    const char *ellipsis = first > line ? "..." : "";
    text_append(out, "%s | %s", margin.text, ellipsis);
    int from = write_cells(out, first, mark, (int)strlen(ellipsis));
    int to = write_cells(out, mark, mark_end, from);
    write_cells(out, mark_end, last, to);
    text_append(out, "%s\n", last < line_end ? "..." : "");

    text_append(out, "%*s | %*s%s^", (int)strlen(margin.text), "", from, "", color);
    for (int cell = from + 1; cell < to; cell++) {
        text_append(out, "~");
    }
    text_append(out, "%s\n", reset);
}
