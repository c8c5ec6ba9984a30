/* Finds assimp's functions, and serves it the files that it asks for. */
#include "src/import/assimp/library.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

/* Only the major version whose headers were compiled has the same structs. */
#define LIBRARY_NAME "libassimp.so." ASSIMP_MAJOR

/* assimp looks for companions in the folder of this name, so it has none. */
#define MAIN_NAME "<model>"

#define FUNCTIONS(X)                \
    X(aiAttachLogStream)            \
    X(aiCreatePropertyStore)        \
    X(aiDetachLogStream)            \
    X(aiGetErrorString)             \
    X(aiGetMaterialFloatArray)      \
    X(aiGetMaterialIntegerArray)    \
    X(aiGetMaterialString)          \
    X(aiImportFileExWithProperties) \
    X(aiReleaseImport)              \
    X(aiReleasePropertyStore)       \
    X(aiSetImportPropertyInteger)

/* Written once, by load_library. */
#define AS_POINTER(name) __typeof__(name) *(name);
static struct {
    FUNCTIONS(AS_POINTER)
    char failure[256]; /* empty if all were found */
} assimp;

/* Every symbol is bound now, since a forked child cannot safely enter the dynamic linker. */
static void load_library(void)
{
    void *library = dlopen(LIBRARY_NAME, RTLD_NOW | RTLD_LOCAL);
    bool is_loaded = library != NULL;
#define FIND(name) is_loaded = is_loaded && (assimp.name = dlsym(library, #name)) != NULL;
    FUNCTIONS(FIND)
    if (!is_loaded) {
        snprintf(assimp.failure, sizeof assimp.failure, "%s", dlerror());
    }
}

bool assimp_load(const char *path, Error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_library);
    return !assimp.failure[0] ||
           fail(error, STATUS_MACHINE,
                "%s: glTF and FBX need assimp; install libassimp" ASSIMP_MAJOR " (%s)", path,
                assimp.failure);
}

static FILE *stream_of(struct aiFile *file)
{
    return (FILE *)file->UserData;
}

static size_t file_read(struct aiFile *file, char *bytes, size_t size, size_t count)
{
    return fread(bytes, size, count, stream_of(file));
}

static size_t file_tell(struct aiFile *file)
{
    return (size_t)ftell(stream_of(file));
}

static enum aiReturn file_seek(struct aiFile *file, size_t offset, enum aiOrigin origin)
{
    int whence = origin == aiOrigin_SET ? SEEK_SET : origin == aiOrigin_CUR ? SEEK_CUR : SEEK_END;
    return fseek(stream_of(file), (long)offset, whence) == 0 ? aiReturn_SUCCESS : aiReturn_FAILURE;
}

static size_t file_size(struct aiFile *file)
{
    size_t place = file_tell(file);
    file_seek(file, 0, aiOrigin_END);
    size_t size = file_tell(file);
    file_seek(file, place, aiOrigin_SET);
    return size;
}

static FILE *open_stream(const AssimpInput *input, const char *name)
{
    if (strncmp(name, MAIN_NAME, strlen(MAIN_NAME)) == 0) {
        return fmemopen(input->contents->bytes, input->contents->size, "r");
    }
    for (size_t i = 0; i < input->file_count; i++) {
        if (strcmp(name, input->files[i].name) == 0) {
            return fmemopen(input->files[i].contents.bytes, input->files[i].contents.size, "r");
        }
    }
    return NULL;
}

/* This uses malloc, since running out of memory must not jump across assimp's frames. */
static struct aiFile *file_open(struct aiFileIO *io, const char *name, const char *mode)
{
    (void)mode;
    struct aiFile *file = malloc(sizeof *file);
    FILE *stream = file ? open_stream((const AssimpInput *)io->UserData, name) : NULL;
    if (!stream) {
        free(file);
        return NULL;
    }
    *file = (struct aiFile){
        .ReadProc = file_read,
        .TellProc = file_tell,
        .FileSizeProc = file_size,
        .SeekProc = file_seek,
        .UserData = (aiUserData)stream,
    };
    return file;
}

static void file_close(struct aiFileIO *io, struct aiFile *file)
{
    (void)io;
    fclose(stream_of(file));
    free(file);
}

/* The FBX importer drops a mesh that it cannot read, and only its log tells: an error with the
 * reason, then a warning about a node's link. Its strict mode would refuse all newer files. */
typedef struct {
    char reason[512];
    bool has_dropped_part;
} LogWatch;

static void watch_log(const char *message, char *user)
{
    LogWatch *log = (LogWatch *)user;
    if (log->has_dropped_part) {
        return;
    }
    if (strncmp(message, "Error", 5) == 0) {
        snprintf(log->reason, sizeof log->reason, "%s", message + strcspn(message, ":") + 2);
    } else if (log->reason[0] && strstr(message, "incoming Model link")) {
        log->has_dropped_part = true;
    } else {
        log->reason[0] = '\0';
    }
}

/* No post-processing is asked for: it would be slower than ours, and would hide damage. */
static const struct aiScene *run_importer(const AssimpInput *input)
{
    struct aiFileIO io = {file_open, file_close, (aiUserData)input};
    struct aiPropertyStore *settings = assimp.aiCreatePropertyStore();
    assimp.aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, false);
    assimp.aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_READ_WEIGHTS, false);
    char name[32];
    snprintf(name, sizeof name, MAIN_NAME "%s", input->suffix);
    const struct aiScene *scene = assimp.aiImportFileExWithProperties(name, 0, &io, settings);
    assimp.aiReleasePropertyStore(settings);
    return scene;
}

const struct aiScene *assimp_import(const AssimpInput *input, Error *error)
{
    LogWatch log = {0};
    const struct aiLogStream stream = {watch_log, (char *)&log};
    assimp.aiAttachLogStream(&stream);
    const struct aiScene *scene = run_importer(input);
    assimp.aiDetachLogStream(&stream);
    /* If the format's own importer declines a file, assimp tries any other that recognizes a token
     * in it. So the scene may lack a root. */
    if (scene && scene->mRootNode && !log.has_dropped_part) {
        return scene;
    }
    const char *reason = scene ? log.reason : assimp.aiGetErrorString();
    if (strstr(reason, "bad_alloc")) {
        error_set(error, STATUS_BAD_SCENE, "%s: the contents are too large for the memory",
                  input->contents->path);
    } else {
        error_set(error, STATUS_BAD_SCENE, "%s: the file is damaged or unusual: %.*s",
                  input->contents->path, (int)strcspn(reason, "\n"), reason);
    }
    assimp_release(scene);
    return NULL;
}

void assimp_release(const struct aiScene *scene)
{
    assimp.aiReleaseImport(scene);
}

bool assimp_floats(const struct aiMaterial *material, float *values, unsigned count,
                   const char *key, unsigned type, unsigned index)
{
    return assimp.aiGetMaterialFloatArray(material, key, type, index, values, &count) ==
           aiReturn_SUCCESS;
}

bool assimp_string(const struct aiMaterial *material, struct aiString *string, const char *key,
                   unsigned type, unsigned index)
{
    return assimp.aiGetMaterialString(material, key, type, index, string) == aiReturn_SUCCESS;
}

int assimp_integer(const struct aiMaterial *material, int fallback, const char *key, unsigned type,
                   unsigned index)
{
    assimp.aiGetMaterialIntegerArray(material, key, type, index, &fallback, NULL);
    return fallback;
}
