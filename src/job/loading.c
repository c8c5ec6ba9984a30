#include "src/job/loading.h"

#include "src/base/clock.h"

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

static bool parse(Job *job, Error *error)
{
    const Request *request = job->request;
    if (job->frame_index == 0) {
        job->document = open_document(job, error);
    }
    if (job->document && request->converted_scene) {
        description_keep_names(document_description(job->document));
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

bool job_load(Job *job, Error *error)
{
    return parse(job, error) && job_goes_on(job, error) && compile(job, error);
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

bool job_load_later_views(Job *job, Error *error)
{
    scene_free(&job->scene);
    return open_shutter(job, error) && compile(job, error);
}
