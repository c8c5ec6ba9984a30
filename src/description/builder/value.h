/* What a front end gives a property. A value is two words, passed by copy; what it points to is the
 * front end's, and the builder copies whatever a node keeps. */
#pragma once

#include <string.h>

#include "src/description/node.h"
#include "src/description/pixels.h"
#include "src/diagnostics/phrase.h"

typedef enum {
    VALUE_NONE, /* no value: an argument that has not been given */
    VALUE_NUMBER,
    VALUE_BOOL,
    VALUE_STRING,
    VALUE_NODE,
    VALUE_FUNCTION, /* the scene language's; no property takes one */
    VALUE_BUILTIN,  /* likewise */
    VALUE_PIXELS,   /* only the library's calls make one */

    /* All the rest are lists. The scene language makes only the first. */
    VALUE_LIST, /* of values */
    VALUE_FLOAT32_ARRAY,
    VALUE_FLOAT64_ARRAY,
    VALUE_INT32_ARRAY,
    VALUE_UINT32_ARRAY,
    VALUE_INT64_ARRAY,
    VALUE_ROWS, /* of packed arrays that lie end to end */
} ValueKind;

typedef struct {
    ValueKind row_kind;
    const void *numbers;
    const uint32_t *lengths; /* of each row; or NULL if each has `columns` numbers */
    uint32_t columns;
} PackedRows;

typedef struct Value {
    uint32_t kind : 8;
    uint32_t origin : 24; /* a string's leftmost literal: the index of its source plus one, or 0 */
    uint32_t count;       /* of a list's items or a string's bytes; a function's binding */
    union {
        double number;
        bool truth;
        const char *text; /* not terminated */
        const Node *node;
        const void *callee;
        const struct Value *items;
        const void *numbers; /* of a packed array, which need not be aligned */
        const PackedRows *rows;
        const Pixels *pixels;
    };
} Value;

static inline Value number_value(double number)
{
    return (Value){.kind = VALUE_NUMBER, .number = number};
}

static inline Value bool_value(bool truth)
{
    return (Value){.kind = VALUE_BOOL, .truth = truth};
}

static inline Value node_value(const Node *node)
{
    return (Value){.kind = VALUE_NODE, .node = node};
}

static inline Value list_value(const Value *items, size_t count)
{
    return (Value){.kind = VALUE_LIST, .count = (uint32_t)count, .items = items};
}

static inline bool is_any_list(Value value)
{
    return value.kind >= VALUE_LIST;
}

/* Reads a list of any kind from front to back. Set `list`, and leave the rest zero. */
typedef struct {
    Value list;
    uint32_t index;
    size_t row_start; /* of VALUE_ROWS, in numbers */
} ListIterator;

#define READ_PACKED(Type, numbers, index) \
    (*(Type *)memcpy(&(Type){0}, (const char *)(numbers) + (index) * sizeof(Type), sizeof(Type)))

static inline Value next_row(ListIterator *iterator, size_t index)
{
    const PackedRows *rows = iterator->list.rows;
    bool is_wide = rows->row_kind == VALUE_FLOAT64_ARRAY || rows->row_kind == VALUE_INT64_ARRAY;
    Value row = {
        .kind = rows->row_kind,
        .count = rows->lengths ? rows->lengths[index] : rows->columns,
        .numbers = (const char *)rows->numbers + iterator->row_start * (is_wide ? 8 : 4),
    };
    iterator->row_start += row.count;
    return row;
}

/* Returns the next item. The list must have one left. */
__attribute__((always_inline)) static inline Value next_item(ListIterator *iterator)
{
    Value list = iterator->list;
    size_t index = iterator->index++;
    if (list.kind == VALUE_LIST) {
        return list.items[index];
    }
    switch (list.kind) {
    case VALUE_FLOAT32_ARRAY:
        return number_value((double)READ_PACKED(float, list.numbers, index));
    case VALUE_FLOAT64_ARRAY:
        return number_value(READ_PACKED(double, list.numbers, index));
    case VALUE_INT32_ARRAY:
        return number_value(READ_PACKED(int32_t, list.numbers, index));
    case VALUE_UINT32_ARRAY:
        return number_value(READ_PACKED(uint32_t, list.numbers, index));
    case VALUE_INT64_ARRAY:
        return number_value((double)READ_PACKED(int64_t, list.numbers, index));
    default:
        return next_row(iterator, index);
    }
}

/* For messages: "the number 3", "a list of 2 items", "a sphere node". */
Phrase value_words(Value value);
