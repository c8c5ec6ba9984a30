/* What the fuzzer does with an input of each kind. It runs in a scratch folder of its own. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *name; /* "input." and the format */
    const uint8_t *bytes;
    size_t size;
} Input;

void fuzz_scene(const Input *input);
void fuzz_model(const Input *input);
void fuzz_material_library(const Input *input);
void fuzz_3mf_part(const Input *input);
void fuzz_checkpoint(const Input *input);
void fuzz_image(const Input *input);
void fuzz_png(const Input *input);
void fuzz_gzip(const Input *input);
void fuzz_ies(const Input *input);
void fuzz_cameras(const Input *input);

/* Makes the input a real file, under its name. */
void input_save(const Input *input);
