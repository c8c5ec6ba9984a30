/* A scene's text, compiled and loaded onto a device inside the test's own process. */
#pragma once

#include "parser/document.h"
#include "src/render/device_scene.h"

typedef struct {
    Document *document;
    SceneCache *cache;
    Scene scene;
    Device *device;
    DeviceScene resident;
} Compiled;

/* On the CPU, the test itself can call kernel functions with `resident.view`. */
void compile_on_cpu(Compiled *compiled, const char *text);

void compile_on_test_device(Compiled *compiled, const char *text);

void compiled_free(Compiled *compiled);
