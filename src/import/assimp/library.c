/* Finds assimp's functions, and runs it on a file in memory. */
#include "src/import/assimp/library.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "src/base/array.h"
#include "src/base/log.h"

#define FUNCTIONS(X)                        \
    X(aiAttachLogStream)                    \
    X(aiCreatePropertyStore)                \
    X(aiDetachLogStream)                    \
    X(aiGetErrorString)                     \
    X(aiGetMaterialFloatArray)              \
    X(aiGetMaterialIntegerArray)            \
    X(aiGetMaterialString)                  \
    X(aiImportFileFromMemoryWithProperties) \
    X(aiReleasePropertyStore)               \
    X(aiSetImportPropertyInteger)

/* Only the major version whose headers were compiled has the same structs. */
#define LIBRARY_NAME "libassimp.so." ASSIMP_MAJOR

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
                "%s: FBX and COLLADA need assimp; install libassimp" ASSIMP_MAJOR " (%s)", path,
                assimp.failure);
}

/* What assimp leaves out with only a line in its log, most of whose other lines are harmless. */
static const struct {
    const char *logged;
    const char *what;
} OMISSIONS[] = {
    {"source object for incoming Model link",
     "objects that assimp does not read, such as NURBS or levels of detail"},
    {"ignoring vertex data channel",
     "normals, uvs or colours in a mapping that assimp does not read"},
    {"length of input data unexpected", "a layer of a mesh whose length assimp does not expect"},
    {"Unable to find geometry for ID", "an instance whose geometry is not in the file"},
    {"Unable to resolve reference to instanced node", "an instance whose node is not in the file"},
    {"Unresolved reference format of node", "an instance of a node in another file"},
};

/* The FBX importer drops a damaged mesh, and logs an error with the reason, then a warning about a
 * node's link. Its strict mode would refuse all newer files. */
typedef struct {
    char reason[512];
    bool has_dropped_part;
    bool has_omitted[COUNT_OF(OMISSIONS)];
} LogWatch;

static void watch_log(const char *message, char *user)
{
    LogWatch *log = (LogWatch *)user;
    if (log->has_dropped_part) {
        return;
    }
    for (size_t i = 0; i < COUNT_OF(OMISSIONS); i++) {
        log->has_omitted[i] |= strstr(message, OMISSIONS[i].logged) != NULL;
    }
    if (strncmp(message, "Error", 5) == 0) {
        snprintf(log->reason, sizeof log->reason, "%s", message + strcspn(message, ":") + 2);
    } else if (log->reason[0] && strstr(message, "incoming Model link")) {
        log->has_dropped_part = true;
    } else {
        log->reason[0] = '\0';
    }
}

static void warn_of_omissions(const LogWatch *log, const char *path)
{
    for (size_t i = 0; i < COUNT_OF(OMISSIONS); i++) {
        if (log->has_omitted[i]) {
            log_warning("%s: ignored %s", path, OMISSIONS[i].what);
        }
    }
}

/* No post-processing is asked for: it would be slower than ours, and would hide damage. */
static const struct aiScene *run_importer(const Contents *contents, const char *suffix)
{
    struct aiPropertyStore *settings = assimp.aiCreatePropertyStore();
    assimp.aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, false);
    assimp.aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    const struct aiScene *scene = assimp.aiImportFileFromMemoryWithProperties(
        contents->bytes, (unsigned)contents->size, 0, suffix + 1, settings);
    assimp.aiReleasePropertyStore(settings);
    return scene;
}

const struct aiScene *assimp_import(const Contents *contents, const char *suffix, Error *error)
{
    if (contents->size == 0 || contents->size > UINT_MAX) {
        error_set(error, STATUS_BAD_SCENE, "%s: the file is %s", contents->path,
                  contents->size == 0 ? "empty" : "larger than assimp's limit of 4 GB");
        return NULL;
    }
    LogWatch log = {0};
    const struct aiLogStream stream = {watch_log, (char *)&log};
    assimp.aiAttachLogStream(&stream);
    const struct aiScene *scene = run_importer(contents, suffix);
    assimp.aiDetachLogStream(&stream);
    /* If the format's own importer declines a file, assimp tries any other that recognizes a token
     * in it. So the scene may lack a root. */
    if (scene && scene->mRootNode && !log.has_dropped_part) {
        warn_of_omissions(&log, contents->path);
        return scene;
    }
    const char *reason = scene ? log.reason : assimp.aiGetErrorString();
    if (strstr(reason, "bad_alloc")) {
        reason = "it asks for far more memory than a file of its size can need";
    }
    error_set(error, STATUS_BAD_SCENE, "%s: assimp cannot read the file: %.*s", contents->path,
              (int)strcspn(reason, "\n"), reason);
    return NULL;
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
