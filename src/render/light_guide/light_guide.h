/* Learns the light guide of kernels/light/guide.h, before a render. It depends on the scene, the
 * size of the whole film and the seed, and on nothing of how the render is cut up. */
#pragma once

#include "src/compile/scene.h"
#include "src/render/waves.h"

/* A zeroed one is empty. */
typedef struct {
    LightGuide guide;
    WaveSet waves; /* small ones, which are kept for the next scene */
} GuideLearner;

/* Whether a survey is made from this camera. */
bool may_need_guide(const Scene *scene, const Camera *camera);

/* `view` is the scene on the device. True if it is better off with a guide: then the view has one,
 * and the scene has the features and settings that go with it. */
bool add_light_guide(GuideLearner *learner, Device *device, Scene *scene, SceneView *view);

void guide_learner_free(GuideLearner *learner, Device *device);
