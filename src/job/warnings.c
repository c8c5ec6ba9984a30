#include "src/job/warnings.h"

#include <string.h>

#include "src/base/map.h"
#include "src/base/runtime.h"

struct Warning {
    Warning *next_in_bucket;
    Warning *next_pending;
    bool is_pending;
    char text[];
};

static void remove_bytes(char *text, size_t count)
{
    memmove(text, text + count, strlen(text + count) + 1);
}

static bool remove_label(char *line, const char *label)
{
    static const char PROGRAM[] = "render";
    char *found = strstr(line, label);
    if (found == line + strlen(PROGRAM) && strncmp(line, PROGRAM, strlen(PROGRAM)) == 0) {
        remove_bytes(line, strlen(PROGRAM) + strlen(label));
    } else if (found) {
        remove_bytes(found, strlen(label) - strlen(": "));
    }
    return found != NULL;
}

/* Leaves "a.scn:3:7: words" of a message with a place, and "words" of any other. */
static void make_plain(char *line)
{
    for (char *code = strchr(line, '\033'); code; code = strchr(code, '\033')) {
        size_t length = strcspn(code, "m");
        remove_bytes(code, length + (code[length] == 'm'));
    }
    if (!remove_label(line, ": warning: ")) {
        remove_label(line, ": error: ");
    }
}

/* Gives the earlier one with the same text, if there is one. */
static Warning *insert(Warnings *warnings, Warning *warning)
{
    uint64_t hash = hash_bytes(0, warning->text, strlen(warning->text));
    Warning **link = &warnings->buckets[hash % WARNING_BUCKETS];
    while (*link && strcmp((*link)->text, warning->text) != 0) {
        link = &(*link)->next_in_bucket;
    }
    if (!*link) {
        *link = warning;
        warnings->count++;
    }
    return *link;
}

static void make_pending(Warnings *warnings, Warning *warning)
{
    if (warning->is_pending) {
        return;
    }
    warning->is_pending = true;
    warning->next_pending = NULL;
    Warning *last = warnings->last_pending;
    *(last ? &last->next_pending : &warnings->first_pending) = warning;
    warnings->last_pending = warning;
}

bool warnings_add(Warnings *warnings, const char *lines)
{
    size_t length = strcspn(lines, "\n");
    Warning *warning = heap_allocate(NULL, sizeof *warning + length + 1);
    if (!warning) {
        warnings->count++;
        return true;
    }
    memcpy(warning->text, lines, length);
    make_plain(warning->text);

    pthread_mutex_lock(&warnings->lock);
    Warning *kept = insert(warnings, warning);
    make_pending(warnings, kept);
    pthread_mutex_unlock(&warnings->lock);

    if (kept != warning) {
        heap_release(warning);
        return false;
    }
    return true;
}

static void unlock(void *lock)
{
    pthread_mutex_unlock(lock);
}

const char *const *warnings_take(Warnings *warnings, Arena *arena, size_t *count)
{
    Cleanup unlocking;
    pthread_mutex_lock(&warnings->lock);
    cleanup_push(&unlocking, unlock, &warnings->lock);
    *count = 0;
    for (const Warning *warning = warnings->first_pending; warning;
         warning = warning->next_pending) {
        ++*count;
    }
    const char **texts = arena_allocate(arena, *count * sizeof *texts);
    const char **text = texts;
    for (Warning *warning = warnings->first_pending; warning; warning = warning->next_pending) {
        *text++ = arena_text(arena, warning->text, strlen(warning->text));
        warning->is_pending = false;
    }
    warnings->first_pending = NULL;
    warnings->last_pending = NULL;
    cleanup_pop(&unlocking);
    return texts;
}

void warnings_clear(Warnings *warnings)
{
    pthread_mutex_lock(&warnings->lock);
    for (size_t i = 0; i < WARNING_BUCKETS; i++) {
        while (warnings->buckets[i]) {
            Warning *warning = warnings->buckets[i];
            warnings->buckets[i] = warning->next_in_bucket;
            heap_release(warning);
        }
    }
    warnings->first_pending = NULL;
    warnings->last_pending = NULL;
    warnings->count = 0;
    pthread_mutex_unlock(&warnings->lock);
}
