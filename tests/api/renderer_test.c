/* The library's rendering calls, one at a time. */
#include <fenv.h>
#include <locale.h>
#include <omp.h>
#include <signal.h>
#include <unistd.h>

#include "src/base/text.h"
#include "tests/api/client.h"
#include "tests/support/picture.h"

#define STAGE                                                  \
    "camera { position = [0, 0, 4] } sphere { radius = 0.9 } " \
    "sun { direction = [-1, -1, -1] } environment { color = 0.25 }\n"
#define PLAIN_SCENE "film { size = [12, 8]; samples = 4 }" STAGE
#define LONG_SCENE "film { size = [12, 8]; samples = 128 }" STAGE

static render_image *image_of(render_renderer *renderer, const char *text,
                              const render_options *options)
{
    render_scene *scene = scene_of_file(scratch_write("a.scn", text));
    render_image *image = NULL;
    expect_ok(renderer, render_to_image(renderer, scene, 1, options, &image));
    render_scene_free(scene);
    return image;
}

static void expect_layer(const float *pixels, const Picture *picture, int channels)
{
    for (int i = 0; i < picture->width * picture->height * channels; i++) {
        cr_assert_eq(pixels[i], picture->planes[i % channels][i / channels], "float %d", i);
    }
}

Test(renderer, layers_hold_the_commands_pixels_and_outlive_their_renderer)
{
    render_renderer *renderer = test_renderer();
    render_options crop = {sizeof crop, .crop_x = 3, .crop_y = 1, .crop_width = 7,
                           .crop_height = 5};
    render_image *image = image_of(renderer,
                                   "film { size = [12, 8]; samples = 4; transparent = true\n"
                                   "precision = \"float\"; aovs = [\"depth\", \"albedo\"] }" STAGE,
                                   &crop);
    render_renderer_free(renderer);
    expect_success(run_render("a.scn --crop 3,1,7,5"));

    cr_assert(render_image_width(image) == 7 && render_image_height(image) == 5);
    cr_assert_str_eq(render_image_layer(image, 0), "rgba");
    cr_assert_str_eq(render_image_layer(image, 1), "albedo");
    cr_assert_str_eq(render_image_layer(image, 2), "depth");
    cr_assert_null(render_image_layer(image, 3));
    cr_assert_eq(render_image_channels(image, "depth"), 1);
    cr_assert_eq(render_image_channels(image, "normal"), 0);
    cr_assert(contains(render_image_stats(image), "\"samples\": 4"));

    renderer = test_renderer();
    float pixels[7 * 5 * 4];
    expect_ok(renderer, render_read_layer(renderer, image, "rgba", RENDER_ON_HOST, pixels, 140));
    Picture picture = read_picture("a.exr");
    cr_assert(picture_mean(&picture, ALPHA) > 0.1 && picture_mean(&picture, ALPHA) < 1);
    expect_layer(pixels, &picture, 4);
    expect_ok(renderer, render_read_layer(renderer, image, "albedo", RENDER_ON_HOST, pixels, 105));
    picture = read_layer("a.exr", "albedo");
    expect_layer(pixels, &picture, 3);
    expect_ok(renderer, render_save_image(renderer, image, scratch_path("b.exr")));
    cr_assert(scratch_files_equal("a.exr", "b.exr"));
    render_image_free(image);
    render_renderer_free(renderer);
}

Test(renderer, the_first_surface_has_a_layer_for_each_quantity)
{
    const struct {
        const char *name;
        int channels;
        float first;
    } layers[] = {{"id", 1, 70001},        {"part", 1, 0},      {"surface_normal", 3, 0},
                  {"base_color", 3, 0.5f}, {"roughness", 1, 1}, {"metallic", 1, 0},
                  {"flow", 2, 0},          {"backflow", 2, 0}};
    render_renderer *renderer = test_renderer();
    render_image *image =
        image_of(renderer,
                 "film { size = 1; samples = 1\n"
                 "aovs = [\"flow\", \"material\", \"surface_normal\", \"part\", \"id\"] }\n"
                 "quad { id = 70001 }; environment { }",
                 NULL);
    for (int i = 0; i < (int)COUNT_OF(layers); i++) {
        const char *name = layers[i].name;
        float pixel[3];
        cr_assert_str_eq(render_image_layer(image, i + 1), name);
        cr_assert_eq(render_image_channels(image, name), layers[i].channels);
        expect_ok(renderer, render_read_layer(renderer, image, name, RENDER_ON_HOST, pixel,
                                              (size_t)layers[i].channels));
        cr_expect_eq(pixel[0], layers[i].first, "%s", name);
    }
    render_image_free(image);
    render_renderer_free(renderer);
}

Test(renderer, ids_count_on_through_text_and_nodes)
{
    render_scene *scene = render_scene_create();
    render_scene_add_text(scene, "start",
                          "film { size = [3, 1]; samples = 1; aovs = [\"id\"] }; sun { }\n"
                          "camera { projection = \"orthographic\"; height = 3 }\n"
                          "quad { translate = [-3, 0, 0] }");
    for (int i = 0; i < 2; i++) {
        render_node *quad = render_node_create(scene, "quad");
        render_set_vector(quad, "translate", 3 * i, 0, 0);
        if (i == 0) {
            render_set_number(quad, "id", 40);
        }
        render_scene_add_node(scene, quad);
    }
    render_renderer *renderer = test_renderer();
    render_image *image = NULL;
    float ids[3];
    expect_ok(renderer, render_to_image(renderer, scene, 1, NULL, &image));
    expect_ok(renderer, render_read_layer(renderer, image, "id", RENDER_ON_HOST, ids, 3));
    cr_expect(ids[0] == 1 && ids[1] == 40 && ids[2] == 3);
    render_image_free(image);
    render_renderer_free(renderer);
    render_scene_free(scene);
}

Test(renderer, a_wrong_call_says_why_and_does_no_harm)
{
    render_renderer *renderer = test_renderer();
    render_image *image = image_of(renderer, PLAIN_SCENE, NULL);
    float pixels[12 * 8 * 4];
    expect_status(renderer, render_read_layer(renderer, image, "rgba", RENDER_ON_HOST, pixels, 9),
                  RENDER_BAD_ARGUMENT, "has 384 floats, but there is room for 9");
    expect_status(renderer, render_read_layer(renderer, image, "uv", RENDER_ON_HOST, pixels, 384),
                  RENDER_BAD_ARGUMENT, "no layer 'uv'; it has rgba");
    expect_status(renderer, render_read_layer(renderer, image, "rgba", RENDER_ON_CARD, pixels, 384),
                  RENDER_BAD_ARGUMENT, "card");
    expect_status(renderer, render_save_image(renderer, image, "a.gif"), RENDER_BAD_ARGUMENT,
                  "a.gif");
    expect_status(renderer, render_save_image(renderer, NULL, "a.png"), RENDER_BAD_ARGUMENT,
                  "no image");
    render_image_free(image);

    render_scene *scene = scene_of_file(scratch_path("a.scn"));
    const render_options wrong[] = {{0},
                                    {sizeof *wrong + 8, .width = 0},
                                    {sizeof *wrong, .width = 4},
                                    {sizeof *wrong, .crop_x = 4},
                                    {sizeof *wrong, .crop_width = 40, .crop_height = 4},
                                    {sizeof *wrong, .samples = UINT32_MAX},
                                    {sizeof *wrong, .time_limit = -1}};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        expect_status(renderer, render_to_image(renderer, scene, 1, &wrong[i], &image),
                      RENDER_BAD_ARGUMENT, "error");
        cr_assert_null(image);
    }
    expect_status(renderer, render_to_files(renderer, scene, NULL, NULL), RENDER_BAD_ARGUMENT,
                  "no output");
    expect_status(renderer, render_merge(renderer, NULL, 0, NULL), RENDER_BAD_ARGUMENT, "shards");
    expect_ok(renderer, render_check(renderer, scene, NULL, NULL));
    render_scene_free(scene);
    render_renderer_free(renderer);
}

Test(renderer, a_struct_from_an_earlier_release_lacks_its_last_fields)
{
    render_renderer *renderer = test_renderer();
    render_options options = {offsetof(render_options, samples), 5, 3, .samples = UINT32_MAX};
    render_image *image = image_of(renderer, PLAIN_SCENE, &options);
    cr_assert_eq(render_image_width(image), 5);
    cr_assert(contains(render_image_stats(image), "\"samples\": 4"));
    render_image_free(image);
    render_renderer_free(renderer);
}

Test(renderer, a_bad_scene_has_the_commands_message)
{
    const char *path = scratch_write("a.scn", "sphere { radios = 1 }");
    render_renderer *renderer = test_renderer();
    expect_status(renderer, render_and_save(renderer, path, scratch_path("a.exr")),
                  RENDER_BAD_SCENE, "a.scn:1:10: error");
    char *expected = format_text("%s\n", render_error(renderer));
    cr_assert_str_eq(run_render("-q '%s'", path).err, expected);
    release(expected);
    render_renderer_free(renderer);
}

typedef struct {
    char warnings[1024];
    uint32_t samples_done;
    bool stops;
    int unsaved_changes;
    bool has_unsaved_work;
} Listener;

static void hear_message(void *user, render_message_kind kind, const char *lines)
{
    Listener *listener = user;
    size_t used = strlen(listener->warnings);
    if (kind == RENDER_MESSAGE_WARNING) {
        snprintf(listener->warnings + used, sizeof listener->warnings - used, "%s", lines);
    }
}

static void hear_progress(void *user, const render_progress *progress)
{
    ((Listener *)user)->samples_done = progress->samples_done;
}

static bool stop_after_a_sample(void *user)
{
    const Listener *listener = user;
    return listener->stops && listener->samples_done > 0;
}

static void hear_unsaved_work(void *user, bool has_some)
{
    Listener *listener = user;
    listener->unsaved_changes++;
    listener->has_unsaved_work = has_some;
}

static render_renderer *renderer_with(Listener *listener)
{
    render_config config = test_config();
    config.user = listener;
    config.message = hear_message;
    config.progress = hear_progress;
    config.is_cancelled = stop_after_a_sample;
    config.unsaved_work = hear_unsaved_work;
    return render_renderer_create(&config);
}

Test(renderer, a_cancelled_render_leaves_a_checkpoint_and_resumes)
{
    Listener listener = {.stops = true};
    render_renderer *renderer = renderer_with(&listener);
    render_scene *scene = scene_of_file(scratch_write("a.scn", LONG_SCENE));
    const char *output = scratch_path("b.exr");
    render_files files = {sizeof files, &output, 1, .checkpoint_seconds = 60, .resume = true};
    expect_status(renderer, render_to_files(renderer, scene, NULL, &files), RENDER_CANCELLED,
                  "cancelled");
    cr_assert_str_eq(scratch_list("."), "a.scn b.exr.checkpoint");
    cr_assert(listener.unsaved_changes == 2 && !listener.has_unsaved_work);

    render_image *image = NULL;
    listener.samples_done = 0;
    cr_assert_eq(render_to_image(renderer, scene, 1, NULL, &image), RENDER_CANCELLED);
    cr_assert(!image && listener.samples_done > 0 && listener.samples_done < 128);

    listener.stops = false;
    expect_ok(renderer, render_to_files(renderer, scene, NULL, &files));
    cr_assert_eq(listener.samples_done, 128);
    expect_success(run_render("a.scn"));
    cr_assert(scratch_files_equal("a.exr", "b.exr"));
    render_scene_free(scene);
    render_renderer_free(renderer);
}

Test(renderer, every_scene_that_uses_a_cached_asset_hears_its_warning)
{
    scratch_write("a.obj", "mtllib gone.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl m\nf 1 2 3\n");
    const char *path = scratch_write("a.scn", PLAIN_SCENE "mesh { file = \"a.obj\" }");
    Listener listener = {0};
    render_renderer *renderer = renderer_with(&listener);
    for (int i = 0; i < 2; i++) {
        listener.warnings[0] = '\0';
        expect_ok(renderer, render_and_save(renderer, path, scratch_path("a.exr")));
        cr_assert_str_eq(listener.warnings, run_render("-q '%s'", path).err);
        cr_assert(contains(listener.warnings, "gone.mtl"));
    }
    render_renderer_free(renderer);
}

static char *describe_process(void)
{
    Text text = {0};
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    for (int number = 1; number < SIGSYS; number++) {
        struct sigaction action = {0};
        sigaction(number, NULL, &action);
        text_append(&text, "%jx %d\n", (uintmax_t)action.sa_handler, sigismember(&blocked, number));
    }
    for (char **variable = environ; *variable; variable++) {
        text_append(&text, "%s\n", *variable);
    }
    text_append(&text, "%d %d %.1f", omp_get_max_threads(), fegetround(), 0.5);
    return text.items;
}

Test(renderer, the_callers_settings_neither_change_nor_matter)
{
    scratch_write("a.scn", "param f = 0.5\nprint(f)\n" PLAIN_SCENE);
    expect_success(run_render("a.scn && localedef -i de_DE -f UTF-8 ./de_DE.UTF-8"));
    setenv("LOCPATH", scratch_folder(), 1);
    cr_assert(setlocale(LC_NUMERIC, "de_DE.UTF-8"));
    fesetround(FE_UPWARD);
    omp_set_num_threads(5);
    int error_stream = dup(STDERR_FILENO);
    cr_assert(freopen(scratch_write("printed", ""), "w", stderr));

    char *before = describe_process();
    render_renderer *renderer = test_renderer();
    render_image *image = image_of(renderer, scratch_read("a.scn", NULL), NULL);
    expect_ok(renderer, render_save_image(renderer, image, scratch_path("b.exr")));
    char *after = describe_process();
    fflush(stderr);
    dup2(error_stream, STDERR_FILENO);

    cr_assert_str_eq(before, after);
    cr_assert(contains(render_image_stats(image), "\"parse\": 0."));
    cr_assert_str_empty(scratch_read("printed", NULL));
    cr_assert(scratch_files_equal("a.exr", "b.exr"));
    release(before);
    release(after);
    render_image_free(image);
    render_renderer_free(renderer);
}

Test(renderer, a_broken_pipe_is_a_failure_and_no_signal)
{
    int ends[2];
    cr_assert_eq(pipe(ends), 0);
    close(ends[0]);
    signal(SIGPIPE, SIG_DFL);
    render_files files = {sizeof files, .stats = "-", .stream = fdopen(ends[1], "w")};
    render_renderer *renderer = test_renderer();
    render_scene *scene = scene_of_file(scratch_write("a.scn", PLAIN_SCENE));
    expect_status(renderer, render_check(renderer, scene, NULL, &files), RENDER_MACHINE,
                  "Broken pipe");
    signal(SIGPIPE, SIG_IGN);
    fclose(files.stream);
    render_scene_free(scene);
    render_renderer_free(renderer);
}

Test(renderer, the_manual_names_every_function)
{
    Run run = run_shell("grep -oE 'render_[a-z_]+\\(' \"$ROOT/src/api/render.h\" | tr -d '(' |\n"
                        "while read -r name; do\n"
                        "    grep -qE \"^\\.(It )?F[no] $name( |$)\" \"$ROOT/man/render.3\" &&\n"
                        "        echo found || echo \"no $name\" >&2\n"
                        "done");
    cr_assert_str_empty(run.err);
    cr_assert_gt(count_occurrences(run.out, "found"), 30);
}
