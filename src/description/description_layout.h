/* The inside of a Description, for the builder and the front ends that feed it. */
#pragma once

#include "src/description/description.h"
#include "src/description/files/search.h"
#include "src/description/timeline/snapshots.h"
#include "src/diagnostics/diagnostics.h"

/* The classes of node that a scene has at most one of. */
typedef enum { SINGLETON_FILM, SINGLETON_CAMERA, SINGLETON_INTEGRATOR, SINGLETON_COUNT } Singleton;

struct Description {
    /* These last from frame to frame. */
    Sources sources;
    Diagnostics diagnostics;
    FileSearch search;
    bool keeps_names;

    /* A builder fills these for one frame. */
    Arena arena;
    ARRAY(const Node *) nodes;
    const Node *singletons[SINGLETON_COUNT];
    ARRAY(const char *) files;
    ARRAY(Param) params;
    ARRAY(NamedNode) names; /* what the scene calls its nodes, if it keeps those */
    bool reads_frame;
    Snapshots snapshots;
};

/* An empty one. Messages about the scene as a whole begin with `name`, which must outlive it. */
Description *description_create(const char *name);

/* Drops the frame's nodes, files and params, so that the next frame can be built. */
void description_clear(Description *description);

void description_free(Description *description);
