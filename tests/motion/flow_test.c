/* Optical flow. Above all, a frame that is warped by its flow must give the next. */
#include "tests/command/layers.h"
#include "tests/motion/puppet.h"
#include "tests/support/command.h"

enum { WIDTH = 96, HEIGHT = 64 };

/* In a scene, `t` is 0 in frame 2. */
static void render_frames(const char *body, const char *frames)
{
    char *text = format_text(
        "let t = time - 2\n"
        "film { size = [%d, %d]; samples = 16; filter = \"box\"; precision = \"float\"\n"
        "       aovs = [\"flow\", \"id\", \"part\", \"depth\", \"position\", \"uv\"] }\n"
        "path { bounces = 0 }\nenvironment { color = 0 }\n%s",
        WIDTH, HEIGHT, body);
    scratch_write("flow.scn", text);
    release(text);
    Run run = expect_success(run_render("flow.scn -q -f %s -o frame##.exr", frames));
    cr_expect_str_empty(run.err, "%s", run.err);
}

static bool shows_same_thing(const Layers *a, int ax, int ay, const Layers *b, int bx, int by)
{
    return layer_at(a, "id.Y", ax, ay) == layer_at(b, "id.Y", bx, by) &&
           layer_at(a, "part.Y", ax, ay) == layer_at(b, "part.Y", bx, by);
}

/* Looks up a channel of `to` where a pixel of `from` flows. NAN if the point is hidden there, or so
 * near an edge that it cannot be interpolated. */
static float warped(const Layers *from, int x, int y, float u, float v, const Layers *to,
                    const char *channel)
{
    float left = floorf(u);
    float top = floorf(v);
    float sum = 0;
    for (int i = 0; i < 16; i++) {
        int column = x + (int)left + i % 4 - 1;
        int row = y + (int)top + i / 4 - 1;
        if (column < 0 || column >= WIDTH || row < 0 || row >= HEIGHT ||
            !shows_same_thing(from, x, y, to, column, row)) {
            return NAN;
        }
        float across = fmaxf(1 - fabsf((float)(column - x) - u), 0);
        float down = fmaxf(1 - fabsf((float)(row - y) - v), 0);
        sum += across * down * layer_at(to, channel, column, row);
    }
    return sum;
}

typedef struct {
    int compared;
    int wrong;
    int changed; /* pixels that would be wrong with no flow at all */
} Tally;

static Tally compare_warped(const char *other, const char *u_name, const char *v_name,
                            const char *channel, float tolerance)
{
    Layers from = read_layers("frame02.exr");
    Layers to = read_layers(other);
    Tally tally = {0};
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        int x = i % WIDTH;
        int y = i / WIDTH;
        float own = layer_at(&from, channel, x, y);
        float found = warped(&from, x, y, layer_at(&from, u_name, x, y),
                             layer_at(&from, v_name, x, y), &to, channel);
        if (layer_at(&from, "id.Y", x, y) > 0 && !isnan(found)) {
            tally.compared++;
            tally.wrong += fabsf(found - own) > tolerance;
            tally.changed += fabsf(layer_at(&to, channel, x, y) - own) > tolerance;
        }
    }
    return tally;
}

/* A pixel in fifty may be wrong: at a seam, a crease, or the edge of a pixel's own shape. */
static void expect_warps(const char *body, const char *const channels[2], float tolerance)
{
    render_frames(body, "1-3");
    for (int i = 0; i < 4; i++) {
        const char *channel = channels[i / 2];
        Tally tally =
            i % 2 == 0
                ? compare_warped("frame03.exr", "flow.U", "flow.V", channel, tolerance)
                : compare_warped("frame01.exr", "backflow.U", "backflow.V", channel, tolerance);
        cr_expect(tally.compared > 200 && tally.changed > tally.compared / 4 &&
                      tally.wrong <= tally.compared / 50,
                  "%s, way %d: of %d pixels, %d change and %d are wrong:\n%s", channel, i % 2,
                  tally.compared, tally.changed, tally.wrong, body);
    }
}

/* Every shape glows by its texture coordinates, so each point has a colour of its own. */
static void expect_colors_warp(const char *camera, const char *shapes)
{
    char *body = format_text("let glow = coordinate { }\n%s\n%s", camera, shapes);
    expect_warps(body, (const char *[]){"R", "G"}, 0.004f);
    expect_warps(body, (const char *[]){"uv.U", "uv.V"}, 0.003f);
    release(body);
}

#define DRIFTING "camera { position = [0.2 * t, 0.1 * t * t, 6 - 0.3 * t]; fov = 40 + t"
#define STILL_CAMERA "camera { }"
#define BLURRING DRIFTING "; shutter = 1e-4 }"

Test(flow, rigid_shapes_warp_into_the_next_frame)
{
    const char *shapes =
        "sphere { center = [0.2 * t - 1.5, 0, 0]; rotate = [8 * t, 0, 0]; emission = glow }\n"
        "group { rotate = [0, 0, 10 * t]; translate = [1, 0, 0]\n"
        "  group { scale = [0.8 + 0.1 * t, 0.8, 1]; translate = [0.5, 0.9, 0]\n"
        "    quad { rotate = [0, 15 * t, 0]; emission = glow } }\n"
        "  quad { id = 9; scale = [0.8, 0.7, 0]; translate = [0.3 * t, -0.9, 0]; emission = glow } "
        "}";
    expect_colors_warp(STILL_CAMERA, shapes);
    expect_colors_warp(DRIFTING " }", shapes);
    expect_colors_warp(BLURRING, shapes);
}

#define SHEET                                                                                     \
    "let grid = [[floor(i / 49), i % 49] / 48 for i in range(49 * 49)]\n"                         \
    "let sheet = mesh { uvs = grid; emission = glow\n"                                            \
    "  positions = [[2 * p.x - 1 + 0.2 * t * p.y * p.y, 2 * p.y - 1, sin(3 * p.x + t / 2) / 3]\n" \
    "               for p in grid]\n"                                                             \
    "  faces = [i + [0, 49, 50, 1] for i in range(48 * 49) if i % 49 < 48] }\n"

Test(flow, instances_of_a_mesh_that_deforms_warp_into_the_next_frame)
{
    const char *shapes =
        SHEET "instance { of = sheet; translate = [-1.3, 0.2 * t, 0] }\n"
              "instance { of = sheet; translate = [1.3, 0, 0]; scale = [-1, 1, 1]\n"
              "           rotate = [0, 0, 9 * t]; material = diffuse { } }";
    expect_colors_warp(STILL_CAMERA, shapes);
    expect_colors_warp(BLURRING, shapes);
}

Test(flow, points_and_planes_warp_into_the_next_frame)
{
    expect_warps(STILL_CAMERA
                 "\npoints { positions = [[0.3 * t - 1.2, 0.2 * t, 0], [1.2, -0.3 * t, 0]]\n"
                 "  radius = 1; rotate = [0, 0, 5 * t] }",
                 (const char *[]){"uv.U", "uv.V"}, 0.004f);
    expect_warps(STILL_CAMERA "\nplane { normal = [0, 0, 1]; rotate = [9 * t, 0, 5 * t]\n"
                              "  translate = [0.1 * t, 0, 0.3 * t] }",
                 (const char *[]){"uv.U", "uv.V"}, 0.001f);
}

Test(flow, a_files_animation_warps_into_the_next_frame)
{
    write_puppet();
    const char *shapes = "mesh { file = \"puppet.gltf\"; time = 0.5 + 0.1 * t; emission = glow }";
    expect_warps("let glow = 0\ncamera { position = [0, -0.2, 6] }\n"
                 "mesh { file = \"puppet.gltf\"; time = 0.5 + 0.1 * t }",
                 (const char *[]){"uv.U", "uv.V"}, 0.01f);
    char *blurred = format_text("let glow = 0\n" BLURRING "\n%s", shapes);
    expect_warps(blurred, (const char *[]){"uv.U", "uv.V"}, 0.01f);
    release(blurred);
}

/* Positions come from the depth and the camera, so the three must agree. */
Test(flow, every_kind_of_camera_finds_a_still_point_again)
{
    const char *cameras[] = {
        DRIFTING "; distortion = [-0.3, 0.1, 0.01, -0.02] }",
        DRIFTING "; aperture = 0.3; near = 1 }",
        "camera { projection = \"orthographic\"; height = 3 + 0.2 * t; position = [t, t, 6] }",
        "camera { intrinsics = [90 + 5 * t, 80, 40, 30 + 2 * t] }",
        "group { rotate = [4 * t, 3 * t, 5 * t]; translate = 0.1 * t; camera { } }",
        "camera { projection = \"equirectangular\"; position = [0.3 * t, 0.3 * t, 1]\n"
        "         look_at = [t, 0, -6] }",
    };
    for (size_t i = 0; i < COUNT_OF(cameras); i++) {
        char *body = format_text("sphere { radius = 7 }\n%s", cameras[i]);
        expect_warps(body, (const char *[]){"position.X", "position.Y"}, 0.02f);
        release(body);
    }
}

static void expect_flow_at(int x, int y, const float expected[4])
{
    const char *names[] = {"flow.U", "flow.V", "backflow.U", "backflow.V"};
    Layers frame = read_layers("frame02.exr");
    for (int i = 0; i < 4; i++) {
        float found = layer_at(&frame, names[i], x, y);
        cr_expect_leq(fabsf(found - expected[i]),
                      1e-3f * fabsf(expected[i]) + (expected[i] != 0) * 1e-3f, "%s at %d, %d is %g",
                      names[i], x, y, (double)found);
    }
}

#define PIXEL_UNITS "camera { projection = \"orthographic\"; height = 64 }\n"

Test(flow, it_is_that_of_what_shows_through_a_cut_out_hidden_later_or_not)
{
    render_frames(PIXEL_UNITS "quad { scale = [20, 20, 1]; translate = [3 * t, t * t, 1]\n"
                              "       material = diffuse { opacity = coordinate { }.x } }\n"
                              "quad { scale = [30, 30, 1]; translate = [0, 5 * t, 0] }\n"
                              "quad { scale = [40, 10, 1]; translate = [0, 0, -1] }",
                  "2");
    expect_flow_at(49, 32, (float[]){3, -1, -3, -1});
    expect_flow_at(47, 32, (float[]){0, -5, 0, 5});
    expect_flow_at(12, 32, (float[]){0, 0, 0, 0});
    expect_flow_at(1, 1, (float[]){0, 0, 0, 0});
}

Test(flow, in_a_panorama_it_goes_the_shorter_way_round)
{
    render_frames("group { rotate = [0, 15 * t, 0]\n"
                  "  camera { projection = \"equirectangular\"; position = 0 } }\nsphere { }",
                  "2");
    Layers frame = read_layers("frame02.exr");
    for (int x = 0; x < WIDTH; x++) {
        cr_expect_float_eq(layer_at(&frame, "flow.U", x, 20), 4, 1e-3);
        cr_expect_float_eq(layer_at(&frame, "backflow.U", x, 20), -4, 1e-3);
    }
}

Test(flow, a_point_that_goes_behind_the_camera_flows_off_the_film)
{
    render_frames(STILL_CAMERA "\nquad { scale = 9; translate = [0, 0, 6 * t] }", "2");
    Layers frame = read_layers("frame02.exr");
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        float x = (float)(i % WIDTH) + 0.5f - WIDTH / 2.0f;
        float y = floorf((float)i / WIDTH) + 0.5f - HEIGHT / 2.0f;
        float outward = 1e6f / hypotf(x, y);
        cr_assert_float_eq(layer_at(&frame, "flow.U", i % WIDTH, i / WIDTH), x * outward, 100);
        cr_assert_float_eq(layer_at(&frame, "flow.V", i % WIDTH, i / WIDTH), y * outward, 100);
        cr_assert_float_eq(layer_at(&frame, "backflow.U", i % WIDTH, i / WIDTH), -x * 6 / 11, 1e-3);
    }
}

Test(flow, it_changes_no_other_channel_and_blur_does_not_change_it)
{
    scratch_write(
        "scene.scn",
        "param aovs = [\"depth\", \"flow\"]\nparam shutter = 0\nlet t = time\nlet glow = 0\n"
        "film { size = 24; samples = 4; aovs = aovs }\nsun { }\nplane { point = [0, -1, 0] }\n"
        "camera { position = [t, 1, 6]; shutter = shutter }\n" SHEET
        "group { rotate = [0, 20 * t, 0]; sheet; sphere { center = [t, 0, 1]; radius = 0.5 } }");
    for (int shutter = 0; shutter < 2; shutter++) {
        expect_success(run_render("scene.scn -D shutter=%d -o flow%d.exr", shutter, shutter));
        expect_success(
            run_render("scene.scn -D shutter=%d -D 'aovs=[\"depth\"]' -o plain.exr", shutter));
        Layers plain = read_layers("plain.exr");
        Layers with_flow = read_layers(shutter ? "flow1.exr" : "flow0.exr");
        cr_expect_eq(layer_difference(&plain, "R", &with_flow, "R"), 0);
        cr_expect_eq(layer_difference(&plain, "Z", &with_flow, "Z"), 0);
    }
    Layers sharp = read_layers("flow0.exr");
    Layers blurred = read_layers("flow1.exr");
    cr_expect_leq(layer_difference(&blurred, "flow.U", &sharp, "flow.U"), 1e-4f);
    cr_expect_geq(layer_difference(&blurred, "R", &sharp, "R"), 0.1f);
}

Test(flow, the_example_video_has_flow_that_follows_each_toy)
{
    Run run = run_render(
        "\"$ROOT/examples/datasets/video.scn\" -q --size %dx%d -s 1 -f 2-3 -o frame##.exr", WIDTH,
        HEIGHT);
    cr_expect_str_empty(expect_success(run).err, "%s", run.err);
    Layers from = read_layers("frame02.exr");
    Layers to = read_layers("frame03.exr");
    int toys = 0;
    int followed = 0;
    int unmoved = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        int x = i % WIDTH;
        int y = i / WIDTH;
        float id = layer_at(&from, "id.Y", x, y);
        int column = x + (int)roundf(layer_at(&from, "flow.U", x, y));
        int row = y + (int)roundf(layer_at(&from, "flow.V", x, y));
        if (id > 1 && column >= 0 && column < WIDTH && row >= 0 && row < HEIGHT) {
            toys++;
            followed += layer_at(&to, "id.Y", column, row) == id;
            unmoved += layer_at(&to, "id.Y", x, y) == id;
        }
    }
    cr_expect(toys > 300 && 2 * (toys - followed) < toys - unmoved, "of %d, %d and %d", toys,
              followed, unmoved);
}
