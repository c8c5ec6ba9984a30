/* Several cameras in one scene: their pixels, their files, and resuming them. */
#include <criterion/criterion.h>
#include <jansson.h>

#include "src/base/memory.h"
#include "tests/support/command.h"
#include "tests/support/compiled.h"
#include "tests/support/picture.h"
#include "tests/support/scratch.h"

/* With `only`, the scene has just that one of its cameras. */
#define CAMERAS(list)                                  \
    "param only = -1\n"                                \
    "let all = [" list "]\n"                           \
    "if (only < 0) { views { for (c in all) { c } } }" \
    "else { all[only] }\n"

#define AROUND                                                         \
    "camera { position = [0, 2, 7] }, camera { position = [7, 1, 0]; " \
    "aperture = 0.2; distortion = [-0.2, 0.05, 0.01, 0.02] }, "        \
    "camera { position = [-5, 5, 5]; projection = \"orthographic\"; height = 4 }"

#define SUBJECT                                         \
    "sphere { material = metal { roughness = 0.3 } }\n" \
    "plane { point = [0, -1, 0] }\n"                    \
    "environment { color = 0.5 }\n"                     \
    "sun { direction = [-1, -2, -1] }\n"

#define SMALL "film { size = [12, 8]; samples = 4 }\n"

static void expect_same_layer(const char *a, const char *b, const char *layer, const char *scene)
{
    Picture first = layer ? read_layer(a, layer) : read_picture(a);
    Picture second = layer ? read_layer(b, layer) : read_picture(b);
    cr_expect(pictures_equal(&first, &second), "%s differs from %s in:\n%s", a, b, scene);
}

static void expect_views_as_alone(const char *scene, int count, const char *options,
                                  const char *layer)
{
    scratch_write("a.scn", scene);
    expect_success(run_render("a.scn %s -o '{view}.exr'", options));
    for (int i = 0; i < count; i++) {
        expect_success(run_render("a.scn %s -D only=%d -o alone.exr", options, i));
        char *name = format_text("%04d.exr", i);
        expect_same_layer(name, "alone.exr", layer, scene);
        release(name);
    }
    Picture first = read_picture("0000.exr");
    Picture second = read_picture("0001.exr");
    cr_expect_not(pictures_equal(&first, &second), "%s", scene);
}

Test(views, are_what_each_camera_gives_alone)
{
    expect_views_as_alone(SMALL CAMERAS(AROUND) SUBJECT, 3, "", NULL);
    expect_views_as_alone(SMALL CAMERAS(AROUND) SUBJECT, 3, "--crop 3,2,7,5", NULL);
    expect_views_as_alone(SMALL CAMERAS(AROUND) SUBJECT "whitted { }", 3, "", NULL);
    expect_views_as_alone(SMALL CAMERAS(AROUND) SUBJECT "photon { photons = 2000 }", 3, "", NULL);
}

Test(views, have_their_own_layers_and_adaptive_samples)
{
    expect_views_as_alone(
        "film { size = [12, 8]; samples = 4; aovs = [\"albedo\"] }\n" CAMERAS(AROUND) SUBJECT, 3,
        "", "albedo");
    expect_views_as_alone("film { size = [40, 34]; samples = 128; noise = 0.05 }\n" CAMERAS(AROUND)
                              SUBJECT,
                          3, "", NULL);
}

Test(views, have_their_own_media_near_planes_and_places_inside_glass)
{
    expect_views_as_alone(
        SMALL CAMERAS("camera { position = [0, 0, 0.5] }, camera { }, camera { near = 4.5 "
                      "}, "
                      "camera { medium = medium { absorption = 0.1 } }, camera { fov = 20 "
                      "}") "sphere { material = glass { }; medium = medium { absorption = "
                           "[1, 0, 0] } }\n"
                           "quad { translate = [0, 0, -2]; scale = 3; emission = 1 }\n",
        5, "", NULL);
}

Test(views, have_their_own_light_guides_and_sharp_lights)
{
    expect_views_as_alone(
        "film { size = [16, 16]; samples = 4 }\n" CAMERAS(
            "camera { position = [0, 1, 3] }, camera { position = [30, 1, 3]; look_at = [30, 0, 0] "
            "},"
            "camera { position = [15, 5, 200] }") "plane { point = [0, -1, 0] }\n"
                                                  "sphere { material = glass { } }\n"
                                                  "box { min = [14, -1, -20]; max = [15, 20, 20] "
                                                  "}\n"
                                                  "for (x in [0, 30]) { sphere { center = [x, 3, "
                                                  "0]; radius = 0.3; emission = 40 } }\n",
        3, "", NULL);
}

/* Otherwise the time would grow as the square of their number. */
Test(views, that_need_scenes_of_their_own_do_not_each_compile_every_camera)
{
    Compiled compiled;
    compile_on_cpu(&compiled, "sphere { emission = 1 }\nviews { for (i in range(100)) {\n"
                              "    camera { medium = medium { absorption = floor(i / 2) } } } }");
    Scene *scene = &compiled.scene;
    scene_free(scene);
    Error error;
    cr_assert(scene_compile(scene, document_description(compiled.document),
                            &(SceneOverrides){.frame = 1, .view = 50}, compiled.cache, &error));
    cr_expect_eq(scene->view_count, 100);
    cr_expect_eq(scene->served_end, 52);
    cr_expect_leq(scene->views.count, 3);
    compiled_free(&compiled);
}

Test(views, move_with_their_group)
{
    scratch_write("a.scn", SMALL SUBJECT "group { rotate = [0, 180, 0]\n"
                                         "    views { camera { }; camera { fov = 20 } } }");
    scratch_write("b.scn", SMALL SUBJECT "group { rotate = [0, 180, 0]; camera { fov = 20 } }");
    expect_success(run_shell("render a.scn && render b.scn"));
    expect_same_layer("a_0001.exr", "b.exr", NULL, "a group");
}

Test(views, need_a_place_in_the_name)
{
    scratch_write("a.scn", SMALL CAMERAS(AROUND) SUBJECT);
    expect_failure(run_render("a.scn -o a.png"), 2, "all 3 views would be written to 'a.png'");
    expect_success(run_render("a.scn -D only=0 -o '{view}.png'"));
    cr_expect_str_eq(scratch_list("."), "a.scn {view}.png");
}

Test(views, hold_cameras_and_nothing_else)
{
    expect_failure(run_shell("echo 'views { }; box { }' | render - --check"), 1,
                   "at least one camera");
    expect_failure(run_shell("echo 'views { box { } }' | render - --check"), 1,
                   "only camera nodes, not a box");
    expect_failure(run_shell("echo 'views { camera { } }; camera { }' | render - --check"), 1,
                   "this is a second");
}

/* The medium keeps the last two from sharing a film with the first two. */
#define TWO_FILMS                                                                                 \
    SMALL CAMERAS(                                                                                \
        "camera { }, camera { fov = 30 }, "                                                       \
        "camera { medium = medium { absorption = 0.1 } }, "                                       \
        "camera { medium = medium { absorption = 0.1 }; fov = 30 }") "sphere { }\npoint_light { " \
                                                                     "position = [2, 3, 4]; "     \
                                                                     "intensity = 30 }\n"

static json_t *read_json(const char *text)
{
    json_error_t error;
    json_t *json = json_loads(text, 0, &error);
    cr_assert(json, "%s in: %s", error.text, text);
    return json;
}

static double number_of(const json_t *object, const char *key)
{
    cr_assert(json_is_number(json_object_get(object, key)), "no %s", key);
    return json_number_value(json_object_get(object, key));
}

Test(views, share_one_record_of_statistics)
{
    scratch_write("a.scn", TWO_FILMS);
    double rays = 0;
    for (int i = 0; i < 4; i++) {
        json_t *one = read_json(run_render("a.scn -D only=%d --stats -", i).out);
        rays += number_of(one, "rays");
        json_decref(one);
    }
    json_t *all = read_json(expect_success(run_render("a.scn --stats -")).out);
    cr_expect_eq(number_of(all, "views"), 4);
    cr_expect_eq(number_of(all, "samples"), 4);
    cr_expect_eq(number_of(all, "rays"), rays);
    json_decref(all);
}

Test(views, resume_with_the_films_that_lack_an_image)
{
    scratch_write("a.scn", TWO_FILMS);
    const char *command = "a.scn -v -o 'out/{view}.png' -o out/t.json --resume --stats -";
    expect_success(run_render("%s && cp -r out whole && rm out/0001.png out/t.json", command));
    Run run = expect_success(run_render("%s", command));
    cr_expect(contains(run.err, "wrote out/0001.png") && !contains(run.err, "wrote out/0002.png"),
              "%s", run.err);
    cr_expect_eq(count_occurrences(run.out, "\"samples\": 4"), 1, "%s", run.out);
    expect_success(run_shell("diff -r out whole"));
    /* One view's image does not pass for another's. */
    expect_success(
        run_shell("cp out/0002.png out/0003.png && render %s && diff -r out whole", command));
}

Test(views, go_on_from_their_checkpoints)
{
    scratch_write("a.scn", TWO_FILMS);
    for (int i = 0; i < 2; i++) {
        const char *name = i == 0 ? "{view}.exr" : "all.npz";
        expect_success(run_render("a.scn -s 9 -o 'whole/%s'", name));
        expect_success(run_render("a.scn --keep-checkpoint -o 'out/%s'", name));
        Run run = expect_success(run_render("a.scn -s 9 --resume -o 'out/%s'", name));
        cr_expect_eq(count_occurrences(run.err, "at 4 of 9 samples"), 2, "%s", run.err);
        expect_success(run_shell("diff -r out whole"));
    }
}

Test(views, merge_from_their_own_shards_only)
{
    scratch_write("a.scn", TWO_FILMS);
    expect_success(run_shell("for i in 1 2; do render a.scn --shard $i/2 -o $i-{view}.exr; done"));
    expect_success(run_render("--merge -o m.exr 1-0001.exr 2-0001.exr"));
    expect_failure(run_render("--merge -o m.exr 1-0001.exr 2-0000.exr"), 1,
                   "another scene or view");
}

Test(views, report_each_count_that_the_time_limit_leaves)
{
    scratch_write("a.scn", TWO_FILMS);
    Run run = expect_success(run_render("a.scn -v -s 1000 --time-limit 0.000001"));
    cr_expect(contains(run.err, "views 0 to 1 of frame 1 reached the time limit at 1 ") &&
                  contains(run.err, "views 2 to 3 of frame 1 reached the time limit at 1 "),
              "%s", run.err);
}

Test(views, are_all_in_the_depfile)
{
    scratch_write("a.scn", TWO_FILMS);
    Run run = run_render("a.scn --check -o '{view}.png' -o all.npz -o t.json --depfile -");
    cr_expect_eq(count_occurrences(expect_success(run).out, "a.scn"), 6, "%s", run.out);
}

Test(camera_files, give_the_pixels_of_the_cameras_that_they_were_written_from)
{
    scratch_write("a.scn", "film { size = [12, 8]; samples = 4; precision = \"float\" }\n" SUBJECT
                           "camera { position = [7 * sin(frame), 2, 7 * cos(frame)]\n"
                           "    intrinsics = [20, 22, 5, 4.5]; distortion = [0.1, 0, 0.01, 0] }");
    expect_success(run_render("a.scn -f 1-3 -o 'out/#.exr' -o out/t.json"));
    expect_success(run_render("a.scn -f 3 --cameras out/t.json -o '{view}.exr' --depfile deps"));
    Picture written = read_picture("out/3.exr");
    Picture read = read_picture("0002.exr");
    for (int i = 0; i < 12 * 8; i++) {
        cr_assert_float_eq(read.planes[RED][i], written.planes[RED][i], 1e-4f);
    }
    cr_expect(contains(scratch_read("out/t.json", NULL), "\"2.exr\""));
    cr_expect(contains(scratch_read("deps", NULL), "out/t.json"));
    expect_failure(run_render("a.scn --cameras out/t.json -o '{view}.exr' -o out/t.json"), 2,
                   "will not write over");
}

Test(camera_files, size_a_film_that_has_no_size)
{
    scratch_write("a.scn", SUBJECT);
    expect_success(run_render("a.scn --size 6x4 -o t.json"));
    cr_expect_str_eq(scratch_list("."), "a.scn t.json");
    expect_success(run_render("a.scn -s 1 --cameras t.json -o a.exr"));
    cr_expect_eq(read_picture("a.exr").width, 6);
    Run run = expect_success(run_render("a.scn -s 1 --cameras t.json --size 4x4 -o a.exr"));
    cr_expect(contains(run.err, "is 6x4, but the film is 4x4"), "%s", run.err);
    expect_failure(run_render("a.scn --cameras none.json"), 1, "none.json");
}

static int count_cameras(const char *name)
{
    json_t *json = read_json(scratch_read(name, NULL));
    int count = (int)json_array_size(json_object_get(json, "frames"));
    json_decref(json);
    return count;
}

static void expect_failed_frames(Run run, const char *frames)
{
    cr_expect(run.status == 1 && contains(run.err, frames), "%s", run.err);
}

/* A folder stops the image before it is sampled, and a full device only when it is written. */
Test(camera_files, leave_out_the_frames_that_fail)
{
    scratch_write("a.scn", TWO_FILMS);
    expect_success(run_shell("mkdir -p o/1-0002.png && ln -s /dev/full o/3-0000.png && "
                             "ln -s /dev/full o/5-0003.png"));
    expect_failed_frames(run_render("a.scn -f 1-5 --keep-going -o 'o/#-{view}.png' -o o/t.json "
                                    "-o 'each/#.json'"),
                         "frames 1, 3, 5");
    const char *text = scratch_read("o/t.json", NULL);
    cr_expect_eq(count_cameras("o/t.json"), 8);
    cr_expect_eq(count_occurrences(text, "\"2-") + count_occurrences(text, "\"4-"), 8, "%s", text);
    cr_expect_str_eq(scratch_list("each"), "2.json 4.json");
    cr_expect_eq(count_cameras("each/2.json"), 4);
}

Test(views, of_two_failed_frames_do_not_make_one_archive)
{
    scratch_write("a.scn", TWO_FILMS);
    expect_success(run_shell("mkdir -p o/1-0002.png && ln -s /dev/full o/2-0000.png"));
    expect_failed_frames(run_render("a.scn -f 1-3 --keep-going -o 'o/#-{view}.png' -o 'all/#.npz'"),
                         "frames 1, 2");
    cr_expect_str_eq(scratch_list("all"), "3.npz");
}

Test(camera_files, of_finished_frames_outlast_a_failure)
{
    scratch_write("a.scn", SMALL SUBJECT "if (frame == 3) { mesh { file = \"none.obj\" } }");
    expect_failure(run_render("a.scn -f 1-3 -o 'o/#.png' -o 'o/#.json'"), 1, "none.obj");
    cr_expect_str_eq(scratch_list("o"), "1.json 1.png 2.json 2.png");
}

Test(camera_files, of_one_view_gather_its_frames)
{
    scratch_write("a.scn", TWO_FILMS);
    expect_success(run_render("a.scn -f 1-3 -o 'o/{view}.json'"));
    cr_expect_eq(count_cameras("o/0000.json"), 3);
    cr_expect_eq(count_cameras("o/0003.json"), 3);
}

Test(camera_files, keep_their_order_when_frames_are_skipped)
{
    scratch_write("a.scn", TWO_FILMS);
    const char *frames = "a.scn -f 1-4 -o 'o/#-{view}.png'";
    expect_success(run_render("%s -o o/t.json && mv o whole", frames));
    expect_failure(run_render("%s -o o/t.json --part 1/2", frames), 2, "--resume in place of");
    expect_success(run_render("%s --part 1/2", frames));
    expect_success(run_render("%s -o o/t.json --resume && diff -r o whole", frames));
}

Test(camera_files, warn_of_other_projections_before_the_render)
{
    scratch_write("a.scn", SMALL CAMERAS(AROUND) SUBJECT);
    expect_failure(run_render("a.scn --strict -o '{view}.png' -o t.json"), 1, "an orthographic");
    expect_failure(run_render("a.scn --strict -o '{view}.json'"), 1, "an orthographic");
    expect_failure(run_render("a.scn --strict --check -o t.json"), 1, "an orthographic");
    cr_expect_str_eq(scratch_list("."), "a.scn");
}

Test(camera_files, are_not_replaced_by_the_statistics)
{
    scratch_write("a.scn", SMALL SUBJECT);
    expect_failure(run_render("a.scn -o t.json --stats t.json"), 2, "'t.json' is an output");
}
