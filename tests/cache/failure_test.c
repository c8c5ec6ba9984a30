/* A bad scene or a full device leaves both caches fit for the next scene. */
#include "tests/cache/pipeline.h"

#define SMALL "sphere { emission = 1 }"
#define SHEET(scale) "mesh { file = \"sheet.obj\"; emission = 1; scale = " #scale " }"

Test(cache_failure, a_bad_scene_fails_every_time)
{
    static const char *const cases[][2] = {
        {"mesh { file = \"sheet.obj\"; scale = 1e13 }", "reaches past"},
        {"mesh { file = \"sheet.obj\"; materials = [[\"x\", metal { }]] }", "no material named"},
        {"mesh { file = \"bad.obj\" }", "bad.obj"},
        {"mesh { file = \"sheet.obj\" }\nmesh { file = \"none.obj\" }", "none.obj"},
        {"sphere { emission = image { file = \"bad.png\" } }", "bad.png"},
        {"sphere { emission = image { file = \"none.png\" } }", "none.png"},
    };
    write_sheet("sheet.obj", 4, "");
    scratch_write("bad.obj", "f 1 2 3\n");
    scratch_write("bad.png", "damaged");
    Pipeline pipeline = pipeline_open(0);
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        cr_expect_not(load_text(&pipeline, cases[i / 2][0]));
        cr_expect(contains(pipeline.messages, cases[i / 2][1]), "%s", pipeline.messages);
    }
    write_sheet("bad.obj", 2, "");
    expect_as_fresh(&pipeline, "mesh { file = \"bad.obj\"; emission = 1 }");
    pipeline_close(&pipeline);
}

static size_t peak_bytes_of(const char *scene)
{
    Pipeline pipeline = pipeline_open(0);
    expect_loads(&pipeline, scene);
    size_t bytes = device_peak_bytes(pipeline.device);
    pipeline_close(&pipeline);
    return bytes;
}

Test(cache_failure, idle_residents_make_way)
{
    write_sheet("sheet.obj", 40, "");
    Pipeline pipeline = pipeline_open(peak_bytes_of(SHEET(1)) / 4 * 5);
    const char *const scenes[] = {SHEET(1), SHEET(2), SHEET(4), SHEET(8), SHEET(16), SHEET(1)};
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        expect_as_fresh(&pipeline, scenes[i]);
    }
    cr_expect_gt(pipeline.device_builds, 0, "the first scene cannot have stayed");
    pipeline_close(&pipeline);
}

/* The memory limits are stepped so that each stage of the load fails in turn. */
Test(cache_failure, a_full_device_serves_the_next_scene)
{
    write_sheet("sheet.obj", 40, "");
    size_t least = 2 * peak_bytes_of(SMALL);
    size_t most = peak_bytes_of(SHEET(1));
    int failures = 0;
    for (size_t limit = least; limit < most; limit += (most - least) / 12) {
        Pipeline pipeline = pipeline_open(limit);
        expect_loads(&pipeline, SMALL);
        if (!load_text(&pipeline, SHEET(1))) {
            cr_expect_eq(pipeline.error.status, STATUS_MACHINE);
            cr_expect_not(load_text(&pipeline, SHEET(1)));
            failures++;
        }
        expect_as_fresh(&pipeline, SMALL);
        pipeline_close(&pipeline);
    }
    cr_expect_gt(failures, 6);
}

static uint32_t wave_capacity(const Pipeline *pipeline)
{
    return renderer_waves(pipeline->renderer)->waves->capacity;
}

/* Each scene leaves a little more behind, and the last of each pair needs new waves. */
Test(cache_failure, idle_residents_do_not_shrink_the_waves)
{
    Pipeline unlimited = pipeline_open(0);
    expect_loads(&unlimited, SMALL);
    Pipeline pipeline = pipeline_open(3 * device_peak_bytes(unlimited.device));
    write_sheet("sheet.obj", 4, "");
    for (int i = 1; i <= 40; i++) {
        char *text = format_text("mesh { file = \"sheet.obj\"; emission = 1; scale = %d }", i);
        expect_loads(&pipeline, text);
        expect_loads(&pipeline, SMALL);
        cr_assert_eq(wave_capacity(&pipeline), wave_capacity(&unlimited));
        release(text);
    }
    pipeline_close(&pipeline);
    pipeline_close(&unlimited);
}
