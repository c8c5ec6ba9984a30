/* Which of an FBX's models holds which. assimp follows these links without end if they form a ring,
 * and copies a model for each way to it. */
#pragma once

#include <stdint.h>

#include "src/base/array.h"
#include "src/base/map.h"

/* Between any two objects, by their ids. That of the root is 0. */
typedef struct {
    uint64_t child;
    uint64_t parent;
} FbxLink;

/* A zeroed one is empty. */
typedef struct {
    Map models; /* a set of ids */
    ARRAY(FbxLink) links;
} FbxTree;

/* Gives NULL, or else what is wrong. */
const char *fbx_tree_fault(const FbxTree *tree);

void fbx_tree_free(FbxTree *tree);
