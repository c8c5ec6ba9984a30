#include "src/job/pipeline.h"

#include "src/base/clock.h"
#include "src/job/conversion.h"
#include "src/job/frame_files.h"
#include "src/job/loading.h"
#include "src/job/resume.h"
#include "src/job/sampling.h"
#include "src/render/views.h"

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
                    job_goes_on(job, error) &&
                    resume_restore(&job->checkpoint, frame, job->workspace->renderer, error);
    checkpoint_close(&job->checkpoint);
    return is_ready && accept_warnings(job, error) && await_earlier_jobs(job, STAGE_BUILT, error) &&
           sample(job, error);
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

/* They must follow the cameras of the views that are still being written. */
static bool add_unsampled_cameras(Job *job, Error *error)
{
    return !camera_files_are_wanted(job->request) ||
           (check_strict(job->request->callbacks, error) && writer_finish(&job->writer, error) &&
            camera_files_add(&job->camera_files, &job->frame, error));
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
    if (job->request->converted_scene) {
        return job_convert(job, error);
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
        return add_unsampled_cameras(job, error) && report_unsampled(job, error);
    }
    if (resume_skips_frame(frame, job->request)) {
        return add_unsampled_cameras(job, error) && skip_views(job, error);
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

static bool run_later_views(Job *job, int number, Error *error)
{
    begin_frame(job, number);
    bool is_served = job->next_view < job->scene.served_end;
    return (is_served || within_time_limit(job, job_load_later_views, error)) &&
           run_views(job, error);
}

bool job_run_frame(Job *job, int number, Error *error)
{
    job->next_view = 0;
    job->seconds_spent = 0;
    job->has_sampled = false;
    begin_frame(job, number);
    bool succeeded = within_time_limit(job, job_load, error) && job_goes_on(job, error) &&
                     check_strict(job->request->callbacks, error) &&
                     await_earlier_jobs(job, STAGE_LOADED, error) && run_views(job, error);
    while (succeeded && job->next_view < job->scene.view_count) {
        succeeded = job_goes_on(job, error) && run_later_views(job, number, error);
    }
    return succeeded;
}
