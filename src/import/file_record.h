/* What an asset was made from: the files that were read, with the hashes of the very bytes that
 * were decoded, and the files that were only searched for. A cache asks whether they still hold. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/stat.h>

#include "src/base/array.h"
#include "src/import/path_search.h"

typedef enum {
    FILE_STREAM,  /* a pipe or a device, which cannot be read twice */
    FILE_REGULAR, /* the only kind that has a hash */
    FILE_SEARCH,  /* not read: a missing file, or an image that a material names */
} FileKind;

typedef struct {
    FileKind kind;
    bool is_racy; /* changed so lately that another change could get the same times */
    uint64_t device, inode, size;
    struct timespec modified, changed;
    size_t folder_length; /* a search's path is the folder to search, and then the name */
    uint64_t match;       /* a hash of the path that a search found; 0 if it found none */
} FileStamp;

typedef struct {
    char *path;
    FileStamp stamp; /* from before the reading */
    uint64_t hash;   /* see file_hash.h; of a gzipped file as it is stored; 0 unless regular */
} FileRecord;

/* An ARRAY of records. */
typedef struct {
    FileRecord *items;
    size_t count;
    size_t capacity;
    FolderIndex *folders; /* what the searches have listed, until the records are compacted */
} FileRecords;

/* The stamp of a status that was taken just now. */
FileStamp file_stamp(const struct stat *status);

/* For a file that is only listed, not decoded. It may be missing. Release the record's path. */
FileRecord file_record_make(const char *path);

/* Whether reading again would give the same bytes, or searching again the same answer. That takes
 * one stat, unless the stamp is racy or has changed: then the hash decides, as for git's "racily
 * clean" files, and the stamp is refreshed. A stream is never current. */
bool file_record_is_current(FileRecord *record);

/* Whether all are current, with streams counting as `streams_hold` says. */
bool file_records_hold(const FileRecords *records, bool streams_hold);

/* The record of a file that was read, not just searched for; or NULL. */
const FileRecord *file_records_find(const FileRecords *records, const char *path);

/* Searches as path_search does, and records the answer. */
char *file_records_search(FileRecords *records, const char *folder, const char *name);

/* Moves the searches to the end, and drops those whose path has a record already. */
void file_records_compact(FileRecords *records);

void file_records_free(FileRecords *records);
