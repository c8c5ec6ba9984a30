/* Holds a scene on a device, and adds samples of it to a film. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "src/base/error.h"
#include "src/compile/scene.h"
#include "src/device/device.h"
#include "src/film/film.h"
#include "src/render/developer.h"
#include "src/render/trace_stats.h"
#include "src/render/waves.h"

typedef struct Renderer Renderer;

Renderer *renderer_create(Device *device);
void renderer_free(Renderer *renderer);

/* The most that stays on the device of what the loaded scene does not use. 0 keeps nothing idle. */
void renderer_set_budget(Renderer *renderer, size_t bytes);

/* As store_begin_job, for what stays on the device. */
void renderer_begin_job(Renderer *renderer);

/* Uploads the scene, builds its grids and clears the sums. What is resident from earlier scenes is
 * not built again, and is evicted if the room is needed. The scene may be freed afterwards. After
 * any failure of the renderer, the next call must be this one, which recovers from it. */
bool renderer_load(Renderer *renderer, const Scene *scene, Error *error);

/* Adds samples [first, end) of every pixel that still takes them, and waits. A render may begin at
 * any sample, unless it is adaptive. How the samples are divided among calls does not change the
 * film, but a card needs some tens of milliseconds a call to run at full speed. */
bool renderer_add_samples(Renderer *renderer, uint32_t first, uint32_t end, Error *error);

/* Whether adaptive sampling has stopped every pixel. Later samples are neither taken nor counted.
 */
bool renderer_has_converged(const Renderer *renderer);

/* Those from the camera and, under `photon`, from the lights. */
uint64_t renderer_paths_per_sample(const Renderer *renderer);

/* The samples added so far, with those restored: the most that a pixel can have. */
uint32_t renderer_samples(const Renderer *renderer);

/* Copies the buffers and scalars so far into a film that fits the scene's settings. */
bool renderer_read_film(Renderer *renderer, Film *film, Error *error);

/* For the film so far, which has these settings. */
Developer renderer_developer(Renderer *renderer, const FilmSettings *settings);

/* The reverse of renderer_read_film, once the same scene is loaded. Adding the samples that remain
 * then gives, bit for bit, what an unbroken render would. */
bool renderer_restore_film(Renderer *renderer, const Film *film, Error *error);

/* What is resident on the device, for its counters. */
const Store *renderer_store(const Renderer *renderer);

/* The waves, which hold the loaded scene: for benchmarks that run a pass of their own choosing. */
WaveSet *renderer_waves(Renderer *renderer);

/* Camera, bounce and shadow rays traced since the scene was loaded. */
uint64_t renderer_rays(const Renderer *renderer);

/* Since the scene was loaded. */
TraceStats renderer_trace_stats(const Renderer *renderer);
