#include "tests/support/compiled.h"

#include <criterion/criterion.h>

#include "src/base/log.h"
#include "tests/support/command.h"
#include "tests/support/scratch.h"

static void compile_on(Compiled *compiled, const char *text, DeviceKind kind)
{
    Error error = {0};
    DocumentOptions options = {.path = scratch_write("compiled.scn", text)};
    *compiled =
        (Compiled){.document = document_open(&options, &error), .cache = scene_cache_create()};
    cr_assert(compiled->document && document_evaluate(compiled->document, 1, &error) &&
                  scene_compile(&compiled->scene, document_description(compiled->document),
                                &(SceneOverrides){.frame = 1}, compiled->cache, &error),
              "%s", error.message);
    compiled->device = device_open((DeviceChoice){.kind = kind, .threads = 1}, &error);
    cr_assert(compiled->device, "%s", error.message);
    device_scene_load(&compiled->resident, compiled->device, &compiled->scene);
    cr_assert(device_finish(compiled->device, &error), "%s", error.message);
}

void compile_on_cpu(Compiled *compiled, const char *text)
{
    compile_on(compiled, text, DEVICE_CPU);
}

void compile_on_test_device(Compiled *compiled, const char *text)
{
    compile_on(compiled, text, strcmp(test_device(), "cpu") == 0 ? DEVICE_CPU : DEVICE_CUDA);
}

void compiled_free(Compiled *compiled)
{
    device_scene_free(&compiled->resident, compiled->device);
    device_close(compiled->device);
    scene_free(&compiled->scene);
    scene_cache_free(compiled->cache);
    document_close(compiled->document);
}
