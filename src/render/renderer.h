/* Holds a scene on a device, and adds samples of it to a film. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "src/base/error.h"
#include "src/device/device.h"
#include "src/film/film.h"
#include "src/render/waves.h"
#include "src/scene/scene.h"

typedef struct Renderer Renderer;

Renderer *renderer_create(Device *device);
void renderer_free(Renderer *renderer);

/* Uploads the scene, builds its grids and clears the sums. Geometry that the scene before it had
 * is not built again. The scene may be freed afterwards. */
bool renderer_load(Renderer *renderer, const Scene *scene, Error *error);

/* Adds samples [first, end) of every pixel, and waits for them. How the samples are divided among
 * calls does not change the sums, but a card needs some tens of milliseconds a call to run at full
 * speed. */
bool renderer_add_samples(Renderer *renderer, uint32_t first, uint32_t end, Error *error);

/* Copies the sums so far, and their number of samples, into a film of the scene's size. */
bool renderer_read_film(Renderer *renderer, Film *film, Error *error);

/* The waves, which hold the loaded scene: for benchmarks that run a pass of their own choosing. */
WaveSet *renderer_waves(Renderer *renderer);

/* Camera, bounce and shadow rays traced since the scene was loaded. */
uint64_t renderer_rays(const Renderer *renderer);
