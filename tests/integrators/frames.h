/* Small scenes, rendered as the frames of one animation so that they cost one start. */
#pragma once

#include "tests/render/readings.h"

/* Each scene gets `repeats` frames, in which `trial` counts from 0. `shared` runs before it. */
static inline void render_trials(const char *shared, const char *const *scenes, size_t count,
                                 size_t repeats)
{
    Text text = {0};
    text_append(&text, "%slet trial = (frame - 1) %% %zu\n%s\n", VOCABULARY, repeats, shared);
    for (size_t i = 0; i < count; i++) {
        text_append(&text, "if (floor((frame - 1) / %zu) == %zu) {\n%s\n}\n", repeats, i,
                    scenes[i]);
    }
    scratch_write("frames.scn", text.items);
    array_free(&text);
    expect_success(run_render("frames.scn -f 1-%zu -o '##.exr'", count * repeats));
}

#define render_frames(shared, scenes) render_trials(shared, scenes, COUNT_OF(scenes), 1)

static inline Picture read_bin(size_t frame, int bin)
{
    char name[32];
    char layer[32];
    snprintf(name, sizeof name, "%02zu.exr", frame);
    snprintf(layer, sizeof layer, "t%04d", bin);
    return read_layer(name, layer);
}
