/* What the tests of the mesh readers share. */
#pragma once

#include <criterion/criterion.h>
#include <criterion/redirect.h>
#include <math.h>
#include <string.h>

#include "src/base/memory.h"
#include "src/import/mesh/mesh.h"
#include "tests/support/scratch.h"

#define TRIANGLE_VERTICES "v 0 0 0\nv 1 0 0\nv 0 1 0\n"

static inline Mesh read_mesh(const char *path)
{
    Mesh mesh;
    Error error;
    cr_assert(mesh_read(&mesh, path, &error), "%s", error.message);
    return mesh;
}

static inline void expect_refusal(const char *path, const char *part_of_message)
{
    Mesh mesh;
    Error error;
    cr_assert_not(mesh_read(&mesh, path, &error), "no error with '%s'", part_of_message);
    cr_expect_eq(error.status, STATUS_BAD_SCENE);
    cr_expect(strstr(error.message, path), "'%s' lacks the path", error.message);
    cr_expect(strstr(error.message, part_of_message), "'%s' lacks '%s'", error.message,
              part_of_message);
    cr_expect_null(mesh.positions.values);
}

static inline void check_floats(const float *actual, const float *expected, size_t count, int line)
{
    cr_assert_not_null(actual, "line %d", line);
    for (size_t i = 0; i < count; i++) {
        cr_expect(fabsf(actual[i] - expected[i]) <= 1e-5f * fabsf(expected[i]),
                  "line %d: value %zu is %.8g, not %.8g", line, i, (double)actual[i],
                  (double)expected[i]);
    }
}

static inline void check_indices(const uint32_t *actual, const uint32_t *expected, size_t count,
                                 int line)
{
    cr_assert_not_null(actual, "line %d", line);
    for (size_t i = 0; i < count; i++) {
        cr_expect_eq(actual[i], expected[i], "line %d: index %zu is %u, not %u", line, i, actual[i],
                     expected[i]);
    }
}

#define expect_floats(actual, ...) \
    check_floats(actual, (float[]){__VA_ARGS__}, COUNT_OF(((float[]){__VA_ARGS__})), __LINE__)

#define expect_indices(actual, ...)                                                         \
    check_indices(actual, (uint32_t[]){__VA_ARGS__}, COUNT_OF(((uint32_t[]){__VA_ARGS__})), \
                  __LINE__)

/* The 8-bit sRGB value 128. */
#define LINEAR_128 0.2158605f

/* For a test whose `init` is cr_redirect_stderr. `rest` follows the file's path. */
static inline void expect_one_warning(const char *file, const char *rest)
{
    char *expected = format_text("render: warning: %s%s\n", scratch_path(file), rest);
    cr_expect_stderr_eq_str(expected);
    release(expected);
}
