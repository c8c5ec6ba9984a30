#include "src/compile/lights/sky/radiance.h"

#include "kernels/medium/phase.h"

void atmosphere_init(Atmosphere *atmosphere, double haze)
{
    atmosphere->air = air_with_haze(haze);
    find_diffuse_light(&atmosphere->diffuse, &atmosphere->air);
}

void trace_view(AirRay *view, const Atmosphere *atmosphere, double mu)
{
    trace_air(view, &atmosphere->air, GROUND_RADIUS, mu, MAX_AIR_STEPS);
}

/* On the whole way from the sun to the eye, the number of forward scatterings has a Poisson
 * distribution. Light with n of them is taken to make its turn at one, so each gets 1 / n of it. */
static void add_forward_lobes(SkyLobes *lobes, const Air *air, const Spectrum *arriving,
                              float in_step, float on_way)
{
    Spectrum term;
    Spectrum rest;
    for (int i = 0; i < WAVELENGTHS; i++) {
        float depth = air->aerosol_forward.at[i] * on_way;
        float scattered = arriving->at[i] * air->aerosol_forward.at[i] * in_step;
        term.at[i] = scattered * transmittance_at_depth(depth);
        rest.at[i] = scattered * mean_transmittance(depth);
    }
    for (int n = 1; n < FORWARD_LOBES; n++) {
        spectrum_add(&lobes->weights[LOBE_FORWARD + n - 1], &term, 1.0f);
        spectrum_add(&rest, &term, -1.0f);
        for (int i = 0; i < WAVELENGTHS; i++) {
            term.at[i] *= air->aerosol_forward.at[i] * (on_way / (float)(n + 1));
        }
    }
    spectrum_add(&lobes->weights[LOBES - 1], &rest, 1.0f);
}

static void add_sunlight(SkyLobes *lobes, const Air *air, const AirStep *step, double sun_mu)
{
    SunPath path = path_to_sun(step->radius, sun_mu);
    if (path.visible == 0.0f) {
        return;
    }
    Spectrum passed = reduced_transmittance(air, path.amounts);
    Spectrum arriving = {{0}};
    spectrum_add_product(&arriving, &passed, &step->reach, path.visible);
    spectrum_add_product(&lobes->weights[LOBE_RAYLEIGH], &arriving, &air->rayleigh,
                         step->amounts.molecules);
    spectrum_add_product(&lobes->weights[LOBE_BROAD], &arriving, &air->aerosol_broad,
                         step->amounts.aerosols);
    add_forward_lobes(lobes, air, &arriving, step->amounts.aerosols,
                      path.amounts.aerosols + step->aerosols_before);
}

SkyLobes sky_lobes(const Atmosphere *atmosphere, const AirRay *view, double sun_mu, double cosine)
{
    SkyLobes lobes = {0};
    for (const AirStep *step = view->steps; step < view->steps + view->count; step++) {
        double mu_there = (GROUND_RADIUS * sun_mu + step->distance * cosine) / step->radius;
        add_sunlight(&lobes, &atmosphere->air, step, mu_there);

        Spectrum diffuse = mean_radiance_at(&atmosphere->diffuse, step->radius, mu_there);
        Spectrum scattering = wide_scattering(&atmosphere->air, step->amounts);
        Spectrum source = {{0}};
        spectrum_add_product(&source, &diffuse, &scattering, 1.0f);
        spectrum_add_product(&lobes.weights[LOBE_DIFFUSE], &source, &step->reach, 1.0f);
    }
    return lobes;
}

void lobe_phases(float cosine, float phases[LOBES])
{
    Vec3 wo = vec3(0.0f, 0.0f, -1.0f);
    Vec3 wi = vec3(sine_from_cosine(cosine), 0.0f, cosine);
    phases[LOBE_DIFFUSE] = 1.0f;
    phases[LOBE_RAYLEIGH] = 3.0f / (16.0f * PI) * (1.0f + square(cosine));
    phases[LOBE_BROAD] = phase_eval(BROAD_ANISOTROPY, wo, wi).pdf;
    float anisotropy = 1.0f;
    for (int lobe = LOBE_FORWARD; lobe < LOBES; lobe++) {
        anisotropy *= FORWARD_ANISOTROPY;
        phases[lobe] = phase_eval(anisotropy, wo, wi).pdf;
    }
}
