/* Sorts the tree of groups and instances into assemblies: sets of shapes that are stored together.
 *
 * What is named once is dissolved into the assembly around it. What is named more often, or may
 * move from frame to frame, becomes an assembly of its own, which others place. */
#pragma once

#include "src/compile/compiler.h"

typedef struct {
    uint32_t assembly;
    Context context;
} Placement;

typedef struct {
    const Node *node; /* NULL for the world */
    Parts shapes;
    Parts fixtures; /* lights, cameras and planes, which only the world can hold */
    ARRAY(Placement) placements;
    uint64_t primitive_count; /* of its own shapes */
    bool has_round;           /* spheres or cylinders, which only some transforms keep round */
    int height;               /* of the tree of placements below it */
} Assembly;

/* Each comes after all that it places, so the world is the last. */
typedef ARRAY(Assembly) Assemblies;

bool assemble_scene(Compiler *compiler, Assemblies *assemblies);
void assemblies_free(Assemblies *assemblies);
