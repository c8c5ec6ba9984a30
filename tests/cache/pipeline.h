/* One cache and one renderer, which a test sends many scenes through. */
#pragma once

#include <criterion/criterion.h>

#include "parser/document.h"
#include "src/base/map.h"
#include "src/base/runtime.h"
#include "src/base/text.h"
#include "src/render/renderer.h"
#include "tests/support/command.h"
#include "tests/support/scratch.h"

typedef struct {
    SceneCache *cache;
    Device *device;
    Renderer *renderer;
    Scene scene; /* the last one */
    Error error;
    char messages[4096];  /* its warnings and errors */
    uint64_t host_builds; /* what it added to each cache */
    uint64_t device_builds;
    uint64_t files_read;
} Pipeline;

static inline Pipeline pipeline_open(size_t device_memory_limit)
{
    Pipeline pipeline = {.cache = scene_cache_create()};
    DeviceChoice choice = {.kind = strcmp(test_device(), "cpu") == 0 ? DEVICE_CPU : DEVICE_CUDA,
                           .threads = 1,
                           .memory_limit = device_memory_limit};
    pipeline.device = device_open(choice, &pipeline.error);
    cr_assert(pipeline.device, "%s", pipeline.error.message);
    pipeline.renderer = renderer_create(pipeline.device);
    return pipeline;
}

static inline void pipeline_set_budget(Pipeline *pipeline, size_t bytes)
{
    scene_cache_set_budget(pipeline->cache, bytes);
    renderer_set_budget(pipeline->renderer, bytes);
}

static inline void pipeline_close(Pipeline *pipeline)
{
    renderer_free(pipeline->renderer);
    cr_expect_eq(device_bytes_in_use(pipeline->device), 0);
    device_close(pipeline->device);
    scene_free(&pipeline->scene);
    scene_cache_free(pipeline->cache);
}

static inline void note_message(void *user, LogLevel level, const char *text)
{
    Pipeline *pipeline = user;
#pragma omp critical
    {
        size_t length = strlen(pipeline->messages);
        pipeline->files_read += strncmp(text, "render: read ", strlen("render: read ")) == 0;
        if (level <= LOG_WARNING) {
            snprintf(pipeline->messages + length, sizeof pipeline->messages - length, "%s", text);
        }
    }
}

/* Compiles and loads a scene's file as one more frame of the run. */
static inline bool load_file(Pipeline *pipeline, const char *path)
{
    uint64_t host_before = pipeline->cache->store.additions;
    uint64_t device_before = renderer_store(pipeline->renderer)->additions;
    scene_free(&pipeline->scene);
    pipeline->messages[0] = '\0';
    pipeline->files_read = 0;
    const Log *outer = runtime_set_log(&(Log){.write = note_message, .user = pipeline});
    Document *document = document_open(&(DocumentOptions){.path = path}, &pipeline->error);
    cr_assert(document && document_evaluate(document, 1, &pipeline->error), "%s",
              pipeline->messages);
    SceneOverrides overrides = {.width = 12, .height = 12, .samples = 2, .frame = 1};
    bool is_loaded = scene_compile(&pipeline->scene, document_description(document), &overrides,
                                   pipeline->cache, &pipeline->error) &&
                     renderer_load(pipeline->renderer, &pipeline->scene, &pipeline->error);
    document_close(document);
    runtime_set_log(outer);
    pipeline->host_builds = pipeline->cache->store.additions - host_before;
    pipeline->device_builds = renderer_store(pipeline->renderer)->additions - device_before;
    return is_loaded;
}

/* As a run of its own. */
static inline bool load_text(Pipeline *pipeline, const char *text)
{
    scene_cache_begin_run(pipeline->cache);
    return load_file(pipeline, scratch_write("scene.scn", text));
}

static inline void expect_loads(Pipeline *pipeline, const char *text)
{
    cr_assert(load_text(pipeline, text), "%s%s\n%s", pipeline->messages, pipeline->error.message,
              text);
}

/* Renders the loaded scene, and hashes every plane of its film and its assets' fingerprints. */
static inline uint64_t hash_render(Pipeline *pipeline)
{
    const Scene *scene = &pipeline->scene;
    Film film = film_create(&scene->film);
    cr_assert(renderer_add_samples(pipeline->renderer, 0, scene->film.samples, &pipeline->error) &&
                  renderer_read_film(pipeline->renderer, &film, &pipeline->error),
              "%s", pipeline->error.message);
    uint64_t hash = hash_bytes(0, scene->asset_hashes.items, array_bytes(&scene->asset_hashes));
    FilmBuffers buffers = film_buffers(&film);
    for (int i = 0; i < FILM_BUFFER_COUNT; i++) {
        hash = hash_bytes(hash, buffers.items[i].data, buffers.items[i].bytes);
    }
    film_free(&film);
    return hash;
}

/* The film and the messages must be those of an empty cache. Gives the film's hash. */
static inline uint64_t expect_as_fresh(Pipeline *pipeline, const char *text)
{
    Pipeline fresh = pipeline_open(0);
    expect_loads(&fresh, text);
    expect_loads(pipeline, text);
    uint64_t hash = hash_render(pipeline);
    cr_expect_eq(hash, hash_render(&fresh), "the film differs for\n%s", text);
    cr_expect_str_eq(pipeline->messages, fresh.messages);
    pipeline_close(&fresh);
    return hash;
}

/* A bumpy square from -1 to 1 that faces +Z, with 2 * side^2 triangles. */
static inline void write_sheet(const char *name, int side, const char *header)
{
    Text obj = {0};
    text_append(&obj, "%s\n", header);
    for (int y = 0; y <= side; y++) {
        for (int x = 0; x <= side; x++) {
            double u = (double)x / side;
            double v = (double)y / side;
            text_append(&obj, "v %g %g %g\nvt %g %g\n", 2 * u - 1, 2 * v - 1, 0.01 * (x * y % 3), u,
                        v);
        }
    }
    for (int i = 0; i < side * side; i++) {
        int a = 1 + i + i / side;
        int b = a + side + 1;
        text_append(&obj, "f %d/%d %d/%d %d/%d %d/%d\n", a, a, a + 1, a + 1, b + 1, b + 1, b, b);
    }
    scratch_write(name, obj.items);
    array_free(&obj);
}
