/* The layers over a BSDF's body: sheen, and a clearcoat on top of that. Each reflects some of the
 * light, and passes all the rest on; see camera_side. */
#pragma once

#include "kernels/bsdf/clearcoat.h"
#include "kernels/bsdf/sheen.h"

/* The share of the light that a layer reflects, where `view` is wo or is on the camera's side. For
 * a lone part those are the same. */
DEVICE float clearcoat_share(const Bsdf *bsdf, Vec3 view)
{
    return bsdf->is_lone_part ? bsdf->prepared.clearcoat_reflectance
                              : clearcoat_reflectance(bsdf, view);
}

DEVICE float sheen_share(const Bsdf *bsdf, Vec3 view)
{
    return bsdf->is_lone_part ? bsdf->prepared.sheen_reflectance : sheen_reflectance(bsdf, view);
}

/* The body's albedo is a guess, which must not be zero: even a black body reflects. */
DEVICE float layer_probability(const Bsdf *bsdf, float reflectance)
{
    return coat_probability(reflectance, lerpf(average(bsdf->color), 1.0f, 0.1f));
}

/* Lays a layer's lobe over all that is under it. `at_o` and `at_camera` are its reflectances. */
DEVICE BsdfEval add_layer(const Bsdf *bsdf, BsdfEval under, BsdfEval layer, float at_o,
                          float at_camera)
{
    float probability = layer_probability(bsdf, at_o);
    BsdfEval dimmed = add_part(zero_bsdf_eval(), under, 1.0f - at_camera, 1.0f - probability);
    return add_part(dimmed, layer, 1.0f, probability);
}

DEVICE bool has_layers(const Bsdf *bsdf)
{
    return bsdf->clearcoat > 0.0f || has_sheen(bsdf);
}

DEVICE bool layers_are_delta(const Bsdf *bsdf)
{
    return !has_sheen(bsdf) && (bsdf->clearcoat == 0.0f || ggx_is_delta(bsdf->clearcoat_roughness));
}

/* The share of the light that gets to the body, if `view` is on the camera's side. */
DEVICE float layers_transmittance(const Bsdf *bsdf, Vec3 view)
{
    return (1.0f - clearcoat_share(bsdf, view)) * (1.0f - sheen_share(bsdf, view));
}

/* The whole BSDF, from its body's part. Layers only reflect. */
DEVICE BsdfEval layers_eval(const Bsdf *bsdf, BsdfEval body, Vec3 wo, Vec3 wi, bool is_reflection)
{
    Vec3 view = camera_side(bsdf, wo, wi);
    BsdfEval sum = body;
    if (has_sheen(bsdf)) {
        sum = add_layer(bsdf, sum, is_reflection ? sheen_eval(bsdf, wo, wi) : zero_bsdf_eval(),
                        sheen_share(bsdf, wo), sheen_share(bsdf, view));
    }
    if (bsdf->clearcoat > 0.0f) {
        sum = add_layer(bsdf, sum, is_reflection ? clearcoat_eval(bsdf, wo, wi) : zero_bsdf_eval(),
                        clearcoat_share(bsdf, wo), clearcoat_share(bsdf, view));
    }
    return sum;
}

/* Samples a layer, and gives 0; or leaves the sample to the body, and gives the probability of
 * that. `u_lobe` is then uniform again. */
DEVICE float layers_sample(const Bsdf *bsdf, Vec3 wo, float *u_lobe, Vec2 u, LobeSample *sampled)
{
    float rest = 1.0f;
    if (bsdf->clearcoat > 0.0f) {
        float reflectance = clearcoat_share(bsdf, wo);
        float probability = layer_probability(bsdf, reflectance);
        if (choose(u_lobe, probability)) {
            *sampled = clearcoat_sample(bsdf, wo, quick_divide(reflectance, probability), u);
            return 0.0f;
        }
        rest = 1.0f - probability;
    }
    if (has_sheen(bsdf)) {
        float probability = layer_probability(bsdf, sheen_share(bsdf, wo));
        if (choose(u_lobe, probability)) {
            *sampled = sheen_sample(u);
            return 0.0f;
        }
        rest *= 1.0f - probability;
    }
    return rest;
}
