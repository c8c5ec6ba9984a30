/* A scene is parsed, evaluated and compiled, up to its first error. */
#include "src/compile/scene.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "parser/document.h"
#include "src/base/runtime.h"
#include "tests/fuzz/fuzz.h"

static bool compile_frame(Document *document, SceneCache *cache, int frame, Error *error)
{
    Scene scene = {0};
    bool is_good = document_evaluate(document, frame, error) &&
                   scene_compile(&scene, document_description(document),
                                 &(SceneOverrides){.frame = frame}, cache, error);
    scene_free(&scene);
    return is_good;
}

/* A second frame reuses what the first has cached. */
static bool compile(Document *document, Error *error)
{
    SceneCache *cache = scene_cache_create();
    bool is_good = compile_frame(document, cache, 1, error) &&
                   (!description_reads_frame(document_description(document)) ||
                    compile_frame(document, cache, 2, error));
    scene_cache_free(cache);
    return is_good;
}

static void write_to_stream(void *stream, LogLevel level, const char *text)
{
    (void)level;
    fputs(text, stream);
}

void fuzz_scene(const Input *input)
{
    input_save(input);
    char *shown = NULL;
    size_t length = 0;
    Log log = {.write = write_to_stream, .user = open_memstream(&shown, &length)};
    const Log *outer = runtime_set_log(&log);
    DocumentOptions options = {.path = input->name};
    Error error = {0};
    Document *document = document_open(&options, &error);
    bool is_good = document && compile(document, &error);
    document_close(document);
    runtime_set_log(outer);
    fclose(log.user);

    assert(is_good || error.status != STATUS_OK);
    assert(is_good || error.message[0] || strstr(shown, "error: "));
    for (size_t i = 0; i < length; i++) {
        assert((unsigned char)shown[i] >= ' ' || shown[i] == '\n' || shown[i] == '\t');
    }
    free(shown);
}
