/* The calls that describe the library, and the few that need no renderer. */
#include <string.h>

#include "src/api/renderer.h"
#include "src/base/path.h"
#include "src/base/printable.h"
#include "src/base/version.h"
#include "src/description/describe.h"
#include "src/import/model.h"
#include "src/output/image.h"
#include "src/output/staged_file.h"
#include "src/output/transforms.h"

const char *render_version(void)
{
    return RENDER_VERSION;
}

const char *render_mesh_suffix(size_t index)
{
    return model_suffix(index);
}

bool render_can_write(const char *path)
{
    return path && (image_name_is_known(path) || path_has_suffix(path, TRANSFORMS_SUFFIX));
}

void render_abandon_files(void)
{
    staged_files_abandon();
}

bool render_is_flag_set(void *flag)
{
    return flag && __atomic_load_n((const bool *)flag, __ATOMIC_RELAXED);
}

void render_make_printable(char *text)
{
    if (text) {
        text[make_printable(text, strlen(text))] = '\0';
    }
}

typedef struct {
    const char *type;
    FILE *stream;
} DescribeArguments;

static bool describe(void *argument, Error *error)
{
    const DescribeArguments *arguments = argument;
    if (!arguments->stream) {
        return fail(error, STATUS_BAD_COMMAND, "render_describe needs a stream");
    }
    return describe_nodes(arguments->stream, arguments->type, error);
}

render_status render_describe(render_renderer *renderer, const char *type, FILE *stream)
{
    return renderer_call(renderer, describe, &(DescribeArguments){type, stream});
}

typedef struct {
    int index;
    DeviceInfo info;
    bool exists;
} DeviceQuery;

static bool find_device(void *argument, Error *why_none)
{
    DeviceQuery *query = argument;
    query->exists = device_describe(query->index, &query->info, why_none);
    if (!query->exists && query->index == 1) {
        log_info("no GPU: %s", why_none->message);
    }
    return true;
}

bool render_get_device(render_renderer *renderer, int index, render_device *device)
{
    DeviceQuery query = {.index = index};
    if (index < 0 || !device || renderer_call(renderer, find_device, &query) != RENDER_OK ||
        !query.exists) {
        return false;
    }
    snprintf(device->name, sizeof device->name, "%s", query.info.name);
    snprintf(device->description, sizeof device->description, "%s", query.info.description);
    return true;
}
