/* What the tests of model_read share. */
#pragma once

#include "src/import/file_hash.h"
#include "src/import/model.h"
#include "tests/import/meshes.h"

static inline Model read_model(const char *path)
{
    Model model;
    Error error;
    cr_assert(model_read(&model, path, &error), "%s", error.message);
    return model;
}

static inline void expect_model_refusal(const char *path, Status status,
                                        const char *part_of_message)
{
    Model model;
    Error error;
    cr_assert_not(model_read(&model, path, &error), "no error with '%s'", part_of_message);
    cr_expect_eq(error.status, status);
    cr_expect(strstr(error.message, path), "'%s' lacks the path", error.message);
    cr_expect(strstr(error.message, part_of_message), "'%s' lacks '%s'", error.message,
              part_of_message);
    cr_expect_null(model.meshes.items);
}

static inline void check_transform(double actual[3][4], const double expected[12], int line)
{
    for (int i = 0; i < 12; i++) {
        cr_expect(fabs(actual[i / 4][i % 4] - expected[i]) < 1e-5,
                  "line %d: entry %d is %g, not %g", line, i, actual[i / 4][i % 4], expected[i]);
    }
}

#define expect_transform(actual, ...) check_transform(actual, (double[12]){__VA_ARGS__}, __LINE__)

/* A PNG of one texel, whose channels are 10, 20, 30 and 40. */
#define TEXEL_BASE64                                                                               \
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR4nGPgEpHTAAAAzQBlapmEQgAAAABJRU5ErkJg" \
    "gg=="

static inline void expect_the_texel(const MeshMap *map)
{
    Texels texels;
    Error error;
    cr_assert(mesh_map_read(&texels, map, &error), "%s", error.message);
    cr_expect_arr_eq(texels.rgba, ((uint8_t[]){10, 20, 30, 40}), 4);
    cr_expect_eq(map->embedded_hash, file_hash(map->embedded, map->embedded_size));
    texels_free(&texels);
}

static inline bool file_records_are_current(FileRecords *records)
{
    for (size_t i = 0; i < records->count; i++) {
        if (!file_record_is_current(&records->items[i])) {
            return false;
        }
    }
    return true;
}

/* The corners of the box around all that a model places, to a part in 100,000. */
static inline void check_bounds(const Model *model, const double expected[6], int line)
{
    double bounds[6] = {HUGE_VAL, HUGE_VAL, HUGE_VAL, -HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
    for (size_t i = 0; i < model->placements.count; i++) {
        const ModelPlacement *placement = &model->placements.items[i];
        MeshAttribute positions = model->meshes.items[placement->mesh].positions;
        for (size_t j = 0; j < 3 * (size_t)positions.count; j++) {
            const float *point = positions.values + j / 3 * 3;
            const double *row = placement->transform[j % 3];
            double value = row[0] * (double)point[0] + row[1] * (double)point[1] +
                           row[2] * (double)point[2] + row[3];
            bounds[j % 3] = fmin(bounds[j % 3], value);
            bounds[3 + j % 3] = fmax(bounds[3 + j % 3], value);
        }
    }
    for (int i = 0; i < 6; i++) {
        cr_expect(fabs(bounds[i] - expected[i]) <= 1e-5 * (fabs(expected[i]) + 1e-2),
                  "line %d: bound %d is %g, not %g", line, i, bounds[i], expected[i]);
    }
}

#define expect_bounds(model, ...) check_bounds(model, (double[6]){__VA_ARGS__}, __LINE__)
