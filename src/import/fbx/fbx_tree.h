/* The parent links between an FBX's models. assimp never returns if they form a cycle, and copies a
 * model once for each path to it. */
#pragma once

#include <stdint.h>

#include "src/base/array.h"
#include "src/base/map.h"

/* A link between any two objects, by their ids. The root's id is 0. */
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
