/* The passes that only scenes with motion blur need. */
#include "kernels/motion/passes.h"
#include "src/device/cuda/passes.cuh"

/* A complex cut-out is tested by a call, which would send any walk out of its registers. */
constexpr uint32_t MOVING_SOLIDS = FEATURE_CURVED | FEATURE_INSTANCES | FEATURE_MOTION;
constexpr uint32_t MOVING_MASKS = MOVING_SOLIDS | FEATURE_HIT_FILTER;
constexpr uint32_t ANY_MOVING = MOVING_MASKS | FEATURE_COMPLEX_CUT_OUTS;

#define DEFINE_TRACE_PASS(name, size, work)                                               \
    DEFINE_KERNEL(name, size, work)                                                       \
    Kernel cuda_kernel_##name(uint32_t features)                                          \
    {                                                                                     \
        static const Variant variants[] = {{MOVING_SOLIDS, name##_kernel<MOVING_SOLIDS>}, \
                                           {MOVING_MASKS, name##_kernel<MOVING_MASKS>},   \
                                           {ANY_MOVING, name##_kernel<ANY_MOVING>}};      \
        return first_variant_with(variants, features & ANY_MOVING);                       \
    }

MOVING_TRACE_PASSES(DEFINE_TRACE_PASS)
RARE_MOTION_PASSES(DEFINE_WHOLE_PASS)
