#include "src/output/stats.h"

static void append_string(Text *json, const char *key, const char *value)
{
    text_append(json, ", \"%s\": ", key);
    text_append_json(json, value);
}

static void append_count(Text *json, const char *key, uintmax_t value)
{
    text_append(json, ", \"%s\": %ju", key, value);
}

static void append_tracing(Text *json, const TraceStats *tracing)
{
    text_append(json, ", \"tracing\": {\"grids\": %u", tracing->grids);
    append_count(json, "cells", tracing->cells);
    append_count(json, "references", tracing->references);
    append_count(json, "longest_list", tracing->longest_list);
    append_count(json, "opened_instances", tracing->opened_instances);
    text_append(json, ", \"visits\": %.2f", tracing->visits);
    text_append(json, ", \"steps\": %.2f", tracing->steps);
    text_append(json, ", \"tests\": %.2f}", tracing->tests);
}

static void append_seconds(Text *json, const FrameSeconds *seconds)
{
    text_append(json, ", \"seconds\": {\"parse\": %.6f", seconds->parse);
    text_append(json, ", \"load\": %.6f", seconds->load);
    text_append(json, ", \"open\": %.6f", seconds->open);
    text_append(json, ", \"build\": %.6f", seconds->build);
    text_append(json, ", \"render\": %.6f", seconds->render);
    text_append(json, ", \"write\": %.6f", seconds->write);
    text_append(json, ", \"total\": %.6f}", seconds->total);
}

static void append_bounds(Text *json, Box box)
{
    if (box_is_empty(box)) {
        text_append(json, ", \"bounds\": null");
        return;
    }
    text_append(json, ", \"bounds\": [[%.9g, %.9g, %.9g], [%.9g, %.9g, %.9g]]", (double)box.low.x,
                (double)box.low.y, (double)box.low.z, (double)box.high.x, (double)box.high.y,
                (double)box.high.z);
}

static void append_warnings(Text *json, const FrameStats *stats)
{
    text_append(json, ", \"warnings\": [");
    for (size_t i = 0; i < stats->warning_count; i++) {
        text_append(json, "%s", i > 0 ? ", " : "");
        text_append_json(json, stats->warnings[i]);
    }
    text_append(json, "]");
}

static void open_record(Text *json, uint64_t job, int frame)
{
    text_append(json, "{");
    if (job > 0) {
        text_append(json, "\"job\": %ju%s", (uintmax_t)job, frame != NO_FRAME ? ", " : "");
    }
    if (frame != NO_FRAME) {
        text_append(json, "\"frame\": %d", frame);
    }
}

void stats_append_failure(Text *json, uint64_t job, int frame, const char *error)
{
    open_record(json, job, frame);
    append_string(json, "error", error);
    text_append(json, "}\n");
}

void stats_include(FrameStats *stats, const FrameStats *earlier)
{
    if (stats->samples == 0 && earlier->samples > 0) {
        stats->device = earlier->device;
        stats->device_description = earlier->device_description;
        stats->peak_device_bytes = earlier->peak_device_bytes;
        stats->tracing = earlier->tracing;
    }
    if (stats->samples == 0 || (earlier->samples > 0 && earlier->samples < stats->samples)) {
        stats->samples = earlier->samples;
    }
    stats->rays += earlier->rays;
    stats->seconds.parse += earlier->seconds.parse;
    stats->seconds.load += earlier->seconds.load;
    stats->seconds.open += earlier->seconds.open;
    stats->seconds.build += earlier->seconds.build;
    stats->seconds.render += earlier->seconds.render;
    stats->seconds.write += earlier->seconds.write;
}

void stats_append_json(Text *json, const FrameStats *stats)
{
    open_record(json, stats->job, stats->frame);
    append_string(json, "device", stats->device);
    append_string(json, "device_description", stats->device_description);
    append_count(json, "width", stats->width);
    append_count(json, "height", stats->height);
    if (stats->views > 0) {
        append_count(json, "views", stats->views);
    }
    append_count(json, "samples", stats->samples);
    append_count(json, "primitives", stats->primitives);
    append_count(json, "rays", stats->rays);
    append_count(json, "peak_device_bytes", stats->peak_device_bytes);
    append_seconds(json, &stats->seconds);
    append_tracing(json, &stats->tracing);
    append_bounds(json, stats->bounds);
    append_warnings(json, stats);
    text_append(json, "}\n");
}
