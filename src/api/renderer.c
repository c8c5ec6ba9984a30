#include "src/api/renderer.h"

#include <assert.h>
#include <omp.h>
#include <string.h>

static_assert((int)RENDER_CANCELLED == STATUS_CANCELLED && (int)RENDER_MACHINE == STATUS_MACHINE &&
                  (int)RENDER_MESSAGE_VERBOSE == LOG_VERBOSE &&
                  (int)RENDER_DEVICE_CUDA == DEVICE_CUDA,
              "the public enums are cast to the inner ones");

bool copy_sized_struct(void *ours, size_t our_size, const void *theirs)
{
    if (!theirs) {
        return true;
    }
    size_t size = *(const size_t *)theirs;
    if (size < sizeof size || size > our_size) {
        return false;
    }
    memcpy(ours, theirs, size);
    return true;
}

static bool is_valid(const render_config *config)
{
    return (unsigned)config->device <= RENDER_DEVICE_CUDA && config->card >= 0 &&
           config->threads >= 0 && config->threads <= RENDER_MAX_THREADS;
}

render_renderer *render_renderer_create(const render_config *config)
{
    render_renderer *renderer = heap_allocate(NULL, sizeof *renderer);
    if (!renderer) {
        return NULL;
    }
    render_config *own = &renderer->callbacks.config;
    renderer->has_bad_config = !copy_sized_struct(own, sizeof *own, config) || !is_valid(own);
    renderer->log = (Log){callbacks_log, &renderer->callbacks, own->color};
    renderer->workspace.choice = (DeviceChoice){.kind = (DeviceKind)own->device,
                                                .index = own->card,
                                                .threads = own->threads,
                                                .memory_limit = own->device_bytes};
    renderer->workspace.cache_bytes = own->cache_bytes;
    return renderer;
}

const char *render_error(const render_renderer *renderer)
{
    return renderer ? renderer->callbacks.error_text : "render: error: out of memory";
}

/* Drops the device and all that is cached. */
static void reset(render_renderer *renderer)
{
    workspace_abandon(&renderer->workspace);
    heap_clear(&renderer->heap);
}

typedef struct {
    render_renderer *renderer;
    TaskWork *work;
    void *argument;
    Error error;
    bool succeeded;
} Call;

static void do_work(void *argument)
{
    Call *call = argument;
    call->succeeded = call->work(call->argument, &call->error);
}

/* On the renderer's thread. */
static bool run_call(void *argument, Error *unused)
{
    (void)unused;
    Call *call = argument;
    render_renderer *renderer = call->renderer;
    if (renderer->callbacks.config.threads > 0 && !renderer->has_bad_config) {
        omp_set_num_threads(renderer->callbacks.config.threads);
    }
    if (!attempt(runtime_current(), do_work, call)) {
        reset(renderer);
        describe_lack_of_memory(&call->error);
    }
    return true;
}

/* On the caller's thread. */
static void delegate_call(void *argument)
{
    Call *call = argument;
    if (task_start(&call->renderer->worker, run_call, call, &call->error)) {
        task_join(&call->renderer->worker);
    }
}

static void report_failure(void *argument)
{
    Call *call = argument;
    char *text = call->renderer->callbacks.error_text;
    if (call->error.message[0]) {
        log_error("%s", call->error.message);
    } else if (call->error.status == STATUS_CANCELLED && !text[0]) {
        snprintf(text, ERROR_TEXT_BYTES, "render: cancelled");
    }
    size_t length = strlen(text);
    if (length > 0 && text[length - 1] == '\n') {
        text[length - 1] = '\0';
    }
}

static Runtime runtime_of(render_renderer *renderer)
{
    return (Runtime){.heap = &renderer->heap, .log = &renderer->log};
}

render_status renderer_call(render_renderer *renderer, TaskWork *work, void *argument)
{
    if (!renderer) {
        return RENDER_MACHINE;
    }
    Call call = {.renderer = renderer, .work = work, .argument = argument};
    renderer->callbacks.error_text[0] = '\0';
    if (renderer->has_bad_config) {
        error_set(&call.error, STATUS_BAD_COMMAND,
                  "the render_config has a wrong struct_size, device, card or number of threads");
    } else {
        attempt(runtime_of(renderer), delegate_call, &call);
    }
    if (!call.succeeded) {
        attempt(runtime_of(renderer), report_failure, &call);
    }
    callbacks_reset(&renderer->callbacks);
    return call.succeeded ? RENDER_OK : (render_status)call.error.status;
}

/* Clearing the whole heap is the faster way, but would hide from LeakSanitizer the leaks that make
 * a long-lived renderer grow. */
static bool close_renderer(void *argument, Error *error)
{
    (void)error;
    render_renderer *renderer = argument;
#ifdef __SANITIZE_ADDRESS__
    workspace_free(&renderer->workspace);
#else
    reset(renderer);
#endif
    return true;
}

void render_renderer_free(render_renderer *renderer)
{
    if (!renderer) {
        return;
    }
    if (renderer->worker.has_thread) {
        renderer_call(renderer, close_renderer, renderer);
    }
    task_free(&renderer->worker);
    heap_release(renderer);
}
