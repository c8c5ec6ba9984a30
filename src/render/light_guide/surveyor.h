/* Runs the paths and probes of kernels/integrators/survey.h, and brings back what they found. */
#pragma once

#include "src/base/array.h"
#include "src/compile/scene.h"
#include "src/render/waves.h"

typedef ARRAY(SurveyPoint) SurveyPoints;

typedef struct {
    Device *device;
    WaveSet *waves;
    const Scene *scene;
    SceneView view;
    uint32_t paths; /* of a survey; all the other work is in proportion */
    uint32_t seed;  /* not the render's, whose samples the guide must be independent of */
} Surveyor;

/* The waves are prepared, and may be kept for another scene. */
Surveyor surveyor_begin(Device *device, WaveSet *waves, const Scene *scene, const SceneView *view);

/* The points at which paths from all over the film take light samples. `guide` may be NULL. */
SurveyPoints survey_points(const Surveyor *surveyor, const LightGuide *guide);

/* Renders some pixels from all over the film, with a guide unless that is NULL. Gives the radiance
 * of each sample, pixel by pixel, which the caller releases. */
float *survey_radiance(const Surveyor *surveyor, const LightGuide *guide, uint32_t pixels,
                       uint32_t samples);

/* Gives each probe's result, which the caller releases. Probes of sources need a guide, and
 * PROBE_RAYS changes the points. */
float *trace_probes(const Surveyor *surveyor, const LightGuide *guide, ProbeKind kind,
                    SurveyPoints *points, uint32_t probe_count);
