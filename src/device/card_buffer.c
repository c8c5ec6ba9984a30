#include "src/device/card_buffer.h"

#include "src/device/backend.h"

#ifndef HAVE_CUDA
/* Without CUDA no device is a card, so no buffer is ever asked for. */
#define cuda_read_unowned(card, target, source, bytes) ((void)(target), (void)(source), "no card")
#define cuda_release_unowned(card, memory)
#endif

bool card_buffer_allocate(CardBuffer *buffer, Device *device, size_t bytes, Error *error)
{
    *buffer = (CardBuffer){device->backend->allocate(device, bytes), device->card};
    return device_finish(device, error) &&
           (buffer->data || fail(error, STATUS_MACHINE, "%s has no room to keep %.1f GB of pixels",
                                 device->name, 1e-9 * (double)bytes));
}

bool card_buffer_read(const CardBuffer *buffer, void *target, const void *source, size_t bytes,
                      Error *error)
{
    const char *fault = cuda_read_unowned(buffer->card, target, source, bytes);
    return !fault || fail(error, STATUS_MACHINE, "cannot read %zu bytes from cuda:%d: %s", bytes,
                          buffer->card, fault);
}

void card_buffer_free(CardBuffer *buffer)
{
    if (buffer->data) {
        cuda_release_unowned(buffer->card, buffer->data);
    }
    *buffer = (CardBuffer){0};
}
