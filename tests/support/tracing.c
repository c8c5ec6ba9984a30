#include "tests/support/tracing.h"

#include <criterion/criterion.h>

#include "kernels/wavefront/path.h"
#include "src/base/memory.h"
#include "src/render/waves.h"

typedef struct {
    WaveSet set;
    Vec4 *origins;
    Vec4 *directions;
    uint32_t count;
} Load;

static Load prepare(Device *device, const SceneView *scene, const Ray *rays, uint32_t count)
{
    Load load = {{0}, allocate(count, sizeof(Vec4)), allocate(count, sizeof(Vec4)), count};
    waves_prepare(
        &load.set, device,
        (WaveNeeds){
            .paths = count, .accumulators = 1, .shadow_rays = 1, .features = scene->features});
    cr_assert_geq(load.set.waves->capacity, count);
    load.set.waves->scene = *scene;
    for (uint32_t i = 0; i < count; i++) {
        load.origins[i] = vec4(rays[i].origin, bits_float(i));
        load.directions[i] = vec4(rays[i].direction, rays[i].t_max);
    }
    return load;
}

static void finish(Device *device, Load *load)
{
    Error error = {0};
    cr_assert(device_finish(device, &error), "%s", error.message);
    waves_free(&load->set, device);
    release(load->origins);
    release(load->directions);
}

static void nearest_of_some(Device *device, Load load, Hit *hits)
{
    const Wave *wave = load.set.waves;
    size_t bytes = load.count * sizeof(Vec4);
    device_copy(device, wave->paths.origin, load.origins, bytes);
    device_copy(device, wave->paths.direction, load.directions, bytes);
    device_copy(device, &wave->counts->paths, &load.count, sizeof load.count);
    device_run_pass(device, PASS_INTERSECT, wave);
    HitQueue found = {.place = allocate(load.count, sizeof(Vec4)),
                      .instance = allocate(load.count, sizeof(uint32_t))};
    device_copy(device, found.place, wave->hits.place, bytes);
    device_copy(device, found.instance, wave->hits.instance, load.count * sizeof(uint32_t));
    for (uint32_t i = 0; i < load.count; i++) {
        hits[i] = load_hit(&found, i, wave->scene.features);
    }
    release(found.place);
    release(found.instance);
    finish(device, &load);
}

static void blocked_of_some(Device *device, Load load, bool *blocked)
{
    const Wave *wave = load.set.waves;
    size_t bytes = load.count * sizeof(Vec4);
    Vec4 *light = allocate(load.count, sizeof *light);
    for (uint32_t i = 0; i < load.count; i++) {
        light[i] = vec4(broadcast(1.0f), 0.0f);
    }
    device_copy(device, wave->shadows.origin, load.origins, bytes);
    device_copy(device, wave->shadows.direction, load.directions, bytes);
    device_copy(device, wave->shadows.radiance, light, bytes);
    device_copy(device, &wave->counts->queued.y, &load.count, sizeof load.count);
    device_zero(device, wave->radiance, bytes);
    device_run_pass(device, PASS_SHADOW, wave);
    device_copy(device, light, wave->radiance, bytes);
    for (uint32_t i = 0; i < load.count; i++) {
        blocked[i] = light[i].x == 0.0f;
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
