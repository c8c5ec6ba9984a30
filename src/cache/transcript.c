#include "src/cache/transcript.h"

#include <string.h>

#include "src/base/memory.h"
#include "src/base/runtime.h"

struct TranscriptLine {
    TranscriptLine *next;
    LogLevel level;
    char text[];
};

typedef struct {
    Transcript *transcript;
    Heap *heap;
    pthread_mutex_t lock;
    bool has_lost_line;
} Recorder;

/* A log callback must not unwind, so a failed allocation is only noted here. */
static void record_line(void *user, LogLevel level, const char *text)
{
    Recorder *recorder = user;
    Transcript *transcript = recorder->transcript;
    size_t size = strlen(text) + 1;
    TranscriptLine *line = heap_allocate(recorder->heap, sizeof *line + size);
    pthread_mutex_lock(&recorder->lock);
    if (line) {
        line->level = level;
        memcpy(line->text, text, size);
        *(transcript->last ? &transcript->last->next : &transcript->first) = line;
        transcript->last = line;
    } else {
        recorder->has_lost_line = true;
    }
    pthread_mutex_unlock(&recorder->lock);
}

void transcript_record(Transcript *transcript, void (*work)(void *), void *argument)
{
    Recorder recorder = {transcript, runtime_current().heap, PTHREAD_MUTEX_INITIALIZER, false};
    Log log = {.write = record_line, .user = &recorder};
    Runtime runtime = runtime_current();
    runtime.log = &log;
    if (!attempt(runtime, work, argument) || recorder.has_lost_line) {
        out_of_memory();
    }
}

void transcript_replay(const Transcript *transcript)
{
    for (const TranscriptLine *line = transcript->first; line; line = line->next) {
        log_text(line->level, line->text);
    }
}

void transcript_free(Transcript *transcript)
{
    while (transcript->first) {
        TranscriptLine *line = transcript->first;
        transcript->first = line->next;
        release(line);
    }
    transcript->last = NULL;
}
