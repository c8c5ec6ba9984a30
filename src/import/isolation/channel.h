/* One end of a pipe between two processes of the same program. Each function sends at the sender's
 * end and receives at the other, so one piece of code describes a format for both. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

/* Once it is broken, it sends nothing and receives zeros, so that callers check only at the end. */
typedef struct {
    FILE *stream;
    bool is_sender;
    bool is_broken; /* the other end is gone, or sent what cannot be */
} Channel;

void channel_bytes(Channel *channel, void *bytes, size_t size);

/* These two give the sender its own pointer back. The receiver's is ignored: it gets a new block,
 * or NULL if the sender had NULL or the channel is broken. A zero byte follows what it receives. */
void *channel_block(Channel *channel, void *items, size_t count, size_t item_size);
char *channel_text(Channel *channel, char *text);

/* For an ARRAY. Any pointers in the items are still the sender's: transfer each of them next. */
#define channel_array(channel, array)                                                    \
    (channel_bytes(channel, &(array)->count, sizeof(array)->count),                      \
     (array)->items =                                                                    \
         channel_block(channel, (array)->items, (array)->count, sizeof *(array)->items), \
     (void)((array)->capacity = (array)->count = (array)->items ? (array)->count : 0))
