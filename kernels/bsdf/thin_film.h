/* KHR_materials_iridescence: the reflectance of a thin film, whose two faces' reflections
 * interfere.
 *
 * Airy's sum of those reflections is a Fourier series in the phase. The eye's response is a few
 * Gaussians in the wavenumber, so each term's mean over the spectrum has a closed form. Belcour and
 * Barla, "A Practical Extension to Microfacet Theory for the Modeling of Varying Iridescence",
 * 2017. As in glTF, what lies under the film has a real index, which is found from its f0. */
#pragma once

#include "kernels/bsdf/fresnel.h"
#include "kernels/bsdf/parameters.h"

/* The index and the thickness, in nanometres, are relative to the medium outside. */
typedef struct {
    float share; /* of the surface that it covers */
    float eta;
    float thickness;
} ThinFilm;

/* The two polarizations' amplitudes of reflection, whose signs are their phases. */
typedef struct {
    float perpendicular;
    float parallel;
} Amplitudes;

DEVICE ThinFilm thin_film_of(const Bsdf *bsdf)
{
    ThinFilm film = {bsdf->iridescence, bsdf->iridescence_ior, bsdf->iridescence_thickness};
    return film;
}

/* The means of cos(phase) and of cos(2 phase), where the phase is 2 pi path / wavelength, under a
 * Gaussian of wavenumbers, given per nanometre. */
DEVICE Vec2 mean_fringes(float path, float wavenumber, float spread)
{
    float turns = path * wavenumber;
    float sine;
    float cosine;
    quick_sin_cos(2.0f * PI * (turns - floorf(turns + 0.5f)), &sine, &cosine);
    float damping = quick_exp(-square(path * (2.0f * PI * spread)));
    return vec2(cosine * damping, fmaf(2.0f * cosine, cosine, -1.0f) * square(square(damping)));
}

/* The rows are the matrix from XYZ, times the areas of its three curves, with white scaled to 1. */
DEVICE Vec3 fringe_color(Vec3 xyz)
{
    return vec3(dot(xyz, vec3(2.68959f, -1.27553f, -0.41406f)),
                dot(xyz, vec3(-1.02256f, 1.97869f, 0.04387f)),
                dot(xyz, vec3(0.06117f, -0.22425f, 1.16308f)));
}

/* The same means in linear sRGB. */
typedef struct {
    Vec3 once;
    Vec3 twice;
} Fringes;

/* For a difference in optical path. The Gaussians are the paper's fit to CIE 1931. */
DEVICE Fringes fringes_of(float path)
{
    const float blue_share_of_x = 0.15380f;
    Vec2 red_x = mean_fringes(path, 1.6810e-3f, 6.5786e-5f);
    Vec2 blue_x = mean_fringes(path, 2.2399e-3f, 6.7292e-5f);
    Vec2 y = mean_fringes(path, 1.7953e-3f, 9.6460e-5f);
    Vec2 z = mean_fringes(path, 2.2084e-3f, 8.1315e-5f);
    Fringes fringes = {fringe_color(vec3(lerpf(red_x.x, blue_x.x, blue_share_of_x), y.x, z.x)),
                       fringe_color(vec3(lerpf(red_x.y, blue_x.y, blue_share_of_x), y.y, z.y))};
    return fringes;
}

DEVICE Amplitudes fresnel_amplitudes(float cosine, float eta)
{
    float eta_cos = eta_cos_refracted(cosine, eta);
    float stretched = square(eta) * cosine;
    Amplitudes amplitudes = {quick_divide(cosine - eta_cos, cosine + eta_cos),
                             quick_divide(stretched - eta_cos, stretched + eta_cos)};
    return amplitudes;
}

/* For one polarization and channel, to the second order. `fringes` are the means of the cosines of
 * the phase and of twice the phase. */
DEVICE float airy_transmittance(float top, float bottom, Vec2 fringes)
{
    float round_trip = top * bottom;
    float incoherent = quick_divide(fmaf(-top, top, 1.0f) * fmaf(-bottom, bottom, 1.0f),
                                    maxf(fmaf(-round_trip, round_trip, 1.0f), ULP));
    return incoherent * fmaf(2.0f * round_trip, fmaf(round_trip, fringes.y, -fringes.x), 1.0f);
}

/* `cosine` is in the film, and `eta` is the index under it over its own. A colour outside the gamut
 * is clipped. */
DEVICE float airy_reflectance(Amplitudes top, float cosine, float eta, Vec2 fringes)
{
    Amplitudes bottom = fresnel_amplitudes(cosine, eta);
    float passed = airy_transmittance(top.perpendicular, bottom.perpendicular, fringes) +
                   airy_transmittance(top.parallel, bottom.parallel, fringes);
    return clampf(fmaf(-0.5f, passed, 1.0f), 0.0f, 1.0f);
}

/* A kernel with few uses of the film may define this as DEVICE, and so save the calls. */
#ifndef THIN_FILM_ENTRY
#define THIN_FILM_ENTRY DEVICE_CALL
#endif

/* Over an index of `base` in each channel, for light that arrives from outside. */
THIN_FILM_ENTRY Vec3 thin_film_reflectance(ThinFilm film, float cosine, Vec3 base)
{
    const float longest_path = 1e5f; /* far past the last fringe, and short of an overflow */
    float eta_cos = maxf(eta_cos_refracted(cosine, film.eta), 1e-3f);
    float inv_eta = quick_inverse(film.eta);
    float path = minf(2.0f * eta_cos * film.thickness, longest_path);
    Fringes fringes = fringes_of(path);
    Vec3 once = fringes.once;
    Vec3 twice = fringes.twice;
    Amplitudes top = fresnel_amplitudes(maxf(cosine, 1e-6f), film.eta);
    float inner = eta_cos * inv_eta;
    return vec3(airy_reflectance(top, inner, base.x * inv_eta, vec2(once.x, twice.x)),
                airy_reflectance(top, inner, base.y * inv_eta, vec2(once.y, twice.y)),
                airy_reflectance(top, inner, base.z * inv_eta, vec2(once.z, twice.z)));
}

/* The index above 1 that reflects f0 head on. */
DEVICE Vec3 index_of_f0(Vec3 f0)
{
    Vec3 amplitude = vec3(quick_sqrt(f0.x), quick_sqrt(f0.y), quick_sqrt(f0.z));
    amplitude = min3(amplitude, broadcast(0.9999f));
    return mul(add(broadcast(1.0f), amplitude), inverse3(sub(broadcast(1.0f), amplitude)));
}
