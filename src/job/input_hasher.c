#include "src/job/input_hasher.h"

#include <fcntl.h>
#include <omp.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "src/base/memory.h"
#include "src/description/hash.h"

/* A file is hashed in pieces, so that threads can share one. Stored hashes depend on their size. */
enum { PIECE_BYTES = 1 << 16, PIECES_PER_TASK = 64, MOST_THREADS = 4 };

static uint64_t hash_piece(int file, off_t piece)
{
    char bytes[PIECE_BYTES];
    ssize_t size = pread(file, bytes, sizeof bytes, piece * PIECE_BYTES);
    return hash_bytes((uint64_t)piece, bytes, size > 0 ? (size_t)size : 0);
}

/* What is not a file counts as empty: a pipe cannot be read twice, and an MTL may be missing. */
static uint64_t hash_file(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) {
        return 0;
    }
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return 0;
    }
    off_t piece_count = (status.st_size + PIECE_BYTES - 1) / PIECE_BYTES;
    uint64_t sum = 0;
#pragma omp taskloop grainsize(PIECES_PER_TASK) shared(sum)
    for (off_t piece = 0; piece < piece_count; piece++) {
        uint64_t hash = hash_piece(file, piece);
#pragma omp atomic
        sum += hash;
    }
    close(file);
    return sum;
}

static void hash_new_files(InputHasher *hasher)
{
    ARRAY(const char *) paths = {0};
    for (size_t i = 0; i < hasher->scene->asset_paths.count; i++) {
        const char *path = hasher->scene->asset_paths.items[i];
        uint32_t index = (uint32_t)(hasher->file_hashes.count + paths.count);
        if (!map_find(&hasher->index_by_path, path, strlen(path), &index)) {
            map_put(&hasher->index_by_path, path, strlen(path), index);
            array_push(&paths, path);
        }
    }
    if (paths.count == 0) {
        return;
    }
    uint64_t *hashes = array_extend(&hasher->file_hashes, paths.count);
    omp_set_num_threads(omp_get_max_threads() < MOST_THREADS ? omp_get_max_threads()
                                                             : MOST_THREADS);
#pragma omp parallel for schedule(dynamic)
    for (size_t i = 0; i < paths.count; i++) {
        hashes[i] = hash_file(paths.items[i]);
    }
    array_free(&paths);
}

static bool hash_assets(void *argument, Error *error)
{
    (void)error;
    InputHasher *hasher = argument;
    hash_new_files(hasher);
    uint64_t hash = 0;
    for (size_t i = 0; i < hasher->scene->asset_paths.count; i++) {
        const char *path = hasher->scene->asset_paths.items[i];
        uint32_t index = 0;
        map_find(&hasher->index_by_path, path, strlen(path), &index);
        hash = hash_bytes(hash, &hasher->file_hashes.items[index], sizeof(uint64_t));
    }
    hasher->hashes.assets = hash;
    return true;
}

static bool hash_document(void *argument, Error *error)
{
    (void)error;
    InputHasher *hasher = argument;
    hasher->hashes.params = hash_params(hasher->description);
    hasher->hashes.scene = hash_nodes(hasher->description);
    return true;
}

bool input_hasher_start_nodes(InputHasher *hasher, const Description *description, Error *error)
{
    hasher->description = description;
    return task_start(&hasher->node_task, hash_document, hasher, error);
}

bool input_hasher_start_assets(InputHasher *hasher, const Scene *scene, Error *error)
{
    hasher->scene = scene;
    return task_start(&hasher->asset_task, hash_assets, hasher, error);
}

InputHashes input_hasher_wait(InputHasher *hasher)
{
    Error none;
    task_wait(&hasher->node_task, &none);
    task_wait(&hasher->asset_task, &none);
    return hasher->hashes;
}

void input_hasher_free(InputHasher *hasher)
{
    task_free(&hasher->node_task);
    task_free(&hasher->asset_task);
    map_free(&hasher->index_by_path);
    array_free(&hasher->file_hashes);
}
