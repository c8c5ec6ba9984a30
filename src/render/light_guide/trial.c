/* Each pixel of the trial takes three runs of guided samples, each of them stratified. The first is
 * tested, and so are the same samples without the guide, or its steering. The second is the
 * reference for all, so light that the unguided samples never find counts as their error. The third
 * tells how bright the pixel is.
 *
 * Cost is counted in rays and not in seconds, since the decision must be the same on every run. */
#include "src/render/light_guide/trial.h"

enum { RUN = 8, MIN_PIXELS = 128 };
enum { RUN_TESTED, RUN_REFERENCE, RUN_BRIGHTNESS, RUN_COUNT };

/* For the longer shading under a guide, and for the trial's own noise. */
#define MARGIN 1.3

/* Some runs of samples for each pixel. */
typedef struct {
    float *samples;
    uint32_t runs;
    double rays; /* of one run */
} Render;

static Render render_runs(const Surveyor *surveyor, const LightGuide *guide, uint32_t pixels,
                          uint32_t runs)
{
    uint64_t rays_before = waves_rays(surveyor->waves, surveyor->device);
    float *samples = survey_radiance(surveyor, guide, pixels, runs * RUN);
    uint64_t rays = waves_rays(surveyor->waves, surveyor->device) - rays_before;
    return (Render){samples, runs, (double)rays / runs};
}

static double mean_of(const Render *render, uint32_t pixel, uint32_t run)
{
    const float *samples = render->samples + ((size_t)pixel * render->runs + run) * RUN;
    double sum = 0;
    for (int i = 0; i < RUN; i++) {
        sum += (double)samples[i];
    }
    return sum / RUN;
}

/* The geometric mean of the pixels that have light, which no lamp in view can dominate. */
static double typical_brightness(const Render *guided, uint32_t pixels)
{
    double log_sum = 0;
    double lit = 0;
    for (uint32_t i = 0; i < pixels; i++) {
        double brightness = mean_of(guided, i, RUN_BRIGHTNESS);
        log_sum += brightness > 0 ? log(brightness) : 0;
        lit += brightness > 0 ? 1 : 0;
    }
    return exp(log_sum / fmax(lit, 1));
}

/* The sum of the squared differences from the reference, relative to each pixel's brightness. Each
 * is limited, so that one firefly cannot decide the trial. */
static double relative_error(const Render *tested, const Render *guided, uint32_t pixels)
{
    const double most = 200;
    double dark = typical_brightness(guided, pixels);
    double sum = 0;
    for (uint32_t i = 0; i < pixels; i++) {
        double difference = mean_of(tested, i, RUN_TESTED) - mean_of(guided, i, RUN_REFERENCE);
        sum += fmin(pow(difference / hypot(mean_of(guided, i, RUN_BRIGHTNESS), dark), 2), most);
    }
    return sum;
}

/* Variance times rays, of another way to render. */
static double inefficiency_with(const Surveyor *surveyor, const LightGuide *guide,
                                const Render *guided, double reference_variance, uint32_t pixels)
{
    Render other = render_runs(surveyor, guide, pixels, 1);
    double variance = relative_error(&other, guided, pixels) - reference_variance;
    release(other.samples);
    return variance * other.rays;
}

Verdict try_guide(const Surveyor *surveyor, const LightGuide *guide)
{
    uint32_t pixels = MIN_PIXELS + surveyor->paths / 2;
    Render guided = render_runs(surveyor, guide, pixels, RUN_COUNT);
    /* Half of the guided error is the reference's own. */
    double variance = 0.5 * relative_error(&guided, &guided, pixels);
    double whole = variance * guided.rays;
    double unguided = inefficiency_with(surveyor, NULL, &guided, variance, pixels);
    double unsteered = INFINITY;
    if (guide->steering_cdfs) {
        LightGuide plain = *guide;
        plain.steering_cdfs = NULL;
        unsteered = inefficiency_with(surveyor, &plain, &guided, variance, pixels);
    }
    release(guided.samples);
    if (unsteered > 0 && MARGIN * unsteered < fmin(whole, unguided)) {
        return VERDICT_UNSTEERED;
    }
    return MARGIN * whole < unguided ? VERDICT_GUIDED : VERDICT_UNGUIDED;
}
