/* The lobes that Whitted's tracer follows are those that a path would sample. */
#include <criterion/criterion.h>

#include "kernels/bsdf/delta_lobes.h"
#include "tests/materials/specimens.h"

static DeltaLobes sampled_lobes(const Bsdf *bsdf, Vec3 wo)
{
    enum { COUNT = 4096 };
    DeltaLobes lobes = only_reflection(broadcast(0.0f));
    for (uint32_t i = 0; i < COUNT; i++) {
        Vec2 u = {unit_float((i + 1) * 2447445414u), unit_float((i + 1) * 3242174889u)};
        BsdfSample sample = bsdf_sample(bsdf, wo, (i + 0.5f) / COUNT, u);
        if (sample.pdf > 0.0f || sample.event == SCATTER_SUBSURFACE ||
            max_component(sample.weight) == 0.0f) {
            continue;
        }
        Vec3 *sum = sample.wi.z > 0.0f ? &lobes.reflected : &lobes.transmitted;
        *sum = add_scaled(*sum, sample.weight, 1.0f / COUNT);
        lobes.transmitted_wi = sample.wi.z > 0.0f ? lobes.transmitted_wi : sample.wi;
    }
    return lobes;
}

/* Each lobe's share of the evenly spread samples is off by a few at most. */
static bool is_near(Vec3 a, Vec3 b)
{
    return max_component(abs3(sub(a, b))) <= 2e-3f * maxf(max_component(a), 1.0f);
}

Test(delta_lobes, are_the_mean_of_the_delta_samples)
{
    for (uint32_t trial = 0; trial < 30 * SPECIMEN_COUNT; trial++) {
        Bsdf bsdf = random_specimen(trial, ORANGE, 0.1f);
        bsdf.roughness = trial / SPECIMEN_COUNT % 3 == 0 ? bsdf.roughness : 0.0f;
        Vec3 wo = random_view(trial, 0.05f);
        bsdf_prepare(&bsdf, wo);
        DeltaLobes lobes = delta_lobes(&bsdf, wo);
        DeltaLobes sampled = sampled_lobes(&bsdf, wo);
        cr_expect(is_near(lobes.reflected, sampled.reflected), "%s", describe(&bsdf, wo));
        cr_expect(is_near(lobes.transmitted, sampled.transmitted), "%s", describe(&bsdf, wo));
        cr_expect(max_component(sampled.transmitted) == 0.0f ||
                      is_near(lobes.transmitted_wi, sampled.transmitted_wi),
                  "%s", describe(&bsdf, wo));
    }
}
