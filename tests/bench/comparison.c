#include "tests/bench/comparison.h"

#include "parser/document.h"

int bench_main(int argc, char **argv, bool (*compare)(Bench *bench))
{
    if (argc < 2) {
        fprintf(stderr, "usage: %s SCENE [name=value ...]\n", argv[0]);
        return STATUS_BAD_COMMAND;
    }
    Bench bench = {0};
    DocumentOptions options = {.path = argv[1],
                               .definitions = (const char *const *)argv + 2,
                               .definition_count = (size_t)argc - 2};
    SceneCache *cache = scene_cache_create();
    Document *document = document_open(&options, &bench.error);
    bench.device = device_open((DeviceChoice){0}, &bench.error);
    bench.renderer = renderer_create(bench.device);
    bool succeeded = document && bench.device && document_evaluate(document, 1, &bench.error) &&
                     scene_compile(&bench.scene, document_description(document),
                                   &(SceneOverrides){.frame = 1}, cache, &bench.error) &&
                     compare(&bench);
    if (!succeeded) {
        fprintf(stderr, "%s: %s\n", argv[0], bench.error.message);
    }
    return (int)bench.error.status;
}
