/* Renders a scene file again and again through one renderer, each time as a new scene with the next
 * value of its param `view`. Each gets a line of JSON: its stats, and the seconds of all its calls.
 */
#include <render.h>
#include <stdlib.h>
#include <string.h>

#include "src/base/clock.h"

typedef struct {
    const char *path;
    const char *model;
    render_options options;
} Bench;

static render_status render_view(render_renderer *renderer, const Bench *bench, long view)
{
    char number[32];
    snprintf(number, sizeof number, "%ld", view);
    double started = clock_seconds();
    render_scene *scene = render_scene_create();
    render_scene_add_file(scene, bench->path);
    render_scene_set_param(scene, "file", bench->model);
    render_scene_set_param(scene, "view", number);
    render_image *image = NULL;
    render_status status = render_to_image(renderer, scene, 1, &bench->options, &image);
    render_scene_free(scene);
    if (status == RENDER_OK) {
        const char *members = render_image_stats(image) + strlen("{");
        printf("{\"calls\": %f, %.*s\n", clock_seconds() - started, (int)strcspn(members, "\n"),
               members);
    }
    render_image_free(image);
    return status;
}

static render_device_kind device_named(const char *name)
{
    if (strcmp(name, "cpu") == 0) {
        return RENDER_DEVICE_CPU;
    }
    return strcmp(name, "cuda") == 0 ? RENDER_DEVICE_CUDA : RENDER_DEVICE_AUTO;
}

int main(int argc, char **argv)
{
    if (argc != 6) {
        fprintf(stderr, "usage: %s SCENE MODEL cpu|cuda|auto SIDE COUNT\n", argv[0]);
        return RENDER_BAD_ARGUMENT;
    }
    uint32_t side = (uint32_t)strtoul(argv[4], NULL, 10);
    long count = strtol(argv[5], NULL, 10);
    Bench bench = {argv[1], argv[2], {sizeof(render_options), .width = side, .height = side}};
    render_config config = {sizeof config, .device = device_named(argv[3])};
    render_renderer *renderer = render_renderer_create(&config);
    render_status status = RENDER_OK;
    for (long view = 1; status == RENDER_OK && view <= count; view++) {
        status = render_view(renderer, &bench, view);
    }
    if (status != RENDER_OK) {
        fprintf(stderr, "%s\n", render_error(renderer));
    }
    render_renderer_free(renderer);
    return (int)status;
}
