/* The path tracer's passes for the principled material with extensions, and for its parts. A CPU
 * branches past the parts that a hit lacks, so they share one copy of the code. */
#define BSDF_ENTRY DEVICE_CALL
#define BSDF_KINDS(X) X(BSDF_PRINCIPLED, principled)
#include "kernels/bsdf/principled.h"

#include "kernels/integrators/path_tracer.h"
#include "src/device/cpu/passes.h"

static __attribute__((noinline)) void shade_queue(const Wave *wave, ShadeKind kind)
{
    assert(is_extended(kind));
    uint32_t features = wave->scene.features;
    for (uint32_t i = 0, count = shade_count(wave, kind, features); i < count; i++) {
        shade_path(wave, i, kind, features);
    }
}

#define DEFINE_SHARING_PASS(kind, ...)     \
    void cpu_pass_##kind(const Wave *wave) \
    {                                      \
        shade_queue(wave, kind);           \
    }

SHADE_PASS(DEFINE_SHARING_PASS, EXTENDED)
PART_PASSES(DEFINE_SHARING_PASS)
