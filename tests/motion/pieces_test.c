/* A blurred frame is the same however it is cut up, and whatever was rendered before it. */
#include <stdio.h>

#include "tests/command/layers.h"
#include "tests/support/command.h"

/* In frames 1 and 2 all is in the same place as the shutter opens, and then goes another way. */
#define SHAPES                                                                                    \
    "param speed = 1\nlet t = speed * (time - frame) * (2 * frame - 3)\n"                         \
    "film { size = [24, 16]; samples = 8; precision = \"float\"\n"                                \
    "       aovs = [\"flow\", \"albedo\", \"id\"] }\n"                                            \
    "plane { point = [0, -1, 0] }\n"                                                              \
    "group { rotate = [0, 90 * t, 0]; point_light { position = [2, 3, 0]; intensity = 9 } }\n"    \
    "sphere { center = [t, 0, 0]; radius = 0.6; material = glass { } }\n"                         \
    "mesh { positions = [[-2, 0, 0], [-1, t, 0], [-2, 1, t]]; faces = [[0, 1, 2]]; emission = 1 " \
    "}\n"
#define SCENE SHAPES "camera { position = [t, 1, 5]; shutter = 1 }\n"

Test(motion_pieces, a_resumed_render_is_the_same_file)
{
    scratch_write("scene.scn", SCENE);
    expect_success(run_render("scene.scn -o whole.exr"));
    expect_success(run_render("scene.scn -s 3 --keep-checkpoint -o resumed.exr"));
    Run run = expect_success(run_render("scene.scn --resume -o resumed.exr"));
    cr_expect(contains(run.err, "resum"), "%s", run.err);
    expect_same_layers("resumed.exr", "whole.exr", 0);
}

Test(motion_pieces, shards_and_crops_add_up_to_the_whole)
{
    scratch_write("scene.scn", SCENE);
    expect_success(run_shell(
        "render scene.scn -o whole.exr && render scene.scn --crop 5,3,9,8 -o crop.exr &&\n"
        "render scene.scn --shard 1/2 -o a.exr && render scene.scn --shard 2/2 -o b.exr &&\n"
        "$RENDER --merge -o merged.exr a.exr b.exr"));
    expect_same_layers("crop.exr", "whole.exr", 0);
    expect_same_layers("merged.exr", "whole.exr", 1e-5f);
}

Test(motion_pieces, shards_that_move_differently_are_not_merged)
{
    scratch_write("one.scn", "camera { shutter = 1 }\nsun { }\nbox { scale = time }");
    scratch_write("other.scn", "camera { shutter = 1 }\nsun { }\nbox { scale = time * time }");
    expect_success(run_shell("render one.scn --size 4x4 --shard 1/2 -o a.exr &&\n"
                             "render other.scn --size 4x4 --shard 2/2 -o b.exr"));
    Run run = run_shell("$RENDER --merge -o merged.exr a.exr b.exr");
    cr_expect(run.status != 0 && contains(run.err, "scene"), "%s", run.err);
}

Test(motion_pieces, a_frame_takes_no_motion_from_the_one_before)
{
    scratch_write("scene.scn", SCENE);
    expect_success(
        run_shell("render scene.scn -f 1-2 -o frame##.exr && render scene.scn -f 2 -o alone.exr"));
    expect_same_layers("frame02.exr", "alone.exr", 0);
}

Test(motion_pieces, each_view_has_its_own_shutter_and_motion)
{
    scratch_write("scene.scn",
                  SHAPES "param only = -1\n"
                         "let all = [camera { position = [t, 1, 9]; shutter = 1 },\n"
                         "           camera { position = [0, 1 + t, 9]; shutter = 1 },\n"
                         "           camera { position = [0, 1, 9]; shutter = 0.5 },\n"
                         "           camera { position = [t, 1, 9] }]\n"
                         "if (only < 0) { views { all } } else { all[only] }");
    expect_success(run_render("scene.scn -o 'view{view}.exr'"));
    for (int view = 0; view < 4; view++) {
        char name[32];
        snprintf(name, sizeof name, "view%04d.exr", view);
        expect_success(run_render("scene.scn -D only=%d -o alone.exr", view));
        expect_same_layers(name, "alone.exr", 0);
    }
}

Test(motion_pieces, an_open_shutter_changes_no_pixel_of_a_scene_that_is_still)
{
    scratch_write("scene.scn",
                  "param shutter = 0\nfilm { size = 8; samples = 4 }\nsun { }\n"
                  "camera { shutter = shutter }\nbox { rotate = [20, min(time, 1), 0] }");
    expect_success(
        run_shell("render scene.scn -o shut.exr && render scene.scn -D shutter=1 -o open.exr"));
    expect_same_layers("open.exr", "shut.exr", 0);
}

Test(motion_pieces, what_cannot_be_honoured_gets_one_warning)
{
    scratch_write("mesh.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    const char *scenes[][2] = {
        {"film { aovs = [\"flow\"] }\nsun { }\nbox { translate = time }",
         "give the scene a camera"},
        {"camera { shutter = 1 }\nsun { }\nmesh { file = \"mesh.obj\"; time = time }",
         "only from glTF"},
        {"camera { shutter = 1; position = time; height = 3 }\nsun { }", "'height' has no effect"},
        {"film { transient = bins { } }\nsplat { }\n"
         "camera { projection = \"orthographic\"; shutter = 1 }\n"
         "points { positions = [[time, 0, 0]] }",
         "splat blurs nothing"},
    };
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        scratch_write("scene.scn", scenes[i][0]);
        Run run = expect_success(run_render("scene.scn --size 4x4 -s 1 -o out.exr"));
        cr_expect(contains(run.err, scenes[i][1]) && count_occurrences(run.err, "warning:") == 1,
                  "%s", run.err);
    }
}

Test(motion_pieces, the_cameras_of_a_file_have_the_scenes_shutter)
{
    scratch_write("scene.scn", SHAPES "camera { position = [0, 0, 9]; shutter = 1 }");
    expect_success(run_shell("render scene.scn -o own.exr -o cameras.json &&\n"
                             "render scene.scn --cameras cameras.json -o 'file{view}.exr'"));
    Layers own = read_layers("own.exr");
    Layers from_file = read_layers("file0000.exr");
    cr_expect_leq(layer_difference(&from_file, "albedo.R", &own, "albedo.R"), 1e-4f);
    cr_expect_leq(layer_difference(&from_file, "flow.U", &own, "flow.U"), 1e-4f);
}
