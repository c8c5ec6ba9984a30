/* The kernels of WAVE_PASSES, in which each thread works alone. They are spread over several files,
 * so that an edit recompiles few of them. */
#pragma once

#include "src/device/cuda/cuda.cuh"

constexpr int PASS_THREADS = 128;

/* For a kernel with principled's extensions. A file whose kernels need more registers defines it.
 */
#ifndef EXTENDED_BLOCKS
#define EXTENDED_BLOCKS 4
#endif

/* The blocks on a multiprocessor, which caps the registers. */
static constexpr int blocks_for(uint32_t variant)
{
    if (variant & FEATURE_PRINCIPLED_EXTENSIONS) {
        return EXTENDED_BLOCKS;
    }
    return (variant & ~FEATURE_COARSE_MESHES) == 0 ? 8 : 6;
}

/* Each gives the leanest of a pass's kernels that has these features. */
#define DECLARE_PASS(name, size, work) Kernel cuda_kernel_##name(uint32_t features);
WAVE_PASSES(DECLARE_PASS)

/* Only the card knows how long a queue is, so the threads stride over whatever is there. Features
 * that the variant lacks are known to be absent, and their code is left out. */
#define DEFINE_KERNEL(name, size, work)                                         \
    template <uint32_t variant>                                                 \
    static __global__ void __launch_bounds__(PASS_THREADS, blocks_for(variant)) \
        name##_kernel(const __grid_constant__ Wave arguments)                   \
    {                                                                           \
        const Wave *wave = &arguments;                                          \
        [[maybe_unused]] uint32_t features = variant & wave->scene.features;    \
        uint32_t count = size;                                                  \
        uint32_t first = blockIdx.x * blockDim.x + threadIdx.x;                 \
        for (uint32_t i = first; i < count; i += gridDim.x * blockDim.x) {      \
            work;                                                               \
        }                                                                       \
    }

/* What only the extended passes, and those that shade every kind of BSDF, have code for. */
constexpr uint32_t EXTENSIONS = FEATURE_PRINCIPLED_EXTENSIONS | FEATURE_SUBSURFACE;
constexpr uint32_t UNEXTENDED = FEATURE_ALL & ~EXTENSIONS;

/* One variant for all scenes. Only the surface passes gather photons. */
#define DEFINE_PASS(name, size, work)                        \
    DEFINE_KERNEL(name, size, work)                          \
    Kernel cuda_kernel_##name(uint32_t)                      \
    {                                                        \
        return name##_kernel<UNEXTENDED & ~FEATURE_PHOTONS>; \
    }

constexpr uint32_t PLAIN_SOLIDS = FEATURE_CURVED | FEATURE_INSTANCES | FEATURE_SORTING |
                                  FEATURE_VOLUMES | FEATURE_HIT_FILTER | FEATURE_COARSE_MESHES;
constexpr uint32_t RARE = FEATURE_TEXTURE_PROGRAMS | FEATURE_SHADOW_CATCHER |
                          FEATURE_TRANSPARENT_GLASS | FEATURE_EMISSION_QUADTREES |
                          FEATURE_LIGHT_GUIDE | FEATURE_SHADOWLESS | FEATURE_MOTION;
constexpr uint32_t USUAL =
    UNEXTENDED & ~(RARE | FEATURE_PHOTONS | FEATURE_LAYERS | FEATURE_VERTEX_ATTRIBUTES);
/* Blur adds a branch wherever a shape or a light is looked up. */
constexpr uint32_t UNBLURRED = UNEXTENDED & ~FEATURE_MOTION;

/* Shading a surface is much of the work, and every feature costs it registers. So it has several
 * variants. */
#define DEFINE_SURFACE_PASS(name, size, work)                                           \
    DEFINE_KERNEL(name, size, work)                                                     \
    Kernel cuda_kernel_##name(uint32_t features)                                        \
    {                                                                                   \
        static const Variant variants[] = {{PLAIN_SOLIDS, name##_kernel<PLAIN_SOLIDS>}, \
                                           {USUAL, name##_kernel<USUAL>},               \
                                           {UNBLURRED, name##_kernel<UNBLURRED>},       \
                                           {UNEXTENDED, name##_kernel<UNEXTENDED>}};    \
        return first_variant_with(variants, features & UNEXTENDED);                     \
    }

#define DEFINE_EXTENDED_PASS(name, size, work)                                     \
    DEFINE_KERNEL(name, size, work)                                                \
    Kernel cuda_kernel_##name(uint32_t features)                                   \
    {                                                                              \
        static const Variant variants[] = {                                        \
            {PLAIN_SOLIDS | EXTENSIONS, name##_kernel<PLAIN_SOLIDS | EXTENSIONS>}, \
            {USUAL | EXTENSIONS, name##_kernel<USUAL | EXTENSIONS>},               \
            {FEATURE_ALL, name##_kernel<FEATURE_ALL>}};                            \
        return first_variant_with(variants, features);                             \
    }

/* One variant, with every feature, for passes that few scenes need. */
#define DEFINE_WHOLE_PASS(name, size, work) \
    DEFINE_KERNEL(name, size, work)         \
    Kernel cuda_kernel_##name(uint32_t)     \
    {                                       \
        return name##_kernel<FEATURE_ALL>;  \
    }

/* The variant of each of ALL_BSDF_PASSES that has the extensions and the rare features. */
#define DECLARE_FULL_PASS(name, size, work) Kernel cuda_full_kernel_##name();
ALL_BSDF_PASSES(DECLARE_FULL_PASS)
