#include "src/job/conversion.h"

#include "src/convert/convert.h"
#include "src/diagnostics/phrase.h"
#include "src/job/frame_files.h"

static bool is_input(void *context, const char *path)
{
    const Job *job = context;
    Error unused;
    return !frame_check_not_input(&job->frame, job->request, path, &unused);
}

static bool may_write(void *context, Error *error)
{
    const Job *job = context;
    return job_goes_on(job, error) && check_strict(job->request->callbacks, error);
}

bool job_convert(Job *job, Error *error)
{
    const Request *request = job->request;
    ConvertRequest conversion = {.description = document_description(job->document),
                                 .path = request->converted_scene,
                                 .source_name = request->scene_file,
                                 .overrides = request->overrides,
                                 .is_input = is_input,
                                 .may_write = may_write,
                                 .context = job};
    conversion.overrides.frame = job->frame.number;
    size_t count = 0;
    job->next_view = job->scene.view_count;
    if (!frame_check_not_input(&job->frame, request, conversion.path, error) ||
        !convert_scene(&conversion, &count, error)) {
        return false;
    }
    log_info("wrote %s%s", conversion.path,
             count > 0 ? phrase(", and %zu file%s beside it", count, plural(count)).text : "");
    return true;
}
