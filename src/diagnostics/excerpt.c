/* A source line with a caret under it. Tabs become spaces and characters are measured in terminal
 * cells, so that the caret lines up whatever precedes it. */
#include "src/diagnostics/excerpt.h"

#include <string.h>
#include <wchar.h>

#include "src/base/printable.h"

/* A generated file may be one enormous line, so only this many bytes around the caret are shown. */
enum { BYTES_BEFORE = 120, BYTES_AFTER = 120, TAB_WIDTH = 4 };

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
static int write_cells(FILE *stream, const char *text, const char *end, int cell)
{
    while (text < end) {
        size_t size = printable_size(text, (size_t)(end - text));
        if (size > 0) {
            fwrite(text, 1, size, stream);
            cell += cells_of(text, size);
        } else if (*text == '\t') {
            cell += fprintf(stream, "%*s", TAB_WIDTH - cell % TAB_WIDTH, "");
        } else {
            cell += fprintf(stream, "?");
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

void excerpt_write(FILE *stream, const Source *source, Span span, const char *color,
                   const char *reset)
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

    int margin = fprintf(stream, "%5u", source_line_number(source, span.start));
    fputs(" | ", stream);
    int indent = first > line ? fprintf(stream, "...") : 0;
    int from = write_cells(stream, first, mark, indent);
    int to = write_cells(stream, mark, mark_end, from);
    write_cells(stream, mark_end, last, to);
    fputs(last < line_end ? "...\n" : "\n", stream);

    fprintf(stream, "%*s | %*s%s^", margin, "", from, "", color);
    for (int cell = from + 1; cell < to; cell++) {
        fputc('~', stream);
    }
    fprintf(stream, "%s\n", reset);
}
