/* A mesh node's `time`, `animation`, `variant` and `shape`.
 *
 * A pose is an asset of its own, made from the rig in its file's asset, whose meshes, materials and
 * images it borrows. It is found only by way of that asset's serial, so it is never used once they
 * are gone. One shape of a serialized file is such an asset too. */
#pragma once

#include "src/compile/compiler.h"

/* Equal for nodes that ask for the same pose in the same words. It needs no file. */
uint64_t hash_pose_properties(const Node *node);

/* Sets the source's asset to the pose that the node asks for. Its file must have been read. */
bool pose_model(Compiler *compiler, const Node *node, ModelSource *source);
