#include "src/cli/progress.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "src/base/text.h"

/* Seconds between reports, and before the first. */
static const double BAR_INTERVAL = 0.1;
static const double LOG_INTERVAL = 15;

enum { BAR_CELLS = 24, USUAL_COLUMNS = 80 };

int terminal_columns(FILE *stream)
{
    const char *kind = getenv("TERM");
    struct winsize size;
    if (ioctl(fileno(stream), TIOCGWINSZ, &size) != 0 || (kind && strcmp(kind, "dumb") == 0)) {
        return 0;
    }
    return size.ws_col ? size.ws_col : USUAL_COLUMNS;
}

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

static double interval(const Progress *progress)
{
    return progress->columns ? BAR_INTERVAL : LOG_INTERVAL;
}

Progress progress_start(FILE *stream, int columns, uint64_t frame_count, double now)
{
    Progress progress = {stream, columns, frame_count, .started = now};
    progress.next_report = now + interval(&progress);
    return progress;
}

static void draw_bar(const Progress *progress, double fraction, const char *words)
{
    Text line = {0};
    text_append(&line, "[");
    for (int cell = 0; cell < BAR_CELLS; cell++) {
        text_append(&line, "%c", cell + 1 <= fraction * BAR_CELLS ? '=' : ' ');
    }
    text_append(&line, "] %s", words);

    /* The codes that erase the bar wait in the stream's buffer, ahead of whatever is written next.
     * So nothing else that writes messages needs to know about the bar. */
    flockfile(progress->stream);
    fprintf(progress->stream, "%.*s", progress->columns - 1, line.items);
    fflush(progress->stream);
    fputs("\r\033[K", progress->stream);
    funlockfile(progress->stream);
    array_free(&line);
}

void progress_skip(Progress *progress, uint32_t samples_done, uint32_t samples)
{
    progress->head_start += (double)samples_done / samples;
    progress->frames_done += samples_done == samples;
}

void progress_update(Progress *progress, int frame, uint32_t samples_done, uint32_t samples,
                     double now)
{
    double frames_done = (double)progress->frames_done + (double)samples_done / samples;
    double fraction = frames_done / (double)progress->frame_count;
    progress->frames_done += samples_done == samples;
    if (!progress->stream || now < progress->next_report || fraction >= 1) {
        return;
    }
    progress->next_report = now + interval(progress);

    Text words = {0};
    double seconds_left = (now - progress->started) *
                          ((double)progress->frame_count - frames_done) /
                          (frames_done - progress->head_start);
    text_append(&words, "%d%%, %s left, ", (int)(100 * fraction),
                describe_duration(seconds_left).text);
    if (progress->frame_count > 1) {
        text_append(&words, "frame %d, ", frame);
    }
    text_append(&words, "%u/%u samples", samples_done, samples);
    if (progress->columns) {
        draw_bar(progress, fraction, words.items);
    } else {
        fprintf(progress->stream, "render: %s\n", words.items);
    }
    array_free(&words);
}
