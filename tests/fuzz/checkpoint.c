/* A checkpoint is parsed as it comes, and again with the checksum that its bytes should have. */
#include "src/output/stored/checkpoint.h"

#include <assert.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

#include "src/base/memory.h"
#include "tests/fuzz/fuzz.h"

static void parse_and_check(const uint8_t *bytes, size_t size, const char *name)
{
    Checkpoint checkpoint;
    Error error = {0};
    if (!checkpoint_parse(&checkpoint, bytes, size, name, &error)) {
        assert(error.status == STATUS_BAD_SCENE && strstr(error.message, name));
        return;
    }
    assert(checkpoint.samples > 0 && checkpoint.samples <= checkpoint.planned_samples);
    assert(strlen(checkpoint.software) < 32 && strlen(checkpoint.device_kind) < 16);
    for (int i = 0; i < FILM_BUFFER_COUNT; i++) {
        const uint8_t *start = checkpoint.planes.items[i].data;
        size_t length = checkpoint.planes.items[i].bytes;
        assert(length == 0 || (start > bytes && length < (size_t)(bytes + size - start)));
    }
    Film film = film_create(&(FilmSettings){.width = 2, .height = 1, .samples = 1});
    checkpoint_read_film(&checkpoint, &film, &error);
    film_free(&film);
}

void fuzz_checkpoint(const Input *input)
{
    parse_and_check(input->bytes, input->size, input->name);
    uint32_t checksum = 0;
    if (input->size >= sizeof checksum) {
        size_t covered = input->size - sizeof checksum;
        uint8_t *bytes = memcpy(allocate(input->size, 1), input->bytes, covered);
        checksum = libdeflate_crc32(0, bytes, covered);
        memcpy(bytes + covered, &checksum, sizeof checksum);
        parse_and_check(bytes, input->size, input->name);
        release(bytes);
    }
}
