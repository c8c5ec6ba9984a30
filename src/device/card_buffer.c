#include "src/device/card_buffer.h"

#include "src/device/backend.h"

#ifndef HAVE_CUDA
/* Without CUDA no device is a card, so no buffer is ever asked for. */
#define cuda_allocate_unowned(card, bytes, memory) "this program was built without CUDA"
#define cuda_read_unowned(card, target, source, bytes) ((void)(target), (void)(source), "no card")
#define cuda_release_unowned(card, memory)
#endif

bool card_buffer_allocate(CardBuffer *buffer, int card, size_t bytes, Error *error)
{
    *buffer = (CardBuffer){.card = card};
    const char *fault = cuda_allocate_unowned(card, bytes, &buffer->data);
    return !fault || fail(error, STATUS_MACHINE, "cannot keep %.1f GB of pixels on cuda:%d: %s",
                          1e-9 * (double)bytes, card, fault);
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
