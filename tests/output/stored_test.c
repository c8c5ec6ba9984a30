/* The formats that later releases must open: checkpoints and shards. */
#include <criterion/criterion.h>
#include <zlib.h>

#include "src/film/cryptomatte.h"
#include "src/output/stored/checkpoint.h"
#include "tests/command/layers.h"
#include "tests/support/command.h"

#define CHECKPOINT "whole.exr.checkpoint"

static void copy_version_1(void)
{
    expect_success(run_shell("cp \"$ROOT\"/tests/output/version1/* ."));
}

TestSuite(stored, .init = copy_version_1);

static void expect_the_lamp(const char *name)
{
    const struct {
        const char *channel;
        float lamp;
        float nothing;
    } VALUES[] = {
        {"R", 1, 0},
        {"G", 2, 0},
        {"B", 4, 0},
        {"A", 1, 0},
        {"albedo.G", 0.25f, 0},
        {"normal.Z", 1, 0},
        {"Z", 5, 1e10f},
        {"position.X", -0.5f, 0},
        {"emission.B", 4, 0},
        {"variance.B", 0, 0},
        {"samples.Y", 5, 5},
        {"t0000.G", 0, 0},
        {"t0001.G", 2, 0},
        {"CryptoObject00.r", bits_float(matte_id("lamp")), 0},
        {"CryptoObject00.g", 1, 0},
    };
    Layers image = read_layers(name);
    for (size_t i = 0; i < sizeof VALUES / sizeof *VALUES; i++) {
        const char *channel = VALUES[i].channel;
        cr_expect_eq(layer_at(&image, channel, 0, 0), VALUES[i].lamp, "%s", channel);
        cr_expect_eq(layer_at(&image, channel, 1, 0), VALUES[i].nothing, "%s", channel);
    }
}

/* It has all its samples, so every value comes from the file. This pins the fingerprint too. */
Test(stored, a_checkpoint_of_version_1_is_resumed)
{
    Run run = expect_success(run_render("scene.scn -D noise=0.01 --resume -o whole.exr"));
    cr_assert(contains(run.err, "at 5 of 5 samples"), "%s", run.err);
    expect_the_lamp("whole.exr");
}

Test(stored, shards_of_version_1_are_merged_with_each_other_and_with_new_ones)
{
    expect_success(run_render("--merge -o old.exr part1.exr part2.exr"));
    expect_the_lamp("old.exr");
    expect_success(run_render("scene.scn --shard 2/2 -o new.exr"));
    expect_success(run_render("--merge -o mixed.exr part1.exr new.exr"));
    expect_the_lamp("mixed.exr");
}

static void mend_checksum(uint8_t *bytes, size_t size)
{
    uint32_t checksum = (uint32_t)crc32_z(0, bytes, size - sizeof checksum);
    memcpy(bytes + size - sizeof checksum, &checksum, sizeof checksum);
}

static bool parses(const uint8_t *bytes, size_t size, Checkpoint *checkpoint)
{
    Error error = {0};
    bool is_good = checkpoint_parse(checkpoint, bytes, size, "name", &error);
    cr_assert(is_good || (error.status == STATUS_BAD_SCENE && contains(error.message, "'name'")));
    return is_good;
}

Test(stored, a_checkpoint_with_any_byte_changed_or_cut_off_is_refused)
{
    size_t size = 0;
    uint8_t *bytes = (uint8_t *)scratch_read(CHECKPOINT, &size);
    Checkpoint checkpoint;
    cr_assert(parses(bytes, size, &checkpoint));
    for (size_t i = 0; i < size; i++) {
        cr_assert_not(parses(bytes, i, &checkpoint), "cut at %zu", i);
        bytes[i] ^= 1 << i % 8;
        cr_assert_not(parses(bytes, size, &checkpoint), "changed at %zu", i);
        bytes[i] ^= 1 << i % 8;
    }
}

Test(stored, no_size_in_a_checkpoint_is_trusted_for_its_checksum)
{
    size_t size = 0;
    uint8_t *bytes = (uint8_t *)scratch_read(CHECKPOINT, &size);
    for (size_t i = 0; i < size - 4; i++) {
        bytes[i] ^= 0xF0;
        mend_checksum(bytes, size);
        Checkpoint checkpoint;
        bool is_good = parses(bytes, size, &checkpoint);
        for (int j = 0; is_good && j < FILM_BUFFER_COUNT; j++) {
            const FilmBuffer *plane = &checkpoint.planes.items[j];
            cr_assert_leq(plane->bytes, (size_t)(bytes + size - (uint8_t *)plane->data));
        }
        bytes[i] ^= 0xF0;
    }
}

Test(stored, a_checkpoint_from_elsewhere_is_resumed_with_a_warning_unless_its_format_is_newer)
{
    size_t size = 0;
    uint8_t *bytes = (uint8_t *)scratch_read(CHECKPOINT, &size);
    memcpy(bytes + 32, "render 0.0.9", sizeof "render 0.0.9");
    memcpy(bytes + 64, "abacus", sizeof "abacus");
    mend_checksum(bytes, size);
    scratch_write_bytes(CHECKPOINT, bytes, size);
    Run run = expect_success(run_render("scene.scn -D noise=0.01 --resume -o whole.exr"));
    cr_assert(contains(run.err, "warning: '" CHECKPOINT "' is from render 0.0.9 on abacus"));
    cr_assert_str_eq(exr_input_text(read_layers("whole.exr").file, "device", ""), "mixed");

    bytes[8] = 2;
    mend_checksum(bytes, size);
    scratch_write_bytes(CHECKPOINT, bytes, size);
    expect_failure(run_render("scene.scn --resume -o whole.exr"), STATUS_BAD_SCENE, "format is 2");
}

Test(stored, shards_without_a_camera_merge_only_into_formats_that_need_none)
{
    expect_failure(run_render("--merge -o a.npz part1.exr part2.exr"), 1, "needs the camera");
    cr_assert_not(scratch_exists("a.npz"));
    expect_success(run_render("--merge -o a.jpg part1.exr part2.exr"));
}
