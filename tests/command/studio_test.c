/* A mesh or point file as the scene. */
#include <math.h>

#include "tests/api/client.h"
#include "tests/command/scenes.h"
#include "tests/support/picture.h"

#define SMALL " --size 48x32 -s 4"

/* A red box, whose material is in paint.mtl. */
static void write_box(const char *name, double x, double width, double height, double depth)
{
    char text[1024] = "mtllib paint.mtl\nusemtl red\n";
    for (int i = 0; i < 8; i++) {
        size_t used = strlen(text);
        snprintf(text + used, sizeof text - used, "v %.17g %.17g %.17g\n%s", x + (i & 1) * width,
                 (i >> 1 & 1) * height, (i >> 2) * depth,
                 i < 7 ? "" : "f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n");
    }
    scratch_write(name, text);
    scratch_write("paint.mtl", PAINT_MTL);
}

/* The red pixels keep off the edges, span over half of a side, and are well exposed. */
static void expect_framed(const char *name)
{
    Picture picture = read_picture(name);
    int low[2] = {picture.width, picture.height};
    int high[2] = {0, 0};
    float brightest = 0;
    for (int i = 0; i < picture.width * picture.height; i++) {
        int at[2] = {i % picture.width, i / picture.width};
        float red = picture.planes[RED][i];
        for (int axis = 0; red > 4 * picture.planes[GREEN][i] && axis < 2; axis++) {
            low[axis] = at[axis] < low[axis] ? at[axis] : low[axis];
            high[axis] = at[axis] > high[axis] ? at[axis] : high[axis];
            brightest = fmaxf(brightest, red);
        }
    }
    cr_assert(low[0] > 0 && low[1] > 0 && high[0] < picture.width - 1 &&
              high[1] < picture.height - 1);
    cr_assert(2 * (high[0] - low[0]) > picture.width || 2 * (high[1] - low[1]) > picture.height);
    cr_assert(brightest > 0.4f && brightest < 2, "%g", (double)brightest);
}

Test(studio, is_framed_whatever_its_size_place_and_shape)
{
    const double boxes[][4] = {{0, 1, 1, 1},          {0, 1e-20, 1e-20, 1e-20},
                               {0, 1e20, 1e20, 1e20}, {4e6, 8, 8, 8},
                               {0, 1, 0, 1},          {0, 1, 1, 0},
                               {0, 10, 1, 1},         {0, 1, 8, 1},
                               {0, 1, 1, 10}};
    for (size_t i = 0; i < COUNT_OF(boxes); i++) {
        write_box("box.obj", boxes[i][0], boxes[i][1], boxes[i][2], boxes[i][3]);
        expect_success(run_render("box.obj -s 4 --size %s", i % 2 ? "64x96" : "96x64"));
        expect_framed("box.exr");
    }
}

Test(studio, may_have_any_name_and_be_gzipped)
{
    write_box("box.obj", 0, 1, 2, 3);
    expect_success(run_render("box.obj" SMALL));
    expect_success(run_shell("gzip <box.obj >'a \"b\" \\c.OBJ.gz' && render a*.gz" SMALL));
    Picture plain = read_picture("box.exr");
    Picture odd = read_picture("a \"b\" \\c.exr");
    cr_assert(pictures_equal(&plain, &odd));
}

Test(studio, without_faces_is_points)
{
    char text[4096] = "# scale=1\nx y z r g b\n";
    for (int i = 0; i < 125; i++) {
        size_t used = strlen(text);
        snprintf(text + used, sizeof text - used, "%d %d %d 240 20 20\n", i % 5, i / 5 % 5, i / 25);
    }
    scratch_write("cloud.txt", text);
    expect_success(run_render("cloud.txt -s 4 --size 96x64"));
    expect_framed("cloud.exr");
}

Test(studio, a_scene_may_still_be_called_txt)
{
    scratch_write("sky.txt", "# 1 2 3\n" SKY_SCENE);
    expect_success(run_render("sky.txt"));
    cr_assert_eq(read_picture("sky.exr").width, 8);
}

Test(studio, is_checked_and_listed_in_its_own_coordinates)
{
    write_box("box.obj", 10, 1, 2, 3);
    Run run = expect_success(run_render("box.obj --check --stats - --depfile box.d"));
    cr_assert(contains(run.out, "box.obj: 12 triangles, from [10, 0, 0]"), "%s", run.out);
    cr_assert(contains(run.out, "\"bounds\": [[10, 0, 0], [11, 2, 3]]"), "%s", run.out);
    const char *rules = scratch_read("box.d", NULL);
    cr_assert(count_occurrences(rules, "box.obj") == 1 && contains(rules, "paint.mtl:"), "%s",
              rules);
    expect_failure(run_render("box.obj --stats box.obj"), 2, "will not write over");
}

Test(studio, resumes_unless_it_has_changed)
{
    write_box("box.obj", 0, 1, 2, 3);
    expect_success(run_render("box.obj -o whole.exr" SMALL));
    expect_success(run_render("box.obj --keep-checkpoint" SMALL " -s 2"));
    Run run = expect_success(run_render("box.obj --keep-checkpoint --resume" SMALL));
    cr_assert(contains(run.err, "resuming") && scratch_files_equal("box.exr", "whole.exr"));
    scratch_write("paint.mtl", "newmtl red\nKd 1 0 0\n");
    expect_failure(run_render("box.obj --resume" SMALL), 1, "cannot resume");
}

Test(studio, errors_name_the_file)
{
    expect_failure(run_render("none.glb"), 1, "cannot read 'none.glb'");
    scratch_write("bad.obj", "v 0 0 0\nf 1 2 3\n");
    expect_failure(run_render("bad.obj"), 1, "bad.obj:2");
}

Test(studio, the_library_can_replace_the_film)
{
    write_box("box.obj", 0, 1, 1, 1);
    render_renderer *renderer = test_renderer();
    render_scene *scene = scene_of_file(scratch_path("box.obj"));
    render_scene_add_text(scene, "mine", "film { size = [96, 54]; samples = 4 }");
    render_image *image = NULL;
    expect_ok(renderer, render_to_image(renderer, scene, 1, NULL, &image));
    cr_assert_eq(render_image_width(image), 96);
    expect_ok(renderer, render_save_image(renderer, image, scratch_path("box.exr")));
    expect_framed("box.exr");
    render_image_free(image);
    render_scene_free(scene);
    render_renderer_free(renderer);
}
