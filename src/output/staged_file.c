#include "src/output/staged_file.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/queue.h>
#include <sys/stat.h>
#include <unistd.h>

#include "src/base/map.h"
#include "src/base/memory.h"
#include "src/base/path.h"

struct StagedFile {
    FILE *stream;
    char *path;      /* as the user gave it */
    char *place;     /* with links followed */
    char *temporary; /* NULL if the stream goes straight to the place */
    int lock;        /* the temporary file again, open and locked until it has been renamed */
    bool is_durable;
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

static bool is_named(int descriptor, const char *path)
{
    struct stat opened;
    struct stat named;
    return fstat(descriptor, &opened) == 0 && lstat(path, &named) == 0 &&
           opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

/* Its writer holds a lock on a temporary file, so one without a lock was left by a SIGKILL. */
static void remove_if_abandoned(const char *temporary)
{
    int descriptor = open(temporary, O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) {
        return;
    }
    if (flock(descriptor, LOCK_EX | LOCK_NB) == 0 && is_named(descriptor, temporary)) {
        unlink(temporary);
    }
    close(descriptor);
}

/* False if another writer has this name. Not mkstemp, which ignores the umask. */
static bool claim_temporary(StagedFile *file)
{
    remove_if_abandoned(file->temporary);
    file->lock = open(file->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file->lock < 0) {
        check(file, errno == EEXIST);
        return false;
    }
    flock(file->lock, LOCK_EX);
    if (!is_named(file->lock, file->temporary)) {
        close(file->lock);
        return false;
    }
    return true;
}

static void open_stream(StagedFile *file)
{
    int copy = fcntl(file->lock, F_DUPFD_CLOEXEC, 0);
    file->stream = copy < 0 ? NULL : fdopen(copy, "wb");
    check(file, file->stream != NULL);
    if (file->stream) {
        LIST_INSERT_HEAD(&unfinished, file, link);
    } else {
        unlink(file->temporary);
        close(file->lock);
    }
}

/* The name follows from the place, so that the next run finds what a killed one has left. */
static void open_temporary(StagedFile *file)
{
    const char *name = path_file_name(file->place);
    char *folder = path_folder(file->place);
    for (uint64_t attempt = 0; !file->stream && !file->failure; attempt++) {
        release(file->temporary);
        file->temporary = format_text("%s.render-%016jx.tmp", folder,
                                      (uintmax_t)hash_bytes(attempt, name, strlen(name)));
        pthread_mutex_lock(&unfinished_lock);
        if (claim_temporary(file)) {
            open_stream(file);
        }
        pthread_mutex_unlock(&unfinished_lock);
    }
    release(folder);
}

static void free_file(StagedFile *file)
{
    release(file->path);
    release(file->place);
    release(file->temporary);
    release(file);
}

StagedFile *staged_file_open(const char *path, Error *error)
{
    StagedFile *file = allocate(1, sizeof *file);
    file->path = format_text("%s", path);
    if (is_device_or_pipe(path)) {
        file->stream = fopen(path, "wbe");
        check(file, file->stream != NULL);
    } else {
        char *existing = path_resolve(path);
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

void staged_file_make_durable(StagedFile *file)
{
    file->is_durable = file->temporary != NULL;
}

/* Makes a rename last. Not every file system can, and the file is in place either way. */
static void sync_folder(const char *path)
{
    char *folder = path_folder(path);
    int descriptor = open(*folder ? folder : ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor >= 0) {
        fsync(descriptor);
        close(descriptor);
    }
    release(folder);
}

static void settle_temporary(StagedFile *file, bool keep)
{
    pthread_mutex_lock(&unfinished_lock);
    /* Where locks do not reach from one machine to another, a second writer may have taken it. */
    bool is_ours = is_named(file->lock, file->temporary);
    if (!is_ours && !file->failure) {
        file->failure = ESTALE;
    }
    if (keep && !file->failure) {
        check(file, rename(file->temporary, file->place) == 0);
    }
    if (is_ours && (!keep || file->failure)) {
        unlink(file->temporary);
    }
    LIST_REMOVE(file, link);
    pthread_mutex_unlock(&unfinished_lock);
    close(file->lock);
}

static void finish(StagedFile *file, bool keep)
{
    bool syncs = keep && file->is_durable && !file->failure;
    check(file, fclose(file->stream) == 0);
    if (syncs) {
        check(file, fsync(file->lock) == 0);
    }
    if (file->temporary) {
        settle_temporary(file, keep);
    }
    if (syncs) {
        sync_folder(file->place);
    }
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

static void discard(void *file)
{
    staged_file_discard(file);
}

void staged_file_push_cleanup(Cleanup *cleanup, StagedFile *file)
{
    cleanup_push(cleanup, discard, file);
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

bool staged_file_check_writable(const char *path, Error *error)
{
    /* A pipe is not opened for the check, since its reader would see the close as the end of the
     * file. */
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
