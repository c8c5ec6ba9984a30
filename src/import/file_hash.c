#include "src/import/file_hash.h"

#include <omp.h>
#include <unistd.h>

#include "src/base/map.h"

enum {
    PIECE_BYTES = 1 << 16,
    STEP_BYTES = HASH_BLOCK_COUNT * PIECE_BYTES,
    TASK_BYTES = 32 * PIECE_BYTES,
    NO_FILE = -1
};

typedef struct {
    int file; /* NO_FILE if the bytes are there already */
    char *bytes;
    size_t size;
    _Atomic uint64_t sum;
    _Atomic bool is_short;
} Hasher;

static uint64_t sum_of_pieces(size_t first_piece, const char *bytes, size_t size)
{
    if (size == STEP_BYTES) {
        return hash_blocks(first_piece, bytes, PIECE_BYTES);
    }
    uint64_t sum = 0;
    for (size_t start = 0; start < size; start += PIECE_BYTES) {
        size_t length = size - start < PIECE_BYTES ? size - start : PIECE_BYTES;
        sum += hash_bytes(first_piece + start / PIECE_BYTES, bytes + start, length);
    }
    return sum;
}

static void hash_step(Hasher *hasher, size_t start)
{
    char buffer[STEP_BYTES];
    char *bytes = hasher->bytes ? hasher->bytes + start : buffer;
    size_t size = hasher->size - start < STEP_BYTES ? hasher->size - start : STEP_BYTES;
    if (hasher->file != NO_FILE) {
        ssize_t got = pread(hasher->file, bytes, size, (off_t)start);
        if (got != (ssize_t)size) {
            hasher->is_short = true;
            size = got > 0 ? (size_t)got : 0;
        }
    }
    hasher->sum += sum_of_pieces(start / PIECE_BYTES, bytes, size);
}

static void run_tasks(Hasher *hasher)
{
#pragma omp taskloop grainsize(TASK_BYTES / STEP_BYTES)
    for (size_t start = 0; start < hasher->size; start += STEP_BYTES) {
        hash_step(hasher, start);
    }
}

/* Tasks rather than a parallel loop: while several assets load at once, the threads that have
 * finished theirs can then help with a large one. */
static void hash_pieces(Hasher *hasher)
{
    if (omp_in_parallel()) {
        run_tasks(hasher);
        return;
    }
#pragma omp parallel if (hasher->size > TASK_BYTES)
#pragma omp single
    run_tasks(hasher);
}

uint64_t file_hash(const char *bytes, size_t size)
{
    Hasher hasher = {.file = NO_FILE, .bytes = (char *)bytes, .size = size};
    hash_pieces(&hasher);
    return hasher.sum;
}

bool file_hash_read(int file, char *bytes, size_t size, uint64_t *hash)
{
    Hasher hasher = {.file = file, .size = size};
    hasher.bytes = bytes;
    hash_pieces(&hasher);
    *hash = hasher.sum;
    return !hasher.is_short;
}
