/* The arguments of an MTL's statements: numbers, colours, and maps with their options. */
#include "src/import/mesh/obj/mtl_statements.h"

#include <math.h>
#include <string.h>

#include "src/base/memory.h"

static void xyz_to_rec709(float *color)
{
    float x = color[0];
    float y = color[1];
    float z = color[2];
    color[0] = 3.2406f * x - 1.5372f * y - 0.4986f * z;
    color[1] = -0.9689f * x + 1.8758f * y + 0.0415f * z;
    color[2] = 0.0557f * x - 0.2040f * y + 1.0570f * z;
}

/* Reads as many as there are, and leaves the others as they were. */
static size_t read_up_to(Cursor *cursor, float *numbers, size_t most)
{
    size_t count = 0;
    for (double number = 0; count < most && cursor_try_number(cursor, &number); count++) {
        numbers[count] = (float)number;
    }
    return count;
}

bool mtl_read_value(MtlEntry *entry, Cursor *cursor, Words *ignored)
{
    Cursor after_form = *cursor;
    Word form = cursor_word(&after_form);
    if (word_is(form, "spectral") || word_is(form, "-halo")) {
        array_push(ignored, form);
    }
    if (form.length == 0 || word_is(form, "spectral")) {
        return true;
    }
    if (word_is(form, "xyz") || word_is(form, "-halo")) {
        *cursor = after_form;
    }
    float *value = entry->value;
    size_t count = read_up_to(cursor, value, 3);
    if (count != 3 && (count != 1 || cursor_line_has_more(cursor))) {
        return cursor_fail_expected(cursor, "a number");
    }
    if (count == 1) {
        value[1] = value[2] = value[0];
    }
    if (word_is(form, "xyz")) {
        xyz_to_rec709(value);
    }
    entry->has_value = isfinite(value[0] + value[1] + value[2]);
    for (int i = 0; i < 3; i++) {
        value[i] = entry->has_value ? fmaxf(value[i], 0) : 0;
    }
    return true;
}

typedef struct {
    const char *name;
    size_t most_numbers; /* 0 if the option takes a word */
} Option;

static const Option *find_option(Word word)
{
    static const Option options[] = {
        {"-s", 3},      {"-o", 3},      {"-t", 3},    {"-mm", 2},        {"-bm", 1},
        {"-boost", 1},  {"-texres", 1}, {"-cc", 0},   {"-clamp", 0},     {"-imfchan", 0},
        {"-blendu", 0}, {"-blendv", 0}, {"-type", 0}, {"-colorspace", 0}};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        if (word_is(word, options[i].name)) {
            return &options[i];
        }
    }
    return NULL;
}

typedef struct {
    MtlEntry *entry;
    MtlKey key;
    Cursor *cursor;
    Words *ignored;
} MapReader;

/* The use of a map decides whether its image is decoded as sRGB. */
static bool is_own_color_space(MtlKey key, Word space)
{
    bool is_color = key == MTL_KD || key == MTL_KE || key == MTL_PS;
    return word_is(space, "sRGB") == is_color;
}

/* The other options only tune a filter, or belong to reflection maps. */
static void read_word_option(const MapReader *reader, Word option)
{
    static const char *const channels[] = {"r", "g", "b", "m"}; /* m for matte */
    MeshMap *map = &reader->entry->map;
    Word value = cursor_word(reader->cursor);
    if (word_is(option, "-clamp")) {
        map->wrap[0] = word_is(value, "on") ? MESH_CLAMP : MESH_REPEAT;
        map->wrap[1] = map->wrap[0];
    }
    for (size_t i = 0; i < COUNT_OF(channels); i++) {
        if (word_is(option, "-imfchan") && word_is(value, channels[i])) {
            map->channel = (int)i;
        }
    }
    if ((word_is(option, "-imfchan") && word_is(value, "z")) ||
        (word_is(option, "-colorspace") && !is_own_color_space(reader->key, value))) {
        array_push(reader->ignored, option);
    }
}

/* -mm BASE GAIN. Adding a base to heights changes no slope. */
static void use_range(const MapReader *reader, Word option, float base, float gain)
{
    bool has_factor = reader->key != MTL_NORM && reader->key != MTL_KS;
    bool is_kept = (base == 0 || reader->key == MTL_BUMP) && (gain == 1 || has_factor);
    reader->entry->gain = is_kept ? gain : 1;
    if (!is_kept) {
        array_push(reader->ignored, option);
    }
}

static bool read_number_option(const MapReader *reader, Word option, size_t most)
{
    float numbers[3] = {0};
    size_t count = read_up_to(reader->cursor, numbers, most);
    if (count == 0) {
        return cursor_fail_expected(reader->cursor, "a number");
    }
    if (!isfinite(numbers[0] + numbers[1])) {
        return cursor_fail(reader->cursor, "the option %.*s is NaN or infinite", QUOTED(option));
    }
    size_t size = (count < 2 ? count : 2) * sizeof(float);
    if (word_is(option, "-s")) {
        memcpy(reader->entry->map.scale, numbers, size);
    } else if (word_is(option, "-o")) {
        memcpy(reader->entry->map.offset, numbers, size);
    } else if (word_is(option, "-bm")) {
        reader->entry->bump_multiplier = numbers[0];
    } else if (word_is(option, "-mm")) {
        use_range(reader, option, numbers[0], count > 1 ? numbers[1] : 1);
    } else if (word_is(option, "-t") && (numbers[0] != 0 || numbers[1] != 0)) {
        array_push(reader->ignored, option);
    }
    return true;
}

/* Options stand before the name or after it, and the name may have spaces. */
bool mtl_read_map(MtlEntry *entry, MtlKey key, Cursor *cursor, Word *file_name, Words *ignored)
{
    const MapReader reader = {entry, key, cursor, ignored};
    entry->map = (MeshMap){.scale = {1, 1}, .channel = -1};
    entry->gain = 1;
    entry->bump_multiplier = 1;
    *file_name = (Word){0};
    for (Word word = cursor_word(cursor); word.length > 0; word = cursor_word(cursor)) {
        const Option *option = find_option(word);
        if (!option) {
            file_name->start = file_name->start ? file_name->start : word.start;
            file_name->length = (size_t)(cursor->at - file_name->start);
        } else if (option->most_numbers == 0) {
            read_word_option(&reader, word);
        } else if (!read_number_option(&reader, word, option->most_numbers)) {
            return false;
        }
        /* 3ds Max names things "Map #1", so only a '#' that stands alone starts a comment. */
        cursor_skip_blanks(cursor);
        if (!option && cursor->at[0] == '#' && is_digit(cursor->at[1])) {
            cursor->at++;
        }
    }
    return true;
}
