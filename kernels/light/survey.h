/* The records of the short renders and the probe rays that a light guide is learnt from. */
#pragma once

#include "kernels/light/sample.h"
#include "kernels/math/basis.h"
#include "kernels/sampling/distributions.h"
#include "kernels/sampling/sampler.h"

/* The bounces of a survey's path, each of which may leave a point. */
enum { SURVEY_BOUNCES = 6 };

typedef struct {
    LightSampleContext context;
    uint32_t is_set;
} SurveyPoint;

/* Probes go straight through glass. Only the first kind stops where a shadow ray would. */
typedef enum {
    PROBE_SOURCES,    /* probe i is a light sample of source i % sources, from point i / sources */
    PROBE_PORTALS,    /* likewise, but only for portals, and no further than them */
    PROBE_HEMISPHERE, /* probe i leaves point i % point_count; see hemisphere_probe */
    PROBE_RAYS,       /* probe i goes along point i's normal, and the point moves to its hit */
} ProbeKind;

typedef struct {
    SurveyPoint *points;
    float *results; /* a path's radiance; or a probe's, which is negated if it is blocked */
    uint32_t point_count;
    uint32_t probe_kind;
} Survey;

/* A cosine-weighted direction. Those of one point are stratified. */
DEVICE Vec3 hemisphere_probe(const Survey *survey, uint32_t seed, uint32_t probe)
{
    uint32_t point = probe % survey->point_count;
    LightSampleContext context = survey->points[point].context;
    Vec2 u = sample_pair(sampler_for(seed, point, probe / survey->point_count), 0);
    return has_normal(context)
               ? from_local(basis_from_normal(context.normal), sample_cosine_hemisphere(u))
               : sample_cone(u, 2.0f);
}
