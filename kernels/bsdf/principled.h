/* The metallic-roughness material of glTF 2.0, with its extensions for ior, specular, transmission
 * and clearcoat. The body is a blend of metal, glass and coated diffuse, each of which keeps its
 * energy, so the blend does too. Unlike plastic's, the diffuse colour is taken as it is given.
 *
 * The body is reciprocal. The clearcoat is not: it attenuates the body by what it reflects on the
 * camera's side alone, as in glTF, which conserves energy over any body. */
#pragma once

#include "kernels/bsdf/clearcoat.h"
#include "kernels/bsdf/glass.h"
#include "kernels/bsdf/metal.h"
#include "kernels/bsdf/plastic.h"

DEVICE bool principled_is_delta(const Bsdf *bsdf)
{
    return principled_diffuse_share(bsdf) == 0.0f &&
           (bsdf->metallic == 0.0f || ggx_is_delta(bsdf->roughness)) &&
           (principled_glass_share(bsdf) == 0.0f || glass_is_delta(bsdf)) &&
           (bsdf->clearcoat == 0.0f || ggx_is_delta(bsdf->clearcoat_roughness));
}

/* Its metal is always coloured by Schlick's formula. */
DEVICE Bsdf principled_metal(const Bsdf *bsdf)
{
    Bsdf metal = *bsdf;
    metal.color = bsdf->metal_color;
    metal.exact_fresnel = false;
    return metal;
}

DEVICE BsdfEval principled_body_eval(const Bsdf *bsdf, Vec3 wo, Vec3 wi)
{
    BsdfEval sum = zero_bsdf_eval();
    if (bsdf->metallic > 0.0f) {
        Bsdf metal = principled_metal(bsdf);
        sum = add_part(sum, metal_eval(&metal, wo, wi), bsdf->metallic, bsdf->metallic);
    }
    float glass = principled_glass_share(bsdf);
    if (glass > 0.0f) {
        sum = add_part(sum, glass_eval(bsdf, wo, wi), glass, glass);
    }
    float diffuse = principled_diffuse_share(bsdf);
    if (diffuse > 0.0f) {
        Coat coat = base_coat(bsdf);
        sum = add_part(sum, coated_diffuse_eval(coat, bsdf->color, wo, wi), diffuse, diffuse);
    }
    return sum;
}

DEVICE LobeSample principled_body_sample(const Bsdf *bsdf, Vec3 wo, float u_lobe, Vec2 u)
{
    if (choose(&u_lobe, bsdf->metallic)) {
        Bsdf metal = principled_metal(bsdf);
        return metal_sample(&metal, wo, u_lobe, u);
    }
    if (choose(&u_lobe, bsdf->transmission)) {
        return glass_sample(bsdf, wo, u_lobe, u);
    }
    Coat coat = base_coat(bsdf);
    return coated_diffuse_sample(coat, bsdf->color, wo, u_lobe, u);
}

/* The body's albedo is a guess, which must not be zero: even a black body reflects. */
DEVICE float clearcoat_probability(const Bsdf *bsdf, Vec3 wo)
{
    float albedo = lerpf(average(bsdf->color), 1.0f, 0.1f);
    return coat_probability(clearcoat_reflectance(bsdf, wo), albedo);
}

/* A path from a light goes towards the camera, so the camera's side is then wi's. */
DEVICE float clearcoat_transmittance(const Bsdf *bsdf, Vec3 wo, Vec3 wi)
{
    return 1.0f - clearcoat_reflectance(bsdf, bsdf->importance ? wi : wo);
}

DEVICE BsdfEval principled_eval(const Bsdf *bsdf, Vec3 wo, Vec3 wi)
{
    BsdfEval body = principled_body_eval(bsdf, wo, wi);
    if (bsdf->clearcoat == 0.0f) {
        return body;
    }
    float probability = clearcoat_probability(bsdf, wo);
    BsdfEval sum =
        add_part(zero_bsdf_eval(), body, clearcoat_transmittance(bsdf, wo, wi), 1.0f - probability);
    return add_part(sum, coat_eval(make_clearcoat(bsdf), wo, wi), bsdf->clearcoat, probability);
}

DEVICE LobeSample principled_sample(const Bsdf *bsdf, Vec3 wo, float u_lobe, Vec2 u)
{
    float probability = clearcoat_probability(bsdf, wo);
    if (choose(&u_lobe, probability)) {
        float weight = quick_divide(clearcoat_reflectance(bsdf, wo), probability);
        return coat_sample(make_clearcoat(bsdf), wo, broadcast(weight), u);
    }
    LobeSample sampled = principled_body_sample(bsdf, wo, u_lobe, u);
    float weight = quick_divide(clearcoat_transmittance(bsdf, wo, sampled.wi), 1.0f - probability);
    sampled.weight = scale(sampled.weight, weight);
    return sampled;
}
