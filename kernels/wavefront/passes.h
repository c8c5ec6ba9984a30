/* Every kernel, once. Each back end makes its launches from these lists. */
#pragma once

/* X(name, function of a GridBuild and an index) */
#define BUILD_STEPS(X)                      \
    X(COUNT_REFERENCES, count_references)   \
    X(PLACE_REFERENCES, place_references)   \
    X(FIND_FIRST_PLACED, find_first_placed) \
    X(PLAN_CELLS, plan_cell)                \
    X(WRITE_CELLS, write_cell)              \
    X(FILE_PAIRS, file_pair)                \
    X(GROW_EXIT_BOXES, grow_exit_box)       \
    X(COUNT_OVERLAPS, count_overlaps)

#define SHADE_PASS(X, KIND)                                    \
    X(SHADE_##KIND, shade_count(wave, SHADE_##KIND, features), \
      shade_path(wave, i, SHADE_##KIND, features))

/* X(name, how many threads, what thread i does), given `wave` and `features`. The lists go by the
 * BSDFs that a pass must be compiled with. The shading passes are in the order of ShadeKind. */
#define WAVE_PASSES(X) \
    ONE_BSDF_PASSES(X) \
    EXTENDED_PASSES(X) \
    NO_BSDF_PASSES(X)  \
    ALL_BSDF_PASSES(X) \
    CATCHER_PASSES(X) LASER_PASSES(X) SURVEY_PASSES(X) MANIFOLD_PASSES(X) MOTION_PASSES(X)

/* A back end has a file for each of these. */
#define ONE_BSDF_PASSES(X) \
    SHADE_PASS(X, DIFFUSE) \
    SHADE_PASS(X, METAL)   \
    SHADE_PASS(X, GLASS)   \
    SHADE_PASS(X, PLASTIC) \
    SHADE_PASS(X, PRINCIPLED)

/* Few scenes need these. */
#define EXTENDED_PASSES(X) SHADE_PASS(X, EXTENDED) PART_PASSES(X) WALK_PASS(X) WALK_EXIT_PASS(X)
#define PART_PASSES(X) \
    SHADE_PASS(X, METAL_PART) SHADE_PASS(X, GLASS_PART) SHADE_PASS(X, DIFFUSE_PART)
#define WALK_PASS(X)                                                  \
    X(SHADE_SUBSURFACE, wave->counts->sorted[SHADE_SUBSURFACE].value, \
      shade_subsurface(wave, i, features))
#define WALK_EXIT_PASS(X)                                            \
    X(SHADE_WALK_EXIT, shade_count(wave, SHADE_WALK_EXIT, features), \
      shade_walk_exit(wave, i, features))

#define NO_BSDF_PASSES(X)                                                                          \
    SHADE_PASS(X, NULL_BOUNDARY)                                                                   \
    SHADE_PASS(X, MEDIUM)                                                                          \
    SHADE_PASS(X, MISS)                                                                            \
    X(LOCATE_CAMERA, max_word(wave->views.count, 1), locate_camera(wave, i))                       \
    X(PLAN, 1, plan_round(wave, batch_path_count(wave)))                                           \
    X(GENERATE, wave->counts->fresh, generate_path(wave, i, features))                             \
    X(CLIP, wave->counts->fresh, clip_camera_ray(wave, i, features))                               \
    X(LOCATE_SOURCES, wave->photons.bounded_count, locate_source(wave, i))                         \
    X(EMIT_PHOTONS, wave->counts->fresh, emit_photon(wave, i))                                     \
    X(SORT_PHOTONS, (uint32_t)*wave->photons.stored_count, sort_photon(&wave->photons, i))         \
    X(LOCATE_LASERS, wave->lasers.count *(wave->scene.lights.segments + 1), locate_laser(wave, i)) \
    X(RECORD_AIMS, wave->counts->paths, record_aim(wave, i, features))                             \
    X(EMIT_BEAMS, wave->counts->fresh, emit_beam(wave, i, features))                               \
    X(EMPTY_SHADOWS, 1, empty_shadow_queue(wave))                                                  \
    X(SPLAT_BY_PIXEL, wave->batch.pixel_count, splat_pixel(wave, i))                               \
    X(TOTAL_BINS, wave->batch.pixel_count, total_bins(wave, i))                                    \
    X(CLAMP, wave->counts->started, clamp_sample(wave, i))                                         \
    X(ACCUMULATE, wave->batch.pixel_count, accumulate_pixel(wave, i))                              \
    X(ACCUMULATE_RADIANCE_AOVS, wave->batch.pixel_count, accumulate_radiance_aovs(wave, i))        \
    X(ACCUMULATE_SURFACE_AOVS, wave->batch.pixel_count, accumulate_surface_aovs(wave, i))          \
    X(GENERATE_CENTER, wave->counts->fresh, generate_center(wave, i, features))                    \
    X(RECORD_CENTER, wave->counts->paths, record_center(wave, i, features))                        \
    X(CLEAR_CATCHER, batch_path_count(wave), clear_catcher_sample(wave, i))                        \
    X(PLAN_CAUGHT, 1, plan_round(wave, wave->counts->caught))                                      \
    X(LEAVE_OUT_FRESH, 1, leave_out_fresh_paths(wave))                                             \
    X(ACCUMULATE_CATCHER, wave->batch.pixel_count, accumulate_catcher(wave, i))                    \
    X(COUNT_SAMPLES, wave->batch.pixel_count, count_samples(wave, i))                              \
    X(MEASURE_NOISE, wave->batch.pixel_count, measure_noise(wave, i))                              \
    X(LIST_PIXELS, wave->batch.pixel_count, list_pixel(wave, i))

#define ALL_BSDF_PASSES(X)                                                     \
    X(WHITTED, wave->counts->paths, whitted_step(wave, i, features))           \
    X(SCATTER_PHOTONS, wave->counts->paths, scatter_photon(wave, i, features)) \
    X(RECORD_SURFACE, wave->counts->paths, record_surface(wave, i, features))

#define LASER_PASSES(X)                                                    \
    X(ADVANCE_BEAMS, wave->counts->paths, advance_beam(wave, i, features)) \
    X(CONNECT_TO_SPOTS, wave->counts->paths, connect_to_spot(wave, i, features))

/* The first gathers photons, so it takes the scene's own features. */
#define CATCHER_PASSES(X)                                                                    \
    X(RESUME_CAUGHT, wave->counts->fresh, resume_caught_path(wave, i, wave->scene.features)) \
    X(RECORD_RECEIVED, wave->counts->caught, record_received_light(wave, i, features))       \
    X(RECORD_BARE, wave->counts->caught, record_bare_light(wave, i))

#define SURVEY_PASSES(X)                                                               \
    X(RECORD_SURVEY_POINTS, wave->counts->survivors, record_survey_point(wave, i))     \
    X(RECORD_SURVEY_RADIANCE, batch_path_count(wave), record_survey_radiance(wave, i)) \
    X(GENERATE_PROBES, wave->counts->fresh, generate_probe(wave, i, features))         \
    X(ADVANCE_PROBES, wave->counts->paths, advance_probe(wave, i, features))

#define MOTION_PASSES(X) MOVING_TRACE_PASSES(X) RARE_MOTION_PASSES(X)
#define MOVING_TRACE_PASSES(X)                                                    \
    X(INTERSECT_MOVING, wave->counts->paths, intersect_moving(wave, i, features)) \
    X(BLOCK_BY_MOVING, wave->counts->shadow_rays, block_by_moving(wave, i, features))
#define RARE_MOTION_PASSES(X)                                                              \
    X(SHADOW_THROUGH_MOVING, wave->counts->shadow_rays,                                    \
      attenuate_through_moving(wave, i, features))                                         \
    X(WATCH_CAMERA, max_word(wave->views.count, 1) * WATCHED_TIMES, watch_camera(wave, i)) \
    X(RELOCATE, wave->counts->camera_crosses ? wave->counts->fresh : 0,                    \
      relocate_path(wave, i, features))

#define MANIFOLD_PASSES(X) MANIFOLD_SOLVE_PASSES(X) MANIFOLD_SHADE_PASS(X)
#define MANIFOLD_SOLVE_PASSES(X)                                                                 \
    X(MANIFOLD_BEGIN, 1, empty_manifold_queues(wave))                                            \
    X(MANIFOLD_AIM, wave->counts->manifold[MANIFOLD_AIM].value, aim_receiver(wave, i, features)) \
    X(MANIFOLD_SOLVE, wave->counts->manifold[wave->manifold.stage].value,                        \
      solve_receiver(wave, i, features))
#define MANIFOLD_SHADE_PASS(X)                                      \
    X(MANIFOLD_SHADE, wave->counts->manifold[MANIFOLD_SHADE].value, \
      shade_receiver(wave, i, features))

#define AS_STEP_ID(name, ...) STEP_##name,
typedef enum { BUILD_STEPS(AS_STEP_ID) } BuildStep;

/* The last four are not in the list, since on a card their threads work together. */
#define AS_PASS_ID(name, ...) PASS_##name,
typedef enum { WAVE_PASSES(AS_PASS_ID) PASS_INTERSECT, PASS_SHADOW, PASS_SORT, PASS_SPLAT } Pass;
