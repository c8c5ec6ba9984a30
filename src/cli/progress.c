#include "src/cli/progress.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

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

static void draw_bar(const ProgressDisplay *display, const render_progress *progress)
{
    char cells[BAR_CELLS + 1] = "";
    memset(cells, '=', (size_t)(progress->fraction * BAR_CELLS));
    char line[256];
    snprintf(line, sizeof line, "[%-*s] %s", BAR_CELLS, cells, progress->text);

    /* The codes that erase the bar wait in the stream's buffer, ahead of whatever is written next.
     * So nothing else that writes messages needs to know about the bar. */
    flockfile(display->stream);
    fprintf(display->stream, "%.*s", display->columns - 1, line);
    fflush(display->stream);
    fputs("\r\033[K", display->stream);
    funlockfile(display->stream);
}

void progress_show(ProgressDisplay *display, const render_progress *progress)
{
    double interval = display->columns ? BAR_INTERVAL : LOG_INTERVAL;
    if (progress->seconds < display->last_shown + interval || progress->fraction >= 1) {
        return;
    }
    display->last_shown = progress->seconds;
    if (display->columns) {
        draw_bar(display, progress);
    } else {
        fprintf(display->stream, "render: %s\n", progress->text);
    }
}
