/* A job's frames, one after another, and its end. pipeline.c takes each of them. */
#include "src/job/job.h"

#include "src/base/clock.h"
#include "src/base/log.h"
#include "src/job/pipeline.h"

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
        succeeded = (job_run_frame(job, number, error) || excuse_frame(job, number, error)) &&
                    job_goes_on(job, error);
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
        return succeeded && job_goes_on(job, error);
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
    Job job = {
        .workspace = workspace,
        .opener = scene,
        .request = request,
        .result = result,
        .frame_count = frame_list_count(&request->frames),
        .started = clock_seconds(),
        .reports = {.request = request},
        .writer = {.request = request, .reports = &job.reports, .camera_files = &job.camera_files},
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
