/* Renders that are cut short, by a signal, a full disk or a time limit, and those that go on. */
#include <criterion/criterion.h>
#include <signal.h>
#include <stdio.h>

#include "src/base/memory.h"
#include "src/output/stored/checkpoint.h"
#include "tests/command/scenes.h"
#include "tests/support/chi_square.h"
#include "tests/support/command.h"
#include "tests/support/scratch.h"

#define OUTPUTS " -o out/a.exr -o out/a.png "
#define CHECKPOINT "out/a.exr.checkpoint"

static uint32_t samples_saved(void)
{
    Checkpoint checkpoint;
    Error error;
    cr_assert(checkpoint_open(&checkpoint, scratch_path(CHECKPOINT), &error), "%s", error.message);
    uint32_t samples = checkpoint.samples;
    checkpoint_close(&checkpoint);
    return samples;
}

static void expect_unbroken(const char *options, uint32_t samples)
{
    expect_success(run_render("a.scn -o whole.exr -o whole.png %s -s %u", options, samples));
    cr_assert(scratch_files_equal("out/a.exr", "whole.exr"), "%s", options);
    cr_assert(scratch_files_equal("out/a.png", "whole.png"), "%s", options);
    cr_assert_str_eq(scratch_list("out"), "a.exr a.png");
}

static void expect_resumes(const char *options, uint32_t samples)
{
    char words[64];
    snprintf(words, sizeof words, "at %u of %u samples", samples_saved(), samples);
    Run run = expect_success(run_render("a.scn --resume" OUTPUTS "%s -s %u", options, samples));
    cr_assert(contains(run.err, words), "%s", run.err);
    expect_unbroken(options, samples);
}

/* Sends the signal, twice as timeout does, to an endless render once `sign` exists. A shell's
 * background jobs ignore SIGINT, so the sender is what runs in the background. */
static Run interrupt(int number, const char *sign, const char *options)
{
    Run run = run_shell("(while [ ! -e %s ] && kill -0 $$; do sleep 0.01; done\n"
                        " kill -%d $$ $$ 2>/dev/null) &\n"
                        "exec \"$RENDER\" -d $DEVICE a.scn -s 2000000000" OUTPUTS "%s",
                        sign, number, options);
    cr_assert_eq(run.status, 128 + number, "exit %d: %s", run.status, run.err);
    return run;
}

static void write_scene(void)
{
    scratch_write("a.scn", LAYERED_SCENE);
}

TestSuite(resume, .init = write_scene);

Test(resume, with_more_samples_gives_the_unbroken_files_for_every_integrator)
{
    const char *const options[] = {"-D mode=0 --crop 2,3,20,30", "-D mode=1", "-D mode=2",
                                   "-D noise=0.05"};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        expect_success(run_render("a.scn --resume --keep-checkpoint" OUTPUTS "%s", options[i]));
        cr_assert_eq(samples_saved(), 19);
        expect_resumes(options[i], i < 3 ? 22 : 70);
    }
}

Test(resume, after_a_signal)
{
    const int signals[] = {SIGINT, SIGTERM};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        expect_success(run_shell("rm -rf out look.exr"));
        Run run = interrupt(signals[i], "look.exr", "--preview look.exr");
        cr_assert(contains(run.err, "samples in '" CHECKPOINT "'"), "%s", run.err);
        cr_assert_str_eq(scratch_list("out"), "a.exr.checkpoint");
        expect_resumes("", samples_saved() + 2);
    }
}

/* The runs are so short that much of each is spent writing. */
Test(resume, after_sigkill_at_any_moment)
{
    interrupt(SIGKILL, CHECKPOINT, "--checkpoint 0.001");
    for (int round = 0; round < 12; round++) {
        uint32_t before = samples_saved();
        run_shell("exec timeout -s KILL %.4f \"$RENDER\" -d $DEVICE a.scn -s %u --resume "
                  "--keep-checkpoint --checkpoint 0.001" OUTPUTS,
                  0.002 + 0.05 * (double)seeded_uniform(8, round), before + 3);
        cr_assert_geq(samples_saved(), before);
        ImageStamp stamp;
        cr_assert(!scratch_exists("out/a.exr") ||
                  image_read_stamp(scratch_path("out/a.exr"), &stamp));
    }
    expect_resumes("", samples_saved() + 1);
}

static void keep_checkpoint(const char *options)
{
    expect_success(run_render("a.scn --keep-checkpoint" OUTPUTS "%s && cp -r out kept", options));
}

static void expect_nothing_changed(void)
{
    expect_success(run_shell("diff -r out kept"));
}

Test(resume, a_full_disk_leaves_the_old_images_and_checkpoint)
{
    const char *const cases[][2] = {{"--checkpoint 0.000001 -s 2000000000", "'" CHECKPOINT "'"},
                                    {"--keep-checkpoint", "'" CHECKPOINT "'"},
                                    {"", "'out/a.exr'"}};
    keep_checkpoint("-s 4");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Run run = run_shell("ulimit -f 16; render a.scn --resume" OUTPUTS "%s", cases[i][0]);
        expect_failure(run, STATUS_MACHINE, cases[i][1]);
        expect_nothing_changed();
    }
}

Test(resume, the_checkpoint_stays_until_every_image_is_in_place)
{
    keep_checkpoint("-s 4");
    Run run = run_shell("ln -s /dev/full full.png; render a.scn --resume" OUTPUTS "-o full.png");
    expect_failure(run, STATUS_MACHINE, "No space left");
    cr_assert_eq(samples_saved(), 4);
}

static void write_scene_with_assets(void)
{
    scratch_write("a.scn", "param spp = 2; param glow = 1; include \"light.scn\"\n"
                           "film { size = 8; samples = spp }; mesh { file = \"a.obj\" }\n");
    scratch_write("light.scn", "environment { color = 1 }\n");
    scratch_write("a.obj", TRIANGLE_OBJ);
    scratch_write("paint.mtl", PAINT_MTL);
}

Test(resume, says_which_input_differs_and_changes_nothing)
{
    static const char *const CHANGES[][3] = {
        {"echo 'sphere { }' >>a.scn", "", "another scene"},
        {"sed -i s/1/1.0000001/ light.scn", "", "other includes"},
        {"sed -i s/7/8/ a.obj", "", "other assets"},
        {"sed -i s/0.8/0.7/ paint.mtl", "", "other assets"},
        {":", "-D glow=2", "params (-D)"},
        {":", "-D glow=2 -s 4", "params (-D)"},
        {":", "-f 2", "for frame 1, not 2"},
        {":", "--seed 5", "with seed 0, not 5"},
        {":", "--size 8x9", "at size 8x8, not 8x9"},
        {":", "--crop 1,0,7,8", "with crop 0,0,8,8, not 1,0,7,8"},
        {":", "--shard 1/1", "as a whole render, not as shard 1/1"},
        {":", "-s 1", "has 2 samples: more than the 1"},
    };
    write_scene_with_assets();
    keep_checkpoint("");
    for (size_t i = 0; i < COUNT_OF(CHANGES); i++) {
        write_scene_with_assets();
        Run run = run_shell("%s; render a.scn --resume" OUTPUTS "%s", CHANGES[i][0], CHANGES[i][1]);
        expect_failure(run, STATUS_BAD_SCENE, CHANGES[i][2]);
        cr_assert(contains(run.err, "'" CHECKPOINT "'"));
        expect_nothing_changed();
    }
}

Test(resume, takes_no_notice_of_places_dates_comments_or_how_the_samples_are_raised)
{
    static const char *const CHANGES[] = {
        "mkdir moved; cp *.scn a.obj paint.mtl moved; touch -d 2001-01-01 moved/*\n"
        "render \"$PWD/moved/a.scn\" -s 3",
        "echo '# later' | cat a.scn - | render - -s 3",
        "render a.scn -D spp=3",
        "sed 's/samples = spp/samples = 3/' a.scn >b.scn; render b.scn",
    };
    write_scene_with_assets();
    keep_checkpoint("");
    for (size_t i = 0; i < COUNT_OF(CHANGES); i++) {
        Run run = expect_success(run_shell("cp kept/* out; %s --resume" OUTPUTS, CHANGES[i]));
        cr_assert(contains(run.err, "at 2 of 3 samples"), "%s", run.err);
    }
}

Test(resume, a_damaged_checkpoint_is_refused_by_name_and_left_alone)
{
    keep_checkpoint("-s 2");
    expect_success(run_shell("truncate -s -1 " CHECKPOINT " kept/a.exr.checkpoint"));
    expect_failure(run_render("a.scn --resume" OUTPUTS), STATUS_BAD_SCENE,
                   "'" CHECKPOINT "' is damaged");
    expect_nothing_changed();
}

Test(resume, forgetting_the_option_loses_no_samples)
{
    keep_checkpoint("-s 5");
    Run run = expect_success(run_render("a.scn -s 4 --checkpoint 0.000001" OUTPUTS));
    cr_assert(contains(run.err, "warning: starting afresh"));
    cr_assert_eq(samples_saved(), 5);

    run = expect_success(run_render("a.scn -s 2 --seed 1" OUTPUTS));
    cr_assert(contains(run.err, "warning: discarding '" CHECKPOINT "', which was made with seed"));
    expect_unbroken("--seed 1", 2);
}

/* The frames that a run renders, as in "2 4 ". */
static const char *frames_rendered(const char *options)
{
    return expect_success(run_shell("render a.scn -f 1-4 --resume --stats - %s >stats &&\n"
                                    "sed 's/{\"frame\": \\([0-9]*\\),.*/\\1/' stats | tr '\\n' ' '",
                                    options))
        .out;
}

Test(resume, skips_the_frames_that_are_finished_in_either_format)
{
    const char *const suffixes[] = {"exr", "png"};
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        char options[64];
        snprintf(options, sizeof options, "-o 'f/#.%s' --depfile deps", suffixes[i]);
        write_scene_with_assets();
        cr_assert_str_eq(frames_rendered(options), "1 2 3 4 ");
        expect_success(run_shell("rm deps"));
        cr_assert_str_eq(frames_rendered(options), "");
        cr_assert_eq(count_occurrences(scratch_read("deps", NULL), "f/"), 4);

        expect_success(run_shell("cp -r f whole; rm f/1.*; truncate -s -1 f/2.*; cp f/3.* f/4.*"));
        cr_assert_str_eq(frames_rendered(options), "1 2 4 ");
        expect_success(run_shell("diff -r f whole && rm -r whole"));

        scratch_write("paint.mtl", "newmtl red\nKd 0.5 0.5 0.5\n");
        cr_assert_str_eq(frames_rendered(options), "1 2 3 4 ");
        expect_success(run_shell("rm -r f"));
    }
}

Test(resume, a_frame_is_finished_only_with_all_its_outputs_and_samples)
{
    write_scene_with_assets();
    cr_assert_str_eq(frames_rendered("-o 'f/#.exr' --keep-checkpoint"), "1 2 3 4 ");
    cr_assert_str_eq(frames_rendered("-o 'f/#.exr'"), "");
    cr_assert_str_eq(scratch_list("f"), "1.exr 2.exr 3.exr 4.exr");
    cr_assert_str_eq(frames_rendered("-o 'f/#.exr' -o 'f/#.png'"), "1 2 3 4 ");
    cr_assert_str_eq(frames_rendered("-o 'f/#.exr' -s 3 --time-limit 9"), "");
    cr_assert_str_eq(frames_rendered("-o 'f/#.exr' -s 3 --keep-checkpoint"), "1 2 3 4 ");
    cr_assert_str_eq(frames_rendered("-o 'f/#.exr' -s 4 --time-limit 9"), "1 2 3 4 ");

    scratch_write("a.scn", "film { size = 4; samples = 100000; noise = 0.1 }; environment { }");
    cr_assert_str_eq(frames_rendered("-o 'f/#.exr' -o 'f/#.png'"), "1 2 3 4 ");
    cr_assert_str_eq(frames_rendered("-o 'f/#.exr' -o 'f/#.png'"), "");
}

Test(resume, a_time_limit_gives_the_files_of_the_count_that_it_reports)
{
    const char *const limits[] = {"0.000001", "0.1"};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        Run run =
            expect_success(run_render("a.scn -s 2000000000 --time-limit %s" OUTPUTS, limits[i]));
        const char *report = strstr(run.err, "time limit at ");
        cr_assert_not_null(report, "%s", run.err);
        uint32_t samples = (uint32_t)strtoul(report + strlen("time limit at "), NULL, 10);
        cr_assert(i > 0 || samples == 1);
        expect_unbroken("", samples);
    }
}

/* Its nearly coincident sheets make one sample take hours. */
Test(resume, a_signal_does_not_wait_for_a_slow_sample)
{
    scratch_write("a.scn", "film { size = [4000, 4000] } path { bounces = 100 } environment { }\n"
                           "camera { position = [0, 0, 1]; look_at = [0, 0, 0] }\n"
                           "for (i in range(60000)) { sphere { radius = 9 + i * 2e-6 } }");
    Run run =
        run_shell("(while ! grep -q 'built' log && kill -0 $$; do sleep 0.05; done 2>/dev/null\n"
                  " sleep 1; kill $$) &\n"
                  "exec \"$RENDER\" -v -d $DEVICE a.scn -o out/a.exr 2>log");
    cr_assert_eq(run.status, 128 + SIGTERM, "exit %d: %s", run.status, scratch_read("log", NULL));
    cr_assert(!scratch_exists(CHECKPOINT));
}
