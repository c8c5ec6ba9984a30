/* Images in memory that have several views, on the host and where they were rendered. */
#include <math.h>

#include "tests/api/client.h"
#include "tests/support/denoiser.h"

enum { WIDTH = 20, HEIGHT = 12, VIEWS = 3, PIXELS = WIDTH * HEIGHT * VIEWS };

/* The last camera's near plane gives it a film of its own. */
static const char SCENE[] =
    "param denoise = false\n"
    "film { size = [20, 12]; samples = 4; transparent = true; denoise = denoise\n"
    "    aovs = [\"depth\", \"position\", \"variance\", \"cryptomatte\", \"id\", \"material\"] }\n"
    "views { camera { position = [0, 2, 7] }\n"
    "    camera { position = [6, 3, 1]; intrinsics = [30, 28, 9, 7] }\n"
    "    camera { position = [-5, 4, -4]; near = 1 } }\n"
    "sphere { }\n"
    "plane { point = [0, -1, 0]; material = shadow_catcher { } }\n"
    "environment { }\n";

static render_image *render_views(render_renderer *renderer, bool keeps_on_card,
                                  const char *denoise)
{
    render_scene *scene = scene_of_file(scratch_write("a.scn", SCENE));
    render_scene_set_param(scene, "denoise", denoise);
    render_options options = {.struct_size = sizeof options, .keep_on_card = keeps_on_card};
    render_image *image = NULL;
    expect_ok(renderer, render_to_image(renderer, scene, 1, &options, &image));
    render_scene_free(scene);
    return image;
}

static void expect_the_commands_files(const char *denoise)
{
    static const char *const names[] = {"{view}.exr", "{view}.png", "all.npz", "t.json",
                                        "{view}.json"};
    for (int keeps_on_card = 0; keeps_on_card < 2; keeps_on_card++) {
        render_renderer *renderer = test_renderer();
        render_image *image = render_views(renderer, keeps_on_card, denoise);
        render_renderer_free(renderer);
        bool is_on_card = keeps_on_card && strcmp(test_device(), "cpu") != 0;
        cr_expect_eq(render_image_card(image), is_on_card ? 0 : -1);
        renderer = render_renderer_create(NULL);
        for (size_t i = 0; i < COUNT_OF(names); i++) {
            char *path = format_text("%s/saved/%s", scratch_folder(), names[i]);
            expect_ok(renderer, render_save_image(renderer, image, path));
            release(path);
            expect_success(run_render("a.scn -D denoise=%s -o 'written/%s'", denoise, names[i]));
        }
        expect_success(run_shell("diff -r saved written && rm -r saved written"));
        expect_status(renderer, render_save_image(renderer, image, scratch_path("a.png")),
                      RENDER_BAD_ARGUMENT, "{view}");
        render_image_free(image);
        render_renderer_free(renderer);
    }
}

Test(views_in_memory, save_as_the_command_writes)
{
    expect_the_commands_files("false");
}

Test(views_in_memory, are_denoised_as_the_command_does)
{
    require_denoiser();
    expect_the_commands_files("true");
}

Test(views_in_memory, back_project_their_depths_onto_their_positions)
{
    static float depths[PIXELS];
    static float positions[PIXELS][3];
    render_renderer *renderer = test_renderer();
    render_image *image = render_views(renderer, true, "false");
    cr_assert_eq(render_image_views(image), VIEWS);
    expect_ok(renderer,
              render_read_layer(renderer, image, "depth", RENDER_ON_HOST, depths, PIXELS));
    expect_ok(renderer, render_read_layer(renderer, image, "position", RENDER_ON_HOST, *positions,
                                          3 * (size_t)PIXELS));
    double to_world[16];
    double k[4];
    int hits = 0;
    for (int i = 0; i < PIXELS; i++) {
        cr_assert(render_image_camera(image, (size_t)i / WIDTH / HEIGHT, to_world, k));
        double z = (double)depths[i];
        double local[4] = {(i % WIDTH + 0.5 - k[2]) / k[0] * z,
                           (k[3] - (i / WIDTH % HEIGHT) - 0.5) / k[1] * z, -z, 1};
        hits += z < 100;
        for (size_t axis = 0; z < 100 && axis < 3; axis++) {
            const double *row = to_world + 4 * axis;
            double world = row[0] * local[0] + row[1] * local[1] + row[2] * local[2] + row[3];
            cr_assert_float_eq(world, (double)positions[i][axis], 1e-5 * z);
        }
    }
    cr_expect_gt(hits, PIXELS / 2);
    cr_expect_not(render_image_camera(image, VIEWS, to_world, k));
    render_image_free(image);
    render_renderer_free(renderer);
}

Test(views_in_memory, lend_their_pixels)
{
    static float copy[PIXELS][4];
    render_renderer *renderer = test_renderer();
    render_image *image = render_views(renderer, false, "false");
    expect_ok(renderer, render_read_layer(renderer, image, "rgba", RENDER_ON_HOST, *copy,
                                          4 * (size_t)PIXELS));
    render_renderer_free(renderer);
    cr_expect_arr_eq(render_image_pixels(image, "rgba"), copy, sizeof copy);
    cr_expect_null(render_image_pixels(image, "uv"));
    cr_expect(contains(render_image_stats(image), "\"views\": 3"));
    render_image_free(image);
}
