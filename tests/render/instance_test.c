/* Instances, and what an animation keeps from frame to frame. */
#include "tests/render/readings.h"
#include "tests/support/compiled.h"

Test(instance, a_stored_group_is_not_copied_into_the_world)
{
    Compiled compiled;
    compile_on_cpu(&compiled, VOCABULARY "sky; instance { of = stored(quad { }); scale = frame }");
    cr_expect_eq(compiled.scene.instances.count, 2);
    compiled_free(&compiled);
}

/* Frame 1 places one stored group, and frame 2 writes its shapes out each time. */
static const char NESTED[] = VOCABULARY
    "film { size = [16, 16]; filter = \"box\"; precision = \"float\"; samples = 128 }\n"
    "look([1, 2, 20], 0, 9); path { bounces = 2 } plane { normal = [0, 0, 1]; point = -3 }\n"
    "fn things() = [\n"
    "    quad { scale = 0.6; translate = [1, 1, 0]; rotate = [20, 0, 0] },\n"
    "    sphere { center = [-1, 1, 0]; radius = 0.6; emission = checker { scale = 4; b = 2 } },\n"
    "    cylinder { from = [-1, -1, -1]; to = [-1, -0.5, 0.5]; radius = 0.5 },\n"
    "    disk { center = [1, -1, 0]; normal = [0, 1, -1]; radius = 0.7 }]\n"
    "let once = stored(things())\n"
    "fn twist(n) = n == 0 ? (frame == 1 ? once : group { things() }) :\n"
    "    instance { of = group { twist(n - 1) }; rotate = [0, 0, 0.2]; translate = [0, 0, 0.001] "
    "}\n"
    "instance { of = twist(200); translate = [-2, 2, 0]; emission = [1, 0, 0] }\n"
    "instance { of = twist(3); translate = [2, 2, 0]; scale = [-1, 1, 1]; emission = [0, 1, 0] }\n"
    "instance { of = twist(0); translate = [0, -2, 0]; scale = [2, 0.7, -1]; emission = 1 }";

/* No pixel's samples exceed 2, which bounds its noise; the whole picture's is measured. */
Test(instance, nested_mirrored_and_stretched_emitters_equal_their_shapes_written_out)
{
    scratch_write("nested.scn", NESTED);
    expect_success(run_render("nested.scn -f 1-2 -o '##.exr'"));
    Picture difference = read_frame(1);
    Picture written_out = read_frame(2);
    for (int channel = RED; channel <= BLUE; channel++) {
        float worst = 0;
        for (int i = 0; i < 16 * 16; i++) {
            difference.planes[channel][i] -= written_out.planes[channel][i];
            worst = fmaxf(worst, fabsf(difference.planes[channel][i]));
        }
        double tolerance = 5 * standard_error(&difference, channel);
        cr_expect_lt(worst, 0.25f);
        cr_expect_leq(fabs(picture_mean(&difference, channel)), tolerance);
        cr_expect_lt(tolerance, 0.05 * picture_mean(&written_out, channel));
    }
}

#define TERRAIN                                                                 \
    "film { size = [12, 12]; samples = 4; precision = \"float\" }\n"            \
    "fn height(i) = [i % 50 / 25 - 1, floor(i / 50) / 25 - 1, random(i) / 9]\n" \
    "fn terrain() { positions = [height(i) for i in range(2500)]\n"             \
    "    faces = [[i, i + 1, i + 50] for i in range(2450) if i % 50 < 49] }\n"

Test(instance, an_animation_builds_unchanged_geometry_once)
{
    scratch_write("moving.scn", TERRAIN
                  "camera { position = [frame, 0, 5] } sun { irradiance = frame }\n"
                  "mesh { positions = [height(i) for i in range(5000)]\n"
                  "    faces = [[i, i + 1, i + 50] for i in range(4900)]\n"
                  "    rotate = [0, 0, 9 * frame]; material = diffuse { color = frame / 4 } }\n"
                  "sphere { center = [0, 0, frame]; radius = 0.1 }");
    Run run = expect_success(run_render("moving.scn -f 1-4 -v -o '##.exr'"));
    cr_expect_eq(count_occurrences(run.err, " of 49"), 1, "%s", run.err);
    cr_expect(contains(run.err, "built 1 grid of 4900 items"), "%s", run.err);
}

/* The parts are small enough to be baked, but not into the world, which changes. */
Test(instance, an_animation_builds_an_assembly_of_small_parts_once)
{
    scratch_write(
        "moving.scn",
        "film { size = [12, 12]; samples = 4 } sun { }\n"
        "group { for (i in range(40)) {\n"
        "    let part = box { max = [1, 1, 1 + i] }\n"
        "    for (j in range(10)) { instance { of = part; translate = [2 * i, 2 * j, 0] } }\n"
        "} }\n"
        "sphere { center = [0, 0, frame]; radius = 0.1 }");
    Run run = expect_success(run_render("moving.scn -f 1-4 -v -o '##.exr'"));
    cr_expect_eq(count_occurrences(run.err, " of 48"), 1, "%s", run.err);
    cr_expect(contains(run.err, "built 1 grid of 4800 items"), "%s", run.err);
}

/* Everything that is kept between frames changes, and then changes back. */
Test(instance, a_frame_alone_equals_that_frame_of_a_sequence)
{
    scratch_write("a.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\naaa\x80zzz\x84");
    scratch_write("b.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\nzaz\x83zza\x80");
    scratch_write("changing.scn",
                  TERRAIN "let odd = frame % 2 == 1; camera { }\n"
                          "let map = image { file = frame == 2 ? \"b.hdr\" : \"a.hdr\"\n"
                          "    offset = [frame == 4 ? 0.5 : 0, 0] }\n"
                          "environment { color = map }\n"
                          "mesh { terrain(); smooth = odd; emission = frame == 3 ? map : 0 }\n"
                          "group { cylinder { radius = frame / 9; capped = odd }\n"
                          "    material = odd ? glass { } : metal { } }\n"
                          "points { positions = [[1, 1, 1]]; radius = 0.5; colors = frame / 4 }");
    expect_success(run_render("changing.scn -f 1-4 -o '##.exr'"));
    for (size_t frame = 3; frame <= 4; frame++) {
        expect_success(run_render("changing.scn -f %zu -o alone.exr", frame));
        Picture alone = read_picture("alone.exr");
        Picture within = read_frame(frame);
        cr_expect(pictures_equal(&alone, &within), "frame %zu", frame);
    }
}
