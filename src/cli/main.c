/* The command line in, an exit code out. The command is a client of render.h, and of nothing else.
 * What a library may not do is done here: printing, signals, and settings for the whole process.
 *
 * setlocale is never called, so numbers are read and written the same way in every country. */
#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <render.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "src/cli/complain.h"
#include "src/cli/options_table.h"
#include "src/cli/progress.h"
#include "src/cli/signals.h"

enum { MAX_HEAPS = 4, DEFAULT_STACK_BYTES = 2 << 20 };

/* These must come before any thread starts. */
static void set_up_process(void)
{
    /* Whole lines keep the messages of `make -j` apart, and the progress bar needs a buffer. */
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);

    /* The driver opens eight channels to the card unless told otherwise, at some 15 ms each. */
    setenv("CUDA_DEVICE_MAX_CONNECTIONS", "3", 0);

    /* Each of OpenMP's threads would otherwise reserve 8 MB for a stack and 64 MB for a heap, so
     * that a machine with many cores could not start under `ulimit -v`. */
    mallopt(M_ARENA_MAX, MAX_HEAPS);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, DEFAULT_STACK_BYTES);
    pthread_setattr_default_np(&attributes);
    pthread_attr_destroy(&attributes);
}

typedef struct {
    render_message_kind last_shown;
    ProgressDisplay progress;
} Console;

static void show_message(void *user, render_message_kind kind, const char *lines)
{
    const Console *console = user;
    if (kind <= console->last_shown) {
        fputs(lines, stderr);
    }
}

static void show_progress(void *user, const render_progress *progress)
{
    Console *console = user;
    if (console->last_shown >= RENDER_MESSAGE_INFO) {
        progress_show(&console->progress, progress);
    }
}

static bool wants_color(void)
{
    const char *no_color = getenv("NO_COLOR");
    return !(no_color && *no_color) && terminal_columns(stderr) > 0;
}

static render_renderer *create_renderer(const Options *options, Console *console)
{
    *console = (Console){options->last_shown, {stderr, terminal_columns(stderr), 0}};
    render_config config = options->config;
    config.color = wants_color();
    config.user = console;
    config.message = show_message;
    config.progress = show_progress;
    config.is_cancelled = signals_are_pending;
    config.unsaved_work = signals_set_unsaved_work;
    return render_renderer_create(&config);
}

/* Any failure stays in the scene, and is reported when it is rendered. */
static render_scene *create_scene(const Options *options)
{
    render_scene *scene = render_scene_create();
    render_scene_add_file(scene, options->operands.items[0]);
    for (size_t i = 0; i < options->search_folders.count; i++) {
        render_scene_add_search_folder(scene, options->search_folders.items[i]);
    }
    for (size_t i = 0; i < options->definitions.count; i++) {
        const char *definition = options->definitions.items[i];
        size_t length = strcspn(definition, "=");
        char *name = strndup(definition, length);
        render_scene_set_param(scene, name, definition + length + 1);
        free(name);
    }
    return scene;
}

static render_status render_or_check(render_renderer *renderer, const Options *options)
{
    render_scene *scene = create_scene(options);
    render_status status =
        options->check_only ? render_check(renderer, scene, &options->render, &options->files)
                            : render_to_files(renderer, scene, &options->render, &options->files);
    render_scene_free(scene);
    return status;
}

static render_status convert(render_renderer *renderer, const Options *options)
{
    render_scene *scene = create_scene(options);
    int frame = options->files.frames_count > 0 ? (int)options->frames[0].first : 1;
    render_status status =
        render_convert(renderer, scene, frame, &options->render, options->outputs.items[0]);
    render_scene_free(scene);
    return status;
}

static void list_devices(render_renderer *renderer)
{
    render_device device;
    for (int i = 0; render_get_device(renderer, i, &device); i++) {
        printf("%-7s %s\n", device.name, device.description);
    }
}

static render_status act(render_renderer *renderer, const Options *options)
{
    Strings operands = options->operands;
    switch (options->action) {
    case ACTION_RENDER:
        return signals_watch() ? render_or_check(renderer, options) : RENDER_MACHINE;
    case ACTION_CONVERT:
        return signals_watch() ? convert(renderer, options) : RENDER_MACHINE;
    case ACTION_MERGE:
        return signals_watch()
                   ? render_merge(renderer, operands.items, operands.count, &options->files)
                   : RENDER_MACHINE;
    case ACTION_DESCRIBE:
        return render_describe(renderer, operands.count > 0 ? operands.items[0] : NULL, stdout);
    case ACTION_LIST_DEVICES:
        list_devices(renderer);
        break;
    case ACTION_HELP:
        print_help(stdout);
        break;
    case ACTION_VERSION:
        puts(render_version());
        break;
    }
    return RENDER_OK;
}

static render_status run(const Options *options)
{
    Console console;
    render_renderer *renderer = create_renderer(options, &console);
    if (!renderer) {
        complain("out of memory");
        return RENDER_MACHINE;
    }
    render_status status = act(renderer, options);
    signals_yield();
    if (status == RENDER_OK && (fflush(stdout) != 0 || ferror(stdout))) {
        complain("cannot write to standard output: %s", strerror(errno));
        status = RENDER_MACHINE;
    }
    render_renderer_free(renderer);
    return status;
}

int main(int argc, char **argv)
{
    set_up_process();
    Options options;
    render_status status = options_parse(&options, argc, argv);
    if (status == RENDER_OK) {
        status = run(&options);
    }
    options_free(&options);
    return (int)status;
}
