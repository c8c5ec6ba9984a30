#include "src/output/staged_file.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>
#include <sys/stat.h>
#include <unistd.h>

#include "src/base/memory.h"
#include "src/base/path.h"

struct StagedFile {
    FILE *stream;
    char *path;      /* as the user gave it */
    char *place;     /* with links followed */
    char *temporary; /* NULL if the stream goes straight to the place */
    size_t offset;
    int failure; /* the errno of the first thing that went wrong */
    LIST_ENTRY(StagedFile) link;
};

/* A temporary file is on this list whenever it exists and the lock is free. */
static LIST_HEAD(, StagedFile) unfinished;
static pthread_mutex_t unfinished_lock = PTHREAD_MUTEX_INITIALIZER;

static bool cannot_write(const char *path, int failure, Error *error)
{
    return fail(error, STATUS_MACHINE, "cannot write '%s': %s", path, strerror(failure));
}

static void check(StagedFile *file, bool succeeded)
{
    if (!succeeded && !file->failure) {
        file->failure = errno;
    }
}

/* Renaming onto /dev/null or a pipe would replace it. */
static bool is_device_or_pipe(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
}

static void make_folders(StagedFile *file)
{
    char *path = file->place;
    for (char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (*path && access(path, F_OK) != 0) {
            check(file, mkdir(path, 0777) == 0 || errno == EEXIST);
        }
        *slash = '/';
    }
}

/* Finds what would otherwise fail only at the rename. */
static void check_place(StagedFile *file)
{
    struct stat status;
    if (stat(file->place, &status) != 0) {
        check(file, errno == ENOENT);
    } else if (S_ISDIR(status.st_mode)) {
        file->failure = EISDIR;
    }
}

static void open_temporary(StagedFile *file)
{
    /* Not mkstemp, which ignores the umask; not the process id, which machines may share. */
    char *folder = path_folder(file->place);
    file->temporary = format_text("%s.render-%08x%08x.tmp", folder, arc4random(), arc4random());
    free(folder);

    pthread_mutex_lock(&unfinished_lock);
    file->stream = fopen(file->temporary, "wbx");
    check(file, file->stream != NULL);
    if (file->stream) {
        LIST_INSERT_HEAD(&unfinished, file, link);
    }
    pthread_mutex_unlock(&unfinished_lock);
}

static void free_file(StagedFile *file)
{
    free(file->path);
    free(file->place);
    free(file->temporary);
    free(file);
}

StagedFile *staged_file_open(const char *path, Error *error)
{
    StagedFile *file = allocate(1, sizeof *file);
    file->path = format_text("%s", path);
    if (is_device_or_pipe(path)) {
        file->stream = fopen(path, "wb");
        check(file, file->stream != NULL);
    } else {
        char *existing = realpath(path, NULL);
        file->place = existing ? existing : format_text("%s", path);
        make_folders(file);
        check_place(file);
        if (!file->failure) {
            open_temporary(file);
        }
    }
    if (!file->stream) {
        cannot_write(path, file->failure, error);
        free_file(file);
        return NULL;
    }
    return file;
}

void staged_file_write(StagedFile *file, const void *bytes, size_t size)
{
    check(file, fwrite(bytes, 1, size, file->stream) == size);
    file->offset += size;
}

void staged_file_seek(StagedFile *file, size_t offset)
{
    if (offset != file->offset) {
        check(file, fseeko(file->stream, (off_t)offset, SEEK_SET) == 0);
        file->offset = offset;
    }
}

static void finish(StagedFile *file, bool keep)
{
    check(file, fclose(file->stream) == 0);
    if (!file->temporary) {
        return;
    }
    pthread_mutex_lock(&unfinished_lock);
    if (keep && !file->failure) {
        check(file, rename(file->temporary, file->place) == 0);
    }
    if (!keep || file->failure) {
        unlink(file->temporary);
    }
    LIST_REMOVE(file, link);
    pthread_mutex_unlock(&unfinished_lock);
}

bool staged_file_commit(StagedFile *file, Error *error)
{
    finish(file, true);
    bool succeeded = !file->failure || cannot_write(file->path, file->failure, error);
    free_file(file);
    return succeeded;
}

void staged_file_discard(StagedFile *file)
{
    finish(file, false);
    free_file(file);
}

bool staged_file_save(const char *path, const void *bytes, size_t size, Error *error)
{
    StagedFile *file = staged_file_open(path, error);
    if (!file) {
        return false;
    }
    staged_file_write(file, bytes, size);
    return staged_file_commit(file, error);
}

bool staged_file_probe(const char *path, Error *error)
{
    /* A pipe's reader would take a trial opening for the whole file. */
    if (is_device_or_pipe(path)) {
        return access(path, W_OK) == 0 || cannot_write(path, errno, error);
    }
    StagedFile *file = staged_file_open(path, error);
    if (file) {
        staged_file_discard(file);
    }
    return file != NULL;
}

void staged_files_abandon(void)
{
    pthread_mutex_lock(&unfinished_lock);
    for (StagedFile *file = LIST_FIRST(&unfinished); file; file = LIST_NEXT(file, link)) {
        unlink(file->temporary);
    }
}
