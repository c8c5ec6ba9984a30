#include "src/import/isolation/channel.h"

#include <errno.h>
#include <stdint.h>
#include <string.h>

#include "src/base/memory.h"

enum { SURE_TO_FIT_BYTES = 1 << 20 };

/* A signal handler of the host program may interrupt the wait. */
static bool receive(FILE *stream, char *bytes, size_t size)
{
    for (size_t done = 0;; clearerr(stream)) {
        done += fread(bytes + done, 1, size - done, stream);
        if (done == size || feof(stream) || errno != EINTR) {
            return done == size;
        }
    }
}

void channel_bytes(Channel *channel, void *bytes, size_t size)
{
    if (channel->is_sender) {
        channel->is_broken = channel->is_broken || fwrite(bytes, 1, size, channel->stream) != size;
    } else if (channel->is_broken || !receive(channel->stream, bytes, size)) {
        channel->is_broken = true;
        memset(bytes, 0, size);
    }
}

static void *receive_block(Channel *channel, size_t count, size_t item_size)
{
    size_t size = 0;
    if (__builtin_mul_overflow(count, item_size, &size) ||
        (size > SURE_TO_FIT_BYTES && size >= memory_capacity())) {
        channel->is_broken = true;
        return NULL;
    }
    char *bytes = allocate(size + 1, 1);
    if (!receive(channel->stream, bytes, size)) {
        channel->is_broken = true;
        release(bytes);
        return NULL;
    }
    return bytes;
}

void *channel_block(Channel *channel, void *items, size_t count, size_t item_size)
{
    uint8_t is_present = items != NULL;
    channel_bytes(channel, &is_present, sizeof is_present);
    if (!is_present) {
        return NULL;
    }
    if (!channel->is_sender) {
        return receive_block(channel, count, item_size);
    }
    channel_bytes(channel, items, count * item_size);
    return items;
}

char *channel_text(Channel *channel, char *text)
{
    size_t length = channel->is_sender && text ? strlen(text) : 0;
    channel_bytes(channel, &length, sizeof length);
    return channel_block(channel, text, length, 1);
}
