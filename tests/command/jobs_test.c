/* --jobs, --keep-going and --part. */
#include <criterion/criterion.h>
#include <signal.h>
#include <sys/xattr.h>

#include "src/base/memory.h"
#include "tests/command/scenes.h"
#include "tests/support/command.h"
#include "tests/support/scratch.h"

#define JOB_SCENE                                                                         \
    "param file = \"a.obj\"; param name = \"x\"; param tint = 0.5; param bad_frame = 0\n" \
    "param spin = 0; param samples = 2; param side = 8; param note = \"\"\n"              \
    "film { size = side; samples = samples }\n"                                           \
    "camera { position = [frame / 10, 1, 20] }\n"                                         \
    "for (i in range(spin)) { for (j in range(spin)) { let k = i * j } }\n"               \
    "mesh { file = frame == bad_frame ? \"none.obj\" : file }\n"                          \
    "environment { color = tint }\n"                                                      \
    "if (note != \"\") { print(note) }\n"

#define JOBS "a.scn -j3 --jobs list "

/* A shell command that prints "job/frame" for each record of a file of stats, with "!" if it is a
 * failure. */
#define OUTLINE                                                                                  \
    "sed -E 's/, \"error\".*/!/; s/, \"device\".*//; s/[{]?\"[a-z]+\": //g; s/, /\\//' stats | " \
    "xargs"

static void write_scene(void)
{
    scratch_write("a.scn", JOB_SCENE);
    scratch_write("a.obj", "v 0 0 0\nv 7 0 0\nv 0 9 0\nf 1 2 3\n");
    scratch_write("b.obj", "v 0 0 0\nv -5 0 0\nv 0 4 0\nf 1 2 3\n");
    scratch_write("bad.obj", "v 0 0 0\nf 1 2 3\n");
}

static Run expect_exit(Run run, int status, const char *words)
{
    cr_assert_eq(run.status, status, "exit %d: %s", run.status, run.err);
    cr_assert(contains(run.err, words), "no \"%s\" in: %s", words, run.err);
    return run;
}

static void expect_output(const char *command, const char *expected)
{
    const char *found = expect_success(run_shell("%s", command)).out;
    cr_assert(strncmp(found, expected, strlen(expected)) == 0 &&
                  strcmp(found + strlen(expected), "\n") == 0,
              "\"%s\", and not \"%s\"", found, expected);
}

static void expect_files(const char *folder, const char *expected)
{
    char *command =
        format_text("cd %s && find . -type f | cut -c3- | LC_ALL=C sort | xargs", folder);
    expect_output(command, expected);
    release(command);
}

TestSuite(jobs, .init = write_scene);

Test(jobs, each_gives_the_files_of_a_command_of_its_own_on_any_number_of_workers)
{
    scratch_write("list", "{\"tint\": [1, 0.5, 0.125]}\n{\"file\": \"b.obj\"}\n{}\n");
    expect_success(run_shell("render a.scn -f 1-2 -o own/000001/#.exr -D 'tint=[1, 0.5, 0.125]' &&"
                             "render a.scn -f 1-2 -o own/000002/#.exr -D tint=2 -D file=b.obj &&"
                             "render a.scn -f 1-2 -o own/000003/#.exr -D tint=2"));
    for (int threads = 1; threads <= 3; threads += 2) {
        Run run = run_render("a.scn --jobs list -j%d -D tint=2 -f 1-2 -o 'out/{job}/#.exr' "
                             "--stats stats && diff -r own out && rm -r out",
                             threads);
        expect_exit(run, 0, "finished 3 jobs in");
        cr_assert_eq(count_occurrences(run.err, "rendering on"), 1, "%s", run.err);
        expect_output(OUTLINE, "1/1 1/2 2/1 2/2 3/1 3/2");
    }
}

Test(jobs, are_numbered_by_their_lines_however_the_list_was_saved)
{
    scratch_write("list", "\xEF\xBB\xBF{}\r\n\r\n \t\n{}\r{}\n\xEF\xBB\xBF {} \n{}");
    expect_success(run_render(JOBS "-o 'out/{job}.png'"));
    expect_files("out", "000001.png 000004.png 000005.png 000006.png 000007.png");
    scratch_write_bytes("list", "\xFF\xFE{\0}\0", 6);
    expect_failure(run_render(JOBS "-o 'out/{job}.png'"), 1, "UTF-16");
    expect_failure(run_render("a.scn --jobs none -o '{job}.png'"), 1, "cannot read 'none'");
    expect_failure(run_render("a.scn --jobs out -o '{job}.png'"), 1, "cannot read 'out'");
    scratch_write("list", "");
    expect_exit(run_render(JOBS "-o 'out/{job}.png'"), 0, "finished 0 jobs");
}

Test(jobs, values_keep_their_json_types)
{
    scratch_write("a.scn", "param s = \"\"; param n = 0\nprint(s == \"\" ? n == \"1 + 1\" : s)\n"
                           "print(s == 5, n == 0.30000000000000004)\nsphere {}");
    scratch_write("list", "{\"n\": \"1 + 1\"}\n{\"s\": \"\\\"q\\\" \\u00e9\"}\n"
                          "{\"s\": 5, \"n\": 0.30000000000000004}\n{\"s\": [true, [\"a\", -2e3]]}");
    const char *messages = expect_success(run_render(JOBS "--check -q")).err;
    cr_assert(contains(messages, "job 1: true\n"), "%s", messages);
    cr_assert(contains(messages, "job 2: \"q\" \xC3\xA9\n"), "%s", messages);
    cr_assert(contains(messages, "job 3: true true\n"), "%s", messages);
    cr_assert(contains(messages, "job 4: [true, [\"a\", -2000]]\n"), "%s", messages);
}

Test(jobs, a_bad_one_fails_alone_with_keep_going)
{
    scratch_write("list",
                  "{}\n{\"file\": \n[1]\n{\"tnit\": 1}\n{\"file\": \"bad.obj\"}\n"
                  "{\"tint\": null}\n{\"tint\": 1, \"tint\": 2}\n{\"tint\": \"red\"}\n{}\n");
    Run run = run_render(JOBS "--keep-going -o 'out/{job}.png' --stats stats");
    expect_exit(run, 1, "finished 2 of 9 jobs");
    expect_files("out", "000001.png 000009.png");
    expect_output(OUTLINE, "1/1 2! 3! 4/1! 5/1! 6! 7! 8/1! 9/1");
    const char *const reasons[] = {"list:2: this is not valid JSON",
                                   "list:3: params are given as",
                                   "no param 'tnit'; did you mean 'tint'",
                                   "bad.obj:2",
                                   "list:6: the param 'tint' cannot hold null",
                                   "list:7: "};
    for (size_t i = 0; i < COUNT_OF(reasons); i++) {
        cr_assert(contains(run.err, reasons[i]), "%s", run.err);
        cr_assert(contains(scratch_read("stats", NULL), reasons[i]), "%s", reasons[i]);
    }
    cr_assert(contains(run.err, "7 failed: jobs 2, 3, 4, 5, 6, 7, 8\n"), "%s", run.err);
}

Test(jobs, without_keep_going_the_first_failure_ends_the_list)
{
    /* The failure is slow in coming, so the later jobs are ready long before it. */
    scratch_write("list", "{}\n{\"file\": \"bad.obj\", \"spin\": 1000}\n{}\n{\n{}\n");
    expect_failure(run_render(JOBS "-o 'out/{job}/a.png' --stats stats"), 1, "job 2: ");
    cr_assert_str_eq(scratch_list("out"), "000001");
    expect_output(OUTLINE, "1/1");
}

Test(jobs, messages_and_stats_come_in_the_order_of_the_lines)
{
    scratch_write("list", "{\"note\": \"slow\", \"spin\": 1000}\n{\"note\": \"quick\"}\n");
    Run run = run_render(JOBS "-q --keep-going -f 1-2 -o '{job}-#.png' --stats stats");
    cr_assert_str_eq(expect_success(run).err, "render: job 1: slow\nrender: job 1: slow\n"
                                              "render: job 2: quick\nrender: job 2: quick\n");
    expect_output(OUTLINE, "1/1 1/2 2/1 2/2");
}

Test(jobs, one_from_a_pipe_is_reported_before_the_next_is_written)
{
    expect_success(run_shell("mkfifo in out.fifo\n"
                             "render a.scn --jobs - --stats - -o '{job}.png' <in >out.fifo &\n"
                             "exec 3>in 4<out.fifo\n"
                             "for job in 1 2; do\n"
                             "    printf '{}\\r' >&3; read -r line <&4\n"
                             "    test -s 00000$job.png || exit 1\n"
                             "    printf '\\n' >&3\n"
                             "done\n"
                             "exec 3>&-; wait $!"));
}

Test(jobs, share_a_scene_from_standard_input)
{
    scratch_write("list", "{}\n{\"tint\": 1}\n");
    expect_success(run_shell("render " JOBS "-o 'a/{job}.png' &&"
                             "cat a.scn | render - --jobs list -o 'b/{job}.png' && diff -r a b"));
    expect_failure(run_render("- --jobs - </dev/null"), 2, "both come from standard input");
}

Test(jobs, a_fault_that_all_would_share_is_reported_once)
{
    scratch_write("list", "{}\n{}\n");
    expect_failure(run_render(JOBS "--keep-going -o a.png"), 2, "every job would be written");
    expect_failure(run_render(JOBS "--keep-going"), 2, "every job would be written");
    expect_failure(run_render(JOBS "--keep-going -o '{job}.png' -d cuda:99"), 3, "cuda:99");
    expect_failure(run_render(JOBS "--keep-going -o '{job}.png' --stats list"), 2, "write over");
    expect_failure(run_render(JOBS "--keep-going -o '{job}.png' --stats a.obj"), 2, "write over");
    cr_assert(contains(scratch_read("a.obj", NULL), "f 1 2 3"));
    scratch_write("a.scn", "sphere {");
    expect_failure(run_render(JOBS "--keep-going -o '{job}.png'"), 1, "a.scn:1:");
}

Test(jobs, a_value_in_a_name_is_text)
{
    scratch_write("list", "{\"name\": \"%04d\"}\n{\"name\": \"##\"}\n{\"name\": \"{job}\"}\n"
                          "{\"name\": \"sub/a..b\", \"tint\": 1.50}\n{}\n");
    expect_success(run_render(JOBS "-f 7 -o 'out/{name}-{tint}-#{ }.png'"));
    expect_files("out", "##-0.5-7{ }.png %04d-0.5-7{ }.png sub/a..b-1.5-7{ }.png x-0.5-7{ }.png "
                        "{job}-0.5-7{ }.png");
    expect_failure(run_render(JOBS "-o '{nmae}.png'"), 2, "{nmae}");
    expect_success(run_render("a.scn -o 'plain/{job}{name}{view}.png'"));
    expect_files("plain", "{job}{name}{view}.png");
}

Test(jobs, a_value_cannot_lead_out_of_the_folder)
{
    scratch_write("list", "{\"name\": \"../a\"}\n{\"name\": \"a/../../b\"}\n{\"name\": \"..\"}\n"
                          "{\"name\": \".\", \"note\": \".\"}\n{\"name\": \"fine\"}\n");
    Run run = run_shell("printf '{\"name\": \"%%s/abs\"}\\n' \"$PWD\" >>list\n"
                        "render " JOBS "--keep-going -o 'top/out/{name}{note}/a.png'");
    cr_assert_eq(count_occurrences(expect_exit(run, 1, "5 failed").err, "would lead out of"), 5);
    expect_files("top", "out/fine/a.png");
    scratch_write("list", "{\"name\": \"\"}\n");
    expect_failure(run_shell("render " JOBS "--check -o \"{name}$PWD/a.png\""), 1, "lead out of");
}

Test(jobs, of_two_with_one_output_the_later_fails_even_in_another_part)
{
    scratch_write("list", "{\"name\": \"x\", \"spin\": 500}\n{\"name\": \"./x\", \"tint\": 1}\n"
                          "{\"tint\": 2}\n{\"name\": \"y\"}\n");
    expect_exit(run_render(JOBS "--keep-going -o 'out/{name}.png' --stats stats"), 1,
                "job 3: error: 'out/x.png' is the output of job 1 already");
    expect_output(OUTLINE, "1/1 2! 3! 4/1");
    expect_success(run_render("a.scn -D spin=500 -o x.png && cmp x.png out/x.png"));
    expect_failure(run_render(JOBS "--part 2/2 -o 'out/{name}.png'"), 1, "output of job 1");
}

Test(jobs, a_part_takes_every_nth_job_or_else_frame)
{
    scratch_write("list", "{}\n\n{}\n{\n{}\n{}\n");
    expect_success(run_render(JOBS "--part 2/3 -f 1-2 -o 'a/{job}-#.png'"));
    expect_files("a", "000003-1.png 000003-2.png 000006-1.png 000006-2.png");
    expect_success(run_render("a.scn --part 2/3 -f 1-9:2,20-22 -o 'b/##.png'"));
    expect_files("b", "03.png 09.png 22.png");
    expect_success(run_render("a.scn --part 3/3 -f 1-2 -o 'c/##.png'"));
    cr_assert(!scratch_exists("c"));
    expect_failure(run_render("a.scn --part 1/2 -f 1-2 -o a.png"), 2, "every frame");
    expect_failure(run_render("a.scn --part 3/2"), 2, "--part takes");
}

Test(jobs, keep_going_passes_over_frames_that_cannot_be_loaded_or_written)
{
    scratch_write("out/4.png/occupant", "");
    Run run = run_render("a.scn -D bad_frame=1 -f 1-5 --keep-going -o 'out/#.png' --stats stats");
    expect_exit(run, 1, "2 of 5 frames failed: frames 1, 4\n");
    expect_output(OUTLINE, "1! 2 3 4! 5");
    cr_assert(contains(scratch_read("stats", NULL), "none.obj"));

    scratch_write("list", "{\"bad_frame\": 2}\n{\"file\": \"bad.obj\"}\n{}\n");
    run = run_shell("mkdir full; ln -s /dev/full full/000003-1.png\n"
                    "render " JOBS "-f 1-3 --keep-going -o 'full/{job}-#.png' --stats stats");
    expect_exit(run, 1, "No space left");
    expect_output(OUTLINE, "1/1 1/2! 1/3 2/1! 2/2! 2/3! 3/1! 3/2 3/3");
    cr_assert_eq(count_occurrences(run.err, "bad.obj:2"), 1, "%s", run.err);
}

Test(jobs, strict_fails_only_those_that_warn)
{
    scratch_write("warns.obj", TRIANGLE_OBJ);
    scratch_write("list", "{\"file\": \"warns.obj\"}\n{}\n{\"file\": \"warns.obj\"}\n");
    expect_exit(run_render(JOBS "--strict --keep-going -f 1-2 -o '{job}#.png' --stats stats"), 1,
                "paint.mtl");
    expect_output(OUTLINE, "1/1! 1/2! 2/1 2/2 3/1! 3/2!");
}

Test(jobs, the_time_limit_ends_slow_sampling_and_fails_slow_loading)
{
    scratch_write("list", "{\"samples\": 2000000000}\n{\"spin\": 40000}\n{}\n"
                          "{\"file\": \"silent.obj\"}\n");
    expect_exit(run_shell("mkfifo silent.obj; render " JOBS
                          "--keep-going --time-limit 0.3 -o '{job}.png' --stats stats"),
                1, "job 2: error: the time limit ran out");
    expect_output(OUTLINE, "1/1 2! 3/1 4!");
}

Test(jobs, one_that_is_stuck_holds_up_no_other_with_keep_going)
{
    scratch_write("list", "{\"file\": \"late.obj\"}\n{}\n{}\n");
    expect_success(run_shell("mkfifo late.obj\n"
                             "render " JOBS "--keep-going -o '{job}.png' --stats stats &\n"
                             "while [ ! -e 000003.png ] && kill -0 $!; do sleep 0.01; done\n"
                             "cat a.obj >late.obj; wait $!"));
    expect_output(OUTLINE, "1/1 2/1 3/1");
}

Test(jobs, check_lists_each_and_writes_no_image)
{
    scratch_write("list", "{}\n{\"file\": \"bad.obj\"}\n{\"file\": \"b.obj\"}\n");
    Run run = expect_exit(run_render(JOBS "--check --keep-going"), 1, "checked 2 of 3 jobs");
    cr_assert(contains(run.out, "a.obj") && strstr(run.out, "b.obj") > strstr(run.out, "a.obj"));
    cr_assert(!scratch_exists("a.exr"));
}

Test(jobs, resume_renders_only_what_has_changed_and_the_depfile_names_all)
{
    const char *command = JOBS "--resume -f 1-2 -o 'out/{job}-#.png' --stats stats --depfile deps";
    scratch_write("list", "{}\n{\"file\": \"b.obj\"}\n{}\n{}\n{}\n");
    expect_success(run_render("%s && cp deps first.deps", command));
    cr_assert(contains(scratch_read("deps", NULL),
                       "out/000002-2.png: \\\n  a.scn \\\n  b.obj \\\n  list\n"));
    expect_exit(run_render("%s && cmp deps first.deps", command), 0, "5 had been finished");

    scratch_write("list", "{\"tint\": 1}\n{\"file\": \"b.obj\"}\n{}\n{}\n{}\n{}\n");
    scratch_write("b.obj", "v 0 0 0\nv -5 0 0\nv 0 3 0\nf 1 2 3\n");
    scratch_write("out/000004-2.png", "damaged");
    expect_exit(run_shell("rm out/000003-2.png; render %s", command), 0, "1 had been finished");
    expect_output(OUTLINE, "1/1 1/2 2/1 2/2 3/2 4/2 6/1 6/2");
    expect_exit(run_render("%s -s 3", command), 0, "finished 6 jobs");
}

#define VIEWS_SCENE                                                        \
    "param file = \"a.obj\"; param tint = 0.5\n"                           \
    "include \"film.scn\"\n"                                               \
    "views { for (i in range(3)) { camera { position = [i, 1, 20] } } }\n" \
    "mesh { file = file } environment { color = tint }\n"

#define EVERY_FORMAT                                                                    \
    JOBS "--resume --depfile deps -o 'out/{job}/{view}.jpg' -o 'out/{job}/{view}.png' " \
         "-o 'out/{job}/{view}.exr' -o 'out/{job}/all.npz' -o 'out/{job}/transforms.json' "

static void write_views_scene(void)
{
    scratch_write("a.scn", VIEWS_SCENE);
    scratch_write("film.scn", "film { size = 8; samples = 2 }");
    scratch_write("list", "{}\n{\"file\": \"b.obj\"}\n");
}

Test(jobs, resume_knows_every_format_in_a_copy_of_the_outputs)
{
    write_views_scene();
    expect_success(run_render(EVERY_FORMAT "&& mv out whole && cp -r whole out"));
    expect_exit(run_render(EVERY_FORMAT), 0, "2 had been finished");
    expect_exit(run_shell("rm out/000002/all.npz; render " EVERY_FORMAT), 0, "1 had been finished");
    expect_success(
        run_shell("rm out/000001/transforms.json; render " EVERY_FORMAT "&& diff -r whole out"));
}

Test(jobs, resume_reads_no_asset_of_a_finished_job_unless_something_has_changed)
{
    if (setxattr(scratch_path("a.obj"), "user.test", "", 0, 0) != 0) {
        cr_skip_test("the scratch folder has no extended attributes");
    }
    /* A file that is dated the same tick as a job's start might have changed after it was read. */
    const char *const changes[] = {
        "echo 'film { size = 9; samples = 2 }' >film.scn",
        "echo 'sun {}' >>a.scn",
        "sed -i 's/v 0 0 0/v 0 1 0/' a.obj b.obj",
        "truncate -s 20 out/*/0002.png",
        "sed -i 's/{}/{\"tint\": 1}/; s/\"}/\", \"tint\": 1}/' list",
        "options=-s3",
        "options=--seed=5",
    };
    write_views_scene();
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        expect_success(run_shell("sleep 0.05; render " EVERY_FORMAT "&& mv deps first.deps"));
        Run run = expect_exit(run_shell("echo >>list; render -v " EVERY_FORMAT), 0, "2 had been");
        cr_assert(!contains(run.err, ".obj"), "%s", run.err);
        cr_assert(scratch_files_equal("deps", "first.deps"));
        expect_exit(run_shell("%s\nrender $options " EVERY_FORMAT, changes[i]), 0,
                    "finished 2 jobs");
    }
}

Test(jobs, a_signal_saves_a_checkpoint_and_ends_a_wait_for_lines)
{
    Run run = run_shell("mkfifo in\n"
                        "(exec >in; echo '{\"samples\": 2000000000}'\n"
                        " while [ ! -e preview.png ] && kill -0 $$; do sleep 0.01; done\n"
                        " kill -TERM $$; while kill -0 $$; do sleep 0.01; done) 2>/dev/null &\n"
                        "exec \"$RENDER\" -d $DEVICE a.scn --jobs in --preview preview.png "
                        "-o 'out/{job}.png'");
    expect_exit(run, 128 + SIGTERM, "job 1: saved ");
    expect_files("out", "000001.png.checkpoint");
}

Test(jobs, killed_again_and_again_and_resumed_they_give_the_same_files)
{
    expect_success(
        run_shell("for i in $(seq 60); do\n"
                  "    [ $((i %% 20)) = 7 ] && file=bad || file=a\n"
                  "    echo \"{\\\"file\\\": \\\"$file.obj\\\", \\\"tint\\\": 0.$i}\"\n"
                  "done >list\n"
                  "set -- -q -d $DEVICE " JOBS "--keep-going --resume -f 1-2\n"
                  "\"$RENDER\" \"$@\" -o 'whole/{job}/#.png' -o 'whole/{job}/#.exr'\n"
                  "set -- \"$@\" -o 'out/{job}/#.png' -o 'out/{job}/#.exr' --stats out/stats\n"
                  "for stop in KILL:03 TERM:11 KILL:19 KILL:30 TERM:38 KILL:45; do\n"
                  "    \"$RENDER\" \"$@\" & id=$!\n"
                  "    while [ ! -e out/0000${stop#*:} ] && kill -0 $id; do sleep 0.002; done\n"
                  "    kill -${stop%%:*} $id; wait $id\n"
                  "done\n"
                  "\"$RENDER\" \"$@\"; test $? = 1 && rm out/stats && diff -r whole out &&\n"
                  "test $(find out -type f | wc -l) = 228"));
}
