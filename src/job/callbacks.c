#include "src/job/callbacks.h"

#include <string.h>

#include "src/base/text.h"

void callbacks_log(void *user, LogLevel level, const char *text)
{
    Callbacks *callbacks = user;
    if (level == LOG_WARNING && !warnings_add(&callbacks->warnings, text)) {
        return;
    }
    if (level == LOG_WARNING && callbacks->config.strict) {
        level = LOG_ERROR;
    }
    if (level == LOG_ERROR && callbacks->collects_errors &&
        !warnings_add(&callbacks->errors, text)) {
        return;
    }
    callbacks_message(callbacks, (render_message_kind)level, text);
}

char *callbacks_take_failure(Callbacks *callbacks, const Error *error)
{
    if (error->message[0]) {
        log_error("%s", error->message);
    }
    Arena arena = {0};
    size_t count = 0;
    const char *const *lines = warnings_take(&callbacks->errors, &arena, &count);
    Text text = {0};
    text_append(&text, "%s", "");
    for (size_t i = 0; i < count; i++) {
        text_append(&text, "%s%s", i > 0 ? "\n" : "", lines[i]);
    }
    if (callbacks->config.strict) {
        warnings_clear(&callbacks->warnings);
    } else {
        warnings_take(&callbacks->warnings, &arena, &count);
    }
    arena_free(&arena);
    return text.items;
}

void callbacks_message(Callbacks *callbacks, render_message_kind kind, const char *text)
{
    pthread_mutex_lock(&callbacks->lock);
    if (kind == RENDER_MESSAGE_ERROR) {
        size_t used = strlen(callbacks->error_text);
        snprintf(callbacks->error_text + used, sizeof callbacks->error_text - used, "%s", text);
    }
    if (callbacks->config.message) {
        callbacks->config.message(callbacks->config.user, kind, text);
    }
    pthread_mutex_unlock(&callbacks->lock);
}

void callbacks_progress(Callbacks *callbacks, const render_progress *progress)
{
    if (callbacks->config.progress) {
        pthread_mutex_lock(&callbacks->lock);
        callbacks->config.progress(callbacks->config.user, progress);
        pthread_mutex_unlock(&callbacks->lock);
    }
}

bool is_cancelled(Callbacks *callbacks)
{
    pthread_mutex_lock(&callbacks->lock);
    if (!callbacks->is_cancelled && callbacks->config.is_cancelled) {
        callbacks->is_cancelled = callbacks->config.is_cancelled(callbacks->config.user);
    }
    bool result = callbacks->is_cancelled;
    pthread_mutex_unlock(&callbacks->lock);
    return result;
}

bool check_not_cancelled(Callbacks *callbacks, Error *error)
{
    return !is_cancelled(callbacks) || fail(error, STATUS_CANCELLED, "%s", "");
}

bool check_strict(Callbacks *callbacks, Error *error)
{
    size_t count = callbacks->warnings.count;
    return !callbacks->config.strict || count == 0 ||
           fail(error, STATUS_BAD_SCENE, "there %s %zu warning%s, which --strict does not allow",
                count == 1 ? "was" : "were", count, count == 1 ? "" : "s");
}

static void change_holds(Callbacks *callbacks, int change)
{
    pthread_mutex_lock(&callbacks->lock);
    bool had_holds = callbacks->holds > 0;
    callbacks->holds += change;
    if (had_holds != (callbacks->holds > 0) && callbacks->config.unsaved_work) {
        callbacks->config.unsaved_work(callbacks->config.user, !had_holds);
    }
    pthread_mutex_unlock(&callbacks->lock);
}

void hold_unsaved_work(Callbacks *callbacks)
{
    change_holds(callbacks, 1);
}

void release_unsaved_work(Callbacks *callbacks, Error *failure)
{
    if (failure && failure->message[0] && is_cancelled(callbacks)) {
        log_error("%s", failure->message);
        failure->message[0] = '\0';
    }
    change_holds(callbacks, -1);
}

void callbacks_reset(Callbacks *callbacks)
{
    change_holds(callbacks, -callbacks->holds);
    callbacks->is_cancelled = false;
    callbacks->collects_errors = false;
    warnings_clear(&callbacks->errors);
    warnings_clear(&callbacks->warnings);
}
