/* Reading sources, and finding places in them. */
#include "src/diagnostics/source.h"

#include <errno.h>
#include <string.h>

#include "src/base/memory.h"
#include "src/base/path.h"
#include "src/description/limits.h"

enum { READ_SIZE = 1 << 16 };

/* A gap of one byte gives the end of each source an offset of its own. */
static uint32_t next_base(const Sources *sources)
{
    const Source *last = sources->count ? sources->items[sources->count - 1] : NULL;
    return last ? last->base + last->length + 1 : 1;
}

/* Takes over the text. */
static const Source *add_source(Sources *sources, SourceKind kind, const char *name, char *text,
                                size_t length)
{
    if (strncmp(text, "\xEF\xBB\xBF", 3) == 0) {
        length -= 3;
        memmove(text, text + 3, length + 1);
    }
    Source *source = allocate(1, sizeof *source);
    *source = (Source){
        .name = format_text("%s", name),
        .folder = path_folder(name),
        .text = text,
        .length = (uint32_t)length,
        .base = next_base(sources),
        .index = (uint32_t)sources->count,
        .kind = kind,
    };
    array_push(sources, source);
    return source;
}

static char *read_all(FILE *stream, size_t already_read, size_t *length)
{
    ARRAY(char) text = {0};
    size_t got = READ_SIZE;
    while (got == READ_SIZE && already_read + text.count <= LIMIT_TEXT_BYTES) {
        array_reserve(&text, READ_SIZE + 1);
        got = fread(text.items + text.count, 1, READ_SIZE, stream);
        text.count += got;
    }
    if (ferror(stream) || already_read + text.count > LIMIT_TEXT_BYTES) {
        int cause = ferror(stream) ? errno : EFBIG;
        array_free(&text);
        errno = cause;
        return NULL;
    }
    text.items[text.count] = '\0';
    *length = text.count;
    return reallocate(text.items, text.count + 1, 1);
}

const Source *sources_read(Sources *sources, FILE *stream, const char *path)
{
    size_t length = 0;
    char *text = read_all(stream, next_base(sources), &length);
    if (!text) {
        return NULL;
    }
    return path ? add_source(sources, SOURCE_FILE, path, text, length)
                : add_source(sources, SOURCE_STDIN, "<stdin>", text, length);
}

const Source *sources_adopt(Sources *sources, const char *path, char *text, size_t length)
{
    if (next_base(sources) + length > LIMIT_TEXT_BYTES) {
        release(text);
        errno = EFBIG;
        return NULL;
    }
    return add_source(sources, SOURCE_FILE, path, text, length);
}

const Source *sources_add_text(Sources *sources, SourceKind kind, const char *name,
                               const char *text)
{
    size_t length = strlen(text);
    if (next_base(sources) + length > LIMIT_TEXT_BYTES) {
        errno = EFBIG;
        return NULL;
    }
    return add_source(sources, kind, name, memcpy(allocate(length + 1, 1), text, length), length);
}

const Source *sources_find(const Sources *sources, uint32_t offset)
{
    size_t low = 0;
    size_t high = sources->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (sources->items[middle]->base <= offset) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low > 0 && !is_built_offset(offset) ? sources->items[low - 1] : NULL;
}

void sources_free(Sources *sources)
{
    for (size_t i = 0; i < sources->count; i++) {
        release(sources->items[i]->name);
        release(sources->items[i]->folder);
        release(sources->items[i]->text);
        release(sources->items[i]);
    }
    array_free(sources);
}

/* Lines are counted only when a message needs one, so a valid scene pays nothing for them. */
uint32_t source_line_number(const Source *source, uint32_t offset)
{
    uint32_t line = 1;
    for (const char *c = source->text; c < source_at(source, offset); c++) {
        line += c[0] == '\n' || (c[0] == '\r' && c[1] != '\n');
    }
    return line;
}

uint32_t source_line_start(const Source *source, uint32_t offset)
{
    while (offset > source->base && !is_line_break(*source_at(source, offset - 1))) {
        offset--;
    }
    return offset;
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

bool source_has_decimal_comma(const Source *source, uint32_t offset)
{
    const char *c = source_at(source, offset);
    return c > source->text && c[0] == ',' && is_digit(c[-1]) && is_digit(c[1]);
}
