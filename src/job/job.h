/* A scene in, the images of its frames out. */
#pragma once

#include "parser/document.h"
#include "src/job/request.h"
#include "src/job/result.h"
#include "src/job/studio.h"

/* Opens the job's scene. NULL on failure. */
typedef struct {
    Document *(*open)(const void *source, const Request *request, const Studio *studio,
                      Error *error);
    const void *source;
    const char *main_file; /* the path if the scene starts with a file, "-" too; or NULL */
    uint64_t hash;         /* of all that the scene was given; 0 if that cannot be hashed */
} SceneOpener;

/* If `result` is not NULL, it takes the request's one frame, and no image is written. */
bool job_run(Workspace *workspace, SceneOpener scene, const Request *request, Result *result,
             Error *error);
