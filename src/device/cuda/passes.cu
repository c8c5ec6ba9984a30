/* Launches a wave's passes on a card. */
#include "src/device/cuda/passes.cuh"

void launch_resident(Device *device, Kernel kernel, int threads, const Wave *wave)
{
    Card *card = card_of(device);
    int blocks = 0;
    if (CHECK(device, cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, 0))) {
        kernel<<<blocks * card->multiprocessors, threads, 0, stream_of(device, wave->stream)>>>(
            *wave);
        CHECK(device, cudaGetLastError());
    }
}

#define AS_CHOOSER(name, ...) cuda_kernel_##name,

static Kernel choose_kernel(Pass pass, uint32_t features)
{
    static Kernel (*const choosers[])(uint32_t) = {WAVE_PASSES(AS_CHOOSER)};
    return choosers[pass](features);
}

void cuda_run_pass(Device *device, Pass pass, const Wave *wave)
{
    CardScope scope(device);
    if (pass == PASS_INTERSECT || pass == PASS_SHADOW) {
        cuda_trace(device, pass, wave);
    } else if (pass == PASS_SORT) {
        cuda_sort_paths(device, wave);
    } else if (pass == PASS_SPLAT) {
        cuda_splat(device, wave);
    } else {
        uint32_t features = wave->scene.features;
        features |= pass == PASS_SHADE_SUBSURFACE ? wave->scene.trace_features : 0;
        launch_resident(device, choose_kernel(pass, features), PASS_THREADS, wave);
    }
}

#define AS_LOAD(name, ...) load_kernel(device, cuda_kernel_##name(0));

/* One kernel of each file. */
void cuda_load_passes(Device *device)
{
    ONE_BSDF_PASSES(AS_LOAD)
    load_kernel(device, choose_kernel(PASS_PLAN, 0));
    load_kernel(device, choose_kernel(PASS_RECORD_SURFACE, 0));
}
