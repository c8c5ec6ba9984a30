/* libFuzzer's entry points, and the functions that fuzz.mk has the linker replace. */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

#include "src/base/memory.h"
#include "src/import/contents.h"
#include "tests/fuzz/fuzz.h"

typedef struct {
    const char *name;
    void (*fuzz)(const Input *input);
} Format;

static const Format formats[] = {
    {"scn", fuzz_scene},  {"obj", fuzz_model},      {"mtl", fuzz_material_library},
    {"ply", fuzz_model},  {"stl", fuzz_model},      {"xyz", fuzz_model},
    {"gltf", fuzz_model}, {"fbx", fuzz_model},      {"dae", fuzz_model},
    {"3mf", fuzz_model},  {"model", fuzz_3mf_part}, {"checkpoint", fuzz_checkpoint},
    {"png", fuzz_png},    {"jpg", fuzz_image},      {"webp", fuzz_image},
    {"tif", fuzz_image},  {"bmp", fuzz_image},      {"tga", fuzz_image},
    {"hdr", fuzz_image},  {"exr", fuzz_image},      {"gz", fuzz_gzip},
    {"ies", fuzz_ies},    {"json", fuzz_cameras},   {"pfm", fuzz_image},
    {"pbrt", fuzz_scene}, {"xml", fuzz_scene},      {"serialized", fuzz_model},
};

static const Format *format;
static Input current;

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
char *scratch_path_join(const char *folder, const char *name) __asm__("__wrap_path_join");
bool read_input_or_file(Contents *contents, const char *path,
                        Error *error) __asm__("__wrap_contents_read");
bool read_file(Contents *contents, const char *path, Error *error) __asm__("__real_contents_read");
size_t small_memory_capacity(void) __asm__("__wrap_memory_capacity");

/* A valid file of a few bytes may be a vast blank image, which would take seconds to decode. */
size_t small_memory_capacity(void)
{
    return 16 << 20;
}

/* Whatever file an input names, it gets one in the scratch folder. */
char *scratch_path_join(const char *folder, const char *name)
{
    (void)folder;
    bool may_leave = strchr(name, '/') || strcmp(name, "..") == 0;
    return format_text("%s", may_leave ? "missing" : name);
}

/* The input comes from memory, without a spare byte, so that ASan sees any read past its end. */
bool read_input_or_file(Contents *contents, const char *path, Error *error)
{
    if (strcmp(path, current.name) != 0) {
        return read_file(contents, path, error);
    }
    *contents =
        (Contents){.path = path, .bytes = allocate(current.size + 1, 1), .size = current.size};
    memcpy(contents->bytes, current.bytes, current.size);
    return true;
}

void input_save(const Input *input)
{
    /* Truncating a file instead would make ext4 flush it. */
    remove(input->name);
    FILE *file = fopen(input->name, "wb");
    assert(file);
    fwrite(input->bytes, 1, input->size, file);
    fclose(file);
}

/* libFuzzer leaves options that start with two dashes to us. */
int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    char name[16] = "";
    if (*argc > 1) {
        sscanf((*argv)[1], "--format=%15s", name);
    }
    for (format = formats; format < formats + COUNT_OF(formats); format++) {
        if (strcmp(name, format->name) == 0) {
            current = (Input){.name = format_text("input.%s", name), .bytes = (const uint8_t *)""};
            input_save(&current); /* so that a search finds it */
            return 0;
        }
    }
    fputs("usage: fuzzer --format=FORMAT [libFuzzer's options]\n", stderr);
    exit(STATUS_BAD_COMMAND);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    current.bytes = bytes;
    current.size = size;
    format->fuzz(&current);
    return 0;
}
