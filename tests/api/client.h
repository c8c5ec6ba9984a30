/* Uses the library as a program would, on the test device and in the scratch folder. */
#pragma once

#include <criterion/criterion.h>
#include <render.h>

#include "src/base/memory.h"
#include "tests/support/command.h"
#include "tests/support/scratch.h"

static inline render_config test_config(void)
{
    bool is_cpu = strcmp(test_device(), "cpu") == 0;
    return (render_config){.struct_size = sizeof(render_config),
                           .device = is_cpu ? RENDER_DEVICE_CPU : RENDER_DEVICE_CUDA,
                           .threads = 2};
}

static inline render_renderer *test_renderer(void)
{
    render_config config = test_config();
    return render_renderer_create(&config);
}

static inline render_scene *scene_of_file(const char *path)
{
    render_scene *scene = render_scene_create();
    render_scene_add_file(scene, path);
    return scene;
}

/* Renders frame 1 of a scene file in memory, and saves it. */
static inline render_status render_and_save(render_renderer *renderer, const char *path,
                                            const char *output)
{
    render_scene *scene = scene_of_file(path);
    render_image *image = NULL;
    render_status status = render_to_image(renderer, scene, 1, NULL, &image);
    if (status == RENDER_OK) {
        status = render_save_image(renderer, image, output);
    }
    render_image_free(image);
    render_scene_free(scene);
    return status;
}

static inline void expect_status(render_renderer *renderer, render_status status,
                                 render_status expected, const char *words)
{
    cr_assert_eq(status, expected, "status %d: %s", status, render_error(renderer));
    cr_assert(contains(render_error(renderer), words), "no \"%s\" in: %s", words,
              render_error(renderer));
}

static inline void expect_ok(render_renderer *renderer, render_status status)
{
    cr_assert_eq(status, RENDER_OK, "status %d: %s", status, render_error(renderer));
    cr_assert_str_empty(render_error(renderer));
}
