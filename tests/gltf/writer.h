/* Writes a test's glTF file. Data is added piece by piece, and each piece gives the index by which
 * the JSON refers to it. The JSON has ' for its quotes. */
#pragma once

#include <stdarg.h>
#include <stdio.h>

#include "src/base/runtime.h"
#include "src/base/text.h"
#include "src/import/gltf/accessor.h"
#include "tests/import/models.h"

/* What the next file holds. Each test is a process, so it has its own. */
static struct {
    Text buffer, views, accessors;
    int view_count, accessor_count;
} parts;

/* The JSON that a format and its arguments make. */
#define APPEND_FORMATTED(text, format)                      \
    do {                                                    \
        char json_[8192];                                   \
        va_list arguments_;                                 \
        va_start(arguments_, format);                       \
        vsnprintf(json_, sizeof json_, format, arguments_); \
        va_end(arguments_);                                 \
        text_append(text, "%s", json_);                     \
    } while (0)

/* Gives the bytes' offset in the buffer. */
static inline size_t add_bytes(const void *bytes, size_t size)
{
    size_t offset = parts.buffer.count;
    size_t padded = (size + 3) / 4 * 4;
    memcpy(memset(array_extend(&parts.buffer, padded), 0, padded), bytes, size);
    return offset;
}

PRINTF_LIKE(1) static inline int add_view_json(const char *format, ...)
{
    text_append(&parts.views, "%s", parts.view_count > 0 ? "," : "");
    APPEND_FORMATTED(&parts.views, format);
    return parts.view_count++;
}

/* A stride of 0 stands for packed elements. */
static inline int add_view(const void *bytes, size_t size, int stride)
{
    return add_view_json("{'buffer':0,'byteOffset':%zu,'byteLength':%zu,'byteStride':%d}",
                         add_bytes(bytes, size), size, stride);
}

PRINTF_LIKE(1) static inline int add_accessor(const char *format, ...)
{
    text_append(&parts.accessors, "%s", parts.accessor_count > 0 ? "," : "");
    APPEND_FORMATTED(&parts.accessors, format);
    return parts.accessor_count++;
}

/* An accessor with a view of its own, whose elements have `width` components. */
static inline int add_array(ComponentType type, bool is_normalized, size_t width, const void *bytes,
                            size_t size)
{
    static const char *const types[] = {[1] = "SCALAR", "VEC2", "VEC3", "VEC4", [16] = "MAT4"};
    return add_accessor(
        "{'bufferView':%d,'componentType':%d,'normalized':%s,'type':'%s','count':%zu}",
        add_view(bytes, size, 0), type, is_normalized ? "true" : "false", types[width],
        size / width / component_size(type));
}

#define BYTES_OF(type, ...) (type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__})
#define floats(width, ...) add_array(GLTF_FLOAT, false, width, BYTES_OF(float, __VA_ARGS__))
#define bytes(width, ...) \
    add_array(GLTF_UNSIGNED_BYTE, false, width, BYTES_OF(uint8_t, __VA_ARGS__))
#define fractions(width, ...) \
    add_array(GLTF_UNSIGNED_BYTE, true, width, BYTES_OF(uint8_t, __VA_ARGS__))

static inline int triangle(void)
{
    return floats(3, 0, 0, 0, 1, 0, 0, 0, 1, 0);
}

/* Takes the parts, all but the buffer. `uri` is the buffer's member of that name, or "". */
static inline Text take_json(const char *uri, const char *members)
{
    Text json = {0};
    text_append(&json,
                "{'asset':{'version':'2.0'},'buffers':[{%s'byteLength':%zu}],\n"
                "'bufferViews':[%s],'accessors':[%s],\n%s}",
                uri, parts.buffer.count, parts.view_count > 0 ? parts.views.items : "",
                parts.accessor_count > 0 ? parts.accessors.items : "", members);
    for (char *quote = strchr(json.items, '\''); quote; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    array_free(&parts.views);
    array_free(&parts.accessors);
    parts.view_count = 0;
    parts.accessor_count = 0;
    return json;
}

/* Writes a.gltf, with these top-level members, and "a b.bin". The next file starts empty. */
PRINTF_LIKE(1) static inline const char *write_gltf(const char *format, ...)
{
    Text members = {0};
    APPEND_FORMATTED(&members, format);
    Text json = take_json("'uri':'a%20b.bin',", members.items);
    scratch_write_bytes("a b.bin", parts.buffer.count > 0 ? parts.buffer.items : "",
                        parts.buffer.count);
    const char *path = scratch_write("a.gltf", json.items);
    array_free(&parts.buffer);
    array_free(&json);
    array_free(&members);
    return path;
}

/* Formats for a file of one node, and for its mesh of one primitive. */
#define ONE_NODE "'nodes':[{'mesh':0}],"
#define MESH(primitive) "'meshes':[{'primitives':[{" primitive "}]}]"
#define PLAIN_MESH MESH("'attributes':{'POSITION':%d}")

#define read_gltf(...) read_model(write_gltf(__VA_ARGS__))

/* The caller frees it before the file's model. */
static inline Model pose_of(const Model *file, RigPose pose)
{
    Model model = {0};
    cr_assert(rig_pose(file->rig, pose, &model));
    return model;
}

/* For values that are computed, and so are not exactly 0 where they should be. */
static inline void check_near(const float *actual, const float *expected, size_t count, int line)
{
    cr_assert_not_null(actual, "line %d", line);
    for (size_t i = 0; i < count; i++) {
        cr_expect(fabsf(actual[i] - expected[i]) < 1e-5f, "line %d: value %zu is %.8g, not %.8g",
                  line, i, (double)actual[i], (double)expected[i]);
    }
}

#define expect_near(actual, ...) \
    check_near(actual, (float[]){__VA_ARGS__}, COUNT_OF(((float[]){__VA_ARGS__})), __LINE__)

enum { MAX_WARNING_BYTES = 2048 };

static inline void keep_warning(void *warnings, LogLevel level, const char *text)
{
    size_t used = strlen(warnings);
    if (level == LOG_WARNING) {
        snprintf((char *)warnings + used, MAX_WARNING_BYTES - used, "%s", text);
    }
}

/* Reading the file gives one warning, with these words; or none if they are NULL. */
static inline Model read_with_warning(const char *words, const char *path)
{
    char warnings[MAX_WARNING_BYTES] = "";
    const Log log = {.write = keep_warning, .user = warnings};
    const Log *outer = runtime_set_log(&log);
    Model model = read_model(path);
    runtime_set_log(outer);
    bool is_one_line = strchr(warnings, '\n') == strrchr(warnings, '\n');
    cr_expect(words ? strstr(warnings, words) && is_one_line : !warnings[0],
              "expected %s, but got:\n%s", words ? words : "no warning", warnings);
    return model;
}

static inline void expect_warning(const char *words, const char *path)
{
    Model model = read_with_warning(words, path);
    model_free(&model);
}
