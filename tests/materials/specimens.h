/* The materials that every law is tested on, and ways to measure them. */
#pragma once

#include <stdio.h>

#include "kernels/bsdf/bsdf.h"
#include "kernels/bsdf/prepare.h"
#include "kernels/sampling/hash.h"
#include "src/base/memory.h"
#include "src/compile/shading/albedo_tables.h"
#include "tests/support/chi_square.h"

#define TINT(strength, ...) \
    .has_specular_tint = true, .specular = (strength), .specular_color = {__VA_ARGS__}
#define FILM(share, index, nanometres) \
    .iridescence = (share), .iridescence_ior = (index), .iridescence_thickness = (nanometres)
#define LEAF(share) \
    .diffuse_transmission = (share), .diffuse_transmission_color = {1.0f, 0.6f, 0.3f}

static const Bsdf SPECIMENS[] = {
    {.kind = BSDF_DIFFUSE},
    {.kind = BSDF_METAL},
    {.kind = BSDF_METAL, .exact_fresnel = true},
    {.kind = BSDF_GLASS},
    {.kind = BSDF_GLASS, .thin = true},
    {.kind = BSDF_PLASTIC},
    {.kind = BSDF_PRINCIPLED},
    {.kind = BSDF_PRINCIPLED, .metallic = 0.3f, .transmission = 0.6f},
    {.kind = BSDF_PRINCIPLED, .metallic = 0.5f, .clearcoat = 1},
    {.kind = BSDF_PRINCIPLED, .transmission = 1, .clearcoat = 0.7f, .clearcoat_roughness = 0.4f},
    {.kind = BSDF_PRINCIPLED, TINT(0.4f, 1.0f, 0.5f, 0.0f)},
    {.kind = BSDF_PRINCIPLED, TINT(1.0f, 6.0f, 2.0f, 0.5f)},
    {.kind = BSDF_PRINCIPLED, .metallic = 0.2f, TINT(1.0f, 0.0f, 0.0f, 0.0f)},
    {.kind = BSDF_PRINCIPLED, .transmission = 1, TINT(0.0f, 1.0f, 1.0f, 1.0f)},
    {.kind = BSDF_PRINCIPLED, .transmission = 0.8f, TINT(0.8f, 3.0f, 1.0f, 0.0f)},
    {.kind = BSDF_PRINCIPLED, .transmission = 1, .thin = true},
    {.kind = BSDF_PRINCIPLED,
     .metallic = 0.2f,
     .transmission = 0.6f,
     .clearcoat = 0.5f,
     TINT(0.7f, 2.0f, 1.0f, 0.3f),
     .thin = true},
    {.kind = BSDF_PRINCIPLED, .sheen = {1.0f, 0.5f, 0.0f}},
    {.kind = BSDF_PRINCIPLED, .metallic = 0.5f, .transmission = 0.5f, .sheen = {0.6f, 0.6f, 0.6f}},
    {.kind = BSDF_METAL, .anisotropy = 0.6f},
    {.kind = BSDF_METAL, .anisotropy = 1, .exact_fresnel = true},
    {.kind = BSDF_PRINCIPLED, .anisotropy = 0.8f},
    {.kind = BSDF_PRINCIPLED, .metallic = 0.5f, .anisotropy = 0.3f, TINT(0.8f, 3, 1, 0)},
    {.kind = BSDF_PRINCIPLED, TINT(1, 1, 1, 1), FILM(1, 1.3f, 400)},
    {.kind = BSDF_PRINCIPLED, .metallic = 0.5f, TINT(0.7f, 2, 1, 1), FILM(0.8f, 2, 260)},
    {.kind = BSDF_PRINCIPLED, .transmission = 1, TINT(1, 1, 1, 1), FILM(1, 1.8f, 220)},
    {.kind = BSDF_PRINCIPLED,
     .transmission = 1,
     .thin = true,
     TINT(1, 1, 1, 1),
     FILM(1, 1.33f, 500)},
    {.kind = BSDF_PRINCIPLED, LEAF(1)},
    {.kind = BSDF_PRINCIPLED, .transmission = 0.4f, .thin = true, LEAF(0.4f)},
    {.kind = BSDF_PRINCIPLED, .subsurface = 1},
    {.kind = BSDF_PRINCIPLED,
     .metallic = 0.2f,
     .clearcoat = 0.5f,
     .clearcoat_roughness = 0.3f,
     .sheen = {0.5f, 0.2f, 0.1f},
     .anisotropy = 0.6f,
     .subsurface = 0.5f,
     TINT(0.7f, 1, 1, 1),
     FILM(0.5f, 1.3f, 400),
     LEAF(0.3f)},
};

enum { SPECIMEN_COUNT = COUNT_OF(SPECIMENS) };

static const Vec3 ORANGE = {0.9f, 0.5f, 0.1f};

/* Exact Fresnel is that of gold. Red is the strongest channel of every specular tint. */
static inline Bsdf complete(Bsdf bsdf, Vec3 color, float roughness, float index)
{
    bsdf.color = color;
    bsdf.metal_color = color;
    bsdf.sheen_roughness = 1.0f - roughness;
    bsdf.roughness = roughness;
    bsdf.conductor_eta = vec3(0.14f, 0.37f, 1.44f);
    bsdf.conductor_k = vec3(3.98f, 2.39f, 1.6f);
    bsdf.ior = index;
    bsdf.eta = index;
    bsdf.tables = albedo_tables();
    return bsdf;
}

/* The trials go through the specimens in turn, with seeded parameters. Indices span 1/4 to 4. */
static inline Bsdf random_specimen(uint32_t trial, Vec3 color, float least_roughness)
{
    float roughness = lerpf(least_roughness, 1.0f, seeded_uniform(101, trial));
    float index = powf(4.0f, 2.0f * seeded_uniform(102, trial) - 1.0f);
    return complete(SPECIMENS[trial % SPECIMEN_COUNT], color, roughness, index);
}

static inline Vec3 direction_at(float cosine, float azimuth)
{
    float sine = sine_from_cosine(cosine);
    return vec3(sine * cosf(azimuth), sine * sinf(azimuth), cosine);
}

static inline Vec3 random_view(uint32_t trial, float least_cosine)
{
    float cosine = lerpf(least_cosine, 1.0f, seeded_uniform(103, trial));
    return direction_at(cosine, 2.0f * PI * seeded_uniform(104, trial));
}

static inline BsdfSample prepare_and_sample(const Bsdf *bsdf, Vec3 wo, float u_lobe, Vec2 u)
{
    Bsdf prepared = *bsdf;
    bsdf_prepare(&prepared, wo);
    return bsdf_sample(&prepared, wo, u_lobe, u);
}

static inline BsdfSample random_sample(const Bsdf *bsdf, Vec3 wo, uint32_t index)
{
    Vec2 u = {seeded_uniform(105, index), seeded_uniform(106, index)};
    return prepare_and_sample(bsdf, wo, seeded_uniform(107, index), u);
}

static inline BsdfEval bsdf_eval(const Bsdf *bsdf, Vec3 wo, Vec3 wi)
{
    Bsdf prepared = *bsdf;
    bsdf_prepare(&prepared, wo);
    return bsdf_eval_side(&prepared, wo, wi, wi.z > 0.0f);
}

static inline bool refracts(const Bsdf *bsdf, Vec3 wi)
{
    return wi.z < 0.0f && !bsdf->thin && has_glass(bsdf);
}

/* The share of the energy from wo that is scattered. The points are a Kronecker sequence, whose
 * error falls much faster than that of random ones. */
static inline Vec3 measure_albedo(const Bsdf *bsdf, Vec3 wo)
{
    enum { COUNT = 8192 };
    Vec3 sum = broadcast(0.0f);
    for (uint32_t i = 0; i < COUNT; i++) {
        Vec2 u = {(i + 0.5f) / COUNT, unit_float(i * 2447445414u)};
        BsdfSample sample = prepare_and_sample(bsdf, wo, unit_float((i + 1) * 3242174889u), u);
        bool is_scaled = refracts(bsdf, sample.wi) && !bsdf->importance;
        sum = add_scaled(sum, sample.weight, is_scaled ? square(bsdf->eta) : 1.0f);
    }
    return scale(sum, 1.0f / COUNT);
}

/* Within `tolerance` of the larger, in every channel. */
static inline bool nearly_equal(Vec3 a, Vec3 b, float tolerance)
{
    Vec3 allowed = scale(max3(abs3(a), abs3(b)), tolerance);
    Vec3 error = abs3(sub(a, b));
    return error.x <= allowed.x && error.y <= allowed.y && error.z <= allowed.z;
}

/* For a failure's message; the next call overwrites it. */
static inline const char *describe(const Bsdf *bsdf, Vec3 wo)
{
    static char text[300];
    snprintf(text, sizeof text,
             "kind %d, thin %d, tinted %d, metallic %g, transmission %g, clearcoat %g, sheen %g, "
             "anisotropy %g, iridescence %g, diffuse transmission %g, roughness %g, eta %g, "
             "cosine %g",
             bsdf->kind, bsdf->thin, bsdf->has_specular_tint, (double)bsdf->metallic,
             (double)bsdf->transmission, (double)bsdf->clearcoat, (double)bsdf->sheen.x,
             (double)bsdf->anisotropy, (double)bsdf->iridescence,
             (double)bsdf->diffuse_transmission, (double)bsdf->roughness, (double)bsdf->eta,
             (double)wo.z);
    return text;
}
