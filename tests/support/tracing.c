#include "tests/support/tracing.h"

#include <criterion/criterion.h>

#include "kernels/wavefront/path.h"
#include "src/base/memory.h"
#include "src/render/waves.h"

typedef struct {
    WaveSet set;
    const Ray *rays;
    uint32_t count;
} Load;

static Load prepare(Device *device, const SceneView *scene, const Ray *rays, uint32_t count)
{
    Load load = {{0}, rays, count};
    waves_prepare(
        &load.set, device,
        (WaveNeeds){
            .paths = count, .accumulators = 1, .shadow_rays = 1, .features = scene->features});
    cr_assert_geq(load.set.waves->capacity, count);
    load.set.waves->scene = *scene;
    return load;
}

static void finish(Device *device, Load *load)
{
    Error error = {0};
    cr_assert(device_finish(device, &error), "%s", error.message);
    waves_free(&load->set, device);
}

static void nearest_of_some(Device *device, Load load, Hit *hits)
{
    const Wave *wave = load.set.waves;
    PathOrigin *origins = allocate(load.count, sizeof *origins);
    PathDirection *directions = allocate(load.count, sizeof *directions);
    for (uint32_t i = 0; i < load.count; i++) {
        origins[i] = (PathOrigin){load.rays[i].origin, i};
        directions[i] = (PathDirection){load.rays[i].direction, pack_progress(0, 0, false)};
    }
    device_copy(device, wave->paths.origin, origins, load.count * sizeof *origins);
    device_copy(device, wave->paths.direction, directions, load.count * sizeof *directions);
    release(origins);
    release(directions);
    device_copy(device, &wave->counts->paths, &load.count, sizeof load.count);
    device_run_pass(device, PASS_INTERSECT, wave);
    HitQueue found = {.hit = allocate(load.count, sizeof(PackedHit)),
                      .instance = allocate(load.count, sizeof(uint32_t))};
    device_copy(device, found.hit, wave->hits.hit, load.count * sizeof(PackedHit));
    device_copy(device, found.instance, wave->hits.instance, load.count * sizeof(uint32_t));
    for (uint32_t i = 0; i < load.count; i++) {
        hits[i] = load_hit(&found, i, wave->scene.features);
    }
    release(found.hit);
    release(found.instance);
    finish(device, &load);
}

static void queue_shadow_rays(Device *device, Load load)
{
    const Wave *wave = load.set.waves;
    ShadowOrigin *origins = allocate(load.count, sizeof *origins);
    ShadowDirection *directions = allocate(load.count, sizeof *directions);
    ShadowRadiance *radiances = allocate(load.count, sizeof *radiances);
    for (uint32_t i = 0; i < load.count; i++) {
        origins[i] = (ShadowOrigin){load.rays[i].origin, i};
        directions[i] = (ShadowDirection){load.rays[i].direction, load.rays[i].t_max};
        radiances[i] = (ShadowRadiance){broadcast(1.0f), 0};
    }
    device_copy(device, wave->shadows.origin, origins, load.count * sizeof *origins);
    device_copy(device, wave->shadows.direction, directions, load.count * sizeof *directions);
    device_copy(device, wave->shadows.radiance, radiances, load.count * sizeof *radiances);
    device_copy(device, &wave->counts->shadow_rays, &load.count, sizeof load.count);
    release(origins);
    release(directions);
    release(radiances);
}

static void blocked_of_some(Device *device, Load load, bool *blocked)
{
    const Wave *wave = load.set.waves;
    Accumulator *light = allocate(load.count, sizeof *light);
    queue_shadow_rays(device, load);
    device_zero(device, wave->accumulators, load.count * sizeof *light);
    device_run_pass(device, PASS_SHADOW, wave);
    device_copy(device, light, wave->accumulators, load.count * sizeof *light);
    for (uint32_t i = 0; i < load.count; i++) {
        blocked[i] = light[i].sum.x == 0.0f;
    }
    release(light);
    finish(device, &load);
}

Hit *trace_nearest(Device *device, const SceneView *scene, const Ray *rays, uint32_t count)
{
    Hit *hits = allocate(count, sizeof *hits);
    uint32_t most = device_tuning(device).wave_paths;
    for (uint32_t first = 0; first < count; first += most) {
        Load load = prepare(device, scene, rays + first, min_word(most, count - first));
        nearest_of_some(device, load, hits + first);
    }
    return hits;
}

bool *trace_blocked(Device *device, const SceneView *scene, const Ray *rays, uint32_t count)
{
    bool *blocked = allocate(count, sizeof *blocked);
    uint32_t most = device_tuning(device).wave_paths;
    for (uint32_t first = 0; first < count; first += most) {
        Load load = prepare(device, scene, rays + first, min_word(most, count - first));
        blocked_of_some(device, load, blocked + first);
    }
    return blocked;
}
