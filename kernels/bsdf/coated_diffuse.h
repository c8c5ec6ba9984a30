/* A diffuse base under a dielectric coat, which light crosses on its way in and out. */
#pragma once

#include "kernels/bsdf/coat.h"

/* What the base does with the light that the coat lets in. */
typedef struct {
    Vec3 reflected;
    Vec3 transmitted; /* KHR_materials_diffuse_transmission */
    float subsurface; /* the share that begins a random walk */
    bool only_reflects;
    float subsurface_albedo; /* a guess at how much of that share comes back */
} DiffuseBase;

/* Of sampling the coat, and failing that, of each thing that the base does. */
typedef struct {
    float coat;
    float reflection;
    float transmission;
    float subsurface;
} CoatedProbabilities;

DEVICE DiffuseBase opaque_base(Vec3 albedo)
{
    DiffuseBase base = {albedo, {0.0f, 0.0f, 0.0f}, 0.0f, true, 0.0f};
    return base;
}

DEVICE CoatedProbabilities coated_probabilities(float reflectance, DiffuseBase base)
{
    float reflected = average(base.reflected);
    if (base.only_reflects) {
        CoatedProbabilities opaque = {coat_probability(reflectance, reflected), 1.0f, 0.0f, 0.0f};
        return opaque;
    }
    float transmitted = average(base.transmitted);
    float walked = base.subsurface * base.subsurface_albedo;
    float albedo = reflected + transmitted + walked;
    float inverse = quick_inverse(maxf(albedo, 1e-20f));
    CoatedProbabilities probabilities = {coat_probability(reflectance, albedo), 0.0f,
                                         transmitted * inverse, walked * inverse};
    probabilities.reflection =
        maxf(1.0f - probabilities.transmission - probabilities.subsurface, 0.0f);
    return probabilities;
}

/* The base's lobe on either side, if it is white. It is reciprocal, but that a thin film and
 * anisotropy count only on the camera's side; see camera_side. `reflectance` is the coat's at wo.
 */
DEVICE float base_lobe(Coat coat, float reflectance, Vec3 wo, Vec3 wi, bool importance)
{
    bool is_reversed = importance && !coat_is_bare(coat);
    float at_camera = is_reversed ? coat_reflectance(coat, wi) : reflectance;
    float at_light = bare_coat_reflectance(coat, is_reversed ? wo.z : wi.z);
    return compensation_lobe(1.0f - at_camera, 1.0f - at_light,
                             1.0f - bare_coat_mean_reflectance(coat), wi);
}

DEVICE BsdfEval coated_diffuse_eval(Coat coat, DiffuseBase base, Vec3 wo, Vec3 wi, bool importance)
{
    bool reflects = wi.z > 0.0f;
    if (!reflects && base.only_reflects) {
        return zero_bsdf_eval();
    }
    float reflectance = reflected_share(coat.tint, coat_albedo_at_wo(coat, wo));
    CoatedProbabilities probabilities = coated_probabilities(reflectance, base);
    float side = reflects ? probabilities.reflection : probabilities.transmission;
    Vec3 value = scale(reflects ? base.reflected : base.transmitted,
                       base_lobe(coat, reflectance, wo, wi, importance));
    BsdfEval sum = make_bsdf_eval(value, (1.0f - probabilities.coat) * side * fabsf(wi.z) * INV_PI);
    return add_part(sum, coat_eval(coat, wo, wi), 1.0f, probabilities.coat);
}

DEVICE LobeSample coated_diffuse_sample(Coat coat, DiffuseBase base, Vec3 wo, float u_lobe, Vec2 u)
{
    Vec3 reflected = coat_albedo_at_wo(coat, wo);
    float reflectance = reflected_share(coat.tint, reflected);
    CoatedProbabilities probabilities = coated_probabilities(reflectance, base);
    if (choose(&u_lobe, probabilities.coat)) {
        /* A faint tint can make the probability too small to invert. */
        float inverse = quick_inverse(maxf(probabilities.coat, 1e-20f));
        return coat_sample(coat, wo, scale(reflected, inverse), u);
    }
    Vec3 wi = sample_cosine_hemisphere(u);
    if (base.only_reflects || u_lobe >= probabilities.subsurface + probabilities.transmission) {
        return rough_lobe_sample(wi, true);
    }
    if (u_lobe >= probabilities.subsurface) {
        return rough_lobe_sample(other_side(wi), true);
    }
    float probability = maxf((1.0f - probabilities.coat) * probabilities.subsurface, 1e-20f);
    float weight = quick_divide((1.0f - reflectance) * base.subsurface, probability);
    LobeSample walk = {other_side(wi), broadcast(weight), false, SCATTER_SUBSURFACE};
    return walk;
}
