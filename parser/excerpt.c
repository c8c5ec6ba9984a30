/* A source line with a caret under it. Tabs become spaces and characters are measured in terminal
 * cells, so that the caret lines up whatever precedes it. */
#include "parser/excerpt.h"

#include <string.h>
#include <wchar.h>

/* A generated file may be one enormous line, so only this many bytes around the caret are shown. */
enum { BYTES_BEFORE = 120, BYTES_AFTER = 120, TAB_WIDTH = 4 };

typedef struct {
    size_t size; /* in bytes */
    int cells;
    bool harmless;
} Glyph;

/* These reorder the text around them. */
static bool is_direction_control(wchar_t c)
{
    return (c >= 0x202A && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
}

static Glyph read_glyph(const char *text, const char *end)
{
    if (*text >= ' ' && *text <= '~') {
        return (Glyph){1, 1, true};
    }
    wchar_t c = 0;
    size_t room = (size_t)(end - text);
    size_t size = mbrtowc(&c, text, room, &(mbstate_t){0});
    if (size == 0 || size > room) {
        return (Glyph){1, 1, false};
    }
    bool harmless = wcwidth(c) >= 0 && !is_direction_control(c);
    return (Glyph){size, harmless ? wcwidth(c) : 1, harmless};
}

/* Standard error has no buffer, so the text goes out in runs, not by the character. */
void write_harmless(FILE *stream, const char *text, size_t length)
{
    const char *run = text;
    for (const char *end = text + length; text < end;) {
        Glyph glyph = read_glyph(text, end);
        if (!glyph.harmless) {
            fwrite(run, 1, (size_t)(text - run), stream);
            fputc(*text == '\t' ? '\t' : '?', stream);
            run = text + glyph.size;
        }
        text += glyph.size;
    }
    fwrite(run, 1, (size_t)(text - run), stream);
}

uint32_t excerpt_column(const Source *source, uint32_t offset)
{
    uint32_t column = 1;
    for (uint32_t i = source_line_start(source, offset); i < offset; i++) {
        column += !is_utf8_continuation(*source_at(source, i));
    }
    return column;
}

/* Writes text that begins in column `cell`, and gives the column after it. */
static int write_cells(FILE *stream, const char *text, const char *end, int cell)
{
    while (text < end) {
        Glyph glyph = read_glyph(text, end);
        if (*text == '\t') {
            glyph.cells = TAB_WIDTH - cell % TAB_WIDTH;
            fprintf(stream, "%*s", glyph.cells, "");
        } else {
            write_harmless(stream, text, glyph.size);
        }
        cell += glyph.cells;
        text += glyph.size;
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
