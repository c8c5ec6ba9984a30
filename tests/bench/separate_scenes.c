/* Renders a scene again and again through one cache, each time from a new document with the next
 * value of its param `view`. Prints each one's times, as --stats does. */
#include <string.h>

#include "parser/document.h"
#include "src/base/clock.h"
#include "src/render/renderer.h"

typedef struct {
    const char *path;
    const char *definition;
    SceneCache *cache;
    Renderer *renderer;
    Error error;
} Bench;

static bool render_view(Bench *bench, long view)
{
    char *view_definition = format_text("view=%ld", view);
    const char *definitions[] = {bench->definition, view_definition};
    DocumentOptions options = {
        .path = bench->path, .definitions = definitions, .definition_count = COUNT_OF(definitions)};
    Error *error = &bench->error;
    Scene scene = {0};
    double started = clock_seconds();
    scene_cache_begin_run(bench->cache);
    Document *document = document_open(&options, error);
    bool is_good = document && document_evaluate(document, 1, error);
    double parsed = clock_seconds();
    is_good = is_good &&
              scene_compile(&scene, document_description(document), &(SceneOverrides){.frame = 1},
                            bench->cache, error) &&
              renderer_load(bench->renderer, &scene, error);
    double built = clock_seconds();
    is_good = is_good && renderer_add_samples(bench->renderer, 0, scene.film.samples, error);
    printf("{\"seconds\": {\"parse\": %f, \"load\": %f, \"build\": %f, \"render\": %f}}\n",
           parsed - started, scene.load_seconds, built - parsed - scene.load_seconds,
           clock_seconds() - built);
    scene_free(&scene);
    document_close(document);
    release(view_definition);
    return is_good;
}

int main(int argc, char **argv)
{
    if (argc != 5) {
        fprintf(stderr, "usage: %s SCENE cpu|auto COUNT name=value\n", argv[0]);
        return STATUS_BAD_COMMAND;
    }
    Bench bench = {.path = argv[1], .definition = argv[4], .cache = scene_cache_create()};
    DeviceKind kind = strcmp(argv[2], "cpu") == 0 ? DEVICE_CPU : DEVICE_AUTO;
    Device *device = device_open((DeviceChoice){.kind = kind}, &bench.error);
    bench.renderer = renderer_create(device);
    long count = strtol(argv[3], NULL, 10);
    bool is_good = device != NULL;
    for (long view = 1; is_good && view <= count; view++) {
        is_good = render_view(&bench, view);
    }
    if (!is_good) {
        fprintf(stderr, "%s: %s\n", argv[0], bench.error.message);
    }
    return (int)bench.error.status;
}
