#include "src/output/stored/shard_camera.h"

#include <stdlib.h>

#include "src/base/text.h"

static void append_numbers(Text *text, const double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        text_append(text, " %.17g", numbers[i]);
    }
}

char *shard_describe_camera(const ImageCamera *camera)
{
    Text text = {0};
    text_append(&text, "%d", (int)camera->projection);
    append_numbers(&text, camera->to_world, COUNT_OF(camera->to_world));
    append_numbers(&text, camera->intrinsics, COUNT_OF(camera->intrinsics));
    append_numbers(&text, camera->distortion, COUNT_OF(camera->distortion));
    return text.items;
}

static bool take_numbers(char **text, double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const char *start = *text;
        numbers[i] = strtod(start, text);
        if (*text == start || !isfinite(numbers[i])) {
            return false;
        }
    }
    return true;
}

ImageCamera shard_parse_camera(const char *text)
{
    char *rest = NULL;
    unsigned long projection = strtoul(text, &rest, 10);
    ImageCamera camera = {.projection = (Projection)projection};
    bool is_whole = projection <= PROJECTION_EQUIRECTANGULAR &&
                    take_numbers(&rest, camera.to_world, COUNT_OF(camera.to_world)) &&
                    take_numbers(&rest, camera.intrinsics, COUNT_OF(camera.intrinsics)) &&
                    take_numbers(&rest, camera.distortion, COUNT_OF(camera.distortion));
    return is_whole ? camera : (ImageCamera){0};
}

bool shard_camera_is_known(const ImageCamera *camera)
{
    return camera->intrinsics[0] > 0;
}
