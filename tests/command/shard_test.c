/* Renders in pieces: shards that are merged, and crops. */
#include <criterion/criterion.h>
#include <float.h>
#include <stb_image.h>

#include "src/base/memory.h"
#include "tests/command/layers.h"
#include "tests/command/scenes.h"
#include "tests/support/command.h"
#include "tests/support/denoiser.h"

static const float FLOAT_ROUNDING = 4 * FLT_EPSILON;
static const float HALF_ROUNDING = 0x1p-10f;

static void render_shards(int count, const char *options)
{
    expect_success(run_shell("rm -f p*.exr; for i in $(seq %d); do\n"
                             "  render a.scn --shard $i/%d -o p$i.exr %s || exit\n"
                             "done",
                             count, count, options));
}

static void expect_merge_equals_whole(int count, const char *options, float tolerance)
{
    render_shards(count, options);
    expect_success(run_render("a.scn -o whole.exr -o whole.png %s", options));
    expect_success(run_render("--merge -o merged.exr -o merged.png p*.exr"));
    expect_same_layers("merged.exr", "whole.exr", tolerance);
}

/* The attributes end where the table of chunks begins, which is after the last one's value. */
static void expect_same_headers(const char *name, const char *other_name)
{
    size_t size = 0;
    const char *bytes = scratch_read(name, &size);
    const char *other = scratch_read(other_name, NULL);
    exr_chunk_info_t first;
    int32_t chunks = 0;
    Layers layers = read_layers(name);
    exr_get_chunk_count(layers.file, 0, &chunks);
    exr_read_scanline_chunk_info(layers.file, 0, layers.window.min.y, &first);
    size_t header_size = first.data_offset - 8 - 8 * (size_t)chunks;
    cr_assert(header_size > 500 && header_size < size);
    cr_expect_arr_eq(bytes, other, header_size);
}

static void write_scene(void)
{
    scratch_write("a.scn", LAYERED_SCENE);
}

TestSuite(shard, .init = write_scene);

Test(shard, eight_merge_to_the_single_render_in_every_channel)
{
    for (int mode = 0; mode < 3; mode++) {
        char options[32];
        snprintf(options, sizeof options, "-D mode=%d", mode);
        expect_merge_equals_whole(8, options, FLOAT_ROUNDING);
        expect_same_headers("merged.exr", "whole.exr");
    }
    Layers shard = read_layers("p1.exr");
    Layers whole = read_layers("whole.exr");
    cr_assert_eq(layer_at(&shard, "samples.Y", 0, 0), 2);
    cr_assert_gt(layer_difference(&shard, "R", &whole, "R"), 0.01);
}

/* A shard's shadows are taken out of its rounded floats, so the error is of their size. */
Test(shard, merges_shadows_as_the_ratio_of_all_the_samples)
{
    scratch_write("a.scn",
                  "param clear = true\n"
                  "film { size = 16; samples = 7; precision = \"float\"; transparent = clear\n"
                  "  tonemap = \"agx\"; aovs = [\"emission\", \"variance\"] }\n"
                  "camera { position = [0, 1.5, 4.5] }; environment { color = [0.2, 0.3, 0.4] }\n"
                  "sphere { }; plane { point = [0, -1, 0]; material = shadow_catcher { } }\n"
                  "sphere { center = 3; emission = 9 }\n");
    const char *const options[] = {"-D clear=true", "-D clear=false"};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        render_shards(3, options[i]);
        expect_success(run_render("a.scn -o whole.exr -o whole.png %s", options[i]));
        expect_success(run_render("--merge -o merged.exr -o merged.png p*.exr"));
        expect_success(run_shell("cmp merged.png whole.png"));
        Layers merged = read_layers("merged.exr");
        Layers whole = read_layers("whole.exr");
        const char *const names[] = {"R", "B", "A", "emission.G", "variance.B"};
        for (size_t j = 0; j < COUNT_OF(names); j++) {
            cr_expect_leq(layer_difference(&merged, names[j], &whole, names[j]), FLOAT_ROUNDING,
                          "%s", names[j]);
        }
    }
}

Test(shard, is_float_and_the_merge_rounds_and_writes_png)
{
    expect_merge_equals_whole(3, "-D precision=half --crop 3,2,20,37 -f 4", HALF_ROUNDING);
    Layers shard = read_layers("p1.exr");
    Layers merged = read_layers("merged.exr");
    cr_assert_eq(shard.channels->entries[find_layer(&shard, "R")].pixel_type, EXR_PIXEL_FLOAT);
    cr_assert_eq(merged.channels->entries[find_layer(&merged, "R")].pixel_type, EXR_PIXEL_HALF);

    int width = 0;
    int height = 0;
    uint8_t *expected = stbi_load(scratch_path("whole.png"), &width, &height, NULL, 4);
    uint8_t *found = stbi_load(scratch_path("merged.png"), &width, &height, NULL, 4);
    cr_assert(expected && found && width == 20 && height == 37);
    for (int i = 0; i < 4 * width * height; i++) {
        cr_assert_leq(abs(found[i] - expected[i]), 1);
    }
    stbi_image_free(expected);
    stbi_image_free(found);

    expect_success(run_render("--merge -o 'm%%02d.exr' p3.exr p1.exr p2.exr -j 1"));
    cr_assert(scratch_files_equal("m04.exr", "merged.exr"));
}

Test(shard, more_than_there_are_file_descriptors)
{
    render_shards(19, "--size 4x4");
    expect_success(run_shell("ulimit -n 16; render --merge -o merged.exr p*.exr"));
    Layers merged = read_layers("merged.exr");
    cr_assert_eq(layer_at(&merged, "samples.Y", 0, 0), 19);
}

Test(shard, one_can_be_resumed)
{
    render_shards(2, "--keep-checkpoint");
    expect_success(run_shell("mv p2.exr before.exr && mv p1.exr.checkpoint other.exr.checkpoint"));
    Run run = expect_success(run_render("a.scn --shard 2/2 -o p2.exr --resume"));
    cr_assert(contains(run.err, "at 10 of 10 samples"));
    cr_assert(scratch_files_equal("p2.exr", "before.exr"));
    expect_failure(run_render("a.scn --shard 2/2 -o other.exr --resume"), STATUS_BAD_SCENE,
                   "as shard 1/2 of 19 samples, not as shard 2/2 of 19");
}

Test(shard, a_wrong_set_is_refused_by_name)
{
    static const char *const MISTAKES[][3] = {
        {":", "p[1345].exr", "shard 2/5 is missing"},
        {":", "p4.exr", "shards 1/5 to 3/5, 5/5 are missing"},
        {"cp p2.exr x.exr", "p?.exr x.exr",
         "shard 2/5 is repeated: it is both 'p2.exr' and 'x.exr'"},
        {"$A --shard 5/5 --seed 3", "p[1-4].exr x.exr",
         "'x.exr' does not belong with 'p1.exr': it was made with seed 3, not 0"},
        {"$A --shard 5/5 -s 20", "p[1-4].exr x.exr", "shard 5/5 of 20 samples"},
        {"$A --shard 5/6", "p[1-4].exr x.exr", "shard 5/6"},
        {"$A --shard 5/5 -D mode=1", "p[1-4].exr x.exr", "-D"},
        {"$A --shard 5/5 -f 2", "p[1-4].exr x.exr", "frame 2"},
        {"$A", "p?.exr x.exr", "'x.exr' is not a shard"},
        {"head -c -9 p5.exr >x.exr", "p[1-4].exr x.exr", "'x.exr' is cut off"},
        {"head -c 99 p5.exr >x.exr", "p[1-4].exr x.exr", "'x.exr' is not an EXR"},
        {"sed s/version=1/version=2/ p5.exr >x.exr", "x.exr", "'x.exr' is from a later release"},
        {"sed s/crop=0,0,4,4/crop=0,0,4,3/ p5.exr >x.exr", "x.exr", "'x.exr' has been altered"},
        {"sed s/albedo.R/albedo.S/ p5.exr >x.exr", "x.exr", "'x.exr' has been altered"},
        {"sed 's/\\(compression.....\\)\\x04/\\1\\x06/' p5.exr >x.exr", "x.exr",
         "'x.exr' has been altered"},
        {"sed s/transparent=1/transparent=0/ p5.exr >x.exr", "p[1-4].exr x.exr",
         "'x.exr' has other"},
        {":", "p?.exr none.exr", "cannot read 'none.exr'"},
    };
    render_shards(5, "--size 4x4");
    scratch_write("out.exr", "old");
    for (size_t i = 0; i < COUNT_OF(MISTAKES); i++) {
        Run run = run_shell("export LC_ALL=C; A='render a.scn --size 4x4 -o x.exr'\n"
                            "%s && render --merge -o out.exr %s",
                            MISTAKES[i][0], MISTAKES[i][1]);
        expect_failure(run, STATUS_BAD_SCENE, MISTAKES[i][2]);
        cr_assert_str_eq(scratch_read("out.exr", NULL), "old");
    }
    expect_failure(run_render("--merge -o ./p2.exr p?.exr"), STATUS_BAD_COMMAND, "of the shards");
    expect_failure(run_render("a.scn --shard 1/2 -D noise=0.1"), STATUS_BAD_COMMAND, "adaptive");
}

Test(shard, an_emptied_chunk_is_refused)
{
    render_shards(1, "--size 4x40");
    exr_context_t file = exr_input_open(scratch_path("p1.exr"));
    exr_chunk_info_t chunk;
    cr_assert_eq(exr_read_scanline_chunk_info(file, 0, 0, &chunk), EXR_ERR_SUCCESS);
    exr_finish(&file);
    Run run = run_shell("dd if=/dev/zero of=p1.exr bs=1 count=4 seek=%ju conv=notrunc\n"
                        "render --merge -o out.exr p1.exr",
                        (uintmax_t)chunk.data_offset - 4);
    expect_failure(run, STATUS_BAD_SCENE, "the pixels of 'p1.exr' are damaged");
}

Test(shard, a_crop_is_the_data_window_and_has_the_pixels_of_the_whole)
{
    expect_success(run_render("a.scn -o whole.exr"));
    expect_success(run_render("a.scn -o part.exr --crop 5,3,11,36"));
    expect_same_layers("part.exr", "whole.exr", 0);
    Layers part = read_layers("part.exr");
    exr_attr_box2i_t display;
    exr_get_display_window(part.file, 0, &display);
    cr_assert(part.window.min.x == 5 && part.window.min.y == 3);
    cr_assert(part.window.max.x == 15 && part.window.max.y == 38);
    cr_assert(display.min.x == 0 && display.max.x == 23 && display.max.y == 39);
    cr_assert(contains(exr_input_text(part.file, "cryptomatte/3ae39a5/manifest", ""), "\"ball\""));
}

#define DENOISED_SCENE                                                                \
    "param denoise = true\n"                                                          \
    "film { size = 32; samples = 4; precision = \"float\"; denoise = denoise }\n"     \
    "camera { position = [0, 3.5, 3.5] }; sphere { }; plane { point = [0, -1, 0] }\n" \
    "environment { color = 0.5 }\n"

static double squared_error(const Layers *image, const Layers *truth)
{
    double sum = 0;
    for (int y = 0; y <= image->window.max.y; y++) {
        for (int x = 0; x <= image->window.max.x; x++) {
            sum += pow((double)(layer_at(image, "G", x, y) - layer_at(truth, "G", x, y)), 2);
        }
    }
    return sum;
}

Test(shard, the_merge_denoises_as_the_single_render_does)
{
    require_denoiser();
    scratch_write("a.scn", DENOISED_SCENE);
    /* The network's own arithmetic, which may be in halves, magnifies the rounding. */
    expect_merge_equals_whole(2, "", 2 * HALF_ROUNDING);
    expect_success(run_render("a.scn -o plain.exr -D denoise=false"));
    expect_success(run_render("a.scn -o truth.exr -D denoise=false -s 256"));
    Layers whole = read_layers("whole.exr");
    Layers plain = read_layers("plain.exr");
    Layers truth = read_layers("truth.exr");
    cr_assert_eq(whole.channels->num_channels, 7);
    cr_assert_eq(layer_difference(&whole, "noisy.G", &plain, "G"), 0);
    cr_assert_lt(squared_error(&whole, &truth), squared_error(&plain, &truth) / 2);
}

Test(shard, only_the_render_and_the_merge_need_the_denoiser)
{
    scratch_write("a.scn", DENOISED_SCENE);
    scratch_write("lib/libOpenImageDenoise.so.2", "in the way of any that is installed");
    const char *others = getenv("LD_LIBRARY_PATH");
    char *folders = format_text("%s:%s", scratch_path("lib"), others ? others : "");
    setenv("LD_LIBRARY_PATH", folders, true);
    release(folders);
    Run run = expect_failure(run_render("a.scn"), STATUS_MACHINE, "Open Image Denoise");
    cr_assert_not(contains(run.err, "rendering on"));
    expect_success(run_render("a.scn --check"));
    render_shards(2, "");
    expect_failure(run_render("--merge -o a.exr p?.exr"), STATUS_MACHINE, "Open Image Denoise");
    cr_assert_not(scratch_exists("a.exr"));
}

/* The camera's arrays are the archive's last, just before its directory. */
Test(shard, a_merge_has_the_camera_of_the_single_render)
{
    render_shards(2, "--crop 2,3,8,9");
    expect_success(run_render("a.scn --crop 2,3,8,9 -o whole.npz"));
    expect_success(run_render("--merge -o out/merged.json -o merged.npz p*.exr"));
    size_t size = 0;
    const char *whole = scratch_read("whole.npz", &size);
    const char *merged = scratch_read("merged.npz", NULL);
    const char *start = memmem(whole, size, "camera_to_world.npy", 19);
    const char *end = memmem(start, size - (size_t)(start - whole), "PK\1\2", 4);
    cr_expect_arr_eq(start, merged + (start - whole), (size_t)(end - start));
    const char *json = scratch_read("out/merged.json", NULL);
    cr_expect(contains(json, "\"cx\": 10.0, \"cy\": 17.0, \"w\": 8, \"h\": 9"), "%s", json);
    cr_expect(contains(json, "\"file_path\": \"../merged.npz\""), "%s", json);
}
