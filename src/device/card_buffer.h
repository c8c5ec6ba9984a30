/* Memory on a card that outlives any Device, for images that the calling program keeps. Any thread
 * may use it. */
#pragma once

#include <stddef.h>

#include "src/device/device.h"

/* A zeroed one is empty. */
typedef struct {
    void *data;
    int card;
} CardBuffer;

/* The device must be a card. It does not count the bytes as its own. */
bool card_buffer_allocate(CardBuffer *buffer, Device *device, size_t bytes, Error *error);

/* Copies to the host from `source`, which lies in the buffer. */
bool card_buffer_read(const CardBuffer *buffer, void *target, const void *source, size_t bytes,
                      Error *error);

/* Waits for all the work on the card. It needs no runtime. */
void card_buffer_free(CardBuffer *buffer);
