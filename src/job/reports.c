#include "src/job/reports.h"

#include <errno.h>
#include <stdio.h>

#include "src/base/log.h"
#include "src/output/staged_file.h"

static bool check_writable(const char *path, Error *error)
{
    return !path || is_standard_stream(path) || staged_file_check_writable(path, error);
}

static bool save(const Reports *reports, const char *path, const Text *text, Error *error)
{
    if (!path || text->count == 0) {
        return true;
    }
    if (!is_standard_stream(path)) {
        return staged_file_save(path, text->items, text->count, error);
    }
    FILE *stream = reports->request->stream;
    fputs(text->items, stream);
    return (fflush(stream) == 0 && !ferror(stream)) ||
           fail(error, STATUS_MACHINE, "cannot write to standard output: %s", strerror(errno));
}

bool reports_check_writable(const Reports *reports, Error *error)
{
    return check_writable(reports->request->stats, error) &&
           check_writable(reports->request->depfile, error);
}

bool reports_begin_frame(Reports *reports, const Frame *frame, Error *error)
{
    const Request *request = reports->request;
    for (size_t i = 0; request->depfile && i < frame->outputs.count; i++) {
        if (!depfile_add_rule(&reports->depfile, frame->outputs.items[i], request->scene_file,
                              frame->inputs.items, frame->inputs.count, error)) {
            return false;
        }
    }
    return true;
}

static void log_stats(const FrameStats *stats)
{
    const FrameSeconds *seconds = &stats->seconds;
    log_verbose("frame %d: %ux%u, %u samples, %ju primitives, %ju rays, %.1f MB on the device",
                stats->frame, stats->width, stats->height, stats->samples,
                (uintmax_t)stats->primitives, (uintmax_t)stats->rays,
                (double)stats->peak_device_bytes / 1e6);
    const TraceStats *tracing = &stats->tracing;
    if (tracing->tests > 0) {
        log_verbose("frame %d: a ray takes %.1f visits to grids, %.1f steps and %.1f tests; "
                    "the longest list has %u items",
                    stats->frame, tracing->visits, tracing->steps, tracing->tests,
                    tracing->longest_list);
    }
    log_verbose("frame %d: parse %.3f, load %.3f, open %.3f, build %.3f, render %.3f, write %.3f s",
                stats->frame, seconds->parse, seconds->load, seconds->open, seconds->build,
                seconds->render, seconds->write);
}

bool reports_finish_frame(Reports *reports, const Frame *frame, Error *error)
{
    log_stats(&frame->stats);
    reports->frames_finished++;

    const char *path = reports->request->stats;
    if (!path) {
        return true;
    }
    stats_append_json(&reports->stats, &frame->stats);
    if (!is_standard_stream(path)) {
        return true;
    }
    bool written = save(reports, path, &reports->stats, error);
    reports->stats.count = 0;
    return written;
}

void reports_skip_frame(Reports *reports)
{
    reports->frames_finished++;
}

bool reports_save(const Reports *reports, Error *error)
{
    return reports->frames_finished == 0 ||
           (save(reports, reports->request->depfile, &reports->depfile.text, error) &&
            save(reports, reports->request->stats, &reports->stats, error));
}

void reports_free(Reports *reports)
{
    depfile_free(&reports->depfile);
    array_free(&reports->stats);
}
