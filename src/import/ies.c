/* A file is lines of free text, a line that starts with TILT=, and then only numbers, which may be
 * broken into lines anywhere. */
#include "src/import/ies.h"

#include <math.h>

#include "src/import/cursor.h"

enum { TYPE_C = 1, TYPE_B = 2, TYPE_A = 3 };

/* The last is the mark with which DOS ended a file. */
#define WHITE_SPACE " \t\r\n\f\x1A"

/* In degrees: files round the angles at which a symmetry ends. */
#define ANGLE_TOLERANCE 0.01f

typedef struct {
    Cursor cursor;
    char decimal_mark;
    uint32_t vertical_count;
    uint32_t horizontal_count;
} Reader;

/* Leaves the cursor on the line after it. */
static bool find_tilt_line(Cursor *cursor, bool *has_tilt_table)
{
    for (; *cursor->at != '\0'; cursor_next_line(cursor)) {
        const char *at = cursor->at + strspn(cursor->at, " \t\"");
        if (strncasecmp(at, "TILT", 4) != 0) {
            continue;
        }
        at += 4 + strspn(at + 4, " \t");
        if (*at == '=') {
            at += 1 + strspn(at + 1, " \t<");
            *has_tilt_table = word_is((Word){at, strcspn(at, WHITE_SPACE ">,;\"")}, "INCLUDE");
            cursor_next_line(cursor);
            return true;
        }
    }
    if (!cursor_at_end(cursor)) {
        return cursor_fail(cursor,
                           "the file has a zero byte, so it is damaged, binary or UTF-16 text");
    }
    return cursor_fail(cursor, "there is no line that starts with TILT=, so this is not an IES "
                               "LM-63 file, or it is cut off");
}

/* Commas may part the numbers. But they are decimal commas if no number has a point, and each comma
 * stands alone between the digits of a word. */
static char decimal_mark_of(const char *text)
{
    bool word_has_comma = false;
    for (const char *at = text; *at != '\0'; at++) {
        if (*at == '.' || (*at == ',' && (word_has_comma || !is_digit(at[1])))) {
            return '.';
        }
        word_has_comma = *at == ',' || (word_has_comma && !strchr(WHITE_SPACE ";", *at));
    }
    return ',';
}

static const char *separators(const Reader *reader)
{
    return reader->decimal_mark == ',' ? WHITE_SPACE ";" : WHITE_SPACE ";,";
}

/* Where columns have a fixed width, only its sign may part a number from the last. */
static bool read_number(Reader *reader, const char *what, float *number)
{
    Cursor *cursor = &reader->cursor;
    cursor->at += strspn(cursor->at, separators(reader));
    if (*cursor->at == '\0') {
        return cursor_fail(cursor, "the file is %s where %s should be",
                           cursor_at_end(cursor) ? "cut off" : "damaged by a zero byte", what);
    }
    double value = 0;
    const char *end = scan_number(cursor->at, reader->decimal_mark, &value);
    if (!end || (*end != '-' && !strchr(separators(reader), *end)) || !(fabs(value) < 1e30)) {
        Word word = {cursor->at, strcspn(cursor->at, separators(reader))};
        return cursor_fail(cursor, "expected %s, not '%.*s'", what, QUOTED(word));
    }
    cursor->at = end;
    *number = (float)value;
    return true;
}

static bool skip_numbers(Reader *reader, const char *what, uint32_t count)
{
    float unused = 0.0f;
    bool is_good = true;
    for (uint32_t i = 0; is_good && i < count; i++) {
        is_good = read_number(reader, what, &unused);
    }
    return is_good;
}

static bool read_count(Reader *reader, const char *what, uint32_t least, uint32_t *count)
{
    float number = 0.0f;
    if (!read_number(reader, what, &number)) {
        return false;
    }
    if (number < (float)least || number > IES_MAX_ANGLES || number != floorf(number)) {
        return cursor_fail(&reader->cursor, "%s must be a whole number from %u to %d, not %g", what,
                           least, IES_MAX_ANGLES, (double)number);
    }
    *count = (uint32_t)number;
    return true;
}

/* It scales the whole output by how the lamp is tilted. Like the multiplier and the ballast factor,
 * that is lost when the peak becomes 1. */
static bool skip_tilt_table(Reader *reader)
{
    uint32_t count = 0;
    return skip_numbers(reader, "the lamp's orientation", 1) &&
           read_count(reader, "the number of tilt angles", 0, &count) &&
           skip_numbers(reader, "a tilt angle or its factor", 2 * count);
}

static bool read_type(Reader *reader)
{
    float type = 0.0f;
    if (!read_number(reader, "the photometric type", &type)) {
        return false;
    }
    if (type == TYPE_A || type == TYPE_B) {
        return cursor_fail(
            &reader->cursor,
            "this photometry is of type %c; convert it to type C, which alone is read",
            type == TYPE_A ? 'A' : 'B');
    }
    return type == TYPE_C ||
           cursor_fail(&reader->cursor, "the photometric type must be 1, for type C, not %g",
                       (double)type);
}

static bool read_header(Reader *reader)
{
    return skip_numbers(reader, "the number of lamps, their lumens or the multiplier", 3) &&
           read_count(reader, "the number of vertical angles", 2, &reader->vertical_count) &&
           read_count(reader, "the number of horizontal angles", 1, &reader->horizontal_count) &&
           read_type(reader) && skip_numbers(reader, "the luminaire's unit, size or power", 7);
}

static bool read_vertical_angles(Reader *reader, FloatList *angles)
{
    for (uint32_t i = 0; i < reader->vertical_count; i++) {
        float angle = 0.0f;
        if (!read_number(reader, "a vertical angle", &angle)) {
            return false;
        }
        if (angle < (i > 0 ? angles->items[i - 1] : 0.0f) || angle > 180.0f + ANGLE_TOLERANCE) {
            return cursor_fail(&reader->cursor,
                               "the vertical angles must rise from 0 to 180, but number %u is %g",
                               i + 1, (double)angle);
        }
        array_push(angles, fminf(angle, 180.0f));
    }
    return angles->items[angles->count - 1] > angles->items[0] ||
           cursor_fail(&reader->cursor, "the vertical angles must rise, but all are the same");
}

/* They may pass through 0, as from 270 to 90. */
static bool read_horizontal_angles(Reader *reader, FloatList *planes)
{
    for (uint32_t i = 0; i < reader->horizontal_count; i++) {
        float angle = 0.0f;
        if (!read_number(reader, "a horizontal angle", &angle)) {
            return false;
        }
        float first = i > 0 ? planes->items[0] : angle;
        float last = i > 0 ? planes->items[i - 1] : angle;
        float unwrapped = angle < last ? angle + 360.0f : angle;
        if (fabsf(angle) > 360.0f + ANGLE_TOLERANCE || unwrapped < last ||
            unwrapped > first + 360.0f + ANGLE_TOLERANCE) {
            return cursor_fail(
                &reader->cursor,
                "the horizontal angles must rise within one turn, but number %u is %g", i + 1,
                (double)angle);
        }
        array_push(planes, unwrapped);
    }
    return true;
}

/* A meter's noise can make a dark direction negative. */
static bool read_candelas(Reader *reader, FloatList *candelas)
{
    float peak = 0.0f;
    for (uint32_t i = 0; i < reader->vertical_count * reader->horizontal_count; i++) {
        float candela = 0.0f;
        if (!read_number(reader, "a candela value", &candela)) {
            return false;
        }
        array_push(candelas, fmaxf(candela, 0.0f));
        peak = fmaxf(peak, candela);
    }
    if (peak == 0.0f) {
        return cursor_fail(&reader->cursor, "no candela value is above 0, so there is no peak");
    }
    for (size_t i = 0; i < candelas->count; i++) {
        candelas->items[i] /= peak;
    }
    return true;
}

/* Text may follow, such as END. But more numbers mean that the rest may have been misread. */
static bool check_end(Reader *reader)
{
    Cursor *cursor = &reader->cursor;
    cursor->at += strspn(cursor->at, separators(reader));
    return !is_digit(*cursor->at) ||
           cursor_fail(cursor,
                       "there are more candela values than %u vertical by %u horizontal "
                       "angles need",
                       reader->vertical_count, reader->horizontal_count);
}

static void copy_plane(Photometry *photometry, size_t plane, float angle)
{
    size_t count = photometry->vertical.count;
    float *copy = array_extend(&photometry->values, count);
    memcpy(copy, photometry->values.items + plane * count, count * sizeof *copy);
    array_push(&photometry->horizontal, angle);
}

static void mirror_in_last_plane(Photometry *photometry)
{
    size_t last = photometry->horizontal.count - 1;
    for (size_t plane = last; plane-- > 0;) {
        const float *angles = photometry->horizontal.items;
        copy_plane(photometry, plane, 2.0f * angles[last] - angles[plane]);
    }
}

static float horizontal_span(const Photometry *photometry)
{
    const FloatList *angles = &photometry->horizontal;
    return angles->items[angles->count - 1] - angles->items[0];
}

static bool spans(const Photometry *photometry, float degrees)
{
    return fabsf(horizontal_span(photometry) - degrees) <= 4.0f * ANGLE_TOLERANCE;
}

/* How far the horizontal angles reach tells the symmetry. Many files that go all the way round
 * leave out the last plane, which is the first again. */
static bool unfold_symmetry(Photometry *photometry, const char *path, Error *error)
{
    float span = horizontal_span(photometry);
    if (spans(photometry, 90.0f)) {
        mirror_in_last_plane(photometry);
    }
    if (spans(photometry, 180.0f)) {
        mirror_in_last_plane(photometry);
    }
    if (spans(photometry, 360.0f)) {
        return true;
    }
    if (span > 0.0f && span < 180.0f) {
        error_set(error, STATUS_BAD_SCENE,
                  "%s: the horizontal angles span %g degrees, which is no symmetry; they must span "
                  "0, 90, 180 or the whole turn",
                  path, (double)span);
        return false;
    }
    copy_plane(photometry, 0, photometry->horizontal.items[0] + 360.0f);
    return true;
}

static bool decode(Photometry *photometry, const Contents *contents, Error *error)
{
    Reader reader = {0};
    bool has_tilt_table = false;
    if (!cursor_open(&reader.cursor, contents, error) ||
        !find_tilt_line(&reader.cursor, &has_tilt_table)) {
        return false;
    }
    reader.decimal_mark = decimal_mark_of(reader.cursor.at);
    return (!has_tilt_table || skip_tilt_table(&reader)) && read_header(&reader) &&
           read_vertical_angles(&reader, &photometry->vertical) &&
           read_horizontal_angles(&reader, &photometry->horizontal) &&
           read_candelas(&reader, &photometry->values) && check_end(&reader) &&
           unfold_symmetry(photometry, contents->path, error);
}

bool ies_read(Photometry *photometry, const char *path, Error *error)
{
    *photometry = (Photometry){0};
    Contents contents;
    if (!contents_read(&contents, path, error)) {
        return false;
    }
    contents_add_record(&contents, &photometry->sources);
    bool is_good = decode(photometry, &contents, error);
    contents_free(&contents);
    return is_good;
}

void photometry_free(Photometry *photometry)
{
    array_free(&photometry->vertical);
    array_free(&photometry->horizontal);
    array_free(&photometry->values);
    file_records_free(&photometry->sources);
}
