/* The host's cache: what one scene's compilation leaves for the next.
 *
 *   kind          keyed by                                        made in
 *   asset         its path, and checked against the disk          compile/assets.c
 *   posed model   its file's asset, the time and the variant      compile/models/model_pose.c
 *   inline model  its lists                                       compile/models/inline_mesh.c
 *   inline image  its pixels                                      compile/shading/inline_image.c
 *   geometry      its shapes and their transforms                 compile/geometry/bake.c
 *   flat scene    the scene graph, without lights and camera      compile/shapes.c
 *   light tree    the emitters and point lights                   compile/lights/lights.c
 *   sky tables    the texture                                     compile/lights/environment_map.c
 *   atmosphere    the haze                                        compile/lights/sky/sky.c
 *   sky image     the haze and the sun's elevation                compile/lights/sky/sky.c
 *   profile       its IES file's asset                            compile/lights/profile.c
 *   photon CDF    the lights' powers                              compile/view/photon_setup.c
 *
 * A key covers all that its value depends on, so an image never depends on what the cache holds.
 * Values are added only when they are complete and checked. */
#pragma once

#include "src/cache/store.h"

typedef struct SceneCache {
    Store store;
    size_t budget;
    uint64_t run;         /* counts runs, from 1, and the later frames of each */
    uint64_t run_start;   /* what `run` was in the first frame of this one */
    uint64_t asset_count; /* ever made */
} SceneCache;

SceneCache *scene_cache_create(void);

/* Accepts NULL. */
void scene_cache_free(SceneCache *cache);

/* The most that is kept of what the current scene does not use. 0 keeps nothing idle. */
void scene_cache_set_budget(SceneCache *cache, size_t bytes);

/* A run is the frames of one scene. An asset's warnings are given once in each run that uses it,
 * and what could not be read, or came from a pipe, is read again in the next. */
void scene_cache_begin_run(SceneCache *cache);

/* Has the assets' warnings given again, so that each frame can list its own. */
void scene_cache_next_frame(SceneCache *cache);
