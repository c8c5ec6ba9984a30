#include "src/import/file_record.h"

#include <fcntl.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "src/base/map.h"
#include "src/import/file_hash.h"

/* File times advance with the kernel's tick, or on FAT and older file systems by whole seconds. */
static bool is_recent(struct timespec time)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    double age =
        (double)now.tv_sec - (double)time.tv_sec + 1e-9 * (double)(now.tv_nsec - time.tv_nsec);
    return age < (time.tv_nsec == 0 ? 3 : 0.1);
}

FileStamp file_stamp(const struct stat *status)
{
    return (FileStamp){
        .kind = S_ISREG(status->st_mode) ? FILE_REGULAR : FILE_STREAM,
        .is_racy = is_recent(status->st_ctim),
        .device = status->st_dev,
        .inode = status->st_ino,
        .size = (uint64_t)status->st_size,
        .modified = status->st_mtim,
        .changed = status->st_ctim,
    };
}

static bool times_equal(struct timespec a, struct timespec b)
{
    return a.tv_sec == b.tv_sec && a.tv_nsec == b.tv_nsec;
}

static bool stamps_equal(const FileStamp *a, const FileStamp *b)
{
    return a->device == b->device && a->inode == b->inode && a->size == b->size &&
           times_equal(a->modified, b->modified) && times_equal(a->changed, b->changed);
}

/* A file that cannot be read counts as empty. It may have become a pipe, so opening must not wait.
 */
static uint64_t hash_file_at(const char *path, size_t size)
{
    uint64_t hash = 0;
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file >= 0) {
        file_hash_read(file, NULL, size, &hash);
        close(file);
    }
    return hash;
}

static uint64_t hash_of_match(const char *path)
{
    return path ? hash_bytes(0, path, strlen(path)) : 0;
}

static uint64_t repeat_search(const FileRecord *record, FolderIndex *index)
{
    char *folder = format_text("%.*s", (int)record->stamp.folder_length, record->path);
    char *path = path_search(index, folder, record->path + record->stamp.folder_length);
    uint64_t match = hash_of_match(path);
    release(path);
    release(folder);
    return match;
}

FileRecord file_record_make(const char *path)
{
    FileRecord record = {.path = format_text("%s", path)};
    struct stat status;
    if (stat(path, &status) != 0) {
        const char *slash = strrchr(path, '/');
        record.stamp.kind = FILE_SEARCH;
        record.stamp.folder_length = slash ? (size_t)(slash + 1 - path) : 0;
        FolderIndex index = {0};
        record.stamp.match = repeat_search(&record, &index);
        folder_index_free(&index);
        return record;
    }
    record.stamp = file_stamp(&status);
    record.hash = record.stamp.kind == FILE_REGULAR ? hash_file_at(path, record.stamp.size) : 0;
    return record;
}

static bool is_current(FileRecord *record, FolderIndex *index)
{
    if (record->stamp.kind == FILE_SEARCH) {
        return repeat_search(record, index) == record->stamp.match;
    }
    struct stat status;
    if (record->stamp.kind == FILE_STREAM || stat(record->path, &status) != 0) {
        return false;
    }
    FileStamp stamp = file_stamp(&status);
    if (!record->stamp.is_racy && stamps_equal(&stamp, &record->stamp)) {
        return true;
    }
    if (stamp.kind != FILE_REGULAR || stamp.size != record->stamp.size ||
        hash_file_at(record->path, stamp.size) != record->hash) {
        return false;
    }
    record->stamp = stamp;
    return true;
}

bool file_record_is_current(FileRecord *record)
{
    return file_records_hold(&(FileRecords){.items = record, .count = 1}, false);
}

bool file_records_hold(const FileRecords *records, bool streams_hold)
{
    FolderIndex index = {0};
    bool holds = true;
    for (size_t i = 0; holds && i < records->count; i++) {
        FileRecord *record = &records->items[i];
        holds = record->stamp.kind == FILE_STREAM ? streams_hold : is_current(record, &index);
    }
    folder_index_free(&index);
    return holds;
}

const FileRecord *file_records_find(const FileRecords *records, const char *path)
{
    for (size_t i = 0; i < records->count; i++) {
        const FileRecord *record = &records->items[i];
        if (record->stamp.kind != FILE_SEARCH && strcmp(record->path, path) == 0) {
            return record;
        }
    }
    return NULL;
}

char *file_records_search(FileRecords *records, const char *folder, const char *name)
{
    if (!records->folders) {
        records->folders = allocate(1, sizeof *records->folders);
    }
    char *path = path_search(records->folders, folder, name);
    FileRecord record = {
        .path = format_text("%s%s", folder, name),
        .stamp = {.kind = FILE_SEARCH,
                  .folder_length = strlen(folder),
                  .match = hash_of_match(path)},
    };
    array_push(records, record);
    return path;
}

static void free_containers(FileRecords *records)
{
    if (records->folders) {
        folder_index_free(records->folders);
    }
    release(records->folders);
    release(records->items);
    *records = (FileRecords){0};
}

void file_records_compact(FileRecords *records)
{
    FileRecords kept = {0};
    Map paths = {0};
    for (size_t i = 0; i < records->count; i++) {
        const FileRecord *record = &records->items[i];
        if (record->stamp.kind != FILE_SEARCH) {
            map_add(&paths, record->path, strlen(record->path));
            array_push(&kept, *record);
        }
    }
    for (size_t i = 0; i < records->count; i++) {
        const FileRecord *record = &records->items[i];
        if (map_add(&paths, record->path, strlen(record->path))) {
            array_push(&kept, *record);
        } else if (record->stamp.kind == FILE_SEARCH) {
            release(record->path);
        }
    }
    map_free(&paths);
    free_containers(records);
    *records = kept;
}

void file_records_free(FileRecords *records)
{
    for (size_t i = 0; i < records->count; i++) {
        release(records->items[i].path);
    }
    free_containers(records);
}
