/* Files that change between scenes, and the warnings that reading them gave. */
#include <unistd.h>

#include "tests/cache/pipeline.h"
#include "tests/render/pngs.h"

#define TRIANGLE(height) "v -1 -1 0\nv 1 -1 0\nv 0 " height " 0\nvt 0 0\nf 1/1 2/1 3/1\n"
#define SCENE "mesh { file = \"a.obj\" }\nenvironment { }\ncamera { position = [0, 0, 4] }"

static void expect_new_film(Pipeline *pipeline, uint64_t *film)
{
    uint64_t old = *film;
    *film = expect_as_fresh(pipeline, SCENE);
    cr_expect_neq(*film, old);
}

static void write_grey_png(uint8_t grey)
{
    write_png("a.png", 1, 1, &grey);
}

/* Each rewrite keeps the file's size, and follows the reading at once. */
Test(cached_files, a_changed_model_or_companion_is_read_again)
{
    Pipeline pipeline = pipeline_open(0);
    uint64_t film = 0;
    scratch_write("a.obj", "mtllib a.mtl\nusemtl a\n" TRIANGLE("1"));
    expect_new_film(&pipeline, &film);
    scratch_write("a.obj", "mtllib a.mtl\nusemtl a\n" TRIANGLE("2"));
    expect_new_film(&pipeline, &film);
    scratch_write("a.mtl", "newmtl a\nKd 1 0 0\nmap_Kd a.png\n");
    expect_new_film(&pipeline, &film);
    scratch_write("a.mtl", "newmtl a\nKd 0 1 0\nmap_Kd a.png\n");
    expect_new_film(&pipeline, &film);
    write_grey_png(50);
    expect_new_film(&pipeline, &film);
    write_grey_png(90);
    expect_new_film(&pipeline, &film);
    cr_expect_eq(pipeline.host_builds, 1, "only the image");
    scratch_write("a.png", "damaged");
    expect_new_film(&pipeline, &film);
    cr_assert_eq(unlink(scratch_path("a.png")), 0);
    expect_new_film(&pipeline, &film);
    pipeline_close(&pipeline);
}

Test(cached_files, a_changed_emission_map_gets_a_new_light_tree)
{
    const char *scene = "mesh { file = \"a.obj\"; emission = image { file = \"a.png\" } }\n"
                        "sphere { center = [0, 0, 2]; radius = 0.5 }\n"
                        "point_light { position = [2, 0, 1] }";
    Pipeline pipeline = pipeline_open(0);
    scratch_write("a.obj", TRIANGLE("1"));
    write_grey_png(50);
    expect_as_fresh(&pipeline, scene);
    write_grey_png(250);
    expect_as_fresh(&pipeline, scene);
    cr_expect_eq(pipeline.host_builds, 2, "the image and the light tree");
    pipeline_close(&pipeline);
}

Test(cached_files, a_relative_path_follows_the_working_folder)
{
    scratch_write("low/a.obj", TRIANGLE("1"));
    scratch_write("high/a.obj", TRIANGLE("2"));
    scratch_write("low/scene.scn", SCENE);
    scratch_write("high/scene.scn", SCENE);
    Pipeline pipeline = pipeline_open(0);
    for (int i = 0; i < 4; i++) {
        cr_assert_eq(chdir(scratch_path(i % 2 ? "high" : "low")), 0);
        cr_assert(load_file(&pipeline, "scene.scn"));
        cr_expect_eq(pipeline.scene.geometries.items[0]->bounds.high.y, i % 2 ? 2.0f : 1.0f);
        cr_expect_eq(pipeline.files_read, i < 2);
    }
    pipeline_close(&pipeline);
}

Test(cached_files, warnings_are_given_once_in_each_run)
{
    scratch_write("a.obj", "mtllib a.mtl missing.mtl\nusemtl a\n" TRIANGLE("1"));
    scratch_write("a.mtl", "newmtl a\nmap_Kd a.png\n");
    scratch_write("a.png", "damaged");
    Pipeline pipeline = pipeline_open(0);
    for (int run = 0; run < 2; run++) {
        expect_loads(&pipeline, SCENE);
        cr_expect_eq(pipeline.files_read, run == 0);
        cr_expect_eq(count_occurrences(pipeline.messages, "missing.mtl"), 1);
        cr_expect_eq(count_occurrences(pipeline.messages, "going on without it"), 1);
        cr_assert(load_file(&pipeline, scratch_path("scene.scn")));
        cr_expect_str_empty(pipeline.messages);
    }
    pipeline_close(&pipeline);
}

Test(cached_files, a_pipe_is_read_once_for_all_frames)
{
    scratch_write("source.obj", TRIANGLE("1"));
    scratch_write("scene.scn", SCENE);
    expect_success(run_shell("ln -s /dev/stdin a.obj; cat source.obj | "
                             "render scene.scn --size 4x4 -s 1 -f 1-3 -o %%01d.exr"));
    cr_expect(scratch_exists("3.exr"));
}
