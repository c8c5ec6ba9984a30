/* The names of objects and materials, and the manifests that list them for Cryptomatte. */
#pragma once

#include "src/compile/compiler.h"

/* A shape's object name: that of the node that names it, or else of its file or type. */
const char *object_name(const Node *shape, const Node *named_node);

const char *material_name(const Node *material);

/* Lists a name in its kind's manifest, and gives its id. */
uint32_t register_name(Compiler *compiler, int kind, const char *name);

/* Gives the flat scene the attributes that hold the manifests. */
void write_manifests(Compiler *compiler);

/* The name itself if it is UTF-8. One in some older encoding is taken to be in Latin-1. */
const char *name_in_utf8(Arena *arena, const char *name);

/* Whether a name in a scene equals one in a mesh file, as it stands or converted to UTF-8. */
bool name_matches(const char *in_file, const char *in_scene);
