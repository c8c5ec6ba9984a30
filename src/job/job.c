/* The pipeline. Each frame goes
 *
 *     text -> nodes -> flat scene -> grids -> samples -> images
 *         parse    compile        build   sample     write
 *
 * Three things happen beside it, on threads: the device opens while the first frame is parsed and
 * compiled, a frame's inputs are hashed for its fingerprint, and its images are written while the
 * next is rendered. */
#include "src/job/job.h"

#include "parser/document.h"
#include "src/base/clock.h"
#include "src/base/log.h"
#include "src/cli/progress.h"
#include "src/cli/signals.h"
#include "src/job/frame.h"
#include "src/job/reports.h"
#include "src/job/resume.h"
#include "src/job/sampling.h"
#include "src/job/task.h"
#include "src/job/writer.h"
#include "src/render/renderer.h"

typedef struct {
    const Request *request;
    uint64_t frame_count;
    uint64_t frames_skipped;
    bool is_first_frame;
    double started;

    /* These last from frame to frame, and keep whatever does not change. */
    Document *document;
    SceneCache *cache;
    InputHasher hasher;
    Task device_opener;
    Device *device;
    Renderer *renderer;
    Progress progress;
    Reports reports;
    Writer writer;

    Frame frame;
    Scene scene;
} Job;

static bool parse(Job *job, Error *error)
{
    const Request *request = job->request;
    if (job->is_first_frame) {
        DocumentOptions options = {.path = request->scene,
                                   .include_folders = request->include_folders.items,
                                   .include_folder_count = request->include_folders.count,
                                   .definitions = request->definitions.items,
                                   .definition_count = request->definitions.count};
        job->document = document_open(&options, error);
    }
    bool parsed = job->document && document_evaluate(job->document, job->frame.number, error);
    job->frame.stats.seconds.parse = clock_seconds() - job->frame.started;
    return parsed &&
           (request->check_only ||
            input_hasher_start_nodes(&job->hasher, document_description(job->document), error));
}

static bool compile(Job *job, Error *error)
{
    double started = clock_seconds();
    SceneOverrides overrides = job->request->overrides;
    overrides.frame = job->frame.number;
    if (!scene_compile(&job->scene, document_description(job->document), &overrides, job->cache,
                       error)) {
        return false;
    }
    frame_record_scene(&job->frame, job->request, document_description(job->document), &job->scene);
    job->frame.stats.seconds.load = job->scene.load_seconds;
    job->frame.stats.seconds.build = clock_seconds() - started - job->scene.load_seconds;
    return job->request->check_only || input_hasher_start_assets(&job->hasher, &job->scene, error);
}

/* Whatever would stop the results from being written is found before the long part. */
static bool plan_outputs(Job *job, Error *error)
{
    if (!frame_check_shard(&job->frame, error) ||
        !frame_check_overwrites(&job->frame, job->request, error) ||
        !reports_begin_frame(&job->reports, &job->frame, error)) {
        return false;
    }
    return (!job->is_first_frame || reports_probe(&job->reports, error)) &&
           (job->request->check_only || writer_probe(&job->writer, &job->frame, error));
}

static bool open_device(void *argument, Error *error)
{
    Job *job = argument;
    job->device = device_open(job->request->device, error);
    return job->device != NULL;
}

static bool start_renderer(Job *job, Error *error)
{
    double started = clock_seconds();
    if (!task_wait(&job->device_opener, error)) {
        return false;
    }
    job->renderer = renderer_create(job->device);
    job->frame.stats.seconds.open = clock_seconds() - started;
    log_info("rendering on %s (%s)", device_name(job->device), device_description(job->device));
    return true;
}

static bool build(Job *job, Error *error)
{
    if (!job->renderer && !start_renderer(job, error)) {
        return false;
    }
    double started = clock_seconds();
    bool built = renderer_load(job->renderer, &job->scene, error);
    job->frame.stats.seconds.build += clock_seconds() - started;
    frame_record_device(&job->frame, job->device);
    return built;
}

static bool sample(Job *job, Error *error)
{
    if (job->progress.frame_count == 0) {
        FILE *stream = job->request->shows_progress ? stderr : NULL;
        job->progress = progress_start(stream, terminal_columns(stderr),
                                       job->frame_count - job->frames_skipped, clock_seconds());
    }
    return sample_frame(&(Sampling){job->request, &job->frame, job->device, job->renderer,
                                    &job->writer, &job->progress},
                        error);
}

static bool render(Job *job, Error *error)
{
    Checkpoint checkpoint;
    bool is_ready = resume_find_checkpoint(&checkpoint, &job->frame, job->request, error) &&
                    writer_prepare(&job->writer, &job->frame, error) && build(job, error) &&
                    resume_restore(&checkpoint, &job->frame, job->renderer, error);
    checkpoint_close(&checkpoint);
    return is_ready && sample(job, error);
}

static bool report_check(Job *job, Error *error)
{
    if (job->is_first_frame) {
        scene_describe_meshes(&job->scene, stdout);
    }
    job->frame.stats.seconds.total = clock_seconds() - job->frame.started;
    return reports_finish_frame(&job->reports, &job->frame, error);
}

static bool run_frame(Job *job, Error *error)
{
    if (!parse(job, error) || !compile(job, error) || !plan_outputs(job, error)) {
        return false;
    }
    if (job->request->check_only) {
        return report_check(job, error);
    }
    if (resume_skips_frame(&job->frame, job->request)) {
        job->frames_skipped++;
        progress_skip(&job->progress, 1, 1);
        reports_skip_frame(&job->reports);
        return true;
    }
    return render(job, error);
}

static bool run_frames(Job *job, Error *error)
{
    bool succeeded = true;
    for (uint64_t i = 0; succeeded && i < job->frame_count; i++) {
        frame_free(&job->frame);
        job->frame =
            frame_begin(job->request, frame_list_at(&job->request->frames, i), &job->hasher);
        job->is_first_frame = i == 0;
        succeeded = run_frame(job, error);
        signals_yield();
        input_hasher_wait(&job->hasher);
        scene_free(&job->scene);
        job->scene = (Scene){0};
    }
    return succeeded;
}

static void announce_result(const Job *job)
{
    Duration duration = describe_duration(clock_seconds() - job->started);
    if (job->frames_skipped > 0) {
        log_info("wrote %ju of %ju frames in %s; the rest were finished already",
                 (uintmax_t)(job->frame_count - job->frames_skipped), (uintmax_t)job->frame_count,
                 duration.text);
        return;
    }
    if (job->frame_count > 1) {
        log_info("wrote %ju frames in %s", (uintmax_t)job->frame_count, duration.text);
        return;
    }
    Text names = {0};
    const Frame *frame = writer_only_frame(&job->writer);
    for (size_t i = 0; i < frame->outputs.count; i++) {
        text_append(&names, "%s%s", i > 0 ? ", " : "", frame->outputs.items[i]);
    }
    log_info("wrote %s in %s", names.items, duration.text);
    array_free(&names);
}

/* Frames that were finished before a failure are still written and reported. The first failure is
 * the one that the user hears of. */
static bool finish(Job *job, bool succeeded, Error *error)
{
    Error later;
    succeeded &= task_wait(&job->device_opener, succeeded ? error : &later);
    succeeded &= writer_finish(&job->writer, succeeded ? error : &later);
    signals_yield();
    succeeded &= reports_save(&job->reports, succeeded ? error : &later);
    if (succeeded && !job->request->check_only) {
        announce_result(job);
    }
    return succeeded;
}

static void free_job(Job *job)
{
    frame_free(&job->frame);
    input_hasher_free(&job->hasher);
    task_free(&job->device_opener);
    writer_free(&job->writer);
    reports_free(&job->reports);
    if (job->renderer) {
        renderer_free(job->renderer);
    }
    if (job->device) {
        device_close(job->device);
    }
    scene_cache_free(job->cache);
    document_close(job->document);
}

bool job_run(const Request *request, Error *error)
{
    Job job = {.request = request,
               .frame_count = frame_list_count(&request->frames),
               .started = clock_seconds(),
               .cache = scene_cache_create(),
               .reports = {.request = request},
               .writer = {.request = request, .reports = &job.reports}};

    job.writer.is_animation = job.frame_count > 1;

    bool succeeded = signals_watch(error);
    if (succeeded && !request->check_only) {
        succeeded = task_start(&job.device_opener, open_device, &job, error);
    }
    succeeded = succeeded && run_frames(&job, error);
    succeeded = finish(&job, succeeded, error);
    free_job(&job);
    return succeeded;
}
