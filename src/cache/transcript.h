/* The messages that some work logged, kept so that they can be given again whenever its cached
 * result is used in place of the work. */
#pragma once

typedef struct TranscriptLine TranscriptLine;

/* A zeroed one is empty. */
typedef struct {
    TranscriptLine *first;
    TranscriptLine *last;
} Transcript;

/* Runs the work, whose messages go to the transcript instead of the thread's log. */
void transcript_record(Transcript *transcript, void (*work)(void *), void *argument);

/* Writes them to the thread's log. */
void transcript_replay(const Transcript *transcript);

void transcript_free(Transcript *transcript);
