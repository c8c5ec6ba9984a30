/* --strict, and the warnings and bounds in the stats. */
#include "tests/api/client.h"
#include "tests/command/scenes.h"

/* Its paint.mtl is missing, which is a warning in every frame but the first and the fourth. */
static void write_scene(void)
{
    scratch_write("a.obj", TRIANGLE_OBJ);
    scratch_write("a.scn", "film { size = 4; samples = 1 }\nsun { }\nplane { }\n"
                           "if (frame % 3 != 1) { mesh { file = \"a.obj\" } }\n");
}

Test(warnings, are_shown_once_and_listed_for_each_frame_that_has_them)
{
    write_scene();
    Run run = expect_success(run_render("a.scn -f 1-4 -o '#.exr' --stats a.json"));
    cr_assert_eq(count_occurrences(run.err, "paint.mtl"), 1, "%s", run.err);
    run = run_shell("grep -n '\"warnings\": .\"a.obj:1: cannot find' a.json | cut -c 1 | xargs");
    cr_assert_str_eq(run.out, "2 3\n");
    const char *stats = scratch_read("a.json", NULL);
    cr_assert_eq(count_occurrences(stats, "\"bounds\": null, \"warnings\": []"), 2, "%s", stats);
    cr_assert_eq(count_occurrences(stats, "\"bounds\": [[0, 0, 0], [7, 9, 0]]"), 2, "%s", stats);
}

Test(warnings, strict_stops_at_the_frame_that_has_one)
{
    write_scene();
    expect_failure(run_render("a.scn --strict -f 1-4 -o 'out/#.exr'"), 1, "--strict");
    cr_assert_str_eq(scratch_list("out"), "1.exr");
    expect_failure(run_render("a.scn --strict --check -f 1-4"), 1, "--strict");
    expect_success(run_render("a.scn --strict"));
}

Test(warnings, strict_leaves_a_checkpoint_that_was_not_resumed)
{
    scratch_write("a.scn", SKY_SCENE);
    expect_success(run_shell("render a.scn --keep-checkpoint && rm a.exr"));
    expect_failure(run_render("a.scn --strict --seed 3"), 1, "--strict");
    cr_assert_str_eq(scratch_list("."), "a.exr.checkpoint a.scn");
}

Test(warnings, a_strict_renderer_refuses_a_cached_asset_again)
{
    write_scene();
    scratch_write("b.scn", SKY_SCENE);
    render_config config = test_config();
    config.strict = true;
    render_renderer *renderer = render_renderer_create(&config);
    for (int i = 0; i < 2; i++) {
        expect_status(renderer, render_and_save(renderer, scratch_path("a.obj"), "none.exr"),
                      RENDER_BAD_SCENE, "paint.mtl");
        expect_ok(renderer,
                  render_and_save(renderer, scratch_path("b.scn"), scratch_path("b.exr")));
    }
    render_renderer_free(renderer);
}

Test(warnings, in_the_stats_have_their_place_and_no_colours)
{
    render_config config = test_config();
    config.color = true;
    render_renderer *renderer = render_renderer_create(&config);
    render_scene *scene = render_scene_create();
    render_scene_add_text(scene, "a", "film { size = 4; samples = 1 }\nsphere { }");
    render_image *image = NULL;
    expect_ok(renderer, render_to_image(renderer, scene, 1, NULL, &image));
    const char *stats = render_image_stats(image);
    cr_assert(contains(stats, "\"warnings\": [\"a: the scene has no light"), "%s", stats);
    render_image_free(image);
    render_scene_free(scene);
    render_renderer_free(renderer);
}

Test(warnings, are_not_shown_again_after_a_frame_fails)
{
    scratch_write("a.scn", "film { size = [4, 4]; samples = 1 }\nsphere { }\n"
                           "if (frame == 2) { mesh { file = \"none.obj\" } }");
    Run run = run_render("a.scn -f 1-3 --keep-going -o '#.png' --stats -");
    cr_expect_eq(run.status, 1);
    cr_expect_eq(count_occurrences(run.err, "has no light"), 1, "%s", run.err);
    cr_expect_eq(count_occurrences(run.out, "has no light"), 2, "%s", run.out);
}
