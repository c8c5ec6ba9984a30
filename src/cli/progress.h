/* Shows a render's progress: a bar on a terminal, or a line now and then in a log. */
#pragma once

#include <render.h>

/* Set the first two. The stream must be line-buffered: any other message written to it then
 * replaces the bar. */
typedef struct {
    FILE *stream;
    int columns; /* 0 for a log */
    double last_shown;
} ProgressDisplay;

/* The width of the terminal behind a stream, or 0 if there is none that can redraw a line. */
int terminal_columns(FILE *stream);

void progress_show(ProgressDisplay *display, const render_progress *progress);
