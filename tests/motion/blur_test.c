/* Motion blur. A blurred image must be the mean of stills from all through the shutter, and those
 * are rendered by none of the code that blurs. */
#include <criterion/criterion.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "src/base/memory.h"
#include "tests/motion/puppet.h"
#include "tests/support/command.h"
#include "tests/support/compiled.h"
#include "tests/support/picture.h"

enum { SIDE = 16, STILLS = 64, SAMPLES_OF_A_STILL = 16 };

/* In a scene, `t` runs from 0 to 1 and `open` is the shutter. */
static void write_scene(const char *body)
{
    char *text = format_text("param stills = 0\n"
                             "let t = stills > 0 ? (frame - 0.5) / stills : 2 * (time - 1)\n"
                             "let open = stills > 0 ? 0 : 0.5\n"
                             "film { size = %d; filter = \"box\"; precision = \"float\" }\n"
                             "%s",
                             SIDE, body);
    scratch_write("blur.scn", text);
    release(text);
}

static Picture read_still(int frame)
{
    char name[32];
    snprintf(name, sizeof name, "still%03d.exr", frame);
    return read_picture(name);
}

static Picture mean_of_stills(int count, int samples)
{
    expect_success(run_render("blur.scn -q -D stills=%d -f 1-%d -s %d -o still###.exr", count,
                              count, samples));
    Picture mean = read_still(1);
    for (int frame = 2; frame <= count; frame++) {
        Picture still = read_still(frame);
        for (int i = 0; i < 3 * SIDE * SIDE; i++) {
            float *value = &mean.planes[i % 3][i / 3];
            *value += (still.planes[i % 3][i / 3] - *value) / (float)frame;
        }
    }
    return mean;
}

/* The sum of the differences, over the sum of the second. */
static double relative_difference(const Picture *a, const Picture *b)
{
    double difference = 0;
    double sum = 0;
    for (int i = 0; i < 3 * SIDE * SIDE; i++) {
        difference += fabs((double)(a->planes[i % 3][i / 3] - b->planes[i % 3][i / 3]));
        sum += (double)b->planes[i % 3][i / 3];
    }
    return difference / sum;
}

/* The tolerance is for noise. It must be too small for the first still to pass as well. */
static void expect_mean_of_some_stills(const char *body, int stills, double tolerance)
{
    write_scene(body);
    Run run =
        expect_success(run_render("blur.scn -q -s %d -o blur.exr", stills * SAMPLES_OF_A_STILL));
    cr_expect_str_empty(run.err, "%s", run.err);
    Picture blurred = read_picture("blur.exr");
    Picture mean = mean_of_stills(stills, SAMPLES_OF_A_STILL);
    Picture first = read_still(1);
    double difference = relative_difference(&blurred, &mean);
    double motion = relative_difference(&first, &mean);
    cr_expect_leq(difference, tolerance, "differs by %g:\n%s", difference, body);
    cr_expect_geq(motion, 3 * tolerance, "moves by only %g:\n%s", motion, body);
}

static void expect_mean_of_stills(const char *body, double tolerance)
{
    expect_mean_of_some_stills(body, STILLS, tolerance);
}

#define FRONT_VIEW "camera { projection = \"orthographic\"; height = 4; shutter = open }\n"
#define EMITTERS FRONT_VIEW "path { bounces = 0 }\n"
#define WALL FRONT_VIEW "plane { normal = [0, 0, 1] }\n"
#define DIRECT WALL "path { bounces = 1 }\n"
#define GLOWING "emission = coordinate { } + 0.2"

Test(blur, what_turning_groups_hold_follows_its_arc)
{
    expect_mean_of_stills(EMITTERS "group { rotate = [0, 0, 200 * t]; translate = [0.3, 0, 0]\n"
                                   "  group { translate = [1, 0, 0]; rotate = [0, 0, -300 * t]\n"
                                   "    quad { translate = [0.5, 0, 0]; scale = 0.4; " GLOWING
                                   " } } }",
                          0.05);
}

Test(blur, several_turns_are_followed_however_they_are_written)
{
    const char *turns[] = {
        "rotate = [0, 0, 360 * 4 * t]",
        "rotate = [0, 0, (200 + 360 * 2 * t) % 360]",
        "quaternion = [0, 0, sin(8 * pi * t), cos(8 * pi * t)]",
        "translate = [cos(16 * pi * t) - 1, sin(16 * pi * t), 0]",
        "matrix = [c, -s, 0, 0.5 - 0.5 * c,  s, c, 0, -0.5 * s,  0, 0, 1, 0,  0, 0, 0, 1]",
    };
    for (size_t i = 0; i < COUNT_OF(turns); i++) {
        char *body = format_text(
            EMITTERS "let c = cos(7 * t); let s = sin(7 * t)\n"
                     "group { quad { translate = [1.2, 0, 0]; scale = 0.5; emission = 1 }\n%s }",
            turns[i]);
        expect_mean_of_some_stills(body, 127, 0.05);
        release(body);
    }
}

Test(blur, scales_may_start_at_zero_flatten_and_mirror)
{
    expect_mean_of_stills(EMITTERS "sphere { translate = [-1, 1, 0]; scale = t; emission = 1 }\n"
                                   "disk { normal = [0, 0, 1]; translate = [1, 1, 0]\n"
                                   "  scale = [1 - 2 * t, 1, 1]; " GLOWING " }\n"
                                   "quad { translate = [2 * t - 1, -1, 0]; scale = [0.5, 0.8, 0]\n"
                                   "  rotate = [0, 0, 90 * t]; " GLOWING " }",
                          0.03);
}

Test(blur, instances_move_by_themselves_and_within)
{
    expect_mean_of_stills(
        EMITTERS
        "let part = group { box { scale = 0.15; translate = [0.4 * t, 0, 0]; emission = 1 }\n"
        "                   cylinder { radius = 0.1; scale = 0.3; emission = [1, 0, 0] } }\n"
        "for (i in range(36)) {\n"
        "  instance { of = part; translate = [i % 6, floor(i / 6), i / 99] * 0.7 - 1.8\n"
        "             rotate = [0, 0, i % 3 * 90 * t] } }",
        0.04);
}

Test(blur, centres_points_and_vertices_move)
{
    expect_mean_of_stills(
        EMITTERS
        "sphere { center = [3 * t * t - 1.5, 1.3, 0]; radius = 0.5; " GLOWING " }\n"
        "points { positions = [[i - 1.5, sin(i + 4 * t) / 2, 0] for i in range(4)]\n"
        "         radius = 0.3; emission = 1 }\n"
        "mesh { positions = [[0, 0, 0], [2 * t, 0, 0], [1, 3 * t * (1 - t), 0], [0, 1, 0]]\n"
        "       faces = [[0, 1, 3], [1, 2, 3]]; emission = [0, 1, 0]\n"
        "       translate = [t - 2, -2, 1]; fit = 1.5 }",
        0.03);
}

Test(blur, a_smooth_mesh_that_deforms_is_shaded_as_it_bends)
{
    expect_mean_of_stills(
        FRONT_VIEW "sun { direction = [-2, 0, -1]; irradiance = 3 }\n"
                   "mesh { positions = flatten([[[x / 4 - 2, y, sin(x / 2 + 3 * t) / 2]\n"
                   "                    for y in [-2, 2]] for x in range(17)])\n"
                   "       faces = [[2 * i, 2 * i + 2, 2 * i + 3, 2 * i + 1] for i in range(16)]\n"
                   "       smooth = true }",
        0.03);
}

Test(blur, a_files_nodes_morphs_skins_and_lights_follow_its_time)
{
    write_puppet();
    expect_mean_of_stills(EMITTERS "mesh { file = \"puppet.gltf\"; time = 1.7 * t; " GLOWING " }",
                          0.03);
    expect_mean_of_stills(DIRECT "mesh { file = \"puppet.gltf\"; time = 2 * t; lights = true\n"
                                 "       translate = [0, 0, 0.1]; material = diffuse { } }",
                          0.03);
}

static uint32_t count_pose_segments(const char *shapes)
{
    Compiled compiled;
    char *text = format_text("camera { shutter = 1 }\nsun { }\nlet t = time - 1\n%s", shapes);
    compile_on_cpu(&compiled, text);
    uint32_t most = 0;
    for (size_t i = 0; i < compiled.scene.motion->movements.count; i++) {
        most = max_word(most, compiled.scene.motion->movements.items[i].shape_segments);
    }
    compiled_free(&compiled);
    release(text);
    return most;
}

Test(blur, a_mesh_has_as_many_poses_as_its_own_motion_needs)
{
#define BOUNCING "box { translate = abs(t - 0.3) }\n"
    write_puppet();
    cr_assert_eq(chdir(scratch_folder()), 0);
    cr_expect_eq(count_pose_segments("mesh { file = \"puppet.gltf\"; time = 0.2 * t }"), 16);
    cr_expect_eq(count_pose_segments(BOUNCING "mesh { file = \"puppet.gltf\"; time = t / 24 }"), 8);
    cr_expect_eq(count_pose_segments(BOUNCING "points { positions = [[t, 0, 0]] }"), 8);
    cr_expect_eq(count_pose_segments("points { positions = [[sin(6 * t), 0, 0]] }"), 64);
}

Test(blur, only_what_moves_is_traced_apart_and_a_camera_costs_no_feature)
{
    Compiled compiled;
    compile_on_cpu(&compiled, "camera { shutter = 1; position = time + 5 }\nsun { }\nbox { }");
    cr_expect_eq(compiled.scene.features, 0);
    compiled_free(&compiled);
    compile_on_cpu(&compiled,
                   "camera { shutter = 1 }\nsun { }\ngroup { box { }\nbox { translate = time } }");
    cr_assert_eq(compiled.scene.motion->movements.count, 1);
    cr_expect_eq(compiled.scene.motion->movements.items[0].segments, 1);
    cr_expect_eq(compiled.resident.view.trace_features, 0);
    compiled_free(&compiled);
}

Test(blur, a_plane_rises_and_tilts)
{
    expect_mean_of_stills(
        FRONT_VIEW
        "sun { direction = [0, 0, -1]; irradiance = 3 }\nsphere { radius = 1.5 }\n"
        "plane { normal = [0, 0, 1]; translate = [0, 0, 2 * t - 1]; rotate = [0, 50 * t, 20 * t]\n"
        "        material = diffuse { color = checker { scale = 0.5 } } }",
        0.03);
}

Test(blur, emitters_light_the_scene_from_where_they_are)
{
    expect_mean_of_stills(DIRECT
                          "sphere { center = [3 * t - 1.5, 1, 0.6]; radius = 0.2; emission = 9\n"
                          "         visible = false }\n"
                          "quad { translate = [0, -1, 0.7]; rotate = [0, 300 * t, 0]; scale = 0.3\n"
                          "       emission = [9, 0, 0]; visible = false }\n"
                          "mesh { positions = [[0, 0, 1], [0, t, 1], [2 * t, 0, 1]]\n"
                          "       faces = [[0, 1, 2]]; emission = [0, 4, 0]; visible = false }",
                          0.04);
}

#define SWINGING "group { rotate = [0, 100 * t - 50, 140 * t]; translate = [t, 0, 1]\n"

Test(blur, lights_move_with_their_groups)
{
    const char *lights[] = {
        DIRECT SWINGING "point_light { position = [0.8, 0, 0] }\npoint_light { intensity = 0.2 } }",
        DIRECT SWINGING "spot_light { direction = [0, 0, -1]; angle = 25 } }\n"
                        "point_light { position = [-1, -1, 1]; intensity = 0.05 }",
        DIRECT SWINGING "sun { direction = [1, 0, -1] } }\nsphere { }",
        DIRECT SWINGING "laser { direction = [0, 0, -1] } }\nsphere { center = [-1, 0, 1] }\n"
                        "quad { translate = [0, -1.9, 1]; rotate = [-60, 0, 0]; scale = 2 }",
        WALL "whitted { }\n" SWINGING "spot_light { direction = [0, 0, -1]; angle = 25 } }",
        "camera { fov = 90; shutter = open }\n"
        "environment { color = checker { scale = 6 }; rotate = [0, 50 * t, 0] }",
        "camera { fov = 90; shutter = open }\ngroup { rotate = [0, 0, 90 * t]; sky { sun = false } "
        "}",
    };
    for (size_t i = 0; i < COUNT_OF(lights); i++) {
        expect_mean_of_stills(lights[i], 0.04);
    }
}

Test(blur, a_profile_turns_with_its_light)
{
    scratch_write("half.ies", "IESNA:LM-63-2002\nTILT=NONE\n1 1000 1 2 3 1 2 0 0 0\n1 1 0\n"
                              "0 180\n0 90 180\n100 100\n10 10\n0 0\n");
    expect_mean_of_stills(DIRECT "group { rotate = [0, 0, 200 * t]\n"
                                 "  point_light { position = [0, 0, 1]; profile = \"half.ies\" } }",
                          0.02);
}

#define SLIDING "translate = [3 * t - 1.5, 0, 1]; "

Test(blur, shadows_pass_cut_outs_thin_glass_and_media_that_move)
{
    const char *things[] = {
        "quad { " SLIDING "material = diffuse { color = 0; opacity = checker { scale = 2 } } }",
        "quad { " SLIDING "material = glass { thin = true; color = [1, 0.3, 0] } }",
        "box { " SLIDING
        "scale = 0.9; material = invisible { }; medium = medium { absorption = 1 } }",
    };
    for (size_t i = 0; i < COUNT_OF(things); i++) {
        char *body = format_text(WALL "sun { direction = [0, 0.5, -1]; irradiance = 3 }\n"
                                      "quad { translate = [0, -1, 2.5]; scale = [2, 0.3, 1]\n"
                                      "       material = glass { thin = true; color = 0.7 } }\n%s",
                                 things[i]);
        expect_mean_of_stills(body, 0.03);
        release(body);
    }
}

Test(blur, a_point_light_shines_through_solid_glass_where_it_is)
{
    expect_mean_of_stills(
        WALL "path { bounces = 3 }\npoint_light { position = [0, 3, 2]; intensity = 40 }\n"
             "box { " SLIDING "scale = [1, 0.1, 0.9]\n"
             "      material = glass { color = [1, 0.2, 0.2] } }",
        0.02);
}

Test(blur, a_walk_stays_inside_a_shape_that_moves)
{
    expect_mean_of_stills(FRONT_VIEW "sun { direction = [0, 0, -1]; irradiance = 3 }\n"
                                     "sphere { " SLIDING "material = principled {\n"
                                     "  subsurface = 1; subsurface_radius = 0.4 } }",
                          0.06);
}

Test(blur, bumps_turn_with_their_surface)
{
    expect_mean_of_stills(
        FRONT_VIEW "sun { direction = [-1, 0, -0.4]; irradiance = 3 }\n"
                   "disk { normal = [0, 0, 1]; radius = 2; rotate = [0, 0, 180 * t]\n"
                   "       material = diffuse { bump = coordinate { }.x; bump_height = 2 } }",
        0.02);
}

Test(blur, whitted_and_photons_are_blurred)
{
    expect_mean_of_stills(WALL "whitted { }\npoint_light { position = [0, 2, 4]; intensity = 40 }\n"
                               "sphere { " SLIDING "radius = 0.9; material = glass { } }",
                          0.03);
    expect_mean_of_some_stills(
        WALL "photon { photons = 300; radius = 0.3; bounces = 3 }\n"
             "group { " SLIDING "rotate = [0, 180, 0]\n"
             "  spot_light { direction = [0, 0, -1]; angle = 40; intensity = 9 }\n"
             "  quad { translate = [0, 0, -0.5]; scale = 0.6; visible = false } }",
        32, 0.1);
}

Test(blur, a_camera_moves_turns_and_zooms)
{
    const char *cameras[] = {
        "camera { position = [4 * sin(t), 1, 4 * cos(t)]; fov = 60 - 30 * t; shutter = open }",
        "group { rotate = [0, 360 * t, 0]; camera { position = [0, 0, 1]; shutter = open } }",
        "camera { near = 16 * t; fov = 20; shutter = open }",
        "camera { projection = \"equirectangular\"; look_at = [4 * t, 0, 0]; shutter = open }",
        ("camera { distortion = [0.3, 0, 0, 0]; shutter = open\n"
         "  matrix = [cos(t), -sin(t), 0, t,  sin(t), cos(t), 0, 0,  0, 0, 1, 5,  0, 0, 0, 1] }"),
    };
    for (size_t i = 0; i < COUNT_OF(cameras); i++) {
        char *body =
            format_text("environment { color = checker { scale = 5 } }\npath { bounces = 0 }\n"
                        "box { translate = [0.5, 0, -2]; emission = [1, 0, 0] }\n%s",
                        cameras[i]);
        expect_mean_of_stills(body, 0.03);
        release(body);
    }
}

Test(blur, a_camera_knows_when_it_is_inside_a_medium)
{
#define FOG "material = invisible { }; medium = medium { absorption = 1 }"
    expect_mean_of_stills(
        "camera { position = [0, 0, 3 * t]; look_at = [0, 0, -9]; shutter = open }\n"
        "environment { }\nbox { scale = [9, 9, 1]; " FOG " }",
        0.02);
    expect_mean_of_stills("camera { position = 0; near = 0.2; shutter = open }\nenvironment { }\n"
                          "box { scale = [9, 9, 1]; translate = [0, 0, 2 - 4 * t]; " FOG " }",
                          0.02);
}

/* The subject is checkered finely, so a tenth of a pixel's slip would show. */
Test(blur, what_a_camera_follows_stays_sharp)
{
#define SUBJECT "emission = checker { scale = 4 }"
    const char *shots[] = {
        "group { rotate = [0, 400 * t, 70 * t]; translate = [5 * t * t, 0, 0]\n"
        "  camera { position = [30, 0, 5]; look_at = [30, 0, 0]; shutter = open }\n"
        "  quad { translate = [30, 0, 0]; " SUBJECT " } }",
        "let place = [90 * t * t, 40 * sin(3 * t), 0]\n"
        "camera { position = place + [0, 0, 5]; look_at = place; shutter = open }\n"
        "quad { translate = place; " SUBJECT " }",
    };
    for (size_t i = 0; i < COUNT_OF(shots); i++) {
        write_scene(shots[i]);
        expect_success(run_render("blur.scn -q -s 1024 -o blur.exr"));
        Picture blurred = read_picture("blur.exr");
        Picture still = mean_of_stills(1, 1024);
        double difference = relative_difference(&blurred, &still);
        cr_expect_leq(difference, 0.01, "differs by %g:\n%s", difference, shots[i]);
    }
}

/* With one sample, ghost copies would leave whole columns dark. */
Test(blur, each_path_has_a_time_of_its_own)
{
    Picture picture = render_picture(
        "film { size = [4, 256]; samples = 1; filter = \"box\" }\npath { bounces = 0 }\n"
        "camera { projection = \"orthographic\"; height = 256; shutter = 1 }\n"
        "quad { scale = [10, 200, 1]; translate = [80 * (time - 1) - 40, 0, 0]; emission = 1 }",
        "");
    for (int x = 0; x < picture.width; x++) {
        float lit = 0;
        for (int y = 0; y < picture.height; y++) {
            lit += picture_at(&picture, x, y, RED);
        }
        cr_expect_float_eq(lit / 256, 0.25, 0.1);
    }
}

/* Each is turning, far from the origin, under a light that would show any speck of self-shadow. */
Test(blur, a_moving_surface_does_not_shadow_itself)
{
    const char *shapes[] = {"box { scale = [9, 9, 1]", "plane { normal = [0, 0, 1]",
                            "mesh { positions = [[-9, -9, 0], [99, -9 * time, 0], [-9, 99, 0]]\n"
                            "       faces = [[0, 1, 2]]"};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        char *text = format_text(
            "film { size = 32; samples = 16; precision = \"float\" }\npath { bounces = 1 }\n"
            "group { translate = [700, 300, 100]; rotate = [20, 30, 0]; scale = 0.37\n"
            "  camera { shutter = 1 }\nsun { direction = [0, 0, -1]; irradiance = pi }\n"
            "  %s; rotate = [0, 0, 77 * time]; material = diffuse { color = 1 } } }",
            shapes[i]);
        Picture picture = render_picture(text, "");
        cr_expect_float_eq(picture_mean(&picture, RED), 1, 3e-5, "%s", shapes[i]);
        release(text);
    }
}
