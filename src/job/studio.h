/* A mesh file as the scene: the model, on a grey floor under neutral light, with a camera that
 * frames it. */
#pragma once

#include "parser/document.h"
#include "src/compile/scene.h"

enum { STUDIO_PART_COUNT = 2 };

/* A zeroed one is empty. It must outlive any document that is made of its parts. */
typedef struct Studio {
    ScenePart parts[STUDIO_PART_COUNT]; /* these take the file's place */
    Box bounds;                         /* of the model, in its file's coordinates */
    double load_seconds;
    Description *description; /* holds the model's node */
    char *text;
} Studio;

/* Whether a scene's file is a model, and not text in the scene language. */
bool studio_takes_file(const char *path);

/* Reads the model into the cache, where the scene's compilation will find it. The studio must be
 * freed even after a failure. */
bool studio_build(Studio *studio, const char *path, const SceneOverrides *overrides,
                  SceneCache *cache, Error *error);

void studio_free(Studio *studio);
