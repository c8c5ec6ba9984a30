#include "src/api/image.h"

#include "src/api/renderer.h"
#include "src/api/request.h"
#include "src/film/channels.h"

void render_image_free(render_image *image)
{
    if (image) {
        heap_clear(&image->result.heap);
        heap_release(image);
    }
}

size_t render_image_width(const render_image *image)
{
    return image ? film_window(&image->result.film.settings).width : 0;
}

size_t render_image_height(const render_image *image)
{
    return image ? film_window(&image->result.film.settings).height : 0;
}

const char *render_image_layer(const render_image *image, size_t index)
{
    FilmLayer layer;
    return image && film_layer(&image->result.film.settings, index, &layer) ? layer.name : NULL;
}

static bool find_layer(const render_image *image, const char *name, FilmLayer *layer)
{
    for (size_t i = 0; image && name && film_layer(&image->result.film.settings, i, layer); i++) {
        if (strcmp(layer->name, name) == 0) {
            return true;
        }
    }
    return false;
}

size_t render_image_channels(const render_image *image, const char *layer)
{
    FilmLayer found;
    return find_layer(image, layer, &found) ? found.channel_count : 0;
}

const char *render_image_stats(const render_image *image)
{
    return image ? image->result.stats.items : "";
}

typedef struct {
    render_renderer *renderer;
    const render_image *image;
    const char *name; /* of a layer, or of a file */
    render_memory memory;
    float *pixels;
    size_t count;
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

/* At full precision, whatever the film asks of an EXR. */
static void develop_layer(const Film *film, FilmLayer layer, float *pixels)
{
    Channel *channels = allocate(layer.channel_count, sizeof *channels);
    for (size_t i = 0; i < layer.channel_count; i++) {
        channels[i] = film_channel(&film->settings, layer.first_channel + i);
        channels[i].is_half = false;
    }
    film_develop_pixels(film, channels, layer.channel_count, pixels);
    release(channels);
}

static bool read_onto_card(const Arguments *arguments, FilmLayer layer, size_t count, Error *error)
{
    Workspace *workspace = &arguments->renderer->workspace;
    if (!workspace_start_device(workspace, error) || !workspace_need_renderer(workspace, error)) {
        return false;
    }
    float *pixels = allocate(count, sizeof *pixels);
    develop_layer(&arguments->image->result.film, layer, pixels);
    bool is_copied = device_copy_to_caller(workspace->device, arguments->pixels, pixels,
                                           count * sizeof *pixels, error);
    release(pixels);
    workspace_recover(workspace);
    return is_copied;
}

static bool read_layer(void *argument, Error *error)
{
    const Arguments *arguments = argument;
    const render_image *image = arguments->image;
    FilmLayer layer;
    if (!find_layer(image, arguments->name, &layer)) {
        return check_has_image(arguments, error) && fail_no_layer(arguments, error);
    }
    size_t count = render_image_width(image) * render_image_height(image) * layer.channel_count;
    size_t room = arguments->pixels ? arguments->count : 0;
    if (room < count) {
        return fail(error, STATUS_BAD_COMMAND, "'%s' has %zu floats, but there is room for %zu",
                    layer.name, count, room);
    }
    if (arguments->memory == RENDER_ON_CARD) {
        return read_onto_card(arguments, layer, count, error);
    }
    develop_layer(&image->result.film, layer, arguments->pixels);
    return true;
}

render_status render_read_layer(render_renderer *renderer, const render_image *image,
                                const char *layer, render_memory memory, float *pixels,
                                size_t count)
{
    Arguments arguments = {renderer, image, layer, memory, pixels, count};
    return renderer_call(renderer, read_layer, &arguments);
}

static bool save_image(void *argument, Error *error)
{
    const Arguments *arguments = argument;
    return check_has_image(arguments, error) && check_image_name(arguments->name, error) &&
           image_write(arguments->name, &arguments->image->result.image, error);
}

render_status render_save_image(render_renderer *renderer, const render_image *image,
                                const char *path)
{
    Arguments arguments = {.renderer = renderer, .image = image, .name = path};
    return renderer_call(renderer, save_image, &arguments);
}
