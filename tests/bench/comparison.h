/* A scene, compiled and with a renderer, for the programs that time one kernel against another. */
#pragma once

#include "src/render/renderer.h"

typedef struct {
    Device *device;
    Renderer *renderer;
    Scene scene;
    Error error;
} Bench;

/* Takes `SCENE [name=value ...]` from the command line, and gives the exit code. */
int bench_main(int argc, char **argv, bool (*compare)(Bench *bench));
