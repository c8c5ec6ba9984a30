/* The pipeline. Each frame goes
 *
 *     text -> nodes -> flat scene -> grids -> samples -> images
 *         parse    compile        build   sample     write
 *
 * Three things happen beside it, on threads: the device opens while the first frame is parsed and
 * compiled, a frame's inputs are hashed for its fingerprint, and its images are written while the
 * next is rendered. A frame with many views takes the last three steps several times. */
#include "src/job/job.h"

#include "src/base/clock.h"
#include "src/base/log.h"
#include "src/job/camera_files.h"
#include "src/job/frame_files.h"
#include "src/job/reports.h"
#include "src/job/resume.h"
#include "src/job/sampling.h"
#include "src/job/writer.h"
#include "src/render/views.h"

typedef struct {
    Workspace *workspace;
    SceneOpener opener;
    const Request *request;
    Result *result;
    uint64_t frame_count;
    uint64_t frames_skipped;
    uint64_t frame_index;
    double started;

    /* These last from frame to frame. */
    Studio studio;
    bool has_studio;
    Document *document;
    InputHasher hasher;
    Progress progress;
    Reports reports;
    Writer writer;
    CameraFiles camera_files;
    Text written; /* what the last frame wrote, in words */

    /* These last from one range of a frame's views to the next. */
    Scene scene;
    uint32_t next_view;
    double seconds_spent;
    bool writes_archives;
    bool has_sampled;

    Frame frame;
    Checkpoint checkpoint;
} Job;

static bool goes_on(const Job *job, Error *error)
{
    return check_not_cancelled(job->request->callbacks, error);
}

/* In a list, a frame that is still being evaluated, loaded or built when its time is up is unwound.
 */
static bool within_time_limit(Job *job, bool (*step)(Job *, Error *), Error *error)
{
    double seconds = request_seconds_to_prepare(job->request);
    if (seconds == 0) {
        return step(job, error);
    }
    JobOutcome *outcome = &job->request->ticket->outcome;
    outcome->deadline = job->frame.started + seconds;
    runtime_set_deadline(outcome->deadline);
    bool succeeded = step(job, error);
    outcome->deadline = 0;
    runtime_set_deadline(0);
    return succeeded;
}

/* In a list, the frame's clock stands still while it waits for anything but its own scene. */
static void discount_wait(Job *job, double since)
{
    job->frame.started += job->request->ticket ? clock_seconds() - since : 0;
}

static bool await_earlier_jobs(Job *job, JobStage stage, Error *error)
{
    double started = clock_seconds();
    bool may_pass = job->request->check_only || ticket_pass(job->request->ticket, stage, error);
    discount_wait(job, started);
    return may_pass;
}

static Document *open_document(Job *job, Error *error)
{
    const Request *request = job->request;
    job->has_studio = request->scene_file && studio_takes_file(request->scene_file);
    if (job->has_studio && !studio_build(&job->studio, request->scene_file, &request->overrides,
                                         job->workspace->cache, error)) {
        return NULL;
    }
    job->frame.stats.seconds.load = job->studio.load_seconds;
    return job->opener.open(job->opener.source, request, job->has_studio ? &job->studio : NULL,
                            error);
}

/* Ends the part of a range of views that can give warnings. The last range lists them all. */
static bool accept_warnings(Job *job, Error *error)
{
    Callbacks *callbacks = job->request->callbacks;
    FrameStats *stats = &job->frame.stats;
    if (ends_frame(job->frame.views)) {
        stats->warnings =
            warnings_take(&callbacks->warnings, &job->frame.strings, &stats->warning_count);
    }
    return check_strict(callbacks, error);
}

static bool parse(Job *job, Error *error)
{
    const Request *request = job->request;
    if (job->frame_index == 0) {
        job->document = open_document(job, error);
    }
    bool parsed = job->document && document_evaluate(job->document, job->frame.number, error);
    FrameSeconds *seconds = &job->frame.stats.seconds;
    seconds->parse = clock_seconds() - job->frame.started - seconds->load;
    return parsed &&
           (request->check_only ||
            input_hasher_start_nodes(&job->hasher, document_description(job->document), error));
}

static bool compile(Job *job, Error *error)
{
    double started = clock_seconds();
    SceneOverrides overrides = job->request->overrides;
    overrides.frame = job->frame.number;
    overrides.view = job->next_view;
    if (!scene_compile(&job->scene, document_description(job->document), &overrides,
                       job->workspace->cache, error)) {
        return false;
    }
    job->frame.stats.seconds.load += job->scene.load_seconds;
    job->frame.stats.seconds.build = clock_seconds() - started - job->scene.load_seconds;
    input_hasher_add_assets(&job->hasher, &job->scene);
    return true;
}

/* Gives the frame as many of the views that remain as can share a film. */
static bool select_views(Job *job, Error *error)
{
    Scene *scene = &job->scene;
    Frame *frame = &job->frame;
    scene_select_views(scene, job->next_view, count_shared_views(scene, job->next_view));
    frame_record_scene(frame, job->request, document_description(job->document), scene);
    if (job->request->jobs_file) {
        array_push(&frame->inputs, job->request->jobs_file);
    }
    frame->stats.bounds = job->has_studio ? job->studio.bounds : scene->bounds;
    job->next_view += frame->views.count;
    return frame_name_files(frame, job->request, error);
}

static bool load(Job *job, Error *error)
{
    return parse(job, error) && goes_on(job, error) && compile(job, error);
}

/* Checks that the outputs can be written, before any time is spent on sampling. */
static bool plan_outputs(Job *job, Error *error)
{
    if (!frame_check_shard(&job->frame, error) ||
        !reports_check_not_read(&job->reports, &job->frame, error) ||
        !frame_check_overwrites(&job->frame, job->request, error) ||
        !reports_begin_frame(&job->reports, &job->frame, error) ||
        !camera_files_plan(&job->camera_files, &job->frame, error)) {
        return false;
    }
    return (job->frame_index > 0 || reports_check_places(job->request, error)) &&
           (job->request->check_only || writer_check_writable(&job->writer, &job->frame, error));
}

static bool open_devices(Job *job, Error *error)
{
    Workspace *workspace = job->workspace;
    double started = clock_seconds();
    bool has_renderer = workspace->renderer != NULL;
    bool are_open =
        (!needs_denoiser(&job->frame, job->request) || workspace_need_denoiser(workspace, error)) &&
        workspace_need_renderer(workspace, error);
    job->frame.stats.seconds.open = has_renderer ? 0 : clock_seconds() - started;
    discount_wait(job, started);
    return are_open;
}

static bool build(Job *job, Error *error)
{
    Workspace *workspace = job->workspace;
    double started = clock_seconds();
    job->scene.time_limit = job->request->time_limit;
    bool built = renderer_load(workspace->renderer, &job->scene, error);
    job->frame.stats.seconds.build += clock_seconds() - started;
    frame_record_device(&job->frame, workspace->device);
    return built;
}

static bool sample(Job *job, Error *error)
{
    if (job->progress.frame_count == 0) {
        job->progress = (Progress){.callbacks = job->request->callbacks,
                                   .frame_count = job->frame_count - job->frame_index,
                                   .started = clock_seconds()};
    }
    job->progress.views = job->frame.views;
    job->has_sampled = true;
    Sampling sampling = {job->request, &job->frame,    job->workspace,     &job->writer,
                         job->result,  &job->progress, &job->seconds_spent};
    return sample_frame(&sampling, error);
}

static bool render(Job *job, Error *error)
{
    Frame *frame = &job->frame;
    bool is_ready = resume_find_checkpoint(&job->checkpoint, frame, job->request, error) &&
                    open_devices(job, error) && within_time_limit(job, build, error) &&
                    goes_on(job, error) &&
                    resume_restore(&job->checkpoint, frame, job->workspace->renderer, error);
    checkpoint_close(&job->checkpoint);
    return is_ready && accept_warnings(job, error) && await_earlier_jobs(job, STAGE_BUILT, error) &&
           camera_files_add(&job->camera_files, frame, error) && sample(job, error);
}

static void list_meshes(const Job *job)
{
    Ticket *ticket = job->request->ticket;
    if (!ticket) {
        scene_describe_meshes(&job->scene, job->request->stream);
        return;
    }
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream) {
        out_of_memory();
    }
    scene_describe_meshes(&job->scene, stream);
    if (fclose(stream) == 0) {
        ticket_note(ticket, NOTE_LISTING, "", text);
    }
    free(text);
}

/* For views that are not sampled. Its record must follow those of the views before. */
static bool report_unsampled(Job *job, Error *error)
{
    job->frame.stats.seconds.total = frame_seconds(&job->frame);
    return accept_warnings(job, error) && writer_finish(&job->writer, error) &&
           reports_finish_frame(&job->reports, &job->frame, error);
}

static bool report_check(Job *job, Error *error)
{
    if (job->frame_index == 0 && job->frame.views.first == 0 && job->request->stream) {
        list_meshes(job);
    }
    return report_unsampled(job, error);
}

static bool skip_views(Job *job, Error *error)
{
    job->progress.views = job->frame.views;
    progress_skip(&job->progress, 1, 1);
    if (job->has_sampled) {
        return report_unsampled(job, error);
    }
    if (ends_frame(job->frame.views)) {
        job->frames_skipped++;
        reports_skip_frame(&job->reports);
    }
    return accept_warnings(job, error);
}

static void describe_outputs(Job *job)
{
    const Frame *frame = &job->frame;
    job->written.count = 0;
    if (frame->has_views) {
        text_append(&job->written, "%u view%s", frame->views.total,
                    frame->views.total > 1 ? "s" : "");
    }
    for (size_t i = 0; !frame->has_views && i < job->request->outputs.count; i++) {
        char *path = output_name_for_frame(&job->request->outputs.items[i], frame->number);
        text_append(&job->written, "%s%s", i > 0 ? ", " : "", path);
        release(path);
    }
}

static bool run_views(Job *job, Error *error)
{
    Frame *frame = &job->frame;
    if (!select_views(job, error) || !plan_outputs(job, error)) {
        return false;
    }
    if (frame->views.first == 0) {
        describe_outputs(job);
        job->writes_archives = frame->archives.count > 0 && !job->request->check_only &&
                               !resume_skips_archives(frame, job->request);
    }
    frame->writes_archives = job->writes_archives;
    job->seconds_spent = frame_seconds(frame);
    if (job->request->check_only) {
        return report_check(job, error);
    }
    if (!job->result && frame->outputs.count == 0 && frame->archives.count == 0) {
        return camera_files_add(&job->camera_files, frame, error) && report_unsampled(job, error);
    }
    if (resume_skips_frame(frame, job->request)) {
        return camera_files_add(&job->camera_files, frame, error) && skip_views(job, error);
    }
    return render(job, error);
}

static void begin_frame(Job *job, int number)
{
    frame_free(&job->frame);
    job->frame = frame_begin(number, &job->hasher);
    job->frame.seconds_before = job->seconds_spent;
    job->frame.stats.job = job->request->ticket ? job->request->ticket->number : 0;
}

/* A view whose shutter differs from the last one's needs the scene at other times. The cameras of a
 * file all have the shutter of the scene's first. */
static bool open_shutter(Job *job, Error *error)
{
    if (job->request->overrides.cameras || document_suits_view(job->document, job->next_view)) {
        return true;
    }
    input_hasher_wait(&job->hasher);
    return document_open_shutter(job->document, job->next_view, error) &&
           (job->request->check_only ||
            input_hasher_start_nodes(&job->hasher, document_description(job->document), error));
}

static bool run_later_views(Job *job, int number, Error *error)
{
    begin_frame(job, number);
    if (job->next_view == job->scene.served_end) {
        scene_free(&job->scene);
        if (!open_shutter(job, error) || !compile(job, error)) {
            return false;
        }
    }
    return run_views(job, error);
}

static bool run_frame(Job *job, int number, Error *error)
{
    job->next_view = 0;
    job->seconds_spent = 0;
    job->has_sampled = false;
    begin_frame(job, number);
    bool succeeded = within_time_limit(job, load, error) && goes_on(job, error) &&
                     check_strict(job->request->callbacks, error) &&
                     await_earlier_jobs(job, STAGE_LOADED, error) && run_views(job, error);
    while (succeeded && job->next_view < job->scene.views.count) {
        succeeded = goes_on(job, error) && run_later_views(job, number, error);
    }
    return succeeded;
}

/* Fails if the device cannot be opened at all. */
static bool recover_device(Job *job, Error *error)
{
    Workspace *workspace = job->workspace;
    if (!task_wait(&workspace->device_opener, error)) {
        return false;
    }
    workspace_recover(workspace);
    return job->request->check_only || workspace_start_device(workspace, error);
}

/* With --keep-going, reports a frame's failure, after the frames that are still being written. */
static bool excuse_frame(Job *job, int number, Error *error)
{
    if (!job->document || !reports_may_excuse(&job->reports, error) ||
        job->workspace->has_no_device) {
        return false;
    }
    char *reason = callbacks_take_failure(job->request->callbacks, error);
    bool may_go_on =
        writer_finish(&job->writer, error) && reports_check_places(job->request, error) &&
        reports_fail_frame(&job->reports, number, reason, error) && recover_device(job, error);
    release(reason);
    job->progress.views = (ViewRange){0};
    progress_skip(&job->progress, 1, 1);
    return may_go_on;
}

static bool run_frames(Job *job, Error *error)
{
    bool succeeded = true;
    for (uint64_t i = 0; succeeded && i < job->frame_count; i++) {
        int number = frame_list_at(&job->request->frames, i);
        job->frame_index = i;
        succeeded = (run_frame(job, number, error) || excuse_frame(job, number, error)) &&
                    goes_on(job, error);
        input_hasher_wait(&job->hasher);
        scene_free(&job->scene);
        job->scene = (Scene){0};
        scene_cache_next_frame(job->workspace->cache);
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
    if (job->frame_count != 1) {
        log_info("wrote %ju frames in %s", (uintmax_t)job->frame_count, duration.text);
        return;
    }
    log_info("wrote %s in %s", job->written.items, duration.text);
}

/* Frames that were finished before a failure are still written and reported. The first failure is
 * the one that the user hears of, but a failure to save outranks the cancellation that led to it.
 */
static bool finish(Job *job, bool succeeded, Error *error)
{
    Error later;
    succeeded &= task_wait(&job->workspace->device_opener, succeeded ? error : &later);
    bool has_failure = !succeeded && error->status != STATUS_CANCELLED;
    succeeded &= writer_finish(&job->writer, has_failure ? &later : error);
    if (is_cancelled(job->request->callbacks)) {
        return succeeded && goes_on(job, error);
    }
    succeeded = succeeded && camera_files_save(&job->camera_files, error);
    succeeded &= reports_save(&job->reports, succeeded ? error : &later);
    succeeded = succeeded && reports_check_no_failures(&job->reports, error);
    if (succeeded && job->request->ticket) {
        job->request->ticket->outcome.was_skipped = job->frames_skipped == job->frame_count;
    } else if (succeeded && !job->request->check_only && !job->result) {
        announce_result(job);
    }
    return succeeded;
}

/* Stops the job's threads and closes its files. It also runs when a failed allocation unwinds. */
static void stop_job(void *argument)
{
    Job *job = argument;
    writer_stop(&job->writer);
    input_hasher_free(&job->hasher);
    checkpoint_close(&job->checkpoint);
}

static void free_job(Job *job)
{
    frame_free(&job->frame);
    writer_free(&job->writer);
    reports_free(&job->reports);
    camera_files_free(&job->camera_files);
    array_free(&job->written);
    document_close(job->document);
    studio_free(&job->studio);
}

bool job_run(Workspace *workspace, SceneOpener scene, const Request *request, Result *result,
             Error *error)
{
    Job job = {.workspace = workspace,
               .opener = scene,
               .request = request,
               .result = result,
               .frame_count = frame_list_count(&request->frames),
               .started = clock_seconds(),
               .reports = {.request = request},
               .writer = {.request = request, .reports = &job.reports},
               .camera_files = {request, &job.reports}};
    job.writer.is_animation = job.frame_count > 1;
    request->callbacks->collects_errors |= request->keeps_going;

    Cleanup cleanup;
    cleanup_push(&cleanup, stop_job, &job);
    workspace_begin_job(workspace);
    bool succeeded = (request->check_only || workspace_start_device(workspace, error)) &&
                     run_frames(&job, error);
    succeeded = finish(&job, succeeded, error);
    cleanup_pop(&cleanup);
    free_job(&job);
    if (!succeeded) {
        workspace_recover(workspace);
    }
    return succeeded;
}
