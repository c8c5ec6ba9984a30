/* A material's parameters, and the one conversion of them from a node or from a model's material.
 */
#pragma once

#include "src/compile/compiler.h"

/* Those that are not in LOBE_PARAMETERS. Images are listed in the order in which they are read, and
 * stored fingerprints depend on that. The lobes' come after PARAMETER_K. */
typedef enum {
    PARAMETER_COLOR,
    PARAMETER_ROUGHNESS,
    PARAMETER_METALLIC,
    PARAMETER_IOR,
    PARAMETER_ETA,
    PARAMETER_K,
    PARAMETER_OPACITY,
    PARAMETER_AMOUNT,
    PARAMETER_NORMAL_MAP,
    PARAMETER_NORMAL_SCALE,
    PARAMETER_BUMP,
    PARAMETER_BUMP_HEIGHT,
    PARAMETER_COUNT
} MaterialParameter;

/* Either a node or a file's material. */
typedef struct {
    const Node *node;
    const MeshMaterial *file;
    bool has_vertex_alphas; /* which multiply the file's opacity */
} MaterialSource;

/* Reads `first` to `last`, both included, and makes their textures. A parameter that no node or no
 * file can have is left as it is; one that only this node's type lacks reads as zero. */
void read_parameters(Compiler *compiler, MaterialSource source, MaterialParameter first,
                     MaterialParameter last, Material *material);

MaterialExtensions default_extensions(void);

/* Reads each lobe that is turned on, with the maps that orient it. */
void read_extensions(Compiler *compiler, MaterialSource source, MaterialExtensions *extensions);

bool are_extensions_textured(const MaterialExtensions *extensions);
