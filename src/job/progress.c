#include "src/job/progress.h"

#include <math.h>

#include "src/base/text.h"

Duration describe_duration(double seconds)
{
    Duration duration;
    long whole = lround(seconds);
    if (whole < 10) {
        snprintf(duration.text, sizeof duration.text, "%.*f s", seconds < 1 ? 2 : 1, seconds);
    } else if (whole < 60) {
        snprintf(duration.text, sizeof duration.text, "%ld s", whole);
    } else if (whole < 3600) {
        snprintf(duration.text, sizeof duration.text, "%ld min %02ld s", whole / 60, whole % 60);
    } else {
        snprintf(duration.text, sizeof duration.text, "%ld h %02ld min", whole / 3600,
                 whole / 60 % 60);
    }
    return duration;
}

static double in_frames(const Progress *progress, double views)
{
    return views / fmax(progress->views.total, 1);
}

static double views_sampled(const Progress *progress, uint32_t samples_done, uint32_t samples)
{
    return fmax(progress->views.count, 1) * samples_done / samples;
}

void progress_skip(Progress *progress, uint32_t samples_done, uint32_t samples)
{
    progress->head_start += in_frames(progress, views_sampled(progress, samples_done, samples));
    progress->frames_done += samples_done == samples && ends_frame(progress->views);
}

void progress_update(Progress *progress, int frame, uint32_t samples_done, uint32_t samples,
                     double now)
{
    double views_done = progress->views.first + views_sampled(progress, samples_done, samples);
    double frames_done = (double)progress->frames_done + in_frames(progress, views_done);
    double frames_left = (double)progress->frame_count - frames_done;
    progress->frames_done += samples_done == samples && ends_frame(progress->views);

    render_progress report = {.frame = frame,
                              .samples_done = samples_done,
                              .samples = samples,
                              .fraction = frames_done / (double)progress->frame_count,
                              .seconds = now - progress->started};
    report.seconds_left = report.seconds * frames_left / (frames_done - progress->head_start);
    Text words = {0};
    text_append(&words, "%d%%, %s left, ", (int)(100 * report.fraction),
                describe_duration(report.seconds_left).text);
    if (progress->frame_count > 1) {
        text_append(&words, "frame %d, ", frame);
    }
    if (progress->views.total > 1) {
        text_append(&words, "view %u, ", progress->views.first);
    }
    text_append(&words, "%u/%u samples", samples_done, samples);
    report.text = words.items;
    callbacks_progress(progress->callbacks, &report);
    array_free(&words);
}
