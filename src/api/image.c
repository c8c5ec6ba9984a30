#include "src/api/image.h"

#include "src/api/renderer.h"
#include "src/api/request.h"
#include "src/job/result_files.h"

void render_image_free(render_image *image)
{
    if (image) {
        result_clear(&image->result);
        heap_release(image);
    }
}

size_t render_image_width(const render_image *image)
{
    return image ? film_window(&image->result.settings).width : 0;
}

size_t render_image_height(const render_image *image)
{
    return image ? film_window(&image->result.settings).height : 0;
}

const char *render_image_layer(const render_image *image, size_t index)
{
    FilmLayer layer;
    return image && film_layer(&image->result.settings, index, &layer) ? layer.name : NULL;
}

size_t render_image_views(const render_image *image)
{
    return image ? image->result.view_count : 0;
}

static bool find_layer(const render_image *image, const char *name, size_t *index)
{
    for (*index = 0; name && render_image_layer(image, *index); ++*index) {
        if (strcmp(render_image_layer(image, *index), name) == 0) {
            return true;
        }
    }
    return false;
}

size_t render_image_channels(const render_image *image, const char *layer)
{
    size_t index = 0;
    FilmLayer found;
    return find_layer(image, layer, &index) && film_layer(&image->result.settings, index, &found)
               ? found.channel_count
               : 0;
}

int render_image_card(const render_image *image)
{
    return image && image->result.on_card.data ? image->result.on_card.card : -1;
}

const float *render_image_pixels(const render_image *image, const char *layer)
{
    size_t index = 0;
    return find_layer(image, layer, &index) ? result_layer(&image->result, index) : NULL;
}

bool render_image_camera(const render_image *image, size_t view, double camera_to_world[16],
                         double intrinsics[4])
{
    if (view >= render_image_views(image) || !camera_to_world || !intrinsics) {
        return false;
    }
    Film film = {.settings = image->result.settings};
    Image whole = image->result.views[view].image;
    whole.film = &film;
    ImageCamera camera = image_cropped_camera(&whole);
    memcpy(camera_to_world, camera.to_world, sizeof camera.to_world);
    memcpy(intrinsics, camera.intrinsics, sizeof camera.intrinsics);
    return true;
}

const char *render_image_stats(const render_image *image)
{
    return image ? image->result.stats.items : "";
}

typedef struct {
    render_renderer *renderer;
    const render_image *image;
    const char *name; /* of a layer */
    render_memory memory;
    float *pixels;
    size_t count; /* of those floats, or of the paths */
    const char *const *paths;
} Arguments;

static bool check_has_image(const Arguments *arguments, Error *error)
{
    return arguments->image || fail(error, STATUS_BAD_COMMAND, "there is no image");
}

static bool fail_no_layer(const Arguments *arguments, Error *error)
{
    Text names = {0};
    for (size_t i = 0; render_image_layer(arguments->image, i); i++) {
        text_append(&names, "%s%s", i > 0 ? ", " : "", render_image_layer(arguments->image, i));
    }
    error_set(error, STATUS_BAD_COMMAND, "the image has no layer '%s'; it has %s",
              arguments->name ? arguments->name : "", names.items);
    array_free(&names);
    return false;
}

static bool read_onto_card(const Arguments *arguments, const float *pixels, size_t count,
                           Error *error)
{
    Workspace *workspace = &arguments->renderer->workspace;
    if (!workspace_start_device(workspace, error) || !workspace_need_renderer(workspace, error)) {
        return false;
    }
    bool is_copied = device_copy_to_caller(workspace->device, arguments->pixels, pixels,
                                           count * sizeof *pixels, error);
    workspace_recover(workspace);
    return is_copied;
}

static bool read_layer(void *argument, Error *error)
{
    const Arguments *arguments = argument;
    size_t layer = 0;
    if (!find_layer(arguments->image, arguments->name, &layer)) {
        return check_has_image(arguments, error) && fail_no_layer(arguments, error);
    }
    const Result *result = &arguments->image->result;
    size_t count = result->view_count * result_view_floats(result, layer);
    size_t room = arguments->pixels ? arguments->count : 0;
    if (room < count) {
        return fail(error, STATUS_BAD_COMMAND, "'%s' has %zu floats, but there is room for %zu",
                    arguments->name, count, room);
    }
    const float *pixels = result_layer(result, layer);
    return arguments->memory == RENDER_ON_CARD
               ? read_onto_card(arguments, pixels, count, error)
               : result_read(result, arguments->pixels, pixels, count, error);
}

render_status render_read_layer(render_renderer *renderer, const render_image *image,
                                const char *layer, render_memory memory, float *pixels,
                                size_t count)
{
    Arguments arguments = {renderer, image, layer, memory, pixels, count, NULL};
    return renderer_call(renderer, read_layer, &arguments);
}

static bool save_images(void *argument, Error *error)
{
    const Arguments *arguments = argument;
    bool is_good = check_has_image(arguments, error);
    for (size_t i = 0; is_good && i < arguments->count; i++) {
        is_good = check_output_name(arguments->paths ? arguments->paths[i] : NULL, error);
    }
    return is_good &&
           result_save(&arguments->image->result, arguments->paths, arguments->count, error);
}

render_status render_save_images(render_renderer *renderer, const render_image *image,
                                 const char *const *paths, size_t count)
{
    Arguments arguments = {.renderer = renderer, .image = image, .count = count, .paths = paths};
    return renderer_call(renderer, save_images, &arguments);
}

render_status render_save_image(render_renderer *renderer, const render_image *image,
                                const char *path)
{
    return render_save_images(renderer, image, &path, 1);
}
